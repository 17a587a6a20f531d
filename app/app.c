/* An app's life, and what it owns. */
#include "app/app.h"

#include <uv.h>
#include <vela/loading.h>

#include "assets/identity/disk.h"
#include "base/memory.h"

static bool check_size(uint32_t width, uint32_t height, vela_error *error)
{
    if (width && height && width <= VELA_MAX_PICTURE_SIDE && height <= VELA_MAX_PICTURE_SIDE)
        return true;
    return vela_fail(error, width && height ? VELA_ERROR_LIMIT : VELA_ERROR_ARGUMENT,
                     "a picture of %ux%u: each side must be from 1 to %u pixels", width, height,
                     VELA_MAX_PICTURE_SIDE);
}

static vela_app_desc with_defaults(const vela_app_desc *given)
{
    vela_app_desc desc = given ? *given : (vela_app_desc){0};
    desc.title = desc.title ? desc.title : "Vela";
    desc.width = desc.width ? desc.width : 1280;
    desc.height = desc.height ? desc.height : 720;
    desc.step_rate = desc.step_rate == 0 ? 60 : desc.step_rate;
    return desc;
}

static bool check_desc(const vela_app_desc *desc, vela_error *error)
{
    if (!(desc->frame_dt >= 0 && desc->frame_dt <= VELA_MAX_FRAME_DT))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "frame_dt is %g, not from 0 to %d seconds",
                         desc->frame_dt, VELA_MAX_FRAME_DT);
    if (!(desc->step_rate >= 1 && desc->step_rate <= VELA_MAX_STEP_RATE))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "step_rate is %g, not from 1 to %d a second",
                         desc->step_rate, VELA_MAX_STEP_RATE);
    return check_size(desc->width, desc->height, error);
}

static bool find_beside_program(const char *name, vela_path *path, vela_error *error)
{
    vela_path program;
    int status = uv_exepath(program.text, &(size_t){sizeof program.text});
    if (status)
        return vela_disk_fail(status, error);
    return vela_path_format(path, error, "%.*s/%s",
                            (int)(strrchr(program.text, '/') - program.text), program.text, name);
}

static bool create_world(vela_app *app, const vela_app_desc *desc, vela_error *error)
{
    vela_jobs_desc jobs = {.workers = desc->workers, .allocator = desc->allocator};
    app->jobs = vela_jobs_create(&jobs, error);
    app->tasks = app->jobs ? vela_task_graph_create(app->jobs, error) : NULL;
    if (!app->tasks)
        return false;

    vela_path beside;
    bool is_beside = desc->assets && desc->assets_beside_program;
    if (is_beside && !find_beside_program(desc->assets, &beside, error))
        return false;
    vela_assets_desc assets = {.folder = is_beside ? beside.text : desc->assets,
                               .jobs = app->jobs,
                               .allocator = desc->allocator,
                               .logger = desc->logger};
    app->assets = vela_assets_create(&assets, error);
    if (!app->assets)
        return false;

    vela_error refusal;
    if (desc->hot_reload && !vela_assets_watch(app->assets, &refusal))
        vela_log(&desc->logger, VELA_LOG_ERROR, "hot reload is off: %s", refusal.message);

    vela_scene_desc scene = {.assets = app->assets, .allocator = desc->allocator};
    app->scene = vela_scene_create(&scene, error);
    return app->scene && vela_app_sound_start(app, desc, error);
}

static bool create_display(vela_app *app, const vela_app_desc *desc, vela_error *error)
{
    if (!vela_window_open(&app->window, desc, error))
        return false;
    app->view.width = app->window.width;
    app->view.height = app->window.height;
    vela_path cache = vela_user_path("XDG_CACHE_HOME", ".cache", "vela/programs");
    vela_renderer_desc renderer = {.scene = app->scene,
                                   .shader_cache =
                                       desc->shader_cache ? desc->shader_cache : cache.text,
                                   .load_function = vela_window_load_function,
                                   .allocator = desc->allocator,
                                   .logger = desc->logger,
                                   .jobs = app->jobs};
    app->renderer = vela_renderer_create(&renderer, error);
    return app->renderer;
}

static bool set_up_frames(vela_app *app, const vela_app_desc *desc, vela_error *error)
{
    app->frame_dt = desc->frame_dt;
    app->time_scale = 1;
    app->frame_limit = desc->frame_limit;
    app->draw_last_only = desc->draw_last_only;
    app->steps.update = desc->fixed_update;
    app->steps.dt = 1 / desc->step_rate;
    app->window.input.actions = app->steps.input.actions = &app->actions;
    app->window.input.is_deaf = desc->replay;
    app->actions.allocator = app->replay.allocator = desc->allocator;
    if (desc->screenshot &&
        !(app->screenshot = vela_copy_string(&app->allocator, desc->screenshot)))
        return vela_fail_memory(error);
    return !desc->replay || vela_replay_open(&app->replay, desc->replay, error);
}

