// One group for each band of light_list.glsl, and one thread for each word.
#include "light_list.glsl"

layout(local_size_x = 32) in; // As SUMMARY_WORDS.

layout(std430) restrict writeonly buffer clusters {
    uint band_summaries[CLUSTER_BANDS * SUMMARY_WORDS];
    uint band_words[];
};

shared uint summary[SUMMARY_WORDS];

// It faces the bands that follow, and is scaled to give metres.
vec4 plane_before(uint axis, uint position)
{
    if (axis == 2u) {
        float share = float(position) / float(CLUSTER_SLICES);
        return -vec4(vela_back, vela_light_depths.x + vela_light_depths.y * share * share);
    }
    mat4 rows = transpose(vela_eye_to_clip);
    vec4 plane = rows[axis] - rows[3] * (2.0 * float(position) / float(CLUSTER_COLUMNS) - 1.0);
    return plane / length(plane.xyz);
}

void main()
{
    uint band = gl_WorkGroupID.x, axis = min(band / CLUSTER_COLUMNS, 2u), words = words_per_band();
    uint position = band - axis * CLUSTER_COLUMNS;
    uint last = (axis == 2u ? CLUSTER_SLICES : CLUSTER_COLUMNS) - 1u;
    // The outermost bands have no end.
    vec4 low = position > 0u ? plane_before(axis, position) : vec4(0.0);
    vec4 high = position < last ? -plane_before(axis, position + 1u) : vec4(0.0);
    summary[gl_LocalInvocationIndex] = 0u;
    memoryBarrierShared();
    barrier();

    for (uint word = gl_LocalInvocationIndex; word < words; word += gl_WorkGroupSize.x) {
        uint first = vela_directional_light_count + 32u * word, bits = 0u;
        for (uint i = first; i < min(first + 32u, vela_light_count); i++) {
            vec3 ahead = vela_lights[i].back * -vela_lights[i].ball_distance;
            vec4 center = vec4(vela_lights[i].position + ahead, 1.0);
            if (min(dot(low, center), dot(high, center)) >= -vela_lights[i].ball_radius)
                bits |= 1u << (i - first);
        }
        band_words[band * words + word] = bits;
        if (bits != 0u)
            atomicOr(summary[word / 32u], 1u << word % 32u);
    }
    memoryBarrierShared();
    barrier();
    band_summaries[band * SUMMARY_WORDS + gl_LocalInvocationIndex] = summary[gl_LocalInvocationIndex];
}
