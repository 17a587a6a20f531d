/* Culling on the GPU: the buffers that mirror a roster and its menu, and the lists of draws that
 * compute shaders make from them. */
#ifndef VELA_RENDER_GL_CULL_H
#define VELA_RENDER_GL_CULL_H

#include "render/gl/backend.h"
#include "render/gl/buffer/buffers.h"

typedef struct vela_gl_step vela_gl_step;

enum {
    VELA_GL_CULL_GROUP = 256, /* Threads. */
    VELA_GL_PYRAMID_LEVELS = 16,
    VELA_GL_TOTALS_IN_FLIGHT = 4,
};

/* These four are as in tables.glsl. */

typedef enum vela_gl_phase {
    VELA_GL_WHOLE,
    VELA_GL_EARLY,
    VELA_GL_LATE,
    VELA_GL_SIDE,
} vela_gl_phase;

typedef struct vela_gl_record {
    vela_vec3 center;
    uint32_t bucket;
    vela_vec3 half_size;
    uint32_t layers; /* None if it is never to be drawn. */
    uint32_t material;
    union {
        struct {
            float scale;
            uint32_t owner; /* The top bit says that it has bounds of its own. */
        };
        vela_range indices; /* Of a member of a chunk. */
    };
    uint32_t object;
} vela_gl_record;

typedef struct vela_gl_sight {
    vela_frustum frustum, hull;
    vela_sieve sieve;
} vela_gl_sight;

typedef struct vela_gl_round {
    vela_mat4 projection;
    vela_vec3 eye;
    float gauge_constant;
    vela_vec3 back;
    float gauge_slope;
    uint32_t layers, phase, culls, kind_count;
    uint32_t seat_count, seat_groups, entry_count, entry_groups;
    uint32_t span_count, call_count, instance_room, entry_marks;
    uint32_t picture_size[2], pyramid_levels, grouping;
    uint32_t pyramid_starts[VELA_GL_PYRAMID_LEVELS];
    vela_vec3 ahead;
    float corner_cosine;
    uint32_t aliased, unused[3];
    vela_gl_sight sights[VELA_MOST_SHADOW_MAPS];
} vela_gl_round;

typedef enum vela_gl_list_name {
    VELA_GL_FIRST_LIST, /* All that a camera sees, or else its early phase. */
    VELA_GL_LATE_LIST,
    VELA_GL_SIDE_LIST,
    VELA_GL_LIST_COUNT,
} vela_gl_list_name;

typedef enum vela_gl_cull_timer {
    VELA_GL_TIMERS_OF_LIST = 3,
    VELA_GL_PYRAMID_TIMER = VELA_GL_TIMERS_OF_LIST * VELA_GL_LIST_COUNT,
    VELA_GL_SCATTER_TIMER,
    VELA_GL_CULL_TIMER_COUNT,
} vela_gl_cull_timer;

/* The draws of some views, one after another. */
typedef struct vela_gl_list {
    vela_gl_buffer round, instances, commands, counters;
    vela_range views; /* None if it is not to be drawn. */
    vela_grouping grouping;
} vela_gl_list;

typedef struct vela_gl_history {
    vela_gl_buffer objects, clusters;
} vela_gl_history;

typedef struct vela_gl_culling {
    uint64_t menu_revision;
    vela_gl_round round; /* Of the camera in hand. */
    vela_gl_list lists[VELA_GL_LIST_COUNT];
    VELA_ARRAY(vela_gl_history) histories; /* By camera. */
    uint32_t camera;
    bool sees_any, late_pending;

    /* A ring of vela_cull_totals in mapped memory. */
    GLuint report_buffer;
    const vela_cull_totals *reports;
    GLsync written[VELA_GL_TOTALS_IN_FLIGHT];
    bool occluded[VELA_GL_TOTALS_IN_FLIGHT], has_occluded;
    uint32_t sent, received;

    vela_pass_timer timers[VELA_GL_CULL_TIMER_COUNT];
    uint32_t used_timers; /* A bit for each whose step has run in this frame. */
} vela_gl_culling;

/* tables.c */

/* Uploads what has changed of the seats and the menu, and starts the frame's totals. */
bool vela_gl_upload_menu(vela_gl *gl, const vela_gl_frame *frame, vela_error *error);
/* Any thread. `world` is the object's. */
vela_gl_record vela_gl_record_of(const vela_objects *objects, uint32_t number,
                                 const vela_affine *world);
void vela_gl_free_culling(vela_gl *gl);

/* lists.c */

/* Makes a camera's first list, and drops the others. */
bool vela_gl_cull_camera(vela_gl *gl, const vela_gl_frame *frame, vela_error *error);
/* Makes its late list, against the depth that a step has drawn so far. */
bool vela_gl_cull_late(vela_gl *gl, const vela_gl_step *step, vela_error *error);
/* Makes the side list hold this view, along with as many that follow it as there is room for. */
bool vela_gl_cull_side_view(vela_gl *gl, const vela_gl_frame *frame, uint32_t view,
                            vela_grouping grouping, vela_error *error);
/* Uses a compute shader, and binds the buffers that it names. */
const vela_gl_program *vela_gl_use_culling(vela_gl *gl, const char *name, uint64_t features,
                                           const vela_gl_list *list, vela_error *error);

/* pyramid.c */

/* Also describes it in the round. */
bool vela_gl_make_pyramid(vela_gl *gl, const vela_resource *depth, vela_error *error);

/* totals.c */

/* Returns what vela_gl_stop_timer takes. */
GLuint vela_gl_time_culling(vela_gl *gl, const vela_gl_frame *frame, uint32_t timer);

#endif
