#include "assets/detail/detail.h"

#include "assets/detail/sift.h"
#include "assets/detail/streams.h"

#include <meshoptimizer.h>

enum {
    FEWEST_TO_SIMPLIFY = 20,
    FEWEST_TO_CLUSTER = 8192,
    CLUSTER_TRIANGLES = 256,
    CLUSTER_VERTICES = 192,
};

/* A copy of a level for shadows must have this share of its vertices at most, to be worth keeping.
 */
#define SHAPE_SHARE 0.75f
#define CONE_WEIGHT 0.25f

typedef struct vela_detail_making {
    vela_arena *scratch;
    const vela_primitive *primitive;
    vela_drafts drafts;
    vela_drafter *drafter;
    bool drafted;
    uint32_t *shapes[VELA_MAX_LEVELS]; /* Any may be NULL. */
    uint32_t cluster_count, *cluster_indices;
    vela_cluster *clusters;
} making;

bool vela_detail_suits(const vela_primitive *primitive)
{
    return primitive->topology == VELA_TRIANGLES && !primitive->full_detail &&
           primitive->index_count >= 3 * FEWEST_TO_SIMPLIFY;
}

/* A hard edge or a seam doubles vertices, which a shadow map would work out for nothing. */
static bool make_shapes(making *m, uint32_t target_count)
{
    for (uint32_t i = 0; i < m->drafts.count; i++) {
        const vela_draft *draft = &m->drafts.items[i];
        vela_primitive level = *draft->vertices;
        level.indices = draft->indices;
        uint32_t count = level.index_count = draft->index_count, vertices = level.vertex_count;
        uint32_t *shape = vela_primitive_weld_shape(m->scratch, &level, target_count);
        if (!shape)
            return false;
        meshopt_optimizeVertexCache(shape, shape, count, vertices);
        if ((float)vela_vertex_work(shape, count, vertices) <=
            SHAPE_SHARE * (float)vela_vertex_work(draft->indices, count, vertices))
            m->shapes[i] = shape;
    }
    return true;
}

