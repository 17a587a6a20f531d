// The light that a white diffuse surface gives back, as factors of the terms in sky_irradiance.
#include "cube.glsl"

layout(local_size_x = 9) in;
uniform samplerCube image;
layout(std430) restrict writeonly buffer Harmonics {
    vec4 factors[9];
};

void main()
{
    // One over the mean square of each term, times what a cosine lobe leaves of its band.
    const float scales[9] = float[](1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.9375, 0.3125);
    const int side = 16;
    float level = log2(float(textureSize(image, 0).x / side));
    uint own = gl_LocalInvocationID.x;
    vec4 sum = vec4(0.0);
    for (int i = 0; i < 6 * side * side; i++) {
        vec3 point = cube_point(ivec3(i % side, i / side % side, i / (side * side)), side);
        float nearness = inversesqrt(dot(point, point));
        vec3 n = point * nearness;
        float terms[9] = float[](1.0, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x,
                                 n.x * n.x - n.y * n.y, 3.0 * n.z * n.z - 1.0);
        sum += vec4(textureLod(image, n, level).rgb * terms[own], 1.0) *
               (nearness * nearness * nearness);
    }
    factors[own] = vec4(sum.rgb * scales[own] / sum.a, 0.0);
}
