#include "bench/core/contenders.h"

#include <stdlib.h>
#include <vela/algorithm.h>

/* Vertex number i has index i + 1. */
typedef struct dag {
    const dag_input *input;
    vela_graph *graph;
    vela_vertex *order;
    uint64_t depth_sum;
    vela_error error;
} dag;

static void *create(const void *input)
{
    dag *s = bench_allocate(1, sizeof *s);
    s->input = input;
    s->order = bench_allocate(s->input->vertex_count, sizeof *s->order);
    s->graph = vela_graph_create(NULL, &s->error);
    bench_require(s->graph, &s->error);
    const vela_vertex *vertices =
        vela_vertices_add(s->graph, &(vela_vertices_desc){s->input->vertex_count}, &s->error);
    bench_require(vertices, &s->error);
    for (uint32_t i = 0; i < s->input->edge_count; i++)
        vela_edge_add(s->graph, vertices[s->input->edges[i].parent],
                      vertices[s->input->edges[i].node], 0, NULL, &s->error);
    vela_graph_freeze(s->graph, &s->error);
    return s;
}

static void destroy(void *state)
{
    dag *s = state;
    bench_require(s->error.code == VELA_OK, &s->error);
    vela_graph_destroy(s->graph);
    free(s->order);
    free(s);
}

static vela_visit add_depth(void *user, vela_vertex vertex, uint32_t depth)
{
    *(uint64_t *)user += (uint64_t)vela_vertex_index(vertex) * depth;
    return VELA_VISIT_CONTINUE;
}

static void search(void *state)
{
    dag *s = state;
    s->depth_sum = 0;
    vela_graph_breadth_first(s->graph, vela_graph_vertex_at(s->graph, s->input->source + 1), NULL,
                             &(vela_visitor){add_depth, .user = &s->depth_sum}, &s->error);
}

static double depth_sum(void *state)
{
    return (double)((dag *)state)->depth_sum;
}

static void sort(void *state)
{
    dag *s = state;
    vela_graph_topological_order(s->graph, NULL, s->order, &s->error);
}

static double forward_edges(void *state)
{
    const dag *s = state;
    uint32_t *places = bench_allocate(s->input->vertex_count, sizeof *places);
    for (uint32_t i = 0; i < s->input->vertex_count; i++)
        places[vela_vertex_index(s->order[i]) - 1] = i;
    double count = dag_forward_edges(s->input, places);
    free(places);
    return count;
}

const bench_contender with_vela_bfs = {"vela", create, NULL, search, depth_sum, destroy};
const bench_contender with_vela_toposort = {"vela", create, NULL, sort, forward_edges, destroy};
