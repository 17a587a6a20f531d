#include "render/cull/kernel.h"

#include <math.h>

void vela_box_blocks_set(vela_box_block *blocks, uint32_t index, vela_box box)
{
    vela_vec3 low = vela_vec3_scale(box.min, 0.5f), high = vela_vec3_scale(box.max, 0.5f);
    vela_vec3 center = vela_vec3_add(high, low), half_size = vela_vec3_subtract(high, low);
    if (vela_box_is_empty(box) || !isfinite(half_size.x + half_size.y + half_size.z))
        center.x = NAN;

    vela_box_block *block = &blocks[index / VELA_BLOCK_BOXES];
    uint32_t lane = index % VELA_BLOCK_BOXES;
    block->center[0][lane] = center.x;
    block->center[1][lane] = center.y;
    block->center[2][lane] = center.z;
    block->half_size[0][lane] = half_size.x;
    block->half_size[1][lane] = half_size.y;
    block->half_size[2][lane] = half_size.z;
}

uint32_t vela_cull_boxes(const vela_frustum *frustum, const vela_box_block *blocks, uint32_t first,
                         uint32_t end, uint32_t *visible)
{
    vela_simd_level level = vela_simd_best();
    return VELA_KERNEL_FOR(vela_cull, level)(frustum, blocks, first, end, visible);
}
