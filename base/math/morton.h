/* The Morton curve, along which neighbours in a list tend to be neighbours in space. */
#ifndef VELA_BASE_MATH_MORTON_H
#define VELA_BASE_MATH_MORTON_H

#include <vela/math.h>

#include "base/memory.h"

/* Puts two zeroes before each of ten bits. */
static inline uint32_t vela_morton_spread(uint32_t bits)
{
    bits = (bits | bits << 16) & 0x030000ff;
    bits = (bits | bits << 8) & 0x0300f00f;
    bits = (bits | bits << 4) & 0x030c30c3;
    return (bits | bits << 2) & 0x09249249;
}

/* Thirty bits for a point's place in a box. Cells are cubes, so a flat box is not cut into slices.
 */
static inline uint32_t vela_morton_code(const vela_box *box, vela_vec3 point)
{
    vela_vec3 sides = vela_vec3_subtract(box->max, box->min);
    vela_vec3 cell = vela_vec3_scale(vela_vec3_subtract(point, box->min),
                                     1023 / VELA_MAX(sides.x, VELA_MAX(sides.y, sides.z)));
    const float places[] = {cell.x, cell.y, cell.z};
    uint32_t code = 0;
    for (int axis = 0; axis < 3; axis++)
        if (places[axis] > 0 && places[axis] < 1024)
            code |= vela_morton_spread((uint32_t)places[axis]) << axis;
    return code;
}

#endif
