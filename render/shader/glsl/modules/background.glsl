#pragma module fragment
#include "frame.glsl"

frame uniform samplerCube vela_sky_image;
frame uniform vec4 vela_sun; // Towards it, and whether its disc shows.

void show_sky(in vec2 screen_position, out vec4 fragment_color)
{
    const float radius = 0.012; // Over twice the real one, which looks like a speck.
    vec3 ray = normalize(mat2x3(vela_right_edge, vela_top_edge) * screen_position - vela_back);
    float disc = 1.0 - smoothstep(0.7 * radius, 1.3 * radius, distance(ray, vela_sun.xyz));
    disc *= vela_sun.w * clamp(ray.y * 400.0, 0.0, 1.0);
    fragment_color = vec4(texture(vela_sky_image, ray).rgb * (1.0 + 8.0 * disc), 1.0);
}
