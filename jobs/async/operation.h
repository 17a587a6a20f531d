/* An operation is a started job. Those of one description form a tree in one allocation, and a
 * routine hangs the tree that it awaits below itself.
 *
 * Trees change only under the pool's lock, and users' functions run only outside it. Nothing here
 * recurses: an operation that ends goes on an agenda, and its parent hears of it from there. */
#ifndef VELA_JOBS_ASYNC_OPERATION_H
#define VELA_JOBS_ASYNC_OPERATION_H

#include <vela/async.h>

#include "jobs/pool/pool.h"

typedef enum vela_job_kind {
    VELA_JOB_NOTHING,
    VELA_JOB_CALL,
    VELA_JOB_MESSAGE,
    VELA_JOB_ROUTINE,
    VELA_JOB_LOOP,
    VELA_JOB_JOIN,
    VELA_JOB_EXTERNAL,
    /* Externals whose lane is the I/O lane. */
    VELA_JOB_DELAY,
    VELA_JOB_READ,
    VELA_JOB_WRITE,
    /* Those whose children run at once. A timeout's are its steps, as a sequence, and a delay. */
    VELA_JOB_ALL,
    VELA_JOB_ANY,
    VELA_JOB_TIMEOUT,
    /* Those whose children run in turn. */
    VELA_JOB_SEQUENCE,
    VELA_JOB_REPEAT,
    VELA_JOB_UNTIL,
    VELA_JOB_ON,
    VELA_JOB_FINALLY,
    VELA_JOB_TRY,
    VELA_JOB_KINDS
} vela_job_kind;

/* `error` is owned, and NULL unless there is more to say than the code does. */
typedef struct vela_outcome {
    vela_error_code code;
    vela_error *error;
} vela_outcome;

typedef enum vela_operation_stage {
    VELA_STAGE_IDLE, /* Not begun, or ended. */
    VELA_STAGE_QUEUED,
    VELA_STAGE_RUNNING, /* One of its functions is. */
    VELA_STAGE_WAITING, /* For its children, another scope, or vela_complete. */
} vela_operation_stage;

typedef struct vela_operation {
    vela_job job;
    vela_work work;
    vela_scope *scope;
    vela_lane *lane;
    struct vela_operation *parent, *children;
    vela_link link;  /* On the agenda. */
    vela_link start; /* In its scope, if it has no parent. */
    vela_need need;  /* Of a join. */
    vela_outcome outcome;
    vela_operation_stage stage;
    atomic_bool cancelled;
    bool decided;      /* The outcome is known, though children or a function may be running. */
    bool under_way;    /* An external's `begin` has been called. */
    uint32_t progress; /* Children running, rounds made, or a routine's place. */
    void *request;     /* What the I/O lane is waiting for. */
} vela_operation;

struct vela_scope {
    vela_work_group group;
    vela_jobs *jobs;
    vela_list started;
    vela_list joins; /* The `link` of each join that is waiting for it. */
    vela_outcome outcome;
    atomic_bool busy;
    bool cancelled, used;
};

/* A completion and a routine are operations, to those who may not look inside. */
static inline vela_operation *vela_operation_of(const void *handle)
{
    return (vela_operation *)handle;
}

/* instantiate.c. Checks and copies a description; one vela_free frees the tree. Needs no lock. */
vela_operation *vela_operation_create(vela_scope *scope, const vela_job *job,
                                      vela_operation *parent, vela_error *error);

/* operation.c. All need the lock. The first two add to an agenda, which the third works off. */
void vela_operation_begin(vela_operation *top, vela_list *agenda);
void vela_operation_cancel(vela_operation *top, vela_list *agenda);
void vela_operations_settle(vela_list *agenda);
void vela_operation_end(vela_operation *operation, vela_outcome outcome, vela_list *agenda);

/* outcome.c */
/* If memory is short the code is kept, and the message lost. */
vela_outcome vela_outcome_keep(vela_jobs *jobs, const vela_error *error);
vela_outcome vela_outcome_copy(vela_jobs *jobs, vela_outcome outcome);
/* Leaves VELA_OK behind. */
vela_outcome vela_outcome_take(vela_outcome *outcome);
void vela_outcome_drop(vela_jobs *jobs, vela_outcome *outcome);
/* True if it is VELA_OK; else fills `error`. */
bool vela_outcome_report(vela_outcome outcome, vela_error *error);

/* step.c. Runs the function of a queued operation. */
void vela_operation_run(vela_jobs *jobs, vela_work *work);

/* scope.c */
/* Need the lock. */
void vela_scope_begin_join(vela_operation *join, vela_list *agenda);
void vela_scope_end_join(vela_operation *join, vela_outcome outcome, vela_list *agenda);
void vela_scope_retire(vela_operation *root, vela_list *agenda);
/* vela_scope_wait, which with `forget` reports a failure only once. */
bool vela_scope_finish(vela_scope *scope, bool forget, vela_error *error);

#endif
