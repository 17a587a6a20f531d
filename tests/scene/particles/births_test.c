/* When and where particles are born, against a model that keeps each one. */
#include "scene/particles/particles.h"
#include "tests/scene/fixture.h"

#include <math.h>

static vela_node emit(vela_scene *scene, vela_emitter emitter)
{
    vela_node node = create(scene, (vela_node_desc){0});
    assert_true(vela_node_set_emitter(scene, node, &emitter, NULL));
    return node;
}

static void step(vela_scene *scene, float dt)
{
    vela_error error;
    if (!vela_scene_step(scene, NULL, dt, &error))
        fail_msg("%s", error.message);
}

static uint32_t count_in_model(const vela_emitter *emitter, double now)
{
    double start = emitter->prewarm ? -emitter->lifetime : 0;
    double end = emitter->duration > 0 ? fmin(now, start + emitter->duration) : now;
    uint32_t count = 0;
    for (int i = 0; start + i / (double)emitter->rate < end; i++)
        count += now - (start + i / (double)emitter->rate) < emitter->lifetime;
    for (int i = 0; start + i * (double)emitter->burst_interval < end; i++)
        if (now - (start + i * (double)emitter->burst_interval) < emitter->lifetime)
            count += emitter->burst;
    return count;
}

static void counts_match_the_model_at_any_frame_rate(void **state)
{
    vela_scene *scene = *state;
    uint64_t random = 1;
    for (int round = 0; round < 60; round++) {
        vela_emitter emitter = {.rate = random_between(&random, 0.5f, 90),
                                .burst = random_below(&random, 9),
                                .burst_interval = random_between(&random, 0.05f, 2),
                                .duration = round % 3 ? 0 : random_between(&random, 0.1f, 4),
                                .prewarm = round % 4 == 1,
                                .lifetime = random_between(&random, 0.05f, 3)};
        vela_node node = emit(scene, emitter);
        double now = 0;
        for (int frame = 0; frame < 40; frame++) {
            float dt = random_between(&random, 0.001f, frame % 13 == 12 ? 5 : 0.1f);
            vela_node_translate(scene, node,
                                (vela_vec3){round % 2 ? random_between(&random, -1, 1) : 0});
            step(scene, dt);
            now += dt;
            assert_int_equal(vela_particles_count(scene, node), count_in_model(&emitter, now));
        }
        assert_true(vela_node_destroy(scene, node, NULL));
    }
    step(scene, 3);
    assert_int_equal(vela_scene_particles(scene)->cloud_count, 0);
}

static vela_vec3 on_circle(double time)
{
    return (vela_vec3){(float)(5 * cos(time)), 0, (float)(5 * sin(time))};
}

static void joined_puffs_stay_on_the_path(void **state)
{
    vela_scene *scene = *state;
    vela_node node = emit(scene, (vela_emitter){.rate = 500, .lifetime = 2, .size = 0.5f});
    vela_node_set_position(scene, node, on_circle(0));
    step(scene, 0);
    for (int frame = 1; frame <= 1000; frame++) {
        vela_node_set_position(scene, node, on_circle(frame / 256.0));
        step(scene, 1 / 256.0f);
    }
    const vela_particles *particles = vela_scene_particles(scene);
    const vela_cloud *cloud = particles->clouds.items;
    assert_in_range(cloud->puffs.count, 10, 50);
    for (uint32_t i = 0; i < cloud->puffs.count; i++) {
        vela_puff puff = vela_cloud_living(cloud, &cloud->puffs.items[i], particles->clock);
        for (uint32_t n = 0; n < puff.count; n++) {
            vela_vec3 born = vela_vec3_add(
                puff.pose.position, vela_vec3_scale(puff.velocity, (float)(n * puff.interval)));
            assert_true(vela_vec3_length(vela_vec3_subtract(
                            born, on_circle((puff.serial + n) / 500.0))) < 0.0105f);
        }
    }
}

static void a_steady_emitter_is_one_record_however_many_it_has(void **state)
{
    vela_scene *scene = *state;
    emit(scene, (vela_emitter){.rate = 1e6f});
    for (int frame = 0; frame < 2000; frame++)
        step(scene, 1 / 60.0f);
    assert_in_range(vela_particles_count(scene, (vela_node){0}), 999997, 1000001);
    assert_int_equal(vela_scene_particles(scene)->clouds.items->puffs.count, 1);
}

