/* Splits a material into values, which the shader looks up for each object, and the state that
 * objects must share to be drawn together. */
#ifndef VELA_RENDER_MATERIAL_H
#define VELA_RENDER_MATERIAL_H

#include <vela/content.h>

/* As Material in material.glsl. */
typedef struct vela_material_values {
    vela_vec4 base_color;
    vela_vec3 emissive;
    float alpha_cutoff;
    float metallic, roughness, specular, normal_scale;
    float occlusion_strength, padding[3];
    struct {
        float u[3];
        uint32_t uv_set;
        float v[3], padding;
    } slots[VELA_SLOT_COUNT];
} vela_material_values;

/* It has no padding, so that it can be hashed and compared as bytes. */
typedef struct vela_draw_state {
    uint32_t features;                  /* vela_feature flags. */
    uint32_t textures[VELA_SLOT_COUNT]; /* Records of the catalog, or zero. */
    uint8_t samplers[VELA_SLOT_COUNT];  /* From vela_sampler_pack. */
    uint8_t alpha_mode, topology, channels;
} vela_draw_state;

uint8_t vela_sampler_pack(vela_sampler sampler);
vela_sampler vela_sampler_unpack(uint8_t packed);

vela_material_values vela_material_values_of(const vela_material *material);
/* The part of the state that the material decides. `textures` has a record or zero for each slot.
 */
vela_draw_state vela_material_state(const vela_material *material, const uint32_t *textures);
/* Completes it for a primitive, leaving only the features that the two can use together. */
vela_draw_state vela_primitive_state(vela_draw_state state, vela_topology topology,
                                     uint8_t channels);

#endif
