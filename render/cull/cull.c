#include "render/cull/blocks.h"
#include "render/cull/kernel.h"

void vela_box_blocks_set(vela_box_block *blocks, uint32_t index, vela_box box)
{
    vela_box_blocks_store(blocks, index, vela_centered_box_of(box));
}

uint32_t vela_cull_boxes(const vela_frustum *frustum, const vela_box_block *blocks, uint32_t first,
                         uint32_t end, uint32_t *visible)
{
    vela_simd_level level = vela_simd_best();
    return VELA_KERNEL_FOR(vela_cull, level)(frustum, blocks, first, end, visible);
}
