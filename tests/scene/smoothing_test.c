#include "tests/support/test.h"

#include <math.h>
#include <vela/system.h>

enum {
    NODES = 10000
};

/* The model: where each node was before the last step, and after it. */
typedef struct world {
    vela_scene *scene;
    vela_node nodes[NODES], holder;
    float from[NODES], to[NODES], heights[NODES];
    uint64_t seed;
} world;

static void make_node(world *model, uint32_t i)
{
    model->from[i] = model->to[i] = random_between(&model->seed, -100, 100);
    model->heights[i] = 1;
    model->nodes[i] =
        vela_node_create(model->scene, &(vela_node_desc){.position.x = model->to[i]}, NULL);
}

static void jump(world *model, uint32_t i)
{
    model->from[i] = model->to[i] = random_between(&model->seed, -100, 100);
    vela_node_teleport(model->scene, model->nodes[i], (vela_vec3){model->to[i]});
}

static bool change_anything(void *user, vela_error *error)
{
    world *model = user;
    vela_scene *scene = model->scene;
    for (uint32_t i = 0; i < NODES; i++) {
        vela_node node = model->nodes[i];
        assert_true(vela_node_world_position(scene, node).x == model->to[i]);
        model->from[i] = model->to[i];
        uint32_t choice = random_below(&model->seed, 20);
        if (choice < 14) {
            model->to[i] += random_between(&model->seed, -1, 1);
            vela_node_set_position(scene, node, (vela_vec3){model->to[i]});
        }
        if (choice == 0) {
            jump(model, i);
        } else if (choice == 1) {
            vela_node_destroy(scene, node, error);
            make_node(model, i);
        } else if (choice == 2) {
            bool held = vela_vertex_parent(vela_scene_graph(scene), node).id;
            vela_node_set_parent(scene, node, held ? (vela_node){0} : model->holder,
                                 VELA_KEEP_LOCAL, error);
            model->from[i] = model->to[i];
        }
    }
    return true;
}

static void show_and_meddle(world *model, vela_jobs *jobs, float amount)
{
    vela_scene *scene = model->scene;
    vela_scene_interpolate(scene, jobs, amount);
    assert_true(vela_scene_update(scene, jobs, NULL));
    for (uint32_t i = 0; i < NODES; i++) {
        float expected = model->from[i] + (model->to[i] - model->from[i]) * amount;
        assert_float_equal(vela_node_world_position(scene, model->nodes[i]).x, expected, 1e-4);
        assert_true(vela_node_transform(scene, model->nodes[i]).scale.y == model->heights[i]);
        uint32_t choice = random_below(&model->seed, 40);
        if (choice == 0) {
            model->from[i] = model->to[i] = random_between(&model->seed, -100, 100);
            vela_node_set_position(scene, model->nodes[i], (vela_vec3){model->to[i]});
        } else if (choice == 1) {
            vela_node_set_scale(scene, model->nodes[i], (vela_vec3){1, ++model->heights[i], 1});
        } else if (choice == 2) {
            jump(model, i);
        } else if (choice == 3) {
            vela_node_destroy(scene, model->nodes[i], NULL);
            make_node(model, i);
        }
    }
}

static void random_steps_and_frames_agree_with_a_model(void **state)
{
    (void)state;
    world *model = calloc(1, sizeof *model);
    assert_non_null(model);
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){2}, NULL);
    model->scene = vela_scene_create(NULL, NULL);
    model->holder = vela_node_create(model->scene, NULL, NULL);
    for (uint32_t i = 0; i < NODES; i++)
        make_node(model, i);
    for (int step = 0; step < 20; step++) {
        assert_true(vela_scene_step_fixed(model->scene, jobs, 1, change_anything, model, NULL));
        for (int frame = 0; frame < step % 4; frame++)
            show_and_meddle(model, jobs, 0.3f * (float)frame + 0.1f);
    }
    vela_scene_destroy(model->scene);
    vela_jobs_destroy(jobs);
    free(model);
}

static bool move_all_parts(void *user, vela_error *error)
{
    (void)error;
    world *model = user;
    vela_transform to = {{4, 0, 0}, vela_quat_axis_angle((vela_vec3){0, 1, 0}, 1), {3, 1, 1}};
    return vela_node_set_transform(model->scene, model->holder, &to);
}

