/* Frustum culling, as the renderer does it. Nothing here allocates, fails or needs OpenGL, and any
 * thread may call it. */
#ifndef VELA_CULL_H
#define VELA_CULL_H

#include <vela/math.h>

VELA_BEGIN_DECLARATIONS

#define VELA_BLOCK_BOXES 16

/* A point is inside if x * plane.x + y * plane.y + z * plane.z + plane.w >= 0 for every plane. */
typedef struct vela_frustum {
    vela_vec4 planes[6];
} vela_frustum;

/* Axis-aligned boxes, laid out so that one instruction tests many. Box i of an array of blocks is
 * lane i % VELA_BLOCK_BOXES of block i / VELA_BLOCK_BOXES. */
typedef struct vela_box_block {
    float center[3][VELA_BLOCK_BOXES];
    float half_size[3][VELA_BLOCK_BOXES];
} vela_box_block;

/* Which depths a projection gives to what it sees. Either end may be the near one. */
typedef enum vela_depth_range {
    VELA_DEPTH_MINUS_ONE_TO_ONE, /* OpenGL's default, and cglm's. */
    VELA_DEPTH_ZERO_TO_ONE,
} vela_depth_range;

/* What a matrix from world to clip space sees. The far plane may be at infinity. */
vela_frustum vela_frustum_from_matrix(const vela_mat4 *matrix, vela_depth_range depth);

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
