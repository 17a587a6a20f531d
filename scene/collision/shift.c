/* How an obstacle has moved since the last step. */
#include "base/math/flat.h"
#include "scene/collision/collision.h"

bool vela_solid_has_moved(const vela_collision *collision, const vela_solid *solid)
{
    return solid->role == VELA_ROLE_OBSTACLE && solid->moved_before == collision->step;
}

vela_vec3 vela_solid_shift(const vela_solid *solid, vela_vec3 point, float *turn)
{
    vela_affine now = solid->body.world, before = solid->previous, inverse;
    if (vela_affine_thicken(&before, 1))
        vela_affine_thicken(&now, 1);
    if (!vela_affine_invert(&before, &inverse))
        return (vela_vec3){0};
    vela_affine change;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++)
            change.m[row][column] = now.m[row][column] - before.m[row][column];
    vela_vec3 offset = vela_vec3_subtract(point, vela_affine_column(&before, 3));
    vela_vec3 shift = vela_affine_point(&change, vela_affine_direction(&inverse, offset));
    if (!isfinite(shift.x + shift.y + shift.z))
        return (vela_vec3){0};
    vela_vec3 swing = vela_affine_direction(&change, vela_affine_column(&inverse, 0));
    if (turn)
        *turn = atan2f(-swing.z, 1 + swing.x);
    return shift;
}
