/* What a texture is used for, which decides how it is cooked. */
#ifndef VELA_ASSETS_COOK_TEXTURE_USE_H
#define VELA_ASSETS_COOK_TEXTURE_USE_H

#include <vela/content.h>

enum {
    VELA_USE_COLOR = 1 << 0, /* sRGB, with its alpha ignored. */
    VELA_USE_BLENDED = 1 << 1,
    VELA_USE_MASKED = 1 << 2,
    VELA_USE_NORMAL = 1 << 3,
    VELA_USE_OCCLUSION = 1 << 4,
    VELA_USE_METALLIC_ROUGHNESS = 1 << 5,
    VELA_USE_EXACT = 1 << 6,   /* Single texels can be seen. */
    VELA_USE_UNKNOWN = 1 << 7, /* By something that is no material. */

    VELA_USES_WITH_ALPHA = VELA_USE_BLENDED | VELA_USE_MASKED,
    VELA_USES_OF_SRGB = VELA_USE_COLOR | VELA_USES_WITH_ALPHA,
    VELA_USES_OF_FACTORS = VELA_USE_OCCLUSION | VELA_USE_METALLIC_ROUGHNESS,
};

typedef struct vela_texture_use {
    uint32_t flags;
    float cutoff; /* The least alpha that a mask keeps. Zero if its masks differ. */
} vela_texture_use;

vela_texture_use vela_texture_use_in(const vela_material *material, vela_slot slot);
/* The order of joining makes no difference. */
vela_texture_use vela_texture_use_join(vela_texture_use a, vela_texture_use b);

#endif
