/* Draws a scene with OpenGL 4.5. All of it belongs to the thread whose context is current. */
#ifndef VELA_RENDER_H
#define VELA_RENDER_H

#include <vela/scene.h>
#include <vela/task_graph.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_renderer vela_renderer;

typedef struct vela_renderer_desc {
    vela_scene *scene;                        /* Borrowed, as are its assets. */
    void *(*load_function)(const char *name); /* Such as SDL_GL_GetProcAddress. */
    vela_allocator allocator;
    vela_logger logger;
} vela_renderer_desc;

/* How one frame is drawn. Zero gives the default for each field but the size. */
typedef struct vela_view {
    uint32_t width, height;
    vela_node camera; /* A node with a camera component. */
    bool no_sky;      /* A transparent background, still lit by the sky. */
    bool present;     /* Also copy the picture to the window's framebuffer. */
} vela_view;

typedef struct vela_render_statistics {
    uint32_t objects, visible_objects, draw_calls;
    uint64_t triangles;
} vela_render_statistics;

/* The caller owns it. Fails, saying what was found, without OpenGL 4.5. */
vela_renderer *vela_renderer_create(const vela_renderer_desc *desc, vela_error *error);
void vela_renderer_destroy(vela_renderer *renderer);

/* Adds a frame's tasks (cull, sort, submit) after `after`, by which the scene must have been
 * updated. `view` is read when the first of them runs. Returns the last task. */
vela_task vela_renderer_schedule(vela_renderer *renderer, vela_task_graph *tasks, vela_task after,
                                 const vela_view *view, vela_error *error);

/* Waits until the GPU has finished all that was submitted. */
void vela_renderer_finish(vela_renderer *renderer);
/* Copies the last picture: sRGB RGBA8, top row first, alpha not premultiplied. */
bool vela_renderer_read_pixels(vela_renderer *renderer, void *pixels, size_t size,
                               vela_error *error);
vela_render_statistics vela_renderer_statistics(const vela_renderer *renderer);

VELA_END_DECLARATIONS

#endif
