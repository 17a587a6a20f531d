/* The frame loop. */
#include <uv.h>
#include <vela/loading.h>
#include <vela/system.h>

#include "app/app.h"
#include "base/memory.h"

/* After a stall, such as a breakpoint or a load, a game should not leap ahead. */
#define LONGEST_DT 0.25f

typedef struct step {
    vela_frame frame;
    vela_update_function *update;
    void *user;
    bool is_extended;
} step;

static float take_dt(vela_app *app)
{
    if (app->fixed_dt > 0)
        return app->fixed_dt;
    uint64_t before = app->last_frame_nanoseconds;
    app->last_frame_nanoseconds = uv_hrtime();
    float dt = app->frame_count ? (float)(app->last_frame_nanoseconds - before) * 1e-9f : 0;
    return VELA_MIN(dt, LONGEST_DT);
}

static vela_frame begin_frame(vela_app *app)
{
    vela_window_poll(&app->window);
    app->quit = app->window.close_requested;
    app->window.close_requested = false;

    app->view.width = app->window.width;
    app->view.height = app->window.height;
    app->view.present = !app->window.headless;
    if (app->view.present)
        app->view.pixel_scale = app->window.pixel_scale;
    float dt = take_dt(app);
    app->time += dt;
    app->view.time += dt;
    return (vela_frame){.app = app,
                        .scene = app->scene,
                        .assets = app->assets,
                        .input = &app->window.input,
                        .dt = dt,
                        .time = app->time,
                        .index = app->frame_count++,
                        .width = app->view.width,
                        .height = app->view.height};
}

static bool run_default_camera(void *user, vela_error *error)
{
    vela_app *app = user;
    return vela_default_camera_update(&app->default_camera, app->scene, &app->view, error);
}

static bool run_update(void *user, vela_error *error)
{
    step *current = user;
    vela_app *app = current->frame.app;
    if (!vela_assets_update(app->assets, error))
        return false;
    vela_error raised = {0};
    current->frame.error = &raised;
    if (current->update)
        current->update(&current->frame, current->user);
    if (raised.code != VELA_OK)
        return vela_fail(error, raised.code, "%s", raised.message);

    /* The update may have used another app, and so another context. */
    return vela_window_make_current(&app->window, error) &&
           (current->is_extended || run_default_camera(app, error));
}

static bool run_sound(void *user, vela_error *error)
{
    const step *current = user;
    return vela_app_sound_update(current->frame.app, current->frame.dt, error);
}

static bool run_present(void *user, vela_error *error)
{
    (void)error;
    vela_window_present(user);
    return true;
}

/* The default camera comes after them, as they may make what it frames, or a camera. */
static vela_task add_extensions(vela_app *app, step *current, vela_task last, vela_error *error)
{
    current->is_extended = true;
    for (uint32_t i = 0; i < app->extensions.count && last.id; i++) {
        const vela_app_extension *extension = &app->extensions.items[i];
        last = extension->schedule(extension->user, &current->frame, app->tasks, last, error);
    }
    vela_task_desc camera = {"default camera", run_default_camera, app, last, .on_caller = true};
    return last.id ? vela_task_add(app->tasks, &camera, error) : last;
}

static bool build_tasks(vela_app *app, step *current, vela_error *error)
{
    vela_task_graph_clear(app->tasks);
    vela_task_desc update = {"update", run_update, current, .on_caller = true};
    vela_task last = vela_task_add(app->tasks, &update, error);
    if (app->extensions.count)
        last = add_extensions(app, current, last, error);
    if (last.id)
        last = vela_scene_schedule(app->scene, app->tasks, last, current->frame.dt, error);
    if (last.id) {
        vela_task_desc sound = {"sound", run_sound, current, last, .on_caller = true};
        last = vela_task_add(app->tasks, &sound, error);
    }
    if (last.id && !app->window.hidden)
        last = vela_renderer_schedule(app->renderer, app->tasks, last, &app->view, error);
    if (last.id && app->view.present) {
        vela_task_desc present = {"present", run_present, &app->window, last, .on_caller = true};
        last = vela_task_add(app->tasks, &present, error);
    }
    return last.id;
}

bool vela_app_step(vela_app *app, vela_update_function *update, void *user, vela_error *error)
{
    if (app->stepping)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "an app cannot step within its own frame");
    app->stepping = true;
    step current = {.frame = begin_frame(app), .update = update, .user = user};
    bool drawn = vela_window_make_current(&app->window, error) &&
                 build_tasks(app, &current, error) && vela_task_graph_run(app->tasks, error);
    if (drawn && !app->window.hidden) {
        app->drawn_width = app->view.width;
        app->drawn_height = app->view.height;
    }
    app->stepping = false;
    return drawn;
}

bool vela_app_run(vela_app *app, vela_update_function *update, void *user, vela_error *error)
{
    do {
        if (!vela_app_step(app, update, user, error))
            return false;
    } while (!app->quit);
    return true;
}

void vela_app_quit(vela_app *app)
{
    app->quit = true;
}

bool vela_app_should_quit(const vela_app *app)
{
    return app->quit;
}
