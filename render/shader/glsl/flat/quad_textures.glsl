// The textures of a batch of quads.
uniform sampler2D quad_texture1;
uniform sampler2D quad_texture2;
uniform sampler2D quad_texture3;
uniform sampler2D quad_texture4;
uniform sampler2D quad_texture5;
uniform sampler2D quad_texture6;
uniform sampler2D quad_texture7;
uniform sampler2D quad_texture8;
layout(location = 8) uniform uint straight_slots; // A bit for each that is not premultiplied.

vec4 premultiplied(vec4 straight)
{
    return vec4(straight.rgb * straight.a, straight.a);
}

// `at` and `region` are in texels, and `span` is how many a pixel covers.
vec4 sample_region(sampler2D image, vec2 at, vec4 region, vec2 span, bool pixelated)
{
    vec2 low = min(region.xy, region.xy + region.zw), high = low + abs(region.zw), inset = vec2(0.5);
    float widest = max(span.x, span.y), level = 0.0;
    if (widest > 1.25) {
        inset = min(vec2(0.5 * widest), 0.5 * abs(region.zw));
        level = log2(widest);
    } else if (pixelated) { // Only the pixel that an edge crosses is mixed.
        vec2 edge = round(at);
        at = edge + clamp((at - edge) / clamp(span, 1e-5, 1.0), -0.5, 0.5);
    }
    at = min(max(at, low + inset), high - inset);
    return textureLod(image, at / vec2(textureSize(image, 0)), level);
}

// Slot zero is white.
vec4 sample_slot(uint slot, vec2 at, vec4 region, vec2 span, bool pixelated)
{
    switch (slot) {
    case 1u: return sample_region(quad_texture1, at, region, span, pixelated);
#ifdef QUAD_TEXTURES
    case 2u: return sample_region(quad_texture2, at, region, span, pixelated);
    case 3u: return sample_region(quad_texture3, at, region, span, pixelated);
    case 4u: return sample_region(quad_texture4, at, region, span, pixelated);
    case 5u: return sample_region(quad_texture5, at, region, span, pixelated);
    case 6u: return sample_region(quad_texture6, at, region, span, pixelated);
    case 7u: return sample_region(quad_texture7, at, region, span, pixelated);
    case 8u: return sample_region(quad_texture8, at, region, span, pixelated);
#endif
    }
    return vec4(1.0);
}
