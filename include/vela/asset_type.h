/* Asset types of your own: levels, dialogue, tables. They load, count references, reload and cook
 * as the built-in ones do. An importer (importer.h) makes their content. */
#ifndef VELA_ASSET_TYPE_H
#define VELA_ASSET_TYPE_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_TYPE_NAME 31 /* Bytes. */

typedef struct vela_import vela_import; /* The loading of one file (importer.h). */

/* Is told of a handle, which it may change, and of the type that it must have. */
typedef bool vela_reference_function(void *visitor, vela_asset *reference, vela_asset_type type);
/* Appends bytes. False if memory is short. */
typedef bool vela_append_function(void *sink, const void *bytes, size_t size);

/* All but the name is optional. The functions may run on many threads at once. */
typedef struct vela_asset_type_desc {
    const char *name; /* Borrowed. Lower-case letters, digits and '_'; it starts a part's name. */
    /* Refuses content that is not fit for use. */
    bool (*check)(void *user, void *content, vela_error *error);
    /* Calls `visit` for each handle in the content, null or not, always in the same order. Returns
     * false as soon as that does. */
    bool (*visit)(void *user, void *content, vela_reference_function *visit, void *visitor);

    /* The cooked form: both functions or neither. Without them a pack holds the source file, and
     * its importer runs at load. `read` returns content in the import's memory, or in `bytes`,
     * which are read-only, aligned to 16 and last as long as the content. Write handles as they
     * are: each one that is not null is put right afterwards, through `visit`. */
    bool (*write)(void *user, const void *content, vela_append_function *append, void *sink,
                  vela_error *error);
    void *(*read)(void *user, vela_import *import, const void *bytes, size_t size,
                  vela_error *error);
    uint32_t version; /* Of the cooked form. Raise it when that changes. */
    void *user;
} vela_asset_type_desc;

/* The type lasts as long as `assets`, which the call needs to itself. Its number depends on the
 * order of registering, so store its name. Fails, with VELA_ASSET_NONE, on a name that is taken or
 * ill-formed, and from VELA_ASSET_TYPE_LIMIT on. */
vela_asset_type vela_asset_type_register(vela_assets *assets, const vela_asset_type_desc *desc,
                                         vela_error *error);
/* Built-in or registered. VELA_ASSET_NONE if there is none. */
vela_asset_type vela_asset_type_find(const vela_assets *assets, const char *name);
/* NULL if there is no such type. A built-in one has only its name. */
const vela_asset_type_desc *vela_asset_type_describe(const vela_assets *assets,
                                                     vela_asset_type type);

/* NULL unless the asset is loaded and of that type. */
const void *vela_asset_content(const vela_assets *assets, vela_asset asset, vela_asset_type type);

VELA_END_DECLARATIONS

#endif
