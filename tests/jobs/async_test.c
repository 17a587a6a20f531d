/* The combinators and routines. */
#include <math.h>
#include <vela/async.h>

#include "tests/jobs/support.h"

#define FOREVER vela_job_delay(INFINITY)

static vela_job count(atomic_int *calls)
{
    return vela_job_call("count", count_call, calls);
}

static vela_job failing(const char *why)
{
    return vela_job_call("failing", fail_call, (void *)why);
}

typedef struct ending {
    atomic_int calls;
    vela_error_code code;
} ending;

static void note_ending(void *user, const vela_error *outcome)
{
    ending *self = user;
    self->code = outcome->code;
    self->calls++;
}

static void a_sequence_stops_at_its_first_failure(void **state)
{
    atomic_int before = 0, after = 0;
    vela_error error;
    vela_job job = VELA_SEQUENCE(count(&before), failing("no luck"), count(&after));
    assert_int_equal(before, 0);
    for (int run = 1; run <= 2; run++) {
        assert_false(vela_jobs_run(*state, job, &error));
        assert_error(error, VELA_ERROR_FORMAT, "job 'failing': no luck");
        assert_true(before == run && after == 0);
    }
    assert_true(vela_jobs_run(*state, VELA_SEQUENCE(VELA_TRY(&error, job), count(&after)), NULL));
    assert_true(error.code == VELA_ERROR_FORMAT && after == 1);
}

static void when_all_cancels_and_joins_on_a_failure(void **state)
{
    ending sibling = {0};
    vela_error error;
    vela_job job = VELA_WHEN_ALL(VELA_FINALLY(note_ending, &sibling, FOREVER), failing("first"));
    assert_false(vela_jobs_run(*state, job, &error));
    assert_error(error, VELA_ERROR_FORMAT, "first");
    assert_true(sibling.calls == 1 && sibling.code == VELA_ERROR_CANCELLED);
    assert_true(vela_jobs_run(*state, vela_job_when_all(NULL, 0), NULL));
}

static void when_any_names_its_winner(void **state)
{
    uint32_t winner = 9;
    double start = seconds_by(CLOCK_MONOTONIC);
    assert_true(vela_jobs_run(
        *state, VELA_WHEN_ANY(&winner, FOREVER, vela_job_delay(0.02), FOREVER), NULL));
    assert_true(seconds_by(CLOCK_MONOTONIC) - start >= 0.02);
    assert_int_equal(winner, 1);
    assert_false(vela_jobs_run(*state, VELA_WHEN_ANY(&winner, failing("lost"), FOREVER), NULL));
    assert_int_equal(winner, 0);
}

static bool reached_ten(void *user)
{
    return *(atomic_int *)user >= 10;
}

static void repeats_count_their_rounds(void **state)
{
    atomic_int calls = 0;
    assert_true(vela_jobs_run(
        *state, VELA_REPEAT_UNTIL(reached_ten, &calls, VELA_REPEAT(4, count(&calls))), NULL));
    assert_int_equal(calls, 12);
    assert_true(vela_jobs_run(*state, VELA_REPEAT(0, count(&calls)), NULL));
    assert_false(vela_jobs_run(*state, VELA_REPEAT(5, count(&calls), failing("stop")), NULL));
    assert_int_equal(calls, 13);
}

static bool spin_until_cancelled(vela_routine *routine, void *user, vela_error *error)
{
    (void)user;
    while (!vela_routine_cancelled(routine))
        usleep(100);
    return vela_fail(error, VELA_ERROR_CANCELLED, "gave up");
}

static void dawdle(void *user, uint32_t first, uint32_t end)
{
    (void)user, (void)first, (void)end;
    usleep(1000);
}

static void a_timeout_stops_every_kind_of_job(void **state)
{
    atomic_int zero = 0;
    vela_job endless[] = {FOREVER,
                          VELA_REPEAT(UINT32_MAX, (vela_job){0}),
                          vela_job_repeat_until(reached_ten, &zero, NULL, 0),
                          vela_job_routine("spin", spin_until_cancelled, NULL),
                          vela_job_parallel_for("dawdle", 1000000, 1, dawdle, NULL),
                          VELA_TRY(NULL, VELA_TIMEOUT(1000, FOREVER))};
    vela_error error;
    for (size_t i = 0; i < VELA_COUNT_OF(endless); i++) {
        assert_false(vela_jobs_run(*state, VELA_TIMEOUT(0.005, endless[i]), &error));
        assert_error(error, VELA_ERROR_TIMEOUT, "after 0.005 s");
    }
    assert_true(vela_jobs_run(*state, VELA_TIMEOUT(1000, count(&zero)), NULL));
    assert_false(vela_jobs_run(*state, VELA_TIMEOUT(1000, failing("in time")), &error));
    assert_error(error, VELA_ERROR_FORMAT, "in time");
}

typedef struct fibonacci {
    int n;
    long *result, parts[2];
} fibonacci;

