#include <pthread.h>
#include <vela/edge.h>
#include <vela/task_graph.h>
#include <vela/trace.h>

#include "tests/jobs/support.h"

enum {
    MOST_TASKS = 400,
    MOST_INPUTS = 3
};

/* Plain memory, so that ThreadSanitizer checks the order too. */
typedef struct node {
    struct node *inputs[MOST_INPUTS];
    uint64_t value;
    bool fails, on_caller, misplaced;
    int runs;
    vela_lane *lane;
    pthread_t caller;
    char name[16];
} node;

static bool compute(void *user, vela_error *error)
{
    node *self = user;
    self->runs++;
    self->misplaced = (self->on_caller && !pthread_equal(self->caller, pthread_self())) ||
                      (self->lane && !vela_lane_is_current(self->lane));
    for (int i = 0; i < MOST_INPUTS && self->inputs[i]; i++)
        self->value = self->value * 31 + self->inputs[i]->value;
    return !self->fails || fail_call("broken", error);
}

/* Inputs lie earlier in the array; tasks are added in its order or against it. */
static void build(vela_task_graph *tasks, node *nodes, uint32_t count, bool backwards)
{
    vela_task handles[MOST_TASKS];
    vela_task_graph_clear(tasks);
    for (uint32_t i = 0; i < count; i++) {
        node *self = &nodes[backwards ? count - 1 - i : i];
        vela_task_desc desc = {self->name, compute, self, {0}, self->on_caller, self->lane};
        handles[self - nodes] = vela_task_add(tasks, &desc, NULL);
    }
    for (uint32_t i = 0; i < count; i++)
        for (int k = 0; k < MOST_INPUTS && nodes[i].inputs[k]; k++)
            assert_true(
                vela_task_order(tasks, handles[nodes[i].inputs[k] - nodes], handles[i], NULL));
}

static void invent(node *nodes, uint32_t count, vela_lane **lanes, uint64_t random)
{
    bool placing = random % 3 == 0, failing = random % 4 == 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t place = placing ? random_below(&random, 12) : 12;
        nodes[i] = (node){.value = i + 1,
                          .fails = failing && random_below(&random, 40) == 0,
                          .on_caller = place == 3,
                          .lane = place < 3 ? lanes[place] : NULL,
                          .caller = pthread_self()};
        snprintf(nodes[i].name, sizeof nodes[i].name, "<%u>", i);
        for (uint32_t k = i ? random_below(&random, MOST_INPUTS + 1) : 0; k--;)
            nodes[i].inputs[k] = &nodes[random_below(&random, i)];
    }
}

/* Returns the failed node that was added first. */
static const node *run_model(node *nodes, uint32_t count, bool backwards)
{
    const node *reported = NULL;
    for (node *self = nodes; self < nodes + count; self++) {
        bool skipped = false;
        for (int k = 0; k < MOST_INPUTS && self->inputs[k]; k++)
            skipped |= self->inputs[k]->fails || !self->inputs[k]->runs;
        if (!skipped && !compute(self, NULL) && (backwards || !reported))
            reported = self;
    }
    return reported;
}

static void random_graphs_match_a_serial_model(void **state)
{
    vela_lane *lanes[] = {make_lane(*state, "serial", VELA_LANE_SERIAL),
                          make_lane(*state, "thread", VELA_LANE_THREAD),
                          make_lane(*state, "served", VELA_LANE_SERVED)};
    vela_task_graph *tasks = vela_task_graph_create(*state, NULL);
    static node nodes[MOST_TASKS], model[MOST_TASKS];
    for (uint32_t seed = 0; seed < 120; seed++) {
        uint32_t count = seed * 37 % MOST_TASKS;
        bool backwards = seed % 5 < 2;
        invent(nodes, count, lanes, seed);
        invent(model, count, lanes, seed);
        build(tasks, nodes, count, backwards);
        for (int run = 0; run < 2; run++) {
            vela_error error;
            const node *failed = run_model(model, count, backwards);
            assert_true(vela_task_graph_run(tasks, &error) == !failed);
            if (failed)
                assert_error(error, VELA_ERROR_FORMAT, failed->name);
            for (uint32_t i = 0; i < count; i++)
                assert_true(nodes[i].value == model[i].value && nodes[i].runs == model[i].runs &&
                            !nodes[i].misplaced);
        }
    }
    vela_task_graph_destroy(tasks);
    for (size_t i = 0; i < VELA_COUNT_OF(lanes); i++)
        vela_lane_destroy(lanes[i]);
}

