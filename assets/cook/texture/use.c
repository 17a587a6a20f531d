#include "assets/cook/texture/use.h"

vela_texture_use vela_texture_use_in(const vela_material *material, vela_slot slot)
{
    static const uint32_t by_slot[VELA_SLOT_COUNT] = {
        [VELA_SLOT_BASE_COLOR] = VELA_USE_COLOR,
        [VELA_SLOT_METALLIC_ROUGHNESS] = VELA_USE_METALLIC_ROUGHNESS,
        [VELA_SLOT_NORMAL] = VELA_USE_NORMAL,
        [VELA_SLOT_OCCLUSION] = VELA_USE_OCCLUSION,
        [VELA_SLOT_EMISSIVE] = VELA_USE_COLOR,
        /* Factors in red, or in green, are kept as occlusion and roughness are. */
        [VELA_SLOT_SPECULAR_COLOR] = VELA_USE_COLOR,
        [VELA_SLOT_CLEARCOAT] = VELA_USE_OCCLUSION,
        [VELA_SLOT_CLEARCOAT_ROUGHNESS] = VELA_USE_METALLIC_ROUGHNESS,
        [VELA_SLOT_CLEARCOAT_NORMAL] = VELA_USE_NORMAL,
        [VELA_SLOT_SHEEN_COLOR] = VELA_USE_COLOR,
        [VELA_SLOT_TRANSMISSION] = VELA_USE_OCCLUSION,
        [VELA_SLOT_THICKNESS] = VELA_USE_METALLIC_ROUGHNESS,
    };
    vela_texture_use use = {by_slot[slot] ? by_slot[slot] : VELA_USE_UNKNOWN};
    if (slot == VELA_SLOT_BASE_COLOR && material->alpha_mode == VELA_ALPHA_BLEND)
        use.flags = VELA_USE_BLENDED;
    if (slot == VELA_SLOT_BASE_COLOR && material->alpha_mode == VELA_ALPHA_MASK) {
        float cutoff = material->alpha_cutoff, opacity = material->base_color.w;
        use = (vela_texture_use){VELA_USE_MASKED,
                                 cutoff > 0 && cutoff <= opacity ? cutoff / opacity : 0};
    }
    if (material->slots[slot].sampler.magnify == VELA_FILTER_NEAREST)
        use.flags |= VELA_USE_EXACT;
    return use;
}

vela_texture_use vela_texture_use_join(vela_texture_use a, vela_texture_use b)
{
    float cutoff = !(a.flags & VELA_USE_MASKED)                           ? b.cutoff
                   : !(b.flags & VELA_USE_MASKED) || a.cutoff == b.cutoff ? a.cutoff
                                                                          : 0;
    return (vela_texture_use){a.flags | b.flags, cutoff};
}
