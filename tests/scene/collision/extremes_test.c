/* Input that is odd but legal: flat, thin, mirrored, tiny, huge, fast and far away. */
#include "tests/scene/collision/course.h"

static const vela_vec3 UP = {0, 1, 0};

static void a_probe_of_any_shape_stops_on_a_floor_of_any_size(void **state)
{
    vela_scene *scene = *state;
    uint64_t random = 2;
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        vela_node floor = add_block(scene, (vela_vec3){0}, (vela_vec3){1, 1, 1}, as_mesh);
        for (int round = 0; round < 3000; round++) {
            float side = powf(10, random_between(&random, 1, 4));
            vela_transform place = {.rotation = random_transform(&random).rotation,
                                    .scale = {side, round % 2 ? 0 : 1e-4f, -side}};
            /* The probe aims beside the seam between two triangles. */
            place.position = vela_quat_rotate(place.rotation, (vela_vec3){3, 0, 0});
            vela_node_set_transform(scene, floor, &place);
            vela_vec3 normal = vela_quat_rotate(place.rotation, UP);
            vela_vec3 from = vela_vec3_add(normal, random_vec3(&random, -0.4f, 0.4f));
            from = vela_vec3_scale(from, powf(10, random_between(&random, 1, 3)));
            vela_probe probe = {from, .rotation = place.rotation};
            float size = powf(10, random_between(&random, -3, 0)), reach = size;
            switch (round % 5) {
            case 0:
                reach = 0;
                break;
            case 1:
                probe.radius = size;
                break;
            case 2: /* A stick. */
                probe.height = 2 * size;
                break;
            case 3:
                probe.size = (vela_vec3){size, 2 * size, size};
                break;
            default: /* A plate. */
                probe.size = (vela_vec3){size, 0, size};
                reach = 0;
            }
            vela_hit hit = vela_collision_sweep(vela_scene_collision(scene, NULL, NULL), &probe,
                                                vela_vec3_scale(from, -2));
            assert_int_equal(hit.node.id, floor.id);
            float height = vela_vec3_dot(from, normal);
            assert_near(height * (1 - hit.distance / vela_vec3_length(from)), reach, 3e-3f);
            assert_near(vela_vec3_dot(hit.normal, normal), 1, 1e-4f);
        }
        vela_node_destroy(scene, floor, NULL);
    }
}

static void a_capsule_with_no_waist_is_stretched_as_a_capsule(void **state)
{
    vela_scene *scene = *state;
    add_collider(scene, (vela_node_desc){.scale = {1, 4, 1}},
                 (vela_collider){VELA_COLLIDER_CAPSULE, .radius = 1});
    const vela_collision *collision = step(scene, 1);
    assert_near(vela_collision_cast(collision, &(vela_ray){{9, 0, 0}, {-1, 0, 0}}).distance, 8,
                1e-4f);
    assert_near(vela_collision_cast(collision, &(vela_ray){{0, 9, 0}, {0, -1, 0}}).distance, 5,
                1e-4f);
}

static void a_flat_or_mirrored_platform_carries_and_turns_it(void **state)
{
    vela_scene *scene = *state;
    static const vela_vec3 SCALES[] = {{1, 1, 1}, {-1, 1, 1}, {1, -1, 1}, {1, 0, 1}, {-1, 0, 1}};
    for (size_t i = 0; i < 2 * VELA_COUNT_OF(SCALES); i++) {
        vela_node platform = add_block(scene, (vela_vec3){0}, (vela_vec3){8, 0.1f, 8}, i % 2);
        vela_node_set_scale(scene, platform, SCALES[i / 2]);
        vela_node hero = add_character(scene, (vela_vec3){2, 0.1f, 0}, (vela_character){0});
        step(scene, 20);
        float height = vela_node_world_position(scene, hero).y;
        for (int frame = 0; frame < 60; frame++) {
            vela_node_translate(scene, platform, (vela_vec3){3 * DT, DT, 0});
            vela_node_rotate(scene, platform, UP, VELA_PI / 2 * DT);
            step(scene, 1);
        }
        assert_vec3_near(vela_node_world_position(scene, hero), (vela_vec3){3, height + 1, -2},
                         0.01f);
        assert_near(vela_node_character(scene, hero)->turn, VELA_PI / 2 * DT, 1e-4f);
        vela_node_destroy(scene, platform, NULL);
        vela_node_destroy(scene, hero, NULL);
    }
}

