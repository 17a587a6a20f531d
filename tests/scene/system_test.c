#include "tests/scene/fixture.h"

#include "base/containers/hash.h"

#include <sched.h>
#include <time.h>

typedef struct game {
    vela_scene *scene;
    vela_component velocity, life;
} game;

static void fall(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_vec3 *velocity = run->columns[0];
    for (uint32_t i = 0; i < run->count; i++)
        velocity[i].y -= 10 * dt;
}

static void fly(const vela_run *run, float dt, void *user)
{
    (void)user;
    vela_transform *transform = run->columns[0];
    const vela_vec3 *velocity = run->columns[1];
    for (uint32_t i = 0; i < run->count; i++)
        transform[i].position =
            vela_vec3_add(transform[i].position, vela_vec3_scale(velocity[i], dt));
}

/* Each node that dies leaves a successor. */
static void age(const vela_run *run, float dt, void *user)
{
    (void)dt;
    const game *g = user;
    int *life = run->columns[0];
    for (uint32_t i = 0; i < run->count; i++) {
        if (--life[i] > 0)
            continue;
        uint32_t index = vela_vertex_index(run->vertices[i]);
        vela_node heir = vela_edits_add_vertex(run->edits, NULL);
        vela_edits_set(run->edits, heir, g->life, &(int){1 + (int)index % 7});
        vela_edits_set(run->edits, heir, g->velocity, &(vela_vec3){(float)index, 0, 0});
        vela_edits_remove_vertex(run->edits, run->vertices[i]);
    }
}

static game open_game(vela_allocator allocator, int count)
{
    game g = {vela_scene_create(&(vela_scene_desc){.allocator = allocator}, NULL)};
    vela_graph *graph = vela_scene_graph(g.scene);
    g.velocity = define(graph, (vela_component_desc){"velocity", sizeof(vela_vec3)});
    g.life = define(graph, (vela_component_desc){"life", sizeof(int)});
    for (int i = 0; i < count; i++) {
        vela_node node = create(g.scene, (vela_node_desc){0});
        set_int(graph, node, g.life, 1 + i % 5);
        assert_non_null(vela_component_set(graph, node, g.velocity, NULL, NULL));
    }
    const vela_system_desc systems[] = {
        {"fall", {{g.velocity, VELA_WRITE}}, .run = fall},
        {"fly", {{vela_scene_builtins(g.scene)->transform, VELA_WRITE}, {g.velocity}}, .run = fly},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(systems); i++)
        assert_non_null(vela_system_add(g.scene, &systems[i], NULL));
    return g;
}

static uint64_t play(int workers)
{
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){workers}, NULL);
    game g = open_game((vela_allocator){0}, 5000);
    vela_system_desc ageing = {"age", {{g.life, VELA_WRITE}}, .run = age, .user = &g};
    assert_non_null(vela_system_add(g.scene, &ageing, NULL));
    for (int frame = 0; frame < 20; frame++)
        assert_true(vela_scene_step(g.scene, jobs, 0.1f, NULL));

    const vela_graph *graph = vela_scene_graph(g.scene);
    uint64_t digest = 0;
    assert_int_equal(vela_graph_vertex_count(graph), 5000);
    for (vela_node node = TOP; (node = vela_vertex_next_within(graph, TOP, node)).id;) {
        vela_affine world = stored_world(g.scene, node);
        digest = digest * 31 + vela_hash_bytes(&world, sizeof world) + vela_vertex_index(node);
    }
    vela_scene_destroy(g.scene);
    vela_jobs_destroy(jobs);
    return digest;
}

static void results_are_identical_for_any_worker_count(void **state)
{
    (void)state;
    uint64_t expected = play(WORKER_COUNTS[0]);
    for (size_t i = 1; i < VELA_COUNT_OF(WORKER_COUNTS); i++)
        assert_int_equal(play(WORKER_COUNTS[i]), expected);
}

static void conflicting_systems_run_in_order_and_skip_disabled_nodes(void **state)
{
    (void)state;
    test_memory memory = {0};
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){2, test_allocator(&memory)}, NULL);
    game g = open_game(test_allocator(&memory), 1000);
    vela_node awake = vela_graph_vertex_at(vela_scene_graph(g.scene), 1);
    vela_node asleep = vela_graph_vertex_at(vela_scene_graph(g.scene), 500);
    assert_true(vela_node_set_enabled(g.scene, asleep, false, NULL));
    long settled = 0;
    for (int frame = 1; frame <= 20; frame++) {
        assert_true(vela_scene_step(g.scene, jobs, 1, NULL));
        assert_float_equal(stored_world(g.scene, awake).m[1][3], -5 * frame * (frame + 1), 0);
        assert_float_equal(stored_world(g.scene, asleep).m[1][3], 0, 0);
        settled = frame == 4 ? memory.allocations : settled;
    }
    assert_int_equal(memory.allocations, settled);
    vela_scene_destroy(g.scene);
    vela_jobs_destroy(jobs);
}

/* Waits for the other system to arrive too, which it can only do if they run at once. */
static void meet(const vela_run *run, float dt, void *user)
{
    (void)run;
    (void)dt;
    atomic_int *counts = user;
    counts[0]++;
    for (time_t end = time(NULL) + 30; counts[0] < 2 && time(NULL) < end;)
        sched_yield();
    counts[1] += counts[0] == 2;
}

static void systems_that_do_not_conflict_run_at_once(void **state)
{
    vela_scene *scene = *state;
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){2}, NULL);
    const vela_scene_components *builtin = vela_scene_builtins(scene);
    create(scene, (vela_node_desc){.camera = &(vela_camera){0}, .light = &(vela_light){0}});
    atomic_int counts[2] = {0};
    for (int i = 0; i < 2; i++) {
        vela_system_desc desc = {.terms = {{i ? builtin->camera : builtin->light, VELA_WRITE}},
                                 .also = {{builtin->transform}},
                                 .run = meet,
                                 .user = counts,
                                 .serial = true};
        assert_non_null(vela_system_add(scene, &desc, NULL));
    }
    assert_true(vela_scene_step(scene, jobs, 0, NULL));
    assert_int_equal(counts[1], 2);
    vela_jobs_destroy(jobs);
}

static void swallow_self(const vela_run *run, float dt, void *user)
{
    (void)dt;
    (void)user;
    vela_edits_move(run->edits, run->vertices[0], run->vertices[0], TOP);
}

static void a_failed_edit_names_its_system(void **state)
{
    vela_scene *scene = *state;
    create(scene, (vela_node_desc){"Snake"});
    vela_error error = {0};
    assert_null(vela_system_add(scene, &(vela_system_desc){"idle"}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "'idle': it has no function");
    vela_system_desc forger = {
        "forge", {{vela_scene_builtins(scene)->world, VELA_WRITE}}, .run = swallow_self};
    assert_null(vela_system_add(scene, &forger, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "only the scene writes");
    vela_system *system =
        vela_system_add(scene, &(vela_system_desc){"eat", .run = swallow_self}, NULL);
    assert_false(vela_scene_step(scene, NULL, 0, &error));
    assert_error(error, VELA_ERROR_CYCLE, "system 'eat': cannot put /Snake");
    vela_system_remove(system);
    assert_true(vela_scene_step(scene, NULL, 0, NULL));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(results_are_identical_for_any_worker_count),
        cmocka_unit_test(conflicting_systems_run_in_order_and_skip_disabled_nodes),
        scene_test(systems_that_do_not_conflict_run_at_once),
        scene_test(a_failed_edit_names_its_system),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
