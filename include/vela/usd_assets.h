/* USD layers among the assets. docs/prefabs.md has the rules. Threads are as in assets.h. */
#ifndef VELA_USD_ASSETS_H
#define VELA_USD_ASSETS_H

#include <vela/assets.h>
#include <vela/stage.h>

VELA_BEGIN_DECLARATIONS

/* Makes .usda, .usd, .usdc and .usdz files load as prefabs. vela_default_importers_register does
 * this too. Fails only if memory is short. */
bool vela_usd_importer_register(vela_assets *assets, vela_error *error);

/* Opens a stage whose paths are those of assets, and which may reference any model that they can
 * load. The `allocator` and `open` of `desc` are not used. The caller owns the stage, and destroys
 * it first. Calls that open layers need the assets to themselves. Fails as vela_stage_open does. */
vela_stage *vela_assets_open_stage(vela_assets *assets, const vela_stage_desc *desc,
                                   vela_error *error);

/* The vela_stage_open_function that such a stage has, for one of your own to call. A layer that it
 * gives may outlast the assets. */
vela_usd_layer *vela_assets_open_mounted_layer(void *assets, const char *path,
                                               const vela_usd_layer_desc *desc, vela_error *error);

/* A vela_stage_open_function for a stage of the system's files, whose `user` is a vela_assets: it
 * opens layers as the default does, and gives any model that the assets can load as a layer. */
vela_usd_layer *vela_assets_open_file_layer(void *assets, const char *file,
                                            const vela_usd_layer_desc *desc, vela_error *error);

VELA_END_DECLARATIONS

#endif
