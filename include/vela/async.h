/* Jobs: work that waits, races, times out and is cancelled, and never outlives its scope.
 *
 *     vela_job load = VELA_SEQUENCE(
 *         VELA_WHEN_ALL(vela_job_read_file("a.bin", &a), vela_job_read_file("b.bin", &b)),
 *         vela_job_call("parse", parse, &level),
 *         VELA_ON(gl, vela_job_call("upload", upload, &level)));
 *     bool ok = vela_jobs_run(jobs, VELA_TIMEOUT(5.0, load), &error);
 *
 * A vela_job is a plain value that describes work. Making one does nothing, allocates nothing and
 * cannot fail; faults in it are reported when it is started, which may be done many times. It
 * points to its children, so one made with a macro lasts until the end of the enclosing block.
 * Starting copies it, with its children and paths; all else that it points to, names included, must
 * last until it completes. A started job completes exactly once: done, failed or cancelled.
 *
 * Any thread may call these functions, jobs and tasks included. */
#ifndef VELA_ASYNC_H
#define VELA_ASYNC_H

#include <vela/task_graph.h>

VELA_BEGIN_DECLARATIONS

/* How deeply one description may nest. Routines may await one another to any depth. */
#define VELA_MAX_JOB_DEPTH 64

typedef struct vela_scope vela_scope;     /* Owns the jobs that were started in it. */
typedef struct vela_routine vela_routine; /* Where a routine has got to. */
/* How work from outside the pool says that it has ended. */
typedef struct vela_completion vela_completion;

/* `error` is never NULL in these. Returning false with VELA_ERROR_CANCELLED completes the job as
 * cancelled, and with any other code as failed. */
typedef bool vela_routine_function(vela_routine *routine, void *user, vela_error *error);
typedef bool vela_condition_function(void *user);
/* The code of `outcome` is VELA_OK, VELA_ERROR_CANCELLED or that of the failure. */
typedef void vela_outcome_function(void *user, const vela_error *outcome);
typedef void vela_external_function(vela_completion *completion, void *user);
typedef bool vela_message_function(void *data, void *message, vela_error *error);

/* Bytes in memory. Those read from a file are followed by a zero, which `size` does not count. */
typedef struct vela_buffer {
    void *bytes;
    size_t size;
} vela_buffer;

/* Its members are private. A zeroed one does nothing. */
typedef struct vela_job {
    uint32_t kind, child_count;
    const struct vela_job *children;
    const char *name, *path;
    void *user;
    size_t copied_size;
    union {
        vela_task_function *call;
        vela_routine_function *routine;
        vela_range_function *range;
        vela_condition_function *condition;
        vela_outcome_function *outcome;
        vela_external_function *begin;
        vela_message_function *message;
    } function;
    union {
        struct {
            uint32_t count, grain;
        } loop;
        double seconds;
        struct {
            vela_lane *lane;
            void *data;
        } place;
        vela_scope *scope;
        vela_external_function *cancel;
    } with;
} vela_job;

/* Single steps */

/* Calls `run` once. The job fails if that does. */
vela_job vela_job_call(const char *name, vela_task_function *run, void *user);
/* As vela_parallel_for. Cancelling skips the ranges that have not begun. */
vela_job vela_job_parallel_for(const char *name, uint32_t count, uint32_t grain,
                               vela_range_function *run, void *user);
/* At least this long, holding no thread. */
vela_job vela_job_delay(double seconds);

/* Sets `*contents` if the job is done, without freeing what it held; the caller frees it with
 * vela_buffer_free. Fails, naming the path, on anything but a readable regular file. */
vela_job vela_job_read_file(const char *path, vela_buffer *contents);
/* Writes a temporary file beside `path`, syncs it and renames it, so that `path` holds either the
 * old bytes or all of the new. Permissions and symbolic links are kept. `*contents` is read when
 * this step begins, so an earlier step may fill it. */
vela_job vela_job_write_file(const char *path, const vela_buffer *contents);
/* Leaves it zeroed. A zeroed one is ignored. */
void vela_buffer_free(vela_jobs *jobs, vela_buffer *buffer);

