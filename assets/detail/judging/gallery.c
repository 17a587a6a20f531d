#include "assets/detail/judging/gallery.h"

#include "assets/detail/judging/poses.h"

#include <math.h>

enum {
    VIEWS = 8,
    MARGIN = 3, /* Pixels. */
    LONGEST_SIDE = 128,
    /* That a primitive covers in a view, on average. */
    FEWEST_PIXELS = 512,
    MOST_PIXELS = 3072,
    PIXELS_PER_TRIANGLE = 2,
};

/* A vela_finish, over two. */
enum {
    BARE,
    TEXTURED,
    PATTERNED,
    TEXTURINGS
};

/* Pictures differ where the mean of 3 by 3 pixels has changed by this much. */
#define VISIBLE 0.1f
/* What a pixel is taken to change by: when it is uncovered, when it shows another part of a
 * texture, and for each radian that its normal turns. */
#define OUTLINE_CONTRAST 0.7f
#define TEXTURE_CONTRAST 0.8f
#define SHADE_CONTRAST 0.42f
#define GLEAM_CONTRAST 0.25f /* Of a glossy surface, besides. It never cancels. */
#define ROUGH_GLEAM 0.7f     /* The share of that on a rough one, as light ends at a right angle. */
#define GRADIENT_CONTRAST 0.2f /* Along the gradients of a palette. */
#define SWATCH_CONTRAST 0.7f   /* Between colours of a palette, which no mipmap blends. */
#define SWATCH 0.0625f         /* UVs this far apart have nothing in common, even in a palette. */
#define MOTIF 0.015f           /* The same in a fine pattern. */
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
/* A shape that covers under one part in so many of the square that it turns in may lose as much
 * more, up to a limit. */
#define SPARSE 4.5f
#define SPARSEST 3.0f
#define PATCHINESS 1.75f /* Wrong colours come in patches, and so show more than outlines do. */

/* How a pixel of a draft differs. Those before ASTRAY have signs, and so may cancel. */
enum {
    COVER,
    TURN,
    TINT = TURN + 3,
    ASTRAY = TINT + 4,
    SLIDE,          /* In pixels. */
    PATTERN_ASTRAY, /* ASTRAY, if the texture is a fine pattern. */
    HOLE,           /* ASTRAY, with no texture. */
    GLEAM,
    SQUARE, /* Of the whole change. */
    FAULT_COUNT
};

typedef struct faults {
    float of[FAULT_COUNT];
} faults;

typedef struct view {
    vela_vec3 right, up, back;
    vela_vec2 origin; /* Of its first pixel, along those. */
    vela_sketch full;
    vela_vec3 *normals; /* By pixel. */
    float covered;      /* Pixels that show something. */
    /* Those where a draft covers what was bare or the reverse, and where it shows the wrong colour.
     */
    float flipped, wrong[TEXTURINGS];
    faults *sums; /* Of all pixels above and to the left of each corner of a pixel. */
} view;

struct vela_gallery {
    const vela_primitive *primitive;
    uint32_t target_count;
    vela_trial_pose poses[VELA_TRIAL_POSES];
    float pixel, covered; /* Its size, and how many the views have in all that show something. */
    float uv_pixels[VELA_UV_SETS];     /* How far a unit of UV reaches over the surface. */
    float pictorial, texture_contrast; /* The first is zero for a palette, and one for a picture. */
    float room;                        /* `covered`, or more if the primitive is sparse. */
    view views[VIEWS];
    vela_vec3 *points, *normals; /* By vertex, as last posed and seen. */
    vela_sketch_pixel *pixels;   /* Of a draft. */
    uint16_t *distances;
    vela_match *matches;
};

/* Drawing */

static void aim_views(view *views)
{
    vela_spiral spiral = vela_spiral_start(VIEWS);
    for (int i = 0; i < VIEWS; i++) {
        vela_vec3 back = vela_spiral_next(&spiral);
        vela_vec3 right = vela_vec3_normalize(vela_vec3_cross((vela_vec3){0.2f, 1, 0.1f}, back));
        views[i] = (view){right, vela_vec3_cross(back, right), back};
    }
}

static vela_vec3 offset_by(vela_vec3 value, const vela_vec3 *offsets, uint32_t vertex)
{
    return offsets ? vela_vec3_add(value, offsets[vertex]) : value;
}

