/* Brings back what culling counted, and how long it took, without waiting for the GPU. */
#include "render/gl/gl.h"

static bool map_reports(vela_gl *gl, vela_error *error)
{
    vela_gl_culling *culling = &gl->culling;
    culling->reports = vela_gl_make_mapped(&gl->api, &culling->report_buffer,
                                           VELA_GL_TOTALS_IN_FLIGHT * sizeof(vela_cull_totals),
                                           GL_MAP_READ_BIT | GL_CLIENT_STORAGE_BIT);
    return culling->reports ||
           vela_fail(error, VELA_ERROR_MEMORY, "the graphics device has no room for statistics");
}

/* If the GPU is a whole ring behind, the oldest totals give way. */
bool vela_gl_send_totals(vela_gl *gl, vela_error *error)
{
    const GladGLContext *api = &gl->api;
    vela_gl_culling *culling = &gl->culling;
    if (!culling->reports && !map_reports(gl, error))
        return false;
    culling->received += culling->sent - culling->received == VELA_GL_TOTALS_IN_FLIGHT;
    uint32_t slot = culling->sent++ % VELA_GL_TOTALS_IN_FLIGHT;
    api->MemoryBarrier(GL_BUFFER_UPDATE_BARRIER_BIT);
    api->CopyNamedBufferSubData(gl->buffers[VELA_GL_TOTALS].name, culling->report_buffer, 0,
                                (GLintptr)(slot * sizeof(vela_cull_totals)),
                                sizeof(vela_cull_totals));
    api->DeleteSync(culling->written[slot]);
    culling->written[slot] = api->FenceSync(GL_SYNC_GPU_COMMANDS_COMPLETE, 0);
    culling->occluded[slot] = culling->has_occluded;
    return true;
}

void vela_gl_receive_totals(vela_gl *gl, vela_culler *culler)
{
    vela_gl_culling *culling = &gl->culling;
    for (; culling->received != culling->sent; culling->received++) {
        uint32_t slot = culling->received % VELA_GL_TOTALS_IN_FLIGHT;
        if (gl->api.ClientWaitSync(culling->written[slot], 0, 0) == GL_TIMEOUT_EXPIRED)
            return;
        vela_culler_learn(culler, &culling->reports[slot], culling->occluded[slot]);
    }
}

GLuint vela_gl_time_culling(vela_gl *gl, const vela_gl_frame *frame, uint32_t timer)
{
    if (!frame->view->time_passes)
        return 0;
    vela_pass_timer *used = &gl->culling.timers[timer];
    gl->culling.used_timers |= 1u << timer;
    used->seconds = used->begun ? used->seconds : -1;
    return vela_gl_start_timer(gl, used);
}

uint32_t vela_gl_culling_times(vela_gl *gl, vela_pass_time *times, uint32_t count,
                               uint32_t capacity)
{
    static const char *const names[VELA_GL_CULL_TIMER_COUNT] = {
        "cull objects",    "cull instances", "cull commands",  "late objects",
        "late instances",  "late commands",  "shadow objects", "shadow instances",
        "shadow commands", "depth pyramid",  "send moves"};
    for (uint32_t i = 0; i < VELA_GL_CULL_TIMER_COUNT; i++) {
        if (!(gl->culling.used_timers >> i & 1) || count++ >= capacity)
            continue;
        vela_gl_poll_timer(gl, &gl->culling.timers[i]);
        times[count - 1] = (vela_pass_time){"culling", names[i], 0, gl->culling.timers[i].seconds};
    }
    return count;
}
