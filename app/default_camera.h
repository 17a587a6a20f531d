/* The camera that a scene has while the game gives it none. */
#ifndef VELA_APP_DEFAULT_CAMERA_H
#define VELA_APP_DEFAULT_CAMERA_H

#include <vela/query.h>
#include <vela/render.h>

/* Starts zeroed. The scene owns all that it holds. */
typedef struct vela_default_camera {
    vela_query *cameras;
    vela_node node;
    vela_box framed;
    bool has_framed;
    float aspect; /* That it was last placed for. Zero to place it again. */
} vela_default_camera;

/* Adds, places or removes it. It needs the scene to itself. */
bool vela_default_camera_update(vela_default_camera *camera, vela_scene *scene,
                                const vela_view *view, vela_error *error);

#endif
