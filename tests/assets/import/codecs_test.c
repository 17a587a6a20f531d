#include "assets/import/image/codecs.h"
#include "base/containers/text.h"
#include "tests/assets/fixture.h"

#include <spng.h>
#include <stb_image_write.h>

enum {
    WIDTH = 19,
    HEIGHT = 7,
    VALUES = WIDTH * HEIGHT * 4,
};

typedef enum format {
    PNG,
    TGA,
    JPEG,
    HDR,
    FORMAT_COUNT,
} format;

/* Noise above, and runs below. */
static uint8_t value_at(size_t i)
{
    uint64_t seed = i < VALUES / 2 ? i : i % 4;
    return (uint8_t)random_bits(&seed);
}

static void append_to_text(void *text, void *bytes, int size)
{
    vela_text_append_bytes(text, bytes, (size_t)size);
}

static vela_text encode(format kind)
{
    uint8_t bytes[VALUES];
    float floats[VALUES];
    for (size_t i = 0; i < VALUES; i++)
        floats[i] = bytes[i] = value_at(i);
    vela_text file = {0};
    assert_true(
        kind == PNG    ? stbi_write_png_to_func(append_to_text, &file, WIDTH, HEIGHT, 4, bytes, 0)
        : kind == TGA  ? stbi_write_tga_to_func(append_to_text, &file, WIDTH, HEIGHT, 4, bytes)
        : kind == JPEG ? stbi_write_jpg_to_func(append_to_text, &file, WIDTH, HEIGHT, 4, bytes, 100)
                       : stbi_write_hdr_to_func(append_to_text, &file, WIDTH, HEIGHT, 4, floats));
    return file;
}

static const vela_texture *load(fixture *test, const char *path, const void *bytes, size_t size)
{
    fixture_reopen(test, NULL);
    fixture_write(test, path + 1, bytes, size);
    return vela_asset_texture(test->assets, vela_asset_load(test->assets, path, &test->error));
}

static void each_format_gives_what_another_library_wrote(void **state)
{
    static const char *const paths[] = {"/a.PNG", "/a.TGA", "/a.Jpeg", "/a.HDR"};
    for (format kind = 0; kind < FORMAT_COUNT; kind++) {
        vela_text file = encode(kind);
        const vela_texture *read = load(*state, paths[kind], file.bytes, file.length);
        assert_true(read && read->width == WIDTH && read->height == HEIGHT);
        assert_int_equal(read->format, kind == HDR ? VELA_PIXELS_RGBA32F : VELA_PIXELS_RGBA8);
        for (size_t i = 0; i < VALUES; i++) {
            float value =
                kind == HDR ? ((const float *)read->pixels)[i] : ((const uint8_t *)read->pixels)[i];
            float opaque = kind == HDR ? 1 : 255;
            float expected = i % 4 == 3 && kind >= JPEG ? opaque : value_at(i);
            assert_true(fabsf(value - expected) <= (kind == JPEG ? 4 : 0));
        }
        vela_text_free(&file);
    }
}

/* From a block of exactly `size` bytes, so that the sanitizer sees a read past it. */
static bool decodes(const char *bytes, size_t size)
{
    uint8_t *copy = memcpy(malloc(size), bytes, size);
    vela_texture texture = {0};
    bool ok = vela_image_read(copy, size, &texture, NULL) && texture.width * texture.height < 1e5;
    if (ok) {
        texture.pixels = malloc(vela_pixel_size(texture.format) * texture.width * texture.height);
        ok = vela_image_read(copy, size, &texture, NULL);
    }
    free((void *)texture.pixels);
    free(copy);
    return ok;
}

static void files_cut_short_are_refused_and_damage_is_safe(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (format kind = 0; kind < FORMAT_COUNT; kind++) {
        vela_text file = encode(kind);
        assert_true(decodes(file.bytes, file.length));
        size_t trailer = kind == PNG ? 12 : kind == JPEG ? 2 : 0; /* It holds no pixels. */
        for (size_t size = 1; size < file.length - trailer; size++)
            assert_false(decodes(file.bytes, size));
        for (size_t at = 0; at < file.length; at++) {
            char bit = (char)(1 << random_bits(&seed) % 8);
            file.bytes[at] ^= bit;
            bool accepted = decodes(file.bytes, file.length);
            assert_false(accepted && kind == PNG && at < file.length - trailer);
            file.bytes[at] ^= bit;
        }
        vela_text_free(&file);
    }
}

