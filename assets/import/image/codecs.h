/* Decoding PNG, JPEG, TGA and Radiance HDR, apart from any import. Any thread.
 *
 * Each function is called twice. Given a texture without pixels, it reads the header alone, and
 * sets the size and the format. Given that texture with room for its pixels, it writes them. */
#ifndef VELA_ASSETS_IMPORT_IMAGE_CODECS_H
#define VELA_ASSETS_IMPORT_IMAGE_CODECS_H

#include "base/memory.h"

#include <vela/content.h>

#define VELA_IMAGE_EXTENSIONS "png jpg jpeg tga hdr"

/* Tells the format from the bytes, and refuses a size past the limit. */
bool vela_image_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error);

bool vela_png_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error);
bool vela_jpeg_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error);
bool vela_hdr_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error);
/* TGA has no signature, so this asks whether the header makes sense. The reader needs it to. */
bool vela_tga_is_plausible(const uint8_t *bytes, size_t size);
bool vela_tga_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error);

static inline bool vela_image_fail(vela_error *error, const char *cause)
{
    return vela_fail(error, VELA_ERROR_FORMAT, "the image is damaged or cut short (%s)", cause);
}

#endif
