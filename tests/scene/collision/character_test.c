#include "tests/scene/collision/course.h"

#define AT(node) vela_node_world_position(scene, node)
#define STATE(node) vela_node_character(scene, node)

/* A strip along X, 200 m wide, through points that give X and Y. */
static vela_node add_profile(vela_scene *scene, const vela_vec2 *points, uint32_t count)
{
    vela_vec3 corners[6 * 64];
    for (uint32_t i = 0; i < 6 * (count - 1); i++) {
        vela_vec2 point = points[i / 6 + (0x16 >> i % 6 & 1)];
        corners[i] = (vela_vec3){point.x, point.y, 0x34 >> i % 6 & 1 ? 100 : -100};
    }
    return add_triangles(scene, corners, 6 * (count - 1));
}

static void walk_grounded(vela_scene *scene, vela_node hero, vela_vec3 walk, int steps)
{
    STATE(hero)->walk = walk;
    for (int i = 0; i < steps; i++) {
        step(scene, 1);
        if (!STATE(hero)->grounded)
            fail_msg("in the air at (%g, %g)", AT(hero).x, AT(hero).y);
    }
}

static void a_jump_is_as_high_at_any_rate_and_ends_at_a_ceiling(void **state)
{
    vela_scene *scene = *state;
    vela_node floor = add_floor(scene),
              hero = add_character(scene, (vela_vec3){0, 3, 0}, (vela_character){.gravity = 10});
    step(scene, 60);
    assert_int_equal(STATE(hero)->ground.id, floor.id);
    assert_near(AT(hero).y, 0, 1e-3f);
    assert_true(STATE(hero)->radius == 0);
    for (int steps = 2; steps < 200; steps *= 3) {
        STATE(hero)->velocity.y = 5;
        for (int i = 0; i < steps; i++)
            vela_collision_step(scene, NULL, 0.5f / (float)steps, NULL);
        assert_near(AT(hero).y, 1.25f, 2e-3f);
        assert_false(STATE(hero)->grounded);
        step(scene, 40);
    }
    add_block(scene, (vela_vec3){0, 2.5f, 0}, (vela_vec3){4, 0.4f, 4}, true);
    STATE(hero)->velocity.y = 50;
    step(scene, 1);
    assert_true(STATE(hero)->hit_ceiling && STATE(hero)->velocity.y == 0);
    assert_near(AT(hero).y, 0.5f, 3e-3f);
}

static void slopes_within_the_limit_are_walked_and_the_rest_are_not(void **state)
{
    vela_scene *scene = *state;
    for (int degrees = 10; degrees < 90; degrees += degrees == 50 ? 2 : 10) {
        float top = 4 * tanf(vela_radians((float)degrees));
        vela_node hill =
            add_profile(scene, (vela_vec2[]){{-50, 0}, {0, 0}, {4, top}, {50, top}}, 4);
        vela_node hero = add_character(scene, (vela_vec3){-2, 0, 0}, (vela_character){0});
        walk_grounded(scene, hero, (vela_vec3){0}, 1);
        walk_grounded(scene, hero, (vela_vec3){4, 0, 1}, 60);
        assert_near(AT(hero).z, 1, 0.01f);
        if (degrees <= 50) {
            assert_near(AT(hero).x, 2, 0.01f);
            vela_vec3 rest = AT(hero);
            walk_grounded(scene, hero, (vela_vec3){0}, 200);
            assert_vec3_near(AT(hero), rest, 0);
            walk_grounded(scene, hero, (vela_vec3){12, 0, 0}, 30);
            walk_grounded(scene, hero, (vela_vec3){-20, 0, 0}, 40);
        } else {
            assert_true(AT(hero).x < 0 && STATE(hero)->wall.id == hill.id);
            for (int i = 0; i < 200; i++) {
                if (STATE(hero)->grounded)
                    STATE(hero)->velocity.y = 4;
                step(scene, 1);
                assert_true(AT(hero).y < 0.83f);
            }
            step(scene, 90);
        }
        assert_near(AT(hero).y, 0, 3e-3f);
        vela_node_destroy(scene, hill, NULL);
        vela_node_destroy(scene, hero, NULL);
    }
}

