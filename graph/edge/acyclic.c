/* Refusing cycles. An edge to a higher rank cannot close one, and costs nothing. For any other, one
 * search goes forwards from its target, lowest rank first, and another backwards from its source,
 * highest first, with equal effort. If they meet, there is a cycle. Otherwise their fronts soon
 * pass each other, and what they have visited is spread over the ranks between the fronts.
 *
 * Where ranks are crowded the searches go on until there is room, which thins the crowd out. */
#include "graph/algorithm/heap.h"
#include "graph/graph.h"
#include "graph/identity/label.h"

#include <math.h>

enum {
    BACKWARDS,
    FORWARDS
};

typedef struct search {
    const vela_adjacency *side;
    double sign;          /* Of ranks as keys. */
    vela_heap front;      /* Found, and not yet visited. */
    vela_indices visited; /* In the order of their keys. */
    uint64_t effort;
} search;

/* The distance to leave between ranks where there is no limit. */
static double stride_at(double rank)
{
    return 1 + fabs(rank) * 0x1p-40;
}

static bool find(vela_graph *graph, search *searches, uint32_t way, uint32_t slot, uint32_t finder)
{
    vela_rank *rank = &graph->edges.ranks[slot];
    if (!vela_heap_push(&graph->allocator, &searches[way].front,
                        (vela_heap_item){searches[way].sign * rank->rank, slot}))
        return false;
    rank->found_by = finder;
    rank->way = way;
    return true;
}

/* Of the vertices from `slot` back to where its search began, which found itself. */
static uint32_t trail_length(const vela_rank *ranks, uint32_t slot)
{
    uint32_t length = 1;
    for (; ranks[slot].found_by != slot; slot = ranks[slot].found_by)
        length++;
    return length;
}

static bool report_cycle(const vela_graph *graph, const uint32_t *slots, uint32_t count,
                         vela_error *error)
{
    vela_report_cycle(graph, "the edge would close a cycle", slots, count, error);
    return false;
}

/* The searches have met at an edge from `tail` to `head`. The list starts at the new edge. */
static bool report_meeting(vela_graph *graph, uint32_t tail, uint32_t head, vela_error *error)
{
    const vela_rank *ranks = graph->edges.ranks;
    uint32_t outward = trail_length(ranks, tail), count = outward + trail_length(ranks, head);
    uint32_t *slots = vela_allocate(&graph->allocator, count, sizeof *slots);
    if (!slots)
        return vela_fail_memory(error);
    for (uint32_t i = outward; i > 0; i--, tail = ranks[tail].found_by)
        slots[i] = tail;
    for (uint32_t i = outward + 1; i <= count; i++, head = ranks[head].found_by)
        slots[i < count ? i : 0] = head;
    report_cycle(graph, slots, count, error);
    vela_free(&graph->allocator, slots);
    return false;
}

static uint64_t effort_after_next(const search *work)
{
    return work->effort + 1 + work->side->lists[work->front.items[0].slot].count;
}

static bool visit_next(vela_graph *graph, search *searches, uint32_t way, vela_error *error)
{
    search *work = &searches[way];
    if (!vela_array_push(&graph->allocator, &work->visited, work->front.items[0].slot))
        return vela_fail_memory(error);
    work->effort = effort_after_next(work);
    uint32_t slot = vela_heap_pop(&work->front).slot;
    for (vela_edge_slice left = vela_adjacency_slice(work->side, slot); left.first < left.end;) {
        uint32_t next = work->side->pool.neighbours[left.first++];
        vela_rank rank = graph->edges.ranks[next];
        if (rank.found_by && rank.way != way)
            return way == FORWARDS ? report_meeting(graph, slot, next, error)
                                   : report_meeting(graph, next, slot, error);
        if (!rank.found_by && !find(graph, searches, way, next, slot))
            return vela_fail_memory(error);
    }
    return true;
}

/* Gives the visited vertices ranks between the fronts, unless there is too little room. The more
 * they are, the more each must get. None moves against its search, so its other edges hold. */
static bool settle(vela_rank *ranks, const search *searches)
{
    const search *back = &searches[BACKWARDS], *ahead = &searches[FORWARDS];
    double gaps = back->visited.count + ahead->visited.count + 1, low, step;
    if (!back->front.count) {
        step = stride_at(ahead->front.items[0].key);
        low = ahead->front.items[0].key - step * gaps;
    } else {
        low = -back->front.items[0].key;
        step = ahead->front.count ? (ahead->front.items[0].key - low) / gaps : stride_at(low);
        if (ahead->front.count && step < gaps * (1 + fabs(low) + step * gaps) * 0x1p-48)
            return false;
    }
    for (uint32_t i = 0; i < back->visited.count; i++) {
        double *rank = &ranks[back->visited.items[i]].rank;
        *rank = VELA_MIN(*rank, low + step * (back->visited.count - i));
    }
    for (uint32_t i = 0; i < ahead->visited.count; i++) {
        double *rank = &ranks[ahead->visited.items[i]].rank;
        *rank = VELA_MAX(*rank, low + step * (back->visited.count + 1 + i));
    }
    return true;
}

static void end_search(vela_graph *graph, search *work)
{
    for (uint32_t i = 0; i < work->front.count; i++)
        graph->edges.ranks[work->front.items[i].slot].found_by = 0;
    for (uint32_t i = 0; i < work->visited.count; i++)
        graph->edges.ranks[work->visited.items[i]].found_by = 0;
    vela_array_free(&graph->allocator, &work->front);
    vela_array_free(&graph->allocator, &work->visited);
}

static bool reorder(vela_graph *graph, uint32_t from, uint32_t to, vela_error *error)
{
    search searches[] = {[BACKWARDS] = {&graph->edges.in, -1}, [FORWARDS] = {&graph->edges.out, 1}};
    bool ok =
        (find(graph, searches, BACKWARDS, from, from) && find(graph, searches, FORWARDS, to, to)) ||
        vela_fail_memory(error);
    while (ok && !settle(graph->edges.ranks, searches)) {
        bool forwards =
            effort_after_next(&searches[FORWARDS]) <= effort_after_next(&searches[BACKWARDS]);
        ok = visit_next(graph, searches, forwards ? FORWARDS : BACKWARDS, error);
    }
    end_search(graph, &searches[BACKWARDS]);
    end_search(graph, &searches[FORWARDS]);
    return ok;
}

/* Vertices start in the order of their slots, which edges often follow. */
static void rank_if_loose(vela_edges_table *edges, uint32_t slot)
{
    if (!edges->out.lists[slot].count && !edges->in_degrees[slot])
        edges->ranks[slot].rank = slot;
}

bool vela_ranks_admit(vela_graph *graph, uint32_t from, uint32_t to, vela_error *error)
{
    vela_rank *ranks = graph->edges.ranks;
    if (from == to)
        return report_cycle(graph, &from, 1, error);
    rank_if_loose(&graph->edges, from);
    rank_if_loose(&graph->edges, to);
    if (ranks[to].rank > ranks[from].rank)
        return true;
    if (!graph->edges.out.lists[to].count)
        ranks[to].rank = ranks[from].rank + stride_at(ranks[from].rank);
    else if (!graph->edges.in_degrees[from])
        ranks[from].rank = ranks[to].rank - stride_at(ranks[to].rank);
    else
        return reorder(graph, from, to, error);
    return true;
}
