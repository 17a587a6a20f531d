// A level sea. It is opaque, and learns its depth from the island's height map, so it needs no copy
// of the picture and hides the sea bed from the rasterizer.
#include <vela/frame.glsl>

#pragma module fragment
#include <vela/lights.glsl>
#include <vela/surroundings.glsl>

material uniform sampler2D sea_floor;
material uniform sampler2D sea_ripples;

// As the terrain in levels/ground.usda, whose first and last vertices are the middles of texels.
const float MAP_SIDE = 176.5, MAP_FLOOR = -4.0, MAP_RANGE = 20.0;
const vec2 MAP_MIDDLE = vec2(24.0, -24.0);

const vec3 WET_SAND = vec3(0.52, 0.5, 0.3), SHALLOWS = vec3(0.07, 0.47, 0.43);
const vec3 DEEPS = vec3(0.015, 0.14, 0.25), FOAM = vec3(0.95);

vec3 ripples_at(vec2 place)
{
    vec2 askew = mat2(0.8, 0.6, -0.6, 0.8) * place;
    return texture(sea_ripples, place / 23.0 + vela_time * vec2(0.012, 0.005)).rgb +
           texture(sea_ripples, askew / 9.0 - vela_time * vec2(0.016, 0.021)).rgb - 1.0;
}

float foam_at(float depth, float ripple)
{
    float ragged = depth + 0.16 * ripple;
    float edge = 1.0 - smoothstep(0.09, 0.13, ragged + 0.05 * sin(vela_time * 1.1));
    float crest = smoothstep(0.78, 0.92, sin(ragged * 11.0 + vela_time * 1.1));
    return max(edge, 0.7 * crest * (1.0 - smoothstep(0.2, 1.1, ragged)));
}

void shade_sea(in vec3 world_position, in vec3 eye_offset, out vec3 radiance)
{
    vec2 place = world_position.xz;
    vec2 on_map = (place - MAP_MIDDLE) / MAP_SIDE + 0.5;
    float depth = -MAP_FLOOR - MAP_RANGE * textureLod(sea_floor, on_map, 0.0).r;
    vec3 ripples = ripples_at(place);
    float foam = foam_at(depth, ripples.z);
    vec3 color = mix(WET_SAND, SHALLOWS, smoothstep(0.0, 0.9, depth));
    color = mix(color, DEEPS, smoothstep(0.6, 3.8, depth + 0.3 * ripples.z));

    const vec3 up = vec3(0.0, 1.0, 0.0);
    vec3 normal = normalize(vec3(-0.22 * ripples.x, 1.0, -0.22 * ripples.y));
    vec3 ray = normalize(eye_offset), mirrored = reflect(ray, normal);
    mirrored.y = abs(mirrored.y);

    vec3 light = diffuse_surroundings(up), glitter = vec3(0.0);
    for (uint i = 0u; i < vela_directional_light_count; i++) {
        vec3 sun = directional_light(i, eye_offset, up), to_sun = vela_lights[i].back;
        light += sun * max(dot(normal, to_sun), 0.0) / 3.14159;
        glitter += sun * 0.35 * smoothstep(0.988, 0.997, dot(mirrored, to_sun));
    }
    float fresnel = 0.04 + 0.7 * pow(clamp(1.0 + dot(ray, normal), 0.0, 1.0), 5.0);
    vec3 water = mix(color * light, surroundings_along(mirrored, 0.1), fresnel) + glitter;
    radiance = mix(water, FOAM * light, foam);
}
