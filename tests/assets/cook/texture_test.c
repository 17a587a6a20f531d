#include "assets/content.h"
#include "assets/cook/texture/texture.h"
#include "tests/support/test.h"

#include <math.h>

enum {
    SIDE = 128
};

typedef struct bench {
    vela_arena arena;
    vela_jobs *jobs;
    uint8_t pixels[SIDE][SIDE][4];
} bench;

/* Runs a statement for each `x` and `y`. */
#define each_pixel(...)                                                                            \
    for (int y = 0; y < SIDE; y++)                                                                 \
        for (int x = 0; x < SIDE; x++) {                                                           \
            __VA_ARGS__;                                                                           \
        }

static int set_up(void **state)
{
    return !(*state = calloc(1, sizeof(bench)));
}

static int tear_down(void **state)
{
    bench *b = *state;
    vela_arena_free(&b->arena);
    vela_jobs_destroy(b->jobs);
    free(b);
    return 0;
}

static void set(uint8_t *pixel, double red, double green, double blue, double alpha)
{
    memcpy(pixel, (uint8_t[]){lrint(red), lrint(green), lrint(blue), lrint(alpha)}, 4);
}

static vela_texture cook_as(bench *b, vela_texture_use use, vela_compression compression)
{
    vela_texture texture = {SIDE, SIDE, VELA_PIXELS_RGBA8, b->pixels};
    assert_true(vela_texture_cook(&texture, use, compression, b->jobs, &b->arena));
    return texture;
}

static vela_pixel_format format_for(bench *b, uint32_t flags)
{
    return cook_as(b, (vela_texture_use){flags}, VELA_COMPRESSION_AUTO).format;
}

static const uint8_t *mipmap(bench *b, vela_texture_use use, uint32_t level)
{
    vela_texture texture = cook_as(b, use, VELA_COMPRESSION_NONE);
    assert_int_equal(texture.mip_count, 7);
    texture.mip_count = level - 1;
    return (const uint8_t *)texture.pixels + vela_texture_size(&texture);
}

static void colour_is_averaged_as_light_and_factors_as_numbers(void **state)
{
    bench *b = *state;
    each_pixel(set(b->pixels[y][x], (x + y) % 2 * 255, 10, 200, 255));
    for (uint32_t level = 1; level <= 7; level += 3) {
        assert_memory_equal(mipmap(b, (vela_texture_use){VELA_USE_COLOR}, level),
                            ((uint8_t[]){188, 10, 200, 255}), 4);
        assert_memory_equal(mipmap(b, (vela_texture_use){VELA_USE_OCCLUSION}, level),
                            ((uint8_t[]){128, 10, 200, 255}), 4);
    }
}

static void clear_pixels_lend_no_colour_unless_alpha_is_ignored(void **state)
{
    bench *b = *state;
    each_pixel(set(b->pixels[y][x], x % 2 * 255, 255 - x % 2 * 255, 0, x % 2 * 255));
    const uint8_t *blended = mipmap(b, (vela_texture_use){VELA_USE_BLENDED}, 1);
    assert_true(blended[0] == 255 && blended[1] <= 1 && blended[3] == 128);
    assert_int_equal(mipmap(b, (vela_texture_use){VELA_USE_COLOR}, 1)[1], 188);
}

static void normals_keep_their_length(void **state)
{
    bench *b = *state;
    each_pixel(set(b->pixels[y][x], x % 2 ? 25 : 230, 128, 204, 255));
    const uint8_t *normal = mipmap(b, (vela_texture_use){VELA_USE_NORMAL}, 2);
    assert_in_range(normal[0], 127, 128);
    assert_int_equal(normal[2], 255);
}

static void a_mask_covers_as_much_at_every_level(void **state)
{
    bench *b = *state;
    uint64_t random = 1;
    each_pixel(set(b->pixels[y][x], 0, 90, 0, random_below(&random, 4) ? 0 : 255));
    for (uint32_t level = 2; level <= 4; level++) {
        const uint8_t *masked = mipmap(b, (vela_texture_use){VELA_USE_MASKED, 0.5f}, level);
        int count = (SIDE >> level) * (SIDE >> level), kept = 0;
        for (int i = 0; i < count; i++)
            kept += masked[4 * i + 3] >= 128;
        assert_in_range(100 * kept / count, 17, 33);
    }
}

static void odd_sizes_lose_no_pixel(void **state)
{
    bench *b = *state;
    uint64_t random = 2;
    uint8_t *bytes = b->pixels[0][0];
    for (uint32_t width = 1; width < 24; width += 2) {
        vela_texture texture = {width, 1 + random_below(&random, 15), VELA_PIXELS_RGBA8, bytes};
        double sum = 0, count = texture.width * texture.height;
        for (int i = 0; i < count; i++)
            sum += bytes[4 * i] = (uint8_t)random_bits(&random);
        assert_true(vela_texture_cook(&texture, (vela_texture_use){VELA_USE_OCCLUSION},
                                      VELA_COMPRESSION_NONE, NULL, &b->arena));
        uint8_t last = ((const uint8_t *)texture.pixels)[vela_texture_size(&texture) - 4];
        assert_true(fabs(last - sum / count) < 0.51);
    }
}

