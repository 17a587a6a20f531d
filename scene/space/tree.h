/* A bounds tree over numbered items, sixteen wide, so that a search reads few places in memory and
 * tests each with a few instructions. All its leaves are equally deep. A zeroed one is empty. */
#ifndef VELA_SCENE_SPACE_TREE_H
#define VELA_SCENE_SPACE_TREE_H

#include <vela/space.h>

#include "base/containers/array.h"
#include "base/simd.h"

enum {
    VELA_BOUNDS_WIDTH = 16,
    VELA_BOUNDS_HEIGHT = 24, /* The most levels. */
};

typedef struct vela_bounds_node {
    float sides[2][3][VELA_BOUNDS_WIDTH]; /* Low, then high. A vacant lane's box is empty. */
    uint32_t layers[VELA_BOUNDS_WIDTH];   /* Of all below. Zero where a lane is vacant. */
    uint32_t children[VELA_BOUNDS_WIDTH]; /* Items in a leaf, and otherwise nodes. */
} vela_bounds_node;

VELA_ALWAYS_INLINE void vela_bounds_prefetch_node(const vela_bounds_node *node)
{
    for (size_t offset = 0; offset <= sizeof *node; offset += VELA_CACHE_LINE)
        __builtin_prefetch((const char *)node + offset);
}

static inline void vela_bounds_write_box(vela_bounds_node *node, uint32_t lane, vela_box box)
{
    float sides[2][3];
    memcpy(sides, &box, sizeof sides);
    for (int side = 0; side < 2; side++)
        for (int axis = 0; axis < 3; axis++)
            node->sides[side][axis][lane] = sides[side][axis];
}

/* What only edits need to know of a node. A place is a node times the width, plus a lane. */
typedef struct vela_bounds_link {
    uint32_t place; /* In its parent; zero for the root. In a free node, the next free one. */
    uint32_t level; /* Zero for a leaf. */
    vela_box home;  /* Of a leaf: its box when it last took an item. */
} vela_bounds_link;

typedef struct vela_bounds_tree {
    VELA_ARRAY(vela_bounds_node) nodes; /* Node zero is not used. */
    uint32_t root, height;

    vela_bounds_link *links;
    uint64_t *stale;  /* A bit for each node whose box in its parent is out of date. */
    uint32_t *places; /* By item, or zero. The owner gives it room; without it nothing is edited. */
    uint32_t first_free, free_count, item_count;
} vela_bounds_tree;

typedef struct vela_bounds_item {
    vela_box box; /* Finite, and not empty. */
    uint32_t layers, number;
} vela_bounds_item;

/* Replaces all that the tree holds. Those of `places` must be zero. False if memory is short, which
 * leaves the tree empty. */
bool vela_bounds_build(const vela_allocator *allocator, vela_bounds_tree *tree,
                       const vela_bounds_item *items, uint32_t count);
void vela_bounds_free(const vela_allocator *allocator, vela_bounds_tree *tree);

/* Searches may follow a removal at once, and a move only after a refit. Threads may move different
 * items at once. */
void vela_bounds_remove(vela_bounds_tree *tree, uint32_t item);
void vela_bounds_move(vela_bounds_tree *tree, uint32_t item, vela_box box);
/* Starts to fetch what a move will write. */
void vela_bounds_prefetch(const vela_bounds_tree *tree, uint32_t item);
/* Fits the tree to what has moved or gone. Items that have strayed far from their leaves are taken
 * out, to be inserted afresh, and have their bits set in `strays`. */
void vela_bounds_refit(vela_bounds_tree *tree, uint64_t *strays);
/* The tree must be fitted, and less than VELA_BOUNDS_HEIGHT high. False if memory is short. */
bool vela_bounds_insert(const vela_allocator *allocator, vela_bounds_tree *tree,
                        const vela_bounds_item *item);

/* For build.c. Room must have been reserved for a new node. */
bool vela_bounds_reserve(const vela_allocator *allocator, vela_bounds_tree *tree, uint32_t more);
uint32_t vela_bounds_add_node(vela_bounds_tree *tree, uint32_t level,
                              const vela_bounds_item *children, uint32_t count);
/* A node, as its parent should hold it. */
vela_bounds_item vela_bounds_summary(const vela_bounds_tree *tree, uint32_t number);

/* search.c */

/* A box that moves in a line. With no extent it is a ray, and with no direction it stays put. */
typedef struct vela_course {
    vela_vec3 origin, direction;
    vela_vec3 extent; /* Half its size. */
} vela_course;

/* Tests an item, and returns how far the search must still look. Below zero ends it. */
typedef float vela_bounds_hit_function(void *user, uint32_t item, float reach);

/* Calls `test` for the items whose boxes a course meets, roughly from near to far, and returns
 * what it last returned. Distances are in lengths of the direction. */
typedef float vela_bounds_cast_kernel(const vela_bounds_tree *tree, const vela_course *way,
                                      float reach, uint32_t layers, vela_bounds_hit_function *test,
                                      void *user);
VELA_KERNEL_DECLARE(vela_bounds_cast_kernel, vela_bounds_cast);

/* Calls `take` for each leaf with items that touch the region, with a bit for each such lane. */
typedef void vela_bounds_take_function(void *user, const uint32_t *items, uint64_t lanes);
typedef void vela_bounds_find_kernel(const vela_bounds_tree *tree, const vela_region *region,
                                     uint32_t layers, vela_bounds_take_function *take, void *user);
VELA_KERNEL_DECLARE(vela_bounds_find_kernel, vela_bounds_find);

#endif
