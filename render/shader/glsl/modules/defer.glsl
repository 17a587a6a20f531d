// Lets the deferred pipeline light a surface. List it last, and only in a graph that leaves the
// radiance of vela/pbr.glsl as it is.

#pragma module fragment GBUFFER !UNLIT
#include "gbuffer.glsl"

void store_surface(in Surface surface, in vec3 eye_offset, in vec3 mesh_normal,
                   out uvec4 fragment_color1)
{
    fragment_color1 = pack_surface(surface, eye_offset, mesh_normal);
#ifdef UNSHADOWED
    fragment_color1.x |= 1u << 31;
#endif
}

#pragma module fragment GBUFFER UNLIT
void store_nothing(out uvec4 fragment_color1)
{
    fragment_color1 = uvec4(0u);
}