static void paint_grain(bench *b)
{
    uint64_t random = 3;
    each_pixel(double grain = random_between(&random, -12, 12);
               set(b->pixels[y][x], 60 + x + grain, 40 + y + grain, 50 + grain, 255));
}

static void formats_follow_use(void **state)
{
    bench *b = *state;
    paint_grain(b);
    assert_int_equal(format_for(b, VELA_USE_COLOR), VELA_PIXELS_BC1);
    assert_int_equal(format_for(b, VELA_USE_BLENDED), VELA_PIXELS_BC1);
    assert_int_equal(format_for(b, VELA_USE_OCCLUSION), VELA_PIXELS_BC4);
    assert_int_equal(format_for(b, VELA_USE_COLOR | VELA_USE_EXACT), VELA_PIXELS_RGBA8);
    each_pixel(b->pixels[y][x][3] = (uint8_t)(2 * x));
    assert_int_equal(format_for(b, VELA_USE_BLENDED), VELA_PIXELS_BC7);
    each_pixel(set(b->pixels[y][x], 128 + 50 * sin(x / 5.0), 128 + 50 * sin(y / 7.0), 235, 255));
    assert_int_equal(format_for(b, VELA_USE_NORMAL), VELA_PIXELS_BC5);
}

static void what_has_no_single_known_use_is_untouched(void **state)
{
    bench *b = *state;
    paint_grain(b);
    const uint32_t uses[] = {0, VELA_USE_COLOR | VELA_USE_UNKNOWN, VELA_USE_COLOR | VELA_USE_NORMAL,
                             VELA_USE_COLOR | VELA_USE_OCCLUSION};
    for (size_t i = 0; i < VELA_COUNT_OF(uses); i++)
        assert_ptr_equal(cook_as(b, (vela_texture_use){uses[i]}, VELA_COMPRESSION_ALWAYS).pixels,
                         b->pixels);
    vela_texture deep = {SIDE / 2, SIDE, VELA_PIXELS_RGBA16, b->pixels};
    assert_true(vela_texture_cook(&deep, (vela_texture_use){VELA_USE_COLOR}, VELA_COMPRESSION_AUTO,
                                  NULL, &b->arena));
    assert_ptr_equal(deep.pixels, b->pixels);
}

static void what_would_be_harmed_stays_lossless(void **state)
{
    bench *b = *state;
    uint64_t random = 4;
    each_pixel(set(b->pixels[y][x], 2 * (x & ~15), 2 * (y & ~15), 99, 255));
    assert_int_equal(format_for(b, VELA_USE_COLOR), VELA_PIXELS_RGBA8); /* A palette. */
    each_pixel(set(b->pixels[y][x], x & ~15, y, 99, 255));
    assert_int_equal(format_for(b, VELA_USE_COLOR), VELA_PIXELS_RGBA8); /* One of ramps. */

    paint_grain(b);
    for (int i = 0; i < 16; i++) /* One block with more hues than any format has. */
        set(b->pixels[i / 4][i % 4], i % 2 * 255, i / 2 % 2 * 255, i / 4 % 2 * 255, 255);
    assert_int_not_equal(format_for(b, VELA_USE_COLOR), VELA_PIXELS_BC1);

    each_pixel(memcpy(b->pixels[y][x], &(uint64_t){random_bits(&random)}, 4));
    assert_int_equal(format_for(b, VELA_USE_COLOR), VELA_PIXELS_RGBA8);
    assert_int_equal(cook_as(b, (vela_texture_use){VELA_USE_COLOR}, VELA_COMPRESSION_ALWAYS).format,
                     VELA_PIXELS_BC7);

    each_pixel(set(b->pixels[y][x], 128 + x / 2.0, 128, 30, 255)); /* BC5 has no negative Z. */
    assert_int_equal(format_for(b, VELA_USE_NORMAL), VELA_PIXELS_RGBA8);
}

static void workers_make_no_difference(void **state)
{
    bench *b = *state;
    paint_grain(b);
    each_pixel(b->pixels[y][x][3] = (uint8_t)(x + y));
    vela_texture_use use = {VELA_USE_MASKED, 0.3f};
    vela_texture alone = cook_as(b, use, VELA_COMPRESSION_ALWAYS);
    b->jobs = vela_jobs_create(&(vela_jobs_desc){3}, NULL);
    vela_texture together = cook_as(b, use, VELA_COMPRESSION_ALWAYS);
    assert_int_equal(alone.format, together.format);
    assert_memory_equal(alone.pixels, together.pixels, vela_texture_size(&alone));
}

#define bench_test(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        bench_test(colour_is_averaged_as_light_and_factors_as_numbers),
        bench_test(clear_pixels_lend_no_colour_unless_alpha_is_ignored),
        bench_test(normals_keep_their_length),
        bench_test(a_mask_covers_as_much_at_every_level),
        bench_test(odd_sizes_lose_no_pixel),
        bench_test(formats_follow_use),
        bench_test(what_has_no_single_known_use_is_untouched),
        bench_test(what_would_be_harmed_stays_lossless),
        bench_test(workers_make_no_difference),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
