/* The convex shapes that all collision comes down to, and the two questions asked of a pair. */
#ifndef VELA_SCENE_COLLISION_HULL_H
#define VELA_SCENE_COLLISION_HULL_H

#include <vela/math.h>

typedef enum vela_hull_type {
    VELA_HULL_ROUND, /* Within `radius` of a segment: a point, a sphere or a capsule. */
    VELA_HULL_BOX,   /* It may be sheared. */
    VELA_HULL_TRIANGLE,
} vela_hull_type;

typedef struct vela_hull {
    vela_hull_type type;
    float radius;
    vela_vec3 center;
    /* From the center to one end of a segment, to three faces of a box, or to the corners of a
     * triangle. */
    vela_vec3 arms[3];
} vela_hull;

typedef struct vela_contact {
    float distance;
    vela_vec3 point;  /* On the obstacle. */
    vela_vec3 normal; /* From there towards the mover. */
} vela_contact;

static inline vela_vec3 vela_vec3_along(vela_vec3 from, vela_vec3 direction, float distance)
{
    return vela_vec3_add(from, vela_vec3_scale(direction, distance));
}

/* Half the size of the bounds of a hull that is no triangle. */
vela_vec3 vela_hull_extent(const vela_hull *hull);
vela_box vela_hull_bounds(const vela_hull *hull);

/* Whether the gap between them is `limit` at most. If so it is the contact's distance; below zero,
 * moving that far along the normal parts them. The mover is never a triangle. */
bool vela_hull_within(const vela_hull *mover, const vela_hull *obstacle, float limit,
                      vela_contact *contact);
/* Whether the mover runs into the obstacle within `reach`, along a direction of length one. If so
 * the contact's distance is how far it gets. */
bool vela_hull_sweep(const vela_hull *mover, vela_vec3 direction, float reach,
                     const vela_hull *obstacle, vela_contact *contact);

#endif
