#include "tests/scene/collision/course.h"

#include <stdio.h>
#include <unistd.h>
#include <vela/prefab.h>
#include <vela/usd_scene.h>

static void a_saved_game_goes_on_as_it_would_have(void **state)
{
    vela_scene *scene = *state;
    add_block(scene, (vela_vec3){0, -0.5f, 0}, (vela_vec3){20, 1, 20}, true);
    add_block(scene, (vela_vec3){3, 0, 0}, (vela_vec3){1, 9, 20}, false);
    vela_node hero = create(scene, (vela_node_desc){"Hero"});
    assert_true(vela_node_set_character(
        scene, hero, &(vela_character){0.3f, .walk = {4, 0, 1}, .velocity.y = 5}, NULL));
    step(scene, 45);

    char file[] = "/tmp/vela_collision_XXXXXX.usda";
    close(mkstemps(file, 5));
    vela_scene *loaded = vela_scene_create(&(vela_scene_desc){vela_scene_assets(scene)}, NULL);
    assert_true(vela_scene_save(scene, (vela_node){0}, file, NULL));
    assert_true(vela_scene_load(loaded, file, (vela_node){0}, NULL));
    assert_int_equal(remove(file), 0);
    vela_node twin = vela_scene_find(loaded, "/Hero");
    for (int i = 0; i < 45; i++) {
        step(scene, 1);
        step(loaded, 1);
        assert_vec3_near(vela_node_world_position(loaded, twin),
                         vela_node_world_position(scene, hero), 0);
    }
    assert_vec3_near(vela_node_world_position(loaded, twin), (vela_vec3){2.2f, 0, 1.5f}, 2e-3f);
    vela_scene_destroy(loaded);
}

static void a_layer_may_name_the_type_of_a_collider(void **state)
{
    static const struct {
        const char *name;
        vela_collider_type type;
        bool is_known;
    } cases[] = {{"mesh", VELA_COLLIDER_MESH, true},
                 {"sphere", VELA_COLLIDER_SPHERE, true},
                 {"none", VELA_COLLIDER_NONE, true},
                 {"spher"},
                 {"spheres"},
                 {"box sphere"},
                 {""}};
    vela_scene *scene = *state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char file[] = "/tmp/vela_collision_XXXXXX.usda";
        FILE *layer = fdopen(mkstemps(file, 5), "w");
        fprintf(layer, "#usda 1.0\ndef \"Rock\" {\ntoken vela:collider:type = \"%s\"\n}\n",
                cases[i].name);
        assert_int_equal(fclose(layer), 0);
        assert_true(vela_scene_load(scene, file, (vela_node){0}, NULL));
        assert_int_equal(remove(file), 0);

        vela_node rock = vela_scene_find(scene, "/Rock");
        const vela_collider *collider =
            vela_component_get(vela_scene_graph(scene), rock, vela_scene_builtins(scene)->collider);
        assert_non_null(collider);
        assert_int_equal(collider->type, cases[i].type);
        assert_string_equal(vela_node_extra_text(scene, rock, "vela.collider.type", "no extra"),
                            cases[i].is_known ? "no extra" : cases[i].name);
        assert_true(vela_node_destroy(scene, rock, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scene_test(a_saved_game_goes_on_as_it_would_have),
                                       scene_test(a_layer_may_name_the_type_of_a_collider)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
