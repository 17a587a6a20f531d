/* Simplifies a convex mesh by its outlines alone. Those are set by how far it reaches in each
 * direction, so a few free points are fitted to reach as far, and wrapped in triangles. They spread
 * more evenly than collapsing leaves them, and the same outline takes fewer. */
#ifndef VELA_ASSETS_DETAIL_DISTANT_HULL_H
#define VELA_ASSETS_DETAIL_DISTANT_HULL_H

#include "base/containers/arena.h"

#include <vela/math.h>

enum {
    VELA_MOST_HULL_POINTS = 82,
    VELA_MOST_HULL_CORNERS = 3 * (2 * VELA_MOST_HULL_POINTS - 4),
};

typedef struct vela_hull vela_hull;

/* Whether some triangles all lie about on the hull of their corners. */
bool vela_is_convex(const vela_vec3 *positions, const uint32_t *indices, uint32_t count);

/* Of the corners of some triangles. It lies in `arena`. NULL if memory is short. */
vela_hull *vela_hull_create(vela_arena *arena, const vela_vec3 *positions, const uint32_t *indices,
                            uint32_t count);

/* Moves three or more points from roughly their places, within the mesh's bounds. Writes the
 * triangles round them, and returns how many corners those have: none if it fails. */
uint32_t vela_hull_fit(vela_hull *hull, vela_vec3 *points, uint32_t count,
                       uint32_t corners[VELA_MOST_HULL_CORNERS]);

#endif
