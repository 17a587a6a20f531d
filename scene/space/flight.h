/* A ray on its way past bodies, and the nearest triangle that it has hit. */
#ifndef VELA_SCENE_SPACE_FLIGHT_H
#define VELA_SCENE_SPACE_FLIGHT_H

#include "scene/space/space.h"

typedef struct vela_flight {
    vela_bounds_cast_kernel *cast;
    const vela_ray *ray;
    vela_course way; /* Its direction has length one. */

    /* The body in hand, and the ray in its own space. */
    const vela_body *body;
    const vela_shape *shape;
    vela_course local;

    const vela_body *hit_body;
    vela_body hit_land; /* What that points to, if it is a terrain. */
    vela_shape_triangle hit_triangle;
    float distance;
    vela_vec2 weights;
} vela_flight;

/* False if the ray has no direction, or is not finite. */
bool vela_flight_begin(vela_flight *self, vela_bounds_cast_kernel *cast, const vela_ray *ray);
/* Each returns how far the ray must still look. Below zero ends it. */
float vela_flight_test_shape(vela_flight *self, const vela_body *body, const vela_shape *shape,
                             float reach);
float vela_flight_test_land(vela_flight *self, const vela_scene *scene, vela_land land,
                            float reach);
vela_hit vela_flight_hit(const vela_flight *self);

/* Takes a course into the space of a transform. False if that is flattened. */
bool vela_course_enter(const vela_course *way, const vela_affine *world, vela_course *local);

#endif
