#include "assets/detail/detail.h"

#include "assets/detail/damage.h"
#include "assets/detail/seams.h"
#include "assets/detail/streams.h"

#include <math.h>
#include <meshoptimizer.h>

enum {
    FEWEST_TRIANGLES = 16, /* Below this, an object costs more than its triangles do. */
    FEWEST_TO_CLUSTER = 8192,
    CLUSTER_TRIANGLES = 256,
    CLUSTER_VERTICES = 192,
};

/* A level must be this much cheaper than the last, to be worth its memory and its draws. */
#define LARGEST_SHARE 0.8f
#define FARTHEST 0.25f /* That one step may move the surface, as a share of its size. */
#define CONE_WEIGHT 0.25f

typedef struct making {
    vela_arena scratch;
    const vela_primitive *primitive;
    const uint32_t *welded;
    uint32_t level_count, cluster_count;
    vela_level levels[VELA_MAX_LEVELS];
    float glossy_errors[VELA_MAX_LEVELS];
    uint32_t *level_indices[VELA_MAX_LEVELS]; /* The first are the clusters', or NULL. */
    vela_cluster *clusters;
} making;

bool vela_detail_suits(const vela_primitive *primitive)
{
    return primitive->topology == VELA_TRIANGLES && !primitive->full_detail &&
           (float)primitive->index_count * LARGEST_SHARE >= 3 * FEWEST_TRIANGLES;
}

/* The steps are as fine as will still reach the fewest triangles with the levels that are left. */
static uint32_t next_target(uint32_t triangles, uint32_t levels_left)
{
    for (uint32_t percent = 60;; percent -= 5) {
        uint64_t last = triangles;
        for (uint32_t i = 0; i < levels_left; i++)
            last = last * percent / 100;
        if (last <= UINT64_C(4) * FEWEST_TRIANGLES || percent == 20)
            return VELA_MAX((uint32_t)((uint64_t)triangles * percent / 100), FEWEST_TRIANGLES);
    }
}

/* What the simplifier may alter. Each is allowed only once the last can do no more. */
typedef enum liberty {
    INSIDES,
    OPEN_EDGES, /* They may meet another mesh's. */
    SEAMS,      /* Of UVs, colours or normals. */
    LIBERTY_COUNT,
} liberty;

/* In place. The simplifier sees a seam wherever two vertices are in one place, used or not, so to
 * cross them it is shown each place once. Until then it may stray only as far as so many triangles
 * should: forced further, it would ruin the shape to spare the seams. */
static uint32_t simplify(const making *m, const vela_seams *seams, uint32_t *indices,
                         uint32_t count, size_t wanted, liberty allowed)
{
    const vela_vec3 *positions = seams->places ? seams->positions : m->primitive->positions;
    return (uint32_t)meshopt_simplify(
        indices, indices, count, &positions->x,
        seams->places ? seams->count : m->primitive->vertex_count, sizeof *positions, wanted,
        allowed == SEAMS ? FARTHEST : fminf(FARTHEST, sqrtf(1 / (float)wanted)),
        allowed == INSIDES ? meshopt_SimplifyLockBorder : 0, NULL);
}

static void add_level(making *m, uint32_t *indices, uint32_t count, const float *errors)
{
    uint32_t last = m->level_count - 1;
    float rough = fmaxf(errors[VELA_FINISH_ROUGH], m->levels[last].error);
    float glossy = fmaxf(errors[VELA_FINISH_GLOSSY], m->glossy_errors[last]);
    /* One that is no better than a cheaper one would never be chosen. */
    m->level_count -= last && rough <= m->levels[last].error && glossy <= m->glossy_errors[last];
    m->level_indices[m->level_count] = indices;
    m->glossy_errors[m->level_count] = glossy;
    m->levels[m->level_count++] = (vela_level){0, count, rough};
}

/* Each level is simplified from the last, and measured against the first. */
static bool make_levels(making *m, uint32_t target_count, const atomic_bool *stop)
{
    const vela_primitive *primitive = m->primitive;
    vela_survey *survey = vela_survey_create(&m->scratch, primitive, target_count, m->welded);
    const uint32_t *last = m->welded;
    uint32_t count = primitive->index_count;
    vela_seams seams = {0};
    for (liberty allowed = INSIDES; survey && allowed < LIBERTY_COUNT &&
                                    m->level_count < VELA_MAX_LEVELS && !(stop && *stop);) {
        uint32_t *indices = vela_arena_allocate(&m->scratch, count, sizeof *indices);
        if (!indices)
            return false;
        if (allowed == SEAMS && !seams.places) {
            if (!vela_seams_find(&m->scratch, primitive, m->welded, &seams))
                return false;
            vela_survey_cross_seams(survey, seams.places);
        }
        for (uint32_t i = 0; i < count; i++)
            indices[i] = seams.places ? seams.places[last[i]] : last[i];
        size_t wanted = 3 * (size_t)next_target(count / 3, VELA_MAX_LEVELS - m->level_count);
        uint32_t left = simplify(m, &seams, indices, count, wanted, allowed);
        float errors[VELA_FINISH_COUNT] = {INFINITY};
        if (left && (float)left <= LARGEST_SHARE * (float)count) {
            if (seams.places)
                vela_seams_reopen(&seams, primitive, indices, left);
            vela_survey_measure(survey, indices, left, errors);
        }
        if (!isfinite(errors[VELA_FINISH_ROUGH])) {
            allowed++;
            continue;
        }
        add_level(m, indices, left, errors);
        last = indices;
        count = left;
    }
    for (uint32_t i = 1; i < m->level_count; i++)
        meshopt_optimizeVertexCache(m->level_indices[i], m->level_indices[i],
                                    m->levels[i].index_count, primitive->vertex_count);
    return survey;
}

