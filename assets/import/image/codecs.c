#include "assets/import/image/codecs.h"

#include "assets/import/signature.h"

static bool read_any(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error)
{
    if (vela_starts_with(bytes, size, "\x89PNG\r\n\x1a\n"))
        return vela_png_read(bytes, size, texture, error);
    if (vela_starts_with(bytes, size, "\xff\xd8"))
        return vela_jpeg_read(bytes, size, texture, error);
    if (vela_starts_with(bytes, size, "#?"))
        return vela_hdr_read(bytes, size, texture, error);
    if (vela_tga_is_plausible(bytes, size))
        return vela_tga_read(bytes, size, texture, error);
    return vela_check_has_content(bytes, size, error) &&
           vela_fail(error, VELA_ERROR_FORMAT, "the image is not a PNG, JPEG, TGA or HDR");
}

bool vela_image_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error)
{
    return read_any(bytes, size, texture, error) &&
           (VELA_MAX(texture->width, texture->height) <= VELA_MAX_TEXTURE_SIDE ||
            vela_fail(error, VELA_ERROR_LIMIT, "the image is %ux%u, and the limit is %d a side",
                      texture->width, texture->height, VELA_MAX_TEXTURE_SIDE));
}
