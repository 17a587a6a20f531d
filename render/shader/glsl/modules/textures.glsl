// Reads a material's values, and varies them by its textures and the vertices' colours.

#pragma module fragment
#include "material.glsl"

void read_base_color(out vec4 base_color)
{
    base_color = vela_base_color;
}

#pragma module fragment BASE_COLOR_MAP
#include "material.glsl"

void map_base_color(in vec2 base_color_uv, inout vec4 base_color)
{
    base_color *= texture(vela_base_color_map, base_color_uv);
}

#pragma module fragment COLORS
void tint_by_vertex(in vec4 color, inout vec4 base_color)
{
    base_color *= color;
}

#pragma module fragment
#include "material.glsl"

void read_finish(out float metallic, out float roughness, out float specular)
{
    metallic = vela_metallic;
    roughness = vela_roughness;
    specular = vela_specular;
}

#pragma module fragment METALLIC_ROUGHNESS_MAP
#include "material.glsl"

void map_finish(in vec2 metallic_roughness_uv, inout float metallic, inout float roughness)
{
    vec4 texel = texture(vela_metallic_roughness_map, metallic_roughness_uv);
    roughness *= texel.g;
    metallic *= texel.b;
}

#pragma module fragment OCCLUSION_MAP
#include "material.glsl"

void map_occlusion(in vec2 occlusion_uv, out float occlusion)
{
    float strength = vela_occlusion_strength;
    occlusion = mix(1.0, texture(vela_occlusion_map, occlusion_uv).r, strength);
}

#pragma module fragment
#include "material.glsl"

void read_emission(out vec3 emission)
{
    emission = vela_emissive;
}

#pragma module fragment EMISSIVE_MAP
#include "material.glsl"

void map_emission(in vec2 emissive_uv, inout vec3 emission)
{
    emission *= texture(vela_emissive_map, emissive_uv).rgb;
}
