#include <stdlib.h>
#include <vela/task_graph.h>

#include "bench/jobs/workload.h"

typedef struct state {
    const workload *work;
    vela_jobs *jobs;
    vela_task_graph *graph;
    vela_task *handles;
    workload_task *tasks;
    float *items;
    vela_error error;
} state;

static bool run_task(void *user, vela_error *error)
{
    (void)error;
    workload_run_task(user);
    return true;
}

static void build(state *self)
{
    const workload *work = self->work;
    bool ok = true;
    vela_task_graph_clear(self->graph);
    for (uint32_t i = 0; i < work->count; i++) {
        vela_task_desc desc = {.run = run_task, .user = &self->tasks[i]};
        self->handles[i] = vela_task_add(self->graph, &desc, &self->error);
        ok &= self->handles[i].id != 0;
    }
    for (const workload_edge *edge = work->edges; edge < work->edges + work->edge_count; edge++)
        ok &= vela_task_order(self->graph, self->handles[edge->from], self->handles[edge->to],
                              &self->error);
    bench_require(ok, &self->error);
}

static state *create(const workload *work)
{
    state *self = bench_allocate(1, sizeof *self);
    self->work = work;
    vela_jobs_desc desc = {.workers = work->threads > 1 ? work->threads - 1 : VELA_NO_WORKERS};
    self->jobs = vela_jobs_create(&desc, &self->error);
    bench_require(self->jobs, &self->error);
    return self;
}

static void *create_graph(const void *input)
{
    state *self = create(input);
    self->graph = vela_task_graph_create(self->jobs, &self->error);
    bench_require(self->graph, &self->error);
    self->handles = bench_allocate(self->work->count, sizeof *self->handles);
    self->tasks = workload_tasks(self->work);
    build(self);
    return self;
}

static void run_graph(void *user)
{
    state *self = user;
    for (uint32_t i = 0; i < self->work->repeats; i++) {
        if (self->work->rebuild)
            build(self);
        bench_require(vela_task_graph_run(self->graph, &self->error), &self->error);
    }
}

static void *create_loop(const void *input)
{
    state *self = create(input);
    self->items = workload_items(self->work);
    return self;
}

static void run_range(void *items, uint32_t first, uint32_t end)
{
    workload_run_items(items, first, end);
}

static void run_loop(void *user)
{
    state *self = user;
    for (uint32_t i = 0; i < self->work->repeats; i++)
        vela_parallel_for(self->jobs, self->work->count, WORKLOAD_GRAIN, run_range, self->items);
}

static double checksum(void *user)
{
    const state *self = user;
    return self->items ? workload_item_checksum(self->work, self->items)
                       : workload_task_checksum(self->work, self->tasks);
}

static void destroy(void *user)
{
    state *self = user;
    vela_task_graph_destroy(self->graph);
    vela_jobs_destroy(self->jobs);
    free(self->handles);
    free(self->tasks);
    free(self->items);
    free(self);
}

const bench_contender with_vela_graph = {"vela", create_graph, NULL, run_graph, checksum, destroy};
const bench_contender with_vela_loop = {"vela", create_loop, NULL, run_loop, checksum, destroy};
