/* Random transforms, and comparing them. */
#ifndef VELA_TESTS_TRANSFORMS_H
#define VELA_TESTS_TRANSFORMS_H

#include "tests/support/test.h"

#include <math.h>
#include <vela/math.h>

static inline vela_vec3 random_vec3(uint64_t *random, float low, float high)
{
    vela_vec3 v;
    v.x = random_between(random, low, high);
    v.y = random_between(random, low, high);
    v.z = random_between(random, low, high);
    return v;
}

static inline vela_transform random_transform(uint64_t *random)
{
    vela_transform transform = {.position = random_vec3(random, -2, 2)};
    vela_vec3 axis = random_vec3(random, -1, 1);
    transform.rotation = vela_quat_axis_angle(axis, random_between(random, -4, 4));
    transform.scale = random_vec3(random, 0.9f, 1.1f);
    transform.scale.y *= random_below(random, 8) ? 1 : -1;
    return transform;
}

static inline void assert_vec3_near(vela_vec3 actual, vela_vec3 expected, float tolerance)
{
    float distance = vela_vec3_length(vela_vec3_subtract(actual, expected));
    if (!(distance <= tolerance * (1 + vela_vec3_length(expected))))
        fail_msg("(%g, %g, %g) is not (%g, %g, %g)", actual.x, actual.y, actual.z, expected.x,
                 expected.y, expected.z);
}

static inline void assert_affine_near(vela_affine actual, vela_affine expected, float tolerance)
{
    for (int column = 0; column < 4; column++)
        assert_vec3_near(vela_affine_column(&actual, column), vela_affine_column(&expected, column),
                         tolerance);
}

#endif
