/* The links of a layer that is being loaded or saved. docs/usd-layers.md has the rules. Any thread.
 *
 * A link is an asset path in a layer. It leads where its path does. Where that is nowhere, it leads
 * to the UUID that the asset folder remembers for it, or else to its pin: a UUID in the layer. */
#ifndef VELA_ASSETS_USD_LINKS_LINKS_H
#define VELA_ASSETS_USD_LINKS_LINKS_H

#include "assets/identity/path.h"
#include "base/containers/text.h"

#include <vela/importer.h>
#include <vela/usd_layer.h>

/* Takes a layer that was just read, as `desc` says, from a clean asset path, or NULL. Returns it,
 * or another in which links to what has moved have its new path, with a warning. NULL on failure.
 */
vela_usd_layer *vela_usd_links_follow(vela_import *import, const char *path, vela_usd_layer *layer,
                                      const vela_usd_layer_desc *desc, vela_error *error);

/* The asset path that a file of the system has, or would have: a "file:" one if no mounted folder
 * holds it. Fails if its folder is missing. */
bool vela_usd_path_of_file(const vela_assets *assets, const char *file, vela_path *path,
                           vela_error *error);

/* Pins the new and edited links in `text`, which is the layer's, on its way to `file`. */
bool vela_usd_links_pin(const vela_assets *assets, const vela_usd_layer *layer, const char *file,
                        vela_text *text, vela_error *error);

#endif
