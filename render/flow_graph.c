#include "render/flow_graph.h"

#include "base/memory.h"

#include <vela/algorithm.h>

vela_graph *vela_flow_graph_create(size_t edge_data_size, vela_allocator allocator,
                                   vela_error *error)
{
    vela_graph_desc desc = {.traits =
                                VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC,
                            .in_edges = true,
                            .acyclic = true,
                            .edge_data_size = edge_data_size,
                            .allocator = allocator};
    return vela_graph_create(&desc, error);
}

static vela_visit mark(void *user, vela_vertex vertex, uint32_t depth)
{
    (void)depth;
    bool *needed = user;
    needed[vela_vertex_index(vertex)] = true;
    return VELA_VISIT_CONTINUE;
}

bool vela_flow_graph_prune(const vela_allocator *allocator, vela_graph *graph,
                           const vela_vertex *sinks, size_t sink_count, vela_error *error)
{
    uint32_t limit = vela_graph_index_limit(graph);
    bool *needed = vela_allocate_zeroed(allocator, limit, sizeof *needed);
    if (!needed)
        return vela_fail_memory(error);
    bool ok = true;
    for (size_t i = 0; ok && i < sink_count; i++)
        ok = vela_graph_depth_first(graph, sinks[i], &(vela_follow){.backwards = true},
                                    &(vela_visitor){mark, .user = needed}, error);
    for (uint32_t index = 1; ok && index < limit; index++) {
        vela_vertex vertex = vela_graph_vertex_at(graph, index);
        ok = needed[index] || !vertex.id || vela_vertex_remove(graph, vertex, error);
    }
    vela_free(allocator, needed);
    return ok;
}
