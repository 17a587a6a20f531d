#include "assets/detail/judging/damage.h"

#include "assets/detail/judging/poses.h"
#include "assets/detail/judging/sketch.h"

#include <math.h>
#include <vela/sort.h>

enum {
    FEWEST_SAMPLES = 256,
    MOST_SAMPLES = 16384,
    SAMPLES_PER_TRIANGLE = 4,
    WIDEST_SEARCH = 96, /* Vertices. */
    NOWHERE = -1,
};

/* Pictures count as the same if, after a blur of 3 by 3 pixels, they differ by under a tenth. A
 * sharp edge of an outline or a texture does so once it has moved by a third of a pixel. */
#define MEAN_WEIGHT 5.0f
#define SLIDE_WEIGHT 3.0f
#define SPOT_WEIGHT 0.2f    /* Of the very worst place, which covers few pixels. */
#define POSE_WEIGHT 0.5f    /* Of the worst place in a pose that may never be struck. */
#define VISIBLE_TINT 0.06f  /* What changes a pixel by about a tenth, in roughly sRGB. */
#define TANGENT_WEIGHT 0.3f /* A tangent turns only the part of a normal that a map tilts. */
/* A crowd of distant objects shows these however small each is. */
#define LEAST_AREA 0.75
#define MOST_MEAN_GAP 0.06f /* As a share of the radius of a ball with the same area. */
#define MOST_MEAN_TURN 0.6f
#define MOST_MEAN_TINT 0.03f
#define ASTRAY_UV 0.0625f /* About a swatch of a palette. */
#define MOST_ASTRAY 0.4f

typedef struct tolerance {
    float visible_turn, mean_turn; /* Of the normal, in radians. */
    float spared; /* The share of the surface that may be worse than the error says. */
} tolerance;

static tolerance tolerance_of(vela_finish finish)
{
    return finish & VELA_FINISH_GLOSSY
               ? (tolerance){0.02f, 0.08f, 0.02f}
               : (tolerance){0.1f, 0.25f, finish & VELA_FINISH_PATTERNED ? 0.02f : 0.09f};
}

/* Triangles, and those at each vertex. */
typedef struct surface {
    const uint32_t *indices;
    uint32_t triangle_count;
    uint32_t *starts, *fans;
} surface;

struct vela_survey {
    const vela_primitive *primitive;
    uint32_t target_count;
    surface full, coarse;
    double area;
    vela_trial_pose poses[VELA_TRIAL_POSES];
    /* By vertex: the nearest along edges that the level still has, so on the same side of a thin
     * wall and of a seam. NOWHERE if all of its part is gone. */
    uint32_t *nearest, *queue;
    uint32_t *visits, walks; /* The last walk that came by each vertex. */
    float widest;            /* The square of the widest gap so far. */
    const uint32_t *places;  /* NULL until levels may cross seams. */
    bool *gone;              /* An earlier level lacked it. */
    struct damage *samples;
    vela_sort_item *order;
};

static float apart(vela_vec3 a, vela_vec3 b)
{
    return vela_vec3_length(vela_vec3_subtract(a, b));
}

static vela_vec3 edge(const vela_survey *s, const uint32_t *corners, int to)
{
    const vela_vec3 *positions = s->primitive->positions;
    return vela_vec3_subtract(positions[corners[to]], positions[corners[0]]);
}

static const uint32_t *corners_of(const surface *of, uint32_t triangle)
{
    return of->indices + 3 * (size_t)triangle;
}

/* What stands for a vertex in the walk from triangle to triangle. */
static uint32_t hub_of(const vela_survey *s, uint32_t vertex)
{
    return s->places ? s->places[vertex] : vertex;
}

/* Twice over. */
static double area_of(const vela_survey *s, const surface *of)
{
    return 2 * vela_area_of(s->primitive->positions, of->indices, 3 * of->triangle_count);
}

static void find_fans(const vela_survey *s, surface *of, const uint32_t *indices, uint32_t count)
{
    uint32_t vertex_count = s->primitive->vertex_count;
    of->indices = indices;
    of->triangle_count = count / 3;
    memset(of->starts, 0, (vertex_count + (size_t)1) * sizeof *of->starts);
    for (uint32_t i = 0; i < count; i++)
        of->starts[hub_of(s, indices[i])]++;
    for (uint32_t vertex = 0; vertex < vertex_count; vertex++)
        of->starts[vertex + 1] += of->starts[vertex];
    for (uint32_t i = 0; i < count; i++)
        of->fans[--of->starts[hub_of(s, indices[i])]] = i / 3;
}

