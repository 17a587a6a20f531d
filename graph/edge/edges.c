/* Adding and removing edges. */
#include "graph/graph.h"
#include "graph/identity/label.h"

static bool attach_tables(vela_graph *graph)
{
    vela_edges_table *edges = &graph->edges;
    if (vela_graph_attach(graph, VELA_TABLE(edges->out.lists, VELA_TABLE_ZEROED)) &&
        (!edges->indexes_in ||
         vela_graph_attach(graph, VELA_TABLE(edges->in.lists, VELA_TABLE_ZEROED))) &&
        (!edges->acyclic ||
         vela_graph_attach(graph, VELA_TABLE(edges->ranks, VELA_TABLE_ZEROED))) &&
        vela_graph_attach(graph, VELA_TABLE(edges->in_degrees, VELA_TABLE_ZEROED)))
        return true;
    vela_edges_free(graph);
    return false;
}

VELA_ALWAYS_INLINE bool make_room(vela_graph *graph, vela_adjacency *side, uint32_t slot)
{
    return side->lists[slot].count < side->lists[slot].capacity ||
           vela_adjacency_widen(graph, side, slot);
}

VELA_ALWAYS_INLINE uint32_t push(vela_adjacency *side, uint32_t slot, uint32_t neighbour,
                                 uint32_t kind)
{
    uint32_t at = side->lists[slot].first + side->lists[slot].count++;
    side->pool.neighbours[at] = neighbour;
    side->pool.kinds[at] = (uint8_t)kind;
    return at;
}

/* Room for an edge. `*data` is followed if it is another edge's, which may be about to move. */
VELA_ALWAYS_INLINE bool make_out_room(vela_graph *graph, uint32_t source, const void **data)
{
    vela_adjacency *out = &graph->edges.out;
    uintptr_t offset = (uintptr_t)*data - (uintptr_t)out->pool.data;
    bool inside = offset < out->pool.capacity * out->data_size;
    if (!make_room(graph, out, source))
        return false;
    if (inside)
        *data = out->pool.data + offset;
    return true;
}

bool vela_edge_add(vela_graph *graph, vela_vertex from, vela_vertex to, uint32_t kind,
                   const void *data, vela_error *error)
{
    vela_edges_table *edges = &graph->edges;
    uint32_t source = vela_vertex_index(from), target = vela_vertex_index(to);
    if (!vela_require_row(graph, from, error) || !vela_require_row(graph, to, error) ||
        !vela_require_thawed(graph, error))
        return false;
    if (kind >= VELA_EDGE_KINDS)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "edge kind %u is not below %d", kind,
                         VELA_EDGE_KINDS);
    if ((!edges->in_degrees && !attach_tables(graph)) ||
        (edges->indexes_in && !make_room(graph, &edges->in, target)))
        return vela_fail_memory(error);
    if (edges->acyclic && !vela_ranks_admit(graph, source, target, error))
        return false;
    if (!make_out_room(graph, source, &data))
        return vela_fail_memory(error);

    uint32_t at = push(&edges->out, source, target, kind);
    if (edges->out.data_size && data)
        vela_copy_value(vela_adjacency_data(&edges->out, at), data, edges->out.data_size);
    else if (edges->out.data_size)
        memset(vela_adjacency_data(&edges->out, at), 0, edges->out.data_size);
    if (edges->indexes_in) {
        uint32_t mirror = push(&edges->in, target, source, kind);
        edges->in.pool.mirrors[mirror] = edges->out.lists[source].count - 1;
        edges->out.pool.mirrors[at] = edges->in.lists[target].count - 1;
    }
    edges->in_degrees[target]++;
    edges->count++;
    return true;
}

/* Puts the last edge of a list in the place of another. */
static void take_out(vela_adjacency *side, vela_adjacency *opposite, uint32_t slot, uint32_t place)
{
    vela_edge_list *list = &side->lists[slot];
    uint32_t at = list->first + place;
    if (place == --list->count)
        return;
    vela_adjacency_copy(side, &side->pool, at, list->first + list->count, 1);
    if (side->pool.mirrors)
        opposite->pool
            .mirrors[opposite->lists[side->pool.neighbours[at]].first + side->pool.mirrors[at]] =
            place;
}

