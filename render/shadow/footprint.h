/* The part of a sun's map that a camera can ever sample. */
#ifndef VELA_RENDER_SHADOW_FOOTPRINT_H
#define VELA_RENDER_SHADOW_FOOTPRINT_H

#include <vela/cull.h>

/* Bounds, in the clip space of the parallel projection `map`, the points of that map that lie
 * within `margin` of both `view` and `scene`. It is empty if there are none. */
vela_box vela_shadow_footprint(const vela_mat4 *map, const vela_frustum *view, vela_box scene,
                               float margin);

#endif
