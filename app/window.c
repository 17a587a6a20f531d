#include "app/window.h"

#include <SDL.h>
#include <math.h>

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
    /* Or a composition comes in pieces of 32 bytes. */
    SDL_SetHintWithPriority(SDL_HINT_IME_SUPPORT_EXTENDED_TEXT, "1", SDL_HINT_DEFAULT);
    if (window->headless)
        SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    window->has_video = SDL_InitSubSystem(SDL_INIT_VIDEO) == 0;
    if (window->headless)
        SDL_ResetHint(SDL_HINT_VIDEODRIVER);
    if (!window->has_video)
        return fail_in_sdl(error, "cannot start SDL's video");
    if (first)
        SDL_StopTextInput();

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
    window->allocator = desc->allocator;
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
        vela_gamepads_open(&window->gamepads, &window->input, &desc->logger);
    }
    return vela_window_set_fullscreen(window, desc->fullscreen, error);
}

void vela_window_close(vela_window *window)
{
    vela_window_stop_text_input(window);
    vela_window_capture_mouse(window, false, NULL);
    vela_gamepads_close(&window->gamepads);
    vela_free(&window->allocator, window->clipboard);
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

bool vela_window_set_fullscreen(vela_window *window, bool fullscreen, vela_error *error)
{
    if (!window->headless &&
        SDL_SetWindowFullscreen(window->handle, fullscreen ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0))
        return fail_in_sdl(error, "cannot change to or from full screen");
    window->fullscreen = fullscreen;
    return true;
}

/* SDL lets the pointer go while no window has the focus, and takes it again after. */
bool vela_window_capture_mouse(vela_window *window, bool captured, vela_error *error)
{
    if (captured != window->mouse_captured && !window->headless && !window->input.is_deaf &&
        SDL_SetRelativeMouseMode(captured))
        return fail_in_sdl(error, "cannot capture the mouse");
    window->mouse_captured = captured;
    return true;
}

/* SDL gives positions in points, of which a high-DPI window has fewer than pixels. */
static void take_motion(vela_window *window, const SDL_MouseMotionEvent *event)
{
    float scale = window->pixel_scale;
    vela_input_inject_motion(&window->input,
                             (vela_vec2){scale * (float)event->x, scale * (float)event->y},
                             (vela_vec2){scale * (float)event->xrel, scale * (float)event->yrel});
}

/* A layout without Latin letters has its shortcuts where the US one does. */
static void take_key(vela_input *input, const SDL_KeyboardEvent *event)
{
    SDL_Keycode symbol = event->keysym.sym;
    vela_key key = (vela_key)event->keysym.scancode;
    bool down = event->state == SDL_PRESSED;
    if (symbol > SDLK_DELETE)
        vela_input_inject_key(input, key, down);
    else
        vela_input_take_key(input, key, down, (char)(symbol >= 'a' && symbol <= 'z' ? symbol : 0));
}

static void take_event(vela_window *window, const SDL_Event *event)
{
    switch (event->type) {
    case SDL_WINDOWEVENT:
        window->close_requested |= event->window.event == SDL_WINDOWEVENT_CLOSE;
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        take_key(&window->input, &event->key);
        break;
    case SDL_TEXTINPUT:
        vela_input_inject_text(&window->input, event->text.text);
        break;
    case SDL_TEXTEDITING:
        vela_input_inject_composition(&window->input, event->edit.text,
                                      (uint32_t)VELA_MAX(event->edit.start, 0));
        break;
    case SDL_TEXTEDITING_EXT:
        vela_input_inject_composition(&window->input, event->editExt.text,
                                      (uint32_t)VELA_MAX(event->editExt.start, 0));
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        vela_input_inject_mouse_button(&window->input, event->button.button - SDL_BUTTON_LEFT,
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
    if (event->type == SDL_TEXTEDITING_EXT)
        SDL_free(event->editExt.text);
}

void vela_window_poll(vela_window *window)
{
    if (!window->headless) {
        for (SDL_Event event; !vela_input_is_crowded(&window->input) && SDL_PollEvent(&event);)
            route(&event);
        vela_gamepads_poll(&window->gamepads);
        measure(window);
    }
}

void vela_window_present(vela_window *window)
{
    /* A swap need not wait for the display while nothing shows, and the loop would spin. */
    if (window->hidden)
        SDL_Delay(16);
    else
        SDL_GL_SwapWindow(window->handle);
}

static int to_points(const vela_window *window, float pixels)
{
    return (int)fminf(fmaxf(pixels / window->pixel_scale, 0), VELA_MAX_PICTURE_SIDE);
}

void vela_window_start_text_input(vela_window *window, vela_vec2 caret, float height)
{
    if (window->headless)
        return;
    if (!window->typing)
        SDL_StartTextInput();
    window->typing = true;
    SDL_SetTextInputRect(&(SDL_Rect){to_points(window, caret.x), to_points(window, caret.y), 1,
                                     to_points(window, height)});
}

void vela_window_stop_text_input(vela_window *window)
{
    if (window->typing)
        SDL_StopTextInput();
    window->typing = false;
}

static bool keep_clipboard(vela_window *window, const char *text, vela_error *error)
{
    char *copy = vela_copy_string(&window->allocator, text);
    if (!copy)
        return vela_fail_memory(error);
    vela_free(&window->allocator, window->clipboard);
    window->clipboard = copy;
    return true;
}

const char *vela_window_clipboard(vela_window *window, vela_error *error)
{
    if (window->headless)
        return window->clipboard ? window->clipboard : "";
    char *text = SDL_GetClipboardText();
    bool kept = text ? keep_clipboard(window, text, error) : vela_fail_memory(error);
    SDL_free(text);
    return kept ? window->clipboard : NULL;
}

bool vela_window_set_clipboard(vela_window *window, const char *text, vela_error *error)
{
    if (window->headless)
        return keep_clipboard(window, text, error);
    return SDL_SetClipboardText(text) == 0 || fail_in_sdl(error, "cannot set the clipboard");
}