void vela_edges_remove_at(vela_graph *graph, uint32_t from, uint32_t place)
{
    vela_edges_table *edges = &graph->edges;
    uint32_t at = edges->out.lists[from].first + place, to = edges->out.pool.neighbours[at];
    if (edges->indexes_in)
        take_out(&edges->in, &edges->out, to, edges->out.pool.mirrors[at]);
    take_out(&edges->out, &edges->in, from, place);
    edges->in_degrees[to]--;
    edges->count--;
}

void vela_edges_remove_all(vela_graph *graph, uint32_t slot)
{
    vela_edges_table *edges = &graph->edges;
    if (!edges->in_degrees)
        return;
    while (edges->out.lists[slot].count)
        vela_edges_remove_at(graph, slot, edges->out.lists[slot].count - 1);
    vela_edge edge = vela_edges(graph, vela_vertex_in(graph, slot), VELA_IN);
    while (edges->in_degrees[slot] && vela_edge_next(&edge))
        vela_edge_remove_current(graph, &edge, NULL);
    vela_adjacency_release(&edges->out, slot);
    if (edges->indexes_in)
        vela_adjacency_release(&edges->in, slot);
}

void vela_edges_clear(vela_graph *graph)
{
    vela_edges_table *edges = &graph->edges;
    if (edges->frozen)
        vela_edges_free(graph);
    edges->frozen = false;
    edges->count = 0;
    if (!edges->in_degrees)
        return;
    memset(edges->in_degrees, 0, graph->slot_count * sizeof *edges->in_degrees);
    vela_adjacency *sides[] = {&edges->out, &edges->in};
    for (size_t i = 0; i < VELA_COUNT_OF(sides) && sides[i]->lists; i++) {
        memset(sides[i]->lists, 0, graph->slot_count * sizeof *sides[i]->lists);
        memset(sides[i]->free_blocks, 0, sizeof sides[i]->free_blocks);
        sides[i]->pool.used = 0;
    }
}

/* Puts a cursor on such an edge, searching from the end that has fewer. */
static bool find(const vela_graph *graph, vela_vertex from, vela_vertex to, uint32_t kind,
                 vela_edge *edge)
{
    bool backwards = graph->edges.indexes_in &&
                     vela_vertex_in_degree(graph, to) < vela_vertex_out_degree(graph, from);
    *edge = backwards ? vela_edges(graph, to, VELA_IN) : vela_edges(graph, from, VELA_OUT);
    while (vela_edge_next(edge))
        if (edge->from.id == from.id && edge->to.id == to.id && edge->kind == kind)
            return true;
    return false;
}

bool vela_edge_exists(const vela_graph *graph, vela_vertex from, vela_vertex to, uint32_t kind)
{
    vela_edge edge;
    return find(graph, from, to, kind, &edge);
}

bool vela_edge_remove(vela_graph *graph, vela_vertex from, vela_vertex to, uint32_t kind,
                      vela_error *error)
{
    vela_edge edge;
    if (!vela_require_row(graph, from, error) || !vela_require_row(graph, to, error) ||
        !vela_require_thawed(graph, error))
        return false;
    if (!find(graph, from, to, kind, &edge))
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no edge of kind %u from %s to %s",
                         kind, vela_label_of(graph, from).text, vela_label_of(graph, to).text);
    return vela_edge_remove_current(graph, &edge, error);
}

uint32_t vela_graph_edge_count(const vela_graph *graph)
{
    return graph->edges.count;
}

uint32_t vela_vertex_out_degree(const vela_graph *graph, vela_vertex vertex)
{
    if (!vela_row_of(graph, vertex))
        return 0;
    vela_edge_slice slice = vela_adjacency_slice(&graph->edges.out, vela_vertex_index(vertex));
    return slice.end - slice.first;
}

uint32_t vela_vertex_in_degree(const vela_graph *graph, vela_vertex vertex)
{
    bool counted = graph->edges.in_degrees && vela_row_of(graph, vertex);
    return counted ? graph->edges.in_degrees[vela_vertex_index(vertex)] : 0;
}
