/* Turns a description into a tree of operations: one pass checks and measures, another copies. */
#include "jobs/async/io.h"

#include <string.h>

enum {
    ALIGNMENT = 16,
    /* Descriptions may share children, so a small one can stand for a huge tree. */
    MOST_OPERATIONS = 1 << 24
};

typedef struct builder {
    vela_scope *scope;
    vela_lane *io;
    size_t operation_count, size;
    char *room;
} builder;

static size_t aligned(size_t size)
{
    return (size + ALIGNMENT - 1) / ALIGNMENT * ALIGNMENT;
}

static bool uses_io(const vela_job *job)
{
    return job->kind >= VELA_JOB_DELAY && job->kind <= VELA_JOB_WRITE;
}

static bool names_lane(const vela_job *job)
{
    return job->kind == VELA_JOB_ON || job->kind == VELA_JOB_MESSAGE;
}

/* `storage` holds the children of a timeout, which its description does not spell out. */
static vela_job expand(const vela_job *job, vela_job storage[2])
{
    vela_job expanded = *job;
    if (job->kind == VELA_JOB_TIMEOUT) {
        storage[0] = vela_job_sequence(job->children, job->child_count);
        storage[1] = vela_job_delay(job->with.seconds);
        expanded.children = storage;
        expanded.child_count = 2;
    }
    return expanded;
}

static const char *fault_of(const vela_job *job, const vela_jobs *jobs)
{
    if (job->kind >= VELA_JOB_KINDS)
        return "it was not made by a vela_job_ function, or its block has ended";
    if (job->child_count && !job->children)
        return "its array of jobs is NULL";
    if (job->copied_size && (!job->user || job->copied_size > SIZE_MAX / 4 / MOST_OPERATIONS))
        return "the data to copy is NULL or too large";
    if (names_lane(job) && job->with.place.lane && job->with.place.lane->jobs != jobs)
        return "its lane belongs to another pool";
    switch (job->kind) {
    case VELA_JOB_CALL:
    case VELA_JOB_MESSAGE:
    case VELA_JOB_ROUTINE:
    case VELA_JOB_LOOP:
    case VELA_JOB_EXTERNAL:
    case VELA_JOB_UNTIL:
    case VELA_JOB_FINALLY:
        return job->function.call ? NULL : "it has no function";
    case VELA_JOB_JOIN:
        return job->with.scope && job->with.scope->jobs == jobs
                   ? NULL
                   : "a join needs a scope of the same pool";
    case VELA_JOB_DELAY:
        return job->with.seconds >= 0 ? NULL : "its time is negative or not a number";
    case VELA_JOB_READ:
    case VELA_JOB_WRITE:
        return job->path && job->user ? NULL : "it needs a path and a buffer";
    case VELA_JOB_ANY:
        return job->child_count ? NULL : "when_any of no jobs would never complete";
    default:
        return NULL;
    }
}

static bool measure(builder *self, const vela_job *described, int depth, vela_error *error)
{
    vela_job storage[2], job = expand(described, storage);
    const char *fault = fault_of(&job, self->scope->jobs);
    if (fault)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "cannot start job '%s': %s",
                         job.kind < VELA_JOB_KINDS && job.name ? job.name : "unnamed", fault);
    if (depth > VELA_MAX_JOB_DEPTH || ++self->operation_count > MOST_OPERATIONS)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "a job may nest %d deep and have %d parts; use a routine for more",
                         VELA_MAX_JOB_DEPTH, MOST_OPERATIONS);
    if (uses_io(&job) && !self->io) {
        self->io = vela_io_lane(self->scope->jobs, error);
        if (!self->io)
            return false;
    }
    self->size += aligned(job.child_count * sizeof(vela_operation)) + aligned(job.copied_size) +
                  (job.path ? aligned(strlen(job.path) + 1) : 0);
    for (uint32_t i = 0; i < job.child_count; i++)
        if (!measure(self, &job.children[i], depth + (job.kind != VELA_JOB_TIMEOUT), error))
            return false;
    return true;
}

static void *take_room(builder *self, size_t size)
{
    void *room = self->room;
    self->room += aligned(size);
    return room;
}

static void *copy(builder *self, const void *bytes, size_t size)
{
    return memcpy(take_room(self, size), bytes, size);
}

static void build(builder *self, vela_operation *operation, const vela_job *described,
                  vela_operation *parent)
{
    vela_job storage[2], job = expand(described, storage);
    if (job.copied_size)
        job.user = copy(self, job.user, job.copied_size);
    if (job.path)
        job.path = copy(self, job.path, strlen(job.path) + 1);
    vela_lane *inherited = parent ? parent->lane : NULL;
    *operation = (vela_operation){
        .job = job,
        .work = {.group = &self->scope->group, .run = vela_operation_run},
        .scope = self->scope,
        .lane = uses_io(&job)      ? self->io
                : names_lane(&job) ? job.with.place.lane
                                   : inherited,
        .parent = parent,
        .children = job.child_count ? take_room(self, job.child_count * sizeof *operation) : NULL};
    operation->job.children = NULL;
    for (uint32_t i = 0; i < job.child_count; i++)
        build(self, &operation->children[i], &job.children[i], operation);
}

vela_operation *vela_operation_create(vela_scope *scope, const vela_job *job,
                                      vela_operation *parent, vela_error *error)
{
    builder self = {.scope = scope, .size = aligned(sizeof(vela_operation))};
    if (!measure(&self, job, 1, error))
        return NULL;
    self.room = vela_allocate(&scope->jobs->allocator, 1, self.size);
    if (!self.room) {
        vela_fail_memory(error);
        return NULL;
    }
    vela_operation *root = take_room(&self, sizeof *root);
    build(&self, root, job, parent);
    return root;
}
