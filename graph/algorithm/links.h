/* The links that an algorithm follows, whichever they are and however they are stored. */
#ifndef VELA_GRAPH_LINKS_H
#define VELA_GRAPH_LINKS_H

#include <vela/algorithm.h>

#include "graph/graph.h"

typedef struct vela_links {
    const vela_graph *graph;
    const vela_adjacency *side; /* NULL for ownership. */
    uint32_t kinds;
    bool backwards;
    bool plain; /* Edges of every kind. Hot loops are compiled again for this case. */
} vela_links;

/* What is left of one vertex's links: a slice of edges, or rows from `first` until it is `end`. */
typedef vela_edge_slice vela_link_cursor;

static inline bool vela_links_open(const vela_graph *graph, const vela_follow *follow,
                                   vela_links *links, vela_error *error)
{
    vela_follow chosen = follow ? *follow : (vela_follow){0};
    *links = (vela_links){
        .graph = graph,
        .kinds = chosen.kinds ? chosen.kinds : UINT32_MAX,
        .backwards = chosen.backwards,
    };
    if (chosen.ownership)
        return vela_require_trait(graph, VELA_TRAIT_OWNERSHIP, error);
    if (chosen.backwards && !graph->edges.indexes_in)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "following edges backwards needs a graph made with in_edges");
    links->side = chosen.backwards ? &graph->edges.in : &graph->edges.out;
    links->plain = links->kinds == UINT32_MAX;
    return true;
}

/* How many links lead to each slot. NULL if memory is short. */
uint32_t *vela_links_count_incoming(const vela_links *links);

/* `plain` is links->plain, as a constant where that pays. */
VELA_ALWAYS_INLINE vela_link_cursor vela_links_from(const vela_links *links, bool plain,
                                                    uint32_t slot)
{
    if (plain || links->side)
        return vela_adjacency_slice(links->side, slot);
    const vela_tree *tree = &links->graph->tree;
    uint32_t row = links->graph->slots[slot].row;
    return (vela_link_cursor){links->backwards ? tree->parents[row] : tree->links[row].first_child};
}

VELA_ALWAYS_INLINE bool vela_links_next(const vela_links *links, bool plain,
                                        vela_link_cursor *cursor, uint32_t *slot)
{
    while (cursor->first != cursor->end) {
        uint32_t at = cursor->first++;
        if (!plain && !links->side) {
            *slot = vela_slot_at(links->graph, at);
            cursor->first = links->backwards ? 0 : links->graph->tree.links[at].next;
            return true;
        }
        *slot = links->side->pool.neighbours[at];
        if (plain || links->kinds >> links->side->pool.kinds[at] & 1)
            return true;
    }
    return false;
}

/* vela_vertex_in, without its trip to memory where the answer is known. The slot is not zero. */
VELA_ALWAYS_INLINE vela_vertex vela_links_vertex(const vela_links *links, uint32_t slot)
{
    const vela_graph *graph = links->graph;
    return graph->has_removed ? vela_vertex_in(graph, slot)
                              : (vela_vertex){(uint64_t)graph->salt << 32 | slot};
}

/* For a queue of slots that is read from `head`: asks for the memory that later items will need,
 * first for where their edges are, then for the edges. */
VELA_ALWAYS_INLINE void vela_links_prefetch(const vela_links *links, const uint32_t *queue,
                                            uint32_t head, uint32_t tail)
{
    enum {
        FAR = 40,
        NEAR = 20
    };
    const vela_adjacency *side = links->side;
    if (!side || head + FAR >= tail)
        return;
    uint32_t far = queue[head + FAR];
    if (links->graph->has_removed)
        __builtin_prefetch(&links->graph->slots[far]);
    if (side->offsets)
        __builtin_prefetch(&side->offsets[far]);
    else if (side->lists)
        __builtin_prefetch(&side->lists[far]);
    else
        return;
    vela_edge_slice near = vela_adjacency_slice(side, queue[head + NEAR]);
    __builtin_prefetch(&side->pool.neighbours[near.first]);
    __builtin_prefetch(&side->pool.neighbours[near.end]);
}

#endif
