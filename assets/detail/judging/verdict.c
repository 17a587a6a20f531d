/* Judges a draft by how its pictures differ from those of the full primitive. */
#include "assets/detail/judging/gallery_views.h"

#include <math.h>

/* Pictures differ where the mean of 3 by 3 pixels has changed by this much. */
#define VISIBLE 0.1f
/* What a pixel is taken to change by: when it is uncovered, and for each radian that its normal
 * turns. */
#define OUTLINE_CONTRAST 0.7f
#define SHADE_CONTRAST 0.42f
#define GLEAM_CONTRAST 0.25f /* Of a glossy surface, besides. It never cancels. */
#define ROUGH_GLEAM 0.7f     /* The share of that on a rough one, as light ends at a right angle. */
#define SWATCH_CONTRAST 0.7f /* Between colours of a palette, which no mipmap blends. */
#define MOTIF 0.015f         /* The same in a fine pattern. */
/* Faults that would cancel do so only on average, as a pixel has few samples. */
#define NOISE 0.09f
/* In a crowd each object has this many times the area that it covers, of which a share may differ.
 */
#define CROWDING 3.0f
#define SPARED 0.01f
/* Of all that an object covers: the share that may show the wrong part of a texture, and how far
 * its mean normal may turn, in radians. Then the mean square of the change that is allowed with one
 * sample and with four, and the weight of shading in each. */
#define MOST_WRONG 0.17f
#define MOST_TURN 0.045f
#define MOST_GRAIN 0.018f
#define MOST_SAMPLED_GRAIN 0.07f
#define ALIASED_SHADE 2.0f
#define SAMPLED_SHADE 0.5f
#define BIAS 1.8f /* An outline that only shrinks, or only grows, has no faults that cancel. */
#define PATCHINESS 1.75f /* Wrong colours come in patches, and so show more than outlines do. */

static faults compare(const vela_gallery *g, const vela_primitive *vertices,
                      const vela_sketch_pixel *was, vela_vec3 normal, const vela_sketch_pixel *is)
{
    const vela_primitive *full = g->primitive;
    const vela_spot *a = &was->spot, *b = &is->spot;
    faults found = {0};
    float *of = found.of;
    if (!a->corners || !b->corners) {
        of[COVER] = a->corners ? -OUTLINE_CONTRAST : OUTLINE_CONTRAST;
        of[SQUARE] = OUTLINE_CONTRAST * OUTLINE_CONTRAST;
        return found;
    }
    vela_vec3 turn = vela_vec3_subtract(vela_gallery_normal(g, b), normal);
    of[TURN] = SHADE_CONTRAST * turn.x;
    of[TURN + 1] = SHADE_CONTRAST * turn.y;
    of[TURN + 2] = SHADE_CONTRAST * turn.z;
    of[GLEAM] = GLEAM_CONTRAST * VELA_MIN(vela_vec3_length(turn), 1);
    if (full->colors) {
        vela_vec4 from = vela_spot_color(full->colors, a),
                  to = vela_spot_color(vertices->colors, b);
        of[TINT] = sqrtf(fabsf(to.x)) - sqrtf(fabsf(from.x));
        of[TINT + 1] = sqrtf(fabsf(to.y)) - sqrtf(fabsf(from.y));
        of[TINT + 2] = sqrtf(fabsf(to.z)) - sqrtf(fabsf(from.z));
        of[TINT + 3] = to.w - from.w;
    }
    for (int set = 0; set < VELA_UV_SETS; set++) {
        if (!full->uvs[set])
            continue;
        float moved = vela_uv_gap(full->uvs[set], a, vertices->uvs[set], b);
        of[ASTRAY] = VELA_MAX(of[ASTRAY], g->texture_contrast * VELA_MIN(moved / SWATCH, 1));
        float jump = VELA_MIN(moved / (3 * SWATCH), 1);
        of[ASTRAY] = VELA_MAX(of[ASTRAY], SWATCH_CONTRAST * jump * jump);
        of[SLIDE] = VELA_MAX(of[SLIDE], g->texture_contrast * moved * g->uv_pixels[set]);
        of[PATTERN_ASTRAY] =
            VELA_MAX(of[PATTERN_ASTRAY], TEXTURE_CONTRAST * VELA_MIN(moved / MOTIF, 1));
    }
    if (was->back != is->back) { /* One of them may be a hole. */
        of[ASTRAY] = of[PATTERN_ASTRAY] = of[HOLE] = OUTLINE_CONTRAST;
        of[SLIDE] = LONGEST_SIDE;
    }
    for (int i = TINT; i < ASTRAY; i++) /* Pictures are compared channel by channel. */
        of[SQUARE] = VELA_MAX(of[SQUARE], of[i] * of[i]);
    of[SQUARE] += SHADE_CONTRAST * SHADE_CONTRAST * vela_vec3_dot(turn, turn);
    return found;
}

