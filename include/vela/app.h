/* An app: a window, or none, with a thread pool, assets, a scene, a renderer and the frame loop.
 *
 * A process may hold several. All of them belong to one thread, which should be the main one. */
#ifndef VELA_APP_H
#define VELA_APP_H

#include <vela/input.h>
#include <vela/render.h>

VELA_BEGIN_DECLARATIONS

/* The most pixels on either side of a picture: what OpenGL 4.5 promises. */
#define VELA_MAX_PICTURE_SIDE 16384u

typedef struct vela_app vela_app;

/* Zero gives the default for each field. */
typedef struct vela_app_desc {
    const char *title;
    uint32_t width, height; /* Default: 1280 by 720. A high-DPI window has more pixels than this. */
    bool headless;          /* Draw with no window. It needs no display. */
    bool no_vsync;          /* Do not wait for the display between frames. */
    float fixed_dt;         /* Seconds that every frame stands for, in place of the clock's. */
    const char *assets;     /* The folder or pack that the asset path "/" means. */
    bool hot_reload;        /* Reload files as they change. If it cannot, that is logged. */
    int workers;            /* As in vela_jobs_desc. */
    vela_allocator allocator;
    vela_logger logger;
    /* Where compiled programs are kept. Default: "vela/programs" in the user's cache. "" is none.
     */
    const char *shader_cache;
} vela_app_desc;

/* The caller owns the app. `desc` may be NULL. Fails without OpenGL 4.5, saying what was found, and
 * when a window is wanted but there is no display. This one function is in Vela::vela, as it also
 * registers the default importers. */
vela_app *vela_app_create(const vela_app_desc *desc, vela_error *error);
/* The same with no importers, so that a program which links Vela::app holds none. */
vela_app *vela_app_create_bare(const vela_app_desc *desc, vela_error *error);
/* Destroys all that the app owns. NULL is ignored. Not from within one of its frames. */
void vela_app_destroy(vela_app *app);

/* The app owns all of these. */
vela_jobs *vela_app_jobs(const vela_app *app);
vela_assets *vela_app_assets(const vela_app *app);
vela_scene *vela_app_scene(const vela_app *app);
vela_input *vela_app_input(vela_app *app);
/* The tasks of the last frame. */
vela_task_graph *vela_app_tasks(const vela_app *app);
/* Also makes the app's OpenGL context current, so ask again after using another app. */
vela_renderer *vela_app_renderer(vela_app *app);

/* How frames are drawn, for you to change; the app keeps its size, `present` and a window's
 * `pixel_scale` up to date. While the scene has no enabled camera but overlays and those with
 * targets, the app adds one that frames what it first finds there. */
vela_view *vela_app_view(vela_app *app);

/* What a frame's update is told. It lasts for the call. */
typedef struct vela_frame {
    vela_app *app;
    vela_scene *scene;
    vela_assets *assets;
    const vela_input *input;
    float dt;               /* Seconds since the last frame; a long stall counts as 0.25. */
    double time;            /* The sum of every dt so far. */
    uint64_t index;         /* From zero. */
    uint32_t width, height; /* Of the picture, in pixels. */
    vela_error *error;      /* Pass it to calls that may fail: once filled, it fails the frame. */
} vela_frame;

/* Runs first in each frame, on the app's thread, with the scene and the assets to itself. */
typedef void vela_update_function(const vela_frame *frame, void *user);

/* One frame: reads input, then runs vela_assets_update, `update` (which may be NULL), the systems,
 * the transforms and the renderer as a task graph. Fails if any of them does, or if called from
 * within a frame; the app can still be used. */
bool vela_app_step(vela_app *app, vela_update_function *update, void *user, vela_error *error);
/* Steps until one fails, the window is closed or vela_app_quit is called. It may be run again. */
bool vela_app_run(vela_app *app, vela_update_function *update, void *user, vela_error *error);
/* Makes this frame the last of vela_app_run. */
void vela_app_quit(vela_app *app);
/* For a loop of your own: whether the window was closed, or quit called, in the last step or since.
 */
bool vela_app_should_quit(const vela_app *app);

/* Work that joins every frame, after its update and before its systems. */
typedef struct vela_app_extension {
    /* Adds tasks after `after`, and returns the last, or null on failure. They have the scene and
     * the assets to themselves. `frame` lasts until they have run, but its `error` is not theirs.
     */
    vela_task (*schedule)(void *user, const vela_frame *frame, vela_task_graph *tasks,
                          vela_task after, vela_error *error);
    void (*destroy)(void *user); /* Optional: called as the app is destroyed, the latest first. */
    void *user;
} vela_app_extension;

/* Copies the extension, which runs from the next frame. Fails without `schedule`, or memory. */
bool vela_app_extend(vela_app *app, const vela_app_extension *extension, vela_error *error);
/* Takes away those with this `user`, without destroying them. Not within a frame. */
void vela_app_retract(vela_app *app, const void *user);

/* Takes effect from the next frame, though a window manager may overrule it. Fails on zero, and
 * past VELA_MAX_PICTURE_SIDE. */
bool vela_app_resize(vela_app *app, uint32_t width, uint32_t height, vela_error *error);

/* Typing makes text events only between these two, so that an input method does not take a game's
 * keys. Its candidates show beside the caret, whose top and height are in pixels of the picture;
 * start again when that moves. */
void vela_app_start_text_input(vela_app *app, vela_vec2 caret, float height);
void vela_app_stop_text_input(vela_app *app);

/* The desktop's clipboard as UTF-8, or "" if it holds no text. The app owns the text, until the
 * next call of either function. A headless app has a clipboard of its own. They give NULL and false
 * if memory is short or the desktop refuses. */
const char *vela_app_clipboard(vela_app *app, vela_error *error);
bool vela_app_set_clipboard(vela_app *app, const char *text, vela_error *error);

/* The last frame's picture, as sRGB RGBA8. The app owns it, until the next call of this function.
 * NULL if no frame has been drawn, or memory is short. */
const vela_texture *vela_app_read_pixels(vela_app *app, vela_error *error);

VELA_END_DECLARATIONS

#endif