static bool make_clusters(making *m, vela_arena *arena, uint32_t first_index)
{
    const vela_primitive *primitive = m->primitive;
    const float *positions = &primitive->positions->x;
    size_t most =
        meshopt_buildMeshletsBound(primitive->index_count, CLUSTER_VERTICES, CLUSTER_TRIANGLES);
    struct meshopt_Meshlet *found = vela_arena_allocate(m->scratch, most, sizeof *found);
    uint32_t *vertices = vela_arena_allocate(m->scratch, most, CLUSTER_VERTICES * sizeof *vertices);
    uint8_t *corners = vela_arena_allocate(m->scratch, most, (size_t)3 * CLUSTER_TRIANGLES);
    uint32_t *to = vela_arena_allocate(m->scratch, primitive->index_count, sizeof *to);
    if (!found || !vertices || !corners || !to)
        return false;
    m->cluster_count = (uint32_t)meshopt_buildMeshlets(
        found, vertices, corners, m->drafts.items->indices, primitive->index_count, positions,
        primitive->vertex_count, sizeof(vela_vec3), CLUSTER_VERTICES, CLUSTER_TRIANGLES,
        CONE_WEIGHT);
    if (!(m->clusters = vela_arena_allocate(arena, m->cluster_count, sizeof *m->clusters)))
        return false;
    m->cluster_indices = to;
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

/* Returns where they start. */
static uint32_t append(vela_primitive *to, const uint32_t *indices, uint32_t count, uint32_t base)
{
    uint32_t first = to->detail.index_count;
    for (uint32_t i = 0; i < count; i++)
        ((uint32_t *)to->detail.indices)[first + i] = base + indices[i];
    to->detail.index_count += count;
    return to->index_count + first;
}

/* Moves what has been made out of the scratch memory. */
static bool deliver(making *m, vela_arena *arena, vela_primitive *primitive, bool reorder)
{
    const vela_draft *drafts = m->drafts.items;
    vela_primitive made = *primitive;
    uint32_t own = made.index_count, count = m->cluster_count && !reorder ? own : 0;
    for (uint32_t i = 0; i < m->drafts.count; i++)
        count += ((i != 0) + (m->shapes[i] != NULL)) * drafts[i].index_count;
    uint32_t *indices = vela_arena_allocate(arena, count, sizeof *indices);
    vela_level *levels = vela_arena_allocate(arena, m->drafts.count, sizeof *levels);
    if (!indices || !levels ||
        (m->cluster_count && reorder &&
         !(made.indices = vela_arena_copy(arena, m->cluster_indices, own, sizeof own))))
        return false;
    made.detail = (vela_detail){m->drafts.count, m->cluster_count, 0,
                                levels,          m->clusters,      count ? indices : NULL};
    if (m->cluster_count && !reorder)
        append(&made, m->cluster_indices, own, 0);
    const vela_primitive *parts[VELA_MAX_LEVELS];
    uint32_t part_count = 0;
    for (uint32_t i = 0, added = 0; i < m->drafts.count; i++) {
        uint32_t size = drafts[i].index_count, base = drafts[i].sources ? added : 0;
        levels[i] = (vela_level){i ? append(&made, drafts[i].indices, size, base) : 0, size,
                                 drafts[i].errors[VELA_FINISH_PLAIN]};
        levels[i].first_shape_index = m->shapes[i] ? append(&made, m->shapes[i], size, base) : 0;
        for (int finish = 0; finish < VELA_FINISH_COUNT; finish++) {
            made.detail.errors[finish][i] = drafts[i].errors[finish];
            made.detail.grains[finish][i] = drafts[i].grain[finish];
        }
        if (drafts[i].sources) {
            levels[i].first_vertex = made.vertex_count;
            parts[part_count++] = drafts[i].vertices;
            added += drafts[i].vertices->vertex_count;
        }
    }
    if (part_count && !(made.detail.distant = vela_vertices_join(arena, parts, part_count)))
        return false;
    *primitive = made;
    return true;
}

/* Indices of all levels must be counted in 32 bits. */
static bool fits(const vela_primitive *primitive)
{
    return primitive->index_count <= UINT32_MAX / 16;
}

static bool start(vela_detail_work *work)
{
    const vela_primitive *primitive = work->primitive;
    work->scratch = (vela_arena){work->arena->allocator};
    making *m = work->making = vela_arena_allocate(&work->scratch, 1, sizeof *m);
    if (!m)
        return false;
    *m = (making){&work->scratch,
                  primitive,
                  {{{primitive, .index_count = primitive->index_count}}, 1},
                  .drafted = !fits(primitive)};
    return m->drafted ||
           ((m->drafts.items->indices =
                 vela_primitive_weld(m->scratch, primitive, work->target_count)) &&
            (m->drafter = vela_drafter_create(m->scratch, &m->drafts, work->target_count)));
}

static bool conclude(vela_detail_work *work)
{
    making *m = work->making;
    uint32_t count = m->primitive->index_count;
    /* Clusters do not follow a pose. */
    bool clustered =
        count / 3 >= FEWEST_TO_CLUSTER && !m->primitive->influence_count && !work->target_count;
    if (fits(m->primitive)) {
        vela_drafts_sift(&m->drafts);
        if (!make_shapes(m, work->target_count) ||
            (clustered && !make_clusters(m, work->arena, work->reorder ? 0 : count)))
            return false;
    }
    work->done = deliver(m, work->arena, work->primitive, work->reorder);
    vela_detail_work_free(work);
    return work->done;
}

bool vela_detail_work_step(vela_detail_work *work)
{
    making *m = work->making;
    return !m           ? start(work)
           : m->drafted ? conclude(work)
                        : vela_drafter_step(m->drafter, &m->drafted);
}

void vela_detail_work_free(vela_detail_work *work)
{
    vela_arena_free(&work->scratch);
    work->making = NULL;
}

bool vela_detail_make(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                      bool reorder)
{
    vela_detail_work work = {arena, primitive, target_count, reorder};
    while (!work.done && vela_detail_work_step(&work))
        continue;
    vela_detail_work_free(&work);
    return work.done;
}
