/* Menus, layers and variants, through the editor's panels. */
#include "tests/editor/ui/user.h"

static void choose(user *self, const char *widget, const char *item)
{
    vela_input *input = vela_app_input(self->app);
    vela_input_inject_motion(input, user_find(self, widget), (vela_vec2){0});
    vela_input_inject_mouse_button(input, VELA_MOUSE_RIGHT, true);
    vela_input_inject_mouse_button(input, VELA_MOUSE_RIGHT, false);
    user_wait(self, 5);
    user_click(self, item);
}

static void edits_go_to_the_chosen_layer_and_revert(void **state)
{
    user *self = *state;
    user_launch(self);
    user_click(self, "Crate");
    user_click(self, "points");
    user_type(self, "9");
    user_click(self, VELA_REVERT_LABEL);
    assert_true(user_sees(self, "base") && !user_sees(self, "main"));

    user_click(self, "/base.usda");
    choose(self, "Lamp", "Create child");
    user_click(self, "Add a component");
    user_click(self, "light");
    assert_true(user_sees(self, "intensity"));
    choose(self, "light", "Remove");
    assert_false(user_sees(self, "intensity"));
    user_press(self, VELA_KEY_S, true);
    assert_non_null(strstr(user_read(self, "base.usda"), "\"Node\""));
    assert_null(strstr(user_read(self, "main.usda"), "\"Node\""));
}

static void variants_switch_and_splitters_move(void **state)
{
    user *self = *state;
    user_write(self, "main.usda",
               "#usda 1.0\ndef Xform \"Car\" (\nvariants = {string roof = \"open\"}\n"
               "prepend variantSets = \"roof\"\n) {\nvariantSet \"roof\" = {\n\"open\" {}\n"
               "\"shut\" {\ndef Xform \"Lid\" {}\n}\n}\n}\n");
    user_launch(self);
    user_click(self, "Car");
    vela_vec2 label = user_find(self, "roof");
    user_click_at(self, (vela_vec2){label.x + 150, label.y});
    user_click(self, "shut");
    assert_true(user_node(self, "/Car/Lid").id);

    vela_vec2 bar = user_find(self, "left splitter");
    user_drag(self, bar, (vela_vec2){bar.x - 50, bar.y});
    assert_near(user_find(self, "left splitter").x, bar.x - 50);

    user_click(self, "Play");
    user_press(self, VELA_KEY_Q, true);
    user_click(self, "Discard");
    assert_true(self->has_quit);
}

static bool count_plays(void *count, vela_app *app, bool playing, vela_error *error)
{
    (void)app;
    (void)error;
    *(int *)count += playing ? 1 : 10;
    return true;
}

static void drops_set_fields_and_the_project_plays_and_cooks(void **state)
{
    user *self = *state;
    fixture_write_png(self->files, "red.png", 255);
    user_launch(self);
    user_click(self, "Lamp");
    user_click(self, "Add a component");
    user_click(self, "sprite");
    user_drag(self, user_find(self, "red.png"), user_find(self, "image"));
    user_press(self, VELA_KEY_S, true);
    assert_non_null(strstr(user_read(self, "main.usda"), "red.png"));

    int plays = 0;
    self->editor->desc.play = count_plays;
    self->editor->desc.user = &plays;
    user_press(self, VELA_KEY_F5, false);
    assert_int_equal(plays, 1);
    user_press(self, VELA_KEY_F5, false);
    assert_int_equal(plays, 11);

    static const char *const items[] = {"Import changed files", "Cook a pack beside the project"};
    for (int i = 0; i < 2; i++) {
        user_click(self, "File");
        user_click(self, items[i]);
        assert_true(vela_document_wait(self->editor->workspace.document, NULL));
        user_wait(self, 1);
    }
    char pack[128];
    snprintf(pack, sizeof pack, "%s.pack", self->files->folder);
    assert_int_equal(remove(pack), 0);
}

static void the_engines_components_are_added_set_and_saved(void **state)
{
    user *self = *state;
    static const char *const names[] = {"vela.dome",      "vela.collider", "vela.character",
                                        "vela.emitter",   "vela.sound",    "vela.static",
                                        "vela.visibility"};
    enum {
        COUNT = sizeof names / sizeof *names
    };
    user_launch(self);
    user_click(self, "Lamp");
    user_click(self, "Add a component");
    user_click(self, "visibility");
    user_click(self, "casts_no_shadow");
    assert_false(vela_node_shadowing(vela_app_scene(self->app), user_node(self, "/Lamp")).casts);
    for (int i = 0; i < COUNT - 1; i++) {
        vela_component component =
            vela_component_find(vela_scene_graph(vela_app_scene(self->app)), names[i]);
        vela_workspace_run(&self->editor->workspace,
                           (vela_command){VELA_COMMAND_ADD_COMPONENT, user_node(self, "/Lamp"),
                                          .component = component});
    }
    user_click(self, "Default prim");
    user_click(self, "position"); /* Saving works from within a field. */
    user_press(self, VELA_KEY_S, true);
    assert_non_null(strstr(user_read(self, "main.usda"), "defaultPrim = \"Lamp\""));
    user_launch(self);
    const vela_graph *graph = vela_scene_graph(vela_app_scene(self->app));
    for (int i = 0; i < COUNT; i++)
        if (!vela_component_get(graph, user_node(self, "/Lamp"),
                                vela_component_find(graph, names[i])))
            fail_msg("%s is not in\n%s", names[i], user_read(self, "main.usda"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {user_test(the_engines_components_are_added_set_and_saved),
                                       user_test(edits_go_to_the_chosen_layer_and_revert),
                                       user_test(variants_switch_and_splitters_move),
                                       user_test(drops_set_fields_and_the_project_plays_and_cooks)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
