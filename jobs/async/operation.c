/* The combinators: how operations begin, are cancelled, and hear that a child has ended. */
#include "jobs/async/operation.h"

static const vela_outcome DONE = {VELA_OK}, CANCELLED = {VELA_ERROR_CANCELLED};

static bool runs_children_at_once(const vela_operation *operation)
{
    return operation->job.kind >= VELA_JOB_ALL && operation->job.kind <= VELA_JOB_TIMEOUT;
}

static void enqueue(vela_operation *operation)
{
    operation->stage = VELA_STAGE_QUEUED;
    vela_work_push(operation->scope->jobs, &operation->work, operation->lane);
}

void vela_operation_end(vela_operation *operation, vela_outcome outcome, vela_list *agenda)
{
    if (operation->work.queue)
        vela_work_remove(operation->scope->jobs, &operation->work);
    operation->stage = VELA_STAGE_IDLE;
    operation->outcome = outcome;
    vela_list_append(agenda, &operation->link);
}

/* The next operation in a walk below `top`, or NULL. With `descend` false, it skips the children.
 * When `begun` is set it visits only the children that begin with their parent. */
static vela_operation *next_within(const vela_operation *top, vela_operation *operation,
                                   bool descend, bool begun)
{
    if (descend && operation->job.child_count)
        return operation->children;
    for (; operation != top; operation = operation->parent) {
        const vela_operation *parent = operation->parent;
        bool has_sibling = operation + 1 < parent->children + parent->job.child_count;
        if (has_sibling && (!begun || runs_children_at_once(parent)))
            return operation + 1;
    }
    return NULL;
}

/* One with no children is queued even if it has nothing to do, so that repeating it can never keep
 * the lock for long. */
void vela_operation_begin(vela_operation *top, vela_list *agenda)
{
    for (vela_operation *self = top; self; self = next_within(top, self, true, true)) {
        self->cancelled = false;
        self->decided = self->under_way = false;
        self->progress = runs_children_at_once(self) ? self->job.child_count : 0;
        self->stage = VELA_STAGE_WAITING;
        if (self->job.kind == VELA_JOB_JOIN)
            vela_scope_begin_join(self, agenda);
        else if (!self->job.child_count)
            enqueue(self);
    }
}

static void cancel_one(vela_operation *self, vela_list *agenda)
{
    self->cancelled = true;
    if (self->stage == VELA_STAGE_QUEUED && self->job.kind != VELA_JOB_FINALLY)
        vela_operation_end(self, CANCELLED, agenda);
    else if (self->job.kind == VELA_JOB_JOIN)
        vela_scope_end_join(self, CANCELLED, agenda);
    else if (self->stage == VELA_STAGE_WAITING && self->under_way)
        enqueue(self);
}

void vela_operation_cancel(vela_operation *top, vela_list *agenda)
{
    for (vela_operation *self = top; self;) {
        bool live = self->stage != VELA_STAGE_IDLE && !self->cancelled;
        bool has_live_children = live && self->stage == VELA_STAGE_WAITING;
        if (live)
            cancel_one(self, agenda);
        self = next_within(top, self, has_live_children, false);
    }
}

static void end_try(vela_operation *self, vela_outcome outcome, vela_list *agenda)
{
    vela_error *report = self->job.user;
    if (report && vela_outcome_report(outcome, report))
        *report = (vela_error){VELA_OK};
    vela_outcome_drop(self->scope->jobs, &outcome);
    vela_operation_end(self, self->cancelled ? CANCELLED : DONE, agenda);
}

