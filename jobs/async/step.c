/* Calls the function of an operation whose turn has come, and acts on what it did. */
#include "jobs/async/io.h"

typedef struct loop_call {
    const vela_operation *operation;
    atomic_bool cut_short;
} loop_call;

static void run_range(void *user, uint32_t first, uint32_t end)
{
    loop_call *call = user;
    const vela_operation *self = call->operation;
    if (self->cancelled)
        call->cut_short = true;
    else
        self->job.function.range(self->job.user, first, end);
}

static bool run_loop(const vela_operation *self, vela_error *error)
{
    loop_call call = {.operation = self};
    vela_parallel_for(self->scope->jobs, self->job.with.loop.count, self->job.with.loop.grain,
                      run_range, &call);
    return !call.cut_short || vela_fail(error, VELA_ERROR_CANCELLED, "cancelled");
}

/* An external's functions get their turn twice: to begin, and perhaps to cancel. */
static void call_external(vela_operation *self, bool cancelling)
{
    const vela_job *job = &self->job;
    vela_external_function *function = !cancelling                   ? job->function.begin
                                       : job->kind == VELA_JOB_DELAY ? vela_delay_cancel
                                                                     : job->with.cancel;
    if (function)
        function((vela_completion *)self, job->user);
}

/* Runs unlocked. `*again` asks for another round. */
static bool call(vela_operation *self, bool *again, vela_error *error)
{
    const vela_job *job = &self->job;
    switch (job->kind) {
    case VELA_JOB_CALL:
        return job->function.call(job->user, error);
    case VELA_JOB_MESSAGE:
        return job->function.message(job->with.place.data, job->user, error);
    case VELA_JOB_ROUTINE:
        return job->function.routine((vela_routine *)self, job->user, error);
    case VELA_JOB_LOOP:
        return run_loop(self, error);
    case VELA_JOB_UNTIL:
        *again = !job->function.condition(job->user);
        return true;
    case VELA_JOB_FINALLY:
        vela_outcome_report(self->outcome, error);
        job->function.outcome(job->user, error);
        return true;
    case VELA_JOB_TRY: /* Of no steps. */
        if (job->user)
            *(vela_error *)job->user = (vela_error){VELA_OK};
        return true;
    default:
        return true;
    }
}

static vela_outcome failure_of(const vela_operation *self, vela_error *error)
{
    if (error->code == VELA_ERROR_CANCELLED)
        return (vela_outcome){VELA_ERROR_CANCELLED};
    if (error->code == VELA_OK)
        vela_error_set(error, VELA_ERROR_ARGUMENT, "it failed without saying why");
    if (self->job.name)
        vela_error_prefix(error, "job '%s'", self->job.name);
    return vela_outcome_keep(self->scope->jobs, error);
}

static void go_on(vela_operation *self, vela_list *agenda)
{
    if (self->job.kind == VELA_JOB_ROUTINE)
        self->job.child_count = 1;
    self->stage = VELA_STAGE_WAITING;
    vela_operation_begin(self->job.child_count ? self->children : self, agenda);
}

static void run_function(vela_jobs *jobs, vela_operation *self, vela_list *agenda)
{
    vela_error error;
    error.code = VELA_OK;
    error.message[0] = 0;
    bool again = false;
    uv_mutex_unlock(&jobs->lock);
    vela_span span = vela_span_begin(jobs, self->job.name);
    if (!call(self, &again, &error))
        self->outcome = failure_of(self, &error);
    vela_span_end(span);
    uv_mutex_lock(&jobs->lock);

    bool awaits = self->job.kind == VELA_JOB_ROUTINE && self->children;
    if ((again || awaits) && self->outcome.code == VELA_OK) {
        if (!self->cancelled) {
            go_on(self, agenda);
            return;
        }
        self->outcome.code = VELA_ERROR_CANCELLED;
    }
    if (awaits) {
        vela_free(&jobs->allocator, self->children);
        self->children = NULL;
    }
    vela_operation_end(self, self->outcome, agenda);
}

static void call_external_unlocked(vela_jobs *jobs, vela_operation *self, bool cancelling)
{
    uv_mutex_unlock(&jobs->lock);
    call_external(self, cancelling);
    uv_mutex_lock(&jobs->lock);
}

static void run_external(vela_jobs *jobs, vela_operation *self, vela_list *agenda)
{
    if (!self->under_way) {
        self->under_way = true;
        call_external_unlocked(jobs, self, false);
    }
    if (self->cancelled && !self->decided)
        call_external_unlocked(jobs, self, true);
    self->stage = VELA_STAGE_WAITING;
    if (self->decided)
        vela_operation_end(self, self->outcome, agenda);
}

void vela_operation_run(vela_jobs *jobs, vela_work *work)
{
    vela_operation *self = VELA_CONTAINER(work, vela_operation, work);
    vela_list agenda = {0};
    self->stage = VELA_STAGE_RUNNING;
    if (self->job.kind >= VELA_JOB_EXTERNAL && self->job.kind <= VELA_JOB_WRITE)
        run_external(jobs, self, &agenda);
    else
        run_function(jobs, self, &agenda);
    vela_operations_settle(&agenda);
}

void vela_complete(vela_completion *completion, const vela_error *failure)
{
    vela_operation *self = vela_operation_of(completion);
    vela_jobs *jobs = self->scope->jobs;
    vela_outcome outcome = {VELA_OK};
    if (failure) {
        vela_error error = *failure;
        outcome = failure_of(self, &error);
    }
    vela_list agenda = {0};
    uv_mutex_lock(&jobs->lock);
    self->decided = true;
    self->outcome = outcome;
    if (self->stage != VELA_STAGE_RUNNING)
        vela_operation_end(self, outcome, &agenda);
    vela_operations_settle(&agenda);
    uv_mutex_unlock(&jobs->lock);
}

bool vela_routine_cancelled(const vela_routine *routine)
{
    return vela_operation_of(routine)->cancelled;
}

uint32_t vela_routine_place(const vela_routine *routine)
{
    return vela_operation_of(routine)->progress;
}

bool vela_routine_await(vela_routine *routine, vela_job job, uint32_t place, vela_error *error)
{
    vela_operation *self = vela_operation_of(routine);
    if (self->children)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a routine must return after one await; use when_all for several jobs");
    self->children = vela_operation_create(self->scope, &job, self, error);
    if (self->children)
        self->progress = place;
    return self->children != NULL;
}
