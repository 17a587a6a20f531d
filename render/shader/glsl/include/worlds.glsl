// Where the instance is. For the vertex stage.
#include "frame.glsl"

instance layout(std430) restrict readonly buffer VelaWorlds {
    mat3x4 vela_worlds[]; // The rows of each vela_affine, so a vector goes on the left.
};

// For normals, which go on its left too. The cofactors are the inverse transpose times the
// determinant, of which only the sign matters, and they are there even if an axis is flattened.
mat3 vela_normal_rows(mat3 rows, out float handedness)
{
    mat3 cofactors =
        mat3(cross(rows[1], rows[2]), cross(rows[2], rows[0]), cross(rows[0], rows[1]));
    float volume = dot(rows[0], cofactors[0]);
    handedness = 1.0;
    if (volume >= 0.0)
        return cofactors;
    // Rounding must not turn a flattened node over. The renderer has the same rule for winding.
    vec3 squares = rows[0] * rows[0] + rows[1] * rows[1] + rows[2] * rows[2], axes = sqrt(squares);
    handedness = volume < -1e-6 * axes.x * axes.y * axes.z ? -1.0 : 1.0;
    return cofactors * handedness;
}
