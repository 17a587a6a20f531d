/* The scheduler. A thread that finishes a task goes straight on to one that this made ready, and
 * shares the others through an array that has a place for every task, so it never wraps or fills.
 * A place is reserved first and written after; zero marks one that is not written yet. */
#include "jobs/tasks/task_graph.h"

#include <string.h>

enum {
    /* A thread claims this fraction of its share of the ready tasks. So tasks go one by one, which
     * balances best, unless there are so many that claiming would be the greater cost. */
    CLAIMS_PER_SHARE = 16,
    LARGEST_BATCH = 256,
    /* A run that is over this soon would lose more to cache misses than a helper could give. */
    HEAD_START_NANOSECONDS = 2000
};

typedef struct vela_task_run {
    vela_offer offer;
    vela_task_graph *tasks;
    uint32_t claims;
    bool traced;
    atomic_bool failed;
    uint32_t failed_number; /* With `error`, under the pool's lock. */
    vela_error *error;

    _Alignas(VELA_CACHE_LINE) atomic_uint unfinished;
    atomic_uint caller_end;
    uint32_t caller_next;
} task_run;

/* One thread's part in a run. It gathers what it owes to the shared state, to write that once. */
typedef struct runner {
    task_run *run;
    vela_task_graph *tasks;
    bool is_caller;
    bool keeps_tasks; /* False on a lane, which must be left free. */
    uint32_t next;    /* The task that it will go on to, or zero. */
    uint32_t finished;
    uint32_t join, join_arrivals;
    uint32_t batch_count;
    uint32_t batch[LARGEST_BATCH];
    vela_error error;
} runner;

static void begin_runner(runner *self, task_run *run, bool is_caller, bool keeps_tasks)
{
    self->run = run;
    self->tasks = run->tasks;
    self->is_caller = is_caller;
    self->keeps_tasks = keeps_tasks;
    self->next = self->finished = self->join = self->join_arrivals = self->batch_count = 0;
    self->error.code = VELA_OK;
}

/* The run may be gone as soon as this has counted the last task. */
static bool end_runner(runner *self)
{
    vela_jobs *jobs = self->tasks->jobs;
    if (self->finished &&
        atomic_fetch_sub(&self->run->unfinished, self->finished) == self->finished &&
        !self->is_caller)
        vela_wake_waiters(jobs);
    return self->finished != 0;
}

static void share_batch(runner *self)
{
    uint32_t count = self->batch_count;
    atomic_uint *places = self->tasks->ready + atomic_fetch_add(&self->run->offer.slot->end, count);
    for (uint32_t i = 0; i + 1 < count; i++)
        atomic_store_explicit(&places[i], self->batch[i], memory_order_release);
    places[count - 1] = self->batch[count - 1];
    self->batch_count = 0;
    vela_wake_helpers(self->tasks->jobs, count);
}

static void run_on_lane(vela_jobs *jobs, vela_work *work);

static void send_to_its_place(runner *self, uint32_t task)
{
    vela_task_graph *tasks = self->tasks;
    vela_lane *lane = tasks->details[task].lane;
    if (!lane) {
        tasks->ready_for_caller[self->run->caller_end++] = task;
        vela_wake_waiters(tasks->jobs);
        return;
    }
    tasks->lane_tasks[task] =
        (vela_lane_task){{.group = &self->run->offer.group, .run = run_on_lane}, self->run};
    uv_mutex_lock(&tasks->jobs->lock);
    vela_work_push(tasks->jobs, &tasks->lane_tasks[task].work, lane);
    uv_mutex_unlock(&tasks->jobs->lock);
}

/* The caller keeps no task while one of its own is waiting, since nobody else can run that. */
static bool can_keep_task(const runner *self)
{
    task_run *run = self->run;
    return self->keeps_tasks &&
           (!self->is_caller ||
            run->caller_next == atomic_load_explicit(&run->caller_end, memory_order_relaxed));
}

