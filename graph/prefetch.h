/* Asking for the memory that an edit will need. In a large graph an edit waits for one scattered
 * line after another, and is too long for the processor to look ahead through. Each function here
 * reads only what the one before it asked for, so code that knows its next edits can call them in
 * stages. Any handle will do. */
#ifndef VELA_GRAPH_PREFETCH_H
#define VELA_GRAPH_PREFETCH_H

#include "graph/graph.h"

/* How many edits apart the stages are. */
enum {
    VELA_PREFETCH_STAGE = 8
};

/* Zero if the handle is beyond the tables. */
VELA_ALWAYS_INLINE uint32_t vela_slot_or_none(const vela_graph *graph, vela_vertex vertex)
{
    return vela_vertex_index(vertex) < graph->slot_count ? vela_vertex_index(vertex) : 0;
}

VELA_ALWAYS_INLINE void vela_prefetch_slot(const vela_graph *graph, vela_vertex vertex)
{
    __builtin_prefetch(&graph->slots[vela_slot_or_none(graph, vertex)]);
}

VELA_ALWAYS_INLINE void vela_prefetch_name(const vela_graph *graph, vela_vertex vertex)
{
    if (graph->names.of_slot)
        __builtin_prefetch(&graph->names.of_slot[vela_slot_or_none(graph, vertex)].address);
}

VELA_ALWAYS_INLINE void vela_prefetch_position(const vela_graph *graph, const vela_store *store,
                                               vela_vertex vertex)
{
    if (store->positions)
        __builtin_prefetch(&store->positions[vela_slot_or_none(graph, vertex)]);
}

/* After the slot and the position. */
VELA_ALWAYS_INLINE void vela_prefetch_value(const vela_graph *graph, const vela_store *store,
                                            vela_vertex vertex)
{
    uint32_t row = vela_row_of(graph, vertex), at = row ? vela_store_place(store, vertex, row) : 0;
    if (at)
        __builtin_prefetch(vela_store_value(store, at));
    if (at && store->owners)
        __builtin_prefetch(&store->owners[at]);
}

/* After both slots and the name: what linking `vertex` under `parent`, or unlinking it, reads. */
VELA_ALWAYS_INLINE void vela_prefetch_links(const vela_graph *graph, vela_vertex vertex,
                                            vela_vertex parent)
{
    if (!graph->tree.links)
        return;
    vela_name_ref name = {0};
    if (graph->names.of_slot)
        name = graph->names.of_slot[vela_slot_or_none(graph, vertex)];
    const uint32_t rows[] = {vela_row_of(graph, vertex), vela_row_of(graph, parent)};
    for (int i = 0; i < 2; i++) {
        __builtin_prefetch(&graph->tree.links[rows[i]]);
        __builtin_prefetch(&graph->tree.parents[rows[i]]);
    }
    if (name.id) {
        vela_hash_table_prefetch_entries(&graph->addresses, name.address, sizeof(vela_address));
        vela_hash_table_prefetch(&graph->addresses,
                                 vela_address_hash(vela_vertex_index(parent), name.hash));
    }
}

#endif
