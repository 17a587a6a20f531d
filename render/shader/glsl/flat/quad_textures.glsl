// The textures of a batch of quads.
uniform sampler2D quad_texture1;
uniform sampler2D quad_texture2;
uniform sampler2D quad_texture3;
uniform sampler2D quad_texture4;
uniform sampler2D quad_texture5;
uniform sampler2D quad_texture6;
uniform sampler2D quad_texture7;
uniform sampler2D quad_texture8;

vec4 premultiplied(vec4 straight)
{
    return vec4(straight.rgb * straight.a, straight.a);
}

// `at` and `region` are in texels, and `span` is how many a pixel covers. Magnified texels are mixed
// after they are premultiplied, so that the colour of invisible ones leaves no fringe.
vec4 sample_region(sampler2D image, vec2 at, vec4 region, vec2 span, bool pixelated)
{
    vec2 size = vec2(textureSize(image, 0));
    vec2 low = min(region.xy, region.xy + region.zw), high = low + abs(region.zw);
    float widest = max(span.x, span.y);
    if (widest > 1.25) {
        vec2 inset = min(vec2(0.5 * widest), 0.5 * abs(region.zw));
        vec2 within = clamp(at, low + inset, max(high - inset, low + inset));
        return premultiplied(textureLod(image, within / size, log2(widest)));
    }
    at = min(max(at, low + 0.5), high - 0.5) - 0.5;
    vec2 weight = fract(at);
    if (pixelated) // Only the pixel that an edge crosses is mixed.
        weight = clamp((weight - 0.5) / clamp(span, 1e-5, 1.0) + 0.5, 0.0, 1.0);
    ivec2 last = ivec2(size) - 1;
    ivec2 a = clamp(ivec2(floor(at)), ivec2(0), last), b = min(a + 1, last);
    return mix(mix(premultiplied(texelFetch(image, a, 0)),
                   premultiplied(texelFetch(image, ivec2(b.x, a.y), 0)), weight.x),
               mix(premultiplied(texelFetch(image, ivec2(a.x, b.y), 0)),
                   premultiplied(texelFetch(image, b, 0)), weight.x),
               weight.y);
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
