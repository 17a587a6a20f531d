/* A box as its centre and half its size, the form in which it is transformed and culled. These are
 * inline because a box that is passed in memory stalls behind every store before it. */
#ifndef VELA_BASE_MATH_CENTERED_BOX_H
#define VELA_BASE_MATH_CENTERED_BOX_H

#include <math.h>
#include <vela/math.h>

typedef struct vela_centered_box {
    vela_vec3 center; /* Its X is NaN if the box is empty. */
    vela_vec3 half_size;
} vela_centered_box;

static inline vela_centered_box vela_centered_box_of(vela_box box)
{
    vela_vec3 low = vela_vec3_scale(box.min, 0.5f), high = vela_vec3_scale(box.max, 0.5f);
    vela_centered_box centered = {vela_vec3_add(high, low), vela_vec3_subtract(high, low)};
    if (vela_box_is_empty(box))
        centered.center.x = NAN;
    return centered;
}

static inline float vela_reach_along(const float row[4], vela_vec3 half_size)
{
    return fabsf(row[0]) * half_size.x + fabsf(row[1]) * half_size.y + fabsf(row[2]) * half_size.z;
}

static inline vela_centered_box vela_centered_box_transform(vela_centered_box box,
                                                            const vela_affine *a)
{
    return (vela_centered_box){vela_affine_point(a, box.center),
                               {vela_reach_along(a->m[0], box.half_size),
                                vela_reach_along(a->m[1], box.half_size),
                                vela_reach_along(a->m[2], box.half_size)}};
}

#endif