vela_app *vela_app_create_bare(const vela_app_desc *desc, vela_error *error)
{
    vela_app_desc whole = with_defaults(desc);
    if (!check_desc(&whole, error))
        return NULL;
    vela_app *app = vela_allocate_zeroed(&whole.allocator, 1, sizeof *app);
    if (!app) {
        vela_fail_memory(error);
        return NULL;
    }
    app->allocator = whole.allocator;
    /* The recorder is last, so that a failure leaves an earlier recording as it was. */
    if (set_up_frames(app, &whole, error) && vela_saves_open(&app->saves, &whole, error) &&
        create_world(app, &whole, error) && create_display(app, &whole, error) &&
        (!whole.record ||
         vela_recorder_open(&app->recorder, whole.record, &app->window.input, error)))
        return app;
    vela_app_destroy(app);
    return NULL;
}

void vela_app_destroy(vela_app *app)
{
    if (!app)
        return;
    while (app->extensions.count) {
        vela_app_extension last = app->extensions.items[--app->extensions.count];
        if (last.destroy)
            last.destroy(last.user);
    }
    vela_array_free(&app->allocator, &app->extensions);
    vela_app_sound_finish(app);
    if (app->renderer)
        vela_renderer_destroy(vela_app_renderer(app));
    vela_window_close(&app->window);
    vela_scene_destroy(app->scene);
    vela_assets_destroy(app->assets);
    vela_task_graph_destroy(app->tasks);
    vela_jobs_destroy(app->jobs);
    vela_recorder_close(&app->recorder);
    vela_replay_close(&app->replay);
    vela_saves_close(&app->saves);
    vela_allocator allocator = app->allocator;
    vela_free(&allocator, app->screenshot);
    vela_free(&allocator, (void *)app->picture.pixels);
    vela_free(&allocator, app);
}

vela_jobs *vela_app_jobs(const vela_app *app)
{
    return app->jobs;
}

vela_assets *vela_app_assets(const vela_app *app)
{
    return app->assets;
}

vela_scene *vela_app_scene(const vela_app *app)
{
    return app->scene;
}

vela_input *vela_app_input(vela_app *app)
{
    return &app->window.input;
}

vela_task_graph *vela_app_tasks(const vela_app *app)
{
    return app->tasks;
}

vela_renderer *vela_app_renderer(vela_app *app)
{
    vela_window_make_current(&app->window, NULL);
    return app->renderer;
}

vela_view *vela_app_view(vela_app *app)
{
    return &app->view;
}

bool vela_app_extend(vela_app *app, const vela_app_extension *extension, vela_error *error)
{
    if (!extension || !extension->schedule)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "an extension needs a way to schedule tasks");
    return vela_array_push(&app->allocator, &app->extensions, *extension) ||
           vela_fail_memory(error);
}

void vela_app_retract(vela_app *app, const void *user)
{
    for (uint32_t i = app->extensions.count; i--;)
        if (app->extensions.items[i].user == user)
            vela_array_remove(&app->extensions, i);
}

bool vela_app_resize(vela_app *app, uint32_t width, uint32_t height, vela_error *error)
{
    if (!check_size(width, height, error))
        return false;
    vela_window_resize(&app->window, width, height);
    return true;
}

bool vela_app_set_fullscreen(vela_app *app, bool fullscreen, vela_error *error)
{
    return vela_window_set_fullscreen(&app->window, fullscreen, error);
}

bool vela_app_is_fullscreen(const vela_app *app)
{
    return app->window.fullscreen;
}

bool vela_app_set_mouse_captured(vela_app *app, bool captured, vela_error *error)
{
    return vela_window_capture_mouse(&app->window, captured, error);
}

bool vela_app_is_mouse_captured(const vela_app *app)
{
    return app->window.mouse_captured;
}

void vela_app_rumble(vela_app *app, uint32_t gamepad, float low, float high, float seconds)
{
    vela_gamepads_rumble(&app->window.gamepads, gamepad, low, high, seconds);
}

void vela_app_start_text_input(vela_app *app, vela_vec2 caret, float height)
{
    vela_window_start_text_input(&app->window, caret, height);
}

void vela_app_stop_text_input(vela_app *app)
{
    vela_window_stop_text_input(&app->window);
}

const char *vela_app_clipboard(vela_app *app, vela_error *error)
{
    return vela_window_clipboard(&app->window, error);
}

bool vela_app_set_clipboard(vela_app *app, const char *text, vela_error *error)
{
    return vela_window_set_clipboard(&app->window, text ? text : "", error);
}

static bool read_picture(vela_app *app, vela_error *error)
{
    if (!app->drawn_width)
        return vela_fail(
            error, VELA_ERROR_ARGUMENT, "no frame has been drawn yet%s",
            app->draw_last_only ? ": with --headless or `draw_last_only`, only the last is" : "");
    size_t size = (size_t)app->drawn_width * app->drawn_height * 4;
    if (!vela_resize(&app->allocator, &app->picture.pixels, size, 1))
        return vela_fail_memory(error);
    app->picture.width = app->drawn_width;
    app->picture.height = app->drawn_height;
    return vela_renderer_read_pixels(vela_app_renderer(app), (void *)app->picture.pixels, size,
                                     error);
}

const vela_texture *vela_app_read_pixels(vela_app *app, vela_error *error)
{
    return read_picture(app, error) ? &app->picture : NULL;
}