static void trails_follow_distance_but_not_teleports(void **state)
{
    vela_scene *scene = *state;
    vela_node ship = create(scene, (vela_node_desc){0});
    vela_node node = emit(scene, (vela_emitter){.rate_per_metre = 10, .lifetime = 100});
    assert_true(vela_node_set_parent(scene, node, ship, VELA_KEEP_LOCAL, NULL));
    step(scene, 1);
    assert_int_equal(vela_particles_count(scene, node), 0);
    vela_node_translate(scene, ship, (vela_vec3){2.95f});
    step(scene, 0.1f);
    assert_int_equal(vela_particles_count(scene, node), 30);
    vela_node_teleport(scene, ship, (vela_vec3){500});
    step(scene, 0.1f);
    assert_int_equal(vela_particles_count(scene, node), 30);
    vela_node_translate(scene, ship, (vela_vec3){1e12f});
    step(scene, 0.1f);
    assert_true(vela_particles_count(scene, node) < VELA_MAX_PARTICLES);
}

static void particles_outlive_their_emitter_and_its_settings(void **state)
{
    vela_scene *scene = *state;
    vela_node node = emit(scene, (vela_emitter){.burst = 5, .lifetime = 10});
    step(scene, 1);
    vela_node_emitter(scene, node)->lifetime = 2;
    vela_node_emitter(scene, node)->stopped = true;
    step(scene, 2);
    assert_true(vela_node_burst(scene, node, 100, NULL));
    assert_int_equal(vela_particles_count(scene, node), 105);
    vela_node_emitter(scene, node)->stopped = false;
    step(scene, 1);
    assert_int_equal(vela_particles_count(scene, node), 110);

    assert_true(vela_node_destroy(scene, node, NULL));
    vela_node heir = emit(scene, (vela_emitter){.burst = 1, .lifetime = 50});
    step(scene, 1.5f);
    step(scene, 1);
    assert_int_equal(vela_particles_count(scene, (vela_node){0}), 6);
    vela_particles_clear(scene);
    assert_int_equal(vela_particles_count(scene, (vela_node){0}), 0);
    step(scene, 0);
    assert_int_equal(vela_particles_count(scene, heir), 1);
}

static void bad_settings_are_refused_by_name(void **state)
{
    vela_scene *scene = *state;
    const struct {
        vela_emitter emitter;
        vela_error_code code;
        const char *words;
    } cases[] = {{{.rate = -1}, VELA_ERROR_ARGUMENT, "`rate`"},
                 {{.gravity.z = NAN}, VELA_ERROR_ARGUMENT, "`gravity`"},
                 {{.spread = 45}, VELA_ERROR_ARGUMENT, "`spread`"},
                 {{.box.x = 1}, VELA_ERROR_ARGUMENT, "VELA_EMITTER_BOX"},
                 {{.shape = 9}, VELA_ERROR_ARGUMENT, "`shape`"},
                 {{.burst_interval = 1e-9f}, VELA_ERROR_ARGUMENT, "millisecond"},
                 {{.rows = 256}, VELA_ERROR_LIMIT, "`rows`"},
                 {{.rate = 1e6f, .lifetime = 3}, VELA_ERROR_LIMIT, "3000000"},
                 {{.texture = create_triangle(scene)}, VELA_ERROR_HANDLE, "`texture`"}};
    vela_node node = create(scene, (vela_node_desc){.name = "Torch"});
    vela_error error;
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        assert_false(vela_node_set_emitter(scene, node, &cases[i].emitter, &error));
        assert_error(error, cases[i].code, cases[i].words);
        assert_null(vela_node_emitter(scene, node));
    }
    assert_false(vela_node_burst(scene, node, 1, &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "no emitter");
    assert_false(
        vela_particles_burst(scene, &(vela_emitter){0}, (vela_vec3){0}, UINT32_MAX, &error));
    assert_error(error, VELA_ERROR_LIMIT, "limit");

    assert_true(vela_node_set_emitter(scene, node, &(vela_emitter){.rate = 5}, NULL));
    vela_node_set_position(scene, node, (vela_vec3){NAN});
    step(scene, 0.1f);
    assert_true(isfinite(vela_scene_particles(scene)->clouds.items->bounds.min.x));
}

