/* Scopes, and jobs that wait for jobs. */
#include <math.h>
#include <vela/async.h>

#include "tests/jobs/support.h"

typedef struct family {
    vela_jobs *jobs;
    atomic_int *leaves;
    int depth;
} family;

static bool block_on_children(void *user, vela_error *error)
{
    family child = *(const family *)user;
    if (child.depth-- == 0)
        return count_call(child.leaves, error);
    vela_scope *scope = vela_scope_open(child.jobs, error);
    for (int i = 0; i < 12; i++)
        vela_scope_start(scope, vela_job_call("child", block_on_children, &child), error);
    bool done = vela_scope_wait(scope, error);
    return vela_scope_close(scope, error) && done;
}

static void more_jobs_than_workers_block_on_children(void **state)
{
    atomic_int leaves = 0;
    assert_true(block_on_children(&(family){*state, &leaves, 3}, NULL));
    assert_int_equal(leaves, 12 * 12 * 12);
}

typedef struct library {
    vela_jobs *jobs;
    vela_scope *texture;
    int texture_loads;
    atomic_int models, decoded;
} library;

/* It blocks too, so a worker that took on a model here would bury what the model needs. */
static bool load_texture(void *user, vela_error *error)
{
    library *self = user;
    self->texture_loads++;
    vela_job decode = vela_job_call("decode", count_call, &self->decoded);
    return vela_jobs_run(self->jobs, VELA_SEQUENCE(vela_job_delay(0.005), decode), error);
}

static bool finish_model(library *self, vela_error *error)
{
    self->models++;
    return (self->texture_loads == 1 && self->decoded == 1) || fail_call("no texture", error);
}

static bool load_model_blocking(void *user, vela_error *error)
{
    library *self = user;
    return vela_scope_start_once(self->texture, vela_job_call("texture", load_texture, self),
                                 error) &&
           vela_scope_wait(self->texture, error) && finish_model(self, error);
}

static bool load_model(vela_routine *routine, void *user, vela_error *error)
{
    library *self = user;
    VELA_ROUTINE(routine, error)
    {
        if (!vela_scope_start_once(self->texture, vela_job_call("texture", load_texture, self),
                                   error))
            return false;
        VELA_AWAIT(vela_job_join(self->texture));
    }
    return finish_model(self, error);
}

static void models_that_share_a_texture_load_it_once(void **state)
{
    for (int blocking_in_4 = 0; blocking_in_4 <= 4; blocking_in_4++) {
        library shelf = {*state, vela_scope_open(*state, NULL)};
        vela_job models[100];
        for (int i = 0; i < 100; i++)
            models[i] = i % 4 < blocking_in_4 ? vela_job_call("model", load_model_blocking, &shelf)
                                              : vela_job_routine("model", load_model, &shelf);
        assert_true(vela_jobs_run(*state, vela_job_when_all(models, 100), NULL));
        assert_true(shelf.models == 100 && shelf.texture_loads == 1);
        assert_true(vela_scope_close(shelf.texture, NULL));
    }
}

static void a_waiter_takes_on_only_what_it_needs(void **state)
{
    atomic_int calls = 0;
    vela_scope *background = vela_scope_open(*state, NULL);
    assert_true(vela_scope_start(background, vela_job_call("load", count_call, &calls), NULL));
    assert_true(vela_jobs_run(*state, vela_job_delay(0.005), NULL));
    assert_int_equal(calls, 0);
    assert_true(vela_jobs_run(*state, vela_job_join(background), NULL));
    assert_int_equal(calls, 1);
    assert_true(vela_scope_close(background, NULL));
}

static bool close_scope(void *user, vela_error *error)
{
    return vela_scope_close(user, error);
}

static void a_job_cannot_wait_for_itself(void **state)
{
    vela_error error;
    vela_scope *a = vela_scope_open(*state, NULL), *b = vela_scope_open(*state, NULL);
    assert_true(vela_scope_start(a, vela_job_call("close", close_scope, a), NULL));
    assert_false(vela_scope_wait(a, &error));
    assert_error(error, VELA_ERROR_CYCLE, "waiting for it");
    assert_true(vela_scope_reset(a, NULL));

    assert_true(vela_scope_start(b, vela_job_delay(INFINITY), NULL));
    assert_true(vela_scope_start(a, vela_job_join(b), NULL));
    assert_true(vela_scope_start(b, vela_job_join(a), NULL));
    assert_false(vela_scope_reset(b, NULL));
    vela_scope_cancel(b);
    assert_false(vela_scope_wait(a, &error));
    assert_error(error, VELA_ERROR_CYCLE, "waiting for it");
    assert_true(vela_scope_close(a, NULL) && vela_scope_close(b, NULL));
}

static bool linger(void *user, vela_error *error)
{
    count_call(user, error);
    usleep(20000);
    return count_call(user, error);
}

static void closing_cancels_what_is_queued_and_joins_what_runs(void **state)
{
    atomic_int steps = 0, unwanted = 0;
    vela_error error;
    vela_lane *unserved = make_lane(*state, "unserved", VELA_LANE_SERVED);
    vela_scope *scope = vela_scope_open(*state, NULL);
    vela_job never = vela_job_call("never", count_call, &unwanted);
    assert_true(vela_scope_start(scope, VELA_ON(unserved, never), NULL));
    assert_true(vela_scope_start(scope, vela_job_call("linger", linger, &steps), NULL));
    assert_true(reaches(&steps, 1));
    vela_scope_cancel(scope);
    assert_false(vela_scope_start(scope, never, &error));
    assert_error(error, VELA_ERROR_CANCELLED, "has been cancelled");
    assert_true(vela_scope_close(scope, NULL));
    vela_lane_destroy(unserved);
    assert_true(steps == 2 && unwanted == 0);
}

static bool attend(void *user, vela_error *error)
{
    (void)error;
    meet(user);
    return true;
}

typedef struct ticket {
    atomic_int *counter;
    int number;
} ticket;

static bool draw_ticket(void *user, vela_error *error)
{
    (void)error;
    ticket *self = user;
    self->number = ++*self->counter;
    return true;
}

static void a_worker_takes_the_highest_priority_first(void **state)
{
    meeting gate = {2};
    atomic_int counter = 0;
    ticket tickets[3];
    vela_scope *scopes[3];
    for (int i = 0; i < 3; i++) {
        scopes[i] = vela_scope_open(*state, NULL);
        if (i == 0)
            assert_true(vela_scope_start(scopes[0], vela_job_call("gate", attend, &gate), NULL) &&
                        reaches(&gate.arrived, 1));
        tickets[i] = (ticket){&counter};
        assert_true(
            vela_scope_start(scopes[i], vela_job_call("draw", draw_ticket, &tickets[i]), NULL));
        vela_scope_set_priority(scopes[i], VELA_PRIORITY_LOW + i);
    }
    meet(&gate);
    assert_true(reaches(&counter, 3));
    for (int i = 0; i < 3; i++) {
        assert_true(vela_scope_close(scopes[i], NULL));
        assert_int_equal(tickets[i].number, 3 - i);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_pools(more_jobs_than_workers_block_on_children),
        test_with_pools(models_that_share_a_texture_load_it_once),
        test_with_workers(a_waiter_takes_on_only_what_it_needs, 0),
        test_with_pools(a_job_cannot_wait_for_itself),
        test_with_workers(closing_cancels_what_is_queued_and_joins_what_runs, 2),
        test_with_workers(a_worker_takes_the_highest_priority_first, 1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