/* Waits, holding no thread, until another scope is idle, and completes as vela_scope_wait would.
 * Cancelling it leaves that scope alone. */
vela_job vela_job_join(vela_scope *scope);

/* Wraps work that something else finishes: a GPU fence, a child process, a promise. `begin` starts
 * it, and `cancel`, which may be NULL, asks once that it end early; both run on the job's lane.
 * Whether cancelled or not, vela_complete must be called exactly once. */
vela_job vela_job_external(const char *name, vela_external_function *begin,
                           vela_external_function *cancel, void *user);
/* `failure` is copied; NULL means done. `begin` and `cancel` may call this, or be running still. */
void vela_complete(vela_completion *completion, const vela_error *failure);

/* The same job, but each start gets its own copy of the `size` bytes at its function's `user`. */
vela_job vela_job_copy_user(vela_job job, size_t size);

/* Combinators. Each takes an array, and has a macro below that takes a list. All but when_all and
 * when_any run their steps as a sequence does. */

/* One after another, until one is not done. */
vela_job vela_job_sequence(const vela_job *steps, uint32_t count);
/* All at once. The first that is not done cancels the others, and gives the outcome once all have
 * completed. */
vela_job vela_job_when_all(const vela_job *jobs, uint32_t count);
/* The same, but the first to complete in any way decides. `winner`, if given, gets its position. */
vela_job vela_job_when_any(uint32_t *winner, const vela_job *jobs, uint32_t count);
vela_job vela_job_repeat(uint32_t times, const vela_job *steps, uint32_t count);
/* Asks `finished` after each round. */
vela_job vela_job_repeat_until(vela_condition_function *finished, void *user, const vela_job *steps,
                               uint32_t count);
/* Every function within runs on `lane`; NULL means the pool. The lane is free between steps. */
vela_job vela_job_on(vela_lane *lane, const vela_job *steps, uint32_t count);
/* Cancels the steps after `seconds`, and fails with VELA_ERROR_TIMEOUT if that cut them short. */
vela_job vela_job_timeout(double seconds, const vela_job *steps, uint32_t count);
/* Calls `finish` once the steps have completed in any way, and passes their outcome on. It is
 * called whenever this job began, and the job given to a scope always begins. */
vela_job vela_job_finally(vela_outcome_function *finish, void *user, const vela_job *steps,
                          uint32_t count);
/* Is done even if the steps fail. `outcome`, if given, gets their error or VELA_OK. */
vela_job vela_job_try(vela_error *outcome, const vela_job *steps, uint32_t count);

/* These macros are for C; C++ passes arrays. */
#define VELA_JOB_LIST(...)                                                                         \
    (const vela_job[]){__VA_ARGS__}, sizeof((const vela_job[]){__VA_ARGS__}) / sizeof(vela_job)
#define VELA_SEQUENCE(...) vela_job_sequence(VELA_JOB_LIST(__VA_ARGS__))
#define VELA_WHEN_ALL(...) vela_job_when_all(VELA_JOB_LIST(__VA_ARGS__))
#define VELA_WHEN_ANY(winner, ...) vela_job_when_any(winner, VELA_JOB_LIST(__VA_ARGS__))
#define VELA_REPEAT(times, ...) vela_job_repeat(times, VELA_JOB_LIST(__VA_ARGS__))
#define VELA_REPEAT_UNTIL(finished, user, ...)                                                     \
    vela_job_repeat_until(finished, user, VELA_JOB_LIST(__VA_ARGS__))
#define VELA_ON(lane, ...) vela_job_on(lane, VELA_JOB_LIST(__VA_ARGS__))
#define VELA_TIMEOUT(seconds, ...) vela_job_timeout(seconds, VELA_JOB_LIST(__VA_ARGS__))
#define VELA_FINALLY(finish, user, ...) vela_job_finally(finish, user, VELA_JOB_LIST(__VA_ARGS__))
#define VELA_TRY(outcome, ...) vela_job_try(outcome, VELA_JOB_LIST(__VA_ARGS__))

