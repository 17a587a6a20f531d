/* The render graph: plans bound to cameras, queues and resources. No OpenGL.
 *
 * Cameras own flows, and flows own steps in the order that they run. An edge joins each step to
 * what it uses, with the port as its kind. The first camera also owns the flows that run for
 * no camera. The graph lasts until a plan or a size changes. */
#ifndef VELA_RENDER_RENDER_GRAPH_H
#define VELA_RENDER_RENDER_GRAPH_H

#include <vela/graphviz.h>

#include "render/frame/queues.h"
#include "render/run/resources.h"

enum {
    VELA_TIMER_DEPTH = 4, /* Frames that the GPU may fall behind without a time being missed. */
};

typedef struct vela_pass_timer {
    uint32_t queries[VELA_TIMER_DEPTH][2], begun, ended;
    double seconds;
} vela_pass_timer;

typedef struct vela_bound_step {
    const vela_step *step;
    const vela_plan *plan;
    /* The back end's. */
    uint32_t framebuffer;
    bool shares_framebuffer; /* With the step before. */
    vela_pass_timer timer;
} vela_bound_step;

/* What a step's edges lead to. */
typedef struct vela_step_links {
    vela_resource *resources[VELA_PORT_COUNT];
    vela_vertex queue; /* Of the render queue graph. */
} vela_step_links;

/* Each has a plan of its own, as their settings differ. */
typedef struct vela_bound_camera {
    const vela_plan *plan;
    vela_claimant size;
    bool blank; /* It only holds the picture, and has none of the flows that run for a camera. */
    vela_vertex vertex;
    vela_vertex picture; /* Of the resource graph. */
} vela_bound_camera;

typedef struct vela_render_graph {
    vela_allocator allocator;
    vela_graph *graph;
    vela_component step_kind, resource_kind, queue_kind;
    vela_resources *resources;
    const vela_queues *queues;
    void (*release)(void *user, const vela_bound_step *step);
    void *user;

    VELA_ARRAY(vela_bound_camera) cameras;
    bool realized; /* The back end has made all that a frame needs. */
} vela_render_graph;

/* `graph` has its `resources`, `queues` and `release`, must not move, and is to be freed even if
 * this fails. */
bool vela_render_graph_start(vela_render_graph *graph, vela_allocator allocator, vela_error *error);
void vela_render_graph_clear(vela_render_graph *graph);
void vela_render_graph_free(vela_render_graph *graph);

/* Takes the first three fields. After a failure the graph is to be cleared. */
bool vela_render_graph_add_camera(vela_render_graph *graph, vela_bound_camera camera,
                                  vela_error *error);
/* Binds the cameras that were added, and frees the resources that they do not need. */
bool vela_render_graph_bind(vela_render_graph *graph, vela_error *error);

/* Null if none of its passes run. */
vela_vertex vela_render_graph_flow(const vela_render_graph *graph, uint32_t camera,
                                   const vela_pass_entry *flow);
/* NULL for a vertex that is not a step. */
vela_bound_step *vela_render_graph_step(const vela_render_graph *graph, vela_vertex vertex);
vela_step_links vela_render_graph_links(const vela_render_graph *graph, vela_vertex step);
bool vela_render_graph_show(const vela_render_graph *graph, vela_graph_viewer viewer,
                            vela_error *error);

#endif
