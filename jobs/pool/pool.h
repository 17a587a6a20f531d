/* The pool's state, and how its threads sleep, wake and wait. */
#ifndef VELA_JOBS_POOL_POOL_H
#define VELA_JOBS_POOL_POOL_H

#include "jobs/pool/offer.h"
#include "jobs/pool/trace.h"

/* How long a thread with nothing to do keeps looking before it sleeps: about what a sleep and a
 * wake cost together. */
#define VELA_SPIN_NANOSECONDS 50000

/* Members are grouped by who writes them, a cache line or more to a group. */
struct vela_jobs {
    vela_allocator allocator;
    void *block; /* The allocation in which this is aligned. */
    uv_thread_t *workers;
    uint32_t worker_count;
    uv_key_t current_group, thread_name;
    atomic_uint slots_used; /* No slot from this one on has ever been taken. */
    atomic_bool stopping, tracing;

    _Alignas(VELA_CACHE_LINE) atomic_uint sleeping_workers; /* Those not yet told to wake. */
    atomic_bool waiters_may_sleep;
    unsigned wake_count;
    uv_sem_t worker_alarm;
    uv_mutex_t waiter_lock; /* May be taken with `lock` held, never the other way round. */
    uv_cond_t waiter_alarm;

    /* Written with `lock` held, and read by threads that are deciding whether to take it. */
    _Alignas(VELA_CACHE_LINE) atomic_int ready_count;
    _Atomic uint64_t queue_version;

    _Alignas(VELA_CACHE_LINE) uv_mutex_t lock; /* Of queues, lanes, scopes and started jobs. */
    vela_list ready[VELA_RANKS];
    vela_list lanes;
    uint64_t search;
    struct vela_io *io; /* NULL until a job needs it. */
    void (*stop_io)(struct vela_io *io);

    vela_trace trace;
    vela_slot slots[VELA_SLOTS];
};

/* Describes a libuv status as "`what`: cause". Returns false. */
bool vela_fail_system(vela_error *error, int status, const char *what);

/* Sets the group that this thread is working for, and returns the one before. */
static inline vela_work_group *vela_enter_group(vela_jobs *jobs, vela_work_group *group)
{
    vela_work_group *outer = uv_key_get(&jobs->current_group);
    uv_key_set(&jobs->current_group, group);
    return outer;
}

static inline bool vela_is_this_thread(uv_thread_t thread)
{
    uv_thread_t self = uv_thread_self();
    return uv_thread_equal(&self, &thread);
}

/* Each of these follows a sequentially consistent write of what the sleepers are to see. */
void vela_wake_workers(vela_jobs *jobs, uint64_t count);
void vela_wake_waiters(vela_jobs *jobs);
void vela_wake_helpers(vela_jobs *jobs, uint64_t count);

/* The life of a worker, until `stopping` is set and `worker_alarm` posted. */
void vela_run_worker(void *pool);

typedef enum vela_progress {
    VELA_PROGRESS_NONE,
    VELA_PROGRESS_SOME,
    VELA_PROGRESS_FINISHED,
} vela_progress;

/* Helps with what `group` needs, or sleeps, until `poll` says that it has finished. Whoever changes
 * what `poll` looks at calls vela_wake_waiters. The pool must not be locked. */
void vela_wait(vela_jobs *jobs, vela_work_group *group, vela_progress (*poll)(void *user),
               void *user);

#endif
