/* Selecting, dragging and flying in the viewport. */
#include "tests/editor/ui/user.h"

#define AT(x, z)                                                                                   \
    "double3 xformOp:translate = (" #x ", 0, " #z                                                  \
    ")\nuniform token[] xformOpOrder = [\"xformOp:translate\"]\n"

static const char SCENE[] = "#usda 1.0\n(\nmetersPerUnit = 1\n)\n"
                            "def \"Left\" (references = @./tile.gltf@) {\n" AT(
                                -2, 0) "}\n"
                                       "def \"Right\" (references = @./tile.gltf@) {\n" AT(
                                           2, 0) "}\n"
                                                 "def SphereLight \"Lamp\" {\n" AT(0, -3) "}\n";

static vela_vec3 place_of(const user *self, const char *path)
{
    return vela_node_world_position(vela_app_scene(self->app), user_node(self, path));
}

static void hold_key(user *self, vela_key key, bool down)
{
    vela_input_inject_key(vela_app_input(self->app), key, down);
}

static void several_nodes_move_in_one_step_and_escape_leaves_no_trace(void **state)
{
    user *self = *state;
    user_write(self, "main.usda", SCENE);
    user_launch(self);
    vela_workspace *workspace = &self->editor->workspace;
    user_click_at(self, user_point_of(self, place_of(self, "/Left")));
    hold_key(self, VELA_KEY_LEFT_CONTROL, true);
    user_click_at(self, user_point_of(self, place_of(self, "/Right")));
    assert_int_equal(workspace->selection.count, 2);

    vela_vec2 handle = user_handle(self, (vela_vec3){0}, (vela_vec3){0, 1, 0});
    user_drag(self, handle, (vela_vec2){handle.x + 9, handle.y - 47}); /* Ctrl snaps. */
    hold_key(self, VELA_KEY_LEFT_CONTROL, false);
    float height = place_of(self, "/Left").y;
    assert_true(height > 0 && fmodf(height, 0.5f) == 0);
    assert_vec3(place_of(self, "/Left"), -2, height, 0);
    assert_vec3(place_of(self, "/Right"), 2, height, 0);
    user_press(self, VELA_KEY_Z, true);
    assert_vec3(place_of(self, "/Left"), -2, 0, 0);
    assert_null(vela_document_describe(workspace->document).undo);

    vela_input *input = vela_app_input(self->app);
    vela_input_inject_motion(input, handle, (vela_vec2){0});
    vela_input_inject_mouse_button(input, VELA_MOUSE_LEFT, true);
    user_wait(self, 2);
    vela_input_inject_motion(input, (vela_vec2){handle.x, handle.y - 20}, (vela_vec2){0, -20});
    user_wait(self, 1);
    assert_true(place_of(self, "/Right").y > 0);
    user_press(self, VELA_KEY_ESCAPE, false);
    vela_input_inject_mouse_button(input, VELA_MOUSE_LEFT, false);
    user_wait(self, 2);
    assert_vec3(place_of(self, "/Right"), 2, 0, 0);
    assert_non_null(vela_document_describe(workspace->document).redo);

    user_press(self, VELA_KEY_DELETE, false);
    assert_false(user_node(self, "/Left").id || user_node(self, "/Right").id);
    user_press(self, VELA_KEY_Z, true);
    assert_true(user_node(self, "/Left").id && user_node(self, "/Right").id);
}

static void lights_are_picked_boxes_select_and_the_camera_flies(void **state)
{
    user *self = *state;
    user_write(self, "main.usda", SCENE);
    user_launch(self);
    vela_workspace *workspace = &self->editor->workspace;
    vela_vec2 left = user_point_of(self, place_of(self, "/Left"));
    hold_key(self, VELA_KEY_LEFT_SHIFT, true);
    user_drag(self, (vela_vec2){left.x - 6, left.y - 6}, (vela_vec2){left.x + 6, left.y + 6});
    hold_key(self, VELA_KEY_LEFT_SHIFT, false);
    assert_int_equal(workspace->selection.count, 1);
    assert_int_equal(workspace->selected.id, user_node(self, "/Left").id);

    user_click_at(self, user_point_of(self, place_of(self, "/Lamp")));
    assert_int_equal(workspace->selected.id, user_node(self, "/Lamp").id);
    user_click(self, "type");
    user_click(self, "spot");
    const vela_scene *scene = vela_app_scene(self->app);
    const vela_light *light = vela_component_get(vela_scene_graph(scene), workspace->selected,
                                                 vela_scene_builtins(scene)->light);
    assert_int_equal(light->type, VELA_LIGHT_SPOT);

    vela_input *input = vela_app_input(self->app);
    vela_affine before = vela_node_world(scene, vela_app_view(self->app)->camera);
    vela_input_inject_motion(input, left, (vela_vec2){0});
    vela_input_inject_mouse_button(input, VELA_MOUSE_RIGHT, true);
    user_wait(self, 2);
    vela_input_inject_motion(input, (vela_vec2){left.x + 50, left.y}, (vela_vec2){50, 0});
    user_wait(self, 1);
    vela_affine turned = vela_node_world(scene, vela_app_view(self->app)->camera);
    vela_vec3 eye = vela_affine_column(&before, 3);
    assert_true(vela_vec3_length(vela_vec3_subtract(place_of(self, "/EditorCamera"), eye)) < 1e-4f);
    assert_true(vela_vec3_dot(vela_affine_column(&turned, 2), vela_affine_column(&before, 0)) <
                -0.1f);
    hold_key(self, VELA_KEY_W, true);
    user_wait(self, 2);
    vela_vec3 way = vela_vec3_normalize(vela_vec3_subtract(eye, place_of(self, "/EditorCamera")));
    assert_near(vela_vec3_dot(way, vela_affine_column(&turned, 2)), 1);
}