/* Routines: functions that wait for other jobs without holding a thread.
 *
 *     static bool load(vela_routine *routine, void *user, vela_error *error)
 *     {
 *         level *self = user;
 *         VELA_ROUTINE(routine, error) {
 *             VELA_AWAIT(vela_job_read_file(self->path, &self->index));
 *             for (self->i = 0; self->i < part_count(self); self->i++)
 *                 VELA_AWAIT(vela_job_read_file(part_path(self), &self->parts[self->i]));
 *         }
 *         return true;
 *     }
 *
 * An await returns from the function, which is called again, and jumps back, when the job is done;
 * if it is not, the routine completes as the job did. So keep in `user` whatever must last over an
 * await, and write no more than one on a line and none inside a `switch` of your own. */
vela_job vela_job_routine(const char *name, vela_routine_function *run, void *user);

/* Encloses the body of a routine, as above. */
#define VELA_ROUTINE(routine, error)                                                               \
    vela_routine *const vela_this_routine = (routine);                                             \
    vela_error *const vela_this_error = (error);                                                   \
    switch (vela_routine_place(vela_this_routine))                                                 \
    case 0:

/* Within VELA_ROUTINE: starts the job, and goes on once it is done. */
#define VELA_AWAIT(job)                                                                            \
    do {                                                                                           \
        return vela_routine_await(vela_this_routine, job, __LINE__, vela_this_error);              \
    case __LINE__:;                                                                                \
    } while (0)

/* These three are for the routine's own function. The first lets long work give up early. */
bool vela_routine_cancelled(const vela_routine *routine);
/* Zero at first, and then the `place` of the last await. */
uint32_t vela_routine_place(const vela_routine *routine);
/* Has `job` started when the function returns true. Fails as vela_scope_start does, and if called
 * twice before that. */
bool vela_routine_await(vela_routine *routine, vela_job job, uint32_t place, vela_error *error);

/* Scopes */

/* Among jobs on no lane, workers take those of the highest priority first. */
typedef enum vela_priority {
    VELA_PRIORITY_LOW = -1,
    VELA_PRIORITY_NORMAL,
    VELA_PRIORITY_HIGH,
} vela_priority;

/* The caller owns the scope, and closes it before its pool or the lanes that it uses are destroyed.
 */
vela_scope *vela_scope_open(vela_jobs *jobs, vela_error *error);
/* Cancels its jobs, waits for them and frees it. NULL is ignored. Fails, changing nothing, only if
 * the scope is waiting for the caller, as it is for its own jobs. */
bool vela_scope_close(vela_scope *scope, vela_error *error);
void vela_scope_set_priority(vela_scope *scope, vela_priority priority);

/* The jobs of a scope are independent: one's failure cancels no other. Fails, starting nothing, on
 * a faulty description, when memory is short, and in a scope that has been cancelled. */
bool vela_scope_start(vela_scope *scope, vela_job job, vela_error *error);
/* The same, unless a job has been started here before. With vela_job_join, many can share work that
 * is done once. */
bool vela_scope_start_once(vela_scope *scope, vela_job job, vela_error *error);

/* Asks its jobs to stop, and does not wait. A function that is running is not interrupted. */
void vela_scope_cancel(vela_scope *scope);
/* Whether every job has completed. With VELA_NO_WORKERS, jobs advance only during a wait. */
bool vela_scope_is_idle(const vela_scope *scope);
/* Helps until the scope is idle. Fails with the error of the first job that failed, or else with
 * VELA_ERROR_CANCELLED if one was cancelled; and at once, with VELA_ERROR_CYCLE, if the scope is
 * waiting for the caller. */
bool vela_scope_wait(vela_scope *scope, vela_error *error);
/* Makes an idle scope as new: neither failed nor cancelled. Fails if it is not idle. */
bool vela_scope_reset(vela_scope *scope, vela_error *error);

/* Starts a job in a scope of its own, and waits for it. */
bool vela_jobs_run(vela_jobs *jobs, vela_job job, vela_error *error);

VELA_END_DECLARATIONS

#endif
