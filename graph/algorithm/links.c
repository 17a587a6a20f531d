#include "graph/algorithm/links.h"

bool vela_links_open(const vela_graph *graph, const vela_follow *follow, vela_links *links,
                     vela_error *error)
{
    vela_follow chosen = follow ? *follow : (vela_follow){0};
    *links = (vela_links){
        .graph = graph,
        .kinds = chosen.kinds ? chosen.kinds : UINT32_MAX,
        .backwards = chosen.backwards,
    };
    if (chosen.ownership)
        return vela_require_trait(graph, VELA_TRAIT_OWNERSHIP, error);
    if (chosen.backwards && !graph->edges.indexes_in)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "following edges backwards needs a graph made with in_edges");
    links->side = chosen.backwards ? &graph->edges.in : &graph->edges.out;
    links->plain = links->kinds == UINT32_MAX;
    return true;
}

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
