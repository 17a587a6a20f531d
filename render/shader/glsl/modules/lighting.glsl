// Adds up the light that leaves a surface towards the eye.

#pragma module fragment UNLIT
void show_unlit(in vec4 base_color, out vec3 radiance)
{
    radiance = base_color.rgb;
}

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
    vec3 view = frame.orthographic ? frame.back : normalize(-eye_offset);
    vec3 finish = clamp(vec3(metallic, roughness, specular), 0.0, 1.0);
    surface = Surface(base_color.rgb, surface_normal, view, finish.x, finish.y, finish.z);
}

#pragma module fragment FLAT_AMBIENT
#include "frame.glsl"

void flat_surroundings(out vec3 irradiance, out vec3 reflection)
{
    irradiance = reflection = frame.ambient[0];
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
#include "bindings.glsl"
#include "brdf.glsl"

layout(binding = VELA_RESPONSE_TEXTURE) uniform sampler2D response_texture;

void glossy_ambient(in Surface surface, in vec3 irradiance, in vec3 reflection, out vec3 radiance)
{
    vec2 response = textureLod(response_texture, vec2(facing(surface), surface.roughness), 0.0).xy;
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
    for (uint i = 0; i < frame.directional_light_count; i++)
        radiance += lights[i].color * scatter(surface, lights[i].back);
}

#pragma module fragment LOCAL_LIGHTS !UNLIT
#include "brdf.glsl"
#include "lights.glsl"

// With the falloffs that KHR_lights_punctual recommends.
void add_local_lights(in Surface surface, in vec3 eye_offset, inout vec3 radiance)
{
    for (uint i = frame.directional_light_count; i < frame.light_count; i++) {
        Light light = lights[i];
        vec3 offset = light.position - eye_offset;
        float distance_squared = max(dot(offset, offset), 1e-8);
        float reach = distance_squared * light.inverse_range_squared;
        if (reach >= 1.0)
            continue;
        vec3 to_light = offset * inversesqrt(distance_squared);
        float aim = dot(light.back, to_light) * light.cone_scale + light.cone_offset;
        float cone = clamp(aim, 0.0, 1.0);
        float strength = (1.0 - reach * reach) * cone * cone / distance_squared;
        radiance += light.color * strength * scatter(surface, to_light);
    }
}

#pragma module fragment EMISSIVE !UNLIT
void add_emission(in vec3 emission, inout vec3 radiance)
{
    radiance += emission;
}
