#include "assets/detail/check.h"

#include "assets/detail/detail.h"
#include "base/memory.h"

#include <math.h>

#define invalid(error, ...) vela_fail(error, VELA_ERROR_ARGUMENT, __VA_ARGS__)
#define LEAST_RISE 1.5f /* From one error to the next, where either is estimated. */

/* Whole triangles, all among the primitive's indices or all among those that follow. */
static bool is_range(const vela_primitive *primitive, uint64_t first, uint64_t count)
{
    uint64_t own = primitive->index_count;
    return count && first % 3 == 0 && count % 3 == 0 &&
           first + count <= (first < own ? own : own + primitive->detail.index_count);
}

static bool is_below(const vela_primitive *primitive, uint32_t first, uint32_t count,
                     uint32_t limit)
{
    if (!is_range(primitive, first, count))
        return false;
    if (first < primitive->index_count)
        return limit >= primitive->vertex_count;
    if (!primitive->detail.indices)
        return false;
    const uint32_t *indices = primitive->detail.indices + (first - primitive->index_count);
    uint32_t highest = 0;
    for (uint32_t i = 0; i < count; i++)
        highest = VELA_MAX(highest, indices[i]);
    return highest < limit;
}

static bool is_distant_sound(const vela_primitive *primitive)
{
    const vela_primitive *distant = primitive->detail.distant;
    bool alike = distant->positions && !distant->normals == !primitive->normals &&
                 !distant->tangents == !primitive->tangents &&
                 !distant->colors == !primitive->colors &&
                 distant->influence_count == primitive->influence_count &&
                 (!distant->influence_count || (distant->joints && distant->weights));
    for (int set = 0; set < VELA_UV_SETS; set++)
        alike &= !distant->uvs[set] == !primitive->uvs[set];
    return alike && vela_detail_may_add_vertices(primitive);
}

static bool is_level_sound(const vela_primitive *primitive, vela_level level)
{
    const vela_primitive *vertices = level.first_vertex ? primitive->detail.distant : primitive;
    return vertices && (!level.first_vertex || level.first_vertex == primitive->vertex_count) &&
           is_below(primitive, level.first_index, level.index_count, vertices->vertex_count) &&
           (!level.first_shape_index || is_below(primitive, level.first_shape_index,
                                                 level.index_count, vertices->vertex_count));
}

static bool are_levels_sound(const vela_primitive *primitive)
{
    const vela_level *levels = primitive->detail.levels;
    bool sound = levels && primitive->detail.level_count <= VELA_MAX_LEVELS &&
                 levels->index_count == primitive->index_count && !levels->first_vertex;
    for (uint32_t i = 0; sound && i < primitive->detail.level_count; i++)
        sound = is_level_sound(primitive, levels[i]) &&
                levels[i].error >= (i ? levels[i - 1].error : 0);
    return sound;
}

static bool are_clusters_sound(const vela_primitive *primitive)
{
    const vela_cluster *clusters = primitive->detail.clusters;
    uint64_t count = 0;
    for (uint32_t i = 0; clusters && i < primitive->detail.cluster_count; i++) {
        if (clusters[i].first_index != clusters->first_index + count ||
            !is_range(primitive, clusters[i].first_index, clusters[i].index_count))
            return false;
        count += clusters[i].index_count;
    }
    return clusters && count == primitive->index_count &&
           is_below(primitive, clusters->first_index, (uint32_t)count, primitive->vertex_count);
}

bool vela_detail_check(const vela_primitive *primitive, vela_error *error)
{
    const vela_detail *detail = &primitive->detail;
    if (!detail->level_count)
        return true;
    return (primitive->topology == VELA_TRIANGLES &&
            (!detail->distant || is_distant_sound(primitive)) && are_levels_sound(primitive) &&
            (!detail->cluster_count || are_clusters_sound(primitive))) ||
           invalid(error, "its levels of detail or its clusters do not fit it");
}

/* A level takes over where its triangles would be some four pixels wide. */
static float estimate(const vela_mesh *mesh, uint64_t index_count)
{
    float size = vela_vec3_length(vela_vec3_subtract(mesh->bounds.max, mesh->bounds.min));
    return size / (3 * sqrtf((float)index_count / 3));
}

/* The most that an estimate may be, to leave room below the next error that is given. */
static float room_below(const float *errors, uint32_t level, uint32_t last)
{
    float share = 1;
    while (++level <= last) {
        share /= LEAST_RISE;
        if (errors[level] > 0)
            return share * errors[level];
    }
    return INFINITY;
}

bool vela_authored_levels_check(vela_mesh *mesh, vela_error *error)
{
    uint64_t indices[VELA_MAX_LEVELS] = {0};
    uint32_t last = 0;
    if (mesh->coarse_count && !mesh->primitive_count)
        return invalid(error, "the mesh has coarse primitives, but none at full detail");
    for (uint32_t i = 0; i < vela_mesh_total(mesh); i++) {
        uint32_t level = mesh->primitives[i].level;
        if (level >= VELA_MAX_LEVELS)
            return invalid(error, "primitive %u has level %u, but the last is %d", i, level,
                           VELA_MAX_LEVELS - 1);
        if ((i < mesh->primitive_count) != !level || (level != last && level != last + 1))
            return invalid(error,
                           "primitive %u has level %u: the first %u must have 0, and the %u coarse "
                           "ones count up from 1",
                           i, level, mesh->primitive_count, mesh->coarse_count);
        indices[last = level] += mesh->primitives[i].index_count;
    }
    float *errors = mesh->level_errors;
    if (errors[0] != 0)
        return invalid(error, "level_errors[0] is for full detail, and must be zero");
    for (uint32_t level = 1; level <= last; level++) {
        if (errors[level] == 0) {
            float guess = fmaxf(estimate(mesh, indices[level]), LEAST_RISE * errors[level - 1]);
            errors[level] = fmaxf(fminf(guess, room_below(errors, level, last)), errors[level - 1]);
        }
        if (!(errors[level] >= errors[level - 1] && isfinite(errors[level])))
            return invalid(error, "the error of level %u is %g, which is not from %g up", level,
                           (double)errors[level], (double)errors[level - 1]);
    }
    return true;
}