VELA_ALWAYS_INLINE void make_ready(runner *self, uint32_t task)
{
    if (VELA_UNLIKELY(self->tasks->steps[task].placed)) {
        send_to_its_place(self, task);
    } else if (!self->next && can_keep_task(self)) {
        self->next = task;
    } else {
        self->batch[self->batch_count++] = task;
        if (self->batch_count == LARGEST_BATCH)
            share_batch(self);
    }
}

/* Tells `task` that `count` more of its predecessors have finished. */
VELA_ALWAYS_INLINE void arrive(runner *self, uint32_t task, uint32_t count)
{
    uint32_t expected = self->tasks->steps[task].predecessor_count;
    if (count != expected) {
        atomic_uint *arrived = &self->tasks->arrived[task];
        if (atomic_fetch_add_explicit(arrived, count, memory_order_acq_rel) + count != expected)
            return;
        atomic_store_explicit(arrived, 0, memory_order_relaxed);
    }
    make_ready(self, task);
}

static void skip_successors(vela_task_graph *tasks, const vela_task_step *step)
{
    for (uint32_t i = 0; i < step->successor_count; i++)
        tasks->skipped[tasks->successors[step->first_successor + i]] = true;
}

static void fail(runner *self, uint32_t task)
{
    vela_task_graph *tasks = self->tasks;
    task_run *run = self->run;
    if (self->error.code == VELA_OK)
        vela_error_set(&self->error, VELA_ERROR_ARGUMENT, "it failed without saying why");
    vela_error_prefix(&self->error, "task '%s'", vela_task_label(tasks, task));

    uv_mutex_lock(&tasks->jobs->lock);
    if (run->error && (!run->failed || tasks->details[task].number < run->failed_number)) {
        *run->error = self->error;
        run->failed_number = tasks->details[task].number;
    }
    run->failed = true;
    uv_mutex_unlock(&tasks->jobs->lock);
    skip_successors(tasks, &tasks->steps[task]);
}

/* The path of a run that is traced or has failed. */
static void call_with_care(runner *self, uint32_t task)
{
    vela_task_graph *tasks = self->tasks;
    const vela_task_step *step = &tasks->steps[task];
    if (atomic_exchange(&tasks->skipped[task], false)) {
        skip_successors(tasks, step);
    } else if (step->run) {
        vela_span span = vela_span_begin(tasks->jobs, tasks->details[task].name);
        bool succeeded = step->run(step->user, &self->error);
        if (span.jobs)
            tasks->details[task].seconds = (float)vela_span_end(span);
        if (!succeeded)
            fail(self, task);
    }
}

VELA_ALWAYS_INLINE void call(runner *self, uint32_t task, const vela_task_step *step)
{
    task_run *run = self->run;
    self->error.code = VELA_OK;
    if (VELA_UNLIKELY(run->traced || atomic_load_explicit(&run->failed, memory_order_relaxed)))
        call_with_care(self, task);
    else if (step->run && VELA_UNLIKELY(!step->run(step->user, &self->error)))
        fail(self, task);
    self->finished++;
}

/* Runs a task, then each that follows from it and can be kept. */
static void run_from(runner *self, uint32_t task)
{
    const vela_task_step *steps = self->tasks->steps;
    const uint32_t *successors = self->tasks->successors;
    for (; task; task = self->next) {
        const vela_task_step *step = &steps[task];
        self->next = 0;
        call(self, task, step);
        for (uint32_t i = 0; i < step->successor_count; i++)
            arrive(self, successors[step->first_successor + i], 1);
        if (self->batch_count)
            share_batch(self);
    }
}

static void settle_join(runner *self)
{
    if (!self->join_arrivals)
        return;
    arrive(self, self->join, self->join_arrivals);
    self->join_arrivals = 0;
    if (self->batch_count)
        share_batch(self);
    run_from(self, self->next);
}

/* Neighbours that lead to the same one task arrive there together. That delays nothing, since it
 * could not have started before the last of them anyway. */
static void run_claimed(runner *self, const atomic_uint *claimed, uint32_t count)
{
    const vela_task_graph *tasks = self->tasks;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t task = atomic_load_explicit(&claimed[i], memory_order_relaxed);
        const vela_task_step *step = &tasks->steps[task];
        uint32_t join = step->successor_count == 1 ? tasks->successors[step->first_successor] : 0;
        if (join != self->join) {
            settle_join(self);
            self->join = join;
        }
        if (join) {
            call(self, task, step);
            self->join_arrivals++;
        } else {
            run_from(self, task);
        }
    }
    settle_join(self);
}

