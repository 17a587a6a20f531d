/* The executor graph and its file, on made-up devices. */
#include "render/executor/executors.h"

#include <vela/asset_type.h>
#include <vela/edge.h>
#include <vela/path.h>

#include "tests/assets/fixture.h"

#define GIBIBYTE (UINT64_C(1) << 30)

static const vela_device_facts laptop = {{"Intel Iris"}, 8};
static const vela_device_facts found[] = {
    {{"llvmpipe", true}, 4, .handle = "a"},
    {{"Intel Iris"}, 8, .handle = "b"},
    {{"NVIDIA RTX", .memory = 8 * GIBIBYTE}, 32, .handle = "c"},
    {{"Old card", .memory = GIBIBYTE / 2}, 8, .handle = "d"},
};

static bool build(vela_executors *executors, vela_jobs *jobs, const vela_executor_file *file,
                  test_memory *memory, vela_error *error)
{
    bool ok = vela_executors_start(executors, &laptop, jobs, test_allocator(memory), error);
    for (size_t i = 0; ok && i < 2 * VELA_COUNT_OF(found); i++)
        ok = vela_executors_add_device(executors, &found[i % VELA_COUNT_OF(found)], error);
    return ok && vela_executors_configure(executors, file, error) &&
           vela_executors_follow_pool(executors, error);
}

static vela_vertex at(const vela_executors *executors, const char *path)
{
    return vela_graph_find(executors->graph, (vela_vertex){0}, path);
}

static vela_tier tier_at(const vela_executors *executors, const char *path)
{
    const vela_device *device =
        vela_component_get(executors->graph, at(executors, path), executors->device_kind);
    assert_non_null(device);
    return device->tier;
}

static const vela_executor_file *load(fixture *f, const char *text, vela_error *error)
{
    static int count;
    char path[32];
    snprintf(path, sizeof path, "/%d.executors", count++);
    fixture_write(f, path + 1, text, strlen(text));
    assert_true(vela_executors_importer_register(f->assets, NULL));
    return vela_asset_content(f->assets, vela_asset_load(f->assets, path, error),
                              vela_asset_type_find(f->assets, VELA_EXECUTORS_TYPE));
}

static void devices_get_tiers_and_work_goes_to_the_best(void **state)
{
    (void)state;
    test_memory memory = {0};
    vela_executors executors;
    vela_error error;
    assert_true(build(&executors, NULL, NULL, &memory, NULL));
    assert_int_equal(vela_component_count(executors.graph, executors.device_kind), 4);
    assert_int_equal(tier_at(&executors, "/gpu0"), VELA_TIER_MEDIUM);
    assert_int_equal(tier_at(&executors, "/gpu2"), VELA_TIER_HIGH);
    assert_int_equal(tier_at(&executors, "/gpu3"), VELA_TIER_LOW);
    assert_int_equal(vela_executors_place(&executors, NULL, NULL).id,
                     at(&executors, "/gpu2/background").id);
    assert_true(vela_executors_place(&executors, "/gpu0/background", NULL).id);
    const char *const unfit[] = {"/gpu0/main", "/cpu", "/gpu1", "/gpu9/background", ""};
    for (size_t i = 0; i < VELA_COUNT_OF(unfit); i++) {
        assert_false(vela_executors_place(&executors, unfit[i], &error).id);
        assert_error(error, VELA_ERROR_NOT_FOUND, "can: /gpu0/background /gpu1/background /gpu2");
    }
    vela_executors_free(&executors);
}

