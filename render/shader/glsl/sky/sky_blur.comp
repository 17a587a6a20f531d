// Three levels of the sky as a GGX mirror shows it head on. Roughness rises evenly from level to
// level. Each ray reads a mipmap as wide as the gap to the next ray, so that few of them will do.
#include "cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly imageCube large;
layout(rgba16f) uniform writeonly imageCube medium;
layout(rgba16f) uniform writeonly imageCube small;
uniform samplerCube image;
frame uniform float vela_sky_side;      // Of the first level.
frame uniform float vela_sky_last_level;
frame uniform int vela_sky_rays;        // For the second level; each after it takes twice as many.
frame uniform float vela_sky_overlap;   // Mipmaps beyond that, to smooth out a sun.

vec4 blur(ivec3 texel, int side)
{
    const float pi = 3.14159265, golden_angle = 2.39996323;
    float level = round(log2(vela_sky_side / float(side)));
    float source_side = float(textureSize(image, 0).x);
    vec3 normal = normalize(cube_point(texel, side));
    if (level == 0.0)
        return textureLod(image, normal, log2(source_side / float(side)));

    // No texel lies on an axis, so this is never zero.
    vec3 across = normalize(cross(vec3(0.0, 1.0, 0.0), normal)), along = cross(normal, across);
    float alpha_squared = pow(level / vela_sky_last_level, 4.0);
    float texel_angle = 4.0 * pi / (6.0 * source_side * source_side);
    int count = vela_sky_rays << min(int(level) - 1, 3);
    vec4 sum = vec4(0.0);
    for (int i = 0; i < count; i++) {
        float share = (float(i) + 0.5) / float(count), angle = golden_angle * float(i);
        float facet = (1.0 - share) / (1.0 + (alpha_squared - 1.0) * share); // Its cosine, squared.
        float rise = 2.0 * facet - 1.0;
        if (rise <= 0.0)
            break;
        float spread = facet * (alpha_squared - 1.0) + 1.0;
        float ray_angle = 4.0 * pi * spread * spread / (alpha_squared * float(count));
        vec3 aside = (across * cos(angle) + along * sin(angle)) * sqrt(max(1.0 - rise * rise, 0.0));
        float mipmap = 0.5 * log2(ray_angle / texel_angle) + vela_sky_overlap;
        sum += vec4(textureLod(image, normal * rise + aside, mipmap).rgb, 1.0) * rise;
    }
    return sum / sum.a;
}

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    int side = imageSize(large).x;
    for (int level = 0; level < 3 && max(texel.x, texel.y) < side; level++, side /= 2) {
        vec4 light = blur(texel, side);
        if (level == 0)
            imageStore(large, texel, light);
        else if (level == 1)
            imageStore(medium, texel, light);
        else
            imageStore(small, texel, light);
    }
}