static const vela_texture *load_deep_png(fixture *test, uint32_t width)
{
    static const uint16_t greys[VELA_MAX_TEXTURE_SIDE + 1] = {0x1234};
    spng_ctx *png = spng_ctx_new(SPNG_CTX_ENCODER);
    spng_set_option(png, SPNG_ENCODE_TO_BUFFER, 1);
    spng_set_ihdr(png, &(struct spng_ihdr){width, 1, 16, SPNG_COLOR_TYPE_GRAYSCALE});
    int status = spng_encode_image(png, greys, width * 2, SPNG_FMT_PNG, SPNG_ENCODE_FINALIZE);
    assert_int_equal(status, 0);
    size_t size;
    void *bytes = spng_get_png_buffer(png, &size, &status);
    const vela_texture *texture = load(test, "/deep.png", bytes, size);
    free(bytes);
    spng_ctx_free(png);
    return texture;
}

static void depth_is_kept_and_sizes_are_limited(void **state)
{
    fixture *test = *state;
    const vela_texture *deep = load_deep_png(test, 1);
    assert_int_equal(deep->format, VELA_PIXELS_RGBA16);
    assert_memory_equal(deep->pixels, ((uint16_t[]){0x1234, 0x1234, 0x1234, 0xffff}), 8);
    assert_null(load_deep_png(test, VELA_MAX_TEXTURE_SIDE + 1));
    assert_error(test->error, VELA_ERROR_LIMIT, "16385x1");
}

#define load_literal(test, path, bytes) load(test, path, bytes, sizeof(bytes) - 1)

static void the_rarer_forms_of_tga_and_hdr_are_read(void **state)
{
    fixture *test = *state;
    /* A map that starts at index 5, an ID of one byte, and pixels from the right. */
    assert_memory_equal(
        load_literal(test, "/a.tga", "\1\1\1\5\0\2\0\x18\0\0\0\0\2\0\1\0\x08\x10#abcdef\5\6")
            ->pixels,
        "fed\377cba\377", 8);
    assert_null(load_literal(test, "/a.tga", "\0\1\1\5\0\1\0\x18\0\0\0\0\1\0\1\0\x08\0abc\4"));
    assert_error(test->error, VELA_ERROR_FORMAT, "colour map");
    /* Grey from the top; five bits a channel; and an alpha that the header disowns. */
    assert_memory_equal(
        load_literal(test, "/a.tga", "\0\0\3\0\0\0\0\0\0\0\0\0\1\0\2\0\x08\x20xy")->pixels,
        "xxx\377yyy\377", 8);
    assert_memory_equal(
        load_literal(test, "/a.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x10\0\0\x7c")->pixels,
        "\377\0\0\377", 4);
    assert_memory_equal(
        load_literal(test, "/a.tga", "\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x20\0xyz\0")->pixels,
        "zyx\377", 4);

    const vela_texture *flat =
        load_literal(test, "/a.hdr", "#?RGBE\r\n\r\n+Y 2 +X 1\r\n\1\2\3\x88\4\5\6\x89");
    assert_memory_equal(flat->pixels, ((float[]){8, 10, 12, 1, 1, 2, 3, 1}), 32);
    assert_null(load_literal(test, "/a.hdr", "#?RADIANCE\nFORMAT=32-bit_rle_xyze\n\n"));
    assert_error(test->error, VELA_ERROR_UNSUPPORTED, "only RGBE");
    assert_null(load_literal(test, "/a.tga", "version https://git-lfs.github.com/spec/v1\n"));
    assert_error(test->error, VELA_ERROR_FORMAT, "Git LFS");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(each_format_gives_what_another_library_wrote),
        cmocka_unit_test(files_cut_short_are_refused_and_damage_is_safe),
        fixture_test(depth_is_kept_and_sizes_are_limited),
        fixture_test(the_rarer_forms_of_tga_and_hdr_are_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
