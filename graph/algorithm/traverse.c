/* Breadth-first and depth-first search, and reachability. */
#include "graph/algorithm/links.h"

typedef struct search_frame {
    uint32_t slot;
    vela_link_cursor left;
} search_frame;

typedef struct search {
    vela_links links;
    vela_visitor visitor;
    uint64_t *seen; /* Bits by slot. */
    void *pending;  /* Room for every vertex: a queue of slots, or a stack of frames. */
} search;

/* Visits all that an unseen slot reaches. Returns false if the visitor stopped it. */
typedef bool search_function(const search *state, uint32_t start);

VELA_ALWAYS_INLINE vela_visit enter(const search *state, uint32_t slot, uint32_t depth)
{
    const vela_visitor *visitor = &state->visitor;
    return visitor->enter
               ? visitor->enter(visitor->user, vela_links_vertex(&state->links, slot), depth)
               : VELA_VISIT_CONTINUE;
}

VELA_ALWAYS_INLINE void leave(const search *state, uint32_t slot)
{
    if (state->visitor.leave)
        state->visitor.leave(state->visitor.user, vela_links_vertex(&state->links, slot));
}

VELA_ALWAYS_INLINE bool spread_out(const search *state, bool plain, uint32_t start)
{
    const vela_links links = state->links;
    uint64_t *seen = state->seen;
    uint32_t *queue = state->pending, tail = 1;
    queue[0] = start;
    vela_bits_set(seen, start);
    for (uint32_t head = 0, depth = 0, level_end = 1; head < tail; head++) {
        if (head == level_end) {
            depth++;
            level_end = tail;
        }
        vela_links_prefetch(&links, queue, head, tail);
        vela_visit choice = enter(state, queue[head], depth);
        if (choice == VELA_VISIT_STOP)
            return false;
        vela_link_cursor left = vela_links_from(&links, plain, queue[head]);
        for (uint32_t slot;
             choice != VELA_VISIT_SKIP && vela_links_next(&links, plain, &left, &slot);) {
            queue[tail] = slot; /* Kept only if it is new: a branch here would be a coin toss. */
            tail += !vela_bits_test(seen, slot);
            vela_bits_set(seen, slot);
        }
        leave(state, queue[head]);
    }
    return true;
}

static bool breadth_first(const search *state, uint32_t start)
{
    return state->links.plain ? spread_out(state, true, start) : spread_out(state, false, start);
}

static bool depth_first(const search *state, uint32_t start)
{
    search_frame *stack = state->pending;
    uint32_t depth = 0, slot = start;
    do {
        if (!vela_bits_test(state->seen, slot)) {
            vela_bits_set(state->seen, slot);
            vela_visit choice = enter(state, slot, depth);
            if (choice == VELA_VISIT_STOP)
                return false;
            stack[depth] = (search_frame){.slot = slot};
            if (choice != VELA_VISIT_SKIP)
                stack[depth].left = vela_links_from(&state->links, false, slot);
            depth++;
        }
        while (depth && !vela_links_next(&state->links, false, &stack[depth - 1].left, &slot))
            leave(state, stack[--depth].slot);
    } while (depth);
    return true;
}

static void search_everything(const search *state, search_function *run, const uint32_t *incoming)
{
    const vela_graph *graph = state->links.graph;
    if (!state->links.side && !state->links.backwards) { /* The top level has an order. */
        uint32_t row = graph->tree.links[0].first_child;
        for (; row; row = graph->tree.links[row].next)
            if (!run(state, vela_slot_at(graph, row)))
                return;
    }
    for (int sources_only = 1; sources_only >= 0; sources_only--)
        for (uint32_t slot = 1; slot < graph->slot_count; slot++)
            if (!vela_bits_test(state->seen, slot) && !(sources_only && incoming[slot]) &&
                vela_graph_vertex_at(graph, slot).id && !run(state, slot))
                return;
}

static bool run_search(const vela_graph *graph, vela_vertex start, const vela_follow *follow,
                       const vela_visitor *visitor, search_function *run, size_t pending_size,
                       vela_error *error)
{
    search state = {.visitor = visitor ? *visitor : (vela_visitor){0}};
    if ((start.id && !vela_require_row(graph, start, error)) ||
        !vela_links_open(graph, follow, &state.links, error))
        return false;
    const vela_allocator *allocator = &graph->allocator;
    state.seen = vela_allocate_zeroed(allocator, vela_bits_words(graph->slot_count), 8);
    state.pending = vela_allocate(allocator, graph->row_count, pending_size);
    uint32_t *incoming = start.id ? NULL : vela_links_count_incoming(&state.links);
    bool ok = state.seen && state.pending && (start.id || incoming);
    if (ok && start.id)
        run(&state, vela_vertex_index(start));
    else if (ok)
        search_everything(&state, run, incoming);
    vela_free(allocator, incoming);
    vela_free(allocator, state.pending);
    vela_free(allocator, state.seen);
    return ok || vela_fail_memory(error);
}

bool vela_graph_breadth_first(const vela_graph *graph, vela_vertex start, const vela_follow *follow,
                              const vela_visitor *visitor, vela_error *error)
{
    return run_search(graph, start, follow, visitor, breadth_first, sizeof(uint32_t), error);
}

bool vela_graph_depth_first(const vela_graph *graph, vela_vertex start, const vela_follow *follow,
                            const vela_visitor *visitor, vela_error *error)
{
    return run_search(graph, start, follow, visitor, depth_first, sizeof(search_frame), error);
}

/* `user` is the vertex sought, and becomes null when it is found. */
static vela_visit look_for(void *user, vela_vertex vertex, uint32_t depth)
{
    (void)depth;
    vela_vertex *sought = user;
    if (vertex.id != sought->id)
        return VELA_VISIT_CONTINUE;
    *sought = (vela_vertex){0};
    return VELA_VISIT_STOP;
}

bool vela_graph_reaches(const vela_graph *graph, vela_vertex from, vela_vertex to,
                        const vela_follow *follow, bool *reaches, vela_error *error)
{
    if (!vela_require_row(graph, from, error) || !vela_require_row(graph, to, error) ||
        !vela_graph_breadth_first(graph, from, follow,
                                  &(vela_visitor){.enter = look_for, .user = &to}, error))
        return false;
    *reaches = !to.id;
    return true;
}
