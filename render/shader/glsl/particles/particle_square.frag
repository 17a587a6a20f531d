#include "particle_square.glsl"
#ifdef BASE_COLOR_MAP
#include "quad_textures.glsl"
#endif

uniform sampler2D particle_noise;
#ifdef MULTISAMPLED
uniform sampler2DMS particle_depth;
#else
uniform sampler2D particle_depth;
#endif

layout(location = 0) out vec4 fragment_color;

// Metres from here to the surface behind.
float clearance()
{
    float stored = texelFetch(particle_depth, ivec2(gl_FragCoord.xy), 0).r;
    float depth = (vela_projection[3].z - stored * vela_projection[3].w) /
                  (vela_projection[2].z - stored * vela_projection[2].w);
    return stored > 0.0 ? depth - spot.z : 1e9;
}

#ifdef BASE_COLOR_MAP
vec4 read_frame(uint slot, uint frame, vec2 cell, vec2 span)
{
    vec2 corner = vec2(frame & 0xffu, frame >> 8u & 0xffu) * cell;
    vec4 texel = sample_slot(slot, corner + (0.5 + vec2(0.5, -0.5) * spot.xy) * cell,
                             vec4(corner, cell), span, false);
    return (straight_slots >> slot & 1u) != 0u ? premultiplied(texel) : texel;
}
#endif

void main()
{
    uint flags = traits.z;
    vec4 color = unpack_halves(tones.xy), direct = unpack_halves(tones.zw);
    vec4 haze = unpack_halves(traits.xy), light = unpackSnorm4x8(traits.w);
    vec2 span = 0.5 * vec2(length(vec2(dFdx(spot.x), dFdy(spot.x))), length(vec2(dFdx(spot.y), dFdy(spot.y))));
    float within = max(1.0 - dot(spot.xy, spot.xy), 0.0);
    vec4 texel = vec4(within * within);
#ifdef BASE_COLOR_MAP
    uint slot = flags >> SLOT_SHIFT & 15u;
    if (slot != 0u) {
        vec2 cell = vec2(pages.y & 0xffffu, pages.y >> 16u);
        texel = read_frame(slot, pages.x, cell, span * cell);
        if (haze.a > 0.0)
            texel = mix(texel, read_frame(slot, pages.x >> 16u, cell, span * cell), haze.a);
    }
#endif

    float billow = float(flags >> 8u & 0xffu) / 255.0, relief = 0.0;
    if (billow > 0.0) {
        vec2 at = vec2(flags >> 16u & 0xffu, flags >> 24u) / 256.0 + 0.2 * spot.xy;
        at.y -= 0.15 * light.w;
        float level = log2(51.2 * max(max(span.x, span.y), 1e-6));
        relief = billow * (textureLod(particle_noise, at, level).r - 0.5);
        // Thin parts are eaten away first, which leaves a ragged edge.
        texel *= clamp(1.0 + relief * (7.0 - 4.5 * texel.a), 0.0, 1.0 / max(texel.a, 0.5));
    }

    // It is shaded as a ball that light also passes through.
    float facing = dot(vec3(spot.xy, 0.5 * within), light.xyz);
    vec3 radiance = color.rgb + direct.rgb * clamp(0.5 + 0.45 * facing + 0.6 * relief, 0.0, 1.0);
    float alpha = color.a;
    if (direct.a > 0.0)
        alpha *= clamp(clearance() / direct.a, 0.0, 1.0);
    fragment_color = alpha * vec4(min(texel.rgb * radiance + texel.a * haze.rgb, 60000.0),
                                  (flags & ADDITIVE) != 0u ? 0.0 : texel.a);
}