static bool claim_and_run(runner *self)
{
    vela_slot *slot = self->run->offer.slot;
    const atomic_uint *ready = self->tasks->ready;
    for (uint64_t next = slot->next, end; next < (end = slot->end);) {
        uint32_t available = (uint32_t)(end - next), claims = self->run->claims, count = 0;
        uint32_t wanted = available < 2 * claims ? 1 : VELA_MIN(available / claims, LARGEST_BATCH);
        while (count < wanted && ready[next + count])
            count++;
        if (!count)
            break;
        if (atomic_compare_exchange_weak(&slot->next, &next, next + count)) {
            if (count == 1)
                run_from(self, ready[next]);
            else
                run_claimed(self, ready + next, count);
            return true;
        }
    }
    return false;
}

static void run_on_lane(vela_jobs *jobs, vela_work *work)
{
    vela_lane_task *sent = VELA_CONTAINER(work, vela_lane_task, work);
    uv_mutex_unlock(&jobs->lock);
    runner self;
    begin_runner(&self, sent->run, false, false);
    run_from(&self, (uint32_t)(sent - self.tasks->lane_tasks));
    uv_mutex_lock(&jobs->lock);
    end_runner(&self);
}

static void help(vela_offer *offer)
{
    runner self;
    begin_runner(&self, VELA_CONTAINER(offer, task_run, offer), false, true);
    while (claim_and_run(&self)) {
    }
    end_runner(&self);
}

static bool run_callers_task(runner *self)
{
    task_run *run = self->run;
    if (run->caller_next == run->caller_end)
        return false;
    uint32_t task = self->tasks->ready_for_caller[run->caller_next];
    run->caller_next += task != 0;
    run_from(self, task);
    return task != 0;
}

/* Leaves after each claim if the run uses lanes, so that its caller's wait can serve them. */
static vela_progress work_as_caller(void *user)
{
    task_run *run = user;
    runner self;
    begin_runner(&self, run, true, true);
    while ((run_callers_task(&self) || claim_and_run(&self)) && !run->offer.group.reaches_out) {
    }
    bool worked = end_runner(&self);
    return !run->unfinished ? VELA_PROGRESS_FINISHED
           : worked         ? VELA_PROGRESS_SOME
                            : VELA_PROGRESS_NONE;
}

static void start_roots(task_run *run)
{
    const vela_indices *roots = &run->tasks->roots;
    runner self;
    begin_runner(&self, run, true, true);
    for (uint32_t i = 0; i < roots->count; i++)
        make_ready(&self, roots->items[i]);
    if (self.batch_count)
        share_batch(&self);
    run_from(&self, self.next);
    end_runner(&self);
}

bool vela_task_graph_run(vela_task_graph *tasks, vela_error *error)
{
    if (!vela_task_graph_check_idle(tasks, error))
        return false;
    if (!tasks->count)
        return true;
    if (!tasks->planned && !vela_task_graph_plan(tasks, error))
        return false;

    vela_jobs *jobs = tasks->jobs;
    task_run run = {.offer = {.jobs = jobs, .help = help},
                    .tasks = tasks,
                    .claims = (jobs->worker_count + 1) * CLAIMS_PER_SHARE,
                    .traced = jobs->tracing,
                    .error = error,
                    .unfinished = tasks->count};
    vela_slot spare;
    tasks->running = true;
    vela_offer_open(&run.offer, &spare, 0, uv_hrtime() + HEAD_START_NANOSECONDS);
    start_roots(&run);
    vela_wait(jobs, &run.offer.group, work_as_caller, &run);
    uint64_t shared = run.offer.slot->end;
    vela_offer_close(&run.offer);

    memset(tasks->ready, 0, shared * sizeof *tasks->ready);
    memset(tasks->ready_for_caller, 0, run.caller_end * sizeof *tasks->ready_for_caller);
    tasks->running = false;
    return !run.failed;
}
