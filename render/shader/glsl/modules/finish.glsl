// Gathers what lighting needs to know of a surface.

#pragma module fragment MATTE
#include "brdf.glsl"

void matte_surface(in vec4 base_color, in vec3 surface_normal, out Surface surface)
{
    surface = Surface(base_color.rgb, surface_normal, surface_normal, 0.0, 1.0, 0.0);
}

#pragma module fragment !MATTE
#include "brdf.glsl"
#include "frame.glsl"

void glossy_surface(in vec4 base_color, in vec3 surface_normal, in vec3 eye_offset,
                    in float metallic, in float roughness, in float specular, out Surface surface)
{
    vec3 view = vela_orthographic ? vela_back : normalize(-eye_offset);
    vec3 finish = clamp(vec3(metallic, roughness, specular), 0.0, 1.0);
    surface = Surface(base_color.rgb, surface_normal, view, finish.x, finish.y, finish.z);
}
