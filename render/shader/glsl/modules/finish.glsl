// Gathers what lighting needs to know of a surface, and of the light around it.

#pragma module fragment MATTE
#include "brdf.glsl"

void matte_surface(in vec4 base_color, in vec3 surface_normal, out Surface surface)
{
    surface = plain_surface(base_color.rgb, surface_normal, -surface_normal, vec3(0.0, 1.0, 0.0));
}

#pragma module fragment !MATTE
#include "brdf.glsl"

void glossy_surface(in vec4 base_color, in vec3 surface_normal, in vec3 eye_offset,
                    in float metallic, in float roughness, in float specular, out Surface surface)
{
    vec3 finish = clamp(vec3(metallic, roughness, specular), 0.0, 1.0);
    surface = plain_surface(base_color.rgb, surface_normal, eye_offset, finish);
}

#pragma module fragment
#include "brdf.glsl"
#include "surroundings.glsl"

void look_around(in Surface surface, out Surroundings surroundings)
{
    vec3 mirrored = mirrored_surroundings(surface.normal, surface.view, surface.roughness);
    surroundings = Surroundings(diffuse_surroundings(surface.normal), mirrored, vec3(0.0));
}
