/* The ownership trait, and the order of rows that makes it fast.
 *
 * Rows are kept close to depth-first order, so that a subtree is mostly a range. A row is either
 * inline or a stray. An inline row lies within the span of its parent, on the same page. A stray
 * may lie anywhere; it keeps its own span, and ranges that cover it step over that. So the rows
 * below `row` are its span without the strays' spans, and then the same for each stray child.
 *
 * An edit only makes strays, in constant time. A sweep (order.c) brings them back inline, a page at
 * a time. */
#ifndef VELA_GRAPH_TREE_H
#define VELA_GRAPH_TREE_H

#include "base/containers/bitset.h"
#include "graph/identity/names.h"
#include "graph/rows.h"
#include "graph/tree/lineup.h"

enum {
    VELA_PAGE_ROWS = 2048
};

typedef struct vela_tree_links {
    uint32_t first_child, last_child, next, previous;
} vela_tree_links;

typedef struct vela_sweep {
    uint32_t placed;    /* Rows below this are in order. Zero when no sweep is under way. */
    uint32_t next_slot; /* The vertex that goes there next. */
    uint32_t strays;    /* Made by edits before this sweep began. */
    uint32_t credit;    /* Rows that may be swept, earned by the time that strays have cost. */
    void *scratch;
    size_t scratch_size;
} vela_sweep;

typedef struct vela_tree {
    uint32_t *parents;
    vela_tree_links *links;
    uint16_t *spans;         /* Rows that follow as part of this one's range. */
    uint64_t *strays;        /* Bits. */
    uint64_t *stray_parents; /* Bits: rows that may have a stray child. */
    uint32_t spans_end;      /* No span reaches this row. */
    uint32_t new_strays;     /* Made by edits since the last vela_tree_tidy. */
    uint32_t unswept_strays; /* Made by edits before that, and since a sweep last began. */
    vela_sweep sweep;
} vela_tree;

/* What vela_tree_redirect remembers of a row. */
typedef struct vela_tree_neighbours {
    uint32_t parent, next, previous;
} vela_tree_neighbours;

/* The row after all of `row`'s subtree in a depth-first walk below `top`, or zero. */
static inline uint32_t vela_tree_skip(const vela_tree *tree, uint32_t top, uint32_t row)
{
    for (; row != top && row; row = tree->parents[row])
        if (tree->links[row].next)
            return tree->links[row].next;
    return 0;
}

/* The row after `row` in a depth-first walk below `top`, or zero. */
static inline uint32_t vela_tree_next(const vela_tree *tree, uint32_t top, uint32_t row)
{
    uint32_t child = tree->links[row].first_child;
    return child ? child : vela_tree_skip(tree, top, row);
}

/* Whether `row` is `top` or lies below it. */
static inline bool vela_tree_contains(const vela_tree *tree, uint32_t top, uint32_t row)
{
    if (!tree->links[top].first_child)
        return row == top;
    while (row && row != top)
        row = tree->parents[row];
    return row == top;
}

static inline void vela_tree_make_stray(vela_tree *tree, uint32_t row)
{
    tree->new_strays += tree->new_strays < VELA_MAX_VERTICES;
    vela_bits_set(tree->strays, row);
    vela_bits_set(tree->stray_parents, tree->parents[row]);
}

/* ownership.c */
bool vela_tree_attach(vela_graph *graph);
void vela_tree_clear(vela_graph *graph);
void vela_tree_append(vela_graph *graph, uint32_t row, uint32_t parent);
void vela_tree_unlink(vela_tree *tree, uint32_t row);
/* Before rows move: points their neighbours at where they will be. */
void vela_tree_redirect(vela_graph *graph, const vela_row_move *moves, uint32_t count,
                        vela_tree_neighbours *scratch);
/* After they have moved: makes them strays. */
void vela_tree_settle(vela_graph *graph, const vela_row_move *moves, uint32_t count);

/* order.c */
/* Gives spans to the rows from `first` on, which are new. Returns how many are out of place. */
uint32_t vela_tree_span_appended(vela_graph *graph, uint32_t first);
/* Before `row` is unlinked: keeps the sweep from following it. */
void vela_tree_sweep_avoid(vela_graph *graph, uint32_t row);
/* Restores order in proportion to the edits made, and to the strays met, since the last call. */
bool vela_tree_tidy(vela_graph *graph, uint32_t strays_met, vela_error *error);

/* address.c: the addressable trait. */

typedef struct vela_address {
    uint32_t hash;
    uint32_t slot : 31, has_namesakes : 1;
    uint32_t name; /* Its id, so that a lookup can check the name without first finding it. */
} vela_address;

typedef struct vela_ring_links {
    uint32_t next, previous;
} vela_ring_links;

typedef struct vela_namesakes {
    vela_ring_links *ring; /* By slot. Rubbish for a vertex that is alone. */
    vela_lineups lineups;
} vela_namesakes;

/* For any one name this is a bijection of the parent, so an entry with the right hash and the right
 * name has the right parent too. */
static inline uint32_t vela_address_hash(uint32_t parent_slot, uint32_t name_hash)
{
    return (parent_slot * 0x9e3779b1u ^ name_hash) * 0x85ebca6bu;
}

bool vela_address_grow(vela_graph *graph, uint32_t more);
/* These two do nothing for a graph without the trait. The vertex is linked. `is_last` promises that
 * all siblings after it are newer, and have yet to be inserted; a new vertex without a name need
 * not be. */
void vela_address_insert(vela_graph *graph, uint32_t parent_slot, uint32_t slot, bool is_last);
/* Before a vertex is moved, renamed or removed. */
void vela_address_erase(vela_graph *graph, uint32_t slot);
void vela_address_clear(vela_graph *graph);
/* How many siblings before a vertex have its name, or like it none. */
uint32_t vela_address_ordinal(const vela_graph *graph, uint32_t slot);
/* The slot of the namesake with an ordinal, or zero. `first` is the first child with their name, or
 * zero for those that have none. */
uint32_t vela_address_namesake(const vela_graph *graph, uint32_t parent_slot, uint32_t first,
                               uint32_t ordinal);
/* Whether a vertex with a name is known to have no sibling of that name. */
bool vela_address_is_alone(const vela_graph *graph, uint32_t slot);
/* The slot of the first child with this name, or zero. */
uint32_t vela_address_find(const vela_graph *graph, uint32_t parent_slot, const char *name,
                           size_t length);

#endif