/* Finding the same place on a level */

static void find_nearest(vela_survey *s)
{
    uint32_t end = 0;
    for (uint32_t vertex = 0; vertex < s->primitive->vertex_count; vertex++) {
        bool kept = s->coarse.starts[vertex] < s->coarse.starts[vertex + 1];
        s->nearest[vertex] = kept ? s->queue[end++] = vertex : (uint32_t)NOWHERE;
    }
    for (uint32_t next = 0; next < end; next++) {
        uint32_t from = s->queue[next];
        for (uint32_t at = s->full.starts[from]; at < s->full.starts[from + 1]; at++) {
            const uint32_t *corners = corners_of(&s->full, s->full.fans[at]);
            for (int i = 0; i < 3; i++) {
                uint32_t hub = hub_of(s, corners[i]);
                if (s->nearest[hub] == (uint32_t)NOWHERE)
                    s->nearest[s->queue[end++] = hub] = s->nearest[from];
            }
        }
    }
}

/* Moves `best` to a triangle, if that has a point within the square root of `*least`. */
static void try_triangle(const vela_survey *s, const uint32_t *corners, vela_vec3 point,
                         vela_spot *best, float *least)
{
    const vela_vec3 *positions = s->primitive->positions;
    vela_vec3 u = edge(s, corners, 1), v = edge(s, corners, 2), normal = vela_vec3_cross(u, v);
    vela_vec3 to = vela_vec3_subtract(point, positions[corners[0]]);
    float scale = 1 / vela_vec3_dot(normal, normal), height = vela_vec3_dot(to, normal);
    float above = height * scale * height;
    if (above >= *least)
        return;
    float b = vela_vec3_dot(vela_vec3_cross(to, v), normal) * scale;
    float c = vela_vec3_dot(vela_vec3_cross(u, to), normal) * scale;
    if (b >= 0 && c >= 0 && b + c <= 1) {
        *best = (vela_spot){corners, {1 - b - c, b, c}};
        *least = above;
        return;
    }
    for (int from = 0; from < 3; from++) {
        vela_vec3 start = positions[corners[from]], gap = vela_vec3_subtract(point, start);
        vela_vec3 side = vela_vec3_subtract(positions[corners[(from + 1) % 3]], start);
        float along = vela_vec3_dot(gap, side) / vela_vec3_dot(side, side);
        along = along > 0 ? VELA_MIN(along, 1) : 0;
        gap = vela_vec3_subtract(gap, vela_vec3_scale(side, along));
        if (vela_vec3_dot(gap, gap) < *least) {
            *least = vela_vec3_dot(gap, gap);
            *best = (vela_spot){corners};
            best->weights[from] = 1 - along;
            best->weights[(from + 1) % 3] = along;
        }
    }
}

typedef struct walk {
    vela_vec3 point;
    vela_spot best;
    float least;
    uint32_t count; /* Of the vertices in the survey's queue. */
} walk;

static void visit(vela_survey *s, walk *w, uint32_t hub)
{
    if (hub == (uint32_t)NOWHERE || s->visits[hub] == s->walks)
        return;
    s->visits[s->queue[w->count++] = hub] = s->walks;
    for (uint32_t fan = s->coarse.starts[hub]; fan < s->coarse.starts[hub + 1]; fan++)
        try_triangle(s, corners_of(&s->coarse, s->coarse.fans[fan]), w->point, &w->best, &w->least);
}

static void descend(vela_survey *s, walk *w)
{
    for (const uint32_t *from = NULL; from != w->best.corners;) {
        from = w->best.corners;
        for (int i = 0; i < 3; i++)
            visit(s, w, hub_of(s, from[i]));
    }
}

/* Walks from fan to fan while that brings it nearer. Slivers and folds can stop it short, so it
 * looks further round before it believes a wide gap. It has no corners if there is no such place.
 */
