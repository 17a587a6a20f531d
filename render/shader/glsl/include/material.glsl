// The fields of a vela_material.
material uniform vec4 vela_base_color;
material uniform vec3 vela_emissive;
material uniform float vela_alpha_cutoff, vela_metallic, vela_roughness, vela_specular;
material uniform float vela_normal_scale, vela_occlusion_strength;

// The columns give u and v from (u, v, 1) of a UV set, whose number ends the first.
material uniform mat2x4 vela_base_color_placement, vela_metallic_roughness_placement,
    vela_normal_placement, vela_occlusion_placement, vela_emissive_placement;

material uniform sampler2D vela_base_color_map;
material uniform sampler2D vela_metallic_roughness_map;
material uniform sampler2D vela_normal_map;
material uniform sampler2D vela_occlusion_map;
material uniform sampler2D vela_emissive_map;

vec2 slot_uv(mat2x4 placement, mat4x2 uvs)
{
    vec2 uv = uvs * vec4(equal(vec4(placement[0].w), vec4(0.0, 1.0, 2.0, 3.0)));
    return vec4(uv, 1.0, 0.0) * placement;
}