static void a_part_that_is_set_stops_and_the_others_go_on(void **state)
{
    (void)state;
    static world model;
    for (int set = 0; set < 4; set++) {
        vela_scene *scene = model.scene = vela_scene_create(NULL, NULL);
        vela_node node = model.holder = vela_node_create(scene, NULL, NULL);
        assert_true(vela_scene_step_fixed(scene, NULL, 1, move_all_parts, &model, NULL));
        vela_scene_interpolate(scene, NULL, 0.25f);
        if (set == 0) /* To where it is. */
            vela_node_teleport(scene, node, (vela_vec3){1, 0, 0});
        if (set == 1)
            vela_node_set_rotation(scene, node, (vela_quat){1, 0, 0, 0});
        if (set == 2)
            vela_node_set_scale(scene, node, (vela_vec3){7, 7, 7});
        if (set == 3) /* A write that changes nothing. */
            vela_node_translate(scene, node, (vela_vec3){0});
        for (int halves = 1; halves <= 2; halves++) {
            float amount = 0.5f * (float)halves;
            vela_scene_interpolate(scene, NULL, amount);
            vela_transform shown = vela_node_transform(scene, node);
            assert_float_equal(shown.position.x, set == 0 ? 1 : 4 * amount, 0);
            assert_float_equal(shown.rotation.y, set == 1 ? 0 : sinf(amount / 2), 1e-5);
            assert_float_equal(shown.scale.x, set == 2 ? 7 : 1 + 2 * amount, 0);
        }
        vela_scene_destroy(scene);
    }
}

static void turn(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_transform *transforms = run->columns[0];
    vela_quat by = vela_quat_axis_angle((vela_vec3){0, 1, 0}, dt);
    for (uint32_t i = 0; i < run->count; i++) /* The long way round, which is the same rotation. */
        transforms[i].rotation =
            vela_quat_multiply((vela_quat){-by.x, -by.y, -by.z, -by.w}, transforms[i].rotation);
}

static void rise(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_transform *transforms = run->columns[0];
    for (uint32_t i = 0; i < run->count; i++)
        transforms[i].position.y += dt;
}

static void fixed_systems_run_in_steps_and_lack_of_memory_is_an_error(void **state)
{
    (void)state;
    for (long refused = 1, done = false; !done; refused++) {
        test_memory memory = {0};
        vela_scene *scene =
            vela_scene_create(&(vela_scene_desc){.allocator = test_allocator(&memory)}, NULL);
        vela_node node = vela_node_create(scene, NULL, NULL);
        vela_term term = {vela_scene_builtins(scene)->transform, VELA_WRITE};
        vela_system_add(scene, &(vela_system_desc){.terms = {term}, .run = rise}, NULL);
        assert_false(vela_scene_has_fixed_systems(scene));
        vela_system_add(scene, &(vela_system_desc){.terms = {term}, .run = turn, .fixed = true},
                        NULL);
        memory.fail_at = memory.allocations + refused;
        vela_error error = {0};
        done = vela_scene_step_fixed(scene, NULL, 1, NULL, NULL, &error);
        assert_int_equal(error.code, done ? VELA_OK : VELA_ERROR_MEMORY);
        memory.fail_at = 0;
        if (done) {
            vela_scene_interpolate(scene, NULL, 0.5f);
            assert_float_equal(vela_node_world(scene, node).m[0][2], sinf(0.5f), 1e-5);
            assert_float_equal(vela_node_world_position(scene, node).y, 0, 0);
            assert_true(vela_scene_step(scene, NULL, 0.25f, NULL));
            assert_float_equal(vela_node_world(scene, node).m[0][2], sinf(0.75f), 1e-5);
            assert_float_equal(vela_node_world_position(scene, node).y, 0.25f, 0);
        }
        assert_true(vela_scene_step_fixed(scene, NULL, 1, NULL, NULL, NULL));
        vela_scene_destroy(scene);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_steps_and_frames_agree_with_a_model),
        cmocka_unit_test(a_part_that_is_set_stops_and_the_others_go_on),
        cmocka_unit_test(fixed_systems_run_in_steps_and_lack_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
