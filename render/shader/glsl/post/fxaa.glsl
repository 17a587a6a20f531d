// After Lottes's FXAA: finds the edge that a pixel lies on, walks to both ends of that step, and
// samples across the edge by as much as a straight line through the step would cover.

#pragma module fragment
#include "frame.glsl"

uniform sampler2D picture;

float brightness(vec2 uv)
{
    vec4 color = textureLod(picture, uv, 0.0);
    return dot(color.rgb, vec3(0.3, 0.59, 0.11)) * color.a;
}

// How many pixels away the step ends, and how the brightness between its two sides differs there.
vec2 walk(vec2 start, vec2 stride, float level, float contrast)
{
    vec2 end = vec2(0.0);
    for (int i = 0; i < 10 && abs(end.y) < 0.25 * contrast; i++) {
        end.x += i < 5 ? 1.0 : float(i - 3);
        end.y = brightness(start + stride * end.x) - level;
    }
    return end;
}

void smooth_edges(in vec2 uv, out vec4 fragment_color)
{
    vec2 texel = 1.0 / vec2(textureSize(picture, 0)), x = vec2(texel.x, 0.0), y = vec2(0.0, texel.y);
    float middle = brightness(uv);
    vec4 sides = vec4(brightness(uv - x), brightness(uv + x), brightness(uv - y), brightness(uv + y));
    // The threshold is of brightness as it is seen, which is near the root of the light.
    float high = sqrt(max(middle, max(max(sides.x, sides.y), max(sides.z, sides.w))));
    float low = sqrt(min(middle, min(min(sides.x, sides.y), min(sides.z, sides.w))));
    vec2 shift = vec2(0.0);
    if (high - low > max(0.04, 0.125 * high)) {
        vec4 corners = vec4(brightness(uv - x - y), brightness(uv + x - y), brightness(uv - x + y),
                            brightness(uv + x + y));
        vec3 columns = vec3(corners.x + corners.z - 2.0 * sides.x, sides.z + sides.w - 2.0 * middle,
                            corners.y + corners.w - 2.0 * sides.y);
        vec3 rows = vec3(corners.x + corners.y - 2.0 * sides.z, sides.x + sides.y - 2.0 * middle,
                         corners.z + corners.w - 2.0 * sides.w);
        bool level_edge = dot(abs(columns) - abs(rows), vec3(1.0, 2.0, 1.0)) >= 0.0;
        vec2 rises = (level_edge ? sides.zw : sides.xy) - middle, along = level_edge ? x : y;
        bool after = abs(rises.y) > abs(rises.x);
        float rise = after ? rises.y : rises.x;
        vec2 across = (level_edge ? y : x) * (after ? 1.0 : -1.0), start = uv + 0.5 * across;

        vec2 one = walk(start, along, middle + 0.5 * rise, abs(rise));
        vec2 other = walk(start, -along, middle + 0.5 * rise, abs(rise));
        vec2 nearer = one.x < other.x ? one : other;
        if (nearer.y * rise > 0.0)
            shift = across * (0.5 - (nearer.x - 0.5) / (one.x + other.x - 1.0));
    }
    // Colour is not premultiplied, so the two pixels are weighed by their alpha.
    vec4 own = textureLod(picture, uv, 0.0), beside = textureLod(picture, uv + sign(shift) * texel, 0.0);
    float share = length(shift / texel);
    vec4 mixed = mix(vec4(own.rgb, 1.0) * own.a, vec4(beside.rgb, 1.0) * beside.a, share);
    fragment_color = vela_overlay ? mix(own, beside, share) : vec4(mixed.rgb / max(mixed.a, 1e-6), mixed.a);
}
