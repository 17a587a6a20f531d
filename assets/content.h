/* What can be done with content of any type, apart from the asset graph. */
#ifndef VELA_ASSETS_CONTENT_H
#define VELA_ASSETS_CONTENT_H

#include "base/containers/arena.h"

#include <vela/asset_type.h>

const char *vela_asset_type_name(vela_asset_type type);

/* A field of vela_material that is made of floats. */
typedef struct vela_material_factor {
    const char *name;
    uint32_t offset, count;
} vela_material_factor;

/* It ends with a null name. Files and shaders know each field, and each slot, by these names. */
extern const vela_material_factor vela_material_factors[];
extern const char *const vela_slot_names[VELA_SLOT_COUNT];

static inline float *vela_factor_numbers(const vela_material *material,
                                         const vela_material_factor *factor)
{
    return (float *)((char *)material + factor->offset);
}

/* The mipmaps that take a texture down to one pixel. */
static inline uint32_t vela_full_mip_count(const vela_texture *texture)
{
    return 31 - (uint32_t)__builtin_clz(texture->width | texture->height);
}

static inline uint32_t vela_level_side(uint32_t side, uint32_t level)
{
    return level < 32 && side >> level ? side >> level : 1;
}

/* Checks all but references, and gives a mesh its bounds. Faults are VELA_ERROR_ARGUMENT. */
bool vela_content_check(vela_asset_type type, void *content, vela_error *error);
/* The part of that check which makes a mesh or a texture safe to copy. */
bool vela_mesh_check_layout(const vela_mesh *mesh, vela_error *error);
bool vela_texture_check(const vela_texture *texture, vela_error *error);

/* Deep copies. NULL if memory is short. */
vela_material *vela_material_copy(vela_arena *arena, const vela_material *material);
vela_effect *vela_effect_copy(vela_arena *arena, const vela_effect *effect);
vela_mesh *vela_mesh_copy(vela_arena *arena, const vela_mesh *mesh);
vela_texture *vela_texture_copy(vela_arena *arena, const vela_texture *texture);

/* The same for any type that can be made at run time. */
void *vela_content_copy(vela_arena *arena, vela_asset_type type, const void *content,
                        vela_error *error);
/* As vela_mesh_create, for any of those types. */
vela_asset vela_asset_make(vela_assets *assets, vela_asset_type type, const void *content,
                           vela_error *error);
/* The same for a registered type, with a function that does as vela_content_copy. */
typedef void *vela_copy_function(vela_arena *arena, vela_asset_type type, const void *content,
                                 vela_error *error);
vela_asset vela_asset_make_with(vela_assets *assets, vela_asset_type type,
                                vela_copy_function *copy_content, const void *content,
                                vela_error *error);

/* Makes an effect at run time if `*asset` is null, and otherwise replaces its content. */
bool vela_effect_store(vela_assets *assets, vela_asset *asset, const vela_effect *effect,
                       vela_error *error);

/* Visits each handle in `content` that is not null, with the type that it must have, until `visit`
 * returns false. VELA_ASSET_NONE allows any. */
bool vela_content_visit(vela_asset_type type, void *content, vela_reference_function *visit,
                        void *user);

#endif
