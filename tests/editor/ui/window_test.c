/* A whole session in a window, with the X server's own mouse and keyboard events. */
#include "tests/editor/ui/user.h"

#include <signal.h>
#include <sys/wait.h>

static float points_of(const user *self)
{
    const vela_graph *graph = vela_scene_graph(vela_app_scene(self->app));
    const float *points =
        vela_component_get(graph, user_node(self, "/Crate"), vela_component_find(graph, "health"));
    assert_non_null(points);
    return *points;
}

static vela_vec3 tile_position(const user *self)
{
    assert_true(user_node(self, "/tile").id);
    return vela_node_world_position(vela_app_scene(self->app), user_node(self, "/tile"));
}

static void place_move_override_undo_save_and_reopen(void **state)
{
    user *self = *state;
    self->has_window = true;
    user_launch(self);
    char *base = strdup(user_read(self, "base.usda"));

    vela_vec2 middle = user_find(self, "Scene");
    middle.x += 100;
    user_drag(self, user_find(self, "tile.gltf"), middle);
    vela_vec2 x = user_find(self, "position");
    vela_vec3 dropped = tile_position(self);
    assert_near(dropped.y, 0);
    user_drag(self, x, (vela_vec2){x.x + 40, x.y});
    vela_vec3 slid = tile_position(self);
    assert_true(slid.x > dropped.x + 0.1f);
    vela_vec2 handle = user_handle(self, slid, (vela_vec3){0, 1, 0});
    user_drag(self, handle, (vela_vec2){handle.x + 10, handle.y - 15});
    vela_vec3 moved = tile_position(self);
    assert_true(moved.y > 0.1f);
    assert_vec3(moved, slid.x, moved.y, slid.z);

    user_click(self, "Crate");
    assert_true(user_sees(self, "base"));
    user_click(self, "points");
    user_type(self, "42");
    assert_near(points_of(self), 42);
    assert_true(user_sees(self, "main") && user_sees(self, VELA_REVERT_LABEL));

    user_press(self, VELA_KEY_Z, true);
    assert_near(points_of(self), 7);
    user_press(self, VELA_KEY_Z, true);
    assert_vec3(tile_position(self), slid.x, slid.y, slid.z);
    user_press(self, VELA_KEY_Y, true);
    user_press(self, VELA_KEY_Y, true);
    user_press(self, VELA_KEY_S, true);
    user_press(self, VELA_KEY_Q, true);
    assert_true(self->has_quit);
    assert_string_equal(user_read(self, "base.usda"), base);
    free(base);

    user_launch(self);
    assert_near(points_of(self), 42);
    assert_vec3(tile_position(self), moved.x, moved.y, moved.z);
    user_click_at(self, user_point_of(self, moved));
    assert_int_equal(self->editor->workspace.selected.id, user_node(self, "/tile").id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {user_test(place_move_override_undo_save_and_reopen)};
    pid_t server = user_start_display();
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    kill(server, SIGTERM);
    waitpid(server, NULL, 0);
    return failed;
}
