// What reaches a point from each light, after its falloff and its shadow.
#include "light_list.glsl"
#include "shadows.glsl"

#ifdef CLUSTERED
pass layout(std430) restrict readonly buffer clusters {
    uint band_summaries[CLUSTER_BANDS * SUMMARY_WORDS];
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
    uint summaries_read, words_left, word, lights_left;
};

LightWalk walk_lights(vec3 eye_offset, vec3 normal)
{
    uvec3 bands = uvec3(0u);
#ifdef CLUSTERED
    vec4 clip = vela_eye_to_clip * vec4(eye_offset, 1.0);
    float depth = max(-dot(eye_offset, vela_back) - vela_light_depths.x, 0.0);
    vec3 place = vec3(clip.xy / clip.w * 0.5 + 0.5, sqrt(depth / vela_light_depths.y));
    uvec3 counts = uvec3(CLUSTER_COLUMNS, CLUSTER_COLUMNS, CLUSTER_SLICES);
    bands = min(uvec3(clamp(place, 0.0, 1.0) * vec3(counts)), counts - 1u);
    bands += uvec3(0u, 1u, 2u) * CLUSTER_COLUMNS;
#endif
    return LightWalk(vec3(0.0), vec3(0.0), eye_offset, normal, bands, 0u, 0u, 0u, 0u);
}

#ifdef CLUSTERED
uint candidate_words(uvec3 bands, uint summary)
{
    uvec3 at = bands * SUMMARY_WORDS + summary;
    return band_summaries[at.x] & band_summaries[at.y] & band_summaries[at.z];
}

uint candidate_lights(uvec3 bands, uint word)
{
    uvec3 at = bands * words_per_band() + word;
    return band_words[at.x] & band_words[at.y] & band_words[at.z];
}
#else
uint candidate_words(uvec3 bands, uint summary)
{
    return 0xffffffffu >> (32u - min(words_per_band() - 32u * summary, 32u));
}

uint candidate_lights(uvec3 bands, uint word)
{
    uint left = vela_light_count - vela_directional_light_count - 32u * word;
    return 0xffffffffu >> (32u - min(left, 32u));
}
#endif

uint take_lowest(inout uint bits)
{
    uint position = uint(findLSB(bits));
    bits &= bits - 1u;
    return position;
}

// The falloffs are those that KHR_lights_punctual recommends.
bool next_light(inout LightWalk walk)
{
    uint number = 0u;
    vec3 offset = vec3(0.0);
    float reach = 1.0;
    while (reach >= 1.0) {
        while (walk.lights_left == 0u) {
            while (walk.words_left == 0u && 32u * walk.summaries_read < words_per_band())
                walk.words_left = candidate_words(walk.bands, walk.summaries_read++);
            if (walk.words_left == 0u)
                return false;
            walk.word = 32u * (walk.summaries_read - 1u) + take_lowest(walk.words_left);
            walk.lights_left = candidate_lights(walk.bands, walk.word);
        }
        number = vela_directional_light_count + 32u * walk.word + take_lowest(walk.lights_left);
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