static vela_spot find_counterpart(vela_survey *s, const vela_spot *at)
{
    walk w = {vela_spot_blend(s->primitive->positions, 3, at), .least = INFINITY};
    s->walks++;
    for (int i = 0; i < 3; i++)
        visit(s, &w, s->nearest[hub_of(s, at->corners[i])]);
    descend(s, &w);
    for (uint32_t next = 0; next < w.count && w.count < WIDEST_SEARCH && w.least > s->widest / 4;
         next++) {
        const uint32_t *starts = s->coarse.starts + s->queue[next];
        for (uint32_t fan = starts[0]; fan < starts[1] && w.count < WIDEST_SEARCH; fan++)
            for (int i = 0; i < 3; i++)
                visit(s, &w, hub_of(s, corners_of(&s->coarse, s->coarse.fans[fan])[i]));
        descend(s, &w);
    }
    s->widest = w.best.corners ? fmaxf(s->widest, w.least) : s->widest;
    return w.best;
}

/* Comparing two places */

typedef struct damage {
    float gap, shift; /* How far the surface has moved: at rest, and in any pose. */
    float errors[VELA_FINISH_COUNT];
    float turn;
    bool astray; /* It shows another part of a texture. */
    vela_vec4 tint;
} damage;

static float change(const vela_vec3 *values, const vela_spot *a, const vela_spot *b)
{
    return values ? apart(vela_spot_blend(values, 3, a), vela_spot_blend(values, 3, b)) : 0;
}

static float turn_between(vela_vec3 a, vela_vec3 b)
{
    return apart(vela_vec3_normalize(a), vela_vec3_normalize(b));
}

/* How far over the surface a texture has gone, by its mean density. That is exact for a proper
 * unwrapping. UVs that are squashed into a line pick from a palette, which has no edges to see
 * along the way. */
static float slide(const vela_survey *s, const vela_vec2 *uvs, const vela_spot *a, float moved)
{
    if (moved < 0.25f / VELA_MAX_TEXTURE_SIDE)
        return 0;
    return moved * vela_vec3_length(vela_facing(s->primitive->positions, a->corners)) /
           vela_uv_rate(uvs, a->corners, edge(s, a->corners, 1), edge(s, a->corners, 2));
}

static float tint_between(vela_vec4 a, vela_vec4 b)
{
    const float from[] = {a.x, a.y, a.z}, to[] = {b.x, b.y, b.z};
    float most = fabsf(a.w - b.w);
    for (int i = 0; i < 3; i++)
        most = fmaxf(most, fabsf(sqrtf(fabsf(from[i])) - sqrtf(fabsf(to[i]))));
    return most;
}

static damage compare(vela_survey *s, const vela_spot *a)
{
    const vela_primitive *primitive = s->primitive;
    vela_spot found = find_counterpart(s, a), *b = &found;
    if (!found.corners) {
        float size = fmaxf(vela_vec3_length(edge(s, a->corners, 1)),
                           vela_vec3_length(edge(s, a->corners, 2)));
        damage lost = {0, size};
        for (int finish = 0; finish < VELA_FINISH_COUNT; finish++)
            lost.errors[finish] = size;
        return lost;
    }
    /* Targets act together, but seldom all in the same direction. */
    float shifts = 0, turns = 0, bent = 0, twisted = 0;
    for (uint32_t i = 0; i < s->target_count; i++) {
        float shift = change(primitive->targets[i].positions, a, b);
        float turn = change(primitive->targets[i].normals, a, b);
        shifts += shift * shift;
        turns += turn * turn;
    }
    for (int i = 0; i < VELA_TRIAL_POSES; i++) {
        bent = fmaxf(bent, change(s->poses[i].offsets, a, b));
        twisted = fmaxf(twisted, change(s->poses[i].turns, a, b));
    }
    float gap = change(primitive->positions, a, b);
    damage result = {gap, gap + sqrtf(shifts) + bent};

    vela_vec3 face = vela_facing(s->primitive->positions, b->corners);
    float turn = sqrtf(turns) + twisted;
    turn += primitive->normals
                ? turn_between(vela_spot_blend(primitive->normals, 3, a),
                               vela_spot_blend(primitive->normals, 3, b))
                : turn_between(vela_facing(s->primitive->positions, a->corners), face);
    if (primitive->tangents)
        turn += TANGENT_WEIGHT * turn_between(vela_spot_blend(primitive->tangents, 4, a),
                                              vela_spot_blend(primitive->tangents, 4, b));
    result.turn = turn;
    float tint = 0, slid = 0, width = sqrtf(vela_vec3_length(face));
    if (primitive->colors) {
        vela_vec4 was = vela_spot_color(primitive->colors, a),
                  is = vela_spot_color(primitive->colors, b);
        result.tint = (vela_vec4){is.x - was.x, is.y - was.y, is.z - was.z, is.w - was.w};
        tint = tint_between(was, is);
    }
    for (int set = 0; set < VELA_UV_SETS; set++) {
        const vela_vec2 *uvs = primitive->uvs[set];
        if (!uvs)
            continue;
        float moved = vela_uv_gap(uvs, a, uvs, b);
        slid = fmaxf(slid, fminf(SLIDE_WEIGHT * slide(s, uvs, a, moved), width));
        result.astray |= s->places && moved > ASTRAY_UV;
    }
    /* A wrong shade is about as wide as its triangle, and the blur thins it out once that is under
     * three pixels. One too faint to count fades out fast. */
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
        float strength = fmaxf(turn / tolerance_of(finish).visible_turn, tint / VISIBLE_TINT);
        float blotch = strength > 1 ? sqrtf(strength) : strength * strength * strength * strength;
        float error = fmaxf(result.shift, finish >= VELA_FINISH_TEXTURED ? slid : 0);
        result.errors[finish] = fmaxf(error, width * blotch / 3);
    }
    return result;
}

