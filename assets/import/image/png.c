#include "assets/import/image/codecs.h"

#include <spng.h>

static int read_png(spng_ctx *png, vela_texture *texture)
{
    struct spng_ihdr header;
    int status = spng_get_ihdr(png, &header);
    if (status)
        return status;
    bool deep = header.bit_depth == 16;
    *texture = (vela_texture){.width = header.width,
                              .height = header.height,
                              .format = deep ? VELA_PIXELS_RGBA16 : VELA_PIXELS_RGBA8,
                              .pixels = texture->pixels};
    if (!texture->pixels)
        return 0;
    size_t size = (size_t)header.width * header.height * vela_pixel_size(texture->format);
    return spng_decode_image(png, (void *)texture->pixels, size,
                             deep ? SPNG_FMT_RGBA16 : SPNG_FMT_RGBA8, SPNG_DECODE_TRNS);
}

bool vela_png_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error)
{
    /* The chunks' own checksums cover the same data. */
    spng_ctx *png = spng_ctx_new(SPNG_CTX_IGNORE_ADLER32);
    int status = png ? spng_set_png_buffer(png, bytes, size) : SPNG_EMEM;
    if (!status)
        status = read_png(png, texture);
    /* The last chunk of pixels has its checksum read only on the way to the end. */
    if (!status && texture->pixels)
        status = spng_decode_chunks(png);
    spng_ctx_free(png);
    if (status == SPNG_EMEM)
        return vela_fail_memory(error);
    return !status || vela_image_fail(error, spng_strerror(status));
}
