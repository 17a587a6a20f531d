/* Transforms that a scale of zero has flattened, and that therefore have no inverse. */
#ifndef VELA_BASE_MATH_FLAT_H
#define VELA_BASE_MATH_FLAT_H

#include <math.h>
#include <vela/math.h>

/* If `a` flattens space into a plane, makes the direction that it lost stand `thickness` out of
 * that plane, and returns true. */
static inline bool vela_affine_thicken(vela_affine *a, float thickness)
{
    if (vela_affine_invert(a, &(vela_affine){0}))
        return false;
    /* The cofactors are the plane's normal times that direction. */
    vela_vec3 cofactors[3];
    float square = 0;
    for (int i = 0; i < 3; i++) {
        cofactors[i] =
            vela_vec3_cross(vela_affine_column(a, (i + 1) % 3), vela_affine_column(a, (i + 2) % 3));
        square += vela_vec3_dot(cofactors[i], cofactors[i]);
    }
    if (!isnormal(square))
        return false;
    for (int i = 0; i < 3; i++) {
        vela_vec3 extra = vela_vec3_scale(cofactors[i], thickness / sqrtf(square));
        a->m[0][i] += extra.x;
        a->m[1][i] += extra.y;
        a->m[2][i] += extra.z;
    }
    return true;
}

#endif
