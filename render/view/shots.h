/* Works out which cameras a frame draws, in what order, where, and with what settings. */
#ifndef VELA_RENDER_SHOTS_H
#define VELA_RENDER_SHOTS_H

#include "base/containers/array.h"
#include "render/frame/camera.h"

/* One camera's part in a frame. */
typedef struct vela_shot {
    vela_camera camera; /* With no defaults left in it. */
    vela_viewpoint viewpoint;
    vela_view view;                   /* The frame's, with the camera's size and settings. */
    uint32_t x, y;                    /* Of its top left corner, in the picture or the target. */
    uint64_t features;                /* For the renderer to fill in. */
    bool whole;                       /* It covers all of the picture or the target. */
    bool overlay;                     /* It is laid over what is there. */
    bool keeps_depth, hands_on_depth; /* From the shot before, and to the next. */
    bool blank;                       /* It is no camera's, and only holds the picture. */
} vela_shot;

/* The first is the view's picture, to which the others are delivered. Those that follow it and have
 * targets are drawn before it, so that materials show this frame's pictures. */
typedef struct vela_shots {
    VELA_ARRAY(vela_shot) list;
    uint32_t target_count;
    uint64_t complaints; /* A hash of why cameras were skipped, which is logged as it changes. */
} vela_shots;

/* Fails on a camera that cannot give a picture. A null node is the fixed view. A rectangle with no
 * pixels is no failure. */
bool vela_shot_frame(const vela_scene *scene, vela_node node, const vela_view *view,
                     vela_shot *shot, vela_error *error);

/* What a camera sees that names no layers. `cameras` yields all the nodes that have one. */
uint32_t vela_shots_open_layers(vela_query *cameras);

/* `cameras` is as above. Fails if memory is short, or the view's own
 * camera is faulty; another that is, is skipped. There is always a shot afterwards. */
bool vela_shots_find(vela_shots *shots, const vela_allocator *allocator, const vela_logger *logger,
                     const vela_scene *scene, vela_query *cameras, const vela_view *view,
                     vela_error *error);

static inline bool vela_view_is_transparent(const vela_view *view)
{
    return view->no_sky && !view->background.enabled;
}

/* The place in the list of the one that is drawn in a turn. */
static inline uint32_t vela_shot_in_turn(uint32_t target_count, uint32_t turn)
{
    return turn < target_count ? turn + 1 : turn == target_count ? 0 : turn;
}

/* In pixels, with its default. */
static inline float vela_view_detail_error(const vela_view *view)
{
    return view->detail_error > 0 ? view->detail_error : 1;
}

#endif
