// Sends ripples up a mesh. Its normals stay as they are.
#include "frame.glsl"

material uniform float wave_height = 0.04;
material uniform float wave_length = 0.4;
material uniform float wave_speed = 0.3;

#pragma module vertex
void make_waves(in vec3 normal, inout vec3 position)
{
    float turns = (position.y - wave_speed * vela_time) / max(wave_length, 1e-4);
    position += normal * wave_height * sin(6.2831853 * turns);
}
