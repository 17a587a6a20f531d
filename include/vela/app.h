/* An app: a window, or none, with a thread pool, assets, a scene, a renderer and the frame loop.
 *
 * A process may hold several. All of them belong to one thread, which should be the main one. */
#ifndef VELA_APP_H
#define VELA_APP_H

#include <vela/action.h>
#include <vela/render.h>

VELA_BEGIN_DECLARATIONS

/* The most pixels on either side of a picture: what OpenGL 4.5 promises. */
#define VELA_MAX_PICTURE_SIDE 16384u
#define VELA_MAX_FRAME_DT 3600 /* Seconds that `frame_dt`, or a replay, may give one. */
#define VELA_MAX_STEP_RATE 1000
#define VELA_MAX_TIME_SCALE 100

typedef struct vela_app vela_app; /* Owns a window, a pool, assets, a scene and a renderer. */

/* What an update is told, of a frame or of a fixed step. It lasts for the call. */
typedef struct vela_frame {
    vela_app *app;
    vela_scene *scene;
    vela_assets *assets;
    const vela_input *input;
    float dt;               /* The game's seconds since the last one: zero while it is paused. */
    double time;            /* The sum of every dt so far. */
    uint64_t index;         /* From zero. */
    uint32_t width, height; /* Of the picture, in pixels. */
    vela_error *error;      /* Pass it to calls that may fail: once filled, it fails the frame. */
    float real_dt;          /* dt without the time scale, for menus. */
    float blend;            /* How far through the last fixed step nodes are shown, from 0 to 1. */
} vela_frame;

/* Runs on the app's thread, with the scene and the assets to itself. */
typedef void vela_update_function(const vela_frame *frame, void *user);

/* Zero gives the default for each field. */
typedef struct vela_app_desc {
    const char *title;
    uint32_t width, height; /* Default: 1280 by 720. A high-DPI window has more pixels than this. */
    bool headless;          /* Draw with no window. It needs no display. */
    bool no_vsync;          /* Do not wait for the display between frames. */
    float frame_dt;         /* Seconds that every frame stands for, in place of the clock's. */
    const char *assets;     /* The folder or pack that the asset path "/" means. */
    bool hot_reload;        /* Reload files as they change. If it cannot, that is logged. */
    int workers;            /* As in vela_jobs_desc. */
    vela_allocator allocator;
    vela_logger logger;
    /* Where compiled programs are kept. Default: "vela/programs" in the user's cache. "" is none.
     */
    const char *shader_cache;
    bool fullscreen;
    bool assets_beside_program; /* `assets` is from the program's folder, not the current one. */
    /* Default: one named as the title, in the user's data. To record or replay: a temporary one. */
    const char *saves;

    /* Called `step_rate` times in each second of the game, with the `user` of the frame's update.
     * What it moves is shown smoothly. See docs/time.md. */
    vela_update_function *fixed_update;
    float step_rate; /* Default: 60. */

    /* For tests: see docs/replays.md. */
    const char *record;     /* A file to write the input and the frames' lengths to. */
    const char *replay;     /* One to take them from. The app quits at its end. */
    uint32_t frame_limit;   /* The app quits after this many. */
    bool draw_last_only;    /* Only a frame in which the app quits is drawn. */
    const char *screenshot; /* A PNG file for that frame. */
} vela_app_desc;

/* Changes `desc` by options such as --fullscreen and --replay FILE, and leaves it pointing into
 * `argv`. Fails on any other, with a message that lists them. So does --help, with VELA_ERROR_HELP.
 */
bool vela_app_read_arguments(vela_app_desc *desc, int argc, char *const *argv, vela_error *error);

/* The caller owns the app. `desc` may be NULL. Fails without OpenGL 4.5, saying what was found, and
 * when a window is wanted but there is no display. This one function is in Vela::vela, as it also
 * registers the default importers. */
vela_app *vela_app_create(const vela_app_desc *desc, vela_error *error);
/* The same with no importers, so that a program which links Vela::app holds none. */
vela_app *vela_app_create_bare(const vela_app_desc *desc, vela_error *error);
/* One of those two, with the options of the command line and with a game's assets: its folder in
 * development, and its pack once shipped. vela_add_game, in CMake, defines it (docs/shipping.md).
 */
