#include "bindings.glsl"

const int BASE_COLOR_SLOT = 0, METALLIC_ROUGHNESS_SLOT = 1, NORMAL_SLOT = 2, OCCLUSION_SLOT = 3,
          EMISSIVE_SLOT = 4;

struct Slot {
    vec3 u;
    uint uv_set;
    vec3 v;
};

// As vela_material_values.
struct Material {
    vec4 base_color;
    vec3 emissive;
    float alpha_cutoff;
    float metallic, roughness, specular, normal_scale;
    float occlusion_strength;
    Slot slots[5];
};

layout(std430, binding = VELA_MATERIALS_BUFFER) restrict readonly buffer Materials {
    Material materials[];
};

layout(binding = VELA_SLOT_TEXTURES) uniform sampler2D slot_textures[5];
