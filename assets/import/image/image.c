#include "assets/import/image/image.h"

vela_texture *vela_image_prepare(vela_import *import, const uint8_t *bytes, size_t size,
                                 vela_error *error)
{
    vela_texture *texture = vela_import_allocate(import, 1, sizeof *texture, error);
    if (!texture)
        return NULL;
    *texture = (vela_texture){0};
    if (!vela_image_read(bytes, size, texture, error))
        return NULL;
    texture->pixels = vela_import_allocate(import, (size_t)texture->width * texture->height,
                                           vela_pixel_size(texture->format), error);
    return texture->pixels ? texture : NULL;
}

void *vela_image_import(void *user, vela_import *import, vela_source *file, vela_error *error)
{
    (void)user;
    vela_texture *texture = vela_image_prepare(import, file->bytes, file->size, error);
    return texture && vela_image_read(file->bytes, file->size, texture, error) ? texture : NULL;
}
