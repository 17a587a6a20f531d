/* The polymorphic trait: a kind is a sparse component, and a table says which one a vertex has. */
#include "graph/graph.h"

vela_store *vela_kind_prepare(vela_graph *graph, vela_component kind, const void **value,
                              vela_error *error)
{
    vela_store *store = vela_require_store(&graph->components, kind, error);
    if (!store)
        return NULL;
    if (store->desc.storage != VELA_STORAGE_KIND) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "'%s' is not a kind", store->desc.name);
        return NULL;
    }
    return vela_store_reserve(graph, store, 1, value) || vela_fail_memory(error) ? store : NULL;
}

vela_component vela_vertex_kind(const vela_graph *graph, vela_vertex vertex)
{
    if (!graph->components.kinds || !vela_row_of(graph, vertex))
        return (vela_component){0};
    return vela_component_at(graph, graph->components.kinds[vela_vertex_index(vertex)] - 1);
}

static const vela_kind_case *case_for(vela_component kind, const vela_kind_case *cases,
                                      size_t count)
{
    const vela_kind_case *other = NULL;
    for (size_t i = 0; i < count; i++) {
        if (cases[i].kind.id == kind.id)
            return &cases[i];
        other = cases[i].kind.id ? other : &cases[i];
    }
    return other;
}

bool vela_vertex_visit(const vela_graph *graph, vela_vertex vertex, const vela_kind_case *cases,
                       size_t case_count, void *user)
{
    vela_component kind = vela_vertex_kind(graph, vertex);
    const vela_kind_case *arm = case_for(kind, cases, case_count);
    if (!arm || !vela_row_of(graph, vertex))
        return false;
    arm->visit(user, vertex, vela_component_get(graph, vertex, kind));
    return true;
}

void vela_graph_visit(const vela_graph *graph, const vela_kind_case *cases, size_t case_count,
                      void *user)
{
    for (uint32_t i = 0; i < graph->components.all.count; i++) {
        const vela_store *store = graph->components.all.items[i];
        const vela_kind_case *arm = case_for(store->id, cases, case_count);
        if (!arm || store->desc.storage != VELA_STORAGE_KIND)
            continue;
        for (uint32_t position = 1; position < store->end; position++)
            arm->visit(user, store->owners[position], vela_store_value(store, position));
    }
}
