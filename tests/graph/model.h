/* A slow, obvious graph that is edited in step with a real one. */
#ifndef VELA_TESTS_GRAPH_MODEL_H
#define VELA_TESTS_GRAPH_MODEL_H

#include "tests/graph/fixture.h"

enum {
    MODEL_VERTICES = 150,
    MODEL_EDGES = 400,
    MODEL_NONE = -1
};
enum {
    DENSE,
    SPARSE_A,
    SPARSE_B,
    KIND_A,
    KIND_B,
    MODEL_COMPONENTS
};

typedef struct model_vertex {
    vela_vertex handle; /* Kept after removal, to see that it is refused. */
    bool alive;
    int parent;
    double order; /* Among its siblings. */
    const char *name;
    vela_uuid uuid;
    int values[MODEL_COMPONENTS]; /* Zero where it has none. */
} model_vertex;

typedef struct model_edge {
    int from, to;
    uint32_t kind;
    int data;
} model_edge;

typedef struct model {
    vela_graph *graph;
    vela_graph_desc desc;
    vela_component components[MODEL_COMPONENTS]; /* Null where a trait is missing. */
    vela_query *pair; /* For most seeds, groups the two sparse components. */
    model_vertex vertices[MODEL_VERTICES];
    model_edge edges[MODEL_EDGES];
    int edge_count;
    bool frozen;
    uint64_t random;
    int serial;
    int memory_failures;
} model;

/* False if memory ran out. */
bool model_open(model *m, vela_graph_desc desc, uint64_t seed);
/* Tries one random edit on both. One that fails for lack of memory is not made to the model. */
void model_edit(model *m);
/* Asserts that the graph gives the model's answer to every question. */
void model_check(const model *m);

static inline vela_vertex model_handle(const model *m, int vertex)
{
    return vertex == MODEL_NONE ? (vela_vertex){0} : m->vertices[vertex].handle;
}

/* The child of `parent` that follows `after`, or the first if that is MODEL_NONE. */
int model_next_child(const model *m, int parent, int after);

#endif
