// Adds up the light that leaves a surface towards the eye.

#pragma module fragment MATTE !UNLIT
#include "brdf.glsl"
#include "surroundings.glsl"

void matte_ambient(in Surface surface, in Surroundings surroundings, out vec3 radiance)
{
    radiance = surface.color * surroundings.diffuse;
}

#pragma module fragment !MATTE !UNLIT
#include "brdf.glsl"
#include "surroundings.glsl"

frame uniform sampler2D vela_response;

void glossy_ambient(in Surface surface, in Surroundings surroundings, out vec3 radiance)
{
    vec2 response = textureLod(vela_response, vec2(facing(surface), surface.roughness), 0.0).xy;
    vec3 fresnel = surface.specular * mirrored_share(surface.reflectance, response);
    radiance = surface.color * surroundings.diffuse * (1.0 - largest(fresnel)) +
               surroundings.mirrored * fresnel;
    if (surface.metallic > 0.0) {
        vec3 metal = surroundings.mirrored * mirrored_share(min(surface.color, 1.0), response);
        radiance = mix(radiance, metal, surface.metallic);
    }
    radiance = radiance * surface.beneath + surroundings.layers;
}

#pragma module fragment OCCLUSION_MAP !UNLIT
// It comes before the lights, which glTF's occlusion does not dim.
void occlude(in float occlusion, inout vec3 radiance)
{
    radiance *= occlusion;
}

#pragma module fragment !UNLIT !LIT_LATER
#include "direct.glsl"

void add_lights(in Surface surface, in vec3 eye_offset, in vec3 mesh_normal, inout vec3 radiance)
{
    radiance += direct_radiance(surface, eye_offset, mesh_normal);
}
