/* Adding and removing vertices: where the traits meet. Whatever can fail comes first, so that a
 * failed call changes nothing. */
#include "graph/prefetch.h"

static bool make_room(vela_graph *graph, uint32_t more, vela_error *error)
{
    uint64_t total = (uint64_t)graph->row_count - 1 + more;
    if (!vela_require_thawed(graph, error))
        return false;
    if (VELA_LIKELY(total + graph->retired_slots < graph->capacity && total <= VELA_MAX_VERTICES))
        return true;
    return vela_graph_reserve(graph, (uint32_t)VELA_MIN(total, UINT32_MAX), error);
}

bool vela_graph_make_room(vela_graph *graph, uint32_t more, vela_error *error)
{
    return make_room(graph, more, error);
}

/* Adds a vertex with no name, id or kind, and returns its row. */
VELA_ALWAYS_INLINE uint32_t append(vela_graph *graph, uint32_t parent)
{
    uint32_t row = vela_graph_append_row(graph);
    if (graph->traits & VELA_TRAIT_OWNERSHIP)
        vela_tree_append(graph, row, parent);
    if (graph->components.all.count)
        vela_components_append(graph, row);
    return row;
}

/* The same with a name, which may be NULL. Returns zero on failure. */
VELA_ALWAYS_INLINE uint32_t append_named(vela_graph *graph, uint32_t parent, uint32_t parent_slot,
                                         const char *name, vela_error *error)
{
    if (!name || !*name)
        return append(graph, parent);
    if (!vela_require_trait(graph, VELA_TRAIT_NAMED, error))
        return 0;
    size_t length = strlen(name);
    uint32_t hash = vela_name_hash(name, length), id;
    vela_hash_table_prefetch(&graph->addresses, vela_address_hash(parent_slot, hash));
    if (!vela_address_reserve(graph, 1) || !(id = vela_names_intern(graph, name, length, hash)))
        return vela_fail_memory(error);
    uint32_t row = append(graph, parent), slot = vela_slot_at(graph, row);
    graph->names.of_slot[slot].id = id;
    graph->names.of_slot[slot].hash = hash;
    vela_address_insert(graph, parent_slot, slot, true);
    return row;
}

vela_vertex vela_vertex_add(vela_graph *graph, const vela_vertex_desc *desc, vela_error *error)
{
    const vela_vertex null = {0};
    if (!desc)
        return make_room(graph, 1, error) ? graph->vertices[append(graph, 0)] : null;

    uint32_t parent;
    const void *value = desc->value;
    bool has_uuid = !vela_uuid_is_null(desc->uuid);
    vela_store *kind = NULL;
    if (!vela_require_parent(graph, desc->parent, &parent, error) || !make_room(graph, 1, error) ||
        (has_uuid && !vela_uuids_prepare(graph, desc->uuid, error)) ||
        (desc->kind.id && !(kind = vela_kind_prepare(graph, desc->kind, &value, error))))
        return null;
    if (parent)
        __builtin_prefetch(&graph->tree.links[parent]);
    uint32_t row = append_named(graph, parent, vela_vertex_index(desc->parent), desc->name, error);
    if (!row)
        return null;
    vela_vertex vertex = graph->vertices[row];
    if (has_uuid)
        vela_uuids_insert(graph, vela_vertex_index(vertex), desc->uuid);
    if (kind)
        vela_store_insert(graph, kind, vertex, row, value);
    return vertex;
}

static bool check_parents(const vela_graph *graph, const vela_vertices_desc *desc,
                          vela_error *error)
{
    for (uint32_t i = 0; desc->parents && i < desc->count; i++) {
        if (desc->parents[i] < -1 || desc->parents[i] >= (int64_t)i)
            return vela_fail(error, VELA_ERROR_ARGUMENT,
                             "the parent of vertex %u of the batch is %d, which is not earlier", i,
                             desc->parents[i]);
        if (desc->parents[i] >= 0 && !vela_require_trait(graph, VELA_TRAIT_OWNERSHIP, error))
            return false;
    }
    return true;
}

