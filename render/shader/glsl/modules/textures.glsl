// Reads a material's values, and varies them by its textures and the vertices' colours.

#pragma module fragment
#include "material.glsl"

void read_base_color(in uint material, out vec4 base_color)
{
    base_color = materials[material].base_color;
}

#pragma module fragment BASE_COLOR_MAP
#include "material.glsl"

void map_base_color(in vec2 base_color_uv, inout vec4 base_color)
{
    base_color *= texture(slot_textures[BASE_COLOR_SLOT], base_color_uv);
}

#pragma module fragment COLORS
void tint_by_vertex(in vec4 color, inout vec4 base_color)
{
    base_color *= color;
}

#pragma module fragment
#include "material.glsl"

void read_finish(in uint material, out float metallic, out float roughness, out float specular)
{
    metallic = materials[material].metallic;
    roughness = materials[material].roughness;
    specular = materials[material].specular;
}

#pragma module fragment METALLIC_ROUGHNESS_MAP
#include "material.glsl"

void map_finish(in vec2 metallic_roughness_uv, inout float metallic, inout float roughness)
{
    vec4 texel = texture(slot_textures[METALLIC_ROUGHNESS_SLOT], metallic_roughness_uv);
    roughness *= texel.g;
    metallic *= texel.b;
}

#pragma module fragment OCCLUSION_MAP
#include "material.glsl"

void map_occlusion(in uint material, in vec2 occlusion_uv, out float occlusion)
{
    float strength = materials[material].occlusion_strength;
    occlusion = mix(1.0, texture(slot_textures[OCCLUSION_SLOT], occlusion_uv).r, strength);
}

#pragma module fragment
#include "material.glsl"

void read_emission(in uint material, out vec3 emission)
{
    emission = materials[material].emissive;
}

#pragma module fragment EMISSIVE_MAP
#include "material.glsl"

void map_emission(in vec2 emissive_uv, inout vec3 emission)
{
    emission *= texture(slot_textures[EMISSIVE_SLOT], emissive_uv).rgb;
}
