/* Directed edges. Every graph has them; they cost nothing until the first is added. Two vertices
 * may be joined many times. Threads and handles are as in graph.h. */
#ifndef VELA_EDGE_H
#define VELA_EDGE_H

#include <vela/graph.h>

VELA_BEGIN_DECLARATIONS

/* An edge's kind is a number below this, whose meaning is yours. */
#define VELA_EDGE_KINDS 32

/* `data` is copied (the graph's edge_data_size bytes); NULL gives zeroes. In an acyclic graph, an
 * edge that would close a cycle fails with VELA_ERROR_CYCLE, and the message lists the cycle;
 * vela_graph_shortest_path from `to` to `from` gives it as vertices. */
bool vela_edge_add(vela_graph *graph, vela_vertex from, vela_vertex to, uint32_t kind,
                   const void *data, vela_error *error);
/* Removes one such edge, or fails with VELA_ERROR_NOT_FOUND. */
bool vela_edge_remove(vela_graph *graph, vela_vertex from, vela_vertex to, uint32_t kind,
                      vela_error *error);
bool vela_edge_exists(const vela_graph *graph, vela_vertex from, vela_vertex to, uint32_t kind);

/* Edges of every kind: in the graph, that leave a vertex, and that reach it. */
uint32_t vela_graph_edge_count(const vela_graph *graph);
uint32_t vela_vertex_out_degree(const vela_graph *graph, vela_vertex vertex);
uint32_t vela_vertex_in_degree(const vela_graph *graph, vela_vertex vertex);

typedef enum vela_direction {
    VELA_OUT,  /* Edges that leave the vertex. */
    VELA_IN,   /* Edges that reach it. */
    VELA_BOTH, /* Those that leave, then those that reach. */
} vela_direction;

/* A cursor over the edges of a vertex. They come in the order added, until one is removed.
 *
 *     for (vela_edge edge = vela_edges(graph, vertex, VELA_OUT); vela_edge_next(&edge);)
 *         use(edge.neighbour, edge.kind, edge.data);
 *
 * The graph must not change meanwhile, but for vela_edge_remove_current. */
typedef struct vela_edge {
    vela_vertex from, to;
    vela_vertex neighbour; /* The end that is not the vertex asked about. */
    uint32_t kind;
    void *data; /* NULL if edges carry none. It may be written. */

    struct {
        const vela_graph *graph;
        uint32_t vertex, scanned, position, last;
        vela_direction direction;
    } cursor; /* Private. */
} vela_edge;

/* Without `in_edges`, finding the edges that reach a vertex scans the whole graph. */
vela_edge vela_edges(const vela_graph *graph, vela_vertex vertex, vela_direction direction);
bool vela_edge_next(vela_edge *edge);
/* Removes the edge that the cursor is on; the walk can go on. */
bool vela_edge_remove_current(vela_graph *graph, vela_edge *edge, vela_error *error);

/* Packs the edges into the smallest and fastest form. All queries and algorithms work as before,
 * but adding or removing a vertex or an edge fails until the graph is thawed. */
bool vela_graph_freeze(vela_graph *graph, vela_error *error);
bool vela_graph_thaw(vela_graph *graph, vela_error *error);
bool vela_graph_is_frozen(const vela_graph *graph);

VELA_END_DECLARATIONS

#endif
