#include "tests/scene/fixture.h"

static const float CLOSE = 1e-5f;

static void assert_at(vela_scene *scene, vela_node node, vela_vec3 expected)
{
    assert_vec3_near(vela_node_world_position(scene, node), expected, CLOSE);
    update(scene);
    vela_affine world = stored_world(scene, node);
    assert_vec3_near(vela_affine_column(&world, 3), expected, CLOSE);
}

static void a_stale_handle_never_names_a_new_node(void **state)
{
    vela_scene *scene = *state;
    vela_node stale = create(scene, (vela_node_desc){0});
    assert_true(vela_node_destroy(scene, stale, NULL));
    for (int i = 0; i < 100000; i++) {
        vela_node fresh = create(scene, (vela_node_desc){.position.x = 1});
        assert_false(vela_node_set_position(scene, stale, (vela_vec3){9, 9, 9}));
        assert_false(vela_node_destroy(scene, stale, NULL));
        assert_true(vela_node_transform(scene, stale).position.x == 0);
        assert_true(vela_node_transform(scene, fresh).position.x == 1);
        assert_true(vela_node_destroy(scene, fresh, NULL));
    }
}

static void a_camera_and_a_light_can_be_changed(void **state)
{
    vela_scene *scene = *state;
    vela_node eye = create(scene, (vela_node_desc){.camera = &(vela_camera){.priority = 3}});
    vela_node lamp = create(scene, (vela_node_desc){.light = &(vela_light){.range = 2}});
    assert_null(vela_node_light(scene, eye));
    assert_null(vela_node_camera(scene, lamp));
    vela_node_camera(scene, eye)->priority++;
    vela_node_light(scene, lamp)->range++;
    update(scene);
    assert_int_equal(vela_node_camera(scene, eye)->priority, 4);
    assert_true(vela_node_light(scene, lamp)->range == 3);
}

static void reparenting_refuses_a_cycle_and_changes_nothing(void **state)
{
    vela_scene *scene = *state;
    vela_node root = create(scene, (vela_node_desc){"Root", .position.x = 1});
    vela_node node = create(scene, (vela_node_desc){"Node", root, .position.y = 2});
    vela_node grandchild = create(
        scene, (vela_node_desc){"Grandchild", create(scene, (vela_node_desc){"Child", node})});
    for (vela_keep keep = VELA_KEEP_LOCAL; keep <= VELA_KEEP_WORLD; keep++) {
        vela_error error = {0};
        assert_false(vela_node_set_parent(scene, node, node, keep, &error));
        assert_error(error, VELA_ERROR_CYCLE, "/Root/Node, which is itself");
        assert_false(vela_node_set_parent(scene, node, grandchild, keep, &error));
        assert_error(error, VELA_ERROR_CYCLE, "/Root/Node/Child/Grandchild");
        assert_same(vela_scene_find(scene, "/Root/Node/Child/Grandchild"), grandchild);
        assert_at(scene, grandchild, (vela_vec3){1, 2, 0});
    }
}

static void detaching_and_attaching_take_effect_in_the_same_frame(void **state)
{
    vela_scene *scene = *state;
    for (vela_keep keep = VELA_KEEP_LOCAL; keep <= VELA_KEEP_WORLD; keep++) {
        vela_node still = create(scene, (vela_node_desc){.position.x = 100, .scale = {2, 2, 2}});
        vela_node parent = create(scene, (vela_node_desc){.position.x = 10});
        vela_node child = create(scene, (vela_node_desc){.parent = parent, .position.x = 1});
        vela_node leaf = create(scene, (vela_node_desc){.parent = child, .position.y = 1});
        for (int frame = 0; frame < 10; frame++)
            assert_at(scene, leaf, (vela_vec3){11, 1, 0});
        assert_true(vela_node_set_parent(scene, child, TOP, keep, NULL));
        assert_at(scene, leaf, (vela_vec3){keep == VELA_KEEP_WORLD ? 11 : 1, 1, 0});
        assert_true(vela_node_set_parent(scene, child, still, keep, NULL));
        assert_at(scene, leaf,
                  keep == VELA_KEEP_WORLD ? (vela_vec3){11, 1, 0} : (vela_vec3){102, 2, 0});
    }
}

