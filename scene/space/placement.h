/* A bounds tree that follows numbered things as they come, move and go. Numbers start at one. A
 * zeroed one is empty. */
#ifndef VELA_SCENE_SPACE_PLACEMENT_H
#define VELA_SCENE_SPACE_PLACEMENT_H

#include "scene/space/tree.h"

typedef struct vela_placement {
    vela_bounds_tree tree;
    uint64_t *unplaced; /* A bit for each thing whose place in the tree is to be found. */
    uint32_t limit;     /* Above every number. */
} vela_placement;

/* Makes room for the numbers below `limit`. False if memory is short. */
bool vela_placement_cover(const vela_allocator *allocator, vela_placement *placement,
                          uint32_t limit);
void vela_placement_free(const vela_allocator *allocator, vela_placement *placement);

/* A box that is empty or not finite takes the thing out. Threads may move different ones at once.
 */
void vela_placement_move(vela_placement *placement, uint32_t number, vela_box box);

typedef vela_bounds_item vela_describe_function(const void *user, uint32_t number);
/* Fits the tree to what has moved, and places what is unplaced. False if memory is short, after
 * which every thing must be marked as unplaced. */
bool vela_placement_settle(const vela_allocator *allocator, vela_placement *placement,
                           vela_describe_function *describe, const void *user);

#endif
