/* What a camera sees, as planes. Any thread. */
#ifndef VELA_FRUSTUM_H
#define VELA_FRUSTUM_H

#include <vela/math.h>

VELA_BEGIN_DECLARATIONS

/* A point is inside if x * plane.x + y * plane.y + z * plane.z + plane.w >= 0 for every plane. */
typedef struct vela_frustum {
    vela_vec4 planes[6];
} vela_frustum;

/* Which depths a projection gives to what it sees. Either end may be the near one. */
typedef enum vela_depth_range {
    VELA_DEPTH_MINUS_ONE_TO_ONE, /* OpenGL's default, and cglm's. */
    VELA_DEPTH_ZERO_TO_ONE,
} vela_depth_range;

/* What a matrix from world to clip space sees. The far plane may be at infinity. */
vela_frustum vela_frustum_from_matrix(const vela_mat4 *matrix, vela_depth_range depth);

VELA_END_DECLARATIONS

#endif
