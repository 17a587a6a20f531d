/* A game as it ships: it links Vela::app alone, and has a pack from the first release. */
#include "tests/support/test.h"

#include <unistd.h>
#include <vela/app.h>

static void an_old_pack_is_drawn_with_no_importer(void **state)
{
    (void)state;
    vela_error error = {0};
    vela_app_desc desc = {.width = 32, .height = 32, .headless = true, .assets = FIRST_PACK};
    vela_app *app = vela_app_create_bare(&desc, &error);
    assert_string_equal(error.message, "");
    vela_asset door = vela_asset_load(vela_app_assets(app), "/door.gltf", &error);
    vela_node_create(vela_app_scene(app), &(vela_node_desc){.prefab = door}, &error);
    vela_app_view(app)->tone_mapping = VELA_TONE_MAPPING_NONE;
    vela_app_step(app, NULL, NULL, &error);
    const vela_texture *picture = vela_app_read_pixels(app, &error);
    assert_string_equal(error.message, "");
    const uint8_t *wood = (const uint8_t *)picture->pixels + 4 * (16 * 32 + 16);
    assert_in_range(wood[0] - wood[1], 40, 60);
    assert_in_range(wood[1] - wood[2], 30, 55);
    vela_app_destroy(app);
}

static void it_writes_a_screenshot(void **state)
{
    (void)state;
    char path[] = "/tmp/vela-screenshot-XXXXXX";
    close(mkstemp(path));
    vela_error error = {0};
    vela_app_desc desc = {
        .width = 32, .height = 16, .headless = true, .frame_limit = 1, .screenshot = path};
    vela_app *app = vela_app_create_bare(&desc, &error);
    assert_true(app && vela_app_run(app, NULL, NULL, &error));
    vela_app_destroy(app);

    static const char START[] = "\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x20\0\0\0\x10";
    char found[sizeof START - 1];
    FILE *file = fopen(path, "rb");
    assert_int_equal(fread(found, sizeof found, 1, file), 1);
    assert_memory_equal(found, START, sizeof found);
    fclose(file);
    unlink(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_old_pack_is_drawn_with_no_importer),
        cmocka_unit_test(it_writes_a_screenshot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
