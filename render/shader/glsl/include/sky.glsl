#include "frame.glsl"

frame uniform samplerCube vela_sky;

vec3 sky_radiance(vec3 direction, float roughness)
{
    const float last_level = 5.0; // As in render/gl/view/sky.c. Asking would cost a fetch.
    return textureLod(vela_sky, direction, roughness * last_level).rgb;
}

// What a white diffuse surface gives back.
vec3 sky_irradiance(vec3 n)
{
    vec4 sum = vela_harmonics[0] + vela_harmonics[1] * n.x + vela_harmonics[2] * n.y +
               vela_harmonics[3] * n.z + vela_harmonics[4] * (n.x * n.y) +
               vela_harmonics[5] * (n.y * n.z) + vela_harmonics[6] * (n.z * n.x) +
               vela_harmonics[7] * (n.x * n.x - n.y * n.y) +
               vela_harmonics[8] * (3.0 * n.z * n.z - 1.0);
    return max(sum.rgb, 0.0) + vela_spot_light.rgb * max(dot(n, vela_spot_direction.xyz), 0.0);
}
