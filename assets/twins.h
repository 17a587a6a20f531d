/* A twin is a part with a name and a handle of its own, whose content is that of another part of
 * its file: its original. Only the materials of a mesh may differ. What is costly to derive from
 * content is kept under the original's handle.
 *
 * Which parts are twins changes only when their file is loaded, which replaces all of them. So it
 * is enough to ask again when the revision of the last answer changes. */
#ifndef VELA_ASSETS_TWINS_H
#define VELA_ASSETS_TWINS_H

#include <vela/assets.h>

/* The asset itself, unless it is a twin of that type. `assets` may be NULL. */
vela_asset vela_asset_original(const vela_assets *assets, vela_asset asset, vela_asset_type type);

static inline bool vela_asset_is_twin(const vela_assets *assets, vela_asset asset,
                                      vela_asset_type type)
{
    return vela_asset_original(assets, asset, type).id != asset.id;
}

#endif
