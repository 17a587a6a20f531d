// Light beyond white is gathered at half size, halved again and again, and then enlarged level by
// level, each blur mixed into the one before. That gives a bright core and a wide skirt.

#pragma module fragment GATHER
#include "frame.glsl"

#ifdef MULTISAMPLED
uniform sampler2DMS light;
#define LIGHT_SIZE textureSize(light)
#else
uniform sampler2D light;
#define LIGHT_SIZE textureSize(light, 0)
#endif

// A limit on each pixel keeps a glint that comes and goes from flashing across the picture.
void gather_glow(in vec2 uv, out vec4 fragment_color)
{
    const float brightest = 64.0;
    vec3 sum = vec3(0.0);
    for (int i = 0; i < 4; i++) {
        ivec2 at = ivec2(uv * vec2(LIGHT_SIZE) + vec2(i & 1, i >> 1) - 0.5);
        vec3 color = texelFetch(light, min(at, LIGHT_SIZE - 1), 0).rgb;
        color = clamp(mix(color, vec3(0.0), isnan(color)), 0.0, 60000.0);
        float peak = max(color.r, max(color.g, color.b)) * vela_exposure;
        sum += color * (clamp(peak - 1.0, 0.0, brightest) / max(peak, 1.0));
    }
    fragment_color = vec4(sum / 4.0, 1.0);
}

#pragma module fragment !GATHER
uniform sampler2D glow;

// A tent of three texels by three. As it halves, each tap falls between four texels.
void blur_glow(in vec2 uv, out vec4 fragment_color)
{
    vec2 texel = 1.0 / vec2(textureSize(glow, 0));
    vec3 sum = vec3(0.0);
    for (int y = -1; y <= 1; y++)
        for (int x = -1; x <= 1; x++)
            sum += textureLod(glow, uv + vec2(x, y) * texel, 0.0).rgb *
                   float((2 - abs(x)) * (2 - abs(y)));
    fragment_color = vec4(sum / 16.0, 1.0);
}

#pragma module fragment MIX
void mix_glow(inout vec4 fragment_color)
{
    const float wider_share = 0.7;
    fragment_color *= wider_share;
}

#pragma module fragment ADD
frame uniform float vela_bloom;

void add_glow(inout vec4 fragment_color)
{
    fragment_color = vec4(fragment_color.rgb * vela_bloom, 0.0);
}
