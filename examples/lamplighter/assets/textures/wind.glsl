// Sways a plant's tips, in gusts that cross the island.
#pragma module vertex
#include <vela/frame.glsl>
#include <vela/worlds.glsl>

void blow(in uvec2 instance, inout vec3 position)
{
    mat3x4 world = vela_worlds[instance.x];
    float phase = 2.2 * vela_time - 0.45 * world[0].w + 0.2 * world[2].w;
    vec3 wind = mat3(world) * vec3(1.0, 0.0, -0.4); // In the plant's own space.
    position += wind * position.y * position.y * (0.25 * sin(phase) + 0.08 * sin(2.7 * phase));
}
