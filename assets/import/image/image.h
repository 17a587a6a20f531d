/* Images as textures. Measuring is apart from decoding, so that sizes are checked, and memory is
 * taken, before any work, and so that the decoding can go to other threads. */
#ifndef VELA_ASSETS_IMPORT_IMAGE_IMAGE_H
#define VELA_ASSETS_IMPORT_IMAGE_IMAGE_H

#include "assets/import/image/codecs.h"

#include <vela/importer.h>

/* A texture in the import's memory, whose pixels vela_image_read has yet to write. */
vela_texture *vela_image_prepare(vela_import *import, const uint8_t *bytes, size_t size,
                                 vela_error *error);

void *vela_image_import(void *user, vela_import *import, vela_source *file, vela_error *error);

#endif
