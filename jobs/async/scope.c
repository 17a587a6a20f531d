#include "jobs/async/operation.h"

static const char WAITS_FOR_ITSELF[] = "a job cannot wait for a scope that is waiting for it";

vela_scope *vela_scope_open(vela_jobs *jobs, vela_error *error)
{
    if (!jobs) {
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "a scope needs a pool, if only one with VELA_NO_WORKERS");
        return NULL;
    }
    vela_scope *scope = vela_allocate_zeroed(&jobs->allocator, 1, sizeof *scope);
    if (!scope) {
        vela_fail_memory(error);
        return NULL;
    }
    scope->jobs = jobs;
    scope->group.queue.rank = VELA_RANK_NORMAL;
    return scope;
}

void vela_scope_set_priority(vela_scope *scope, vela_priority priority)
{
    int rank = priority > 0 ? VELA_RANK_HIGH : priority < 0 ? VELA_RANK_LOW : VELA_RANK_NORMAL;
    uv_mutex_lock(&scope->jobs->lock);
    vela_queue_set_rank(scope->jobs, &scope->group.queue, rank);
    uv_mutex_unlock(&scope->jobs->lock);
}

static bool start(vela_scope *scope, const vela_job *job, bool once, vela_error *error)
{
    vela_jobs *jobs = scope->jobs;
    vela_operation *root = vela_operation_create(scope, job, NULL, error);
    if (!root)
        return false;
    uv_mutex_lock(&jobs->lock);
    bool needless = once && scope->used, starts = !needless && !scope->cancelled;
    if (starts) {
        vela_list agenda = {0};
        scope->used = true;
        scope->busy = true;
        vela_list_append(&scope->started, &root->start);
        vela_operation_begin(root, &agenda);
        vela_operations_settle(&agenda);
    }
    uv_mutex_unlock(&jobs->lock);
    if (!starts)
        vela_free(&jobs->allocator, root);
    return starts || needless ||
           vela_fail(error, VELA_ERROR_CANCELLED, "the scope has been cancelled");
}

bool vela_scope_start(vela_scope *scope, vela_job job, vela_error *error)
{
    return start(scope, &job, false, error);
}

bool vela_scope_start_once(vela_scope *scope, vela_job job, vela_error *error)
{
    return start(scope, &job, true, error);
}

void vela_scope_begin_join(vela_operation *join, vela_list *agenda)
{
    vela_scope *scope = join->job.with.scope;
    vela_jobs *jobs = scope->jobs;
    if (!scope->busy) {
        vela_operation_end(join, vela_outcome_copy(jobs, scope->outcome), agenda);
    } else if (vela_group_holds_up(jobs, &join->scope->group, &scope->group)) {
        vela_error error;
        vela_error_set(&error, VELA_ERROR_CYCLE, WAITS_FOR_ITSELF);
        vela_operation_end(join, vela_outcome_keep(jobs, &error), agenda);
    } else {
        join->need.waiting = &join->scope->group;
        vela_group_add_need(jobs, &scope->group, &join->need);
        vela_list_append(&scope->joins, &join->link);
    }
}

void vela_scope_end_join(vela_operation *join, vela_outcome outcome, vela_list *agenda)
{
    vela_scope *scope = join->job.with.scope;
    vela_list_remove(&scope->group.needs, &join->need.link);
    vela_list_remove(&scope->joins, &join->link);
    vela_operation_end(join, outcome, agenda);
}

/* A failure says more than a cancellation, and that more than success. */
static int weight_of(vela_outcome outcome)
{
    return outcome.code == VELA_OK ? 0 : outcome.code == VELA_ERROR_CANCELLED ? 1 : 2;
}

void vela_scope_retire(vela_operation *root, vela_list *agenda)
{
    vela_scope *scope = root->scope;
    vela_jobs *jobs = scope->jobs;
    if (weight_of(root->outcome) > weight_of(scope->outcome))
        scope->outcome = vela_outcome_take(&root->outcome);
    vela_outcome_drop(jobs, &root->outcome);
    vela_list_remove(&scope->started, &root->start);
    vela_free(&jobs->allocator, root);
    if (scope->started.first)
        return;
    while (scope->joins.first)
        vela_scope_end_join(VELA_CONTAINER(scope->joins.first, vela_operation, link),
                            vela_outcome_copy(jobs, scope->outcome), agenda);
    scope->busy = false;
    vela_wake_waiters(jobs);
}

