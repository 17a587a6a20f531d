/* The handles that move, rotate and scale: where they lie, and what dragging one means. */
#ifndef VELA_EDITOR_HANDLES_H
#define VELA_EDITOR_HANDLES_H

#include "editor_stub/viewport/lens.h"

#define VELA_HANDLE_POINTS 90.0f /* An axis's length on the screen. */

typedef enum vela_tool {
    VELA_TOOL_MOVE,
    VELA_TOOL_ROTATE,
    VELA_TOOL_SCALE,
    VELA_TOOL_COUNT
} vela_tool;

/* A bit for each axis that a handle works on, so two are a plane. Zero is none. */
typedef uint32_t vela_grip;
#define VELA_GRIP_ALL 7u /* Moves across the view, turns about it, or scales evenly. */

typedef struct vela_handles {
    vela_tool tool;
    vela_affine
        basis; /* Its columns are the axes, of length one and perhaps askew, and the pivot. */
    bool is_local;
} vela_handles;

/* Only the part for the tool is used. */
typedef struct vela_motion {
    vela_vec3 amounts; /* Metres, or factors, along each of the handles' axes. */
    vela_vec3 axis;    /* In the world. */
    float angle;
} vela_motion;

/* handles.c */
vela_grip vela_handles_pick(const vela_handles *handles, const vela_lens *lens, vela_vec2 mouse);
/* While one is `held`, it alone shows. */
void vela_handles_draw(const vela_handles *handles, const vela_lens *lens, vela_renderer *renderer,
                       vela_grip lit, bool held);

/* motion.c: `step` is in metres, radians or factors, and zero for no snapping. False if the mouse
 * has gone past the horizon. */
bool vela_handles_follow(const vela_handles *handles, const vela_lens *lens, vela_grip grip,
                         vela_vec2 from, vela_vec2 to, float step, vela_motion *motion);
/* A node's local transform after the motion. `above` is what its parent does to it. It stays as it
 * is under a parent that is scaled to nothing. */
vela_transform vela_motion_apply(const vela_handles *handles, const vela_motion *motion,
                                 const vela_affine *above, vela_transform local);

static inline vela_vec3 vela_handles_pivot(const vela_handles *handles)
{
    return vela_affine_column(&handles->basis, 3);
}

static inline bool vela_grip_is_axis(vela_grip grip)
{
    return !(grip & (grip - 1));
}

/* The direction of an axis, or the normal of a plane or of the view. */
static inline vela_vec3 vela_grip_direction(const vela_handles *handles, const vela_lens *lens,
                                            vela_grip grip)
{
    if (grip == VELA_GRIP_ALL)
        return vela_vec3_scale(lens->forward, -1);
    if (vela_grip_is_axis(grip))
        return vela_affine_column(&handles->basis, (int)grip / 2);
    int other = (int)(grip ^ VELA_GRIP_ALL) / 2;
    return vela_vec3_normalize(
        vela_vec3_cross(vela_affine_column(&handles->basis, (other + 1) % 3),
                        vela_affine_column(&handles->basis, (other + 2) % 3)));
}

#endif
