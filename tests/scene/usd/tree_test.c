#include "tests/scene/usd/level.h"

static void keep_text(void *kept, const char *text, size_t length)
{
    snprintf(kept, 4096, "%.*s", (int)length, text);
}

static bool edit(vela_live_stage *live, vela_scene *scene, int step, vela_error *error)
{
    switch (step) {
    case 0:
        return vela_live_stage_create(live, at(scene, "/W"), "Box", "/box.usda", error).id;
    case 1:
        return vela_live_stage_move(live, at(scene, "/W"), (vela_node){0}, "World", error).id;
    case 2:
        return vela_live_stage_move(live, at(scene, "/World/Box"), at(scene, "/Far"), "Crate",
                                    error)
            .id;
    case 3:
        return vela_live_stage_duplicate(live, at(scene, "/Far/Crate"), error).id;
    case 4:
        return vela_live_stage_revert(live, at(scene, "/Far/Crate_2"),
                                      vela_component_find(vela_scene_graph(scene), "health"), NULL,
                                      error);
    default:
        return vela_live_stage_remove(live, at(scene, "/Far/Box"), error);
    }
}

static void tree_edits_are_whole_or_undone_when_memory_is_short(void **state)
{
    fixture *test = *state;
    write_layer(test, "box.usda", "(defaultPrim = 'B')\ndef Cube 'B' {}\n");
    write_layer(test, "a.usda",
                "(defaultPrim = 'W')\n"
                "def Xform 'W' {\n def Cube 'Box' {\n int userProperties:health:lives = 8\n}\n}\n"
                "def Xform 'Far' {\n def 'Box' {}\n def 'Echo' (references = </W/Box>) {}\n}\n");
    vela_scene *scene = open_level(test);
    vela_live_stage *live = vela_live_stage_open(
        scene, (vela_node){0}, &(vela_stage_desc){.path = "/a.usda"}, &test->error);
    OK(live);
    vela_stage *stage = vela_live_stage_stage(live);
    for (int step = 0; step < 6; step++) {
        char before[4096], after[4096];
        OK(vela_usd_layer_print(vela_stage_target(stage), keep_text, before, &test->error));
        for (long count = 1;; count++) {
            test->memory.fail_at = test->memory.allocations + count;
            bool done = edit(live, scene, step, &test->error);
            test->memory.fail_at = 0;
            if (done)
                break;
            assert_error(test->error, VELA_ERROR_MEMORY, "");
            OK(vela_usd_layer_print(vela_stage_target(stage), keep_text, after, &test->error));
            assert_string_equal(before, after);
        }
    }
    assert_non_null(mesh_at(scene, "/World/Box_2"));
    assert_int_equal(health_at(scene, "/Far/Echo")->lives, 8);
    assert_null(component(scene, at(scene, "/Far/Crate_2"), "health"));
    assert_false(vela_scene_find(scene, "/Far/Box").id);
    assert_string_equal(vela_prim_describe(stage, vela_stage_default_prim(stage)).name, "World");
    vela_live_stage_destroy(live);
    vela_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(tree_edits_are_whole_or_undone_when_memory_is_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
