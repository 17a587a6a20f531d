/* The inside of a renderer, for the files that make up its public functions. */
#ifndef VELA_RENDER_RENDERER_H
#define VELA_RENDER_RENDERER_H

#include <vela/graphviz.h>

#include "render/detail/levels.h"
#include "render/executor/hardware.h"
#include "render/gl/backend.h"
#include "render/run/events.h"

#define VELA_NO_CAMERA UINT32_MAX
#include "render/terrain/terrain.h"

/* A pipeline that has passed every check, and its plans for the conditions met so far. */
typedef struct vela_live_pipeline {
    vela_pipeline declared;
    VELA_ARRAY(vela_plan) plans;
    vela_asset asset; /* Null if it is built in. */
    uint64_t revision;
    /* If that revision was refused: hashes of why, and of its programs' revisions at the time. */
    uint64_t refusal, refused_programs;
    VELA_ARRAY(uint64_t) done_once; /* A hash of each such flow, as it was when it ran. */
} vela_live_pipeline;

/* One of the things that a frame does between its beginning and its end. */
typedef struct vela_chore {
    vela_renderer *renderer;
    bool (*run)(vela_renderer *renderer, const struct vela_chore *chore, vela_error *error);
    bool on_caller;
    uint32_t camera, flow; /* `flow` is a place among the pipeline's entries. */
    char name[VELA_LONGEST_NAME + 16];
} vela_chore;

typedef VELA_ARRAY(vela_chore) vela_chores;

struct vela_renderer {
    vela_allocator allocator;
    vela_logger logger;
    vela_scene *scene;
    vela_query *camera_query, *light_query;
    vela_hardware hardware;
    vela_catalog catalog;
    vela_level_orders level_orders;
    vela_terrain_drawing terrains;
    vela_objects objects;
    vela_visible visible;
    vela_queues queues;
    vela_swarm swarm;
    vela_culler culler;
    vela_lights lights;
    vela_shadows shadows;
    vela_live_pipeline pipeline;
    vela_resources resources;
    vela_render_graph graph;
    vela_events events;
    vela_gl *gl;
    struct vela_flat *flat; /* NULL until something flat is drawn. */
    bool has_drawn, software;
    uint64_t transmission_revision; /* Of the catalog, when it was last searched for that. */

    /* Of the frame in hand, or else the last. */
    vela_jobs *jobs;
    const vela_view *requested_view;
    vela_view view;
    vela_view latest_view; /* Or, once one is scheduled, of the next. Canvases take its size. */
    vela_shots shots;
    vela_sky_source sky;
    uint32_t camera_in_hand;   /* Whose values the GPU has, or VELA_NO_CAMERA. */
    uint32_t scene_conditions; /* Those that its lights and surfaces make true. */
    vela_render_statistics statistics;
    vela_chores scheduled, needed; /* They differ if the frame's update changed the pipeline. */
    bool as_scheduled, drawing;
    vela_vertex picture; /* Of the resource graph; null if the frame failed. */
};

/* run/pipelines.c */

/* Takes up a new version of the pipeline's file, or else logs what is wrong with it. */
void vela_renderer_follow_reload(vela_renderer *renderer);
/* Makes the render graph fit the pipeline, the view and its cameras. */
bool vela_renderer_bind(vela_renderer *renderer, vela_error *error);
/* The same for what runs outside a frame, and may come before the first. */
bool vela_renderer_bind_for(vela_renderer *renderer, const vela_pass_entry *flow,
                            vela_error *error);
bool vela_renderer_show_plan(const vela_renderer *renderer, vela_graph_viewer viewer,
                             vela_error *error);
void vela_renderer_free_pipeline(vela_renderer *renderer);
bool vela_renderer_require_idle(const vela_renderer *renderer, vela_error *error);

/* run/exchange.c */

/* A persistent resource that is a single colour texture of a fixed size, made if it is not there
 * yet; valid until another is. */
vela_resource *vela_renderer_plain_texture(vela_renderer *renderer, const char *name,
                                           vela_error *error);

#endif
