// What reaches a point from each light, after its falloff and its shadow.
#include "light_list.glsl"
#include "shadows.glsl"

#ifdef CLUSTERED
pass layout(std430) restrict readonly buffer clusters {
    uvec2 band_spans[CLUSTER_BANDS]; // The first word with any bit set, and one past the last.
    uint band_words[];
};
#endif

bool vela_shadowed = true; // For a stage that learns it from each pixel.

vec3 directional_light(uint number, vec3 eye_offset, vec3 normal)
{
    uint shadow = vela_shadowed ? vela_lights[number].shadow : 0u;
    return vela_lights[number].color *
           sun_shadow(shadow, vela_lights[number].back, eye_offset, normal);
}

// Visits the point and spot lights that reach a point.
struct LightWalk {
    vec3 light, to_light; // Of the one at hand.
    vec3 eye_offset, normal;
    uvec3 bands;
    uint word, end_word, bits;
};

LightWalk walk_lights(vec3 eye_offset, vec3 normal)
{
    uvec3 bands = uvec3(0u);
    uvec2 span = uvec2(0u, words_per_band());
#ifdef CLUSTERED
    vec4 clip = vela_eye_to_clip * vec4(eye_offset, 1.0);
    float depth = max(-dot(eye_offset, vela_back) - vela_light_depths.x, 0.0);
    vec3 place = vec3(clip.xy / clip.w * 0.5 + 0.5, sqrt(depth / vela_light_depths.y));
    uvec3 counts = uvec3(CLUSTER_COLUMNS, CLUSTER_COLUMNS, CLUSTER_SLICES);
    bands = min(uvec3(clamp(place, 0.0, 1.0) * vec3(counts)), counts - 1u);
    bands += uvec3(0u, 1u, 2u) * CLUSTER_COLUMNS;
    span = band_spans[bands.z]; // Lights are sorted by depth, so this is short.
#endif
    return LightWalk(vec3(0.0), vec3(0.0), eye_offset, normal, bands * words_per_band(), span.x,
                     span.y, 0u);
}

uint candidates_in(uvec3 bands, uint word)
{
#ifdef CLUSTERED
    return band_words[bands.x + word] & band_words[bands.y + word] & band_words[bands.z + word];
#else
    uint left = vela_light_count - vela_directional_light_count - 32u * word;
    return 0xffffffffu >> (32u - min(left, 32u));
#endif
}

// The falloffs are those that KHR_lights_punctual recommends.
bool next_light(inout LightWalk walk)
{
    uint number = 0u;
    vec3 offset = vec3(0.0);
    float reach = 1.0;
    while (reach >= 1.0) {
        while (walk.bits == 0u && walk.word < walk.end_word)
            walk.bits = candidates_in(walk.bands, walk.word++);
        if (walk.bits == 0u)
            return false;
        number = vela_directional_light_count + 32u * (walk.word - 1u) + uint(findLSB(walk.bits));
        walk.bits &= walk.bits - 1u;
        offset = vela_lights[number].position - walk.eye_offset;
        reach = dot(offset, offset) * vela_lights[number].inverse_range_squared;
    }
    Light light = vela_lights[number];
    float distance_squared = max(dot(offset, offset), 1e-8);
    walk.to_light = offset * inversesqrt(distance_squared);
    float cone =
        clamp(dot(light.back, walk.to_light) * light.cone_scale + light.cone_offset, 0.0, 1.0);
    walk.light = light.color * ((1.0 - reach * reach) * cone * cone / distance_squared);
    if (vela_shadowed)
        walk.light *= local_shadow(light.shadow, light.position, walk.eye_offset, walk.normal);
    return true;
}
