/* A game as it ships: it links Vela::app alone, and has a pack from the first release. */
#include "tests/support/test.h"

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

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(an_old_pack_is_drawn_with_no_importer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
