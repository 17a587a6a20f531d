/* Makes descriptions. They are checked when they are started. */
#include "jobs/async/io.h"

vela_job vela_job_call(const char *name, vela_task_function *run, void *user)
{
    return (vela_job){VELA_JOB_CALL, .name = name, .user = user, .function.call = run};
}

vela_job vela_job_routine(const char *name, vela_routine_function *run, void *user)
{
    return (vela_job){VELA_JOB_ROUTINE, .name = name, .user = user, .function.routine = run};
}

vela_job vela_job_parallel_for(const char *name, uint32_t count, uint32_t grain,
                               vela_range_function *run, void *user)
{
    return (vela_job){VELA_JOB_LOOP, .name = name, .user = user, .function.range = run,
                      .with.loop = {count, grain}};
}

vela_job vela_job_external(const char *name, vela_external_function *begin,
                           vela_external_function *cancel, void *user)
{
    return (vela_job){VELA_JOB_EXTERNAL, .name = name, .user = user, .function.begin = begin,
                      .with.cancel = cancel};
}

vela_job vela_job_delay(double seconds)
{
    return (vela_job){VELA_JOB_DELAY, .name = "delay", .function.begin = vela_delay_begin,
                      .with.seconds = seconds};
}

vela_job vela_job_read_file(const char *path, vela_buffer *contents)
{
    return (vela_job){VELA_JOB_READ,
                      .name = "read",
                      .path = path,
                      .user = contents,
                      .function.begin = vela_file_begin,
                      .with.cancel = vela_file_cancel};
}

vela_job vela_job_write_file(const char *path, const vela_buffer *contents)
{
    return (vela_job){VELA_JOB_WRITE,
                      .name = "write",
                      .path = path,
                      .user = (void *)contents,
                      .function.begin = vela_file_begin,
                      .with.cancel = vela_file_cancel};
}

vela_job vela_job_join(vela_scope *scope)
{
    return (vela_job){VELA_JOB_JOIN, .with.scope = scope};
}

vela_job vela_job_copy_user(vela_job job, size_t size)
{
    job.copied_size = size;
    return job;
}

vela_job vela_job_sequence(const vela_job *steps, uint32_t count)
{
    return (vela_job){VELA_JOB_SEQUENCE, count, steps};
}

vela_job vela_job_when_all(const vela_job *jobs, uint32_t count)
{
    return (vela_job){VELA_JOB_ALL, count, jobs};
}

vela_job vela_job_when_any(uint32_t *winner, const vela_job *jobs, uint32_t count)
{
    return (vela_job){VELA_JOB_ANY, count, jobs, .user = winner};
}

vela_job vela_job_repeat(uint32_t times, const vela_job *steps, uint32_t count)
{
    return (vela_job){VELA_JOB_REPEAT, times ? count : 0, steps, .with.loop.count = times};
}

vela_job vela_job_repeat_until(vela_condition_function *finished, void *user, const vela_job *steps,
                               uint32_t count)
{
    return (vela_job){VELA_JOB_UNTIL, count,        steps,
                      "repeat until", .user = user, .function.condition = finished};
}

vela_job vela_job_on(vela_lane *lane, const vela_job *steps, uint32_t count)
{
    return (vela_job){VELA_JOB_ON, count, steps, .with.place.lane = lane};
}

vela_job vela_job_timeout(double seconds, const vela_job *steps, uint32_t count)
{
    return (vela_job){VELA_JOB_TIMEOUT, count, steps, .with.seconds = seconds};
}

vela_job vela_job_finally(vela_outcome_function *finish, void *user, const vela_job *steps,
                          uint32_t count)
{
    return (vela_job){VELA_JOB_FINALLY, count,        steps,
                      "finally",        .user = user, .function.outcome = finish};
}

vela_job vela_job_try(vela_error *outcome, const vela_job *steps, uint32_t count)
{
    return (vela_job){VELA_JOB_TRY, count, steps, .user = outcome};
}