static void tally(const vela_gallery *g, view *v, const float *of)
{
    float hole = VELA_MIN(of[HOLE] / g->texture_contrast, 1);
    float astray = VELA_MIN(of[ASTRAY] / g->texture_contrast, 1);
    v->wrong[BARE] += hole * hole;
    v->wrong[TEXTURED] += astray * astray;
    /* The chance of crossing an edge, which changes all. */
    v->wrong[PATTERNED] += of[PATTERN_ASTRAY] / TEXTURE_CONTRAST;
    v->flipped += of[COVER] != 0;
}

static void sum_faults(const vela_gallery *g, view *v, const vela_primitive *vertices)
{
    int width = v->full.width;
    v->flipped = 0;
    memset(v->wrong, 0, sizeof v->wrong);
    for (int y = 0, at = 0; y < v->full.height; y++) {
        faults row = {0}, *sum = v->sums + (y + 1) * (width + 1) + 1;
        for (int x = 0; x < width; x++, at++, sum++) {
            if (v->full.pixels[at].spot.corners || g->pixels[at].spot.corners) {
                faults found =
                    compare(g, vertices, &v->full.pixels[at], v->normals[at], &g->pixels[at]);
                for (int i = 0; i < FAULT_COUNT; i++)
                    row.of[i] += found.of[i];
                tally(g, v, found.of);
            }
            faults above = sum[-width - 1];
            for (int i = 0; i < FAULT_COUNT; i++)
                above.of[i] += row.of[i];
            *sum = above;
        }
    }
}

/* Whether faults show in a blurred pixel, by finish, when `side` pixels of a view make three. */
static void count_window(const vela_gallery *g, const float *of, float area, int side, int *counts)
{
    float slide = of[SLIDE] / (float)side, sum = 0;
    const float astray[] = {
        of[HOLE], VELA_MIN(of[ASTRAY], slide),
        VELA_MIN(of[PATTERN_ASTRAY], slide * TEXTURE_CONTRAST / g->texture_contrast)};
    for (int i = 0; i < ASTRAY; i++)
        sum += of[i] * of[i];
    float room = (VISIBLE * VISIBLE * area - NOISE * of[SQUARE]) * area - sum;
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
        float gleam = finish & VELA_FINISH_GLOSSY ? of[GLEAM] : ROUGH_GLEAM * of[GLEAM],
              texture = astray[finish / 2];
        counts[finish] += !(gleam * gleam + texture * texture <= room);
    }
}

/* Adds how many pixels of a view would differ. */
static void count_changed(const vela_gallery *g, const view *v, int side, float *changed)
{
    int width = v->full.width, height = v->full.height, step = (side + 2) / 3;
    int counts[VELA_FINISH_COUNT] = {0};
    float area =
        VELA_MIN((float)(side * side), CROWDING * VELA_MAX(v->covered, FEWEST_PIXELS / 4.0f));
    for (int y = step - side; y < height; y += step) {
        const faults *top = v->sums + VELA_MAX(y, 0) * (width + 1);
        const faults *bottom = v->sums + VELA_MIN(y + side, height) * (width + 1);
        for (int x = step - side; x < width; x += step) {
            int left = VELA_MAX(x, 0), right = VELA_MIN(x + side, width);
            faults total;
            for (int i = 0; i < FAULT_COUNT; i++)
                total.of[i] =
                    bottom[right].of[i] - bottom[left].of[i] - top[right].of[i] + top[left].of[i];
            count_window(g, total.of, area, side, counts);
        }
    }
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++)
        changed[finish] += (float)(counts[finish] * step * step);
}

