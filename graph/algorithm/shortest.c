/* Cheapest routes, by Dijkstra's method, or A* when there is an estimate. */
#include "graph/algorithm/heap.h"
#include "graph/algorithm/links.h"
#include "graph/identity/label.h"

#include <math.h>

typedef struct search {
    vela_links links;
    vela_route_desc desc;
    uint32_t goal;       /* Zero to go on until all is known. */
    double *costs;       /* By slot. */
    uint32_t *came_from; /* By slot; optional. */
    uint64_t *waiting;   /* Bits by slot: improved since its links were last followed. */
    vela_heap heap;
} search;

/* The link that the cursor has just passed, as the cost function sees it. */
static vela_edge describe_link(const vela_links *links, uint32_t slot, uint32_t neighbour,
                               vela_link_cursor after)
{
    const vela_graph *graph = links->graph;
    uint32_t from = links->backwards ? neighbour : slot, to = links->backwards ? slot : neighbour;
    vela_edge edge = {
        .from = vela_vertex_in(graph, from),
        .to = vela_vertex_in(graph, to),
        .neighbour = vela_vertex_in(graph, neighbour),
    };
    if (links->side) {
        const vela_adjacency *out = &graph->edges.out;
        uint32_t at = after.first - 1;
        if (links->backwards)
            at = vela_adjacency_slice(out, from).first + links->side->pool.mirrors[at];
        edge.kind = out->pool.kinds[at];
        edge.data = vela_adjacency_data(out, at);
    }
    return edge;
}

static bool improve(search *state, uint32_t slot, uint32_t from, double cost, vela_error *error)
{
    const vela_graph *graph = state->links.graph;
    state->costs[slot] = cost;
    if (state->came_from)
        state->came_from[slot] = from;
    if (state->goal && state->desc.estimate)
        cost += state->desc.estimate(state->desc.user, vela_vertex_in(graph, slot));
    vela_bits_set(state->waiting, slot);
    return vela_heap_push(&graph->allocator, &state->heap, (vela_heap_item){cost, slot}) ||
           vela_fail_memory(error);
}

static bool follow_links(search *state, uint32_t slot, vela_error *error)
{
    const vela_links *links = &state->links;
    vela_link_cursor left = vela_links_from(links, false, slot);
    for (uint32_t next; vela_links_next(links, false, &left, &next);) {
        double cost = 1;
        if (state->desc.cost) {
            vela_edge edge = describe_link(links, slot, next, left);
            cost = state->desc.cost(state->desc.user, &edge);
            if (!(cost >= 0))
                return vela_fail(error, VELA_ERROR_ARGUMENT, "the link from %s to %s costs %g",
                                 vela_label_of(links->graph, edge.from).text,
                                 vela_label_of(links->graph, edge.to).text, cost);
        }
        cost += state->costs[slot];
        if (cost < state->costs[next] && !improve(state, next, slot, cost, error))
            return false;
    }
    return true;
}

static bool run_search(const vela_graph *graph, search *state, vela_vertex from,
                       const vela_route_desc *desc, vela_error *error)
{
    state->desc = desc ? *desc : (vela_route_desc){0};
    if (!vela_require_row(graph, from, error) ||
        !vela_links_open(graph, &state->desc.follow, &state->links, error))
        return false;
    state->waiting = vela_allocate_zeroed(&graph->allocator, vela_bits_words(graph->slot_count), 8);
    if (!state->waiting)
        return vela_fail_memory(error);
    for (uint32_t slot = 0; slot < graph->slot_count; slot++)
        state->costs[slot] = INFINITY;

    bool ok = improve(state, vela_vertex_index(from), 0, 0, error);
    while (ok && state->heap.count) {
        uint32_t slot = vela_heap_pop(&state->heap).slot;
        if (slot == state->goal)
            break;
        if (vela_bits_test(state->waiting, slot)) {
            vela_bits_clear(state->waiting, slot);
            ok = follow_links(state, slot, error);
        }
    }
    vela_array_free(&graph->allocator, &state->heap);
    vela_free(&graph->allocator, state->waiting);
    return ok;
}

bool vela_graph_shortest_costs(const vela_graph *graph, vela_vertex from,
                               const vela_route_desc *desc, double *costs, vela_error *error)
{
    return run_search(graph, &(search){.costs = costs}, from, desc, error);
}

static bool trace_route(const vela_graph *graph, const search *state, vela_route *route)
{
    uint32_t count = 0;
    for (uint32_t slot = state->goal; slot; slot = state->came_from[slot])
        count++;
    vela_vertex *vertices = vela_allocate(&graph->allocator, count, sizeof *vertices);
    if (!vertices)
        return false;
    *route = (vela_route){vertices, count, state->costs[state->goal]};
    for (uint32_t slot = state->goal; slot; slot = state->came_from[slot])
        vertices[--count] = vela_vertex_in(graph, slot);
    return true;
}

bool vela_graph_shortest_path(const vela_graph *graph, vela_vertex from, vela_vertex to,
                              const vela_route_desc *desc, vela_route *route, vela_error *error)
{
    if (!vela_require_row(graph, to, error))
        return false;
    search state = {
        .goal = vela_vertex_index(to),
        .costs = vela_allocate(&graph->allocator, graph->slot_count, sizeof *state.costs),
        .came_from = vela_allocate(&graph->allocator, graph->slot_count, sizeof *state.came_from),
    };
    bool ok = ((state.costs && state.came_from) || vela_fail_memory(error)) &&
              run_search(graph, &state, from, desc, error);
    if (ok && isinf(state.costs[state.goal]))
        ok = vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no route from %s to %s",
                       vela_label_of(graph, from).text, vela_label_of(graph, to).text);
    ok = ok && (trace_route(graph, &state, route) || vela_fail_memory(error));
    vela_free(&graph->allocator, state.came_from);
    vela_free(&graph->allocator, state.costs);
    return ok;
}

void vela_route_free(const vela_graph *graph, vela_route *route)
{
    vela_free(&graph->allocator, route->vertices);
    *route = (vela_route){0};
}
