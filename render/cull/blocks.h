/* The inline form of vela_box_blocks_set. */
#ifndef VELA_RENDER_CULL_BLOCKS_H
#define VELA_RENDER_CULL_BLOCKS_H

#include <vela/cull.h>

#include "base/math/centered_box.h"

static inline void vela_box_blocks_store(vela_box_block *blocks, uint32_t index,
                                         vela_centered_box box)
{
    vela_box_block *block = &blocks[index / VELA_BLOCK_BOXES];
    uint32_t lane = index % VELA_BLOCK_BOXES;
    bool finite = isfinite(box.half_size.x + box.half_size.y + box.half_size.z);
    block->center[0][lane] = finite ? box.center.x : NAN;
    block->center[1][lane] = box.center.y;
    block->center[2][lane] = box.center.z;
    block->half_size[0][lane] = box.half_size.x;
    block->half_size[1][lane] = box.half_size.y;
    block->half_size[2][lane] = box.half_size.z;
}

#endif
