/* The frame loop. */
#include <uv.h>
#include <vela/loading.h>
#include <vela/png.h>
#include <vela/system.h>

#include "app/app.h"
#include "base/memory.h"
#include "render/flat/flat.h"
#include "render/renderer.h"

/* After a stall, such as a breakpoint or a load, a game should not leap ahead. */
#define LONGEST_DT 0.25f
/* Nor should slow steps make a long frame, which owes more steps, and so on. */
#define LONGEST_DT_WITH_STEPS 0.1f

typedef struct step {
    vela_frame frame;
    vela_update_function *update;
    void *user;
    bool is_extended;
} step;

static float take_dt(vela_app *app)
{
    if (app->frame_dt > 0)
        return app->frame_dt;
    uint64_t before = app->last_frame_nanoseconds;
    app->last_frame_nanoseconds = uv_hrtime();
    float dt = app->frame_count ? (float)(app->last_frame_nanoseconds - before) * 1e-9f : 0;
    return VELA_MIN(dt, vela_fixed_steps_are_wanted(app) ? LONGEST_DT_WITH_STEPS : LONGEST_DT);
}

static float play_frame(vela_app *app)
{
    vela_recorded_frame frame = vela_replay_next_frame(&app->replay, &app->window.input);
    if (frame.width && (frame.width != app->window.width || frame.height != app->window.height)) {
        float scale = app->window.pixel_scale;
        vela_window_resize(&app->window, (uint32_t)((float)frame.width / scale),
                           (uint32_t)((float)frame.height / scale));
        app->window.width = frame.width;
        app->window.height = frame.height;
    }
    app->quit |= !vela_replay_is_playing(&app->replay);
    return frame.seconds;
}

/* Returns the seconds that it stands for. */
static float take_input(vela_app *app)
{
    vela_input *input = &app->window.input;
    vela_window_poll(&app->window);
    app->quit = app->window.close_requested || app->frame_count + 1 == app->frame_limit;
    app->window.close_requested = false;
    input->seconds = vela_replay_is_playing(&app->replay) ? play_frame(app) : take_dt(app);
    vela_input_advance(input);
    vela_actions_update(input);
    return input->seconds;
}

static vela_frame begin_frame(vela_app *app)
{
    float real_dt = take_input(app), dt = real_dt * app->time_scale;
    app->view.width = app->window.width;
    app->view.height = app->window.height;
    app->view.present = !app->window.headless;
    if (app->view.present)
        app->view.pixel_scale = app->window.pixel_scale;
    app->time += dt;
    app->view.time += dt;
    return (vela_frame){.app = app,
                        .scene = app->scene,
                        .assets = app->assets,
                        .input = &app->window.input,
                        .dt = dt,
                        .real_dt = real_dt,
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
    if (!vela_call_update(current->update, &current->frame, current->user, error))
        return false;

    /* The update may have used another app, and so another context. */
    return vela_window_make_current(&app->window, error) &&
           (current->is_extended || run_default_camera(app, error));
}

static bool run_sound(void *user, vela_error *error)
{
    const step *current = user;
    return vela_app_sound_update(current->frame.app, current->frame.real_dt, error);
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

/* Or what the game puts on its canvases would pile up, for the next frame that is drawn. */
static void skip_drawing(vela_app *app)
{
    app->renderer->latest_view = app->view;
    vela_flat_spend_canvases(app->renderer->flat);
}

static bool add_drawing(vela_app *app, vela_task last, vela_error *error)
{
    if (app->window.hidden)
        skip_drawing(app);
    else if (!(last = vela_renderer_schedule(app->renderer, app->tasks, last, &app->view, error))
                  .id)
        return false;
    vela_task_desc present = {"present", run_present, &app->window, last, .on_caller = true};
    return !app->view.present || vela_task_add(app->tasks, &present, error).id;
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
    return last.id && (app->draw_last_only || add_drawing(app, last, error));
}

/* A replay could not otherwise have each asset arrive in the frame in which it did. */
static bool finish_loading(vela_app *app, vela_error *error)
{
    for (;;) {
        vela_load_progress progress = vela_assets_progress(app->assets);
        if (progress.finished >= progress.total)
            return true;
        if (!vela_assets_update(app->assets, error))
            return false;
        uv_sleep(1);
    }
}

static bool run_frame(vela_app *app, step *current, vela_error *error)
{
    vela_frame *frame = &current->frame;
    vela_recorded_frame recorded = {frame->real_dt, frame->width, frame->height};
    if (app->recorder.file && !vela_recorder_add_frame(&app->recorder, recorded, error))
        return false;
    if ((app->recorder.file || app->replay.text) && !finish_loading(app, error))
        return false;
    if (!vela_fixed_steps_run(&app->steps, frame, current->user, error) ||
        !vela_window_make_current(&app->window, error) || !build_tasks(app, current, error) ||
        !vela_task_graph_run(app->tasks, error))
        return false;

    if (app->draw_last_only && !app->quit) {
        skip_drawing(app);
        return true;
    }
    if (app->draw_last_only) {
        vela_task_graph_clear(app->tasks);
        if (!add_drawing(app, (vela_task){0}, error) || !vela_task_graph_run(app->tasks, error))
            return false;
    }
    if (!app->window.hidden) {
        app->drawn_width = app->view.width;
        app->drawn_height = app->view.height;
    }
    return true;
}

static bool take_screenshot(vela_app *app, vela_error *error)
{
    const vela_texture *picture = vela_app_read_pixels(app, error);
    return picture && vela_texture_write_png(picture, app->screenshot, error);
}

bool vela_app_step(vela_app *app, vela_update_function *update, void *user, vela_error *error)
{
    if (app->stepping)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "an app cannot step within its own frame");
    app->stepping = true;
    step current = {.frame = begin_frame(app), .update = update, .user = user};
    bool done = run_frame(app, &current, error) && vela_actions_check_names(&app->actions, error) &&
                (!app->quit || !app->screenshot || take_screenshot(app, error));
    app->stepping = false;
    return done;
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

bool vela_app_set_time_scale(vela_app *app, float scale, vela_error *error)
{
    if (!(scale >= 0 && scale <= VELA_MAX_TIME_SCALE))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a time scale is from 0 to %d, not %g",
                         VELA_MAX_TIME_SCALE, scale);
    app->time_scale = scale;
    return true;
}

float vela_app_time_scale(const vela_app *app)
{
    return app->time_scale;
}

const vela_input *vela_app_fixed_input(const vela_app *app)
{
    return &app->steps.input;
}