const vela_vertex *vela_vertices_add(vela_graph *graph, const vela_vertices_desc *desc,
                                     vela_error *error)
{
    uint32_t top, first = graph->row_count, disorder = graph->tree.new_strays;
    if (!vela_require_parent(graph, desc->parent, &top, error) ||
        !make_room(graph, desc->count, error) || !check_parents(graph, desc, error) ||
        (desc->names && !vela_address_reserve(graph, desc->count) && !vela_fail_memory(error)))
        return NULL;
    for (uint32_t i = 0; i < desc->count; i++) {
        uint32_t parent =
            desc->parents && desc->parents[i] >= 0 ? first + (uint32_t)desc->parents[i] : top;
        const char *name = desc->names ? desc->names[i] : NULL;
        if (!append_named(graph, parent, vela_slot_at(graph, parent), name, error)) {
            vela_graph_truncate(graph, first);
            return NULL;
        }
    }
    if (graph->traits & VELA_TRAIT_OWNERSHIP)
        graph->tree.new_strays = disorder + vela_tree_span_appended(graph, first);
    return graph->vertices + first;
}

void vela_graph_truncate(vela_graph *graph, uint32_t row_count)
{
    while (graph->row_count > row_count)
        vela_vertex_remove(graph, graph->vertices[graph->row_count - 1], NULL);
}

/* Ends all that is kept by slot. The row stays, and so does its place in the tree. */
static void release(vela_graph *graph, uint32_t row)
{
    uint32_t slot = vela_slot_at(graph, row);
    vela_edges_remove_all(graph, slot);
    vela_uuids_erase(graph, slot);
    if (graph->traits & VELA_TRAIT_NAMED) {
        vela_address_erase(graph, slot);
        vela_names_release(graph, slot);
    }
    vela_release_slot(graph, slot);
}

/* Fills the holes that lie below the new end with the rows that lie beyond it. Both are taken in
 * order, so that a subtree that moves keeps its shape. */
static void close_holes(vela_graph *graph, uint32_t top, uint32_t count)
{
    uint32_t end = graph->row_count - count, from = end;
    for (uint32_t hole = top, next; hole; hole = next) {
        next = (uint32_t)(graph->vertices[hole].id >> 32);
        if (hole >= end)
            continue;
        while (!vela_slot_at(graph, from))
            from++;
        vela_rows_fill(graph, (vela_row_move){from++, hole});
    }
    vela_watches_forget(graph, end, graph->row_count);
    graph->row_count = end;
}

bool vela_vertex_remove(vela_graph *graph, vela_vertex vertex, vela_error *error)
{
    vela_prefetch_links(graph, vertex, (vela_vertex){0});
    uint32_t top = vela_require_row(graph, vertex, error), count = 0;
    if (!top || !vela_require_thawed(graph, error))
        return false;
    const vela_tree *tree = graph->traits & VELA_TRAIT_OWNERSHIP ? &graph->tree : NULL;

    /* Callbacks come first, while the graph is still whole. */
    for (uint32_t row = top; row; row = tree ? vela_tree_next(tree, top, row) : 0)
        vela_components_remove_all(graph, row);
    if (tree)
        vela_tree_sweep_avoid(graph, top);
    for (uint32_t row = top; row; row = tree ? vela_tree_next(tree, top, row) : 0)
        release(graph, row);
    if (tree)
        vela_tree_unlink(&graph->tree, top);

    /* A hole holds slot 0, and the next hole where the generation was. */
    for (uint32_t row = top, next; row; row = next, count++) {
        next = tree ? vela_tree_next(tree, top, row) : 0;
        graph->vertices[row].id = (uint64_t)next << 32;
    }
    close_holes(graph, top, count);
    return true;
}

bool vela_vertex_exists(const vela_graph *graph, vela_vertex vertex)
{
    return vela_row_of(graph, vertex) != 0;
}
