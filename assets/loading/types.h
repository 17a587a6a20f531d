/* The registry of asset types, built-in and users'. Entries never move or change, so any thread may
 * use them while more are registered. */
#ifndef VELA_ASSETS_LOADING_TYPES_H
#define VELA_ASSETS_LOADING_TYPES_H

#include <stdatomic.h>
#include <vela/asset_type.h>

typedef struct vela_types {
    vela_asset_type_desc items[VELA_ASSET_TYPE_LIMIT];
    atomic_uint count;
} vela_types;

bool vela_types_add_builtins(vela_assets *assets, vela_error *error);

static inline bool vela_type_has_content(const vela_types *types, vela_asset_type type)
{
    return type > VELA_ASSET_FOLDER && type < types->count;
}

/* Fails with VELA_ERROR_ARGUMENT unless vela_type_has_content. */
bool vela_type_require(const vela_types *types, vela_asset_type type, vela_error *error);
/* VELA_ASSET_NONE if no type has the first `length` bytes of `name` as its name. */
vela_asset_type vela_type_named(const vela_types *types, const char *name, size_t length);

/* vela_content_check and vela_content_visit, for any type. */
bool vela_type_check(const vela_types *types, vela_asset_type type, void *content,
                     vela_error *error);
bool vela_type_visit(const vela_types *types, vela_asset_type type, void *content,
                     vela_reference_function *visit, void *user);

#endif
