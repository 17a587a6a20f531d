#include "assets/import/image.h"

#include "assets/import/jpeg_check.h"
#include "base/memory.h"

#include <limits.h>
#include <stb_image.h>
#include <string.h>

static bool starts_with(const uint8_t *bytes, size_t size, const char *magic)
{
    return size >= strlen(magic) && memcmp(bytes, magic, strlen(magic)) == 0;
}

static bool measure(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error)
{
    /* stb would try each of its other decoders on anything else. */
    bool jpeg = starts_with(bytes, size, "\xff\xd8");
    if (!jpeg && !starts_with(bytes, size, "\x89PNG\r\n\x1a\n"))
        return vela_fail(error, VELA_ERROR_FORMAT, "the image is neither a PNG nor a JPEG");
    if (size > INT_MAX)
        return vela_fail(error, VELA_ERROR_LIMIT, "the image's file is past the limit of 2 GiB");
    if (jpeg && !vela_jpeg_check(bytes, size, error))
        return false;
    int width, height, channels;
    if (!stbi_info_from_memory(bytes, (int)size, &width, &height, &channels))
        return vela_fail(
            error, VELA_ERROR_FORMAT,
            "the image's header is damaged, or gives a size past the limit of %d a side",
            VELA_MAX_TEXTURE_SIZE);
    if (VELA_MAX(width, height) > VELA_MAX_TEXTURE_SIZE)
        return vela_fail(error, VELA_ERROR_LIMIT, "the image is %dx%d, and the limit is %d a side",
                         width, height, VELA_MAX_TEXTURE_SIZE);
    bool deep = stbi_is_16_bit_from_memory(bytes, (int)size);
    *texture = (vela_texture){(uint32_t)width, (uint32_t)height,
                              deep ? VELA_PIXELS_RGBA16 : VELA_PIXELS_RGBA8};
    return true;
}

vela_texture *vela_image_prepare(vela_import *import, const uint8_t *bytes, size_t size,
                                 vela_error *error)
{
    vela_texture *texture = vela_import_allocate(import, 1, sizeof *texture, error);
    if (!texture || !measure(bytes, size, texture, error))
        return NULL;
    texture->pixels = vela_import_allocate(import, (size_t)texture->width * texture->height,
                                           vela_pixel_size(texture->format), error);
    return texture->pixels ? texture : NULL;
}

bool vela_image_decode(const vela_texture *texture, const uint8_t *bytes, size_t size,
                       vela_error *error)
{
    int width = 0, height = 0, channels;
    void *pixels =
        texture->format == VELA_PIXELS_RGBA16
            ? (void *)stbi_load_16_from_memory(bytes, (int)size, &width, &height, &channels, 4)
            : (void *)stbi_load_from_memory(bytes, (int)size, &width, &height, &channels, 4);
    bool ok = pixels && (uint32_t)width == texture->width && (uint32_t)height == texture->height;
    if (ok)
        memcpy((void *)texture->pixels, pixels,
               (size_t)width * (size_t)height * vela_pixel_size(texture->format));
    stbi_image_free(pixels);
    return ok || vela_fail(error, VELA_ERROR_FORMAT, "the image is damaged or cut short");
}

void *vela_image_import(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_texture *texture = vela_image_prepare(import, file->bytes, file->size, error);
    return texture && vela_image_decode(texture, file->bytes, file->size, error) ? texture : NULL;
}
