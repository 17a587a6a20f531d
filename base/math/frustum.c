#include <vela/frustum.h>

/* The plane on which `w_factor` times clip w, plus `factor` times another clip coordinate, is 0. */
static vela_vec4 clip_plane(const vela_mat4 *matrix, float w_factor, int row, float factor)
{
    float p[4];
    for (int column = 0; column < 4; column++)
        p[column] = w_factor * matrix->m[column][3] + factor * matrix->m[column][row];
    float length = vela_vec3_length((vela_vec3){p[0], p[1], p[2]});
    float scale = length > 0 ? 1 / length : 1; /* A plane at infinity has no normal. */
    return (vela_vec4){p[0] * scale, p[1] * scale, p[2] * scale, p[3] * scale};
}

vela_frustum vela_frustum_from_matrix(const vela_mat4 *matrix, vela_depth_range depth)
{
    return (vela_frustum){{
        clip_plane(matrix, 1, 0, 1),
        clip_plane(matrix, 1, 0, -1),
        clip_plane(matrix, 1, 1, 1),
        clip_plane(matrix, 1, 1, -1),
        clip_plane(matrix, depth == VELA_DEPTH_ZERO_TO_ONE ? 0 : 1, 2, 1),
        clip_plane(matrix, 1, 2, -1),
    }};
}
