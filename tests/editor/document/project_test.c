/* Moving assets and setting them while a scene is open, and opening over many frames. */
#include "tests/editor/document/desk.h"

#include <unistd.h>
#include <vela/loading.h>

#define DONE(call) OK((call) && vela_document_wait(d.document, error))

static void moves_keep_the_scene_and_are_undone(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    write_project(test);
    desk d = sit_down(test);
    OK(vela_document_set_target(d.document, "/layout.usda", error));
    OK(vela_document_place(d.document, (vela_node){0}, "/ship.gltf", (vela_vec3){1}, error).id);
    REFUSED(vela_document_move_asset(d.document, "/ship.gltf", "/b/boat.gltf", error),
            VELA_ERROR_ARGUMENT, "save");
    OK(vela_document_save_all(d.document, error));
    open_scene(test, &d, "/main.usda"); /* Saving has pinned the new link, in the file alone. */
    OK(vela_document_set_target(d.document, "/layout.usda", error));
    OK(vela_document_create_node(d.document, (vela_node){0}, "Well", error).id);
    OK(vela_document_save_all(d.document, error));
    char *before = picture(&d, true), *nodes = picture(&d, false);

    static const char *const moves[][2] = {{"/SHIP.gltf", "/b/boat.gltf"},
                                           {"/prefabs", "/b/plants"},
                                           {"/layout.usda", "/c/plan.usda"},
                                           {"/main.usda", "/c/d/top.usda"}};
    for (int i = 0; i < 4; i++) {
        OK(vela_document_move_asset(d.document, moves[i][0], moves[i][1], error));
        REFUSED(vela_document_delete(d.document, at(d.scene, "/ship"), error), VELA_ERROR_ARGUMENT,
                "being changed");
        DONE(true);
        assert_picture(&d, false, nodes);
        assert_null(vela_document_describe(d.document).outdated);
    }
    const vela_stage *stage = vela_document_stage(d.document);
    assert_string_equal(vela_document_describe(d.document).path, "/c/d/top.usda");
    assert_string_equal(vela_stage_layer_path(stage, vela_stage_target(stage)), "/c/plan.usda");
    OK(vela_document_move_asset(d.document, "/b", "/c", error));
    assert_false(vela_document_wait(d.document, NULL));

    for (int i = 0; i < 4; i++)
        DONE(vela_document_undo(d.document, error));
    assert_null(vela_document_describe(d.document).undo);
    assert_picture(&d, true, before);
    DONE(vela_document_redo(d.document, error));
    assert_true(file_has(test, "layout.usda", "@./b/boat.gltf@"));
    free(before);
    free(nodes);
    leave(&d);
}

static void other_steps_keep_the_history(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    write_project(test);
    desk d = sit_down(test);
    OK(vela_document_create_node(d.document, (vela_node){0}, "Well", error).id);
    DONE(vela_document_set_setting(d.document, "/ship.gltf", "levels", "false", error));
    DONE(vela_document_set_setting(d.document, "/ship.gltf", "levels", "true", error));
    OK(vela_document_save_all(d.document, error));
    DONE(vela_document_move_asset(d.document, "/ship.gltf", "/boat.gltf", error));
    DONE(vela_document_undo(d.document, error));
    DONE(vela_document_undo(d.document, error));
    assert_true(file_has(test, "ship.gltf.meta", "levels: false"));
    DONE(vela_document_undo(d.document, error));
    assert_false(file_has(test, "ship.gltf.meta", "levels"));
    OK(vela_document_undo(d.document, error));
    assert_false(vela_scene_find(d.scene, "/Well").id);
    leave(&d);
}

static void a_model_that_is_imported_again_is_followed(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    write_project(test);
    desk d = sit_down(test);
    OK(vela_document_place(d.document, (vela_node){0}, "/ship.gltf", (vela_vec3){1}, error).id);
    vela_document_update(d.document);
    write_text(test, "ship.gltf", "", "{'asset':{'version':'2.0'},'nodes':[{'name':'Raft'}]}");
    DONE(vela_document_set_setting(d.document, "/ship.gltf", "levels", "false", error));
    for (int i = 0; i < 3000 && !vela_scene_find(d.scene, "/ship/Raft").id; i++) {
        OK(vela_assets_update(test->assets, error));
        vela_document_update(d.document);
        usleep(2000);
    }
    assert_vec3(vela_node_world_position(d.scene, at(d.scene, "/ship/Raft")), 1, 0, 0);
    leave(&d);
}

static void a_stage_built_in_steps_is_the_same(void **state)
{
    fixture *test = *state;
    vela_error *error = &test->error;
    write_project(test);
    desk d = {.scene = open_level(test)};
    d.graph = vela_scene_graph(d.scene);
    d.health = vela_component_find(d.graph, "health");
    vela_stage_desc desc = {.path = "/main.usda"};
    vela_live_stage *live = vela_live_stage_open(d.scene, (vela_node){0}, &desc, error);
    char *whole = picture(&d, false);
    float progress = 0;
    int steps = 0;
    for (; progress < 1; steps++) { /* A sync takes over after each number of steps. */
        vela_live_stage_destroy(live);
        live = vela_live_stage_begin(d.scene, (vela_node){0},
                                     vela_assets_open_stage(test->assets, &desc, error), error);
        for (int i = 0; i < steps; i++)
            OK(vela_live_stage_build(live, 1, &progress, error));
        OK(progress >= 1 || vela_live_stage_sync(live, error));
        assert_picture(&d, false, whole);
    }
    assert_true(steps > 8);
    free(whole);
    vela_live_stage_destroy(live);
    vela_scene_destroy(d.scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {fixture_test(moves_keep_the_scene_and_are_undone),
                                       fixture_test(other_steps_keep_the_history),
                                       fixture_test(a_model_that_is_imported_again_is_followed),
                                       fixture_test(a_stage_built_in_steps_is_the_same)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
