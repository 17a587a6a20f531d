/* Frustum culling, as the renderer does it. Nothing here allocates, fails or needs OpenGL, and any
 * thread may call it. */
#ifndef VELA_CULL_H
#define VELA_CULL_H

#include <vela/frustum.h>

VELA_BEGIN_DECLARATIONS

#define VELA_BLOCK_BOXES 16 /* In one vela_box_block. */

/* Axis-aligned boxes, laid out so that one instruction tests many. Box i of an array of blocks is
 * lane i % VELA_BLOCK_BOXES of block i / VELA_BLOCK_BOXES. */
typedef struct vela_box_block {
    float center[3][VELA_BLOCK_BOXES];
    float half_size[3][VELA_BLOCK_BOXES];
} vela_box_block;

/* How many blocks hold this many boxes. */
static inline size_t vela_box_block_count(size_t boxes)
{
    return (boxes + VELA_BLOCK_BOXES - 1) / VELA_BLOCK_BOXES;
}

/* Stores box number `index`. One that is empty or not finite is never visible. */
void vela_box_blocks_set(vela_box_block *blocks, uint32_t index, vela_box box);

/* Writes, in ascending order, the numbers of the boxes in [first, end) that do not lie wholly
 * behind a plane, and returns how many there are. `visible` has room for `end - first` numbers, all
 * of which may be overwritten. Threads can share the work by taking a range each. */
uint32_t vela_cull_boxes(const vela_frustum *frustum, const vela_box_block *blocks, uint32_t first,
                         uint32_t end, uint32_t *visible);

VELA_END_DECLARATIONS

#endif
