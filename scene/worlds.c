/* The world transforms of many nodes, between an edit and the next update.
 *
 * Nothing is remembered from one call to the next: transforms are also written through pointers,
 * at times that the scene does not learn of. */
#include "base/containers/hash.h"
#include "scene/scene.h"

typedef struct known_row {
    uint32_t row;
    bool is_moved; /* Whether the stored world is out of date. */
    vela_affine world;
} known_row;

typedef struct reckoning {
    const vela_scene *scene;
    VELA_ARRAY(known_row) known;
    vela_hash_index by_row; /* One more than the place in `known`. */
} reckoning;

static const known_row *recall(const reckoning *work, uint32_t row)
{
    vela_hash_probe probe = vela_hash_index_probe(&work->by_row, vela_hash_integer(row));
    for (uint32_t number; (number = vela_hash_index_next(&work->by_row, &probe));)
        if (work->known.items[number - 1].row == row)
            return &work->known.items[number - 1];
    return NULL;
}

static bool note(reckoning *work, uint32_t row)
{
    const vela_allocator *allocator = &work->scene->graph->allocator;
    if (!vela_hash_index_reserve(allocator, &work->by_row, 1) ||
        !vela_array_push(allocator, &work->known,
                         (known_row){row, false, *vela_scene_world_at(work->scene, row)}))
        return false;
    vela_hash_index_insert(&work->by_row, vela_hash_integer(row), work->known.count);
    return true;
}

/* Climbs to a row that is known, and works out those on the way down again. */
static bool learn(reckoning *work, uint32_t row)
{
    const vela_scene *scene = work->scene;
    uint32_t first = work->known.count;
    const known_row *above;
    for (; !(above = recall(work, row)); row = vela_scene_space_row(scene, row))
        if (!note(work, row))
            return false;
    for (uint32_t i = work->known.count; i-- > first; above = &work->known.items[i]) {
        known_row *below = &work->known.items[i];
        below->is_moved = above->is_moved || scene->dirty->marks[below->row];
        if (below->is_moved) {
            vela_affine local = vela_scene_local_matrix(scene, below->row);
            below->world = vela_affine_multiply(&above->world, &local);
        }
    }
    return true;
}

bool vela_nodes_world(const vela_scene *scene, const vela_node *nodes, vela_affine *worlds,
                      size_t count, vela_error *error)
{
    const vela_graph *graph = scene->graph;
    reckoning work = {scene};
    bool edited = vela_watch_any(scene->dirty), ok = !edited || note(&work, 0);
    for (size_t i = 0; ok && edited && i < count; i++)
        ok = learn(&work, vela_row_of(graph, nodes[i]));
    for (size_t i = 0; ok && i < count; i++) {
        uint32_t row = vela_row_of(graph, nodes[i]);
        const known_row *known = edited ? recall(&work, row) : NULL;
        worlds[i] = known ? known->world : *vela_scene_world_at(scene, row);
    }
    vela_array_free(&graph->allocator, &work.known);
    vela_hash_index_free(&graph->allocator, &work.by_row);
    return ok || vela_fail_memory(error);
}