static bool play_frame(vela_scene *scene, vela_node node, int frame, vela_error *error)
{
    vela_node_set_position(scene, node, on_circle(frame));
    vela_node_emitter(scene, node)->speed = (float)(frame / 4 % 2);
    return vela_particles_burst(scene, &(vela_emitter){0}, (vela_vec3){0}, 9, error) &&
           vela_scene_step(scene, NULL, 0.125f, error);
}

static void memory_may_run_out_and_a_steady_frame_takes_none(void **state)
{
    (void)state;
    for (long refused = 1;; refused++) {
        test_memory memory = {0};
        vela_scene *scene =
            vela_scene_create(&(vela_scene_desc){.allocator = test_allocator(&memory)}, NULL);
        vela_node node = emit(scene, (vela_emitter){.rate = 100});
        memory.fail_at = memory.allocations + refused;
        for (int frame = 0; frame < 400; frame++) {
            vela_error error;
            if (!play_frame(scene, node, frame, &error))
                assert_int_equal(error.code, VELA_ERROR_MEMORY);
        }
        bool failed = test_memory_failed(&memory);
        long before = memory.allocations;
        memory.fail_at = 0;
        for (int frame = 400; frame < 450; frame++)
            assert_true(play_frame(scene, node, frame, NULL));
        assert_true(failed || memory.allocations == before);
        assert_in_range(vela_particles_count(scene, node), 99, 100);
        vela_scene_destroy(scene);
        assert_int_equal(memory.live_blocks, 0);
        if (!failed)
            break;
    }
}

static void note_warning(void *user, vela_log_level level, const char *message)
{
    assert_int_equal(level, VELA_LOG_WARNING);
    assert_non_null(strstr(message, "/Torch: an emitter's `spread`"));
    ++*(int *)user;
}

/* As a layer or the inspector sets them. */
static void bad_settings_that_pass_the_setter_are_logged_once(void **state)
{
    (void)state;
    int warnings = 0;
    vela_assets *assets =
        vela_assets_create(&(vela_assets_desc){.logger = {note_warning, &warnings}}, NULL);
    vela_scene *scene = vela_scene_create(&(vela_scene_desc){assets}, NULL);
    vela_node node = create(scene, (vela_node_desc){.name = "Torch"});
    assert_true(vela_node_set_emitter(scene, node, &(vela_emitter){.rate = 8, .burst = 5}, NULL));
    for (int round = 1; round <= 2; round++) {
        vela_node_emitter(scene, node)->spread = 45;
        for (int frame = 0; frame < 5; frame++)
            step(scene, 0.25f);
        assert_int_equal(warnings, round);
        assert_int_equal(vela_particles_count(scene, node), 0);
        vela_node_emitter(scene, node)->spread = 1;
        step(scene, 0.25f);
        assert_int_equal(vela_particles_count(scene, node), 7);
    }
    vela_scene_destroy(scene);
    vela_assets_destroy(assets);
}

static void a_burst_keeps_the_layers_of_a_node_that_goes_at_once(void **state)
{
    vela_scene *scene = *state;
    vela_node coin = emit(scene, (vela_emitter){.stopped = true});
    assert_true(vela_node_set_layers(scene, coin, 4, NULL) &&
                vela_node_burst(scene, coin, 9, NULL) && vela_node_destroy(scene, coin, NULL));
    step(scene, 0.1f);
    assert_int_equal(vela_scene_particles(scene)->clouds.items->layers, 4);
}

static void bursts_end_with_their_interval(void **state)
{
    vela_scene *scene = *state;
    vela_node node = emit(scene, (vela_emitter){.burst = 3, .burst_interval = 1, .lifetime = 9});
    step(scene, 1.5f);
    vela_node_emitter(scene, node)->burst_interval = 0;
    step(scene, 2);
    assert_int_equal(vela_particles_count(scene, node), 6);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(counts_match_the_model_at_any_frame_rate),
        scene_test(joined_puffs_stay_on_the_path),
        scene_test(a_steady_emitter_is_one_record_however_many_it_has),
        scene_test(trails_follow_distance_but_not_teleports),
        scene_test(particles_outlive_their_emitter_and_its_settings),
        scene_test(bad_settings_are_refused_by_name),
        cmocka_unit_test(bad_settings_that_pass_the_setter_are_logged_once),
        scene_test(a_burst_keeps_the_layers_of_a_node_that_goes_at_once),
        scene_test(bursts_end_with_their_interval),
        cmocka_unit_test(memory_may_run_out_and_a_steady_frame_takes_none),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
