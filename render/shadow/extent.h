/* How far a scene reaches, which is what cascades are fitted to. */
#ifndef VELA_RENDER_SHADOW_EXTENT_H
#define VELA_RENDER_SHADOW_EXTENT_H

#include <vela/cull.h>

#include "base/simd.h"

typedef struct vela_extent {
    vela_box bounds;
    float nearest_squared; /* From the eye to any box. */
} vela_extent;

/* Of boxes [first, end), of which the first begins a block. Hidden ones do not count. */
typedef vela_extent vela_extent_kernel(const vela_box_block *blocks, uint32_t first, uint32_t end,
                                       vela_vec3 eye);
VELA_KERNEL_DECLARE(vela_extent_kernel, vela_measure_extent);

#endif
