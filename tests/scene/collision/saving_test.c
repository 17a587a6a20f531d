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

static void count_misspelt(void *user, vela_log_level level, const char *message)
{
    assert_int_equal(level, VELA_LOG_WARNING);
    assert_non_null(strstr(message, "'vela.charcter.radius'"));
    ++*(int *)user;
}

static void only_a_misspelt_component_of_the_engine_is_logged(void **state)
{
    (void)state;
    int count = 0;
    vela_assets *assets =
        vela_assets_create(&(vela_assets_desc){.logger = {count_misspelt, &count}}, NULL);
    vela_scene *scene = vela_scene_create(&(vela_scene_desc){assets}, NULL);
    char file[] = "/tmp/vela_collision_XXXXXX.usda";
    FILE *layer = fdopen(mkstemps(file, 5), "w");
    fputs("#usda 1.0\ndef \"Hero\" {\nfloat vela:charcter:radius = 1\nfloat vela:sound:pitch = 2\n"
          "float vela:collider:radius = 3\nfloat userProperties:velar:mood = 4\n}\n",
          layer);
    assert_int_equal(fclose(layer), 0);
    assert_true(vela_scene_load(scene, file, (vela_node){0}, NULL));
    assert_int_equal(remove(file), 0);
    assert_int_equal(count, 1);

    vela_node hero = vela_scene_find(scene, "/Hero");
    assert_true(vela_node_collider(scene, hero)->radius == 3);
    assert_null(vela_node_character(scene, hero));
    assert_null(vela_node_terrain(scene, hero));
    vela_scene_destroy(scene);
    vela_assets_destroy(assets);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(a_saved_game_goes_on_as_it_would_have),
        scene_test(a_layer_may_name_the_type_of_a_collider),
        cmocka_unit_test(only_a_misspelt_component_of_the_engine_is_logged)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