/* Measuring a level */

static void note_spot(float *errors, const damage *found)
{
    float moved = fmaxf(found->gap, POSE_WEIGHT * found->shift);
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++)
        errors[finish] = fmaxf(errors[finish], fmaxf(moved, SPOT_WEIGHT * found->errors[finish]));
}

/* A feature too small for samples to hit is met here, once, by the level that first drops it. */
static void measure_dropped_vertices(vela_survey *s, float *errors)
{
    for (uint32_t vertex = 0; vertex < s->primitive->vertex_count; vertex++) {
        if (s->nearest[vertex] == vertex || s->gone[vertex] ||
            s->full.starts[vertex] == s->full.starts[vertex + 1])
            continue;
        s->gone[vertex] = true;
        vela_spot at = {corners_of(&s->full, s->full.fans[s->full.starts[vertex]])};
        int corner = 0;
        while (hub_of(s, at.corners[corner]) != vertex)
            corner++;
        at.weights[corner] = 1;
        damage found = compare(s, &at);
        note_spot(errors, &found);
    }
}

static uint32_t sample_count(size_t triangles)
{
    return (uint32_t)VELA_MAX(FEWEST_SAMPLES,
                              VELA_MIN(triangles * SAMPLES_PER_TRIANGLE, MOST_SAMPLES));
}

/* They are spread evenly by area, as pixels are. Returns how many there are. */
static uint32_t take_samples(vela_survey *s)
{
    uint32_t wanted = sample_count(s->coarse.triangle_count), count = 0;
    double passed = 0, step = s->area / wanted;
    for (uint32_t triangle = 0; triangle < s->full.triangle_count; triangle++) {
        const uint32_t *corners = corners_of(&s->full, triangle);
        passed += vela_vec3_length(vela_facing(s->primitive->positions, corners));
        for (; count < wanted && (count + vela_hashed_unit(UINT64_C(3) * count)) * step < passed;
             count++) {
            float out = sqrtf(vela_hashed_unit(UINT64_C(3) * count + 1));
            float across = out * vela_hashed_unit(UINT64_C(3) * count + 2);
            s->samples[count] = compare(s, &(vela_spot){corners, {1 - out, across, out - across}});
        }
    }
    return count;
}

/* The error that all the samples are within, but for the share that is spared. */
static float common_error(vela_survey *s, uint32_t count, int finish)
{
    for (uint32_t i = 0; i < count; i++) {
        uint32_t bits;
        memcpy(&bits, &s->samples[i].errors[finish], sizeof bits);
        s->order[i] = (vela_sort_item){bits, i};
    }
    vela_sort(s->order, s->order + count, count);
    /* A colour, or what crosses a seam, may be wholly wrong, so less of it is spared. */
    uint32_t spared =
        (uint32_t)((float)count * tolerance_of(finish).spared) / (s->primitive->colors ? 5
                                                                  : s->places          ? 3
                                                                                       : 1);
    return s->samples[s->order[count - 1 - spared].payload].errors[finish];
}

