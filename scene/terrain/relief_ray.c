/* Takes a ray down the pyramid of a relief. */
#include "scene/terrain/relief.h"

#include <math.h>

/* Rounding must not let a ray miss a box that it grazes. */
#define WIDENING (1 + 0x1p-20f)

/* A ray that lies in a face gives NaN on that axis, which the comparisons pass over. */
static bool meets(vela_box box, const float origin[3], const float inverse[3], float reach)
{
    float sides[2][3], from = 0;
    memcpy(sides, &box, sizeof sides);
    for (int axis = 0; axis < 3; axis++) {
        int near = inverse[axis] < 0;
        float in = (sides[near][axis] - origin[axis]) * inverse[axis];
        float out = (sides[1 - near][axis] - origin[axis]) * inverse[axis];
        from = VELA_MAX(in, from);
        reach = VELA_MIN(out, reach);
    }
    return from <= reach * WIDENING && from < INFINITY;
}

static vela_vec3 corner_at(const vela_relief *relief, uint32_t x, uint32_t z)
{
    return (vela_vec3){(float)x, vela_relief_sample(relief, x, z), (float)z};
}

float vela_relief_cast(const vela_relief *relief, vela_vec3 origin, vela_vec3 direction,
                       float reach, vela_relief_hit_function *test, void *user)
{
    const float start[] = {origin.x, origin.y, origin.z};
    const float inverse[] = {1 / direction.x, 1 / direction.y, 1 / direction.z};
    uint32_t nearest_corner = (direction.x < 0) + 2 * (direction.z < 0);
    vela_square stack[3 * VELA_TIERS + 1] = {{relief->top}};
    for (uint32_t depth = 1; depth && reach >= 0;) {
        vela_square square = stack[--depth];
        if (!vela_relief_has(relief, square) ||
            !meets(vela_relief_box(relief, square), start, inverse, reach))
            continue;
        for (uint32_t corner = 4; square.tier && corner--;)
            stack[depth++] = vela_square_child(square, corner ^ nearest_corner);
        if (square.tier)
            continue;
        uint32_t x = square.x, z = square.z, number = 2 * (z * relief->columns + x);
        vela_vec3 first = corner_at(relief, x, z), last = corner_at(relief, x + 1, z + 1);
        reach = test(user, (vela_vec3[]){first, corner_at(relief, x, z + 1), last}, number, reach);
        reach =
            test(user, (vela_vec3[]){first, last, corner_at(relief, x + 1, z)}, number + 1, reach);
    }
    return reach;
}
