#include "quads.glsl"
#include "quad_textures.glsl"
#include "quad_lights.glsl"

uniform sampler2D quad_glyphs;
out vec4 result;

#ifdef QUAD_DETAILS
// Negative inside. `point` is from the middle, and the corners go clockwise from the top left.
float box_distance(vec2 point, vec2 half_size, vec4 corners)
{
    vec2 pair = point.y < 0.0 ? corners.xy : corners.wz;
    float radius = point.x < 0.0 ? pair.x : pair.y;
    vec2 beyond = abs(point) - half_size + radius;
    return min(max(beyond.x, beyond.y), 0.0) + length(max(beyond, 0.0)) - radius;
}

float coverage(float outside, float pixel)
{
    return clamp(0.5 - outside / pixel, 0.0, 1.0);
}

// Along one axis: the texel for a point of a nine-slice, and the first and last of its slice.
// Borders that do not fit shrink together.
vec3 slice(float point, float size, float texels, vec2 borders, out float rate)
{
    borders *= min(texels / max(borders.x + borders.y, 1e-6), 1.0);
    float scale = min(finish.y, size / max(borders.x + borders.y, 1e-6));
    vec2 drawn = borders * scale;
    rate = 1.0 / scale;
    if (point < drawn.x)
        return vec3(point * rate, 0.0, borders.x);
    if (point > size - drawn.y)
        return vec3(texels - (size - point) * rate, texels - borders.y, texels);
    rate = (texels - borders.x - borders.y) / max(size - drawn.x - drawn.y, 1e-6);
    return vec3(borders.x + (point - drawn.x) * rate, borders.x, texels - borders.y);
}

// Blending is linear, which alone would make dark text thin and light text bold.
float ink(float covered)
{
    float lightness = sqrt(min(dot(color.rgb, vec3(0.25, 0.65, 0.1)), 1.0));
    return mix(1.0 - pow(max(1.0 - covered, 0.0), 1.8), pow(covered, 1.5), lightness);
}
#endif

void main()
{
    vec2 step_x = dFdx(share), step_y = dFdy(share);
    vec2 steps = sqrt(step_x * step_x + step_y * step_y); // Shares of the quad in a pixel.
    vec2 at = source.xy + share * source.zw, span = steps * abs(source.zw);
    vec4 region = source;

#ifdef QUAD_DETAILS
    float place_pixel = max(length(dFdx(place)), 1e-12);
    bool shaped = extent.x > 0.0;
    vec2 outer = extent.xy + 2.0 * extent.z, point = share * outer - extent.z;
    vec2 pixel = steps * outer;
    if (shaped) {
        vec2 rate = abs(source.zw) / extent.xy;
        at = source.xy + point / extent.xy * source.zw;
        if (slices != vec4(0.0)) {
            vec2 within = clamp(point, vec2(0.0), extent.xy), way = sign(source.zw);
            vec3 x = slice(within.x, extent.x, abs(source.z), slices.xz, rate.x);
            vec3 y = slice(within.y, extent.y, abs(source.w), slices.yw, rate.y);
            at = source.xy + vec2(x.x, y.x) * way;
            region = vec4(source.xy + vec2(x.y, y.y) * way, vec2(x.z - x.y, y.z - y.y) * way);
        }
        span = pixel * rate;
    }
#endif

    bool pixelated = (traits & PIXELATED) != 0u;
    uint slot = (traits >> 24) & 15u;
    result = sample_slot(slot, at, region, span, pixelated);
    if ((straight_slots >> slot & 1u) != 0u)
        result = premultiplied(result);
    result *= premultiplied(color);

#ifdef QUAD_LIGHTS
    if ((traits & LIT) != 0u) {
        vec3 normal = vec3(0.0);
        if ((traits >> 28) != 0u) {
            vec4 texel = sample_slot(traits >> 28, at, region, span, pixelated);
            vec2 tilt = texel.a > 0.0 ? texel.xy * 2.0 - 1.0 : vec2(0.0);
            normal = vec3(normal_axes.xy * tilt.x + normal_axes.zw * tilt.y,
                          sqrt(max(1.0 - dot(tilt, tilt), 1e-4)));
        }
        result.rgb *= light_at(place, normal);
    }
#endif

#ifdef QUAD_DETAILS
    if ((traits & LINE) != 0u) {
        result *= coverage(abs(share.x / share.y) - source.x, 1.0);
        result.rgb = min(result.rgb / vela_exposure, 60000.0); // To show by day and by night.
    } else if ((traits & GLYPH) != 0u) {
        float level = log2(max(max(span.x, span.y), 1.0));
        result *= ink(textureLod(quad_glyphs, at / vec2(textureSize(quad_glyphs, 0)), level).r);
    } else if (extent.z > 0.0) {
        float outside = box_distance(point - 0.5 * extent.xy, 0.5 * extent.xy, radii);
        float width = 0.5 * (pixel.x + pixel.y);
        float whole = finish.x > 0.5 * width ? 1.0 - smoothstep(-finish.x, finish.x, outside)
                                             : coverage(outside, width);
        // The border lies over the fill, as in CSS.
        float rim = extent.w > 0.0 ? max(whole - coverage(outside + extent.w, width), 0.0) : 0.0;
        vec4 border = premultiplied(border_color) * rim;
        result = border + result * (whole - border.a);
    }
    if (any(lessThan(place, clip.xy)) || any(greaterThanEqual(place, clip.zw)))
        result = vec4(0.0);
    if (finish.z > 0.0)
        result *= coverage(box_distance(place - 0.5 * (round_clip.xy + round_clip.zw),
                                        0.5 * (round_clip.zw - round_clip.xy), vec4(finish.z)),
                           place_pixel);
#endif
    if ((traits & ADDITIVE) != 0u)
        result.a = 0.0;
}
