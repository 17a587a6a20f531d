#include "jobs/async/io.h"

#include "jobs/pool/lane.h"

/* About thirty years. It keeps INFINITY within libuv's integers. */
#define LONGEST_DELAY_SECONDS 1e9

typedef struct vela_io {
    vela_lane lane;
    uv_loop_t loop;
    uv_async_t alarm;
    bool stopping;
} vela_io;

static void wake(vela_lane *lane)
{
    uv_async_send(&VELA_CONTAINER(lane, vela_io, lane)->alarm);
}

static void serve(uv_async_t *alarm)
{
    vela_io *io = VELA_CONTAINER(alarm, vela_io, alarm);
    vela_jobs *jobs = io->lane.jobs;
    uv_mutex_lock(&jobs->lock);
    for (vela_work *work; (work = vela_queue_first(&io->lane.queue));)
        vela_work_run(jobs, work);
    if (io->stopping)
        uv_close((uv_handle_t *)alarm, NULL);
    uv_mutex_unlock(&jobs->lock);
}

static void run_loop(void *user)
{
    vela_io *io = user;
    uv_key_set(&io->lane.jobs->thread_name, (void *)io->lane.desc.name);
    uv_run(&io->loop, UV_RUN_DEFAULT);
}

static void stop(vela_io *io)
{
    vela_jobs *jobs = io->lane.jobs;
    uv_mutex_lock(&jobs->lock);
    io->stopping = true;
    wake(&io->lane);
    uv_mutex_unlock(&jobs->lock);
    uv_thread_join(&io->lane.thread);
    uv_loop_close(&io->loop);
    vela_free(&jobs->allocator, io);
}

static int start_loop(vela_io *io)
{
    int status = uv_loop_init(&io->loop);
    if (status)
        return status;
    status = uv_async_init(&io->loop, &io->alarm, serve);
    if (!status) {
        status = uv_thread_create(&io->lane.thread, run_loop, io);
        if (!status)
            return 0;
        uv_close((uv_handle_t *)&io->alarm, NULL);
        uv_run(&io->loop, UV_RUN_DEFAULT);
    }
    uv_loop_close(&io->loop);
    return status;
}

static bool start(vela_jobs *jobs, vela_error *error)
{
    vela_io *io = vela_allocate_zeroed(&jobs->allocator, 1, sizeof *io);
    if (!io)
        return vela_fail_memory(error);
    io->lane = (vela_lane){
        .jobs = jobs, .desc = {"io", VELA_LANE_THREAD}, .owned_by_pool = true, .wake = wake};
    int status = start_loop(io);
    if (status) {
        vela_free(&jobs->allocator, io);
        return vela_fail_system(error, status, "cannot start the I/O lane");
    }
    vela_lane_attach(&io->lane);
    jobs->io = io;
    jobs->stop_io = stop;
    return true;
}

vela_lane *vela_io_lane(vela_jobs *jobs, vela_error *error)
{
    uv_mutex_lock(&jobs->lock);
    vela_lane *lane = jobs->io || start(jobs, error) ? &jobs->io->lane : NULL;
    uv_mutex_unlock(&jobs->lock);
    return lane;
}

uv_loop_t *vela_io_loop(vela_lane *lane)
{
    return &VELA_CONTAINER(lane, vela_io, lane)->loop;
}

void *vela_io_allocate_request(vela_operation *operation, size_t size)
{
    void *request = vela_allocate_zeroed(&operation->scope->jobs->allocator, 1, size);
    operation->request = request;
    if (!request)
        vela_complete((vela_completion *)operation,
                      &(vela_error){VELA_ERROR_MEMORY, "out of memory"});
    return request;
}

static void free_timer(uv_handle_t *timer)
{
    const vela_jobs *jobs = timer->data;
    vela_free(&jobs->allocator, timer);
}

static void end_delay(vela_operation *delay, const vela_error *failure)
{
    uv_handle_t *timer = delay->request;
    timer->data = delay->scope->jobs;
    uv_close(timer, free_timer);
    vela_complete((vela_completion *)delay, failure);
}

static void ring(uv_timer_t *timer)
{
    end_delay(timer->data, NULL);
}

void vela_delay_begin(vela_completion *completion, void *user)
{
    (void)user;
    vela_operation *delay = vela_operation_of(completion);
    uv_timer_t *timer = vela_io_allocate_request(delay, sizeof *timer);
    if (!timer)
        return;
    /* The loop's clock is cut to whole milliseconds, and may be a coarse one that is a millisecond
     * behind besides; so the time is counted from the precise clock. */
    uv_loop_t *loop = vela_io_loop(delay->lane);
    double seconds = VELA_MIN(delay->job.with.seconds, LONGEST_DELAY_SECONDS);
    uint64_t due = (uv_hrtime() + (uint64_t)(seconds * 1e9)) / 1000000 + 1;
    uv_timer_init(loop, timer);
    timer->data = delay;
    uv_timer_start(timer, ring, due - uv_now(loop), 0);
}

void vela_delay_cancel(vela_completion *completion, void *user)
{
    (void)user;
    end_delay(vela_operation_of(completion), &(vela_error){VELA_ERROR_CANCELLED});
}
