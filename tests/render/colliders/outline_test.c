#include "tests/render/flat/support.h"

#include <vela/collision.h>

static void add(stage *s, vela_vec3 position, vela_collider collider)
{
    vela_node node = vela_node_create(s->scene, &(vela_node_desc){.position = position}, NULL);
    assert_true(vela_node_set_collider(s->scene, node, &collider, NULL));
}

static void colliders_nearby_are_outlined_in_the_color_of_their_role(void **state)
{
    stage *s = *state;
    const float half_pixel = 1 / 32.0f;
    add(s, (vela_vec3){-1 + half_pixel, 0, 0}, (vela_collider){VELA_COLLIDER_BOX});
    add(s, (vela_vec3){1 + half_pixel, 0, 0},
        (vela_collider){VELA_COLLIDER_CAPSULE, .height = 3, .trigger = true});
    const vela_collision *collision = vela_scene_collision(s->scene, NULL, NULL);
    vela_debug_colliders(s->renderer, collision, (vela_vec3){0}, INFINITY);
    draw(s);
    assert_color(s, -0.5f + half_pixel, 0.25f, 0, 1, 0.1f);
    assert_color(s, -1, 0.25f, 0, 0, 0);
    assert_color(s, 1.5f + half_pixel, 0.25f, 1, 0.7f, 0);
    assert_true(color_at(s, 1 + half_pixel, 1.4f).x > 0.7f);
    assert_color(s, 1 + half_pixel, 1.7f, 0, 0, 0);

    add(s, (vela_vec3){0, 9, 0}, (vela_collider){.mesh = make_mesh(s, square())});
    vela_debug_colliders(s->renderer, vela_scene_collision(s->scene, NULL, NULL),
                         (vela_vec3){0, 9, 0}, 2);
    vela_debug_colliders(s->renderer, NULL, (vela_vec3){0}, 2);
    draw(s);
    assert_int_equal(counted(s).quads, 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        picture_test(colliders_nearby_are_outlined_in_the_color_of_their_role)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
