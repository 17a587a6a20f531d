/* What the shader graph and the render dependency graph have in common: named vertices of several
 * kinds, with edges that run from what gives to what takes. */
#ifndef VELA_RENDER_FLOW_GRAPH_H
#define VELA_RENDER_FLOW_GRAPH_H

#include <vela/component.h>
#include <vela/edge.h>

vela_graph *vela_flow_graph_create(size_t edge_data_size, vela_allocator allocator,
                                   vela_error *error);

/* Removes every vertex from which no edges lead to one of `sinks`. */
bool vela_flow_graph_prune(const vela_allocator *allocator, vela_graph *graph,
                           const vela_vertex *sinks, size_t sink_count, vela_error *error);

#endif
