/* A camera that circles a point, and can be made to frame a box. An orbit is a plain value; only
 * vela_orbit_apply touches a scene, which it needs to itself. */
#ifndef VELA_ORBIT_H
#define VELA_ORBIT_H

#include <vela/app.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_orbit {
    vela_vec3 target;
    float distance;
    float yaw;           /* Radians from +Z towards +X. */
    float pitch;         /* Radians above the target. */
    float field_of_view; /* Vertical, in radians. Zero means 50 degrees. */
} vela_orbit;

/* Shows all of `bounds` from the front (+Z), a little above and to the right, in a picture that is
 * `aspect` times as wide as it is tall. A flat box is seen more from its broad side. A box that is
 * empty, not finite or a single point is taken to be a metre across. */
vela_orbit vela_orbit_frame(vela_box bounds, float aspect);

/* Follows the mouse: the left button turns, the middle or right one pans, and the wheel zooms. */
void vela_orbit_control(vela_orbit *orbit, const vela_frame *frame);

/* Sets a node's local transform, and gives it a camera whose field of view and near distance suit
 * the orbit. Fails on a stale node, and when memory is short. */
bool vela_orbit_apply(const vela_orbit *orbit, vela_scene *scene, vela_node node,
                      vela_error *error);

VELA_END_DECLARATIONS

#endif
