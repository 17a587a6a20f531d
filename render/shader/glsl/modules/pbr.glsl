// Adds up the light that leaves a surface towards the eye.

#pragma module fragment FLAT_AMBIENT
#include "frame.glsl"

void flat_surroundings(out vec3 irradiance, out vec3 reflection)
{
    irradiance = reflection = vela_ambient;
}

#pragma module fragment !FLAT_AMBIENT
#include "brdf.glsl"
#include "sky.glsl"

void sky_surroundings(in Surface surface, out vec3 irradiance, out vec3 reflection)
{
    irradiance = sky_irradiance(surface.normal);
    // The rougher a surface, the nearer to its normal is the middle of what it mirrors.
    vec3 ray = reflect(-surface.view, surface.normal);
    float alpha = surface.roughness * surface.roughness;
    reflection = sky_radiance(mix(ray, surface.normal, alpha * alpha), surface.roughness);
}

#pragma module fragment MATTE !UNLIT
#include "brdf.glsl"

void matte_ambient(in Surface surface, in vec3 irradiance, out vec3 radiance)
{
    radiance = surface.color * irradiance;
}

#pragma module fragment !MATTE !UNLIT
#include "brdf.glsl"

frame uniform sampler2D vela_response;

void glossy_ambient(in Surface surface, in vec3 irradiance, in vec3 reflection, out vec3 radiance)
{
    vec2 response = textureLod(vela_response, vec2(facing(surface), surface.roughness), 0.0).xy;
    vec3 fresnel = surface.specular * mirrored_share(vec3(DIELECTRIC_REFLECTANCE), response);
    vec3 dielectric = mix(surface.color * irradiance, reflection, fresnel);
    vec3 metal = reflection * mirrored_share(min(surface.color, 1.0), response);
    radiance = mix(dielectric, metal, surface.metallic);
}

#pragma module fragment OCCLUSION_MAP !UNLIT
// It comes before the lights, which glTF's occlusion does not dim.
void occlude(in float occlusion, inout vec3 radiance)
{
    radiance *= occlusion;
}

#pragma module fragment !UNLIT
#include "brdf.glsl"
#include "lights.glsl"

void add_directional_lights(in Surface surface, inout vec3 radiance)
{
    for (uint i = 0; i < vela_directional_light_count; i++)
        radiance += vela_lights[i].color * scatter(surface, vela_lights[i].back);
}

#pragma module fragment LOCAL_LIGHTS !UNLIT
#include "brdf.glsl"
#include "lights.glsl"

void add_local_lights(in Surface surface, in vec3 eye_offset, inout vec3 radiance)
{
    for (uint i = vela_directional_light_count; i < vela_light_count; i++) {
        vec3 to_light, light = local_light(vela_lights[i], eye_offset, to_light);
        if (light != vec3(0.0))
            radiance += light * scatter(surface, to_light);
    }
}
