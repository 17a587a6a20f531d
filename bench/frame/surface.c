#include "bench/frame/surface.h"

#include <SDL.h>

#include "bench/harness/harness.h"

static void require_of_sdl(bool ok)
{
    if (!ok) {
        vela_error error;
        bench_require(vela_error_set(&error, VELA_ERROR_UNSUPPORTED, "%s", SDL_GetError()), &error);
    }
}

static void attach(GLuint framebuffer, GLenum attachment, GLenum format)
{
    GLuint buffer;
    glCreateRenderbuffers(1, &buffer);
    glNamedRenderbufferStorage(buffer, format, FRAME_WIDTH, FRAME_HEIGHT);
    glNamedFramebufferRenderbuffer(framebuffer, attachment, GL_RENDERBUFFER, buffer);
}

frame_surface frame_surface_open(bool core_profile)
{
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHintWithPriority(SDL_HINT_VIDEODRIVER, "offscreen", SDL_HINT_OVERRIDE);
    require_of_sdl(SDL_InitSubSystem(SDL_INIT_VIDEO) == 0);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 4);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 5);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, core_profile
                                                         ? SDL_GL_CONTEXT_PROFILE_CORE
                                                         : SDL_GL_CONTEXT_PROFILE_COMPATIBILITY);
    frame_surface surface = {SDL_CreateWindow("", 0, 0, 1, 1, SDL_WINDOW_OPENGL)};
    require_of_sdl(surface.window);
    surface.context = SDL_GL_CreateContext(surface.window);
    require_of_sdl(surface.context);

    glCreateFramebuffers(1, &surface.framebuffer);
    attach(surface.framebuffer, GL_COLOR_ATTACHMENT0, GL_SRGB8_ALPHA8);
    attach(surface.framebuffer, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT24);
    glBindFramebuffer(GL_FRAMEBUFFER, surface.framebuffer);
    glEnable(GL_FRAMEBUFFER_SRGB);
    glViewport(0, 0, FRAME_WIDTH, FRAME_HEIGHT);
    return surface;
}

void frame_surface_close(const frame_surface *surface)
{
    SDL_GL_DeleteContext(surface->context);
    SDL_DestroyWindow(surface->window);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
}

void frame_surface_use(const frame_surface *surface)
{
    require_of_sdl(SDL_GL_MakeCurrent(surface->window, surface->context) == 0);
}

void frame_surface_release(const frame_surface *surface)
{
    require_of_sdl(SDL_GL_MakeCurrent(surface->window, NULL) == 0);
}

void frame_surface_read(const frame_surface *surface, uint8_t *rgba)
{
    glBindFramebuffer(GL_READ_FRAMEBUFFER, surface->framebuffer);
    for (int row = 0; row < FRAME_HEIGHT; row++)
        glReadPixels(0, FRAME_HEIGHT - 1 - row, FRAME_WIDTH, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     rgba + (size_t)row * FRAME_WIDTH * 4);
}