static void a_range_of_rows_is_turned_and_scaled_about_its_middle(void **state)
{
    user *self = *state;
    user_write(self, "main.usda", SCENE);
    user_launch(self);
    user_click(self, "Lamp");
    hold_key(self, VELA_KEY_LEFT_SHIFT, true);
    user_click(self, "Left");
    hold_key(self, VELA_KEY_LEFT_SHIFT, false);
    assert_int_equal(self->editor->workspace.selection.count, 3);

    const vela_vec3 middle = {0, 0, -1};
    user_click(self, "Scale");
    vela_vec2 at = user_point_of(self, middle);
    user_drag(self, at, (vela_vec2){at.x + 30, at.y - 30});
    float factor =
        vela_node_transform(vela_app_scene(self->app), user_node(self, "/Right")).scale.y;
    assert_true(factor > 1.1f);
    assert_vec3(place_of(self, "/Right"), 2 * factor, 0, factor - 1);
    user_press(self, VELA_KEY_Z, true);

    /* A quarter of the outer ring, which turns about the line of sight. */
    user_click(self, "Rotate");
    float radius = 99;
    user_drag(self, (vela_vec2){at.x + radius, at.y}, (vela_vec2){at.x, at.y - radius});
    vela_quat turn =
        vela_node_transform(vela_app_scene(self->app), user_node(self, "/Right")).rotation;
    assert_float_equal(fabsf(turn.w), sqrtf(0.5f), 0.03);
    vela_vec3 expected = vela_vec3_add(middle, vela_quat_rotate(turn, (vela_vec3){2, 0, 1}));
    assert_vec3(place_of(self, "/Right"), expected.x, expected.y, expected.z);
}

static void a_scene_is_framed_without_its_sea(void **state)
{
    user *self = *state;
    user_write(self, "main.usda",
               "#usda 1.0\ndef Xform \"Isle\" {\ndef Cube \"Hut\" {}\n"
               "def \"Sea\" (references = @./tile.gltf@) {\nfloat3 xformOp:scale = (900, 1, 900)\n"
               "uniform token[] xformOpOrder = [\"xformOp:scale\"]\n}\n}\n");
    user_launch(self);
    assert_true(vela_vec3_length(place_of(self, "/EditorCamera")) < 20);
}

static void a_scene_that_cannot_be_drawn_is_closed_and_its_edits_kept(void **state)
{
    user *self = *state;
    user_launch(self);
    user_click(self, "Create");
    user_write(self, "base.usda",
               "#usda 1.0\ndef Xform \"A\" {\nuint vela:emitter:burst = 2000000\n}\n"
               "def Xform \"B\" {\nuint vela:emitter:burst = 2000000\n}\n");
    assert_true(vela_document_reload(self->editor->workspace.document, "/base.usda", NULL));
    for (int frame = 0; frame < 6; frame++, self->widget_count = 0)
        assert_true(vela_editor_step(self->editor, NULL));
    user_click(self, "Close");
    assert_non_null(strstr(self->editor->trouble.message, "4000000 particles"));
    user_write(self, "base.usda", "#usda 1.0\n");
    user_press(self, VELA_KEY_O, true);
    user_type(self, "main.usda");
    user_click(self, "Recover them");
    assert_true(user_node(self, "/Node").id);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        user_test(several_nodes_move_in_one_step_and_escape_leaves_no_trace),
        user_test(a_range_of_rows_is_turned_and_scaled_about_its_middle),
        user_test(a_scene_is_framed_without_its_sea),
        user_test(a_scene_that_cannot_be_drawn_is_closed_and_its_edits_kept),
        user_test(lights_are_picked_boxes_select_and_the_camera_flies)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