static vela_job fibonacci_job(const fibonacci *arguments);

static bool run_fibonacci(vela_routine *routine, void *user, vela_error *error)
{
    fibonacci *self = user;
    VELA_ROUTINE(routine, error)
    {
        if (self->n > 1)
            VELA_AWAIT(VELA_WHEN_ALL(fibonacci_job(&(fibonacci){self->n - 1, &self->parts[0]}),
                                     fibonacci_job(&(fibonacci){self->n - 2, &self->parts[1]})));
        *self->result = self->n > 1 ? self->parts[0] + self->parts[1] : self->n;
    }
    return true;
}

static vela_job fibonacci_job(const fibonacci *arguments)
{
    vela_job job = vela_job_routine("fibonacci", run_fibonacci, (void *)arguments);
    return vela_job_copy_user(job, sizeof *arguments);
}

static void routines_await_their_children(void **state)
{
    long result = 0;
    assert_true(vela_jobs_run(*state, fibonacci_job(&(fibonacci){17, &result}), NULL));
    assert_int_equal(result, 1597);
}

typedef struct descent {
    atomic_int depth;
    int resumed;
} descent;

static bool descend(vela_routine *routine, void *user, vela_error *error)
{
    descent *self = user;
    VELA_ROUTINE(routine, error)
    {
        VELA_AWAIT(++self->depth < 100000 ? vela_job_routine("down", descend, self) : FOREVER);
        self->resumed++;
    }
    return true;
}

static void a_deep_chain_of_routines_is_cancelled(void **state)
{
    descent chain = {0};
    vela_scope *scope = vela_scope_open(*state, NULL);
    assert_true(vela_scope_start(scope, vela_job_routine("down", descend, &chain), NULL));
    assert_true(reaches(&chain.depth, 100000));
    assert_true(vela_scope_close(scope, NULL));
    assert_int_equal(chain.resumed, 0);
}

typedef struct fence {
    vela_completion *completion;
    atomic_int begun, cancels;
} fence;

static void begin_fence(vela_completion *completion, void *user)
{
    fence *self = user;
    self->completion = completion;
    self->begun++;
}

static void cancel_fence(vela_completion *completion, void *user)
{
    (void)completion;
    ((fence *)user)->cancels++;
}

static void an_external_job_lasts_until_it_is_completed(void **state)
{
    fence gpu = {0};
    vela_error error;
    vela_scope *scope = vela_scope_open(*state, NULL);
    assert_true(
        vela_scope_start(scope, vela_job_external("gpu", begin_fence, cancel_fence, &gpu), NULL));
    assert_true(reaches(&gpu.begun, 1));
    vela_scope_cancel(scope);
    vela_scope_cancel(scope);
    assert_true(reaches(&gpu.cancels, 1));
    assert_false(vela_scope_is_idle(scope));
    vela_complete(gpu.completion, &(vela_error){VELA_ERROR_IO, "device lost"});
    assert_false(vela_scope_wait(scope, &error));
    assert_error(error, VELA_ERROR_IO, "job 'gpu': device lost");
    assert_int_equal(gpu.cancels, 1);
    assert_true(vela_scope_close(scope, NULL));
}

enum {
    MOST_PARTS = 4096
};

/* Random descriptions. Each part is wrapped to count its beginnings and its endings. */
typedef struct forest {
    uint64_t random;
    vela_lane *lanes[4];
    vela_job parts[MOST_PARTS];
    uint32_t used;
    atomic_int begun, ended, calls;
} forest;

static void begin_part(vela_completion *completion, void *user)
{
    ++*(atomic_int *)user;
    vela_complete(completion, NULL);
}

static void end_part(void *user, const vela_error *outcome)
{
    (void)outcome;
    ++*(atomic_int *)user;
}

/* Sets `*calls` to the number of calls made if nothing fails or is cancelled. */
static vela_job invent(forest *self, int depth, bool unruly, int *calls)
{
    uint32_t width = 1 + random_below(&self->random, 3),
             kind = random_below(&self->random, unruly ? 8 : 4);
    *calls = 1;
    if (depth == 0)
        return kind == 4 ? failing("random") : kind == 5 ? vela_job_delay(0) : count(&self->calls);
    vela_job *parts = &self->parts[self->used];
    self->used += width + 2;
    *calls = 0;
    for (uint32_t i = 0; i < width; i++) {
        int inner;
        parts[i] = invent(self, depth - 1, unruly, &inner);
        *calls += kind == 2 ? 2 * inner : inner;
    }
    vela_job choices[] = {vela_job_sequence(parts, width),
                          vela_job_when_all(parts, width),
                          vela_job_repeat(2, parts, width),
                          vela_job_on(self->lanes[random_below(&self->random, 4)], parts, width),
                          vela_job_when_any(NULL, parts, width),
                          vela_job_try(NULL, parts, width),
                          vela_job_timeout(0, parts, width),
                          vela_job_when_all(parts, width)};
    parts[width] = vela_job_external("begin", begin_part, NULL, &self->begun);
    parts[width + 1] = choices[kind];
    return vela_job_finally(end_part, &self->ended, parts + width, 2);
}

