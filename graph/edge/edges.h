/* Edges. Each vertex's are a slice of a pool, in either storage, so that code which reads them is
 * written once: vela_adjacency_slice is all that knows the difference. */
#ifndef VELA_GRAPH_EDGES_H
#define VELA_GRAPH_EDGES_H

#include <vela/edge.h>

#include "base/memory.h"

/* A vertex's block of the pool. Its capacity is zero or a power of two. */
typedef struct vela_edge_list {
    uint32_t first, count, capacity;
} vela_edge_list;

typedef struct vela_edge_pool {
    uint32_t *neighbours; /* Slots. In a free block, the first is the next free block. */
    uint8_t *kinds;
    uint32_t *mirrors; /* Where the edge is in the neighbour's opposite list; with in-edges only. */
    char *data;
    uint32_t used, capacity;
} vela_edge_pool;

/* The edges in one direction. */
typedef struct vela_adjacency {
    vela_edge_list *lists; /* By slot, while mutable. NULL until there is an edge. */
    uint32_t *offsets;     /* By slot, and one more, while frozen. */
    vela_edge_pool pool;
    size_t data_size;
    uint32_t free_blocks[32]; /* By the logarithm of their size; one more than where they start. */
} vela_adjacency;

/* Keeps an acyclic graph so: every edge leads to a higher rank. */
typedef struct vela_rank {
    double rank;
    uint32_t found_by, way; /* While an edge is being tried. */
} vela_rank;

typedef struct vela_edges_table {
    vela_adjacency out, in;
    uint32_t *in_degrees; /* By slot. NULL until there is an edge. */
    vela_rank *ranks;     /* By slot. */
    uint32_t count;
    bool indexes_in, acyclic, frozen;
} vela_edges_table;

typedef struct vela_edge_slice {
    uint32_t first, end;
} vela_edge_slice;

static inline vela_edge_slice vela_adjacency_slice(const vela_adjacency *side, uint32_t slot)
{
    if (side->offsets)
        return (vela_edge_slice){side->offsets[slot], side->offsets[slot + 1]};
    if (!side->lists)
        return (vela_edge_slice){0};
    return (vela_edge_slice){side->lists[slot].first,
                             side->lists[slot].first + side->lists[slot].count};
}

static inline void *vela_adjacency_data(const vela_adjacency *side, uint32_t at)
{
    return side->data_size ? side->pool.data + at * side->data_size : NULL;
}

/* edges.c */
/* Removes the edge at `place` in the list of those that leave `from`. */
void vela_edges_remove_at(vela_graph *graph, uint32_t from, uint32_t place);
void vela_edges_remove_all(vela_graph *graph, uint32_t slot);
void vela_edges_clear(vela_graph *graph);

/* pool.c */
/* Gives a full list a block twice as large. */
bool vela_adjacency_widen(vela_graph *graph, vela_adjacency *side, uint32_t slot);
/* Gives back the block of an empty list. */
void vela_adjacency_release(vela_adjacency *side, uint32_t slot);
void vela_adjacency_copy(const vela_adjacency *side, const vela_edge_pool *to_pool, uint32_t to,
                         uint32_t from, uint32_t count);
void vela_edges_free(vela_graph *graph);

/* acyclic.c: adjusts the ranks for a new edge, or fails if it would close a cycle. */
bool vela_ranks_admit(vela_graph *graph, uint32_t from, uint32_t to, vela_error *error);

#endif
