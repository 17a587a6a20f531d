// Lifts the grid of a chunk to its part of the height map, in a space whose X and Z count samples.

#pragma module vertex
#include "terrain.glsl"

// Its first sample, the samples in one of its cells, and a bit for each side with a larger chunk.
instance uniform vec4 terrain_chunk;

void lift_grid(inout vec3 position, out vec2 terrain_sample)
{
    const int halves = 64; // Of cells, along a side.
    ivec4 chunk = ivec4(terrain_chunk);
    ivec2 place = ivec2(2.0 * position.xz);
    // Along a seam every other vertex joins the one before, which leaves the larger chunk's edge.
    ivec2 sides = ivec2(equal(place, ivec2(0))) + 2 * ivec2(equal(place, ivec2(halves)));
    ivec2 on_seam = min(sides & ivec2(chunk.w, chunk.w >> 2), 1);
    place &= ~(2 * on_seam.yx);

    ivec2 at = min(chunk.xy + (place * chunk.z >> 1), textureSize(vela_heights, 0) - 1);
    terrain_sample = vec2(at);
    position = vec3(terrain_sample.x, texelFetch(vela_heights, at, 0).r, terrain_sample.y);
}
