/* Topological order, by taking out the vertices that nothing is left to link to. */
#include "graph/algorithm/links.h"
#include "graph/identity/label.h"

/* Returns how many vertices could be placed. `queue` has room for all, and one more. */
VELA_ALWAYS_INLINE uint32_t place(const vela_links links, bool plain, uint32_t *incoming,
                                  uint32_t *queue, vela_vertex *order)
{
    const vela_graph *graph = links.graph;
    uint32_t tail = 0;
    for (uint32_t row = 1; row < graph->row_count; row++) {
        queue[tail] = vela_slot_at(graph, row);
        tail += incoming[queue[tail]] == 0;
    }
    for (uint32_t head = 0; head < tail; head++) {
        vela_links_prefetch(&links, queue, head, tail);
        order[head] = vela_links_vertex(&links, queue[head]);
        vela_link_cursor left = vela_links_from(&links, plain, queue[head]);
        for (uint32_t slot; vela_links_next(&links, plain, &left, &slot);) {
            queue[tail] = slot;
            tail += --incoming[slot] == 0;
        }
    }
    return tail;
}

/* Every vertex that is left has a link from another that is left, so going back along those links
 * must come round. `cycle` has room for every vertex. */
static void report_cycle(const vela_links *links, uint32_t *incoming, uint32_t *cycle,
                         vela_error *error)
{
    const vela_graph *graph = links->graph;
    uint32_t *before = incoming, slot = 0; /* Still zero for those that were placed. */
    for (uint32_t from = 1; from < graph->slot_count; from++) {
        if (!before[from])
            continue;
        vela_link_cursor left = vela_links_from(links, false, from);
        for (uint32_t to; vela_links_next(links, false, &left, &to);)
            before[to] = from;
        slot = from;
    }
    for (uint32_t i = 0; i < graph->row_count; i++)
        slot = before[slot];
    uint32_t first = graph->row_count, start = slot;
    do {
        cycle[--first] = slot = before[slot];
    } while (slot != start);
    vela_report_cycle(graph, "there is a cycle", cycle + first, graph->row_count - first, error);
}

bool vela_graph_topological_order(const vela_graph *graph, const vela_follow *follow,
                                  vela_vertex *order, vela_error *error)
{
    vela_links links;
    if (!vela_links_open(graph, follow, &links, error))
        return false;
    uint32_t *incoming = vela_links_count_incoming(&links);
    uint32_t *queue = vela_allocate(&graph->allocator, graph->row_count, sizeof *queue);
    bool ok = (incoming && queue) || vela_fail_memory(error);
    if (ok) {
        uint32_t placed = links.plain ? place(links, true, incoming, queue, order)
                                      : place(links, false, incoming, queue, order);
        ok = placed == vela_graph_vertex_count(graph);
        if (!ok)
            report_cycle(&links, incoming, queue, error);
    }
    vela_free(&graph->allocator, queue);
    vela_free(&graph->allocator, incoming);
    return ok;
}
