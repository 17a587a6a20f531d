#include "app/window.h"

#include <SDL.h>

#include "base/memory.h"

#define OWNER_KEY "vela_window"

_Static_assert((int)VELA_KEY_Z == SDL_SCANCODE_Z && (int)VELA_KEY_UP == SDL_SCANCODE_UP &&
                   (int)VELA_KEY_PAD_PERIOD == SDL_SCANCODE_KP_PERIOD &&
                   (int)VELA_KEY_RIGHT_SUPER == SDL_SCANCODE_RGUI,
               "keys are SDL's scancodes");

static bool fail_in_sdl(vela_error *error, const char *what)
{
    return vela_fail(error, VELA_ERROR_UNSUPPORTED, "%s: %s", what, SDL_GetError());
}

/* SDL has one video driver for the process, which the first user chooses. */
static bool start_video(vela_window *window, vela_error *error)
{
    bool first = !SDL_WasInit(SDL_INIT_VIDEO);
    SDL_SetHintWithPriority(SDL_HINT_NO_SIGNAL_HANDLERS, "1", SDL_HINT_DEFAULT);
    if (window->headless)
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    window->has_video = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (window->headless)
        SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    if (!window->has_video)
        return fail_in_sdl(error, "cannot start SDL's video");

    /* With no display SDL falls back on this driver, whose windows nobody can see or close. */
    if (!window->headless && SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") == 0)
        return vela_fail(error, VELA_ERROR_UNSUPPORTED, "cannot open a window: %s",
                         first ? "there is no display"
                               : "an app with a window must be created before any headless one");
    return true;
}

static SDL_GLContext create_context(SDL_Window *handle, int major, int minor, int profile)
{
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, major);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, minor);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, profile);
    return SDL_GL_CreateContext(handle);
}

static void measure(vela_window *window)
{
    int width, height, points;
    SDL_GL_GetDrawableSize(window->handle, &width, &height);
    SDL_GetWindowSize(window->handle, &points, NULL);
    window->hidden = width <= 0 || height <= 0 || points <= 0 ||
                     SDL_GetWindowFlags(window->handle) & SDL_WINDOW_MINIMIZED;
    if (window->hidden)
        return;
    window->width = (uint32_t)width;
    window->height = (uint32_t)height;
    window->pixel_scale = (float)width / (float)points;
}

bool vela_window_open(vela_window *window, const vela_app_desc *desc, vela_error *error)
{
    window->headless = desc->headless;
    window->width = desc->width;
    window->height = desc->height;
    window->pixel_scale = 1;
    if (!start_video(window, error))
        return false;

    /* The renderer draws to targets of its own, and only copies colour to the window. */
    SDL_GL_ResetAttributes();
    SDL_GL_SetAttribute(SDL_GL_RED_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_GREEN_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_BLUE_SIZE, 8);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 0);
    if (desc->headless)
        window->handle =
            SDL_CreateWindow(desc->title, 0, 0, 1, 1, SDL_WINDOW_OPENGL | SDL_WINDOW_HIDDEN);
    else
        window->handle = SDL_CreateWindow(
            desc->title, SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, (int)desc->width,
            (int)desc->height, SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!window->handle)
        return fail_in_sdl(error, "Vela needs OpenGL 4.5, but found no OpenGL driver");
    SDL_SetWindowData(window->handle, OWNER_KEY, window);

    window->context = create_context(window->handle, 4, 5, SDL_GL_CONTEXT_PROFILE_CORE);
    if (!window->context) /* Any context lets the renderer say which version there is. */
        window->context = create_context(window->handle, 2, 1, 0);
    if (!window->context)
        return fail_in_sdl(error, "Vela needs OpenGL 4.5, but found no version at all");
    if (!desc->headless) {
        SDL_GL_SetSwapInterval(desc->no_vsync ? 0 : 1);
        measure(window);
    }
    return true;
}

void vela_window_close(vela_window *window)
{
    if (window->context)
        SDL_GL_DeleteContext(window->context);
    if (window->handle)
        SDL_DestroyWindow(window->handle);
    if (window->has_video)
        SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

bool vela_window_make_current(vela_window *window, vela_error *error)
{
    return SDL_GL_MakeCurrent(window->handle, window->context) == 0 ||
           fail_in_sdl(error, "cannot use the OpenGL context");
}

void *vela_window_load_function(const char *name)
{
    return SDL_GL_GetProcAddress(name);
}

void vela_window_resize(vela_window *window, uint32_t width, uint32_t height)
{
    if (window->headless) {
        window->width = width;
        window->height = height;
    } else {
        SDL_SetWindowSize(window->handle, (int)width, (int)height);
    }
}

/* SDL gives positions in points, of which a high-DPI window has fewer than pixels. */
static void take_motion(vela_window *window, const SDL_MouseMotionEvent *event)
{
    float scale = window->pixel_scale;
    vela_input_inject_motion(&window->input,
                             (vela_vec2){scale * (float)event->x, scale * (float)event->y},
                             (vela_vec2){scale * (float)event->xrel, scale * (float)event->yrel});
}

static void take_event(vela_window *window, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_WINDOWEVENT:
        window->close_requested |= event->window.event == SDL_WINDOWEVENT_CLOSE;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        vela_input_inject_key(&window->input, (vela_key)event->key.keysym.scancode,
                              event->key.state == SDL_PRESSED);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        vela_input_inject_button(&window->input, event->button.button - SDL_BUTTON_LEFT,
                                 event->button.state == SDL_PRESSED);
        break;
    case SDL_MOUSEMOTION:
        take_motion(window, &event->motion);
        break;
    case SDL_MOUSEWHEEL:
        vela_input_inject_wheel(&window->input,
                                (vela_vec2){event->wheel.preciseX, event->wheel.preciseY});
        break;
    default:
        break;
    }
}

/* The process has one queue, so each event goes to the window that it names, whoever polls. Every
 * event that take_event knows has that id in the same place. */
static void route(const SDL_Event *event)
{
    SDL_Window *handle = SDL_GetWindowFromID(event->window.windowID);
    vela_window *owner = handle ? SDL_GetWindowData(handle, OWNER_KEY) : NULL;
    if (owner)
        take_event(owner, event);
}

void vela_window_poll(vela_window *window)
{
    if (!window->headless) {
        for (SDL_Event event; SDL_PollEvent(&event);)
            route(&event);
        measure(window);
    }
    vela_input_advance(&window->input);
}

void vela_window_present(vela_window *window)
{
    /* A swap need not wait for the display while nothing shows, and the loop would spin. */
    if (window->hidden)
        SDL_Delay(16);
    else
        SDL_GL_SwapWindow(window->handle);
}
