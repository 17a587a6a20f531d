#ifndef VELA_RENDER_CULL_KERNEL_H
#define VELA_RENDER_CULL_KERNEL_H

#include <vela/cull.h>

#include "base/simd.h"

/* As vela_cull_boxes. */
typedef uint32_t vela_cull_kernel(const vela_frustum *frustum, const vela_box_block *blocks,
                                  uint32_t first, uint32_t end, uint32_t *visible);
VELA_KERNEL_DECLARE(vela_cull_kernel, vela_cull);

#endif
