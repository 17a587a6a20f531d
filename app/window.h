/* An SDL window with an OpenGL context. A headless app has a hidden one, just for the context. */
#ifndef VELA_APP_WINDOW_H
#define VELA_APP_WINDOW_H

#include <vela/app.h>

#include "app/input/gamepads.h"

/* It must not move while open, as SDL's window points back at it. */
typedef struct vela_window {
    struct SDL_Window *handle;
    void *context;
    bool has_video, headless;
    bool close_requested;
    uint32_t width, height; /* In pixels, and never zero. */
    float pixel_scale;      /* Pixels to a point. */
    bool hidden;            /* Minimized, or with no pixels: its size is then the last it had. */
    bool typing, fullscreen, mouse_captured;
    vela_input input;
    vela_gamepads gamepads;
    vela_allocator allocator;
    char *clipboard; /* As last read or set, or NULL. */
} vela_window;

/* `window` starts zeroed, and needs closing even if this fails. */
bool vela_window_open(vela_window *window, const vela_app_desc *desc, vela_error *error);
void vela_window_close(vela_window *window);

bool vela_window_make_current(vela_window *window, vela_error *error);
void *vela_window_load_function(const char *name);
void vela_window_resize(vela_window *window, uint32_t width, uint32_t height);
/* Brings the size and `close_requested` up to date, and gathers input. */
void vela_window_poll(vela_window *window);
void vela_window_present(vela_window *window);

/* As in <vela/app.h>. */
bool vela_window_set_fullscreen(vela_window *window, bool fullscreen, vela_error *error);
bool vela_window_capture_mouse(vela_window *window, bool captured, vela_error *error);
void vela_window_start_text_input(vela_window *window, vela_vec2 caret, float height);
void vela_window_stop_text_input(vela_window *window);
const char *vela_window_clipboard(vela_window *window, vela_error *error);
bool vela_window_set_clipboard(vela_window *window, const char *text, vela_error *error);

#endif
