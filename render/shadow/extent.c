#define VELA_KERNEL_FILE
#include "render/shadow/extent.h"

#include <math.h>

VELA_ALWAYS_INLINE vela_floats pick(vela_ints first, vela_floats a, vela_floats b)
{
    return (vela_floats)(((vela_ints)a & first) | ((vela_ints)b & ~first));
}

static float least(vela_floats values)
{
    float found = INFINITY;
    for (int lane = 0; lane < VELA_LANES; lane++)
        found = fminf(found, values[lane]);
    return found;
}

vela_extent VELA_KERNEL(vela_measure_extent)(const vela_box_block *blocks, uint32_t first,
                                             uint32_t end, vela_vec3 eye)
{
    const vela_floats zero = {0}, far = zero + INFINITY;
    const float from[3] = {eye.x, eye.y, eye.z};
    vela_floats low[3] = {far, far, far}, high[3] = {-far, -far, -far}, nearest = far;
    vela_ints lanes;
    for (int lane = 0; lane < VELA_LANES; lane++)
        lanes[lane] = lane;

    for (uint32_t box = first; box < end; box += VELA_LANES) {
        const vela_box_block *block = &blocks[box / VELA_BLOCK_BOXES];
        uint32_t lane = box % VELA_BLOCK_BOXES;
        vela_ints numbers = lanes + (int32_t)box;
        /* Object zero is no object, and NaN hides a box. */
        vela_ints counts = (numbers > 0) & (numbers < (int32_t)end) &
                           (vela_floats_load(&block->center[0][lane]) < far);
        vela_floats squared = zero;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            vela_floats center = vela_floats_load(&block->center[axis][lane]);
            vela_floats half_size = vela_floats_load(&block->half_size[axis][lane]);
            vela_floats start = center - half_size, stop = center + half_size;
            low[axis] = pick(counts & (start < low[axis]), start, low[axis]);
            high[axis] = pick(counts & (stop > high[axis]), stop, high[axis]);
            vela_floats gap = pick(start > from[axis], start - from[axis], zero) +
                              pick(stop < from[axis], from[axis] - stop, zero);
            squared += gap * gap;
        }
        nearest = pick(counts & (squared < nearest), squared, nearest);
    }
    return (vela_extent){{{least(low[0]), least(low[1]), least(low[2])},
                          {-least(-high[0]), -least(-high[1]), -least(-high[2])}},
                         least(nearest)};
}
