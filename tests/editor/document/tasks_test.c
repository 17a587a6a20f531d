#include "tests/editor/document/desk.h"

#include <vela/loading.h>

#include <unistd.h>

static void a_model_is_placed_while_frames_go_on(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    write_project(test);
    desk d = sit_down(test);
    OK(vela_document_place_later(d.document, at(d.scene, "/Farm"), "/ship.gltf", (vela_vec3){1, 2},
                                 error));
    assert_string_equal(vela_document_describe(d.document).task, "Placing");
    REFUSED(vela_document_import(d.document, error), VELA_ERROR_EXISTS, "not finished");
    while (vela_document_describe(d.document).task) {
        OK(vela_assets_update(test->assets, error));
        vela_document_update(d.document);
        usleep(1000);
    }
    assert_null(vela_document_describe(d.document).failure);
    vela_node ship = vela_document_newest(d.document);
    assert_vec3(vela_node_world_position(d.scene, ship), 11, 2, 0);
    assert_non_null(mesh_at(d.scene, "/Farm/ship/Hull.001"));
    OK(vela_document_save(d.document, NULL, false, error));
    open_scene(test, &d, "/main.usda");
    assert_aims(test, d.scene, at(d.scene, "/Farm/ship"));

    OK(vela_document_open(d.document, "/prefabs/tree.usda", error));
    REFUSED(vela_document_play(d.document, error), VELA_ERROR_EXISTS, "Opening");
    vela_document_cancel(d.document);
    REFUSED(vela_document_wait(d.document, error), VELA_ERROR_CANCELLED, "cancelled");
    assert_string_equal(vela_document_describe(d.document).path, "/main.usda");
    OK(vela_document_open(d.document, "/main.usda", error));
    leave(&d); /* With that under way. */
}

static bool always(void *user)
{
    (void)user;
    return true;
}

static void a_project_is_imported_and_cooked(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    write_project(test);
    desk d = sit_down(test);
    OK(vela_document_import(d.document, error) && vela_document_wait(d.document, error));
    assert_true(file_has(test, "ship.gltf.meta", "guid"));
    char pack[256];
    snprintf(pack, sizeof pack, "%s", fixture_path(test, ".game.pack"));
    REFUSED(vela_cook(test->assets, &(vela_cook_desc){pack, .is_cancelled = always}, NULL, error),
            VELA_ERROR_CANCELLED, "cancelled");
    assert_int_not_equal(access(pack, F_OK), 0);
    OK(vela_document_cook(d.document, pack, error) && vela_document_wait(d.document, error));
    vela_assets *shipped = vela_assets_create(&(vela_assets_desc){pack}, error);
    OK(shipped && vela_asset_load(shipped, "/main.usda", error).id);
    vela_assets_destroy(shipped);
    leave(&d);
}

static void a_scene_finds_a_prefab_that_another_program_moved(void **state)
{
    fixture *test = *state;
    write_project(test);
    desk d = sit_down(test);
    OK(vela_document_import(d.document, &test->error) &&
       vela_document_wait(d.document, &test->error));
    char old[256];
    snprintf(old, sizeof old, "%s", fixture_path(test, "prefabs"));
    assert_int_equal(rename(old, fixture_path(test, "plants")), 0);
    open_scene(test, &d, "/main.usda");
    at(d.scene, "/Farm/Oak/Trunk");
    assert_null(vela_document_describe(d.document).outdated);
    leave(&d);
}

/* Nothing is published without vela_assets_update, so the first model never ends its loading. */
static void a_scenes_models_load_side_by_side(void **state)
{
    fixture *test = *state;
    write_project(test);
    desk d = sit_down(test);
    fixture_write(test, "oar.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n", 32);
    write_layer(test, "port.usda",
                "def 'A' (references = @./ship.gltf@) {}\n"
                "def 'B' (references = @./oar.obj@) {}\n");
    vela_assets *assets = vela_scene_assets(d.scene);
    const vela_asset models[] = {vela_asset_find(assets, "/ship.gltf", NULL),
                                 vela_asset_find(assets, "/oar.obj", NULL)};
    OK(vela_document_open(d.document, "/port.usda", &test->error));
    for (int i = 0; i < 2; i++) {
        for (int frame = 0; frame < 20000 && vela_asset_state(assets, models[i]) == VELA_UNLOADED;
             frame++) {
            vela_document_update(d.document);
            usleep(1000);
        }
        assert_int_equal(vela_asset_state(assets, models[i]), VELA_LOADING);
    }
    OK(vela_document_wait(d.document, &test->error));
    uint32_t faults;
    vela_stage_faults(vela_document_stage(d.document), &faults);
    assert_int_equal(faults, 0);
    assert_true(vela_vertex_first_child(d.graph, at(d.scene, "/A")).id);
    leave(&d);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_scenes_models_load_side_by_side),
        fixture_test(a_model_is_placed_while_frames_go_on),
        fixture_test(a_scene_finds_a_prefab_that_another_program_moved),
        fixture_test(a_project_is_imported_and_cooked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
