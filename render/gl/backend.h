/* The OpenGL back end, as the rest of the renderer sees it. Only for the thread with the context.
 */
#ifndef VELA_RENDER_GL_BACKEND_H
#define VELA_RENDER_GL_BACKEND_H

#include "render/executor/executors.h"
#include "render/frame/lights.h"
#include "render/frame/queues.h"
#include "render/plan/plan.h"

typedef struct vela_gl vela_gl;

typedef struct vela_gl_limits {
    uint32_t texture_size, samples;
    size_t storage_bytes; /* Of one buffer that a shader reads. */
} vela_gl_limits;

/* All that one frame draws. */
typedef struct vela_gl_frame {
    vela_jobs *jobs;
    const vela_view *view; /* With no defaults left in it. */
    const vela_viewpoint *viewpoint;
    const vela_lights *lights;
    const vela_visible *visible;
    const vela_queues *queues;
    const vela_plan *plan;
    uint32_t plan_number;  /* Changes when the plan does. */
    uint32_t features;     /* Those of the view. */
    vela_objects *objects; /* What it and its catalog have changed is uploaded, and forgotten. */
} vela_gl_frame;

vela_gl *vela_gl_create(const vela_renderer_desc *desc, vela_error *error);
void vela_gl_destroy(vela_gl *gl);
vela_gl_limits vela_gl_device_limits(const vela_gl *gl);
vela_device_facts vela_gl_device_facts(const vela_gl *gl);

bool vela_gl_draw(vela_gl *gl, const vela_gl_frame *frame, vela_error *error);
void vela_gl_finish(vela_gl *gl);
/* Copies a target of the last frame as RGBA8, top row first. */
bool vela_gl_read_target(vela_gl *gl, uint32_t target, void *pixels, size_t size,
                         vela_error *error);

#endif
