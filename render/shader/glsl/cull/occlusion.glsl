// Tests boxes against the depth pyramid, whose texels hold the farthest depth of what they cover.
// Those of level N cover 2^(N+1) pixels on a side. Depth falls with distance.
#include "tables.glsl"

layout(std430) restrict readonly buffer Pyramid {
    float pyramid[];
};

// Every doubt is settled in favour of drawing: rounding, and the pixel that a line or a point may
// reach beyond its bounds.
bool is_hidden(vec3 center, vec3 half_size)
{
    vec3 reach = half_size * 1.001 + (abs(center) + abs(eye)) * 1e-6;
    vec4 middle = projection * vec4(center - eye, 1.0);
    vec3 low = vec3(1e30), high = vec3(-1e30);
    for (int corner = 0; corner < 8; corner++) {
        vec3 side = vec3(ivec3(corner, corner >> 1, corner >> 2) & 1) * 2.0 - 1.0;
        vec4 clip = middle + projection * vec4(side * reach, 0.0);
        if (clip.w <= 0.0 || clip.z >= clip.w)
            return false;
        low = min(low, clip.xyz / clip.w);
        high = max(high, clip.xyz / clip.w);
    }
    vec2 size = vec2(picture_size);
    ivec2 first = ivec2(clamp((low.xy * 0.5 + 0.5) * size - 1.25, vec2(0.0), size - 1.0));
    ivec2 last = ivec2(clamp((high.xy * 0.5 + 0.5) * size + 1.25, vec2(0.0), size - 1.0));
    // At most five texels each way.
    int level = clamp(findMSB(max(last.x - first.x, last.y - first.y)) - 2, 0, pyramid_levels - 1);
    int width = ((picture_size.x - 1) >> (level + 1)) + 1;
    first >>= level + 1;
    last >>= level + 1;
    float nearest = high.z * 1.0001;
    for (int y = first.y; y <= last.y; y++)
        for (int x = first.x; x <= last.x; x++)
            if (pyramid[pyramid_starts[level] + uint(y * width + x)] <= nearest)
                return false;
    return true;
}

// The early phase draws what was not hidden last time. The late one tests everything against the
// depth which that left, and draws the rest of what shows. So the past decides only when a thing is
// drawn, and never whether it is.
bool is_due(vec3 center, vec3 half_size, inout bool hidden)
{
    if (phase != PHASE_LATE)
        return phase != PHASE_EARLY || !hidden;
    bool held_back = hidden;
    hidden = is_hidden(center, half_size);
    return held_back && !hidden;
}
