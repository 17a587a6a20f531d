#include "tests/scene/collision/course.h"

#include <stdio.h>
#include <unistd.h>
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

int main(void)
{
    const struct CMUnitTest tests[] = {scene_test(a_saved_game_goes_on_as_it_would_have)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
