/* Lanes, and the active objects that are built on them. */
#include <vela/active.h>

#include "tests/jobs/support.h"

enum {
    SENDERS = 8,
    LETTERS = 500
};

typedef struct letter {
    uint32_t sender, number;
} letter;

/* Plain memory, which only the lane guards. */
typedef struct inbox {
    vela_active *active;
    uint32_t expected[SENDERS], total;
} inbox;

static bool receive(void *data, void *message, vela_error *error)
{
    inbox *self = data;
    const letter *sent = message;
    self->total++;
    return self->expected[sent->sender]++ == sent->number || fail_call("out of order", error);
}

static bool tell_total(void *data, void *message, vela_error *error)
{
    const inbox *self = data;
    *(uint32_t *)message = self->total;
    return vela_lane_is_current(vela_active_lane(self->active)) || fail_call("off lane", error);
}

static bool ask_itself(void *data, void *message, vela_error *error)
{
    return vela_active_call(((inbox *)data)->active, tell_total, message, error);
}

static void send_letters(void *user, uint32_t sender, uint32_t end)
{
    (void)end;
    for (uint32_t i = 0; i < LETTERS; i++)
        vela_active_send(user, receive, &(letter){sender, i}, sizeof(letter), NULL);
}

static void an_active_object_takes_messages_in_order(void **state)
{
    for (vela_lane_kind kind = VELA_LANE_SERIAL; kind <= VELA_LANE_SERVED; kind++) {
        inbox box = {0};
        vela_error error;
        vela_active *active =
            vela_active_create(*state, &(vela_active_desc){{"inbox", kind}, &box}, NULL);
        box.active = active;
        vela_parallel_for(*state, SENDERS, 1, send_letters, active);
        uint32_t total = 0;
        assert_true(vela_active_call(active, ask_itself, &total, NULL));
        assert_int_equal(total, SENDERS * LETTERS);
        assert_true(vela_active_flush(active, NULL));

        assert_true(vela_active_send(active, receive, &(letter){0}, sizeof(letter), NULL));
        assert_false(vela_active_flush(active, &error));
        assert_error(error, VELA_ERROR_FORMAT, "'inbox': out of order");
        assert_true(vela_active_flush(active, NULL));
        assert_true(vela_active_send(active, receive, &(letter){0}, sizeof(letter), NULL));
        vela_active_destroy(active);
        assert_int_equal(box.total, total + 2);
    }
}

static bool serve(void *user, vela_error *error)
{
    return vela_lane_serve(user, 0, error);
}

static void a_served_lane_waits_for_its_thread(void **state)
{
    atomic_int calls = 0;
    vela_error error;
    vela_lane *lane = make_lane(*state, "main", VELA_LANE_SERVED);
    vela_lane *other = make_lane(*state, "other", VELA_LANE_THREAD);
    assert_true(vela_lane_find(*state, "other") == other && !vela_lane_find(*state, "none"));
    assert_true(vela_lane_at(*state, 0) == lane && !vela_lane_at(*state, 2));
    assert_string_equal(vela_lane_describe(other)->name, "other");

    vela_scope *scope = vela_scope_open(*state, NULL);
    assert_true(vela_scope_start(
        scope, VELA_ON(lane, VELA_REPEAT(5, vela_job_call("a", count_call, &calls))), NULL));
    assert_false(vela_jobs_run(*state, VELA_ON(other, vela_job_call("b", serve, lane)), &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "'main' belongs to another thread");
    assert_int_equal(calls, 0);
    assert_true(vela_lane_serve(lane, 0, NULL) && calls == 1);
    assert_true(vela_lane_serve(lane, 100, NULL) && calls == 5 && vela_scope_is_idle(scope));
    assert_false(vela_lane_serve(other, 0, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "not a VELA_LANE_SERVED");
    assert_null(vela_lane_create(*state, &(vela_lane_desc){0}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "a name");
    assert_true(vela_scope_close(scope, NULL));
    vela_lane_destroy(lane);
    vela_lane_destroy(other);
}

static bool destroy_own_lane(void *data, void *message, vela_error *error)
{
    (void)data, (void)error;
    vela_lane_destroy(vela_active_lane(message));
    vela_active_destroy(message);
    return true;
}

static void a_lane_outlasts_its_own_work_and_the_io_lane_its_users(void **state)
{
    vela_active *active = vela_active_create(*state, &(vela_active_desc){.lane.name = "own"}, NULL);
    assert_true(vela_active_call(active, destroy_own_lane, active, NULL));
    assert_non_null(vela_lane_find(*state, "own"));
    vela_active_destroy(active);

    assert_true(vela_jobs_run(*state, vela_job_delay(0), NULL));
    vela_lane_destroy(vela_lane_find(*state, "io"));
    assert_non_null(vela_lane_find(*state, "io"));
}

static void each_allocation_may_fail(void **state)
{
    (void)state;
    for (long fail_at = 2, failed = true; failed; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_jobs *jobs = make_pool(1, test_allocator(&memory));
        inbox box = {0};
        vela_error error;
        vela_active_desc desc = {{"inbox", VELA_LANE_THREAD}, &box};
        vela_active *active = vela_active_create(jobs, &desc, &error);
        bool sent =
            active && vela_active_send(active, receive, &(letter){0}, sizeof(letter), &error);
        assert_true(sent || error.code == VELA_ERROR_MEMORY);
        vela_active_destroy(active);
        vela_jobs_destroy(jobs);
        assert_true(box.total == sent && memory.live_blocks == 0);
        failed = test_memory_failed(&memory);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_pools(an_active_object_takes_messages_in_order),
        test_with_pools(a_served_lane_waits_for_its_thread),
        test_with_workers(a_lane_outlasts_its_own_work_and_the_io_lane_its_users, 1),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
