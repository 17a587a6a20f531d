#include "graph/algorithm/links.h"

uint32_t *vela_links_count_incoming(const vela_links *links)
{
    const vela_graph *graph = links->graph;
    uint32_t *counts = vela_allocate(&graph->allocator, graph->slot_count, sizeof *counts);
    if (!counts)
        return NULL;
    if (links->plain && !links->backwards && graph->edges.in_degrees)
        return memcpy(counts, graph->edges.in_degrees, graph->slot_count * sizeof *counts);
    memset(counts, 0, graph->slot_count * sizeof *counts);
    for (uint32_t row = 1; row < graph->row_count; row++) {
        vela_link_cursor cursor = vela_links_from(links, false, vela_slot_at(graph, row));
        for (uint32_t slot; vela_links_next(links, false, &cursor, &slot);)
            counts[slot]++;
    }
    return counts;
}
