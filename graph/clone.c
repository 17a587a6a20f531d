/* Copying a subtree. */
#include "graph/graph.h"

typedef struct cloning {
    vela_graph *graph;
    VELA_ARRAY(vela_vertex) originals; /* Depth-first. The copies are rows from `first` on. */
    vela_hash_index places;            /* From a slot to one more than its place in `originals`. */
    uint32_t first;
} cloning;

/* The vertex's place among the originals, or -1. */
static int32_t place_of(const cloning *work, vela_vertex vertex)
{
    vela_hash_probe probe = vela_hash_index_probe(&work->places, vela_hash_integer(vertex.id));
    for (uint32_t after; (after = vela_hash_index_next(&work->places, &probe));)
        if (work->originals.items[after - 1].id == vertex.id)
            return (int32_t)after - 1;
    return -1;
}

static vela_vertex copy_or_same(void *user, vela_vertex vertex)
{
    const cloning *work = user;
    int32_t place = place_of(work, vertex);
    return place < 0 ? vertex : work->graph->vertices[work->first + (uint32_t)place];
}

static bool list_originals(cloning *work, vela_vertex top)
{
    const vela_allocator *allocator = &work->graph->allocator;
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(work->graph, top, at)) {
        if (!vela_array_push(allocator, &work->originals, at) ||
            !vela_hash_index_reserve(allocator, &work->places, 1))
            return false;
        vela_hash_index_insert(&work->places, vela_hash_integer(at.id), work->originals.count);
    }
    return true;
}

static bool add_copies(cloning *work, vela_vertex parent, vela_error *error)
{
    vela_graph *graph = work->graph;
    uint32_t count = work->originals.count;
    int32_t *parents = vela_allocate(&graph->allocator, count, sizeof *parents);
    const char **names = vela_allocate(&graph->allocator, count, sizeof *names);
    bool ok = (parents && names) || vela_fail_memory(error);
    for (uint32_t i = 0; ok && i < count; i++) {
        parents[i] = place_of(work, vela_vertex_parent(graph, work->originals.items[i]));
        names[i] = vela_vertex_name(graph, work->originals.items[i]);
    }
    ok =
        ok && vela_vertices_add(graph, &(vela_vertices_desc){count, parent, parents, names}, error);
    vela_free(&graph->allocator, names);
    vela_free(&graph->allocator, parents);
    return ok;
}

static bool copy_value(cloning *work, const vela_store *store, vela_vertex original,
                       vela_vertex copy, vela_error *error)
{
    const vela_component_desc *desc = &store->desc;
    if (!vela_component_get(work->graph, original, store->id))
        return true;
    if (desc->destroy && !desc->copy)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED,
                         "cannot clone '%s', which has a destroy function but none to copy",
                         desc->name);
    void *to = vela_store_is_dense(store)
                   ? vela_component_edit(work->graph, copy, store->id)
                   : vela_component_set(work->graph, copy, store->id, NULL, error);
    if (!to)
        return false;
    const void *from = vela_component_get(work->graph, original, store->id);
    if (!desc->copy) {
        vela_copy_value(to, from, desc->size);
    } else if (!desc->copy(desc->user, to, from)) {
        vela_copy_value(to, desc->initial, desc->size);
        return vela_fail(error, VELA_ERROR_MEMORY, "a value of '%s' could not be copied",
                         desc->name);
    }
    vela_store_replace_references(store, to, copy_or_same, work);
    return true;
}

static bool copy_values(cloning *work, const vela_store *store, vela_error *error)
{
    for (uint32_t place = 0; place < work->originals.count; place++)
        if (!copy_value(work, store, work->originals.items[place],
                        work->graph->vertices[work->first + place], error))
            return false;
    return true;
}

static bool copy_edges(cloning *work, uint32_t place, vela_error *error)
{
    vela_graph *graph = work->graph;
    vela_vertex original = work->originals.items[place],
                copy = graph->vertices[work->first + place];
    for (vela_edge edge = vela_edges(graph, original, VELA_OUT); vela_edge_next(&edge);)
        if (!vela_edge_add(graph, copy, copy_or_same(work, edge.to), edge.kind, edge.data, error))
            return false;
    return true;
}

vela_vertex vela_vertex_clone(vela_graph *graph, vela_vertex vertex, vela_vertex parent,
                              vela_error *error)
{
    cloning work = {.graph = graph, .first = graph->row_count};
    bool ok = vela_require_row(graph, vertex, error) &&
              (list_originals(&work, vertex) || vela_fail_memory(error)) &&
              add_copies(&work, parent, error);
    for (uint32_t i = 0; ok && i < graph->components.all.count; i++)
        if (graph->components.all.items[i]->end != 1) /* Not a sparse store that is empty. */
            ok = copy_values(&work, graph->components.all.items[i], error);
    for (uint32_t place = 0; ok && place < work.originals.count; place++)
        ok = copy_edges(&work, place, error);
    if (!ok)
        vela_graph_truncate(graph, work.first);
    vela_array_free(&graph->allocator, &work.originals);
    vela_hash_index_free(&graph->allocator, &work.places);
    return graph->vertices[ok ? work.first : 0];
}