static void a_flat_wall_pushes_it(void **state)
{
    vela_scene *scene = *state;
    add_floor(scene);
    vela_node wall = add_block(scene, (vela_vec3){-1, 0, 0}, (vela_vec3){1, 9, 9}, true);
    vela_node_set_scale(scene, wall, (vela_vec3){0, 1, 1});
    vela_node hero = add_character(scene, (vela_vec3){0}, (vela_character){0});
    for (int frame = 0; frame < 10; frame++) {
        step(scene, 1);
        vela_node_translate(scene, wall, (vela_vec3){1.1f, 0, 0});
    }
    step(scene, 1);
    assert_near(vela_node_world_position(scene, hero).x, 10.4f, 0.01f);
}

static void it_turns_with_its_platform_under_a_mirrored_parent(void **state)
{
    vela_scene *scene = *state;
    vela_node platform = add_floor(scene);
    vela_node parent = create(scene, (vela_node_desc){.scale = {-2, 2, 2}});
    vela_node hero = add_character(scene, (vela_vec3){0}, (vela_character){0});
    vela_node_set_parent(scene, hero, parent, VELA_KEEP_LOCAL, NULL);
    step(scene, 2);
    for (int frame = 0; frame < 60; frame++) {
        vela_node_rotate(scene, platform, UP, VELA_PI / 2 * DT);
        step(scene, 1);
    }
    vela_affine world = vela_node_world(scene, hero);
    assert_vec3_near(vela_affine_column(&world, 2), (vela_vec3){2, 0, 0}, 0.01f);
}

static void it_keeps_its_place_in_a_fast_carriage_of_many_parts(void **state)
{
    vela_scene *scene = *state;
    for (int i = 0; i < 12; i++) {
        vela_node carriage = create(scene, (vela_node_desc){0});
        const vela_vec3 parts[][2] = {{{0, -0.05f, 0}, {4, 0.1f, 4}},
                                      {{0, 2.05f, 0}, {4, 0.1f, 4}},
                                      {{-2.05f, 1, 0}, {0.1f, 2, 4}},
                                      {{2.05f, 1, 0}, {0.1f, 2, 4}}};
        for (size_t part = 0; part < VELA_COUNT_OF(parts); part++)
            vela_node_set_parent(scene, add_block(scene, parts[part][0], parts[part][1], i % 2),
                                 carriage, VELA_KEEP_LOCAL, NULL);
        vela_vec3 seat = {i / 2 % 2 ? 1.5f : -1.5f, 0, 0};
        vela_vec3 speed = (vela_vec3[]){{80, 0, 0}, {0, 80, 0}, {0, -80, 0}}[i / 4];
        vela_node hero = add_character(scene, seat, (vela_character){0});
        step(scene, 2);
        for (int frame = 0; frame < 60; frame++) {
            vela_node_translate(scene, carriage, vela_vec3_scale(speed, DT));
            step(scene, 1);
        }
        assert_vec3_near(vela_node_world_position(scene, hero), vela_vec3_add(seat, speed), 0.01f);
        vela_node_destroy(scene, carriage, NULL);
        vela_node_destroy(scene, hero, NULL);
    }
}

static void a_flat_or_mirrored_terrain_holds_it_up(void **state)
{
    vela_scene *scene = *state;
    static const vela_vec3 SCALES[] = {{-1, 1, 1}, {1, -1, 1}, {1, 1e-6f, 1}, {1, 0, 1}};
    for (size_t i = 0; i < VELA_COUNT_OF(SCALES); i++) {
        vela_node land = add_terrain(scene, (vela_vec3){0}, (vela_vec3){40, 0.3f, 40}, 3);
        vela_node_set_scale(scene, land, SCALES[i]);
        vela_node hero = add_character(scene, (vela_vec3){0, 1, 0}, (vela_character){.walk = {3}});
        const vela_collision *collision = step(scene, 60);
        assert_int_equal(vela_node_character(scene, hero)->ground.id, land.id);
        assert_near(vela_node_world_position(scene, hero).x, 3, 0.02f);
        assert_int_equal(vela_collision_cast(collision, &(vela_ray){{1, 5, 2}, {0, -1, 0}}).node.id,
                         land.id);
        vela_node_destroy(scene, land, NULL);
        vela_node_destroy(scene, hero, NULL);
    }
}

