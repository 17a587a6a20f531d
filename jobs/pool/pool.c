#include "jobs/pool/pool.h"

bool vela_fail_system(vela_error *error, int status, const char *what)
{
    char cause[128];
    vela_error_code code = status == UV_ENOENT   ? VELA_ERROR_NOT_FOUND
                           : status == UV_ENOMEM ? VELA_ERROR_MEMORY
                                                 : VELA_ERROR_IO;
    return vela_fail(error, code, "%s: %s", what, uv_strerror_r(status, cause, sizeof cause));
}

/* Only the keys can run out: the locks, with default attributes, need no resource. */
static int create_primitives(vela_jobs *jobs)
{
    int status = uv_key_create(&jobs->current_group);
    if (status)
        return status;
    status = uv_key_create(&jobs->thread_name);
    if (status) {
        uv_key_delete(&jobs->current_group);
        return status;
    }
    uv_mutex_init(&jobs->lock);
    uv_mutex_init(&jobs->waiter_lock);
    uv_mutex_init(&jobs->trace.lock);
    uv_cond_init(&jobs->waiter_alarm);
    uv_sem_init(&jobs->worker_alarm, 0);
    return 0;
}

static void destroy_primitives(vela_jobs *jobs)
{
    uv_sem_destroy(&jobs->worker_alarm);
    uv_cond_destroy(&jobs->waiter_alarm);
    uv_mutex_destroy(&jobs->trace.lock);
    uv_mutex_destroy(&jobs->waiter_lock);
    uv_mutex_destroy(&jobs->lock);
    uv_key_delete(&jobs->thread_name);
    uv_key_delete(&jobs->current_group);
}

static vela_jobs *allocate_pool(const vela_allocator *allocator, uint32_t workers,
                                vela_error *error)
{
    size_t size = VELA_CACHE_LINE + sizeof(vela_jobs) + workers * sizeof(uv_thread_t);
    char *block = vela_allocate_zeroed(allocator, 1, size);
    if (!block) {
        vela_fail_memory(error);
        return NULL;
    }
    vela_jobs *jobs = (vela_jobs *)(block + VELA_CACHE_LINE - (uintptr_t)block % VELA_CACHE_LINE);
    jobs->allocator = jobs->trace.names.allocator = *allocator;
    jobs->block = block;
    jobs->workers = (uv_thread_t *)(jobs + 1);
    int status = create_primitives(jobs);
    if (status) {
        vela_fail_system(error, status, "cannot make a thread pool");
        vela_free(allocator, block);
        return NULL;
    }
    return jobs;
}

vela_jobs *vela_jobs_create(const vela_jobs_desc *desc, vela_error *error)
{
    vela_jobs_desc settings = desc ? *desc : (vela_jobs_desc){0};
    if (settings.workers < VELA_NO_WORKERS || settings.workers > VELA_MAX_WORKERS) {
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "a pool cannot have %d workers: give up to %d, or VELA_NO_WORKERS",
                       settings.workers, VELA_MAX_WORKERS);
        return NULL;
    }
    uint32_t workers =
        settings.workers ? (uint32_t)VELA_MAX(settings.workers, 0) : uv_available_parallelism() - 1;
    vela_jobs *jobs = allocate_pool(&settings.allocator, workers, error);
    for (; jobs && jobs->worker_count < workers; jobs->worker_count++) {
        int status = uv_thread_create(&jobs->workers[jobs->worker_count], vela_run_worker, jobs);
        if (status) {
            vela_fail_system(error, status, "cannot start a worker thread");
            vela_jobs_destroy(jobs);
            return NULL;
        }
    }
    return jobs;
}

void vela_jobs_destroy(vela_jobs *jobs)
{
    if (!jobs)
        return;
    if (jobs->io)
        jobs->stop_io(jobs->io);
    jobs->stopping = true;
    for (uint32_t i = 0; i < jobs->worker_count; i++)
        uv_sem_post(&jobs->worker_alarm);
    for (uint32_t i = 0; i < jobs->worker_count; i++)
        uv_thread_join(&jobs->workers[i]);
    vela_trace_free(&jobs->trace);
    destroy_primitives(jobs);
    vela_allocator allocator = jobs->allocator;
    vela_free(&allocator, jobs->block);
}

uint32_t vela_jobs_worker_count(const vela_jobs *jobs)
{
    return jobs ? jobs->worker_count : 0;
}
