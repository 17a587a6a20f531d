/* From the mouse to a motion in the world, and from that to a node's own transform. */
#include "editor_stub/viewport/handles.h"

#define EDGE_ON 0.2f       /* A ring that faces the eye less than this is dragged along its edge. */
#define LEAST_FACTOR 0.01f /* A scale of zero could never be dragged back. */

static float snap(float value, float step)
{
    return step > 0 ? roundf(value / step) * step : value;
}

/* Where the mouse is on a plane through the pivot, from the pivot. */
static bool meet_plane(const vela_handles *handles, const vela_lens *lens, vela_vec3 normal,
                       vela_vec2 mouse, vela_vec3 *offset)
{
    vela_vec3 eye = vela_vec3_subtract(lens->eye, vela_handles_pivot(handles));
    vela_vec3 ray = vela_lens_ray(lens, mouse);
    float reach = -vela_vec3_dot(eye, normal) / vela_vec3_dot(ray, normal);
    *offset = vela_along(eye, ray, reach);
    return reach > 0 && reach < 100 * vela_vec3_length(eye);
}

/* Which way a direction from the pivot runs on the screen. */
static vela_vec2 heading(const vela_handles *handles, const vela_lens *lens, vela_vec3 direction)
{
    vela_vec3 pivot = vela_handles_pivot(handles);
    vela_vec2 a = vela_lens_project(lens, pivot);
    vela_vec2 b =
        vela_lens_project(lens, vela_along(pivot, direction, 20 * vela_lens_grain(lens, pivot)));
    float length = vela_apart(a, b);
    return (vela_vec2){(b.x - a.x) / length, (b.y - a.y) / length};
}

static float travel(vela_vec2 from, vela_vec2 to, vela_vec2 way)
{
    return (to.x - from.x) * way.x + (to.y - from.y) * way.y;
}

/* For an axis, the mouse counts as the nearest point of its line on the screen. */
static bool meet_grip(const vela_handles *handles, const vela_lens *lens, vela_grip grip,
                      vela_vec2 mouse, vela_vec3 *offset)
{
    vela_vec3 normal = vela_grip_direction(handles, lens, grip),
              pivot = vela_handles_pivot(handles);
    if (vela_grip_is_axis(grip)) {
        vela_vec2 start = vela_lens_project(lens, pivot), way = heading(handles, lens, normal);
        vela_vec3 eye = vela_vec3_subtract(lens->eye, pivot);
        float along = travel(start, mouse, way);
        mouse = (vela_vec2){start.x + along * way.x, start.y + along * way.y};
        normal = vela_along(eye, normal, -vela_vec3_dot(eye, normal));
    }
    return meet_plane(handles, lens, normal, mouse, offset);
}

static bool follow_move(const vela_handles *handles, const vela_lens *lens, vela_grip grip,
                        vela_vec2 from, vela_vec2 to, float step, vela_motion *motion)
{
    vela_vec3 a, b;
    vela_affine inverse;
    if (!meet_grip(handles, lens, grip, from, &a) || !meet_grip(handles, lens, grip, to, &b) ||
        !vela_affine_invert(&handles->basis, &inverse))
        return false;
    vela_vec3 moved = vela_affine_direction(&inverse, vela_vec3_subtract(b, a));
    float amounts[] = {moved.x, moved.y, moved.z};
    for (int i = 0; i < 3; i++) {
        /* Along the world's axes, it is the place that snaps, and so lands on the grid. */
        float start = handles->is_local || step <= 0 ? 0 : handles->basis.m[i][3];
        amounts[i] = grip >> i & 1 ? snap(start + amounts[i], step) - start : 0;
    }
    motion->amounts = (vela_vec3){amounts[0], amounts[1], amounts[2]};
    return true;
}

