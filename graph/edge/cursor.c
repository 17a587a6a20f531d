/* Walking the edges of a vertex. In the cursor, `position` is the next place in the list being
 * read, `scanned` is whose list that is, and `last` is one more than the current edge's place in
 * its source's list. */
#include "graph/graph.h"

vela_edge vela_edges(const vela_graph *graph, vela_vertex vertex, vela_direction direction)
{
    uint32_t slot = vela_row_of(graph, vertex) ? vela_vertex_index(vertex) : 0;
    return (vela_edge){.cursor = {.graph = graph, .vertex = slot, .direction = direction}};
}

/* Puts the cursor on the edge at `place` among those that leave `from`. */
static bool show(vela_edge *edge, uint32_t from, uint32_t place)
{
    const vela_graph *graph = edge->cursor.graph;
    const vela_adjacency *out = &graph->edges.out;
    uint32_t at = vela_adjacency_slice(out, from).first + place;
    edge->from = vela_vertex_in(graph, from);
    edge->to = vela_vertex_in(graph, out->pool.neighbours[at]);
    edge->neighbour = edge->cursor.direction == VELA_IN ? edge->from : edge->to;
    edge->kind = out->pool.kinds[at];
    edge->data = vela_adjacency_data(out, at);
    edge->cursor.last = place + 1;
    return true;
}

static bool next_by_scanning(vela_edge *edge)
{
    const vela_graph *graph = edge->cursor.graph;
    const vela_adjacency *out = &graph->edges.out;
    for (; edge->cursor.scanned < graph->slot_count; edge->cursor.scanned++) {
        vela_edge_slice slice = vela_adjacency_slice(out, edge->cursor.scanned);
        while (slice.first + edge->cursor.position < slice.end)
            if (out->pool.neighbours[slice.first + edge->cursor.position++] == edge->cursor.vertex)
                return show(edge, edge->cursor.scanned, edge->cursor.position - 1);
        edge->cursor.position = 0;
    }
    return false;
}

bool vela_edge_next(vela_edge *edge)
{
    const vela_edges_table *edges = &edge->cursor.graph->edges;
    uint32_t slot = edge->cursor.vertex;
    edge->cursor.last = 0;
    if (edge->cursor.direction != VELA_IN) {
        vela_edge_slice slice = vela_adjacency_slice(&edges->out, slot);
        if (slice.first + edge->cursor.position < slice.end)
            return show(edge, slot, edge->cursor.position++);
        if (edge->cursor.direction == VELA_OUT)
            return false;
        edge->cursor.direction = VELA_IN;
        edge->cursor.position = 0;
    }
    if (!edges->in_degrees || !edges->in_degrees[slot])
        return false;
    if (!edges->indexes_in)
        return next_by_scanning(edge);
    vela_edge_slice slice = vela_adjacency_slice(&edges->in, slot);
    uint32_t at = slice.first + edge->cursor.position;
    if (at >= slice.end)
        return false;
    edge->cursor.position++;
    return show(edge, edges->in.pool.neighbours[at], edges->in.pool.mirrors[at]);
}

bool vela_edge_remove_current(vela_graph *graph, vela_edge *edge, vela_error *error)
{
    if (edge->cursor.graph != graph || !edge->cursor.last ||
        edge->cursor.last > vela_vertex_out_degree(graph, edge->from))
        return vela_fail(error, VELA_ERROR_HANDLE, "the cursor is not on an edge of this graph");
    if (!vela_require_thawed(graph, error))
        return false;
    vela_edges_remove_at(graph, vela_vertex_index(edge->from), edge->cursor.last - 1);
    edge->cursor.last = 0;
    edge->cursor.position--; /* The last edge of the list has taken its place. */
    return true;
}
