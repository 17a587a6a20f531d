/* Spreading changes down the tree: from the rows that changed to all that lie below them, as sets
 * of rows that can be processed in ascending order.
 *
 * A child that lies before its parent cannot be, so it waits for the next pass:
 *
 *     while (spread.has_seeds) {
 *         vela_spread_pass(graph, &spread);
 *         process(spread.reached);
 *     }
 */
#ifndef VELA_GRAPH_SPREAD_H
#define VELA_GRAPH_SPREAD_H

#include "graph/graph.h"

/* A place in a list of children. */
typedef struct vela_spread_walk {
    uint32_t parent, child;
} vela_spread_walk;

typedef struct vela_spread {
    uint64_t *seeds;   /* Bits: where the next pass starts. */
    uint64_t *reached; /* Bits: the rows of the last pass. */
    /* Bits: the part of `reached` that other pages depend on, once vela_spread_split has run. */
    uint64_t *shared;
    bool has_seeds;
    uint32_t reached_count; /* An upper bound. */
    uint32_t strays_met;    /* Added to by each pass. */
    VELA_ARRAY(vela_spread_walk) walks;
} vela_spread;

/* The graph frees the bits. */
bool vela_spread_attach(vela_graph *graph, vela_spread *spread);
void vela_spread_free(vela_graph *graph, vela_spread *spread);

/* If memory is short it returns false, with its seeds still in `seeds` and `reached`. */
bool vela_spread_pass(vela_graph *graph, vela_spread *spread);

/* Moves into `shared` the rows that must be processed first, for the pages of `reached` to be
 * independent of one another. */
void vela_spread_split(const vela_graph *graph, vela_spread *spread);

#endif
