/* Works out what a frame is seen from. */
#ifndef VELA_RENDER_CAMERA_H
#define VELA_RENDER_CAMERA_H

#include <vela/cull.h>
#include <vela/render.h>

#include "render/detail/choice.h"

typedef struct vela_viewpoint {
    vela_node node;                 /* Null for the fixed view. */
    vela_vec3 eye, right, up, back; /* The axes are of length one, whatever the node's scale. */
    bool orthographic;
    vela_vec2 spread; /* Half the picture's size a metre away; for the sky if orthographic. */
    /* To clip space from world space less `eye`, which stays precise far from the origin. Depth
     * runs from one at the near plane to zero at the far one, where floats are densest. */
    vela_mat4 projection;
    vela_frustum frustum;
    uint32_t layers;
    vela_gauge gauge; /* Zero, until a shot knows the size of its pixels. */
} vela_viewpoint;

/* Fills in the camera's defaults. A null node is the fixed view. Returns why it cannot give a
 * picture, or NULL. */
const char *vela_viewpoint_find(const vela_scene *scene, vela_node node, vela_camera *camera,
                                float aspect, vela_viewpoint *viewpoint);

#endif
