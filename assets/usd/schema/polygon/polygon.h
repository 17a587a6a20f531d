/* Cutting polygons into triangles. */
#ifndef VELA_ASSETS_USD_SCHEMA_POLYGON_POLYGON_H
#define VELA_ASSETS_USD_SCHEMA_POLYGON_POLYGON_H

#include "assets/usd/schema/polygon/corner_tree.h"

typedef struct vela_polygon {
    const vela_vec3 *points;
    const int32_t *indices;       /* Of its corners among the points. */
    uint32_t count;               /* At least three. */
    vela_polygon_corner *corners; /* Room for `count`. */
} vela_polygon;

/* At right angles to it, and twice as long as its area. */
vela_vec3 vela_polygon_normal(const vela_polygon *polygon);

/* Writes `count` - 2 triangles that turn as it does, as numbers of its corners. They cover it
 * exactly, unless it crosses itself. A convex one takes time in proportion to `count`; any other
 * takes somewhat more, as steps from `*budget`, and fails if those run out. */
bool vela_polygon_cut(const vela_polygon *polygon, uint32_t *triangles, uint64_t *budget);

#endif
