#pragma module fragment
#include "sky.glsl"

void show_sky(in vec2 screen_position, out vec4 fragment_color)
{
    vec3 ray = mat2x3(frame.right_edge, frame.top_edge) * screen_position - frame.back;
    fragment_color = vec4(sky_radiance(ray, 0.0), 1.0);
}