static void stairs_are_walked_both_ways_at_any_speed(void **state)
{
    vela_scene *scene = *state;
    const float speeds[] = {0.3f, 3, 15}, rises[] = {0.05f, 0.2f, 0.34f, 0.37f, 0.6f};
    for (int kind = 0; kind < 30; kind++) {
        float speed = speeds[kind % 3], rise = rises[kind / 3 % 5], bevel = kind < 15 ? 0 : 0.03f;
        vela_vec2 points[14] = {{-50, 0}, [13] = {50, 4 * rise}};
        for (int i = 0; i < 4; i++) {
            float x = 0.4f * (float)i, y = rise * (float)i;
            points[3 * i + 1] = (vela_vec2){x, y};
            points[3 * i + 2] = (vela_vec2){x, y + rise - 1.5f * bevel};
            points[3 * i + 3] = (vela_vec2){x + bevel, y + rise};
        }
        vela_node stairs = add_profile(scene, points, 14);
        vela_node hero = add_character(scene, (vela_vec3){-1, 0, 0}, (vela_character){0});
        step(scene, 1);
        int steps = (int)roundf(3 / speed / DT);
        walk_grounded(scene, hero, (vela_vec3){speed, 0, speed / 2}, steps);
        assert_near(AT(hero).y, rise < 0.35f ? 4 * rise : 0, 3e-3f);
        assert_near(AT(hero).z, 1.5f, 0.02f);
        if (rise < 0.35f) {
            assert_near(AT(hero).x, 2, 0.1f);
            walk_grounded(scene, hero, (vela_vec3){-speed, 0, 0}, steps);
            assert_near(AT(hero).y, 0, 3e-3f);
        }
        vela_node_destroy(scene, stairs, NULL);
        vela_node_destroy(scene, hero, NULL);
    }
}

static void seams_do_not_slow_it_and_corners_hold_it_still(void **state)
{
    vela_scene *scene = *state;
    for (int i = 0; i < 20; i++) {
        add_block(scene, (vela_vec3){(float)i, -0.5f, 0}, (vela_vec3){1, 1, 9}, i % 3);
        add_block(scene, (vela_vec3){(float)i, 1, 1}, (vela_vec3){1, 2, 1}, i % 2);
    }
    vela_node slanted = add_block(scene, (vela_vec3){17, 1, 0}, (vela_vec3){12, 2, 0.1f}, true);
    vela_node_rotate(scene, slanted, (vela_vec3){0, 1, 0}, -0.4f);
    vela_node hero = add_character(scene, (vela_vec3){0, 0, 0.1f}, (vela_character){0});
    step(scene, 1);
    for (int i = 0; i < 240; i++) {
        walk_grounded(scene, hero, (vela_vec3){3, 0, 2}, 1);
        assert_vec3_near(STATE(hero)->motion, (vela_vec3){3, 0, 0}, 5e-3f);
    }
    walk_grounded(scene, hero, (vela_vec3){3, 0, 2}, 120);
    vela_vec3 corner = AT(hero);
    walk_grounded(scene, hero, (vela_vec3){3, 0, 2}, 120);
    assert_vec3_near(AT(hero), corner, 1e-5f);
}

static void no_speed_takes_it_through_a_triangle(void **state)
{
    vela_scene *scene = *state;
    add_profile(scene, (vela_vec2[]){{-50, 0}, {5, 0}, {5, 900}}, 3);
    for (int power = 1; power < 7; power++) {
        float speed = powf(10, (float)power);
        vela_node hero = add_character(scene, (vela_vec3){0, 4, 0},
                                       (vela_character){.walk.x = speed, .velocity.y = -speed});
        step(scene, 40);
        assert_vec3_near(AT(hero), (vela_vec3){4.6f, 0, 0}, 1e-3f);
        vela_node_destroy(scene, hero, NULL);
    }
}

static void steep_faces_hold_it_between_them(void **state)
{
    vela_scene *scene = *state;
    add_profile(scene, (vela_vec2[]){{-3, 9}, {0, 0}, {3, 9}}, 3);
    vela_node hero = add_character(scene, (vela_vec3){1, 6, 0}, (vela_character){0});
    step(scene, 120);
    walk_grounded(scene, hero, (vela_vec3){1, 0, 2}, 60);
    assert_vec3_near(AT(hero), (vela_vec3){0, 0.4f * sqrtf(10) - 0.4f, 2}, 0.01f);
}

