/* The life of a vela_scripts, and its memory. */
#include <math.h>

#include "script/bindings/bindings.h"

#define DEFAULT_TIME_LIMIT 2.0

static void *reallocate_plainly(void *user, void *block, size_t size)
{
    (void)user;
    if (size)
        return realloc(block, size);
    free(block);
    return NULL;
}

static void *reallocate(const vela_allocator *allocator, void *block, size_t size,
                        vela_error *error)
{
    void *moved = allocator->reallocate(allocator->user, block, size ? size : 1);
    if (!moved)
        vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
    return moved;
}

void *vela_scripts_allocate(vela_scripts *scripts, size_t size, vela_error *error)
{
    return reallocate(&scripts->desc.allocator, NULL, size, error);
}

void vela_scripts_free(vela_scripts *scripts, void *block)
{
    if (block)
        scripts->desc.allocator.reallocate(scripts->desc.allocator.user, block, 0);
}

void *vela_scripts_extend(vela_scripts *scripts, script_buffer *buffer, size_t size,
                          vela_error *error)
{
    size_t total = buffer->size + size;
    if (total > buffer->capacity || !buffer->bytes) {
        size_t capacity = total + total / 2;
        void *bytes = reallocate(&scripts->desc.allocator, buffer->bytes, capacity, error);
        if (!bytes)
            return NULL;
        buffer->bytes = bytes;
        buffer->capacity = capacity;
    }
    buffer->size = total;
    return (char *)buffer->bytes + total - size;
}

bool vela_scripts_keep_text(vela_scripts *scripts, script_buffer *buffer, const char *text,
                            vela_error *error)
{
    size_t size = strlen(text) + 1;
    buffer->size = 0;
    char *kept = vela_scripts_extend(scripts, buffer, size, error);
    return kept && memcpy(kept, text, size);
}

bool vela_scripts_on_lane(vela_scripts *scripts, vela_task_function *run, void *user,
                          vela_error *error)
{
    if (vela_lane_is_current(scripts->lane))
        return script_fail(error, VELA_ERROR_ARGUMENT, "a native function cannot run scripts");
    return vela_jobs_run(scripts->desc.jobs,
                         VELA_ON(scripts->lane, vela_job_call("scripts", run, user)), error);
}

/* The default logger drops VELA_LOG_INFO, and with it console.log. */
static void log_all(void *user, vela_log_level level, const char *message)
{
    (void)user;
    if (level == VELA_LOG_INFO)
        fprintf(stderr, "%s\n", message);
    else
        vela_log(&(vela_logger){0}, level, "%s", message);
}

static bool complete_desc(vela_scripts_desc *desc, vela_error *error)
{
    if (desc->app) {
        desc->scene = vela_app_scene(desc->app);
        desc->jobs = vela_app_jobs(desc->app);
    }
    if (!desc->scene || !desc->jobs || !vela_scene_assets(desc->scene))
        return script_fail(error, VELA_ERROR_ARGUMENT,
                           "scripts need an app, or a pool and a scene that has assets");
    if (!isfinite(desc->time_limit) || desc->time_limit < 0)
        return script_fail(error, VELA_ERROR_ARGUMENT,
                           "time_limit is %g, which is no length of time", desc->time_limit);
    if (desc->time_limit == 0)
        desc->time_limit = DEFAULT_TIME_LIMIT;
    if (!desc->allocator.reallocate)
        desc->allocator.reallocate = reallocate_plainly;
    if (!desc->logger.write)
        desc->logger.write = log_all;
    return true;
}

static void destroy_with_app(void *scripts)
{
    vela_scripts_destroy(scripts);
}

static bool start(vela_scripts *scripts, vela_error *error)
{
    vela_app *app = scripts->desc.app;
    vela_lane_desc lane = {"scripts", VELA_LANE_THREAD};
    scripts->graph = vela_scene_graph(scripts->desc.scene);
    scripts->assets = vela_scene_assets(scripts->desc.scene);
    scripts->renderer = app ? vela_app_renderer(app) : NULL;
    scripts->inbox_end = &scripts->inbox;
    scripts->type = vela_script_type_register(scripts->assets, error);
    if (!scripts->type || !vela_bindings_add(scripts, error))
        return false;
    scripts->scope = vela_scope_open(scripts->desc.jobs, error);
    scripts->lane = scripts->scope ? vela_lane_create(scripts->desc.jobs, &lane, error) : NULL;
    vela_app_extension extension = {vela_scripts_schedule, destroy_with_app, scripts,
                                    vela_scripts_want_steps, vela_scripts_fixed_update};
    return scripts->lane && vela_scripts_on_lane(scripts, vela_engine_start, scripts, error) &&
           (!app || vela_app_extend(app, &extension, error));
}

vela_scripts *vela_scripts_create_bare(const vela_scripts_desc *desc, vela_error *error)
{
    vela_scripts_desc whole = desc ? *desc : (vela_scripts_desc){0};
    vela_scripts *scripts = complete_desc(&whole, error)
                                ? reallocate(&whole.allocator, NULL, sizeof *scripts, error)
                                : NULL;
    if (!scripts)
        return NULL;
    *scripts = (vela_scripts){.desc = whole};
    uv_mutex_init(&scripts->inbox_lock);
    if (start(scripts, error))
        return scripts;
    vela_scripts_destroy(scripts);
    return NULL;
}

void vela_scripts_destroy(vela_scripts *scripts)
{
    if (!scripts)
        return;
    /* JavaScriptCore locks its own state, so if memory is too short to reach the lane, this thread
     * will do. */
    if (scripts->context && !vela_scripts_on_lane(scripts, vela_engine_stop, scripts, NULL))
        vela_engine_stop(scripts, NULL);
    if (scripts->scope)
        vela_scope_wait(scripts->scope, NULL);
    vela_scope_close(scripts->scope, NULL);
    vela_messages_discard(scripts);
    vela_lane_destroy(scripts->lane);
    if (scripts->desc.app) {
        vela_app_retract(scripts->desc.app, scripts);
        vela_app_renderer(scripts->desc.app); /* Canvases need its context. */
        vela_canvas_destroy(scripts->overlay);
    }
    uint32_t count;
    const vela_script_module *modules = vela_scripts_modules(scripts, &count);
    while (count--)
        if (modules[count].destroy)
            modules[count].destroy(modules[count].user);
    vela_scripts_free(scripts, scripts->modules.bytes);
    vela_scripts_free(scripts, scripts->natives.bytes);
    vela_scripts_free(scripts, scripts->errors.bytes);
    vela_scripts_free(scripts, scripts->answer.bytes);
    uv_mutex_destroy(&scripts->inbox_lock);
    vela_scripts_free(scripts, scripts);
}
