/* Atlases: as files, in packs, and made at run time. */
#include <vela/cook.h>
#include <vela/loading.h>
#include <vela/png.h>
#include <vela/project.h>

#include "tests/assets/fixture.h"
#include "tests/render/flat/support.h"

static void write_text(fixture *files, const char *name, const char *text)
{
    fixture_write(files, name, text, strlen(text));
}

static void write_sheet(stage *s, fixture *files)
{
    const vela_texture *quarters = vela_asset_texture(s->assets, make_quarters(s));
    assert_true(vela_texture_write_png(quarters, fixture_path(files, "ui/sheet.png"), NULL));
    write_text(files, "ui/a.atlas",
               "\xef\xbb\xbfversion: 1\r\ntexture: sheet.png\r\nimages:\r\n"
               "  grün: [1, 0, 1, 1]\r\n  walk: {region: [0, 0, 1, 1], frames: 3, columns: 2}\r\n");
    assert_true(vela_default_importers_register(s->assets, NULL));
}

static vela_asset load(stage *s, const char *path)
{
    vela_error error = {0};
    vela_asset asset = vela_asset_load(s->assets, path, &error);
    if (!asset.id)
        fail_msg("%s", error.message);
    return asset;
}

static vela_asset show_atlas(stage *s, const char *source)
{
    assert_true(vela_assets_mount(s->assets, source, NULL));
    vela_asset green = load(s, "/ui/a.atlas#image/grün"), atlas = load(s, "/ui/a.atlas");
    assert_int_equal(vela_atlas_image(s->assets, atlas, "grün", NULL).id, green.id);
    add_sprite(s, (vela_vec3){0}, (vela_sprite){{green}, .size = {1}});
    vela_asset walk = vela_atlas_image(s->assets, atlas, "walk", NULL);
    for (uint32_t frame = 0; frame < 4; frame++)
        vela_draw_sprite(canvas_of(s), &(vela_canvas_sprite){{walk, frame}, {(float)frame}});
    draw(s);
    assert_color(s, 0, 0, 0, 1, 0);
    assert_pixel(s, 0, 0, 1, 0, 0);
    assert_pixel(s, 1, 0, 0, 1, 0);
    assert_pixel(s, 2, 0, 0, 0, 1);
    assert_pixel(s, 3, 0, 1, 0, 0);
    return atlas;
}

static void sprites_follow_a_reloaded_atlas(void **state)
{
    stage *s = *state;
    fixture *files;
    assert_false(fixture_set_up((void **)&files));
    write_sheet(s, files);
    vela_asset atlas = show_atlas(s, files->folder);
    assert_refused(files, vela_atlas_image(s->assets, atlas, "run", &files->error),
                   VELA_ERROR_NOT_FOUND, "a.atlas has no image 'run'");
    write_text(files, "ui/a.atlas", "version: 1\ntexture: sheet.png\nimages: {grün: [0, 1, 1, 1]}");
    assert_true(vela_asset_reload(s->assets, atlas, NULL) &&
                vela_asset_wait(s->assets, atlas, NULL) && vela_assets_update(s->assets, NULL));
    draw(s);
    assert_color(s, 0, 0, 0, 0, 1);
    assert_false(fixture_tear_down((void **)&files));
}

static void an_atlas_comes_from_a_pack(void **state)
{
    stage *s = *state;
    fixture *files;
    char pack[256];
    assert_false(fixture_set_up((void **)&files));
    write_sheet(s, files);
    snprintf(pack, sizeof pack, "%s", fixture_path(files, ".out/game.pack"));
    if (!vela_2d_importers_register(files->assets, &files->error) ||
        !vela_cook(files->assets, &(vela_cook_desc){pack}, NULL, &files->error))
        fail_msg("%s", files->error.message);
    show_atlas(s, pack);
    assert_false(fixture_tear_down((void **)&files));
}

static void faults_of_an_atlas_are_named(void **state)
{
    fixture *files = *state;
    static const char *const cases[][2] = {
        {"images: {}", "needs a 'texture'"},
        {"texture: gone.png\nimages: {}", "line 2"},
        {"texture: a.png\nimages: [a]", "line 3"},
        {"texture: a.png\nimages:\n  a: [0, 0, 4]", "line 4"},
        {"texture: a.png\nimages:\n  a: [0, 0, 4, 0]", "'a' needs a region"},
        {"texture: a.png\nimages:\n  a: {frames: 2}", "'a' needs a region"},
        {"texture: a.png\nimages:\n  a: {region: [0, 0, 4, 4], borders: [3, 0, 2, 0]}", "must fit"},
        {"texture: a.png\nimages:\n  a: {region: [0, 0, 4, 4], columns: 0}", "line 4"},
        {"texture: a.png\nimages:\n  a: {rect: [0, 0, 4, 4]}", "rect"},
    };
    assert_true(vela_2d_importers_register(files->assets, NULL));
    fixture_write_png(files, "a.png", 255);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char name[32], text[256];
        snprintf(name, sizeof name, "/%zu.atlas", i);
        snprintf(text, sizeof text, "version: 1\n%s\n", cases[i][0]);
        write_text(files, name + 1, text);
        assert_refused(files, vela_asset_load(files->assets, name, &files->error),
                       files->error.code, cases[i][1]);
    }
}

static void packing_keeps_every_pixel(void **state)
{
    stage *s = *state;
    enum {
        COUNT = 300,
        LARGEST = 40
    };
    vela_asset textures[COUNT];
    vela_image images[COUNT];
    uint64_t random = 5, area = 0;
    for (int i = 0; i < COUNT; i++) {
        uint64_t noise[LARGEST * LARGEST / 2];
        for (int j = 0; j < LARGEST * LARGEST / 2; j++)
            noise[j] = random_bits(&random);
        uint32_t width = 1 + random_below(&random, LARGEST),
                 height = 1 + random_below(&random, LARGEST);
        textures[i] = make_texture(s, width, height, (const uint8_t *)noise);
        area += (width + 4) * (height + 4);
    }
    const vela_texture *whole =
        vela_asset_texture(s->assets, vela_atlas_pack(s->assets, textures, COUNT, images, NULL));
    assert_non_null(whole);
    assert_true(whole->width * whole->height < area * 5 / 4);
    for (int i = 0; i < COUNT; i++) {
        const vela_texture *part = vela_asset_texture(s->assets, textures[i]);
        assert_close(vela_image_size(s->assets, &images[i]).y, part->height);
        for (size_t y = 0; y < part->height; y++)
            assert_memory_equal((const uint32_t *)whole->pixels + (size_t)images[i].region.x +
                                    ((size_t)images[i].region.y + y) * whole->width,
                                (const uint32_t *)part->pixels + y * part->width, part->width * 4);
    }

    vela_error error = {0};
    textures[1] = make_mesh(s, square());
    assert_false(vela_atlas_pack(s->assets, textures, 2, images, &error).id);
    assert_error(error, VELA_ERROR_HANDLE, "item 1");
    static const uint8_t row[VELA_MAX_TEXTURE_SIDE * 4];
    textures[1] = make_texture(s, VELA_MAX_TEXTURE_SIDE, 1, row);
    assert_false(vela_atlas_pack(s->assets, textures, 2, images, &error).id);
    assert_error(error, VELA_ERROR_LIMIT, "do not fit");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(sprites_follow_a_reloaded_atlas),
        picture_test(an_atlas_comes_from_a_pack),
        fixture_test(faults_of_an_atlas_are_named),
        scene_test(packing_keeps_every_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
