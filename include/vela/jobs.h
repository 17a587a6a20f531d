/* The thread pool, and loops that share it.
 *
 * A thread that waits, in any call of this layer, helps with the work that it is waiting for and
 * takes on no other. So waits may nest, with any number of workers, without starving the pool. */
#ifndef VELA_JOBS_H
#define VELA_JOBS_H

#include <vela/allocator.h>
#include <vela/error.h>
#include <vela/query.h>

VELA_BEGIN_DECLARATIONS

/* For `workers`: all work runs on the threads that wait for it. */
#define VELA_NO_WORKERS (-1)
#define VELA_MAX_WORKERS 1024

typedef struct vela_jobs vela_jobs; /* A pool of worker threads. */

typedef struct vela_jobs_desc {
    int workers; /* Threads besides the caller's. Zero means one for each other core. */
    vela_allocator allocator;
} vela_jobs_desc;

/* The caller owns the pool, which any thread may use. `desc` may be NULL. Fails on a number of
 * workers out of range, or if the system refuses a thread. */
vela_jobs *vela_jobs_create(const vela_jobs_desc *desc, vela_error *error);
/* Destroy whatever was made from the pool first. Not from one of its threads. NULL is ignored. */
void vela_jobs_destroy(vela_jobs *jobs);
/* Zero for NULL. */
uint32_t vela_jobs_worker_count(const vela_jobs *jobs);

/* Works on the items from `first` up to, but not including, `end`. */
typedef void vela_range_function(void *user, uint32_t first, uint32_t end);

/* Calls `run` on the ranges [0, grain), [grain, 2 * grain) and so on up to `count`, on the pool and
 * the calling thread, and returns when all are done. The ranges are the same for any number of
 * workers, and a `grain` of zero makes up to 256 of them. `jobs` may be NULL. Any thread, tasks
 * included; allocates nothing and cannot fail. */
void vela_parallel_for(vela_jobs *jobs, uint32_t count, uint32_t grain, vela_range_function *run,
                       void *user);

/* Works on one run of a query. */
typedef void vela_run_function(void *user, const vela_run *run);

/* Calls `visit` for each run of a query, in parallel. With `edits`, each run comes with a branch of
 * it. `jobs` and `edits` may be NULL. Any thread; it cannot fail. */
void vela_parallel_query(vela_jobs *jobs, vela_query *query, vela_edits *edits,
                         vela_run_function *visit, void *user);

VELA_END_DECLARATIONS

#endif
