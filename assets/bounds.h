/* Checks a primitive's indices and finds its bounds, in one pass over each array. */
#ifndef VELA_ASSETS_BOUNDS_H
#define VELA_ASSETS_BOUNDS_H

#include "base/simd.h"

#include <vela/content.h>

typedef enum vela_bounds_result {
    VELA_BOUNDS_FOUND,
    VELA_BOUNDS_BAD_INDEX,
    VELA_BOUNDS_NOT_FINITE,
} vela_bounds_result;

/* `index_count` counts the vertices if there are no indices. */
typedef vela_bounds_result vela_bounds_kernel(const vela_primitive *primitive, vela_box *bounds);
VELA_KERNEL_DECLARE(vela_bounds_kernel, vela_find_bounds);

#endif
