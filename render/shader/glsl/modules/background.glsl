#pragma module fragment
#include "sky.glsl"

void show_sky(in vec2 screen_position, out vec4 fragment_color)
{
    vec3 ray = mat2x3(vela_right_edge, vela_top_edge) * screen_position - vela_back;
    fragment_color = vec4(sky_radiance(ray, 0.0), 1.0);
}