static void it_rides_a_platform_and_leaves_with_its_speed(void **state)
{
    vela_scene *scene = *state;
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        vela_node platform =
            add_block(scene, (vela_vec3){0, -0.1f, 0}, (vela_vec3){6, 0.2f, 6}, as_mesh);
        vela_node hero = add_character(scene, (vela_vec3){2, 0, 0}, (vela_character){0});
        step(scene, 1);
        for (int i = 0; i < 300; i++) {
            vela_node_translate(scene, platform, (vela_vec3){0.05f, i < 150 ? 0.5f : -0.5f, 0});
            vela_node_rotate(scene, platform, (vela_vec3){0, 1, 0}, 0.02f);
            walk_grounded(scene, hero, (vela_vec3){0}, 1);
            assert_near(STATE(hero)->turn, 0.02f, 1e-4f);
        }
        vela_affine world = vela_node_world(scene, platform), own = vela_node_world(scene, hero);
        assert_vec3_near(AT(hero), vela_affine_point(&world, (vela_vec3){2, 0.1f, 0}), 1e-3f);
        assert_vec3_near(vela_affine_column(&own, 0), vela_affine_column(&world, 0), 1e-3f);
        vela_vec3 offset = vela_vec3_subtract(AT(hero), AT(platform));
        STATE(hero)->velocity.y = 4;
        for (int i = 0; i < 60; i++) {
            vela_node_translate(scene, platform, (vela_vec3){0.1f, 0, 0});
            step(scene, 1);
        }
        assert_vec3_near(vela_vec3_subtract(AT(hero), AT(platform)), offset, 0.04f);
        vela_node_destroy(scene, platform, NULL);
        vela_node_destroy(scene, hero, NULL);
    }
}

static void a_thin_fast_wall_pushes_it_but_not_through_another(void **state)
{
    vela_scene *scene = *state;
    add_profile(scene, (vela_vec2[]){{-50, 0}, {12, 0}, {12, 9}}, 3);
    for (int kind = 0; kind < 4; kind++) {
        float stride = kind < 2 ? 0.03f : 1.5f;
        vela_node wall = add_block(scene, (vela_vec3){0, 2, 0}, (vela_vec3){0.02f, 4, 8}, kind % 2);
        vela_node hero = add_character(scene, (vela_vec3){2, 0, 0}, (vela_character){0});
        bool crushed = false;
        for (step(scene, 1); AT(wall).x < 14;) {
            vela_node_translate(scene, wall, (vela_vec3){stride, 0, 0});
            step(scene, 1);
            if (AT(wall).x < 11)
                assert_near(AT(hero).x, fmaxf(AT(wall).x + 0.41f, 2), 5e-3f);
            assert_true(AT(hero).x < 11.605f && AT(hero).y > -3e-3f);
            crushed |= STATE(hero)->crushed;
        }
        assert_true(crushed || stride > 1);
        vela_node_destroy(scene, wall, NULL);
        vela_node_destroy(scene, hero, NULL);
    }
}

static void characters_block_each_other_unless_their_layers_say_not(void **state)
{
    vela_scene *scene = *state;
    add_floor(scene);
    vela_node left =
        add_character(scene, (vela_vec3){-2, 0, 0}, (vela_character){.walk.x = 3, .layers = 2});
    vela_node right =
        add_character(scene, (vela_vec3){2, 0, 0}, (vela_character){.walk.x = -3, .layers = 2});
    add_collider(scene, (vela_node_desc){.parent = left},
                 (vela_collider){VELA_COLLIDER_SPHERE, .radius = 0.2f});
    step(scene, 120);
    assert_near(AT(right).x - AT(left).x, 0.8f, 0.01f);
    STATE(left)->blocked_by = STATE(right)->blocked_by = 1;
    vela_node_destroy(scene, vela_vertex_first_child(vela_scene_graph(scene), left), NULL);
    step(scene, 60);
    assert_near(AT(left).x, 2.6f, 0.02f);

    left = add_character(scene, (vela_vec3){0, 0, 9}, (vela_character){0});
    right = add_character(scene, (vela_vec3){0, 0, 9}, (vela_character){0});
    step(scene, 5);
    assert_near(vela_vec3_length(vela_vec3_subtract(AT(left), AT(right))), 0.8f, 0.01f);
}

