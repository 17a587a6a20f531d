/* A mesh as rays see it: a bounds tree over a copy of its triangles, which outlasts a reload. */
#ifndef VELA_SCENE_SPACE_SHAPE_H
#define VELA_SCENE_SPACE_SHAPE_H

#include "scene/space/tree.h"

typedef struct vela_shape_triangle {
    vela_vec3 corners[3];
    uint32_t primitive, number;
} vela_shape_triangle;

typedef struct vela_shape {
    vela_asset mesh; /* Null if the record is vacant. */
    uint64_t revision;
    uint32_t users;
    bool is_new;   /* None of its bodies has been placed yet. */
    bool replaced; /* In this update, so that its bodies must be placed again. */

    vela_box bounds;
    vela_shape_triangle *triangles;
    uint32_t triangle_count;
    vela_bounds_tree tree;
} vela_shape;

/* Fills the second part of an empty shape. False, leaving it empty, if memory is short. */
bool vela_shape_build(const vela_allocator *allocator, vela_shape *shape, const vela_mesh *mesh);
void vela_shape_empty(const vela_allocator *allocator, vela_shape *shape);

#endif
