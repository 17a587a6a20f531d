/* Finding, inspecting and moving assets, and names in other scripts. */
#include "tests/editor/ui/user.h"

static void finish_task(user *self)
{
    assert_true(vela_document_wait(self->editor->workspace.document, NULL));
    user_wait(self, 2);
}

static void an_asset_is_found_set_and_renamed(void **state)
{
    user *self = *state;
    user_write(self, "base.usda", "#usda 1.0\ndef \"Tile\" (references = @./tile.gltf@) {}\n");
    user_launch(self);
    user_click(self, "Find by path or UUID");
    user_type(self, "TILE");
    user_find(self, "tile.gltf");
    assert_false(user_sees(self, "main.usda"));
    user_click(self, "tile.gltf");
    user_find(self, "Nothing"); /* That it uses. */
    vela_assets *assets = vela_app_assets(self->app);
    assert_true(user_sees(
        self, vela_uuid_format(vela_asset_uuid(assets, vela_asset_find(assets, "/tile.gltf", NULL)))
                  .digits));
    user_click(self, "use");
    user_click(self, "normal");
    finish_task(self);
    assert_non_null(strstr(user_read(self, "tile.gltf.meta"), "use: normal"));

    user_click(self, "Create");
    user_click(self, "New path");
    user_type(self, "floors/slab.gltf");
    user_click(self, "Save all and move");
    finish_task(self);
    assert_non_null(strstr(user_read(self, "base.usda"), "@./floors/slab.gltf@"));
    assert_true(user_node(self, "/Tile/Face").id && user_node(self, "/Node").id);
    assert_true(user_sees(self, "New path"));
    assert_null(vela_document_describe(self->editor->workspace.document).outdated);
}

static void files_show_as_they_come_and_are_dropped_on_folders_and_prefabs(void **state)
{
    user *self = *state;
    user_write(self, "main.usda",
               "#usda 1.0\n(defaultPrim = \"Hut\")\ndef Xform \"Hut\" {\n"
               "double3 xformOp:translate = (0, 5, 0)\n"
               "uniform token[] xformOpOrder = [\"xformOp:translate\"]\n}\n");
    user_launch(self);
    user_write(self, "a/b.txt", "");
    vela_vec2 folder = user_find(self, "a/");
    user_drag(self, user_find(self, "base.usda"), folder);
    finish_task(self);
    assert_non_null(strstr(user_read(self, "a/base.usda"), "Crate"));
    assert_false(user_sees(self, "base.usda"));

    vela_vec2 middle = user_find(self, "Scene");
    user_drag(self, user_find(self, "tile.gltf"), (vela_vec2){middle.x + 100, middle.y + 60});
    finish_task(self);
    assert_true(user_node(self, "/Hut/tile").id);
    assert_near(vela_node_world_position(vela_app_scene(self->app), user_node(self, "/Hut/tile")).y,
                0);
}

/* Placeholders would be alike, and these two differ: one stroke, and very many. */
static void chinese_names_show(void **state)
{
    user *self = *state;
    user_write(self, "main.usda", "#usda 1.0\ndef Xform \"一\" {}\ndef Xform \"鬱\" {}\n");
    user_launch(self);
    int ink[2] = {0};
    for (int i = 0; i < 2; i++) {
        vela_vec2 at = user_find(self, i ? "鬱" : "一");
        const vela_texture *picture = vela_app_read_pixels(self->app, NULL);
        for (uint32_t y = (uint32_t)at.y - 8; y < (uint32_t)at.y + 8; y++)
            for (uint32_t x = (uint32_t)at.x - 20; x < (uint32_t)at.x; x++)
                ink[i] += ((const uint8_t *)picture->pixels)[4 * (y * picture->width + x)] > 110;
    }
    assert_true(ink[0] > 5 && ink[1] > 2 * ink[0]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        user_test(an_asset_is_found_set_and_renamed),
        user_test(files_show_as_they_come_and_are_dropped_on_folders_and_prefabs),
        user_test(chinese_names_show)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
