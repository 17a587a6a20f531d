// Turns the light of each pixel's samples into the picture.

#pragma module fragment
#include "frame.glsl"

frame uniform float vela_exposure = 1.0;

#ifdef MULTISAMPLED
uniform sampler2DMS light;
#else
uniform sampler2D light;
#endif

// Khronos PBR Neutral: takes away the 4% that every dielectric reflects, leaves the colour alone up
// to a knee, and past that squeezes the peak towards one while paling it.
vec3 tone_map(vec3 color)
{
#ifdef TONE_MAPPED
    const float reflectance = 0.04, knee = 0.8 - reflectance, headroom = 1.0 - knee, paling = 0.15;
    float low = min(min(color.r, min(color.g, color.b)), 2.0 * reflectance);
    color -= low - low * low / (4.0 * reflectance);
    float peak = max(max(color.r, max(color.g, color.b)), knee);
    float squeezed = 1.0 - headroom * headroom / (peak + headroom - knee);
    return mix(vec3(squeezed), color * squeezed / peak, 1.0 / (paling * (peak - squeezed) + 1.0));
#else
    return min(color, 1.0);
#endif
}

// Each sample is mapped before they are averaged, or one bright sample would fill its pixel.
void average_samples(out vec4 covered)
{
    covered = vec4(0.0);
    for (int i = 0; i < vela_samples; i++) {
        vec4 texel = texelFetch(light, ivec2(gl_FragCoord.xy), i);
        float weight = texel.a;
#ifdef FLAT_BACKGROUND // Light that is added covers nothing, and must still show over it.
        weight = max(weight, min(max(texel.r, max(texel.g, texel.b)), 1.0));
#endif
        covered += vec4(tone_map(texel.rgb * vela_exposure / max(weight, 1e-6)) * weight, texel.a);
    }
    covered /= vela_samples;
}

#pragma module fragment
#include "frame.glsl"

frame uniform bool vela_overlay; // The picture is laid over another, so it stays premultiplied.

void lay_over_background(in vec4 covered, out vec4 fragment_color)
{
    vec4 whole = covered + vela_background * (1.0 - covered.a);
    fragment_color = vela_overlay ? whole : vec4(whole.rgb / max(whole.a, 1e-6), whole.a);
}
