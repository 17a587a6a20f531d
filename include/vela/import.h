/* The importers that come with Vela, and writing pictures. */
#ifndef VELA_IMPORT_H
#define VELA_IMPORT_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

/* Teaches `assets` to read glTF 2.0 (.gltf, .glb), PNG and JPEG. Needs `assets` to itself, and
 * fails only if memory is short. */
bool vela_import_register_defaults(vela_assets *assets, vela_error *error);

/* Writes a VELA_PIXELS_RGBA8 texture as a PNG file. A file that is there is replaced whole or, on
 * failure, not at all; a device or a pipe, such as /dev/stdout, is written to. Any thread. */
bool vela_texture_write_png(const vela_texture *texture, const char *path, vela_error *error);

VELA_END_DECLARATIONS

#endif
