/* The way between the world and the window's points. Unlike camera.h it needs no scene update, so
 * what is drawn through it keeps up with a camera that has moved in this frame. */
#ifndef VELA_EDITOR_LENS_H
#define VELA_EDITOR_LENS_H

#include <math.h>
#include <vela/canvas.h>

typedef struct vela_lens {
    vela_vec3 eye, right, up, forward;
    vela_vec2 middle;
    float focal; /* The points that a metre spans, a metre away. */
} vela_lens;

static inline vela_vec3 vela_along(vela_vec3 from, vela_vec3 direction, float amount)
{
    return vela_vec3_add(from, vela_vec3_scale(direction, amount));
}

static inline float vela_apart(vela_vec2 a, vela_vec2 b)
{
    return hypotf(a.x - b.x, a.y - b.y);
}

static inline vela_lens vela_lens_make(const vela_transform *camera, float field_of_view,
                                       vela_rect room)
{
    return (vela_lens){camera->position,
                       vela_quat_rotate(camera->rotation, (vela_vec3){1, 0, 0}),
                       vela_quat_rotate(camera->rotation, (vela_vec3){0, 1, 0}),
                       vela_quat_rotate(camera->rotation, (vela_vec3){0, 0, -1}),
                       {room.x + room.width / 2, room.y + room.height / 2},
                       room.height / 2 / tanf(field_of_view / 2)};
}

/* The metres that a point spans at a place. Not positive behind the eye. */
static inline float vela_lens_grain(const vela_lens *lens, vela_vec3 place)
{
    return vela_vec3_dot(vela_vec3_subtract(place, lens->eye), lens->forward) / lens->focal;
}

/* For a place before the eye. */
static inline vela_vec2 vela_lens_project(const vela_lens *lens, vela_vec3 place)
{
    vela_vec3 offset = vela_vec3_subtract(place, lens->eye);
    float grain = vela_lens_grain(lens, place);
    return (vela_vec2){lens->middle.x + vela_vec3_dot(offset, lens->right) / grain,
                       lens->middle.y - vela_vec3_dot(offset, lens->up) / grain};
}

/* The direction from the eye, of length one. */
static inline vela_vec3 vela_lens_ray(const vela_lens *lens, vela_vec2 point)
{
    vela_vec3 level =
        vela_along(lens->forward, lens->right, (point.x - lens->middle.x) / lens->focal);
    return vela_vec3_normalize(
        vela_along(level, lens->up, (lens->middle.y - point.y) / lens->focal));
}

#endif
