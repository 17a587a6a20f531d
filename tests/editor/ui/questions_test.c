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
    user_press(self, VELA_KEY_Q, true);
    user_click(self, "Keep them for later");
    assert_true(self->has_quit);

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

    user_click(self, "Create");
    user_write(self, "main.usda", theirs);
    user_click(self, "Copy mine and reload");
    assert_true(user_node(self, "/Theirs").id);
    assert_non_null(strstr(user_read(self, "main-mine-1.usda"), "\"Node_2\""));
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

static void stopping_leaves_the_app_as_it_was(void **state)
{
    user *self = *state;
    user_launch(self);
    assert_true(vela_sound_is_paused(self->app, VELA_SOUND_MASTER));
    user_click(self, "Play");
    assert_false(vela_sound_is_paused(self->app, VELA_SOUND_MASTER));
    vela_app_view(self->app)->exposure = 3;
    assert_true(vela_app_set_time_scale(self->app, 0, NULL) &&
                vela_app_set_mouse_captured(self->app, true, NULL));
    user_click(self, "Stop");
    assert_true(vela_app_view(self->app)->exposure == 0 && vela_app_time_scale(self->app) == 1);
    assert_false(vela_app_is_mouse_captured(self->app));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        user_test(quitting_asks_and_a_crash_is_recovered),
        user_test(anothers_change_is_overwritten_only_when_told),
        user_test(stopping_leaves_the_app_as_it_was),
        user_test(a_damaged_scene_is_explained_and_stopping_restores),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
