/* A k-d tree of a flat polygon's corners, to find whether any lies in an ear. */
#ifndef VELA_ASSETS_USD_SCHEMA_POLYGON_CORNER_TREE_H
#define VELA_ASSETS_USD_SCHEMA_POLYGON_CORNER_TREE_H

#include <vela/math.h>

typedef struct vela_polygon_corner {
    float at[2];
    uint32_t previous, next;
    uint32_t next_waiting; /* In the cutter's queue. */
    bool waits, was_changed, is_cut;
    uint32_t node; /* The one that holds this corner. */
    /* The node with this corner's number. It is the middle of a range of nodes, its subtree. */
    struct {
        uint32_t corner, uncut;
        float bounds[2][2]; /* By axis: the least and the most. */
    } tree;
} vela_polygon_corner;

typedef struct vela_corner_tree {
    vela_polygon_corner *corners;
    uint32_t count;
    uint64_t steps; /* Of work so far. */
} vela_corner_tree;

/* Positive where the three turn counter-clockwise. */
static inline double vela_corner_turn(const float *a, const float *b, const float *c)
{
    return ((double)b[0] - a[0]) * ((double)c[1] - a[1]) -
           ((double)b[1] - a[1]) * ((double)c[0] - a[0]);
}

/* Leaves it unfinished once its steps are over `budget`. */
void vela_corner_tree_build(vela_corner_tree *tree, uint64_t budget);
void vela_corner_tree_remove(vela_corner_tree *tree, uint32_t corner);
/* Whether a corner lies in or on the triangle of `ear` and its neighbours. One on the triangle's
 * own corners is no obstacle: that is how a hole is joined to an outline. */
bool vela_corner_tree_blocks(vela_corner_tree *tree, uint32_t ear);

#endif
