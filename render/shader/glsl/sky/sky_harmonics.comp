// The light that a white diffuse surface gives back, as sky_irradiance reads it. Nine harmonics
// would draw a dark ring round a sun, so the brightest spot is taken out and kept as a lobe.
#include "cube.glsl"

layout(local_size_x = 9) in;
uniform samplerCube image;
layout(std430) restrict writeonly buffer Harmonics {
    vec4 mean, spot_direction, spot_light, factors[9];
};

const int SIDE = 16, TEXELS = 6 * SIDE * SIDE;

// Its light, and its share of the sphere up to a constant.
vec4 read_texel(int i, out vec3 direction)
{
    vec3 point = cube_point(ivec3(i % SIDE, i / SIDE % SIDE, i / (SIDE * SIDE)), SIDE);
    float nearness = inversesqrt(dot(point, point));
    direction = point * nearness;
    float level = log2(float(textureSize(image, 0).x / SIDE));
    return vec4(textureLod(image, direction, level).rgb, nearness * nearness * nearness);
}

void main()
{
    vec3 n;
    vec4 total = vec4(0.0), brightest = vec4(0.0);
    for (int i = 0; i < TEXELS; i++) {
        vec4 texel = read_texel(i, n);
        total += vec4(texel.rgb, 1.0) * texel.a;
        if (texel.r + texel.g + texel.b > brightest.w)
            brightest = vec4(n, texel.r + texel.g + texel.b);
    }

    // One over the mean square of each term, times what a cosine lobe leaves of its band.
    const float scales[9] = float[](1.0, 2.0, 2.0, 2.0, 3.75, 3.75, 3.75, 0.9375, 0.3125);
    uint own = gl_LocalInvocationID.x;
    vec3 usual = total.rgb / total.a, sum = vec3(0.0), spot = vec3(0.0), towards = vec3(0.0);
    for (int i = 0; i < TEXELS; i++) {
        vec4 texel = read_texel(i, n);
        vec3 excess = max(texel.rgb - 4.0 * usual, 0.0) * step(0.97, dot(n, brightest.xyz));
        float terms[9] = float[](1.0, n.x, n.y, n.z, n.x * n.y, n.y * n.z, n.z * n.x,
                                 n.x * n.x - n.y * n.y, 3.0 * n.z * n.z - 1.0);
        sum += (texel.rgb - excess) * (terms[own] * texel.a);
        spot += excess * texel.a;
        towards += n * ((excess.r + excess.g + excess.b) * texel.a);
    }
    factors[own] = vec4(sum * scales[own] / total.a, 0.0);
    if (own == 0u) {
        mean = vec4(usual, 1.0);
        spot_direction = vec4(towards * inversesqrt(max(dot(towards, towards), 1e-30)), 0.0);
        spot_light = vec4(4.0 * spot / total.a, 0.0);
    }
}
