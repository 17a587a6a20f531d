/* Graph algorithms. None recurses, and each works on mutable and frozen graphs alike. They only
 * read the graph, so many may run at once; callbacks must not change it. They fail on a stale
 * handle, on a vela_follow that the graph cannot serve, and when memory is short. */
#ifndef VELA_ALGORITHM_H
#define VELA_ALGORITHM_H

#include <vela/edge.h>

VELA_BEGIN_DECLARATIONS

/* Which links an algorithm follows. NULL, like a zeroed one, is every edge, forwards. */
typedef struct vela_follow {
    bool ownership; /* From parent to child, in place of edges. */
    bool backwards; /* Against the links. Over edges, it needs a graph with `in_edges`. */
    uint32_t kinds; /* Bit k admits edges of kind k. Zero admits all. */
} vela_follow;

typedef enum vela_visit {
    VELA_VISIT_CONTINUE,
    VELA_VISIT_SKIP, /* Do not follow the links of this vertex. */
    VELA_VISIT_STOP,
} vela_visit;

/* Either function may be NULL. */
typedef struct vela_visitor {
    /* Once for each vertex reached. `depth` is the number of links followed to it. */
    vela_visit (*enter)(void *user, vela_vertex vertex, uint32_t depth);
    /* Once its links have been followed; depth-first, that is after all that they lead to. */
    void (*leave)(void *user, vela_vertex vertex);
    void *user;
} vela_visitor;

/* Both visit all that `start` reaches, itself first. A null `start` visits the whole graph, from
 * each vertex that nothing links to, then from any that remain. */
bool vela_graph_breadth_first(const vela_graph *graph, vela_vertex start, const vela_follow *follow,
                              const vela_visitor *visitor, vela_error *error);
bool vela_graph_depth_first(const vela_graph *graph, vela_vertex start, const vela_follow *follow,
                            const vela_visitor *visitor, vela_error *error);

/* Fills `order`, which has room for every vertex, so that all links point to later vertices. Fails
 * with VELA_ERROR_CYCLE, and lists one cycle, if there is no such order. */
bool vela_graph_topological_order(const vela_graph *graph, const vela_follow *follow,
                                  vela_vertex *order, vela_error *error);

/* Numbers the strongly connected components from zero, so that no link leads to a higher number.
 * `numbers` has vela_graph_index_limit() items, and is indexed by vela_vertex_index(). */
bool vela_graph_strong_components(const vela_graph *graph, const vela_follow *follow,
                                  uint32_t *numbers, uint32_t *component_count, vela_error *error);

/* Sets `*reaches` to whether links lead from `from` to `to`. A vertex reaches itself. */
bool vela_graph_reaches(const vela_graph *graph, vela_vertex from, vela_vertex to,
                        const vela_follow *follow, bool *reaches, vela_error *error);

typedef struct vela_route_desc {
    vela_follow follow;
    /* The cost of a link: zero or more, or INFINITY to bar it. NULL makes each cost one. */
    double (*cost)(void *user, const vela_edge *edge);
    /* Optional, for A*: a cost from `vertex` to the goal that is never too high. */
    double (*estimate)(void *user, vela_vertex vertex);
    void *user;
} vela_route_desc;

typedef struct vela_route {
    vela_vertex *vertices; /* From the start to the goal, both included. */
    uint32_t count;
    double cost;
} vela_route;

/* Finds a cheapest route, which the caller frees. `desc` may be NULL. Fails with
 * VELA_ERROR_NOT_FOUND if there is none, and VELA_ERROR_ARGUMENT on a negative or NaN cost. */
bool vela_graph_shortest_path(const vela_graph *graph, vela_vertex from, vela_vertex to,
                              const vela_route_desc *desc, vela_route *route, vela_error *error);
void vela_route_free(const vela_graph *graph, vela_route *route);

/* The least cost from `from` to every vertex, or INFINITY. `costs` has vela_graph_index_limit()
 * items, and is indexed by vela_vertex_index(). */
bool vela_graph_shortest_costs(const vela_graph *graph, vela_vertex from,
                               const vela_route_desc *desc, double *costs, vela_error *error);

VELA_END_DECLARATIONS

#endif
