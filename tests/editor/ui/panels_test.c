/* Menus, layers and variants, through the editor's panels. */
#include "tests/editor/ui/user.h"

static void choose(user *self, const char *widget, const char *item)
{
    vela_input *input = vela_app_input(self->app);
    vela_input_inject_motion(input, user_find(self, widget), (vela_vec2){0});
    vela_input_inject_button(input, VELA_MOUSE_RIGHT, true);
    vela_input_inject_button(input, VELA_MOUSE_RIGHT, false);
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

int main(void)
{
    const struct CMUnitTest tests[] = {user_test(edits_go_to_the_chosen_layer_and_revert),
                                       user_test(variants_switch_and_splitters_move)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
