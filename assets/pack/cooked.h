/* The importer of cooked files, which every vela_assets has. */
#ifndef VELA_ASSETS_PACK_COOKED_H
#define VELA_ASSETS_PACK_COOKED_H

#include <vela/importer.h>

/* The cooked bytes of the import's file: where they lie in their pack, or else expanded into the
 * import's memory. */
vela_source *vela_cooked_source(vela_import *import, vela_error *error);
/* Adds the file's parts and links, and returns its own content, which points into those bytes. */
void *vela_cooked_import(void *user, vela_import *import, vela_source *source, vela_error *error);

#endif