/* Blurs less and less, until too much differs. Infinite if that is so of a crowd of specks. */
static void find_least_blurs(const vela_gallery *g, float *blurs)
{
    int widest = 0, failed = 0;
    for (const view *v = g->views; v < g->views + VIEWS; v++)
        widest = VELA_MAX(widest, VELA_MAX(v->full.width, v->full.height));
    for (int side = widest; side >= 2 && failed != (1 << VELA_FINISH_COUNT) - 1;
         side = side * 5 / 6) {
        float changed[VELA_FINISH_COUNT] = {0};
        for (const view *v = g->views; v < g->views + VIEWS; v++)
            count_changed(g, v, side, changed);
        for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
            failed |= (changed[finish] > SPARED * CROWDING * g->covered) << finish;
            blurs[finish] = failed >> finish & 1 ? blurs[finish] : (float)side;
        }
    }
}

/* What a draft has lost as a whole, summed over the views. */
typedef struct losses {
    float outline, shade; /* Squares of the change, as sampling sees it. */
    float turn;           /* The length of each view's sum. */
    float wrong[TEXTURINGS];
    bool faithful[TEXTURINGS];
} losses;

static losses sum_losses(const vela_gallery *g)
{
    losses sum = {.faithful = {true, true, true}};
    float cover = 0;
    for (const view *v = g->views; v < g->views + VIEWS; v++) {
        const float *of = v->sums[(v->full.width + 1) * (v->full.height + 1) - 1].of;
        float area = fmaxf(v->covered, g->covered / VIEWS);
        float slid = of[SLIDE] / g->texture_contrast / sqrtf(area);
        for (int i = 0; i < TEXTURINGS; i++) {
            sum.wrong[i] += v->wrong[i];
            sum.faithful[i] &= fminf(v->wrong[VELA_MIN(i, TEXTURED)], slid) < MOST_WRONG * area;
        }
        float outline = OUTLINE_CONTRAST * OUTLINE_CONTRAST * v->flipped;
        sum.outline += outline;
        sum.shade += of[SQUARE] - outline;
        sum.turn += vela_vec3_length((vela_vec3){of[TURN], of[TURN + 1], of[TURN + 2]});
        cover += of[COVER];
    }
    float bias = BIAS * OUTLINE_CONTRAST * cover;
    sum.outline = sqrtf(sum.outline * sum.outline + bias * bias);
    return sum;
}

/* However small the objects are, each sample may hit a fault, so a crowd of them is as noisy at any
 * distance. Infinite if that would show even with four samples. */
static float grain_of(const vela_gallery *g, const losses *lost, int texturing)
{
    /* Mipmaps blur a pattern, unless the UVs stand still, as those for a palette do. */
    float unblurred = texturing == PATTERNED ? 1 - g->pictorial : 0;
    float crossed = SWATCH_CONTRAST * SWATCH_CONTRAST * unblurred * lost->wrong[PATTERNED];
    float swapped = SWATCH_CONTRAST * SWATCH_CONTRAST * lost->wrong[VELA_MIN(texturing, TEXTURED)];
    float sampled = lost->outline + SAMPLED_SHADE * lost->shade + crossed;
    float aliased =
        lost->outline + ALIASED_SHADE * lost->shade + fmaxf(PATCHINESS * swapped, crossed);
    return lost->faithful[texturing] && sampled < MOST_SAMPLED_GRAIN * g->room &&
                   lost->turn < SHADE_CONTRAST * MOST_TURN * g->room
               ? aliased / (MOST_GRAIN * g->covered)
               : INFINITY;
}

void vela_gallery_judge(vela_gallery *g, vela_draft *draft)
{
    int overhang = 0;
    for (view *v = g->views; v < g->views + VIEWS; v++) {
        vela_sketch sketch = vela_gallery_draw(g, v, draft, g->pixels);
        sum_faults(g, v, draft->vertices);
        int bared = vela_sketch_overhang(&v->full, &sketch, g->distances);
        int gained = vela_sketch_overhang(&sketch, &v->full, g->distances);
        overhang = VELA_MAX(overhang, VELA_MAX(bared, gained));
    }
    float blurs[] = VELA_ALL_FINISHES(INFINITY);
    find_least_blurs(g, blurs);
    losses lost = sum_losses(g);
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
        float error = g->pixel * fmaxf(blurs[finish] / 3, (float)overhang - 0.5f);
        draft->grain[finish] = grain_of(g, &lost, finish / 2);
        draft->errors[finish] =
            isfinite(draft->grain[finish]) ? fminf(draft->errors[finish], error) : INFINITY;
    }
}