static void end_steps(vela_operation *self, vela_outcome outcome, vela_list *agenda)
{
    vela_job_kind kind = self->job.kind;
    bool goes_on = outcome.code == VELA_OK &&
                   (kind == VELA_JOB_UNTIL ||
                    (kind == VELA_JOB_REPEAT && ++self->progress < self->job.with.loop.count));
    if (goes_on && self->cancelled) {
        vela_operation_end(self, CANCELLED, agenda);
    } else if (goes_on && kind == VELA_JOB_REPEAT) {
        vela_operation_begin(self->children, agenda);
    } else if (goes_on || kind == VELA_JOB_FINALLY) {
        self->outcome = outcome;
        enqueue(self);
    } else if (kind == VELA_JOB_TRY) {
        end_try(self, outcome, agenda);
    } else {
        vela_operation_end(self, outcome, agenda);
    }
}

static void hear_of_step(vela_operation *self, vela_operation *step, vela_list *agenda)
{
    vela_outcome outcome = vela_outcome_take(&step->outcome);
    if (outcome.code != VELA_OK || step + 1 == self->children + self->job.child_count)
        end_steps(self, outcome, agenda);
    else if (self->cancelled)
        end_steps(self, CANCELLED, agenda);
    else
        vela_operation_begin(step + 1, agenda);
}

static void hear_of_awaited(vela_operation *routine, vela_list *agenda)
{
    vela_outcome outcome = routine->children->outcome;
    vela_free(&routine->scope->jobs->allocator, routine->children);
    routine->children = NULL;
    routine->job.child_count = 0;
    if (outcome.code != VELA_OK || routine->cancelled)
        vela_operation_end(routine, outcome.code != VELA_OK ? outcome : CANCELLED, agenda);
    else
        enqueue(routine);
}

/* The steps speak for a timeout, unless its delay was what stopped them. */
static vela_outcome outcome_of_timeout(vela_operation *self)
{
    vela_jobs *jobs = self->scope->jobs;
    vela_outcome *steps = &self->children[0].outcome, *delay = &self->children[1].outcome;
    if (steps->code != VELA_ERROR_CANCELLED || delay->code == VELA_ERROR_CANCELLED)
        return vela_outcome_take(steps);
    if (delay->code != VELA_OK)
        return vela_outcome_take(delay);
    vela_error error;
    vela_error_set(&error, VELA_ERROR_TIMEOUT, "timed out after %g s", self->job.with.seconds);
    return vela_outcome_keep(jobs, &error);
}

static void decide(vela_operation *self, vela_operation *child, vela_list *agenda)
{
    self->decided = true;
    if (self->job.kind != VELA_JOB_TIMEOUT)
        self->outcome = vela_outcome_take(&child->outcome);
    if (self->job.kind == VELA_JOB_ANY && self->job.user)
        *(uint32_t *)self->job.user = (uint32_t)(child - self->children);
    for (uint32_t i = 0; i < self->job.child_count; i++)
        vela_operation_cancel(&self->children[i], agenda);
}

static void hear_of_rival(vela_operation *self, vela_operation *child, vela_list *agenda)
{
    if (!self->decided && (self->job.kind != VELA_JOB_ALL || child->outcome.code != VELA_OK))
        decide(self, child, agenda);
    if (--self->progress)
        return;
    bool is_timeout = self->job.kind == VELA_JOB_TIMEOUT;
    vela_operation_end(self, is_timeout ? outcome_of_timeout(self) : self->outcome, agenda);
    for (uint32_t i = 0; i < self->job.child_count; i++)
        vela_outcome_drop(self->scope->jobs, &self->children[i].outcome);
}

void vela_operations_settle(vela_list *agenda)
{
    while (agenda->first) {
        vela_operation *ended = VELA_CONTAINER(agenda->first, vela_operation, link);
        vela_operation *parent = ended->parent;
        vela_list_remove(agenda, &ended->link);
        if (!parent)
            vela_scope_retire(ended, agenda);
        else if (parent->job.kind == VELA_JOB_ROUTINE)
            hear_of_awaited(parent, agenda);
        else if (runs_children_at_once(parent))
            hear_of_rival(parent, ended, agenda);
        else
            hear_of_step(parent, ended, agenda);
    }
}
