// An instance for each particle, lit at its vertices.
#include "particle.glsl"
#include "surroundings.glsl"

layout(location = 0) in vec3 position; // As vela_channel.
layout(location = 1) in vec3 normal;
layout(location = 3) in vec4 color;
layout(location = 4) in vec2 uv0;
layout(location = 1) uniform vec4 tint;

out vec4 radiance;
out vec2 uv;
flat out vec3 haze;
flat out vec2 covers; // Whether it hides what is behind, and whether its texture's alpha counts.

void main()
{
    Particle particle = particles[particle_number(uint(gl_InstanceID))];
    mat2x3 two = unpack_axes(particle.axes);
    float size = max(length(two[0]), 1e-12);
    mat3 axes = mat3(two[0], two[1], cross(two[0], two[1]) / size);
    gl_Position = vela_eye_to_clip * vec4(particle.middle + axes * position, 1.0);

    radiance = unpack_halves(particle.tones.xy);
    if ((particle.flags & LIT) != 0u) {
#ifdef NORMALS
        vec3 facing = normalize(axes * normal + 1e-15);
#else
        vec3 facing = vela_back;
#endif
        vec3 to_light = unpackSnorm4x8(particle.light).xyz;
        float share = max(dot(facing, to_light), 0.0) + 0.25 * max(1.0 - length(to_light), 0.0);
        radiance.rgb = radiance.rgb * diffuse_surroundings(facing) +
                       unpack_halves(particle.tones.zw).rgb * share;
    }
    radiance *= tint;
#ifdef COLORS
    radiance *= color;
#endif
#ifdef BASE_COLOR_MAP
    uv = uv0;
#else
    uv = vec2(0.0);
#endif
    haze = unpack_halves(particle.haze).rgb;
    covers = vec2((particle.flags & ADDITIVE) == 0u, flock.z != 0u);
}
