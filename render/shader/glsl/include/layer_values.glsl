// The fields of a vela_material that glTF's extensions add. A map that it lacks is white.
#include "material.glsl"

material uniform vec3 vela_specular_color;
material uniform float vela_ior;
material uniform vec3 vela_sheen_color;
material uniform float vela_sheen_roughness;
material uniform vec3 vela_attenuation_color;
material uniform float vela_attenuation_distance, vela_transmission, vela_thickness;
material uniform float vela_clearcoat, vela_clearcoat_roughness, vela_clearcoat_normal_scale;

material uniform mat2x4 vela_specular_placement, vela_specular_color_placement,
    vela_clearcoat_placement, vela_clearcoat_roughness_placement, vela_clearcoat_normal_placement,
    vela_sheen_color_placement, vela_sheen_roughness_placement, vela_transmission_placement,
    vela_thickness_placement;

material uniform sampler2D vela_specular_map;
material uniform sampler2D vela_specular_color_map;
material uniform sampler2D vela_clearcoat_map;
material uniform sampler2D vela_clearcoat_roughness_map;
material uniform sampler2D vela_clearcoat_normal_map;
material uniform sampler2D vela_sheen_color_map;
material uniform sampler2D vela_sheen_roughness_map;
material uniform sampler2D vela_transmission_map;
material uniform sampler2D vela_thickness_map;
