#include <vela/active.h>

#include "jobs/async/operation.h"

struct vela_active {
    vela_jobs *jobs;
    vela_lane *lane;
    vela_scope *sent;
    void *data;
};

vela_active *vela_active_create(vela_jobs *jobs, const vela_active_desc *desc, vela_error *error)
{
    vela_lane *lane = vela_lane_create(jobs, desc ? &desc->lane : NULL, error);
    if (!lane || !desc)
        return NULL;
    vela_scope *sent = vela_scope_open(jobs, error);
    vela_active *active = sent ? vela_allocate(&jobs->allocator, 1, sizeof *active) : NULL;
    if (!active) {
        vela_fail_memory(error);
        vela_scope_close(sent, NULL);
        vela_lane_destroy(lane);
        return NULL;
    }
    *active = (vela_active){jobs, lane, sent, desc->data};
    return active;
}

void vela_active_destroy(vela_active *active)
{
    if (!active || vela_lane_is_current(active->lane))
        return;
    vela_scope_wait(active->sent, NULL);
    if (!vela_scope_close(active->sent, NULL))
        return;
    vela_lane_destroy(active->lane);
    vela_free(&active->jobs->allocator, active);
}

vela_job vela_active_job(vela_active *active, vela_message_function *handle, void *message)
{
    return (vela_job){VELA_JOB_MESSAGE, .name = active->lane->desc.name, .user = message,
                      .function.message = handle, .with.place = {active->lane, active->data}};
}

bool vela_active_send(vela_active *active, vela_message_function *handle, const void *message,
                      size_t size, vela_error *error)
{
    vela_job job = vela_active_job(active, handle, (void *)message);
    return vela_scope_start(active->sent, vela_job_copy_user(job, size), error);
}

bool vela_active_flush(vela_active *active, vela_error *error)
{
    return vela_scope_finish(active->sent, true, error);
}

bool vela_active_call(vela_active *active, vela_message_function *handle, void *message,
                      vela_error *error)
{
    return vela_jobs_run(active->jobs, vela_active_job(active, handle, message), error);
}

vela_lane *vela_active_lane(const vela_active *active)
{
    return active->lane;
}
