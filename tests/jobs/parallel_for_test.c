#include "tests/jobs/support.h"

typedef struct coverage {
    uint32_t count, grain;
    uint8_t *visits;
    atomic_int odd_ranges;
} coverage;

static void cover(void *user, uint32_t first, uint32_t end)
{
    coverage *seen = user;
    if (seen->grain)
        seen->odd_ranges +=
            first % seen->grain || end != VELA_MIN(first + seen->grain, seen->count);
    for (uint32_t i = first; i < end; i++)
        seen->visits[i]++;
}

static void ranges_cover_each_index_once(void **state)
{
    uint64_t random = 1;
    for (int round = 0; round < 300; round++) {
        uint8_t visits[5001] = {0};
        coverage seen = {random_below(&random, round % 2 ? 5000 : 5), random_below(&random, 40),
                         visits};
        vela_parallel_for(round % 50 ? *state : NULL, seen.count, seen.grain, cover, &seen);
        assert_int_equal(seen.odd_ranges, 0);
        for (uint32_t i = 0; i < sizeof visits; i++)
            assert_true(visits[i] == (i < seen.count));
    }
}

static void add_length(void *user, uint32_t first, uint32_t end)
{
    *(_Atomic uint64_t *)user += end - first;
}

static void the_largest_counts_do_not_overflow(void **state)
{
    const uint32_t grains[] = {0, 1u << 24, (1u << 31) + 1, UINT32_MAX};
    for (size_t i = 0; i < VELA_COUNT_OF(grains); i++) {
        _Atomic uint64_t total = 0;
        vela_parallel_for(*state, UINT32_MAX, grains[i], add_length, (void *)&total);
        assert_int_equal(total, UINT32_MAX);
    }
}

typedef struct nest {
    vela_jobs *jobs;
    uint32_t depth, width;
    bool first_only;
    atomic_int *leaves;
} nest;

static void descend(void *user, uint32_t first, uint32_t end)
{
    (void)end;
    nest inner = *(const nest *)user;
    if (inner.depth-- == 0 || (inner.first_only && first))
        ++*inner.leaves;
    else
        vela_parallel_for(inner.jobs, inner.width, 1, descend, &inner);
}

static void loops_nest(void **state)
{
    atomic_int leaves = 0;
    descend(&(nest){*state, 5, 7, false, &leaves}, 0, 1);
    assert_int_equal(leaves, 7 * 7 * 7 * 7 * 7);

    leaves = 0; /* More loops at once than the pool has room to share. */
    descend(&(nest){*state, 600, 2, true, &leaves}, 0, 1);
    assert_int_equal(leaves, 601);
}

static void meet_in_range(void *user, uint32_t first, uint32_t end)
{
    (void)first, (void)end;
    meet(user);
}

static void every_sleeping_worker_wakes_to_help(void **state)
{
    for (int round = 0; round < 20; round++) {
        usleep(round * 100);
        meeting place = {(int)vela_jobs_worker_count(*state) + 1};
        vela_parallel_for(*state, (uint32_t)place.count, 1, meet_in_range, &place);
        assert_int_equal(place.missed, 0);
    }
}

static void idle_workers_sleep(void **state)
{
    every_sleeping_worker_wakes_to_help(state);
    double before = seconds_by(CLOCK_PROCESS_CPUTIME_ID);
    usleep(300000);
    assert_true(seconds_by(CLOCK_PROCESS_CPUTIME_ID) - before < 0.03);
}

static void a_pool_checks_its_description(void **state)
{
    (void)state;
    vela_error error;
    assert_null(vela_jobs_create(&(vela_jobs_desc){.workers = -2}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "-2 workers");
    assert_null(vela_jobs_create(&(vela_jobs_desc){.workers = VELA_MAX_WORKERS + 1}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "1025 workers");
    test_memory memory = {.fail_at = 1};
    assert_null(vela_jobs_create(&(vela_jobs_desc){.allocator = test_allocator(&memory)}, &error));
    assert_error(error, VELA_ERROR_MEMORY, "memory");

    vela_jobs *jobs = vela_jobs_create(NULL, NULL);
    assert_non_null(jobs);
    assert_true(vela_jobs_worker_count(jobs) < (uint32_t)sysconf(_SC_NPROCESSORS_ONLN));
    vela_jobs_destroy(jobs);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_pools(ranges_cover_each_index_once),
        test_with_pools(the_largest_counts_do_not_overflow),
        test_with_pools(loops_nest),
        test_with_pools(every_sleeping_worker_wakes_to_help),
        test_with_workers(idle_workers_sleep, 8),
        cmocka_unit_test(a_pool_checks_its_description),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