static vela_task add(vela_task_graph *tasks, vela_task_desc desc)
{
    vela_task task = vela_task_add(tasks, &desc, NULL);
    assert_true(task.id);
    return task;
}

static bool expect_20000(void *user, vela_error *error)
{
    return *(atomic_int *)user == 20000 || fail_call("too early", error);
}

static void a_wide_fan_joins_after_its_last_task(void **state)
{
    atomic_int calls;
    vela_task_graph *tasks = vela_task_graph_create(*state, NULL);
    vela_task start = add(tasks, (vela_task_desc){0}), middle = {0};
    vela_task end = add(tasks, (vela_task_desc){.run = expect_20000, .user = &calls});
    for (int i = 0; i < 20000; i++) {
        if (i % 700 == 0) {
            middle = add(tasks, (vela_task_desc){0});
            assert_true(vela_task_order(tasks, middle, end, NULL));
        }
        vela_task task = add(tasks, (vela_task_desc){NULL, count_call, &calls, start});
        assert_true(vela_task_order(tasks, task, middle, NULL));
        assert_true(i % 97 || vela_task_order(tasks, task, end, NULL));
    }
    for (int run = 0; run < 10; run++) {
        calls = 0;
        assert_true(vela_task_graph_run(tasks, NULL));
    }
    vela_task_graph_destroy(tasks);
}

static void a_chain_of_a_million_runs(void **state)
{
    atomic_int calls = 0;
    vela_task_graph *tasks = vela_task_graph_create(*state, NULL);
    vela_task last = {0};
    for (int i = 0; i < 1000000; i++)
        last = add(tasks, (vela_task_desc){NULL, count_call, &calls, last});
    assert_true(vela_task_graph_run(tasks, NULL));
    assert_int_equal(calls, 1000000);
    vela_task_graph_destroy(tasks);
}

typedef struct gathering {
    vela_jobs *jobs;
    meeting place;
} gathering;

static void meet_in_range(void *user, uint32_t first, uint32_t end)
{
    (void)first, (void)end;
    meet(user);
}

static bool gather(void *user, vela_error *error)
{
    (void)error;
    gathering *all = user;
    vela_parallel_for(all->jobs, (uint32_t)all->place.count, 1, meet_in_range, &all->place);
    return true;
}

static void the_caller_helps_with_loops_inside_tasks(void **state)
{
    vela_lane *lane = make_lane(*state, "elsewhere", VELA_LANE_THREAD);
    vela_task_graph *tasks = vela_task_graph_create(*state, NULL);
    gathering all = {*state, {(int)vela_jobs_worker_count(*state) + 2}};
    add(tasks, (vela_task_desc){.run = gather, .user = &all, .lane = lane});
    assert_true(vela_task_graph_run(tasks, NULL));
    assert_int_equal(all.place.missed, 0);
    vela_task_graph_destroy(tasks);
    vela_lane_destroy(lane);
}

static void count_range(void *user, uint32_t first, uint32_t end)
{
    *(atomic_int *)user += (int)(end - first);
}

typedef struct nesting {
    vela_jobs *jobs;
    vela_lane *lane;
    atomic_int *calls;
    int depth;
} nesting;

static bool run_inner_graph(void *user, vela_error *error)
{
    nesting inner = *(const nesting *)user;
    vela_parallel_for(inner.jobs, 10, 1, count_range, inner.calls);
    if (inner.depth-- == 0)
        return true;
    vela_task_graph *tasks = vela_task_graph_create(inner.jobs, error);
    for (int i = 0; i < 10; i++)
        vela_task_add(tasks,
                      &(vela_task_desc){.run = run_inner_graph,
                                        .user = &inner,
                                        .lane = i == 4 ? inner.lane : NULL},
                      error);
    bool ran = vela_task_graph_run(tasks, error);
    vela_task_graph_destroy(tasks);
    return ran;
}

