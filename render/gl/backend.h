/* The OpenGL back end, as the rest of the renderer sees it. Only for the thread with the context.
 */
#ifndef VELA_RENDER_GL_BACKEND_H
#define VELA_RENDER_GL_BACKEND_H

#include <vela/graphviz.h>

#include "render/cull/culler.h"
#include "render/executor/executors.h"
#include "render/frame/lights.h"
#include "render/particles/swarm.h"
#include "render/run/render_graph.h"
#include "render/shadow/shadows.h"
#include "render/view/shots.h"
#include "render/view/sky_source.h"

typedef struct vela_gl vela_gl;

typedef struct vela_gl_limits {
    uint32_t texture_size, samples;
    size_t storage_bytes; /* Of one buffer that a shader reads. */
    uint32_t groups;      /* Of threads, in a row of one dispatch. */
    bool counts_draws;    /* It can take the number of a call's commands from a buffer. */
} vela_gl_limits;

/* All that one camera draws. */
typedef struct vela_gl_frame {
    vela_jobs *jobs;
    const vela_shot *shot;
    const vela_view *view; /* The shot's, as is the next. */
    const vela_viewpoint *viewpoint;
    const vela_lights *lights;
    const vela_shadows *shadows;
    const vela_visible *visible;
    const vela_queues *queues;
    const vela_swarm *swarm;
    const vela_render_graph *graph;
    uint32_t camera;
    /* The catalog's textures that the camera draws to, or zero. */
    uint32_t target_records[VELA_TEXTURE_FORM_COUNT];
    uint64_t features;      /* Those of the view. */
    vela_objects *objects;  /* What it and its catalog have changed is uploaded, and forgotten. */
    struct vela_flat *flat; /* May be NULL. */
    const vela_menu *menu;  /* NULL unless the GPU culls. */
    bool occludes;
} vela_gl_frame;

vela_gl *vela_gl_create(const vela_renderer_desc *desc, vela_error *error);
void vela_gl_destroy(vela_gl *gl);
vela_gl_limits vela_gl_device_limits(const vela_gl *gl);
vela_device_facts vela_gl_device_facts(const vela_gl *gl);

void vela_gl_finish(vela_gl *gl);

/* The back end owns it. */
vela_shading *vela_gl_shading(const vela_gl *gl);
void vela_gl_count_programs(const vela_gl *gl, vela_render_statistics *statistics);
/* Draws the richest shader graph that has been compiled. */
bool vela_gl_show_shader(const vela_gl *gl, vela_graph_viewer viewer, vela_error *error);

/* Once a frame: what the objects and their catalog have changed. */
bool vela_gl_upload_scene(vela_gl *gl, const vela_gl_frame *frame, vela_error *error);
/* And the sky, which is made again only if it has changed. With no `source` it is not needed. */
bool vela_gl_update_sky(vela_gl *gl, const vela_gl_frame *frame, const vela_view *view,
                        const vela_sky_source *source, vela_error *error);
/* For each camera: what it sees, and the values that programs read. */
bool vela_gl_upload_visible(vela_gl *gl, const vela_gl_frame *frame, vela_error *error);
bool vela_gl_upload_view(vela_gl *gl, const vela_gl_frame *frame, vela_error *error);

/* For a frame that the GPU has culled, and then for any that it has since finished. */
bool vela_gl_send_totals(vela_gl *gl, vela_error *error);
void vela_gl_receive_totals(vela_gl *gl, vela_culler *culler);
/* As vela_renderer_pass_times, after `count` others. */
uint32_t vela_gl_culling_times(vela_gl *gl, vela_pass_time *times, uint32_t count,
                               uint32_t capacity);

/* Makes this the pipeline that programs, new or reloaded, must suit. It is borrowed. While it is
 * on trial, no reloaded program is taken or rejected for its sake. */
void vela_gl_set_pipeline(vela_gl *gl, const vela_pipeline *pipeline, bool on_trial);
/* Checks that a pass's program, if it has one, compiles and uses only what the pass gives it. */
bool vela_gl_check_program(vela_gl *gl, const vela_pass_desc *pass, uint64_t features,
                           vela_error *error);
/* Makes the resources and framebuffers of a flow of the render graph. */
bool vela_gl_realize_flow(vela_gl *gl, const vela_render_graph *graph, vela_vertex flow,
                          vela_error *error);
bool vela_gl_run_flow(vela_gl *gl, const vela_gl_frame *frame, vela_vertex flow, vela_error *error);
void vela_gl_poll_timer(vela_gl *gl, vela_pass_timer *timer);
void vela_gl_release_step(void *gl, const vela_bound_step *step);

/* Takes the picture of a camera other than the first to the first's, or to its target. */
bool vela_gl_deliver(vela_gl *gl, const vela_gl_frame *frame, vela_error *error);
/* For a picture that no camera fills. */
void vela_gl_clear_picture(vela_gl *gl, const vela_gl_frame *frame);

/* Does nothing if it has its object already. */
bool vela_gl_make_resource(vela_gl *gl, vela_resource *resource, vela_error *error);
void vela_gl_release_resource(void *gl, const vela_resource *resource);
bool vela_gl_object_fits(const vela_gl *gl, uint32_t name, const vela_resource *resource);
/* Makes what shaders wrote to it visible. */
void vela_gl_settle(vela_gl *gl, vela_resource *resource);
void vela_gl_make_mipmaps(vela_gl *gl, vela_resource *resource);

/* Where the first texel of a copy goes, and where the last ends. */
typedef struct vela_gl_corners {
    int x0, y0, x1, y1;
} vela_gl_corners;

/* A resource with no object is the window. */
void vela_gl_blit(vela_gl *gl, const vela_resource *from, const vela_resource *to,
                  vela_gl_corners corners);
/* As vela_renderer_read_resource, and as vela_renderer_read_pixels. */
bool vela_gl_read_resource(vela_gl *gl, vela_resource *resource, void *bytes, size_t size,
                           vela_error *error);
/* Unless it is `transparent`, the alpha that programs left is ignored, as a window ignores it. */
bool vela_gl_read_picture(vela_gl *gl, const vela_resource *picture, bool transparent, void *pixels,
                          size_t size, vela_error *error);

#endif
