/* The editor asks before it loses anything. */
#include "tests/editor/ui/user.h"

static void quitting_asks_and_a_crash_is_recovered(void **state)
{
    user *self = *state;
    user_launch(self);
    user_click(self, "Create");
    user_press(self, VELA_KEY_Q, true);
    user_click(self, "Cancel");
    assert_false(self->has_quit);

    user_launch(self);
    assert_false(user_node(self, "/Node").id);
    user_click(self, "Recover them");
    user_press(self, VELA_KEY_Q, true);
    user_click(self, "Save all");
    assert_true(self->has_quit);
    assert_non_null(strstr(user_read(self, "main.usda"), "\"Node\""));
}

static void anothers_change_is_overwritten_only_when_told(void **state)
{
    user *self = *state;
    static const char theirs[] = "#usda 1.0\ndef Xform \"Theirs\" {}\n";
    user_launch(self);
    user_click(self, "Create");
    user_write(self, "main.usda", theirs);
    user_click(self, "Keep mine");
    user_press(self, VELA_KEY_S, true);
    assert_string_equal(user_read(self, "main.usda"), theirs);
    user_click(self, "Overwrite their changes");
    assert_non_null(strstr(user_read(self, "main.usda"), "\"Node\""));
}

static void a_damaged_scene_is_explained_and_stopping_restores(void **state)
{
    user *self = *state;
    static const char damaged[] = "#usda 1.0\ndef Xform \"Open\" {\n";
    user_write(self, "bad.usda", damaged);
    user_launch(self);
    user_press(self, VELA_KEY_O, true);
    user_type(self, "bad.usda");
    user_click(self, "Close");
    assert_non_null(strstr(self->editor->trouble.message, "bad.usda"));
    assert_string_equal(user_read(self, "bad.usda"), damaged);

    user_click(self, "Play");
    user_click(self, "Lamp");
    user_press(self, VELA_KEY_DELETE, false);
    assert_false(user_node(self, "/Lamp").id);
    user_click(self, "Stop");
    assert_true(user_node(self, "/Lamp").id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        user_test(quitting_asks_and_a_crash_is_recovered),
        user_test(anothers_change_is_overwritten_only_when_told),
        user_test(a_damaged_scene_is_explained_and_stopping_restores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
