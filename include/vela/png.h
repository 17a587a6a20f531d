/* Writing pictures, such as screenshots. */
#ifndef VELA_PNG_H
#define VELA_PNG_H

#include <vela/content.h>
#include <vela/error.h>

VELA_BEGIN_DECLARATIONS

/* Writes a VELA_PIXELS_RGBA8 texture as a PNG file. A file that is there is replaced whole or, on
 * failure, not at all; a device or a pipe, such as /dev/stdout, is written to. Any thread. */
bool vela_texture_write_png(const vela_texture *texture, const char *path, vela_error *error);

VELA_END_DECLARATIONS

#endif
