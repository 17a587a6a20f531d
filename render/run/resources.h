/* The resource graph: the textures and buffers that render graphs work on, and their state, which
 * carries over from one flow, camera and frame to the next. No OpenGL: the back end makes the
 * object of each resource that has none, and is called to free it.
 *
 *     /transient/NAME    shared by all whose times do not overlap, and named after the first
 *     /persistent/NAME   one for each camera, if it has the camera's size
 *     /imported/NAME */
#ifndef VELA_RENDER_RESOURCES_H
#define VELA_RENDER_RESOURCES_H

#include <vela/graphviz.h>

#include "render/plan/plan.h"

/* The value of both kinds of vertex: texture and buffer. */
typedef struct vela_resource {
    vela_resource_desc shape; /* With a size in texels, and no name. */
    uint32_t samples, camera;
    uint32_t gl_name;
    uint32_t serial;  /* No other has had it. */
    uint32_t claim;   /* The last that took it, if it is transient. */
    uint64_t writes;  /* How many passes have written it. */
    bool unsettled;   /* A shader wrote it, and no barrier has made that visible to all. */
    vela_asset shown; /* The texture asset that stands for it in materials. */
} vela_resource;

typedef struct vela_resources {
    vela_graph *graph;
    vela_component texture_kind, buffer_kind;
    vela_vertex folders[VELA_IMPORTED + 1];
    uint32_t serial, claim;
    bool any_shown;
    void (*release)(void *user, const vela_resource *resource);
    void *user;
} vela_resources;

/* Whose resources are wanted. */
typedef struct vela_claimant {
    uint32_t camera, width, height, samples;
} vela_claimant;

/* `resources` has its `release`, must not move, and is to be freed even if this fails. */
bool vela_resources_start(vela_resources *resources, vela_allocator allocator, vela_error *error);
void vela_resources_free(vela_resources *resources);

/* Finds or adds a resource. A transient one is given out once until `claim` is next raised. */
vela_vertex vela_resources_take(vela_resources *resources, const vela_resource_desc *desc,
                                vela_claimant claimant, vela_error *error);
/* Frees the transient ones that no claim from `first_claim` on took, and the others that the
 * pipeline no longer declares or whose camera is gone. */
void vela_resources_sweep(vela_resources *resources, const vela_pipeline *pipeline,
                          uint32_t first_claim, uint32_t camera_count);

/* NULL for a null vertex. Valid until a resource is added or freed. */
vela_resource *vela_resource_at(const vela_resources *resources, vela_vertex vertex);
/* The OpenGL name of the resource that a texture asset stands for, or zero. */
uint32_t vela_resources_shown_by(const vela_resources *resources, vela_asset asset);
bool vela_resources_show(const vela_resources *resources, vela_graph_viewer viewer,
                         vela_error *error);

#endif