vela_app *vela_game_create(const vela_app_desc *desc, int argc, char *const *argv,
                           vela_error *error);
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

/* One frame: reads input and takes the fixed steps that are due. Then it runs vela_assets_update,
 * `update` (which may be NULL), the systems, the transforms and the renderer as a task graph. Fails
 * if any of them does, or if called from within a frame; the app can still be used. */
bool vela_app_step(vela_app *app, vela_update_function *update, void *user, vela_error *error);
/* Steps until one fails, the window is closed or vela_app_quit is called. It may be run again. */
bool vela_app_run(vela_app *app, vela_update_function *update, void *user, vela_error *error);
/* Makes this frame the last of vela_app_run. */
void vela_app_quit(vela_app *app);
/* For a loop of your own: whether the window was closed, or quit called, in the last step or since.
 */
bool vela_app_should_quit(const vela_app *app);

/* How fast the game's time runs, from the next frame; zero pauses it. Fails unless it is from zero
 * to VELA_MAX_TIME_SCALE. */
bool vela_app_set_time_scale(vela_app *app, float scale, vela_error *error);
float vela_app_time_scale(const vela_app *app);
/* The input of the fixed step under way, for fixed systems. The pointer lasts as long as the app.
 */
const vela_input *vela_app_fixed_input(const vela_app *app);

/* Work that joins every frame, after its update and before its systems. */
typedef struct vela_app_extension {
    /* Adds tasks after `after`, and returns the last, or null on failure. They have the scene and
     * the assets to themselves. `frame` lasts until they have run, but its `error` is not theirs.
     */
    vela_task (*schedule)(void *user, const vela_frame *frame, vela_task_graph *tasks,
                          vela_task after, vela_error *error);
    void (*destroy)(void *user); /* Optional: called as the app is destroyed, the latest first. */
    void *user;
    /* Optional: while the first says yes, the app takes fixed steps, and calls the second in each
     * after its own fixed update. Give both or neither. */
    bool (*wants_steps)(void *user);
    vela_update_function *fixed_update;
} vela_app_extension;

/* Copies the extension, which runs from the next frame. Fails without `schedule`, or memory. */
bool vela_app_extend(vela_app *app, const vela_app_extension *extension, vela_error *error);
/* Takes away those with this `user`, without destroying them. Not within a frame. */
void vela_app_retract(vela_app *app, const void *user);

/* Takes effect from the next frame, though a window manager may overrule it. Fails on zero, and
 * past VELA_MAX_PICTURE_SIDE. */
bool vela_app_resize(vela_app *app, uint32_t width, uint32_t height, vela_error *error);

/* The setters of these two pairs fail if the desktop refuses. A headless app only remembers. */

/* Full screen is at the desktop's resolution. */
bool vela_app_set_fullscreen(vela_app *app, bool fullscreen, vela_error *error);
bool vela_app_is_fullscreen(const vela_app *app);
/* A captured mouse is hidden and never meets an edge, so read its motion, not its position. */
bool vela_app_set_mouse_captured(vela_app *app, bool captured, vela_error *error);
bool vela_app_is_mouse_captured(const vela_app *app);

/* Runs the slow and the fast motor of a gamepad, or of all for VELA_ANY_GAMEPAD, at strengths from
 * 0 to 1 for up to a minute. It replaces the last call, and does nothing where there are none. */
void vela_app_rumble(vela_app *app, uint32_t gamepad, float low, float high, float seconds);

/* Saves. A name is a file's, with no slash and no dot first. These block, and fail on another name,
 * or if the disk does. */

/* For vela_scene_save and the like. It makes the folder. The app owns the text, while it lasts. */
const char *vela_app_save_path(vela_app *app, const char *name, vela_error *error);
bool vela_app_has_save(const vela_app *app, const char *name);
/* Replaces the file whole, or not at all, even if the power fails. */
bool vela_app_write_save(vela_app *app, const char *name, const void *bytes, size_t size,
                         vela_error *error);
/* The app owns the bytes, until the next call that succeeds. `size` may be NULL. */
const void *vela_app_read_save(vela_app *app, const char *name, size_t *size, vela_error *error);
/* Succeeds also if there is none. */
bool vela_app_remove_save(vela_app *app, const char *name, vela_error *error);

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
