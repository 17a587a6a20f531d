/* The hierarchy and the inspector, over a game. */
#include "tests/editor/ui/user.h"

#include "editor_stub/panels/fields.h"
#include "editor_stub/panels/outline.h"
#include "editor_stub/panels/overlay.h"

static void panels_edit_a_running_scene(void **state)
{
    user *self = *state;
    vela_app *app = vela_app_create_bare(&(vela_app_desc){NULL, 640, 480, true, true, 0.1f}, NULL);
    vela_scene *scene = vela_app_scene(app);
    const vela_graph *graph = vela_scene_graph(scene);
    assert_true(register_health(NULL, app, NULL));
    vela_node ship = vela_node_create(scene, &(vela_node_desc){"Ship"}, NULL);
    vela_node gun = vela_node_create(scene, &(vela_node_desc){"%s%n##gun"}, NULL);
    vela_overlay *overlay = vela_overlay_add(app, NULL);
    user_watch(self, app, overlay->gui);

    user_drag(self, user_find(self, "%s%n##gun"), user_find(self, "Ship"));
    assert_int_equal(vela_vertex_parent(graph, gun).id, ship.id);
    assert_true(vela_overlay_has_mouse(overlay));
    user_press(self, VELA_KEY_F2, false);
    assert_true(vela_overlay_has_keyboard(overlay));
    user_type(self, "Kanón");
    assert_string_equal(vela_vertex_name(graph, gun), "Kanón");

    user_click(self, "position");
    user_type(self, "3");
    const vela_affine *world = vela_component_get(graph, gun, vela_scene_builtins(scene)->world);
    assert_near(world->m[0][3], 3);
    vela_component health = vela_component_find(graph, "health");
    assert_non_null(vela_component_set(vela_scene_graph(scene), gun, health, NULL, NULL));
    user_click(self, "title");
    vela_input_inject_text(vela_app_input(app), "Old");
    user_click(self, "Search"); /* Leaving a field enters it. */
    assert_string_equal((const char *)vela_component_get(graph, gun, health) + 4, "Old");
    user_type(self, "kAN");
    assert_true(user_sees(self, "Kanón") && !user_sees(self, "Ship"));

    uint32_t before = vela_graph_vertex_count(graph);
    user_press(self, VELA_KEY_D, true);
    assert_int_equal(vela_graph_vertex_count(graph), before + 1);
    user_press(self, VELA_KEY_F1, false);
    assert_int_equal(vela_renderer_2d_statistics(vela_app_renderer(app)).quads, 0);
}

static void list_slowly(const vela_graph *graph, const vela_outline *outline, const bool *open,
                        vela_node parent, uint32_t *row)
{
    for (vela_node node = vela_vertex_first_child(graph, parent); node.id;
         node = vela_vertex_next_sibling(graph, node)) {
        if (strstr(vela_vertex_name(graph, node), outline->search)) {
            assert_true(*row < outline->shown.count);
            assert_int_equal(outline->shown.nodes[(*row)++].id, node.id);
        }
        if (*outline->search || open[vela_vertex_index(node)])
            list_slowly(graph, outline, open, node, row);
    }
}

static void rows_match_a_recursive_walk(void **state)
{
    (void)state;
    enum {
        NODES = 3 * VELA_OUTLINE_STEP
    };
    static bool open[NODES + 1];
    uint64_t random = 1;
    vela_scene *scene = vela_scene_create(NULL, NULL);
    const vela_graph *graph = vela_scene_graph(scene);
    vela_outline outline = {.all_open = true};
    for (uint32_t i = 1; i <= NODES; i++) {
        char name[16];
        snprintf(name, sizeof name, "n%u", random_below(&random, 1000));
        vela_node parent = vela_graph_vertex_at(graph, i < 30 ? 0 : random_below(&random, i));
        vela_node node = vela_node_create(scene, &(vela_node_desc){name, parent}, NULL);
        open[vela_vertex_index(node)] = random_below(&random, 30);
        vela_outline_open(&outline, node, open[vela_vertex_index(node)]);
    }
    for (int round = 0; round < 4; round++) {
        snprintf(outline.search, sizeof outline.search, "%s", round % 2 ? "17" : "");
        vela_outline_restart(&outline);
        assert_true(vela_outline_sweep(&outline, scene) && outline.sweeping);
        if (round >= 2)
            assert_true(vela_node_destroy(scene, outline.cursor, NULL));
        while (outline.sweeping)
            assert_true(vela_outline_sweep(&outline, scene));
        uint32_t row = 0;
        list_slowly(graph, &outline, open, (vela_node){0}, &row);
        assert_int_equal(row, outline.shown.count);
    }
    vela_outline_free(&outline);
    vela_scene_destroy(scene);
}

static void angles_give_their_rotation_back(void **state)
{
    (void)state;
    uint64_t random = 2;
    for (int i = 0; i < 1000; i++) {
        vela_vec3 degrees = {i % 10   ? random_between(&random, -180, 180)
                             : i % 20 ? 90
                                      : -90,
                             random_between(&random, -180, 180),
                             random_between(&random, -180, 180)};
        vela_quat a = vela_rotation_of_degrees(degrees);
        vela_quat b = vela_rotation_of_degrees(vela_degrees_of_rotation(a));
        assert_near(fabsf(a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w), 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {user_test(panels_edit_a_running_scene),
                                       cmocka_unit_test(rows_match_a_recursive_walk),
                                       cmocka_unit_test(angles_give_their_rotation_back)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