/* Each view has its own pose, and every other morph target. */
static void pose_vertex(vela_gallery *g, const view *v, const vela_draft *draft, uint32_t vertex)
{
    uint32_t number = (uint32_t)(v - g->views), trial = number % (VELA_TRIAL_POSES + 1);
    uint32_t source = vela_draft_source(draft, vertex);
    vela_vec3 at = draft->vertices->positions[vertex];
    vela_vec3 normal = offset_by((vela_vec3){0}, draft->vertices->normals, vertex);
    for (uint32_t i = number % 2; i < g->target_count; i += 2) {
        at = offset_by(at, g->primitive->targets[i].positions, source);
        normal = offset_by(normal, g->primitive->targets[i].normals, source);
    }
    if (trial < VELA_TRIAL_POSES && g->poses[trial].offsets) {
        at = offset_by(at, g->poses[trial].offsets, source);
        normal = vela_vec3_add(normal, vela_vec3_cross(g->poses[trial].turns[source], normal));
    }
    g->points[vertex] = vela_vec3_scale((vela_vec3){vela_vec3_dot(at, v->right) - v->origin.x,
                                                    vela_vec3_dot(at, v->up) - v->origin.y,
                                                    vela_vec3_dot(at, v->back)},
                                        1 / g->pixel);
    g->normals[vertex] = normal;
}

static void pose(vela_gallery *g, const view *v, const vela_draft *draft)
{
    uint32_t count = draft->vertices->vertex_count;
    bool few = draft->index_count < count;
    for (uint32_t i = 0; i < (few ? draft->index_count : count); i++)
        pose_vertex(g, v, draft, few ? draft->indices[i] : i);
}

static vela_sketch draw(vela_gallery *g, const view *v, const vela_draft *draft,
                        vela_sketch_pixel *pixels)
{
    vela_sketch sketch = {v->full.width, v->full.height, pixels};
    pose(g, v, draft);
    vela_sketch_draw(&sketch, g->points, draft->indices, draft->index_count);
    return sketch;
}

/* Of what was last drawn. */
static vela_vec3 normal_at(const vela_gallery *g, const vela_spot *at)
{
    return vela_vec3_normalize(g->primitive->normals ? vela_spot_blend(g->normals, 3, at)
                                                     : vela_facing(g->points, at->corners));
}

/* Judging */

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
    vela_vec3 turn = vela_vec3_subtract(normal_at(g, b), normal);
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
        vela_sketch sketch = draw(g, v, draft, g->pixels);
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

const vela_match *vela_gallery_match(vela_gallery *g, const vela_draft *draft, uint32_t *count)
{
    *count = 0;
    for (const view *v = g->views; v < g->views + VIEWS; v++) {
        draw(g, v, draft, g->pixels);
        for (int i = 0; i < v->full.width * v->full.height; i++) {
            const vela_sketch_pixel *was = &v->full.pixels[i], *is = &g->pixels[i];
            if (was->spot.corners && is->spot.corners && was->back == is->back)
                g->matches[(*count)++] =
                    (vela_match){was->spot, (uint32_t)(is->spot.corners - draft->indices) / 3};
        }
    }
    return g->matches;
}

/* Making one */

static float ramp(float value, float low, float high)
{
    return fminf(fmaxf((value - low) / (high - low), 0), 1);
}

/* Sets `uv_pixels` in the mesh's units. UVs are taken to hold a picture if they keep the shapes of
 * triangles, or spread over much of a texture. Otherwise they pick from a palette. */
static void measure_uvs(vela_gallery *g, const vela_draft *full, int set, double area)
{
    const vela_vec3 *positions = g->primitive->positions;
    const vela_vec2 *uvs = g->primitive->uvs[set];
    double rate = 0, even_rate = 0;
    for (const uint32_t *at = full->indices; at < full->indices + full->index_count; at += 3) {
        vela_vec2 a = uvs[at[0]], b = uvs[at[1]], c = uvs[at[2]];
        float mapped = fabsf((b.x - a.x) * (c.y - a.y) - (c.x - a.x) * (b.y - a.y));
        even_rate += sqrtf(mapped * vela_vec3_length(vela_facing(positions, at)));
        rate += vela_uv_rate(uvs, at, vela_vec3_subtract(positions[at[1]], positions[at[0]]),
                             vela_vec3_subtract(positions[at[2]], positions[at[0]]));
    }
    g->uv_pixels[set] = (float)(2 * area / rate);
    float likeness = (float)(even_rate / rate), spread = (float)(rate / 2 / sqrt(area));
    float pictorial = fmaxf(ramp(likeness, 0.8f, 0.95f),
                            fminf(ramp(likeness, 0.2f, 0.35f), ramp(spread, 0.35f, 0.6f)));
    g->pictorial = fmaxf(g->pictorial, pictorial);
}

/* Returns its area. */
static float measure_surface(vela_gallery *g, const vela_draft *full)
{
    double area = vela_area_of(g->primitive->positions, full->indices, full->index_count);
    for (int set = 0; set < VELA_UV_SETS; set++)
        if (g->primitive->uvs[set])
            measure_uvs(g, full, set, area);
    g->texture_contrast = GRADIENT_CONTRAST + g->pictorial * (TEXTURE_CONTRAST - GRADIENT_CONTRAST);
    return (float)area;
}

/* Sets the size of a pixel, and then each view's to what holds the primitive. False if it has no
 * area, or is too large for floats. */
