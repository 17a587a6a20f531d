// Turns the light of each pixel's samples into the picture.

#pragma module fragment
#include "frame.glsl"
#include "tone.glsl"

#ifdef MULTISAMPLED
uniform sampler2DMS light;
#else
uniform sampler2D light;
#endif

// Each sample is mapped before they are averaged, or one bright sample would fill its pixel.
void average_samples(out vec4 covered)
{
    covered = vec4(0.0);
    for (int i = 0; i < vela_samples; i++) {
        vec4 texel = texelFetch(light, ivec2(gl_FragCoord.xy), i);
        float unmapped = clamp(texel.a - 1.0, 0.0, 1.0); // See output.glsl.
        texel.a = min(texel.a, 1.0);
        float weight = texel.a;
#ifdef FLAT_BACKGROUND // Light that is added covers nothing, and must still show over it.
        weight = max(weight, min(max(texel.r, max(texel.g, texel.b)), 1.0));
#endif
        vec3 color = texel.rgb * vela_exposure / max(weight, 1e-6);
        covered += vec4(mix(tone_map(color), min(color, 1.0), unmapped) * weight, texel.a);
    }
    covered /= vela_samples;
}

#pragma module fragment
#include "frame.glsl"

void lay_over_background(in vec4 covered, out vec4 fragment_color)
{
    fragment_color = covered + vela_background * (1.0 - covered.a);
}