static void cancel_locked(vela_scope *scope)
{
    vela_list agenda = {0};
    scope->cancelled = true;
    for (vela_link *link = scope->started.first; link; link = link->next)
        vela_operation_cancel(VELA_CONTAINER(link, vela_operation, start), &agenda);
    vela_operations_settle(&agenda);
}

void vela_scope_cancel(vela_scope *scope)
{
    uv_mutex_lock(&scope->jobs->lock);
    cancel_locked(scope);
    uv_mutex_unlock(&scope->jobs->lock);
}

bool vela_scope_is_idle(const vela_scope *scope)
{
    return !scope->busy;
}

static vela_progress poll_scope(void *user)
{
    return vela_scope_is_idle(user) ? VELA_PROGRESS_FINISHED : VELA_PROGRESS_NONE;
}

/* Called and returns with the pool locked, so that whoever made the scope idle has let go of it. */
static bool wait_locked(vela_scope *scope, bool cancel, vela_error *error)
{
    vela_jobs *jobs = scope->jobs;
    vela_need need = {.waiting = uv_key_get(&jobs->current_group)};
    if (vela_group_holds_up(jobs, need.waiting, &scope->group))
        return vela_fail(error, VELA_ERROR_CYCLE, WAITS_FOR_ITSELF);
    if (cancel)
        cancel_locked(scope);
    if (!scope->busy)
        return true;
    vela_group_add_need(jobs, &scope->group, &need);
    uv_mutex_unlock(&jobs->lock);
    vela_wait(jobs, &scope->group, poll_scope, scope);
    uv_mutex_lock(&jobs->lock);
    vela_list_remove(&scope->group.needs, &need.link);
    return true;
}

bool vela_scope_finish(vela_scope *scope, bool forget, vela_error *error)
{
    uv_mutex_lock(&scope->jobs->lock);
    bool waited = wait_locked(scope, false, error);
    bool done = waited && vela_outcome_report(scope->outcome, error);
    if (waited && forget)
        vela_outcome_drop(scope->jobs, &scope->outcome);
    uv_mutex_unlock(&scope->jobs->lock);
    return done;
}

bool vela_scope_wait(vela_scope *scope, vela_error *error)
{
    return vela_scope_finish(scope, false, error);
}

bool vela_scope_reset(vela_scope *scope, vela_error *error)
{
    uv_mutex_lock(&scope->jobs->lock);
    bool idle = !scope->busy;
    if (idle) {
        vela_outcome_drop(scope->jobs, &scope->outcome);
        scope->cancelled = scope->used = false;
    }
    uv_mutex_unlock(&scope->jobs->lock);
    return idle || vela_fail(error, VELA_ERROR_ARGUMENT, "the scope still has jobs");
}

bool vela_scope_close(vela_scope *scope, vela_error *error)
{
    if (!scope)
        return true;
    vela_jobs *jobs = scope->jobs;
    uv_mutex_lock(&jobs->lock);
    bool idle = wait_locked(scope, true, error);
    uv_mutex_unlock(&jobs->lock);
    if (idle) {
        vela_outcome_drop(jobs, &scope->outcome);
        vela_free(&jobs->allocator, scope);
    }
    return idle;
}

bool vela_jobs_run(vela_jobs *jobs, vela_job job, vela_error *error)
{
    vela_scope *scope = vela_scope_open(jobs, error);
    if (!scope)
        return false;
    /* As a child of the caller's work, so that those who wait for that help with its loops. */
    scope->group.parent = uv_key_get(&jobs->current_group);
    bool done = vela_scope_start(scope, job, error) && vela_scope_wait(scope, error);
    vela_scope_close(scope, NULL);
    return done;
}