static void graphs_and_loops_nest_inside_tasks(void **state)
{
    for (vela_lane_kind kind = VELA_LANE_SERIAL; kind <= VELA_LANE_SERVED; kind++) {
        atomic_int calls = 0;
        vela_lane *lane = make_lane(*state, "shared", kind);
        assert_true(run_inner_graph(&(nesting){*state, lane, &calls, 3}, NULL));
        assert_int_equal(calls, 11110);
        vela_lane_destroy(lane);
    }
}

static void a_cycle_is_named_and_nothing_runs(void **state)
{
    atomic_int calls = 0;
    vela_error error;
    vela_task_graph *tasks = vela_task_graph_create(*state, NULL);
    vela_task input = add(tasks, (vela_task_desc){"input", count_call, &calls});
    vela_task cull = add(tasks, (vela_task_desc){"cull", count_call, &calls, input});
    vela_task sort = add(tasks, (vela_task_desc){"sort", count_call, &calls, cull});
    add(tasks, (vela_task_desc){"submit", count_call, &calls, sort});
    assert_true(vela_task_order(tasks, sort, cull, NULL));
    assert_int_equal(vela_graph_edge_count(vela_task_graph_graph(tasks)), 4);
    assert_false(vela_task_graph_run(tasks, &error));
    assert_error(error, VELA_ERROR_CYCLE, "cycle: 'cull' -> 'sort' -> 'cull'");

    vela_task_graph_clear(tasks);
    vela_task alone = add(tasks, (vela_task_desc){"alone", count_call, &calls});
    assert_true(vela_task_order(tasks, alone, alone, NULL));
    assert_false(vela_task_graph_run(tasks, &error));
    assert_error(error, VELA_ERROR_CYCLE, "'alone' -> 'alone'");
    assert_int_equal(calls, 0);
    vela_task_graph_destroy(tasks);
}

static bool add_to_own_graph(void *user, vela_error *error)
{
    return vela_task_add(user, &(vela_task_desc){0}, error).id;
}