static void a_file_overrides_what_was_found_and_the_game_overrides_both(void **state)
{
    const vela_executor_file *file = load(*state,
                                          "\xef\xbb\xbfversion: 1\r\n"
                                          "devices:\r\n"
                                          "  - {tier: Low, queues: []}\r\n"
                                          "  - {name: Radeon, tier: high}\r\n"
                                          "  - {device: gpu0, upload_mib: 0.5}\r\n"
                                          "  - name: iris\r\n"
                                          "    queues: [{name: a, lane: both}, {name: b}]\r\n"
                                          "  - {device: GPU1, queues: [{name: c, lane: both}]}\r\n",
                                          NULL);
    assert_non_null(file);
    test_memory memory = {0};
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){1}, NULL);
    vela_lane *scripts = vela_lane_create(jobs, &(vela_lane_desc){"scripts"}, NULL);
    vela_executors e;
    assert_true(build(&e, jobs, file, &memory, NULL));
    assert_int_equal(tier_at(&e, "/gpu2"), VELA_TIER_LOW);
    assert_int_equal(vela_executors_upload_budget(&e), 1 << 19);
    assert_false(at(&e, "/gpu2/background").id);
    assert_int_equal(vela_executors_place(&e, NULL, NULL).id, at(&e, "/gpu0/a").id);
    vela_lane *both = vela_executors_lane(&e, at(&e, "/gpu0/a"), NULL);
    assert_ptr_equal(both, vela_lane_find(jobs, "both"));
    assert_ptr_equal(both, vela_executors_lane(&e, at(&e, "/gpu1/c"), NULL));
    assert_true(at(&e, "/cpu/scripts").id && at(&e, "/cpu/gpu0-b").id);

    vela_lane_destroy(scripts);
    e.chosen_tier = VELA_TIER_HIGH;
    assert_true(vela_executors_configure(&e, NULL, NULL) && vela_executors_follow_pool(&e, NULL));
    assert_false(at(&e, "/cpu/scripts").id || at(&e, "/cpu/gpu0-b").id ||
                 at(&e, "/cpu/both[1]").id);
    assert_true(at(&e, "/cpu/both").id && at(&e, "/gpu2/background").id);
    assert_int_equal(vela_executors_upload_budget(&e), 32 << 20);
    vela_executors_settle(&e, file);
    assert_int_equal(tier_at(&e, "/gpu0"), VELA_TIER_HIGH);
    vela_executors_free(&e);
    assert_null(vela_lane_find(jobs, "both"));
    vela_jobs_destroy(jobs);
}

static void faults_in_a_file_are_named_with_their_line(void **state)
{
    const char *const cases[][2] = {
        {"teir: low", "teir"},
        {"tier: ultra", "ultra"},
        {"device: cpu", "gpu0, gpu1"},
        {"upload_mib: 0", "from 0.004"},
        {"upload_mib: 16 MB", "16 MB"},
        {"queues: bake", "list"},
        {"queues: [{lane: a}]", "needs a name"},
        {"queues: [{name: main}]", "own queue"},
        {"queues: [{name: a/b}]", "'a/b' is not a name"},
        {"queues: [{name: a}, {name: a}]", "two queues"},
        {"queues: [a, a, a, a, a, a, a, a, a]", "up to 8"},
    };
    vela_error error;
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        char text[128];
        snprintf(text, sizeof text, "version: 1\ndevices:\n  - %s\n", cases[i][0]);
        assert_null(load(*state, text, &error));
        assert_error(error, VELA_ERROR_FORMAT, cases[i][1]);
        assert_error(error, VELA_ERROR_FORMAT, ".executors: line 3");
    }
    assert_null(load(*state, "version: 2\n", &error));
    assert_error(error, VELA_ERROR_UNSUPPORTED, "version");
}

static void running_out_of_memory_leaks_nothing(void **state)
{
    (void)state;
    for (long fail_at = 1, built = false; !built; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_executors executors;
        vela_error error = {0};
        built = build(&executors, NULL, NULL, &memory, &error);
        assert_int_equal(error.code, built ? VELA_OK : VELA_ERROR_MEMORY);
        vela_executors_free(&executors);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(devices_get_tiers_and_work_goes_to_the_best),
        fixture_test(a_file_overrides_what_was_found_and_the_game_overrides_both),
        fixture_test(faults_in_a_file_are_named_with_their_line),
        cmocka_unit_test(running_out_of_memory_leaks_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
