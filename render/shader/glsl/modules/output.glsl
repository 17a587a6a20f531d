// Gives the colour of a surface, with premultiplied alpha.

#pragma module fragment UNLIT
void show_unlit(in vec4 base_color, out vec3 radiance)
{
    radiance = base_color.rgb;
}

#pragma module fragment EMISSIVE !UNLIT
void add_emission(in vec3 emission, inout vec3 radiance)
{
    radiance += emission;
}

#pragma module fragment FOG !NO_COVER
#include "fog.glsl"

void add_fog(in vec3 eye_offset, inout vec3 radiance)
{
    radiance = mix(fog_light(eye_offset), min(radiance, 60000.0), fog_clearness(eye_offset));
}

#pragma module fragment
// A half float holds little more, and an infinity would spread through the samples of its pixel.
void cover_fully(in vec3 radiance, out vec4 fragment_color)
{
    fragment_color = vec4(clamp(radiance, 0.0, 60000.0), 1.0);
}

#pragma module fragment MASK
#include "material.glsl"

void cut_out(in vec4 base_color)
{
    if (base_color.a < vela_alpha_cutoff)
        discard;
}

#pragma module fragment BLEND
void cover_partly(in vec4 base_color, inout vec4 fragment_color)
{
    fragment_color *= clamp(base_color.a, 0.0, 1.0);
}

#pragma module fragment FOG NO_COVER
#include "fog.glsl"

// What adds to the picture or multiplies it finds the fog already there.
void fade_in_fog(in vec3 eye_offset, inout vec4 fragment_color)
{
    fragment_color *= fog_clearness(eye_offset);
}

#pragma module fragment UNLIT TONE_MAPPED !BLEND
#include "material.glsl"

// Alpha above one is the share that escapes the tone curve, and whatever is blended over it wears
// that down. A colour beyond white is meant as light.
void keep_true_color(inout vec4 fragment_color)
{
    fragment_color.a += all(lessThanEqual(vela_base_color.rgb, vec3(1.0))) ? 1.0 : 0.0;
}

#pragma module fragment FOG TONE_MAPPED !BLEND
#include "fog.glsl"

// Fog of a given colour escapes it too, and so matches a flat background.
void keep_fog_color(in vec3 eye_offset, inout vec4 fragment_color)
{
    fragment_color.a = mix(1.0 + vela_fog_color.a, fragment_color.a, fog_clearness(eye_offset));
}