static bool frame_views(vela_gallery *g, const vela_draft *full)
{
    vela_box boxes[VIEWS];
    uint32_t pixels = VELA_MIN(full->index_count / 3, MOST_PIXELS) * PIXELS_PER_TRIANGLE;
    float area = measure_surface(g, full);
    float pixel = sqrtf(area / 4 / (float)VELA_MIN(VELA_MAX(pixels, FEWEST_PIXELS), MOST_PIXELS));
    bool fits = area > 0 && isfinite(area);
    g->pixel = 1;
    for (int i = 0; fits && i < VIEWS; i++) {
        pose(g, &g->views[i], full);
        vela_vec3 low = g->points[*full->indices], high = low;
        for (uint32_t at = 0; at < full->index_count; at++) {
            vela_vec3 point = g->points[full->indices[at]];
            fits &= isfinite(point.x + point.y);
            low = (vela_vec3){VELA_MIN(low.x, point.x), VELA_MIN(low.y, point.y)};
            high = (vela_vec3){VELA_MAX(high.x, point.x), VELA_MAX(high.y, point.y)};
        }
        boxes[i] = (vela_box){low, high};
        pixel = fmaxf(pixel, fmaxf(high.x - low.x, high.y - low.y) / LONGEST_SIDE);
    }
    fits &= isnormal(pixel);
    g->pixel = fits ? pixel : INFINITY;
    for (int i = 0; fits && i < VIEWS; i++) {
        view *v = &g->views[i];
        v->origin = (vela_vec2){boxes[i].min.x - MARGIN * pixel, boxes[i].min.y - MARGIN * pixel};
        v->full.width = (int)((boxes[i].max.x - boxes[i].min.x) / pixel) + 2 * MARGIN + 1;
        v->full.height = (int)((boxes[i].max.y - boxes[i].min.y) / pixel) + 2 * MARGIN + 1;
    }
    for (int set = 0; set < VELA_UV_SETS; set++)
        g->uv_pixels[set] = fminf(g->uv_pixels[set] / pixel, LONGEST_SIDE / SWATCH);
    return fits;
}

static bool draw_full(vela_gallery *g, vela_arena *arena, const vela_draft *full)
{
    size_t largest = 0, covered = 0;
    int squares = 0; /* In which it could turn. */
    for (view *v = g->views; v < g->views + VIEWS; v++) {
        size_t width = (size_t)v->full.width, count = width * (size_t)v->full.height;
        v->full.pixels = vela_arena_allocate(arena, count, sizeof *v->full.pixels);
        v->normals = vela_arena_allocate_zeroed(arena, count, sizeof *v->normals);
        v->sums = vela_arena_allocate_zeroed(arena, (width + 1) * (v->full.height + (size_t)1),
                                             sizeof *v->sums);
        if (!v->full.pixels || !v->normals || !v->sums)
            return false;
        draw(g, v, full, v->full.pixels);
        for (size_t i = 0; i < count; i++) {
            if (v->full.pixels[i].spot.corners) {
                v->normals[i] = normal_at(g, &v->full.pixels[i].spot);
                v->covered++;
            }
        }
        covered += (size_t)v->covered;
        int side = VELA_MAX(v->full.width, v->full.height) - 2 * MARGIN;
        squares += side * side;
        largest = VELA_MAX(largest, count);
    }
    g->covered = (float)covered;
    g->room = fminf(fmaxf((float)squares / SPARSE, g->covered), SPARSEST * g->covered);
    /* Threads or dust may slip between the pixels. */
    g->pixel = covered < FEWEST_PIXELS ? INFINITY : g->pixel;
    g->pixels = vela_arena_allocate(arena, largest, sizeof *g->pixels);
    g->distances = vela_arena_allocate(arena, largest, sizeof *g->distances);
    g->matches = vela_arena_allocate(arena, covered + 1, sizeof *g->matches);
    return g->pixels && g->distances && g->matches;
}

vela_gallery *vela_gallery_create(vela_arena *arena, const vela_primitive *primitive,
                                  uint32_t target_count, const uint32_t *indices,
                                  uint32_t most_vertices)
{
    size_t vertices = VELA_MAX(primitive->vertex_count, most_vertices);
    vela_gallery *g = vela_arena_allocate(arena, 1, sizeof *g);
    vela_vec3 *points = vela_arena_allocate(arena, vertices, 2 * sizeof *points);
    if (!g || !points)
        return NULL;
    *g = (vela_gallery){primitive, target_count, .points = points, .normals = points + vertices};
    if (primitive->influence_count && !vela_try_poses(arena, primitive, g->poses))
        return NULL;
    aim_views(g->views);
    vela_draft full = {primitive, NULL, (uint32_t *)indices, primitive->index_count};
    return !frame_views(g, &full) || draw_full(g, arena, &full) ? g : NULL;
}

float vela_gallery_finest(const vela_gallery *g)
{
    return g->pixel * 2 / 3;
}