static void it_comes_out_of_what_it_is_put_in_whatever_its_parent(void **state)
{
    vela_scene *scene = *state;
    add_floor(scene);
    vela_node hills = add_terrain(scene, (vela_vec3){100, 5, 0}, (vela_vec3){80, 1, 80}, 1);
    vela_node parent =
        create(scene, (vela_node_desc){.rotation = vela_quat_axis_angle((vela_vec3){1, 2, 3}, 1),
                                       .scale = {2, 3, 4}});
    vela_node hero = add_character(scene, (vela_vec3){0, -0.6f, 0}, (vela_character){.walk.z = 1});
    assert_true(vela_node_set_parent(scene, hero, parent, VELA_KEEP_WORLD, NULL));
    step(scene, 60);
    assert_vec3_near(AT(hero), (vela_vec3){0, 0, 1}, 2e-3f);
    assert_true(vela_node_set_parent(scene, hero, (vela_node){0}, VELA_KEEP_LOCAL, NULL));
    vela_node_set_position(scene, hero, (vela_vec3){100, 0, 0});
    step(scene, 10);
    assert_int_equal(STATE(hero)->ground.id, hills.id);
    assert_near(AT(hero).y, vela_terrain_height(scene, hills, AT(hero).x, AT(hero).z), 0.05f);
}

/* Lets it come to rest, and shows that steps then leave its component alone. */
static void put_to_sleep(vela_scene *scene)
{
    step(scene, 90);
    vela_query_desc desc = {{{vela_scene_builtins(scene)->character, .changed = true}}};
    vela_query *changed = vela_query_create(vela_scene_graph(scene), &desc, NULL);
    for (int round = 0; round < 2; round++) {
        uint32_t count = 0;
        for (vela_run run = vela_query_begin(changed); vela_run_next(&run);)
            count += run.count;
        assert_int_equal(count, !round);
        step(scene, 3);
    }
    vela_query_destroy(changed);
}

static void it_sleeps_until_something_changes(void **state)
{
    vela_scene *scene = *state;
    add_floor(scene);
    vela_node block = add_block(scene, (vela_vec3){0, 1, 0}, (vela_vec3){4, 2, 4}, false);
    vela_node hero = add_character(scene, (vela_vec3){0, 3, 0}, (vela_character){0});
    put_to_sleep(scene);
    vela_node_translate(scene, block, (vela_vec3){0.5f, 0, 0});
    step(scene, 1);
    assert_near(AT(hero).x, 0.5f, 1e-3f);

    put_to_sleep(scene);
    vela_node_set_collider(scene, block, &(vela_collider){VELA_COLLIDER_BOX, {4, 1, 4}}, NULL);
    put_to_sleep(scene);
    assert_near(AT(hero).y, 1.5f, 3e-3f);

    STATE(hero)->blocked_by = 2;
    step(scene, 1);
    assert_false(STATE(hero)->grounded);
    STATE(hero)->blocked_by = 0;
    put_to_sleep(scene);
    vela_node_destroy(scene, block, NULL);
    put_to_sleep(scene);
    assert_near(AT(hero).y, 0, 3e-3f);

    add_block(scene, (vela_vec3){1.2f, 1, 0}, (vela_vec3){1, 2, 4}, true);
    put_to_sleep(scene);
    assert_near(AT(hero).x, 0.3f, 5e-3f);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(a_jump_is_as_high_at_any_rate_and_ends_at_a_ceiling),
        scene_test(slopes_within_the_limit_are_walked_and_the_rest_are_not),
        scene_test(stairs_are_walked_both_ways_at_any_speed),
        scene_test(seams_do_not_slow_it_and_corners_hold_it_still),
        scene_test(no_speed_takes_it_through_a_triangle),
        scene_test(steep_faces_hold_it_between_them),
        scene_test(it_rides_a_platform_and_leaves_with_its_speed),
        scene_test(a_thin_fast_wall_pushes_it_but_not_through_another),
        scene_test(characters_block_each_other_unless_their_layers_say_not),
        scene_test(it_sleeps_until_something_changes),
        scene_test(it_comes_out_of_what_it_is_put_in_whatever_its_parent),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