static void keeping_the_world_transform_may_need_shear(void **state)
{
    vela_scene *scene = *state;
    vela_quat tilt = vela_quat_axis_angle((vela_vec3){0, 0, 1}, 0.7f);
    vela_node stretched = create(scene, (vela_node_desc){.scale = {3, 1, 1}});
    vela_node node = create(scene, (vela_node_desc){.position = {1, 2, 3}, .rotation = tilt});
    vela_affine before = vela_node_world(scene, node);
    assert_true(vela_node_set_parent(scene, node, stretched, VELA_KEEP_WORLD, NULL));
    assert_true(vela_node_translate(scene, node, (vela_vec3){1, 0, 0}));
    update(scene);
    before.m[0][3] += 3;
    assert_affine_near(stored_world(scene, node), before, CLOSE);

    vela_error error = {0};
    vela_node flat = create(scene, (vela_node_desc){"Flat", .scale = {1, 0, 1}});
    assert_false(vela_node_set_parent(scene, node, flat, VELA_KEEP_WORLD, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "/Flat, which is scaled to nothing");

    const vela_affine sheared_and_flat = {{{1, 1, 0, 4}, {0, 1, 0, 5}, {0, 0, 0, 6}}};
    assert_true(vela_node_set_matrix(scene, flat, &sheared_and_flat, NULL));
    assert_affine_near(vela_node_matrix(scene, flat), sheared_and_flat, CLOSE);
    vela_transform identity = vela_transform_identity();
    assert_true(vela_node_set_transform(scene, flat, &identity));
    update(scene);
    assert_affine_near(stored_world(scene, flat), vela_affine_identity(), CLOSE);
}

static void looking_and_turning_work_under_a_turned_parent(void **state)
{
    vela_scene *scene = *state;
    vela_node parent = create(scene, (vela_node_desc){.position.x = 5});
    vela_node eye = create(scene, (vela_node_desc){.parent = parent, .position.z = 1});
    vela_node ahead = create(scene, (vela_node_desc){.parent = eye, .position.z = -2});
    for (int i = 0; i < 90; i++)
        assert_true(vela_node_rotate(scene, parent, (vela_vec3){0, 1, 0}, vela_radians(1)));
    assert_true(vela_node_look_at(scene, eye, (vela_vec3){6, 0, 10}));
    assert_at(scene, ahead, (vela_vec3){6, 0, 2});
    assert_float_equal(stored_world(scene, eye).m[1][1], 1, CLOSE);
}

static void a_batch_of_edits_skips_stale_handles(void **state)
{
    vela_scene *scene = *state;
    vela_node nodes[100];
    vela_vec3 positions[100];
    for (int i = 0; i < 100; i++) {
        nodes[i] = create(scene, (vela_node_desc){0});
        positions[i] = (vela_vec3){(float)i, 0, 0};
    }
    assert_true(vela_nodes_set_positions(scene, nodes, positions + 50, 50));
    assert_true(vela_node_destroy(scene, nodes[60], NULL));
    nodes[70].id = UINT64_MAX;
    assert_false(vela_nodes_set_positions(scene, nodes, positions, 100));
    assert_at(scene, nodes[1], positions[1]);
    assert_at(scene, nodes[99], positions[99]);

    vela_quat rotations[100];
    for (int i = 0; i < 100; i++)
        rotations[i] = vela_quat_axis_angle((vela_vec3){0, 1, 0}, (float)i);
    assert_false(vela_nodes_set_rotations(scene, nodes, rotations, 100));
    assert_true(vela_node_transform(scene, nodes[99]).rotation.y == rotations[99].y);
}

static void a_node_with_the_wrong_assets_is_not_made(void **state)
{
    vela_scene *scene = *state;
    vela_asset mesh = create_triangle(scene);
    vela_error error = {0};
    assert_false(vela_node_create(scene, &(vela_node_desc){"Ship", .prefab = mesh}, &error).id);
    assert_error(error, VELA_ERROR_HANDLE, "'Ship': `prefab` is not a prefab");
    assert_false(
        vela_node_create(scene, &(vela_node_desc){.mesh = mesh, .material = mesh}, &error).id);
    assert_error(error, VELA_ERROR_HANDLE, "`material`");
    assert_int_equal(vela_graph_vertex_count(vela_scene_graph(scene)), 0);
}

static void measuring_uses_the_vertices_and_skips_what_is_not_drawn(void **state)
{
    vela_scene *scene = *state;
    vela_asset mesh = create_triangle(scene);
    vela_node turned = create(scene, (vela_node_desc){.mesh = mesh,
                                                      .rotation = vela_quat_axis_angle(
                                                          (vela_vec3){0, 0, 1}, vela_radians(45))});
    create(scene, (vela_node_desc){.parent = turned, .mesh = mesh, .position.z = 3});
    create(scene, (vela_node_desc){.mesh = mesh, .position.x = NAN});
    vela_node hidden = create(scene, (vela_node_desc){.mesh = mesh, .position.x = 50});
    assert_true(vela_node_set_enabled(scene, hidden, false, NULL));
    vela_scene_measure all = vela_node_measure(scene, TOP);
    assert_int_equal(all.triangles, 3);
    assert_vec3_near(all.bounds.max, (vela_vec3){sqrtf(0.5f), sqrtf(0.5f), 3}, CLOSE);
    assert_int_equal(vela_node_measure(scene, turned).triangles, 2);
}

static void count_nodes(const vela_run *run, float dt, void *user)
{
    (void)dt;
    *(uint32_t *)user += run->count;
}

/* A call that runs out of memory is made again, and must then work as if it were the first. */
#define retry(call) assert_true((call) || (++failures, (call)))

static void each_allocation_can_fail(void **state)
{
    (void)state;
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){VELA_NO_WORKERS}, NULL);
    for (long turn = 1, failures = 1; failures; turn++) {
        test_memory memory = {.fail_at = turn};
        vela_scene *scene;
        vela_node nodes[100] = {0};
        uint32_t enabled = 0;
        failures = 0;
        retry(scene = vela_scene_create(&(vela_scene_desc){.allocator = test_allocator(&memory)},
                                        NULL));
        for (int i = 0; i < 100; i++) {
            vela_node_desc desc = {"node",
                                   nodes[i / 2],
                                   {1, 0, 0},
                                   .scale = {1, 1.01f, 1},
                                   .camera = &(vela_camera){0},
                                   .uuid = {1, i}};
            retry((nodes[i] = vela_node_create(scene, &desc, NULL)).id);
            if (i % 10 == 9)
                retry(vela_scene_update(scene, jobs, NULL));
        }
        retry(vela_system_add(scene, &(vela_system_desc){.run = count_nodes, .user = &enabled},
                              NULL));
        vela_node_rotate(scene, nodes[99], (vela_vec3){0, 0, 1}, 1);
        retry(vela_node_set_parent(scene, nodes[99], nodes[2], VELA_KEEP_WORLD, NULL));
        retry(vela_node_set_enabled(scene, nodes[2], false, NULL));
        vela_node_translate(scene, nodes[0], (vela_vec3){10, 0, 0});
        retry((enabled = 0, vela_scene_step(scene, jobs, 0, NULL)));
        assert_int_equal(enabled, 100 - 64);
        assert_float_equal(stored_world(scene, nodes[99]).m[0][3], 18, 1e-4f);
        assert_true(failures <=
                    test_memory_failed(&memory)); /* A system can do without branches. */
        failures = test_memory_failed(&memory);
        vela_scene_destroy(scene);
        assert_int_equal(memory.live_blocks, 0);
    }
    vela_jobs_destroy(jobs);
}

