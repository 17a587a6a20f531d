/* What threads do between pieces of work: look for more, spin a little, sleep, and wake. */
#include "jobs/pool/pool.h"

#include <sched.h>

enum {
    /* Waking costs microseconds, so each thread wakes a few, and those wake the rest. */
    WAKES_AT_ONCE = 2,
    /* Each look takes a cache line from a thread that is working. */
    LOOK_NANOSECONDS = 150,
    /* A long loop is usually followed by another, after a serial stretch in proportion to it. So a
     * worker looks for as long as it has just worked, up to this. */
    LONGEST_SPIN_NANOSECONDS = 500000,
};

/* Returns the time. */
static uint64_t pause_until(uint64_t time)
{
    for (;;) {
#ifdef __x86_64__
        __builtin_ia32_pause();
#endif
        uint64_t now = uv_hrtime();
        if (now >= time)
            return now;
    }
}

static bool claim_sleeping_worker(vela_jobs *jobs)
{
    for (unsigned count = jobs->sleeping_workers; count;)
        if (atomic_compare_exchange_weak(&jobs->sleeping_workers, &count, count - 1))
            return true;
    return false;
}

void vela_wake_workers(vela_jobs *jobs, uint64_t count)
{
    for (count = VELA_MIN(count, WAKES_AT_ONCE); count && claim_sleeping_worker(jobs); count--)
        uv_sem_post(&jobs->worker_alarm);
}

void vela_wake_waiters(vela_jobs *jobs)
{
    if (!jobs->waiters_may_sleep)
        return;
    uv_mutex_lock(&jobs->waiter_lock);
    jobs->waiters_may_sleep = false;
    jobs->wake_count++;
    uv_mutex_unlock(&jobs->waiter_lock);
    uv_cond_broadcast(&jobs->waiter_alarm);
}

void vela_wake_helpers(vela_jobs *jobs, uint64_t count)
{
    vela_wake_workers(jobs, count);
    vela_wake_waiters(jobs);
}

/* A worker counts itself as asleep before its last look, so work that the look misses wakes it. */
static void sleep_as_worker(vela_jobs *jobs)
{
    jobs->sleeping_workers++;
    bool has_work = jobs->ready_count || vela_offers_have_work(jobs);
    if (!has_work || !claim_sleeping_worker(jobs))
        uv_sem_wait(&jobs->worker_alarm);
}

/* Stops for an offer, since a thread is blocked on that. */
static bool run_queued_work(vela_jobs *jobs)
{
    if (!jobs->ready_count)
        return false;
    uv_mutex_lock(&jobs->lock);
    for (vela_work *work; (work = vela_work_next(jobs));) {
        vela_work_run(jobs, work);
        if (vela_offers_have_work(jobs))
            break;
    }
    uv_mutex_unlock(&jobs->lock);
    return true;
}

void vela_run_worker(void *pool)
{
    vela_jobs *jobs = pool;
    uv_key_set(&jobs->thread_name, "worker");
    uint64_t now = uv_hrtime(), idle_since = now, patience = VELA_SPIN_NANOSECONDS;
    vela_outlook outlook = {0};
    while (!jobs->stopping) {
        /* Queued work gives way to an offer that is about to open, but not twice in a row. */
        bool gave_way = outlook.pending;
        if (vela_offers_help(jobs, NULL, now, &outlook) ||
            ((gave_way || !outlook.pending) && run_queued_work(jobs))) {
            idle_since = uv_hrtime();
            patience = VELA_MIN(VELA_MAX(idle_since - now, VELA_SPIN_NANOSECONDS),
                                LONGEST_SPIN_NANOSECONDS);
            now = idle_since;
        } else if (now < VELA_MAX(idle_since, outlook.latest) + patience) {
            /* When cores are short, the thread that has the work may be waiting for this one's. */
            sched_yield();
            now = pause_until(VELA_MAX(now + LOOK_NANOSECONDS, outlook.latest));
        } else {
            sleep_as_worker(jobs);
            patience = VELA_SPIN_NANOSECONDS;
            now = idle_since = uv_hrtime();
        }
    }
}

typedef struct waiter {
    vela_jobs *jobs;
    vela_work_group *group;
    uint64_t fruitless_version; /* The queues held nothing for this thread then. */
    uint64_t idle_since;
    bool ready_to_sleep;
    unsigned wake_count; /* When it got ready. */
} waiter;

static bool run_needed_work(waiter *self)
{
    vela_jobs *jobs = self->jobs;
    bool may_have_work = self->group->reaches_out || jobs->ready_count;
    if (!may_have_work || self->fruitless_version == jobs->queue_version)
        return false;
    uv_mutex_lock(&jobs->lock);
    vela_work *work = vela_work_next_for(jobs, self->group);
    if (work)
        vela_work_run(jobs, work);
    else
        self->fruitless_version = jobs->queue_version;
    uv_mutex_unlock(&jobs->lock);
    return work != NULL;
}

/* Sleeping takes two calls, with a look for work between them: whatever happens after the first
 * changes `wake_count`, and so cannot be slept through. */
static void rest(waiter *self, uint64_t now)
{
    vela_jobs *jobs = self->jobs;
    if (now < self->idle_since + VELA_SPIN_NANOSECONDS) {
        pause_until(now + LOOK_NANOSECONDS);
        return;
    }
    uv_mutex_lock(&jobs->waiter_lock);
    if (self->ready_to_sleep) {
        while (jobs->wake_count == self->wake_count)
            uv_cond_wait(&jobs->waiter_alarm, &jobs->waiter_lock);
    }
    self->ready_to_sleep = true;
    jobs->waiters_may_sleep = true;
    self->wake_count = jobs->wake_count;
    uv_mutex_unlock(&jobs->waiter_lock);
}

void vela_wait(vela_jobs *jobs, vela_work_group *group, vela_progress (*poll)(void *user),
               void *user)
{
    waiter self = {.jobs = jobs, .group = group};
    for (vela_progress progress; (progress = poll(user)) != VELA_PROGRESS_FINISHED;) {
        vela_outlook outlook;
        if (run_needed_work(&self) || progress == VELA_PROGRESS_SOME ||
            vela_offers_help(jobs, group, UINT64_MAX, &outlook)) {
            self.idle_since = 0;
            self.ready_to_sleep = false;
            continue;
        }
        uint64_t now = uv_hrtime();
        self.idle_since = self.idle_since ? self.idle_since : now;
        rest(&self, now);
    }
}
