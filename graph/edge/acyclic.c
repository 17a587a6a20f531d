/* Refusing cycles. An edge to a higher rank cannot close one, and costs nothing. Any other either
 * raises the rank of its target, and of as much beyond as needs it, or lowers its source likewise.
 * The two are tried in turn with growing patience, so it costs about the cheaper. If the raising
 * comes round to the source, there is a cycle. */
#include "graph/algorithm/heap.h"
#include "graph/graph.h"
#include "graph/identity/label.h"

enum {
    FIRST_PATIENCE = 16,
    /* Left across a new edge where that is free. Later shifts die out in such gaps. */
    SLACK = 1024,
};

typedef struct old_rank {
    uint32_t slot;
    int64_t rank;
} old_rank;

typedef enum outcome {
    SHIFTED,
    GAVE_UP,
    FAILED,
} outcome;

typedef struct shifting {
    vela_graph *graph;
    int64_t way;       /* One to raise, and minus one to lower. */
    vela_heap waiting; /* By old rank, so that each vertex is passed on once. */
    VELA_ARRAY(old_rank) undo;
} shifting;

static bool shift_past(shifting *work, uint32_t pusher, uint32_t slot)
{
    const vela_allocator *allocator = &work->graph->allocator;
    vela_rank *ranks = work->graph->edges.ranks;
    int64_t rank = ranks[slot].rank;
    if (work->way * (rank - ranks[pusher].rank) > 0)
        return true;
    if (!ranks[slot].moved_by &&
        (!vela_array_push(allocator, &work->undo, (old_rank){slot, rank}) ||
         !vela_heap_push(allocator, &work->waiting,
                         (vela_heap_item){(double)(work->way * rank), slot})))
        return false;
    ranks[slot] = (vela_rank){ranks[pusher].rank + work->way, pusher};
    return true;
}

/* The cycle leaves `from` by the new edge, and returns to it from `last`. */
static bool report_cycle(vela_graph *graph, uint32_t from, uint32_t last, vela_error *error)
{
    uint32_t count = 1;
    for (uint32_t slot = last; slot != from; slot = graph->edges.ranks[slot].moved_by)
        count++;
    uint32_t *slots = vela_allocate(&graph->allocator, count, sizeof *slots);
    if (!slots)
        return vela_fail_memory(error);
    for (uint32_t i = count, slot = last; i > 0; slot = graph->edges.ranks[slot].moved_by)
        slots[--i] = slot;
    vela_report_cycle(graph, "the edge would close a cycle", slots, count, error);
    vela_free(&graph->allocator, slots);
    return false;
}

static outcome run_out_of_memory(vela_error *error)
{
    vela_fail_memory(error);
    return FAILED;
}

/* Shifts `start` past `fixed`, and all that it runs into, looking at `patience` edges at most. */
static outcome shift_all(shifting *work, uint32_t fixed, uint32_t start, uint64_t patience,
                         vela_error *error)
{
    const vela_edges_table *edges = &work->graph->edges;
    const vela_adjacency *side = work->way > 0 ? &edges->out : &edges->in;
    if (!shift_past(work, fixed, start))
        return run_out_of_memory(error);
    while (work->waiting.count) {
        uint32_t slot = vela_heap_pop(&work->waiting).slot;
        for (vela_edge_slice left = vela_adjacency_slice(side, slot); left.first < left.end;) {
            uint32_t next = side->pool.neighbours[left.first++];
            if (!patience-- || (next == fixed && work->way < 0))
                return GAVE_UP;
            if (next == fixed) {
                report_cycle(work->graph, fixed, slot, error);
                return FAILED;
            }
            if (!shift_past(work, slot, next))
                return run_out_of_memory(error);
        }
    }
    return SHIFTED;
}

static outcome try_shift(shifting *work, uint32_t fixed, uint32_t start, uint64_t patience,
                         vela_error *error)
{
    work->waiting.count = work->undo.count = 0;
    outcome result = shift_all(work, fixed, start, patience, error);
    for (uint32_t i = 0; i < work->undo.count; i++) {
        vela_rank *rank = &work->graph->edges.ranks[work->undo.items[i].slot];
        *rank = (vela_rank){result == SHIFTED ? rank->rank : work->undo.items[i].rank, 0};
    }
    return result;
}

/* Vertices start in the order of their slots, which edges often follow. */
static void rank_if_loose(vela_edges_table *edges, uint32_t slot)
{
    if (!edges->out.lists[slot].count && !edges->in_degrees[slot])
        edges->ranks[slot].rank = (int64_t)slot * SLACK;
}

bool vela_ranks_admit(vela_graph *graph, uint32_t from, uint32_t to, vela_error *error)
{
    vela_rank *ranks = graph->edges.ranks;
    if (from == to)
        return report_cycle(graph, from, from, error);
    rank_if_loose(&graph->edges, from);
    rank_if_loose(&graph->edges, to);
    if (ranks[to].rank > ranks[from].rank)
        return true;
    if (!graph->edges.out.lists[to].count) {
        ranks[to].rank = ranks[from].rank + SLACK;
        return true;
    }
    if (!graph->edges.in_degrees[from]) {
        ranks[from].rank = ranks[to].rank - SLACK;
        return true;
    }

    shifting work = {.graph = graph};
    outcome result = GAVE_UP;
    for (uint64_t patience = FIRST_PATIENCE; result == GAVE_UP; patience *= 4) {
        work.way = 1;
        result = try_shift(&work, from, to, patience, error);
        work.way = -1;
        if (result == GAVE_UP)
            result = try_shift(&work, to, from, patience, error);
    }
    vela_array_free(&graph->allocator, &work.waiting);
    vela_array_free(&graph->allocator, &work.undo);
    return result == SHIFTED;
}