static bool make_clusters(making *m, vela_arena *arena, uint32_t first_index)
{
    const vela_primitive *primitive = m->primitive;
    const float *positions = &primitive->positions->x;
    size_t most =
        meshopt_buildMeshletsBound(primitive->index_count, CLUSTER_VERTICES, CLUSTER_TRIANGLES);
    struct meshopt_Meshlet *found = vela_arena_allocate(&m->scratch, most, sizeof *found);
    uint32_t *vertices =
        vela_arena_allocate(&m->scratch, most, CLUSTER_VERTICES * sizeof *vertices);
    uint8_t *corners = vela_arena_allocate(&m->scratch, most, (size_t)3 * CLUSTER_TRIANGLES);
    uint32_t *to = vela_arena_allocate(&m->scratch, primitive->index_count, sizeof *to);
    if (!found || !vertices || !corners || !to)
        return false;
    m->cluster_count =
        (uint32_t)meshopt_buildMeshlets(found, vertices, corners, m->welded, primitive->index_count,
                                        positions, primitive->vertex_count, sizeof(vela_vec3),
                                        CLUSTER_VERTICES, CLUSTER_TRIANGLES, CONE_WEIGHT);
    if (!(m->clusters = vela_arena_allocate(arena, m->cluster_count, sizeof *m->clusters)))
        return false;
    m->level_indices[0] = to;
    for (uint32_t i = 0; i < m->cluster_count; i++) {
        uint32_t count = 3 * found[i].triangle_count;
        for (uint32_t at = 0; at < count; at++)
            to[at] = corners[found[i].triangle_offset + at];
        meshopt_optimizeVertexCache(to, to, count, found[i].vertex_count);
        for (uint32_t at = 0; at < count; at++)
            to[at] = vertices[found[i].vertex_offset + to[at]];
        struct meshopt_Bounds bounds = meshopt_computeClusterBounds(
            to, count, positions, primitive->vertex_count, sizeof(vela_vec3));
        m->clusters[i] =
            (vela_cluster){{bounds.center[0], bounds.center[1], bounds.center[2]},
                           bounds.radius,
                           {bounds.cone_axis[0], bounds.cone_axis[1], bounds.cone_axis[2]},
                           bounds.cone_cutoff,
                           first_index,
                           count};
        first_index += count;
        to += count;
    }
    return true;
}

/* Moves what has been made out of the scratch memory. */
static bool deliver(making *m, vela_arena *arena, vela_primitive *primitive, bool reorder)
{
    uint32_t own = primitive->index_count, count = 0;
    uint32_t first_level = m->cluster_count && !reorder ? 0 : 1;
    for (uint32_t i = first_level; i < m->level_count; i++)
        count += m->levels[i].index_count;
    uint32_t *indices = vela_arena_allocate(arena, count, sizeof *indices);
    vela_level *levels = vela_arena_copy(arena, m->levels, m->level_count, sizeof *levels);
    const uint32_t *reordered = m->cluster_count && reorder
                                    ? vela_arena_copy(arena, m->level_indices[0], own, sizeof own)
                                    : NULL;
    if (!indices || !levels || (m->cluster_count && reorder && !reordered))
        return false;
    for (uint32_t i = first_level, at = 0; i < m->level_count; at += levels[i++].index_count) {
        memcpy(indices + at, m->level_indices[i], levels[i].index_count * sizeof *indices);
        levels[i].first_index = i ? own + at : 0;
    }
    primitive->indices = reordered ? reordered : primitive->indices;
    primitive->detail = (vela_detail){m->level_count, m->cluster_count, count,
                                      levels,         m->clusters,      count ? indices : NULL};
    memcpy(primitive->detail.glossy_errors, m->glossy_errors, sizeof m->glossy_errors);
    return true;
}

bool vela_detail_make(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                      bool reorder, const atomic_bool *stop)
{
    uint32_t count = primitive->index_count;
    making m = {{arena->allocator}, primitive, .level_count = 1, .levels = {{0, count}}};
    /* Indices of all levels must be counted in 32 bits. Clusters do not follow a pose. */
    bool fits = count <= UINT32_MAX / 8;
    bool clustered = count / 3 >= FEWEST_TO_CLUSTER && !primitive->influence_count && !target_count;
    bool ok =
        (!fits ||
         ((m.welded = vela_primitive_weld(&m.scratch, primitive, target_count)) &&
          make_levels(&m, target_count, stop) &&
          (!clustered || (stop && *stop) || make_clusters(&m, arena, reorder ? 0 : count)))) &&
        deliver(&m, arena, primitive, reorder);
    vela_arena_free(&m.scratch);
    return ok;
}