static void random_trees_complete_exactly_once(void **state)
{
    static forest trees;
    trees.lanes[0] = make_lane(*state, "serial", VELA_LANE_SERIAL);
    trees.lanes[1] = make_lane(*state, "thread", VELA_LANE_THREAD);
    trees.lanes[2] = make_lane(*state, "served", VELA_LANE_SERVED);
    for (uint64_t seed = 0; seed < 300; seed++) {
        bool unruly = seed % 3;
        trees.random = seed;
        trees.used = 0;
        trees.begun = 0;
        trees.ended = 0;
        trees.calls = 0;
        int calls;
        ending root = {0};
        vela_scope *scope = vela_scope_open(*state, NULL);
        assert_true(vela_scope_start(
            scope, VELA_FINALLY(note_ending, &root, invent(&trees, 4, unruly, &calls)), NULL));
        if (seed % 3 == 2)
            usleep(seed);
        else
            assert_true(vela_scope_wait(scope, NULL) == (root.code == VELA_OK));
        assert_true(vela_scope_close(scope, NULL));
        assert_int_equal(root.calls, 1);
        assert_true(trees.ended >= trees.begun); /* A part may be cancelled before it counts. */
        assert_true(unruly || (trees.calls == calls && trees.ended == trees.begun));
    }
    for (int i = 0; i < 3; i++)
        vela_lane_destroy(trees.lanes[i]);
}

static bool await_twice(vela_routine *routine, void *user, vela_error *error)
{
    return vela_routine_await(routine, count(user), 1, error) &&
           vela_routine_await(routine, FOREVER, 2, error);
}

static void faulty_descriptions_start_nothing(void **state)
{
    atomic_int calls = 0;
    vela_jobs *other = make_pool(0, (vela_allocator){0});
    vela_lane *far = make_lane(other, "far", VELA_LANE_SERIAL);
    vela_job endless = vela_job_sequence(&endless, 1);
    const struct {
        vela_job job;
        const char *words;
    } cases[] = {{vela_job_call("empty", NULL, NULL), "'empty': it has no function"},
                 {vela_job_delay(NAN), "not a number"},
                 {VELA_TIMEOUT(-1, FOREVER), "negative"},
                 {vela_job_when_any(NULL, NULL, 0), "never complete"},
                 {vela_job_sequence(NULL, 2), "NULL"},
                 {vela_job_read_file(NULL, NULL), "path"},
                 {vela_job_join(NULL), "scope"},
                 {VELA_ON(far, FOREVER), "another pool"}};
    vela_error error;
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        assert_false(vela_jobs_run(*state, VELA_SEQUENCE(count(&calls), cases[i].job), &error));
        assert_error(error, VELA_ERROR_ARGUMENT, cases[i].words);
    }
    assert_false(vela_jobs_run(*state, endless, &error));
    assert_error(error, VELA_ERROR_LIMIT, "64 deep");
    assert_false(vela_jobs_run(*state, vela_job_routine("greedy", await_twice, &calls), &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "one await");
    assert_int_equal(calls, 0);
    vela_lane_destroy(far);
    vela_jobs_destroy(other);
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    for (long fail_at = 2, failed = true; failed; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_jobs *jobs = make_pool(0, test_allocator(&memory));
        long result = 0;
        vela_error error, caught[2];
        vela_job job = VELA_SEQUENCE(fibonacci_job(&(fibonacci){5, &result}), vela_job_delay(0),
                                     VELA_TRY(&caught[0], failing("expected")),
                                     VELA_TRY(&caught[1], VELA_TIMEOUT(0, FOREVER)));
        if (vela_jobs_run(jobs, job, &error))
            assert_true(
                result == 5 && caught[0].code == VELA_ERROR_FORMAT &&
                (caught[1].code == VELA_ERROR_TIMEOUT || caught[1].code == VELA_ERROR_MEMORY));
        else
            assert_true(error.code == VELA_ERROR_MEMORY && test_memory_failed(&memory));
        vela_jobs_destroy(jobs);
        assert_int_equal(memory.live_blocks, 0);
        failed = test_memory_failed(&memory);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_pools(a_sequence_stops_at_its_first_failure),
        test_with_pools(when_all_cancels_and_joins_on_a_failure),
        test_with_pools(when_any_names_its_winner),
        test_with_pools(repeats_count_their_rounds),
        test_with_pools(a_timeout_stops_every_kind_of_job),
        test_with_pools(routines_await_their_children),
        test_with_workers(a_deep_chain_of_routines_is_cancelled, 1),
        test_with_workers(an_external_job_lasts_until_it_is_completed, 2),
        test_with_pools(random_trees_complete_exactly_once),
        test_with_workers(faulty_descriptions_start_nothing, 1),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
