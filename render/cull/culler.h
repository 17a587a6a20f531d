/* Decides, frame by frame, whether the GPU culls, and whether it looks for what is hidden. */
#ifndef VELA_RENDER_CULLER_H
#define VELA_RENDER_CULLER_H

#include "render/cull/menu.h"
#include "render/run/render_graph.h"

/* What the GPU counted in one frame. As in tables.glsl. */
typedef struct vela_cull_totals {
    uint32_t objects, casters, hidden_objects, unused;
    uint64_t triangles, hidden_triangles, shadow_triangles;
} vela_cull_totals;

/* A zeroed one is idle. */
typedef struct vela_culler {
    vela_menu menu;
    uint64_t weighed_revision, weight; /* Of clusters and triangles, as so many objects. */
    vela_cull_totals totals;           /* The latest to come back. */
    uint32_t rest;                     /* Frames until occlusion is worth another try. */
    bool occludes;                     /* In this frame. */
} vela_culler;

typedef struct vela_cull_device {
    bool able, suited;
} vela_cull_device;

/* Once the objects are gathered. Their roster is then active if the GPU is to cull them. */
bool vela_culler_follow(vela_culler *culler, vela_objects *objects, vela_queues *queues,
                        const vela_view *view, vela_cull_device device, vela_error *error);
/* Takes the totals of an earlier frame. */
void vela_culler_learn(vela_culler *culler, const vela_cull_totals *totals, bool occluded);

/* Whether what is hidden in the first of a camera's passes to draw the menu is hidden in all. */
bool vela_passes_allow_occlusion(const vela_render_graph *graph, uint32_t camera);

#endif
