/* The importer of cooked files, which every vela_assets has. */
#ifndef VELA_ASSETS_PACK_COOKED_H
#define VELA_ASSETS_PACK_COOKED_H

#include <vela/importer.h>

/* Adds the parts and links of a file from its cooked bytes, and returns its own content, whose type
 * it puts in `type`. Content points into `bytes`, which are aligned to 16 and must outlast it. */
void *vela_cooked_import(vela_import *import, const uint8_t *bytes, size_t size,
                         vela_asset_type *type, vela_error *error);

#endif
