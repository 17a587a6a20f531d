/* What the tests of this layer share. Assertions are made on the test's own thread only. */
#ifndef VELA_TESTS_JOBS_SUPPORT_H
#define VELA_TESTS_JOBS_SUPPORT_H

#include <time.h>
#include <unistd.h>
#include <vela/lane.h>

#include "tests/support/test.h"

/* A cmocka test that runs once for each size of pool, which it finds in `*state`. */
#define test_with_pools(test)                                                                      \
    test_with_workers(test, 0), test_with_workers(test, 1), test_with_workers(test, 2),            \
        test_with_workers(test, 8)
#define test_with_workers(test, count)                                                             \
    ((struct CMUnitTest){#test " with " #count " workers", test, set_up_pool, tear_down_pool,      \
                         &(int){count}})

static inline vela_jobs *make_pool(int workers, vela_allocator allocator)
{
    return vela_jobs_create(&(vela_jobs_desc){workers ? workers : VELA_NO_WORKERS, allocator},
                            NULL);
}

static inline int set_up_pool(void **state)
{
    *state = make_pool(*(int *)*state, (vela_allocator){0});
    return *state == NULL;
}

static inline int tear_down_pool(void **state)
{
    vela_jobs_destroy(*state);
    return 0;
}

static inline vela_lane *make_lane(vela_jobs *jobs, const char *name, vela_lane_kind kind)
{
    vela_lane *lane = vela_lane_create(jobs, &(vela_lane_desc){name, kind}, NULL);
    assert_non_null(lane);
    return lane;
}

static inline double seconds_by(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

/* False if `*counter` has not reached `value` after a minute. */
static inline bool reaches(atomic_int *counter, int value)
{
    for (double start = seconds_by(CLOCK_MONOTONIC); *counter < value; usleep(100))
        if (seconds_by(CLOCK_MONOTONIC) > start + 60)
            return false;
    return true;
}

/* Passed only by `count` threads that are there at the same time. */
typedef struct meeting {
    int count;
    atomic_int arrived, missed;
} meeting;

static inline void meet(meeting *place)
{
    place->arrived++;
    place->missed += !reaches(&place->arrived, place->count);
}

static inline bool count_call(void *user, vela_error *error)
{
    (void)error;
    ++*(atomic_int *)user;
    return true;
}

/* Fails with `user` as the message. */
static inline bool fail_call(void *user, vela_error *error)
{
    return vela_fail(error, VELA_ERROR_FORMAT, "%s", (const char *)user);
}

#endif