static bool follow_turn(const vela_handles *handles, const vela_lens *lens, vela_grip grip,
                        vela_vec2 from, vela_vec2 to, float step, vela_motion *motion)
{
    vela_vec3 axis = vela_grip_direction(handles, lens, grip), a, b;
    vela_vec3 to_eye =
        vela_vec3_normalize(vela_vec3_subtract(lens->eye, vela_handles_pivot(handles)));
    float angle;
    if (fabsf(vela_vec3_dot(axis, to_eye)) < EDGE_ON)
        angle = travel(from, to, heading(handles, lens, vela_vec3_cross(axis, to_eye))) /
                VELA_HANDLE_POINTS;
    else if (meet_plane(handles, lens, axis, from, &a) && meet_plane(handles, lens, axis, to, &b))
        angle = atan2f(vela_vec3_dot(vela_vec3_cross(a, b), axis), vela_vec3_dot(a, b));
    else
        return false;
    motion->axis = axis;
    motion->angle = snap(angle, step);
    return true;
}

static bool follow_scale(const vela_handles *handles, const vela_lens *lens, vela_grip grip,
                         vela_vec2 from, vela_vec2 to, float step, vela_motion *motion)
{
    vela_vec2 pivot = vela_lens_project(lens, vela_handles_pivot(handles));
    vela_vec2 way = vela_grip_is_axis(grip)
                        ? heading(handles, lens, vela_grip_direction(handles, lens, grip))
                        : (vela_vec2){from.x - pivot.x, from.y - pivot.y};
    float factor = grip == VELA_GRIP_ALL
                       ? exp2f(travel(from, to, (vela_vec2){1, -1}) / VELA_HANDLE_POINTS)
                       : travel(pivot, to, way) / travel(pivot, from, way);
    if (!isfinite(factor))
        return false;
    factor = fmaxf(1 + snap(factor - 1, step), LEAST_FACTOR);
    motion->amounts =
        (vela_vec3){grip & 1 ? factor : 1, grip & 2 ? factor : 1, grip & 4 ? factor : 1};
    return true;
}

bool vela_handles_follow(const vela_handles *handles, const vela_lens *lens, vela_grip grip,
                         vela_vec2 from, vela_vec2 to, float step, vela_motion *motion)
{
    return (handles->tool == VELA_TOOL_MOVE ? follow_move
            : handles->tool == VELA_TOOL_ROTATE
                ? follow_turn
                : follow_scale)(handles, lens, grip, from, to, step, motion);
}

static vela_vec3 times(vela_vec3 a, vela_vec3 b)
{
    return (vela_vec3){a.x * b.x, a.y * b.y, a.z * b.z};
}

/* Each change is added to what the node had, so that what it does not touch keeps every bit. Under
 * a parent that is scaled unevenly, a true turn would shear the node: it turns in the parent's
 * space instead, about the axis that the parent takes to the world's. */
vela_transform vela_motion_apply(const vela_handles *handles, const vela_motion *motion,
                                 const vela_affine *above, vela_transform local)
{
    vela_affine to_parent, to_handles;
    if (!vela_affine_invert(above, &to_parent) || !vela_affine_invert(&handles->basis, &to_handles))
        return local;
    vela_vec3 arm =
        vela_vec3_subtract(vela_affine_point(above, local.position), vela_handles_pivot(handles));
    vela_vec3 shift = {0};
    if (handles->tool == VELA_TOOL_MOVE) {
        shift = vela_affine_direction(&handles->basis, motion->amounts);
    } else if (handles->tool == VELA_TOOL_SCALE) {
        vela_vec3 growth = vela_vec3_subtract(motion->amounts, (vela_vec3){1, 1, 1});
        shift = vela_affine_direction(&handles->basis,
                                      times(vela_affine_direction(&to_handles, arm), growth));
        local.scale = times(local.scale, motion->amounts);
    } else if (motion->angle != 0) {
        vela_quat turn = vela_quat_axis_angle(vela_affine_direction(&to_parent, motion->axis),
                                              vela_affine_determinant(above) < 0 ? -motion->angle
                                                                                 : motion->angle);
        local.rotation = vela_quat_normalize(vela_quat_multiply(turn, local.rotation));
        shift = vela_vec3_subtract(
            vela_quat_rotate(vela_quat_axis_angle(motion->axis, motion->angle), arm), arm);
    }
    local.position = vela_vec3_add(local.position, vela_affine_direction(&to_parent, shift));
    return local;
}