/* Over a step and up to a wall, all as large as the character. */
static void walk_course(vela_scene *scene, vela_vec3 origin, float size, float radius, bool as_mesh)
{
    const vela_vec3 blocks[][2] = {
        {{0, -0.5f, 0}, {40, 1, 40}}, {{6, 0.15f, 0}, {8, 0.3f, 40}}, {{8, 2, 0}, {0.001f, 4, 40}}};
    vela_node nodes[4];
    for (int i = 0; i < 3; i++)
        nodes[i] = add_block(scene, vela_vec3_add(origin, vela_vec3_scale(blocks[i][0], size)),
                             vela_vec3_scale(blocks[i][1], size), as_mesh);
    vela_character walker = {radius * size, 1.8f * size, 0.35f * size, .gravity = 10 * size,
                             .walk = {4 * size, 0, size}};
    vela_node hero = nodes[3] = add_character(scene, origin, walker);
    step(scene, 2);
    for (int frame = 2; frame < 180; frame++) {
        step(scene, 1);
        assert_true(vela_node_character(scene, hero)->grounded);
    }
    vela_vec3 end = vela_vec3_subtract(vela_node_world_position(scene, hero), origin);
    assert_near(end.x / size, 8 - radius, 0.03f);
    assert_near(end.y / size, 0.3f, 0.03f);
    assert_near(end.z / size, 3, 0.25f);
    for (int i = 0; i < 4; i++)
        vela_node_destroy(scene, nodes[i], NULL);
}

static void it_walks_at_any_size_and_far_away(void **state)
{
    for (int as_mesh = 0; as_mesh < 2; as_mesh++) {
        walk_course(*state, (vela_vec3){0}, 1, 0.02f, as_mesh);
        walk_course(*state, (vela_vec3){0}, 1, 0.9f, as_mesh);
        walk_course(*state, (vela_vec3){0}, 0.03f, 0.4f, as_mesh);
        walk_course(*state, (vela_vec3){0}, 100, 0.4f, as_mesh);
        walk_course(*state, (vela_vec3){30000, 30000, -30000}, 1, 0.4f, as_mesh);
    }
}

static void it_walks_evenly_on_a_huge_slope_and_a_huge_ball(void **state)
{
    vela_scene *scene = *state;
    for (int kind = 0; kind < 3; kind++) {
        vela_node ground =
            kind == 2 ? add_collider(scene, (vela_node_desc){.position = {0, -1e5f, 0}},
                                     (vela_collider){VELA_COLLIDER_SPHERE, .radius = 1e5f})
                      : add_block(scene, (vela_vec3){0}, (vela_vec3){2e5f, 0.5f, 2e5f}, kind);
        vela_node_rotate(scene, ground, (vela_vec3){1, 0.5f, 0.7f}, 0.4f);
        vela_node hero = add_character(scene, (vela_vec3){0, 1, 0}, (vela_character){0});
        step(scene, 60);
        for (int frame = 0; frame < 240; frame++) {
            vela_vec3 walk = {3 * sinf((float)frame / 30), 0, 3 * cosf((float)frame / 30)};
            vela_node_character(scene, hero)->walk = walk;
            step(scene, 1);
            const vela_character *after = vela_node_character(scene, hero);
            assert_true(after->grounded);
            assert_near(hypotf(after->motion.x - walk.x, after->motion.z - walk.z), 0, 0.01f);
        }
        vela_node_destroy(scene, ground, NULL);
        vela_node_destroy(scene, hero, NULL);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(a_probe_of_any_shape_stops_on_a_floor_of_any_size),
        scene_test(a_capsule_with_no_waist_is_stretched_as_a_capsule),
        scene_test(a_flat_or_mirrored_platform_carries_and_turns_it),
        scene_test(a_flat_wall_pushes_it),
        scene_test(it_turns_with_its_platform_under_a_mirrored_parent),
        scene_test(it_keeps_its_place_in_a_fast_carriage_of_many_parts),
        scene_test(a_flat_or_mirrored_terrain_holds_it_up),
        scene_test(it_walks_at_any_size_and_far_away),
        scene_test(it_walks_evenly_on_a_huge_slope_and_a_huge_ball),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