static void measure_samples(vela_survey *s, float *errors)
{
    uint32_t count = take_samples(s);
    float share = 1 / (float)VELA_MAX(count, 1), gap = 0, shift = 0, turn = 0, astray = 0;
    float tints[4] = {0};
    for (const damage *found = s->samples; found < s->samples + count; found++) {
        note_spot(errors, found);
        gap += share * found->gap;
        shift += share * found->shift;
        turn += share * found->turn;
        astray += found->astray ? share : 0;
        const float tint[] = {found->tint.x, found->tint.y, found->tint.z, found->tint.w};
        for (int i = 0; i < 4; i++)
            tints[i] += share * tint[i];
    }
    bool fit = count && isfinite(shift) && astray < MOST_ASTRAY && turn < MOST_MEAN_TURN &&
               gap < MOST_MEAN_GAP * sqrtf((float)s->area / (8 * VELA_PI));
    for (int i = 0; i < 4; i++)
        fit &= fabsf(tints[i]) < MOST_MEAN_TINT;
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
        float error = fmaxf(fmaxf(errors[finish], MEAN_WEIGHT * shift),
                            fit ? common_error(s, count, finish) : INFINITY);
        /* Normals that are wrong all over show as noise, until the whole object is tiny. */
        float excess = fmaxf(turn / tolerance_of(finish).mean_turn, 1);
        errors[finish] = error * excess * excess;
    }
}

void vela_survey_measure(vela_survey *s, const uint32_t *indices, uint32_t index_count,
                         float errors[VELA_FINISH_COUNT])
{
    find_fans(s, &s->coarse, indices, index_count);
    bool fit = isfinite(s->area) && area_of(s, &s->coarse) > LEAST_AREA * s->area;
    for (int finish = 0; finish < VELA_FINISH_COUNT; finish++)
        errors[finish] = fit ? 0 : INFINITY;
    if (!fit)
        return;
    find_nearest(s);
    measure_samples(s, errors);
    if (isfinite(errors[VELA_FINISH_USUAL]))
        measure_dropped_vertices(s, errors);
}

void vela_survey_cross_seams(vela_survey *s, const uint32_t *places)
{
    s->places = places;
    memset(s->gone, 0, s->primitive->vertex_count * sizeof *s->gone);
    find_fans(s, &s->full, s->full.indices, s->primitive->index_count);
}

vela_survey *vela_survey_create(vela_arena *arena, const vela_primitive *primitive,
                                uint32_t target_count, const uint32_t *indices)
{
    size_t vertices = primitive->vertex_count + (size_t)1, count = primitive->index_count;
    vela_survey *s = vela_arena_allocate(arena, 1, sizeof *s);
    uint32_t *words = vela_arena_allocate(arena, 4 * vertices + 2 * count, sizeof *words);
    if (!s || !words)
        return NULL;
    uint32_t *fans = words + 4 * vertices;
    size_t samples = sample_count(count / 3);
    *s = (vela_survey){primitive,
                       target_count,
                       .full = {.starts = words, .fans = fans},
                       .coarse = {.starts = words + vertices, .fans = fans + count},
                       .nearest = words + 2 * vertices,
                       .queue = words + 3 * vertices,
                       .visits = vela_arena_allocate_zeroed(arena, vertices, sizeof *s->visits),
                       .gone = vela_arena_allocate_zeroed(arena, vertices, sizeof *s->gone),
                       .samples = vela_arena_allocate(arena, samples, sizeof *s->samples),
                       .order = vela_arena_allocate(arena, samples, 2 * sizeof *s->order)};
    if (!s->visits || !s->gone || !s->samples || !s->order ||
        (primitive->influence_count && !vela_try_poses(arena, primitive, s->poses)))
        return NULL;
    find_fans(s, &s->full, indices, primitive->index_count);
    s->area = area_of(s, &s->full);
    s->widest = (float)s->area * 1e-10f; /* Rounding alone leaves gaps. */
    return s;
}
