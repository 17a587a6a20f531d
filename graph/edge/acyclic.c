/* Refusing cycles. An edge to a higher rank cannot close one, and costs nothing. Any other raises
 * the rank of its target, and of as much beyond as needs it; if that comes round to its source,
 * there is a cycle. */
#include "graph/algorithm/heap.h"
#include "graph/graph.h"
#include "graph/label.h"

typedef struct old_rank {
    uint32_t slot;
    int64_t rank;
} old_rank;

typedef struct raising {
    vela_graph *graph;
    vela_heap waiting; /* By old rank, so that each vertex is passed on once. */
    VELA_ARRAY(old_rank) undo;
} raising;

static bool raise_above(raising *work, uint32_t from, uint32_t to)
{
    const vela_allocator *allocator = &work->graph->allocator;
    vela_rank *ranks = work->graph->edges.ranks;
    if (ranks[to].rank > ranks[from].rank)
        return true;
    if (!ranks[to].raised_by &&
        (!vela_array_push(allocator, &work->undo, (old_rank){to, ranks[to].rank}) ||
         !vela_heap_push(allocator, &work->waiting, (vela_heap_item){(double)ranks[to].rank, to})))
        return false;
    ranks[to] = (vela_rank){ranks[from].rank + 1, from};
    return true;
}

/* The cycle leaves `from` by the new edge, and returns to it from `last`. */
static bool report_cycle(vela_graph *graph, uint32_t from, uint32_t last, vela_error *error)
{
    uint32_t count = 1;
    for (uint32_t slot = last; slot != from; slot = graph->edges.ranks[slot].raised_by)
        count++;
    uint32_t *slots = vela_allocate(&graph->allocator, count, sizeof *slots);
    if (!slots)
        return vela_fail_memory(error);
    for (uint32_t i = count, slot = last; i > 0; slot = graph->edges.ranks[slot].raised_by)
        slots[--i] = slot;
    vela_report_cycle(graph, "the edge would close a cycle", slots, count, error);
    vela_free(&graph->allocator, slots);
    return false;
}

static bool raise_all(raising *work, uint32_t from, uint32_t to, vela_error *error)
{
    const vela_adjacency *out = &work->graph->edges.out;
    if (!raise_above(work, from, to))
        return vela_fail_memory(error);
    while (work->waiting.count) {
        uint32_t slot = vela_heap_pop(&work->waiting).slot;
        for (vela_edge_slice left = vela_adjacency_slice(out, slot); left.first < left.end;) {
            uint32_t next = out->pool.neighbours[left.first++];
            if (next == from)
                return report_cycle(work->graph, from, slot, error);
            if (!raise_above(work, slot, next))
                return vela_fail_memory(error);
        }
    }
    return true;
}

bool vela_ranks_admit(vela_graph *graph, uint32_t from, uint32_t to, vela_error *error)
{
    vela_rank *ranks = graph->edges.ranks;
    if (from == to)
        return report_cycle(graph, from, from, error);
    if (ranks[to].rank > ranks[from].rank)
        return true;
    if (!graph->edges.out.lists[to].count) {
        ranks[to].rank = ranks[from].rank + 1;
        return true;
    }
    if (!graph->edges.in_degrees[from]) {
        ranks[from].rank = ranks[to].rank - 1;
        return true;
    }

    raising work = {.graph = graph};
    bool ok = raise_all(&work, from, to, error);
    for (uint32_t i = 0; i < work.undo.count; i++) {
        vela_rank *rank = &ranks[work.undo.items[i].slot];
        *rank = (vela_rank){ok ? rank->rank : work.undo.items[i].rank, 0};
    }
    vela_array_free(&graph->allocator, &work.waiting);
    vela_array_free(&graph->allocator, &work.undo);
    return ok;
}
