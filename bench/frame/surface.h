/* What a peer draws on: an OpenGL context with no window, and an sRGB framebuffer. */
#ifndef VELA_BENCH_FRAME_SURFACE_H
#define VELA_BENCH_FRAME_SURFACE_H

#define GL_GLEXT_PROTOTYPES
#include <GL/gl.h>

#include "bench/frame/workload.h"

VELA_BEGIN_DECLARATIONS

typedef struct frame_surface {
    struct SDL_Window *window;
    void *context;
    GLuint framebuffer;
} frame_surface;

/* Leaves the context current and the framebuffer bound, or exits. */
frame_surface frame_surface_open(bool core_profile);
void frame_surface_close(const frame_surface *surface);
void frame_surface_use(const frame_surface *surface);
/* Lets another thread use it. */
void frame_surface_release(const frame_surface *surface);
/* Top row first. */
void frame_surface_read(const frame_surface *surface, uint8_t *rgba);

VELA_END_DECLARATIONS

#endif