static void the_worlds_of_many_nodes_are_those_of_each(void **state)
{
    (void)state;
    enum {
        COUNT = 300
    };
    test_memory memory = {0};
    vela_scene *scene =
        vela_scene_create(&(vela_scene_desc){.allocator = test_allocator(&memory)}, NULL);
    vela_node nodes[COUNT], asked[COUNT];
    vela_affine worlds[COUNT];
    uint64_t random = 6;
    for (uint32_t i = 0; i < COUNT; i++)
        nodes[i] = create(scene, (vela_node_desc){.parent = i ? nodes[i - 1 - i % 3 / 2] : TOP});
    assert_true(vela_node_destroy(scene, nodes[COUNT - 1], NULL));
    for (int round = 0; round < 60; round++) {
        for (int edit = 0; edit < round % 4; edit++) {
            vela_node node = nodes[random_below(&random, COUNT - 1)];
            vela_affine sheared = vela_affine_identity();
            sheared.m[0][1] = 0.01f;
            if (round % 5 == 0)
                assert_true(vela_node_ignore_parent(scene, node, true, NULL));
            if (round % 5 == 1)
                assert_true(vela_node_set_matrix(scene, node, &sheared, NULL));
            vela_node_rotate(scene, node, (vela_vec3){0, 0, 1}, random_between(&random, -1, 1));
            vela_node_translate(scene, node, (vela_vec3){random_between(&random, -1, 1)});
        }
        for (uint32_t i = 0; i < COUNT; i++)
            asked[i] = i ? nodes[random_below(&random, COUNT)] : nodes[COUNT - 1];
        worlds[0].m[0][0] = 7;
        vela_error error = {0};
        for (long refused = 1;; refused++) {
            memory.fail_at = memory.allocations + refused;
            if (vela_nodes_world(scene, asked, worlds, COUNT, &error))
                break;
            assert_true(error.code == VELA_ERROR_MEMORY && worlds[0].m[0][0] == 7);
        }
        memory.fail_at = 0;
        for (uint32_t i = 0; i < COUNT; i++)
            assert_affine_near(worlds[i], vela_node_world(scene, asked[i]), 1e-4f);
        update(scene);
    }
    vela_scene_destroy(scene);
    assert_int_equal(memory.live_blocks, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(a_stale_handle_never_names_a_new_node),
        scene_test(a_camera_and_a_light_can_be_changed),
        scene_test(reparenting_refuses_a_cycle_and_changes_nothing),
        scene_test(detaching_and_attaching_take_effect_in_the_same_frame),
        scene_test(keeping_the_world_transform_may_need_shear),
        scene_test(looking_and_turning_work_under_a_turned_parent),
        scene_test(a_batch_of_edits_skips_stale_handles),
        scene_test(a_node_with_the_wrong_assets_is_not_made),
        scene_test(measuring_uses_the_vertices_and_skips_what_is_not_drawn),
        cmocka_unit_test(the_worlds_of_many_nodes_are_those_of_each),
        cmocka_unit_test(each_allocation_can_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
