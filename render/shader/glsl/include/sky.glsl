#include "frame.glsl"

layout(binding = VELA_SKY_TEXTURE) uniform samplerCube sky_texture;

vec3 sky_radiance(vec3 direction, float roughness)
{
    float level = roughness * float(textureQueryLevels(sky_texture) - 1);
    return textureLod(sky_texture, direction, level).rgb;
}

// What a white diffuse surface gives back.
vec3 sky_irradiance(vec3 n)
{
    return frame.ambient[0] + frame.ambient[1] * n.x + frame.ambient[2] * n.y +
           frame.ambient[3] * n.z + frame.ambient[4] * (n.x * n.y) +
           frame.ambient[5] * (n.y * n.z) + frame.ambient[6] * (n.z * n.x) +
           frame.ambient[7] * (n.x * n.x - n.y * n.y) + frame.ambient[8] * (3.0 * n.z * n.z - 1.0);
}
