/* The driver is the judge of what the cooker's blocks mean. */
#include "assets/cook/texture/blocks.h"
#include "tests/render/stage.h"

enum {
    BLOCKS = SIDE / 4
};

/* Fills the picture, with a pixel for each texel. Alpha shows as a blend with the black behind. */
static void draw_texture(stage *s, const vela_texture *texture, vela_filter mipmap, float scale)
{
    vela_material material = unlit(1, 1, 1, 1);
    material.alpha_mode = VELA_ALPHA_BLEND;
    material.slots[VELA_SLOT_BASE_COLOR] = (vela_texture_slot){
        vela_texture_create(s->assets, texture, NULL),
        {.magnify = VELA_FILTER_NEAREST, .minify = VELA_FILTER_NEAREST, .mipmap = mipmap},
        .scale = {scale, scale}};
    assert_true(material.slots[VELA_SLOT_BASE_COLOR].texture.id);
    vela_node node = show(s, square(), material);
    vela_node_set_scale(s->scene, node, (vela_vec3){4, 4, 4});
    draw(s);
    assert_true(vela_node_destroy(s->scene, node, NULL));
}

/* A line through the colours, with one channel or none going its own way. */
static vela_block random_block(uint64_t *random)
{
    vela_block block;
    uint32_t lone = random_below(random, 6), spread = 16u << random_below(random, 4);
    uint8_t base[4], along[16];
    for (int i = 0; i < 16; i++)
        along[i] = (uint8_t)random_below(random, spread);
    for (uint32_t channel = 0; channel < 4; channel++) {
        base[channel] = (uint8_t)random_below(random, 128);
        for (int i = 0; i < 16; i++)
            block.pixels[i][channel] =
                base[channel] + (channel == lone ? random_below(random, 64) : along[i]);
    }
    return block;
}

static void compare_format(stage *s, vela_pixel_format format, uint64_t seed, unsigned *modes)
{
    uint8_t blocks[BLOCKS * BLOCKS * 16], claimed[SIDE][SIDE][4], expected[SIDE][SIDE][4];
    size_t size = format == VELA_PIXELS_BC1 ? 8 : 16;
    for (int number = 0; number < BLOCKS * BLOCKS; number++) {
        vela_block source = random_block(&seed);
        vela_block got = vela_block_compress(format, &source, blocks + number * size);
        *modes |= blocks[number * size] & -blocks[number * size];
        for (int i = 0; i < 16; i++) {
            got.pixels[i][3] |= format == VELA_PIXELS_BC1 ? 255 : 0;
            memcpy(claimed[number / BLOCKS * 4 + i / 4][number % BLOCKS * 4 + i % 4], got.pixels[i],
                   4);
        }
    }
    draw_texture(s, &(vela_texture){SIDE, SIDE, VELA_PIXELS_RGBA8, claimed}, VELA_FILTER_NONE, 1);
    memcpy(expected, s->pixels, sizeof expected);
    draw_texture(s, &(vela_texture){SIDE, SIDE, format, blocks}, VELA_FILTER_NONE, 1);
    int lit = 0;
    for (size_t i = 0; i < sizeof expected; i++) {
        int got = ((uint8_t *)s->pixels)[i];
        assert_in_range(abs(got - ((uint8_t *)expected)[i]), 0, format == VELA_PIXELS_BC1 ? 5 : 1);
        lit += got > 0;
    }
    assert_true(lit > SIDE * SIDE * 3);
}

static void blocks_decode_to_what_the_cooker_measured(void **state)
{
    unsigned modes = 0;
    for (uint64_t seed = 0; seed < 4; seed++)
        compare_format(*state, VELA_PIXELS_BC7, seed, &modes);
    assert_int_equal(modes, 1 << 4 | 1 << 5 | 1 << 6);
    compare_format(*state, VELA_PIXELS_BC1, 1, &modes);
}

static void stored_mipmaps_are_the_ones_drawn(void **state)
{
    stage *s = *state;
    vela_block red, green;
    for (int i = 0; i < 16; i++) {
        memcpy(red.pixels[i], (uint8_t[]){255, 0, 0, 255}, 4);
        memcpy(green.pixels[i], (uint8_t[]){0, 255, 0, 255}, 4);
    }
    uint8_t blocks[6][8]; /* Sides of 5, 2 and 1. */
    for (int i = 0; i < 6; i++)
        vela_block_compress(VELA_PIXELS_BC1, i < 4 ? &red : &green, blocks[i]);
    const uint8_t plain[3][4] = {{255, 0, 0, 255}, {255, 0, 0, 255}, {0, 255, 0, 255}};
    const vela_texture textures[] = {{5, 5, VELA_PIXELS_BC1, blocks, 2},
                                     {2, 1, VELA_PIXELS_RGBA8, plain, 1}};
    for (int i = 0; i < 2; i++) {
        draw_texture(s, &textures[i], VELA_FILTER_NEAREST, 1);
        assert_color(s, 0, 0, 1, 0, 0);
        draw_texture(s, &textures[i], VELA_FILTER_NEAREST, 100);
        assert_color(s, 0, 0, 0, 1, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(blocks_decode_to_what_the_cooker_measured),
        picture_test(stored_mipmaps_are_the_ones_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
