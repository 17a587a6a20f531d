// The default sky: a hazy day over pale ground, with too little colour to tint a model. It turns to
// dusk and to night as the sun sets. The sun's own light is left to a directional light.
#include "cube.glsl"

layout(local_size_x = 8, local_size_y = 8) in;
layout(rgba16f) uniform writeonly imageCube image;
frame uniform vec4 vela_sun; // Towards it, and whether its disc shows.

// Whole numbers, so that every device has the same clouds.
float random_at(ivec2 cell)
{
    uint bits = uint(cell.x) * 0x9e3779b1u + uint(cell.y) * 0x85ebca77u + 5u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 12)) * 0x297a2d39u;
    return float(bits >> 8) / 16777216.0;
}

float smooth_noise(vec2 point)
{
    ivec2 cell = ivec2(floor(point));
    vec2 share = smoothstep(0.0, 1.0, fract(point));
    return mix(mix(random_at(cell), random_at(cell + ivec2(1, 0)), share.x),
               mix(random_at(cell + ivec2(0, 1)), random_at(cell + ivec2(1, 1)), share.x), share.y);
}

// A layer overhead, which also gives mirrors something to show. It is lost in the haze before its
// detail gets finer than a texel.
float cloud_cover(vec3 ray)
{
    vec2 point = 2.2 * ray.xz / (abs(ray.y) + 0.25);
    float thickness = 0.0;
    for (float weight = 0.5; weight > 0.05; weight *= 0.5) {
        thickness += weight * smooth_noise(point);
        point = mat2(1.6, 1.2, -1.2, 1.6) * point + 7.3;
    }
    return smoothstep(0.43, 0.8, thickness) * smoothstep(0.08, 0.35, ray.y);
}

// Falls off smoothly, so that it has no rim.
float lobe(vec3 ray, vec3 centre, float sharpness)
{
    return exp(sharpness * (dot(ray, centre) - 1.0));
}

void main()
{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec3 ray = normalize(cube_point(texel, imageSize(image).x)), sun = vela_sun.xyz;
    float dusk = 1.0 - smoothstep(0.02, 0.35, sun.y), day = smoothstep(-0.25, 0.1, sun.y);
    float nearness = dot(ray, sun), sunward = clamp(0.5 + 0.5 * nearness, 0.0, 1.0);

    vec3 evening = mix(vec3(0.5, 0.47, 0.62), vec3(1.3, 0.62, 0.26), sunward * sunward * sunward);
    vec3 haze = mix(vec3(0.74, 0.79, 0.86), evening, dusk);
    vec3 zenith = mix(vec3(0.27, 0.4, 0.68), vec3(0.11, 0.17, 0.4), dusk);
    vec3 ground = mix(vec3(0.17, 0.175, 0.19), vec3(0.11, 0.1, 0.11), dusk);
    vec3 light = mix(haze, ray.y < 0.0 ? ground : zenith, smoothstep(0.0, 1.0, sqrt(abs(ray.y))));

    vec3 cloud = mix(vec3(1.0, 0.96, 0.9), vec3(0.5, 0.36, 0.33), dusk);
    light = mix(light, 1.45 * cloud, cloud_cover(ray));
    // Paler ground behind the default view, for upright mirrors to show.
    float pale = lobe(ray, vec3(-0.6, -0.33, 0.729), 25.0) + lobe(ray, vec3(0.93, -0.3, 0.212), 40.0);
    light = mix(light, 0.9 * cloud, min(pale, 1.0));

    float glow = mix(0.12, 0.02, dusk) * lobe(ray, sun, 14.0) +
                 mix(0.7, 0.98, dusk) * lobe(ray, sun, mix(700.0, 150.0, dusk));
    light = mix(light, mix(vec3(2.2, 2.05, 1.8), vec3(2.0, 1.1, 0.42), dusk),
                glow * smoothstep(-0.04, 0.01, ray.y));
    vec3 night = vec3(0.012, 0.018, 0.04) * (ray.y < 0.0 ? 1.0 + 0.7 * ray.y : 1.0 - 0.5 * ray.y);
    imageStore(image, texel, storable(mix(night, light, day)));
}
