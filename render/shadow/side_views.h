/* Render queues as they are seen from elsewhere than the camera, each into a tile of an attachment.
 *
 * A side view says only what is to be culled against and drawn with. The lists of draws are made
 * from that: here on the pool, as ranges of indirect commands, for all that the GPU does not cull.
 */
#ifndef VELA_RENDER_SIDE_VIEWS_H
#define VELA_RENDER_SIDE_VIEWS_H

#include "render/frame/queues.h"
#include "render/shadow/survey.h"

typedef struct vela_side_view {
    vela_mat4 projection; /* To clip space from world space less the camera's eye. */
    vela_vec3 back;
    vela_frustum frustum, hull; /* An object must reach into both. */
    vela_sieve sieve;
    vela_box bounds;  /* Of all that matters to it, or empty for all the views of a source. */
    float x, y, side; /* Of its tile, as fractions of the attachment. */
    vela_vec4 trim;   /* Texels that need no drawing at its left, bottom, right and top. */
    vela_range calls;
} vela_side_view;

/* A zeroed one is empty. */
typedef struct vela_side_views {
    VELA_ARRAY(vela_side_view) views;
    vela_range sources[VELA_FROM_COUNT]; /* The views of each vela_pass_source. */
    VELA_ARRAY(vela_instance) instances;
    VELA_ARRAY(vela_draw_command) commands;
    VELA_ARRAY(vela_draw_call) calls;
    uint32_t object_count;
    uint64_t triangle_count;
    vela_shortlist shortlist;
    vela_page_survey survey; /* Of what the views are fitted to. */
} vela_side_views;

/* What lists are made with. What `visible` and `queues` held is lost. */
typedef struct vela_side_work {
    vela_visible *visible;
    vela_queues *queues;
    const vela_objects *objects;
    const vela_viewpoint *camera;
    vela_jobs *jobs;
    bool culls;
} vela_side_work;

void vela_side_views_clear(vela_side_views *side);
/* Lists the draws of a source's views, for the queues at or below `top`, or all if it is null. */
bool vela_side_views_fill(vela_side_views *side, vela_pass_source source, vela_vertex top,
                          const vela_side_work *work, vela_error *error);
void vela_side_views_free(const vela_allocator *allocator, vela_side_views *side);

#endif
