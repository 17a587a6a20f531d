/* Truevision TGA. Not through stb, which takes a file that is cut short for a whole one. */
#include "assets/import/image/codecs.h"

enum {
    HEADER_SIZE = 18,
    KIND_MAPPED = 1,
    KIND_COLOR = 2,
    KIND_GREY = 3,
    KIND_RUNS = 8,
    RIGHT_TO_LEFT = 0x10,
    TOP_TO_BOTTOM = 0x20,
};

typedef struct tga {
    uint32_t kind, width, height, flags;
    bool runs;
    uint32_t pixel_size, color_size; /* They differ if pixels are indices into the map. */
    uint32_t map_first, map_count;
    size_t map_start, pixels_start;
} tga;

static uint32_t read_short(const uint8_t *bytes)
{
    return bytes[0] | bytes[1] << 8;
}

static tga read_header(const uint8_t *bytes)
{
    tga file = {
        .kind = bytes[2] & ~KIND_RUNS,
        .runs = bytes[2] & KIND_RUNS,
        .map_first = read_short(bytes + 3),
        .map_count = bytes[1] ? read_short(bytes + 5) : 0,
        .width = read_short(bytes + 12),
        .height = read_short(bytes + 14),
        .pixel_size = (bytes[16] + 7u) / 8,
        .flags = bytes[17],
        .map_start = HEADER_SIZE + bytes[0],
    };
    uint32_t entry_size = (bytes[7] + 7u) / 8;
    file.color_size = file.kind == KIND_MAPPED ? entry_size : file.pixel_size;
    file.pixels_start = file.map_start + (size_t)file.map_count * entry_size;
    return file;
}

bool vela_tga_is_plausible(const uint8_t *bytes, size_t size)
{
    if (size < HEADER_SIZE || bytes[1] > 1)
        return false;
    tga file = read_header(bytes);
    bool narrow = file.pixel_size == 1 || file.pixel_size == 2;
    bool colored = file.color_size >= 2 && file.color_size <= 4;
    return file.width && file.height &&
           (file.kind == KIND_GREY     ? narrow
            : file.kind == KIND_MAPPED ? narrow && colored
                                       : file.kind == KIND_COLOR && colored);
}

static uint8_t widen(uint32_t five_bits)
{
    return (uint8_t)(((five_bits & 31) * 255 + 15) / 31);
}

/* False for an index that is not in the map. */
static bool read_pixel(const tga *file, const uint8_t *bytes, const uint8_t *in, uint8_t *out)
{
    if (file->kind == KIND_MAPPED) {
        uint32_t index = (file->pixel_size == 1 ? *in : read_short(in)) - file->map_first;
        if (index >= file->map_count)
            return false;
        in = bytes + file->map_start + index * file->color_size;
    }
    if (file->kind == KIND_GREY) {
        memcpy(out, (uint8_t[]){*in, *in, *in, file->color_size == 2 ? in[1] : 255}, 4);
    } else if (file->color_size == 2) {
        uint32_t bits = read_short(in);
        memcpy(out, (uint8_t[]){widen(bits >> 10), widen(bits >> 5), widen(bits), 255}, 4);
    } else {
        memcpy(out, (uint8_t[]){in[2], in[1], in[0], file->color_size == 4 ? in[3] : 255}, 4);
    }
    return true;
}

/* A file without runs is one long literal packet. Packets may cross rows. */
static bool read_pixels(const tga *file, const uint8_t *bytes, size_t size, uint8_t *pixels,
                        vela_error *error)
{
    size_t at = file->pixels_start, left = file->runs ? 0 : SIZE_MAX;
    bool repeats = false;
    for (uint32_t y = 0; y < file->height; y++) {
        size_t row = file->flags & TOP_TO_BOTTOM ? y : file->height - 1 - y;
        for (uint32_t x = 0; x < file->width; x++) {
            if (!left && at < size) {
                repeats = bytes[at] & 0x80;
                left = (bytes[at++] & 0x7f) + 1;
            }
            if (at + file->pixel_size > size)
                return vela_image_fail(error, "the pixels end early");
            size_t column = file->flags & RIGHT_TO_LEFT ? file->width - 1 - x : x;
            if (!read_pixel(file, bytes, bytes + at, pixels + (row * file->width + column) * 4))
                return vela_image_fail(error, "a pixel is not in the colour map");
            if (!--left || !repeats)
                at += file->pixel_size;
        }
    }
    return true;
}

/* Many writers leave a fourth byte at zero, where they mean no alpha at all. */
static void show_if_invisible(uint8_t *pixels, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (pixels[4 * i + 3])
            return;
    for (size_t i = 0; i < count; i++)
        pixels[4 * i + 3] = 255;
}

bool vela_tga_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error)
{
    tga file = read_header(bytes);
    texture->width = file.width;
    texture->height = file.height;
    texture->format = VELA_PIXELS_RGBA8;
    uint8_t *pixels = (uint8_t *)texture->pixels;
    if (!pixels)
        return true;
    if (!read_pixels(&file, bytes, size, pixels, error))
        return false;
    if (!(file.flags & 15)) /* The header claims no bits of alpha. */
        show_if_invisible(pixels, (size_t)file.width * file.height);
    return true;
}
