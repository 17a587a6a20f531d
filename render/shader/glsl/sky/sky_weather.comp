// The default sky: a hazy day over pale ground, with too little colour to tint a model. It turns to
// dusk and to night as the sun sets. The sun's own light is left to a directional light.
#include "cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly imageCube image;
frame uniform vec4 vela_sun; // Towards it, and whether its disc shows.

// Bright patches give mirrors something to show; those on the ground are for upright ones.
vec3 add_patch(vec3 light, vec3 ray, vec3 centre, float edge, vec3 color)
{
    return mix(light, color, smoothstep(edge, 1.0, dot(ray, centre)));
}

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec3 ray = normalize(cube_point(texel, imageSize(image).x)), sun = vela_sun.xyz;
    float dusk = 1.0 - smoothstep(0.02, 0.35, sun.y), day = smoothstep(-0.25, 0.1, sun.y);
    float nearness = dot(ray, sun), sunward = clamp(0.5 + 0.5 * nearness, 0.0, 1.0);

    vec3 evening = mix(vec3(0.5, 0.47, 0.62), vec3(1.3, 0.62, 0.26), sunward * sunward * sunward);
    vec3 haze = mix(vec3(0.74, 0.79, 0.86), evening, dusk);
    vec3 zenith = mix(vec3(0.2, 0.34, 0.64), vec3(0.11, 0.17, 0.4), dusk);
    vec3 ground = mix(vec3(0.17, 0.175, 0.19), vec3(0.11, 0.1, 0.11), dusk);
    vec3 light = mix(haze, ray.y < 0.0 ? ground : zenith, smoothstep(0.0, 1.0, sqrt(abs(ray.y))));

    vec3 cloud = mix(vec3(1.0, 0.96, 0.9), vec3(0.5, 0.36, 0.33), dusk);
    light = add_patch(light, ray, vec3(0.72, 0.5, 0.48), 0.93, 1.6 * cloud);
    light = add_patch(light, ray, vec3(-0.86, 0.42, -0.29), 0.94, 1.4 * cloud);
    light = add_patch(light, ray, vec3(0.3, 0.72, -0.626), 0.95, 1.5 * cloud);
    light = add_patch(light, ray, vec3(-0.1, 0.3, 0.949), 0.96, 1.3 * cloud);
    light = add_patch(light, ray, vec3(-0.6, -0.33, 0.729), 0.93, 1.2 * cloud);
    light = add_patch(light, ray, vec3(0.93, -0.3, 0.212), 0.96, 0.9 * cloud);

    float glow = mix(smoothstep(0.88, 1.02, nearness), pow(max(nearness, 0.0), 150.0), dusk);
    light = mix(light, mix(vec3(2.2, 2.05, 1.8), vec3(2.0, 1.1, 0.42), dusk),
                glow * smoothstep(-0.04, 0.01, ray.y));
    vec3 night = vec3(0.012, 0.018, 0.04) * (ray.y < 0.0 ? 1.0 + 0.7 * ray.y : 1.0 - 0.5 * ray.y);
    imageStore(image, texel, storable(mix(night, light, day)));
}
