/* The importers that come with Vela. */
#ifndef VELA_IMPORT_H
#define VELA_IMPORT_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

/* Teaches `assets` to read glTF, FBX, OBJ, PNG, JPEG, TGA, HDR, skies, sounds and common kinds of
 * raw file (docs/importers.md). Needs `assets` to itself, and fails only if memory is short. */
bool vela_default_importers_register(vela_assets *assets, vela_error *error);

/* Makes files with these extensions, such as "lua ini", load as they are (vela_asset_raw). The
 * string is borrowed for the life of `assets`. Fails as vela_importer_register does. */
bool vela_raw_importer_register(vela_assets *assets, const char *extensions, vela_error *error);

VELA_END_DECLARATIONS

#endif