static void misuse_is_refused(void **state)
{
    vela_error error;
    assert_null(vela_task_graph_create(NULL, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "needs a pool");
    vela_jobs *other_pool = make_pool(0, (vela_allocator){0});
    vela_lane *lane = make_lane(other_pool, "far", VELA_LANE_SERIAL);
    vela_task_graph *tasks = vela_task_graph_create(*state, NULL);
    vela_task_graph *other = vela_task_graph_create(other_pool, NULL);
    vela_task stale = add(tasks, (vela_task_desc){0}), foreign = add(other, (vela_task_desc){0});
    vela_task_graph_clear(tasks);
    vela_task task = add(tasks, (vela_task_desc){"meddler", add_to_own_graph, tasks});

    assert_false(vela_task_add(tasks, &(vela_task_desc){.after = stale}, &error).id);
    assert_error(error, VELA_ERROR_HANDLE, "");
    assert_false(vela_task_order(tasks, task, foreign, &error));
    assert_error(error, VELA_ERROR_HANDLE, "");
    assert_false(vela_task_add(tasks, &(vela_task_desc){.lane = lane}, &error).id);
    assert_error(error, VELA_ERROR_HANDLE, "'far' belongs to another pool");
    assert_false(vela_task_add(other, &(vela_task_desc){.on_caller = true, lane}, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "both");
    assert_false(vela_task_graph_run(tasks, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "task 'meddler': the task graph is running");
    assert_int_equal(vela_graph_vertex_count(vela_task_graph_graph(tasks)), 1);
    assert_null(vela_task_name(tasks, stale));
    assert_string_equal(vela_task_name(tasks, task), "meddler");

    vela_task_graph_destroy(tasks);
    vela_task_graph_destroy(other);
    vela_lane_destroy(lane);
    vela_jobs_destroy(other_pool);
}

static void a_steady_frame_allocates_nothing(void **state)
{
    (void)state;
    test_memory memory = {0};
    vela_jobs *jobs = make_pool(2, test_allocator(&memory));
    vela_lane *lane = make_lane(jobs, "gl", VELA_LANE_THREAD);
    vela_task_graph *tasks = vela_task_graph_create(jobs, NULL);
    static node nodes[MOST_TASKS];
    invent(nodes, MOST_TASKS, (vela_lane *[]){lane, lane, lane}, 3);
    long after_first = 0;
    for (int frame = 0; frame < 20; frame++) {
        build(tasks, nodes, MOST_TASKS, true);
        assert_true(vela_task_graph_run(tasks, NULL));
        after_first = frame ? after_first : memory.allocations;
    }
    assert_int_equal(memory.allocations, after_first);
    vela_task_graph_destroy(tasks);
    vela_lane_destroy(lane);
    vela_jobs_destroy(jobs);
}

/* Each call that fails is made again, and must then have left no trace. */
static void each_allocation_may_fail(void **state)
{
    (void)state;
    for (long fail_at = 2, failed = true; failed; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_jobs *jobs = make_pool(0, test_allocator(&memory));
        vela_error error = {VELA_ERROR_MEMORY};
        vela_task_graph *tasks = NULL;
        while (!tasks)
            tasks = vela_task_graph_create(jobs, &error);
        atomic_int calls = 0;
        vela_task first = {0}, last = {0};
        for (int added = 0; added < 100;) {
            vela_task task =
                vela_task_add(tasks, &(vela_task_desc){"a", count_call, &calls, last}, &error);
            last = task.id ? task : last;
            first = added ? first : task;
            added += task.id != 0;
        }
        assert_true(vela_task_graph_run(tasks, &error) || vela_task_graph_run(tasks, &error));
        assert_true(vela_task_order(tasks, last, first, &error) ||
                    vela_task_order(tasks, last, first, &error));
        assert_int_equal(error.code, VELA_ERROR_MEMORY);
        assert_false(vela_task_graph_run(tasks, &error));
        assert_true(error.code == VELA_ERROR_CYCLE || error.code == VELA_ERROR_MEMORY);
        assert_int_equal(calls, 100);
        vela_task_graph_destroy(tasks);
        vela_jobs_destroy(jobs);
        assert_int_equal(memory.live_blocks, 0);
        failed = test_memory_failed(&memory);
    }
}

static bool nap(void *user, vela_error *error)
{
    (void)user, (void)error;
    return usleep(2000) == 0;
}

static void a_traced_frame_shows_in_the_trace_and_the_drawing(void **state)
{
    vela_lane *lane = make_lane(*state, "gl", VELA_LANE_THREAD);
    vela_task_graph *tasks = vela_task_graph_create(*state, NULL);
    vela_task cull = add(tasks, (vela_task_desc){"cull \"all\"", nap});
    add(tasks, (vela_task_desc){"submit", nap, NULL, cull, .lane = lane});
    assert_true(vela_task_graph_run(tasks, NULL));
    assert_true(vela_task_seconds(tasks, cull) == 0);
    vela_trace_begin(*state);
    assert_true(vela_task_graph_run(tasks, NULL));
    vela_trace_end(*state);
    assert_true(vela_task_seconds(tasks, cull) >= 0.002);

    char text[4096] = "";
    FILE *file = fmemopen(text, sizeof text, "w");
    assert_true(vela_task_graph_show(tasks, vela_graphviz_viewer(file), NULL));
    assert_true(vela_trace_write(*state, file, NULL));
    fclose(file);
    const char *expected[] = {"cull \\\"all\\\"",
                              "on gl",
                              " ms",
                              "->",
                              "{\"name\":\"gl\"}",
                              "\"cull \\u0022all\\u0022\",\"ts\""};
    for (size_t i = 0; i < VELA_COUNT_OF(expected); i++)
        assert_non_null(strstr(text, expected[i]));
    vela_task_graph_destroy(tasks);
    vela_lane_destroy(lane);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        test_with_pools(random_graphs_match_a_serial_model),
        test_with_pools(a_wide_fan_joins_after_its_last_task),
        test_with_workers(a_chain_of_a_million_runs, 1),
        test_with_workers(the_caller_helps_with_loops_inside_tasks, 2),
        test_with_pools(graphs_and_loops_nest_inside_tasks),
        test_with_workers(a_cycle_is_named_and_nothing_runs, 1),
        test_with_workers(misuse_is_refused, 1),
        cmocka_unit_test(a_steady_frame_allocates_nothing),
        cmocka_unit_test(each_allocation_may_fail),
        test_with_workers(a_traced_frame_shows_in_the_trace_and_the_drawing, 1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
