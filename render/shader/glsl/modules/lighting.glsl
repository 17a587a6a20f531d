// Lights the surfaces of a G-buffer.
//
// Most pixels show one surface in all their samples. So a first stage lights the first sample of
// each pixel, for all that are equal to it, and one with EDGES lights the others.

#pragma module fragment
#include "direct.glsl"
#include "fog.glsl"
#include "gbuffer.glsl"

#ifdef MULTISAMPLED
uniform usampler2DMS gbuffer;
#else
uniform usampler2D gbuffer;
#endif

uvec4 texel_to_light()
{
    ivec2 pixel = ivec2(gl_FragCoord.xy);
    uvec4 first = texelFetch(gbuffer, pixel, 0);
#if defined(MULTISAMPLED) && defined(EDGES)
    uvec4 own = texelFetch(gbuffer, pixel, gl_SampleID);
    return own == first ? uvec4(0u) : own;
#elif defined(MULTISAMPLED)
    int alike = 1;
    for (int i = 1; i < vela_samples; i++)
        alike |= int(texelFetch(gbuffer, pixel, i) == first) << i;
    gl_SampleMask[0] = alike;
#endif
    return first;
}

// At the middle of the pixel, where forward drawing also shades every sample.
vec3 eye_offset_at(float depth)
{
#ifdef MULTISAMPLED
    vec2 size = vec2(textureSize(gbuffer));
#else
    vec2 size = vec2(textureSize(gbuffer, 0));
#endif
    vec2 place = (floor(gl_FragCoord.xy) + 0.5) / size * 2.0 - 1.0;
    vec4 axis = vela_projection * vec4(0.0, 0.0, -depth, 1.0);
    vec2 aside = (place * axis.w - axis.xy) / vec2(vela_projection[0].x, vela_projection[1].y);
    return vec3(aside, -depth) * mat3(vela_view);
}

void light_pixel(out vec4 fragment_color)
{
    uvec4 texel = texel_to_light();
    if (texel.x == 0u)
        discard;
    vela_shadowed = texel.x >> 31 == 0u;
    vec3 eye_offset = eye_offset_at(uintBitsToFloat(texel.w));
    vec3 radiance = direct_radiance(unpack_surface(texel, eye_offset), eye_offset,
                                    unpack_direction(texel.z, 8u));
#ifdef FOG
    radiance *= fog_clearness(eye_offset);
#endif
    fragment_color = vec4(clamp(radiance, 0.0, 60000.0), 0.0);
}
