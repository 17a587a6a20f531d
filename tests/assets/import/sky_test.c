#include "tests/assets/cook/cooking.h"

#include <vela/png.h>

#define FIVE_FACES                                                                                 \
    "version: 1\nfaces:\n  +x: 0.png\n  -x: 1.png\n  +y: 2.png\n  -y: 3.png\n  +z: 4.png\n"

static void write_images(fixture *test)
{
    for (char name[] = "0.png"; name[0] < '6'; name[0]++)
        fixture_write_png(test, name, (uint8_t)(name[0] - '0'));
    vela_texture texture = {2, 1, VELA_PIXELS_RGBA8, (uint8_t[16]){0}};
    assert_true(vela_texture_write_png(&texture, fixture_path(test, "wide.png"), NULL));
    texture.height = 2;
    assert_true(vela_texture_write_png(&texture, fixture_path(test, "large.png"), NULL));
}

static void skies_name_their_textures(void **state)
{
    fixture *test = *state;
    write_images(test);
    model_write_json(test, "cube.SKY", FIVE_FACES "  -z: 5.PNG\n");
    const vela_sky *sky = vela_asset_sky(test->assets, fixture_load(test, "/cube.SKY"));
    assert_true(!sky->panorama.id && sky->intensity == 1);
    for (int i = 0; i < VELA_SKY_FACES; i++)
        assert_int_equal(*(const uint8_t *)vela_asset_texture(test->assets, sky->faces[i])->pixels,
                         i);

    model_write_json(test, "a/b.sky",
                     "\xef\xbb\xbfversion: 1\r\npanorama: ..\\wide.png\r\nintensity: 2.5\r\n");
    sky = vela_asset_sky(test->assets, fixture_load(test, "/a/b.sky"));
    assert_int_equal(sky->panorama.id, fixture_load(test, "/wide.png").id);
    assert_true(sky->intensity == 2.5f && !test->warning[0]);
}

static void faults_name_the_line(void **state)
{
    static const char *const faults[][2] = {
        {FIVE_FACES "  -z: large.png\n", "line 8: large.png is 2x2, but 0.png is 1x1"},
        {FIVE_FACES "  -z: wide.png\n", "line 8: wide.png is 2x1, but a face must be square"},
        {FIVE_FACES "  -z: gone.png\n", "line 8: gone.png: no such file"},
        {FIVE_FACES, "the face -z is missing"},
        {FIVE_FACES "panorama: wide.png\n", "either a panorama or faces"},
        {"version: 1\npanorama: a.sky\n", "line 2: a.sky: the image is not"},
        {"version: 1\npanorama: wide.png\nintensity: -1\n", "line 3: the intensity"},
        {"version: 2\npanorama: wide.png\n", "version"},
    };
    fixture *test = *state;
    write_images(test);
    for (size_t i = 0; i < VELA_COUNT_OF(faults); i++) {
        model_write_json(test, "a.sky", faults[i][0]);
        fixture_reopen(test, NULL);
        assert_false(vela_asset_load(test->assets, "/a.sky", &test->error).id);
        assert_error(test->error, test->error.code, faults[i][1]);
    }
}

static void a_pack_holds_skies_raw_files_and_converted_models(void **state)
{
    fixture *test = *state;
    write_images(test);
    model_write_json(test, "a.sky", FIVE_FACES "  -z: 5.png\nintensity: 3\n");
    model_write_json(test, "a.txt", "words");
    model_write_json(test, "a.obj", "mtllib a.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    model_write_json(test, "a.mtl", "newmtl a\nKd 1\n");
    assert_cooks(test, 11, 0);
    model_write_json(test, "a.mtl", "newmtl a\nKd 0.25\n");
    fixture_reopen(test, NULL);
    assert_cooks(test, 1, 10);
    vela_assets *packed = open_pack(test, PACK);
    const vela_sky *sky = vela_asset_sky(packed, must_load(packed, "/a.sky"));
    assert_true(sky->intensity == 3 && sky->faces[5].id == must_load(packed, "/5.png").id);
    assert_string_equal(vela_asset_raw(packed, must_load(packed, "/a.txt"))->bytes, "words");
    assert_near(vela_asset_material(packed, must_load(packed, "/a.obj#material/a"))->base_color.x,
                0.25);
    vela_assets_destroy(packed);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(skies_name_their_textures),
        fixture_test(faults_name_the_line),
        fixture_test(a_pack_holds_skies_raw_files_and_converted_models),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
