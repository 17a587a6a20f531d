#include "render/content/material.h"

#include "render/content/geometry.h"
#include "render/shader/builtin.h"

#include <math.h>

uint8_t vela_sampler_pack(vela_sampler sampler)
{
    return (uint8_t)(sampler.wrap_u | sampler.wrap_v << 2 | sampler.mipmap << 4 |
                     (sampler.magnify & 1) << 6 | (sampler.minify & 1) << 7);
}

vela_sampler vela_sampler_unpack(uint8_t packed)
{
    return (vela_sampler){.wrap_u = packed & 3,
                          .wrap_v = packed >> 2 & 3,
                          .mipmap = packed >> 4 & 3,
                          .magnify = packed >> 6 & 1,
                          .minify = packed >> 7};
}

vela_material_values vela_material_values_of(const vela_material *material)
{
    vela_material_values values = {.base_color = material->base_color,
                                   .emissive = material->emissive,
                                   .alpha_cutoff = material->alpha_cutoff,
                                   .metallic = material->metallic,
                                   .roughness = material->roughness,
                                   .specular = material->specular,
                                   .normal_scale = material->normal_scale,
                                   .occlusion_strength = material->occlusion_strength};
    for (vela_slot i = 0; i < VELA_SLOT_COUNT; i++) {
        const vela_texture_slot *slot = &material->slots[i];
        float sine = sinf(slot->rotation), cosine = cosf(slot->rotation);
        values.slots[i] = (__typeof__(values.slots[i])){
            .u = {cosine * slot->scale.x, sine * slot->scale.y, slot->offset.x},
            .v = {-sine * slot->scale.x, cosine * slot->scale.y, slot->offset.y},
            .uv_set = slot->uv_set};
    }
    return values;
}

static uint32_t features_of(const vela_material *material)
{
    bool glows = vela_vec3_dot(material->emissive, material->emissive) > 0;
    bool matte = material->metallic == 0 && material->specular == 0;
    return (material->unlit ? VELA_FEATURE_UNLIT : 0) | (matte ? VELA_FEATURE_MATTE : 0) |
           (glows ? VELA_FEATURE_EMISSIVE : 0) |
           (material->double_sided ? VELA_FEATURE_DOUBLE_SIDED : 0) |
           (material->alpha_mode == VELA_ALPHA_MASK ? VELA_FEATURE_MASK : 0) |
           (material->alpha_mode == VELA_ALPHA_BLEND ? VELA_FEATURE_BLEND : 0);
}

vela_draw_state vela_material_state(const vela_material *material, const uint32_t *textures)
{
    vela_draw_state state = {.features = features_of(material),
                             .alpha_mode = (uint8_t)material->alpha_mode};
    for (vela_slot i = 0; i < VELA_SLOT_COUNT; i++) {
        if (!textures[i])
            continue;
        state.textures[i] = textures[i];
        state.samplers[i] = vela_sampler_pack(material->slots[i].sampler);
        state.features |= VELA_FEATURE_BASE_COLOR_MAP << i;
        state.features |= VELA_FEATURE_UV0 << material->slots[i].uv_set % VELA_UV_SETS;
    }
    return state;
}

static bool has(uint8_t channels, vela_channel channel)
{
    return channels >> channel & 1;
}

vela_draw_state vela_primitive_state(vela_draw_state state, vela_topology topology,
                                     uint8_t channels)
{
    for (uint32_t set = 0; set < VELA_UV_SETS; set++)
        if (!has(channels, VELA_CHANNEL_UV0 + set))
            state.features &= ~(VELA_FEATURE_UV0 << set);
    if (has(channels, VELA_CHANNEL_COLOR))
        state.features |= VELA_FEATURE_COLORS;

    if (has(channels, VELA_CHANNEL_NORMAL))
        state.features |= VELA_FEATURE_NORMALS;
    else if (topology != VELA_TRIANGLES)
        state.features |= VELA_FEATURE_UNLIT;

    /* glTF ignores tangents without normals, and only a triangle has a surface to derive them on.
     */
    bool tangents = has(channels, VELA_CHANNEL_NORMAL) && has(channels, VELA_CHANNEL_TANGENT);
    if (tangents && state.features & VELA_FEATURE_NORMAL_MAP)
        state.features |= VELA_FEATURE_TANGENTS;
    else if (topology != VELA_TRIANGLES)
        state.features &= ~VELA_FEATURE_NORMAL_MAP;

    state.topology = (uint8_t)topology;
    state.channels = channels;
    return state;
}
