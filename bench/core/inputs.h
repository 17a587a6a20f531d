/* The inputs of the core suite. Every contender gets the same ones, made from fixed seeds. */
#ifndef VELA_BENCH_CORE_INPUTS_H
#define VELA_BENCH_CORE_INPUTS_H

#include <vela/math.h>
#include <vela/sort.h>
#include <vela/uuid.h>

#include "bench/harness/harness.h"

VELA_BEGIN_DECLARATIONS

/* Nodes are numbered from 1, parents first. Parent 0 is none. */
typedef struct tree_input {
    uint32_t count;
    uint32_t *parents;
    char (*names)[16];
    vela_transform *transforms;
} tree_input;

typedef struct node_pair {
    uint32_t node, parent;
} node_pair;

/* A frame makes these edits, in this order, and then brings world transforms up to date. A created
 * node takes the number, name and transform of one that was destroyed. */
typedef struct frame_input {
    uint32_t destroyed_count, created_count, reparented_count, moved_count;
    uint32_t *destroyed; /* Leaves. */
    node_pair *created, *reparented;
    uint32_t *moved;
    vela_vec3 position; /* Where the moved nodes go. */
} frame_input;

typedef struct script_input {
    const tree_input *tree;
    frame_input *frames; /* One for each run. */
    uint32_t frame_count;
} script_input;

/* Shares of the nodes, for each frame. */
typedef struct script_shape {
    double replaced, reparented, moved;
    bool moves_root;
} script_shape;

typedef struct paths_input {
    const tree_input *tree;
    uint32_t count;
    char (*paths)[96];
} paths_input;

typedef struct items_input {
    uint32_t count;
    uint32_t repeats;      /* Of a loop that would be too short to time. */
    uint32_t *shuffled[2]; /* Two random orders of the items. */
    vela_uuid *ids, *wanted_ids;
    uint8_t *holds; /* Three bits, each set on 30% of the items. */
} items_input;

typedef struct dag_input {
    uint32_t vertex_count, edge_count, source; /* The source reaches every vertex. */
    node_pair *edges;                          /* From `parent` to `node`. */
} dag_input;

typedef struct boxes_input {
    uint32_t count;
    vela_box *boxes;
    vela_mat4 view_projection;
} boxes_input;

/* Each run sorts new keys, so that no branch predictor learns them. */
typedef struct sorting {
    uint32_t count;
    uint64_t random;
    vela_sort_item *items, *scratch;
} sorting;

/* A random tree with a fan-out of about 8, or chains of depth 100. */
tree_input tree_create(uint32_t count, bool chains);
void tree_free(tree_input *tree);
script_input script_create(const tree_input *tree, script_shape shape, uint32_t frame_count);
void script_free(script_input *script);
paths_input paths_create(const tree_input *tree, uint32_t count);
items_input items_create(uint32_t count);
void items_free(items_input *items);
dag_input dag_create(uint32_t vertex_count);
boxes_input boxes_create(uint32_t count);

void *sorting_create(const void *count);
void sorting_refill(void *state);
double sorting_checksum(void *state);
void sorting_destroy(void *state);

/* Counts the edges that lead forwards, given each vertex's place in an order. */
double dag_forward_edges(const dag_input *dag, const uint32_t *places);

VELA_END_DECLARATIONS

#endif
