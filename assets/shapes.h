/* The geometry of simple shapes, apart from any asset. */
#ifndef VELA_ASSETS_SHAPES_H
#define VELA_ASSETS_SHAPES_H

#include <vela/content.h>

enum {
    VELA_SHAPE_SLICES = 48, /* Around the axis. */
    VELA_SHAPE_STEPS = 12,  /* Along a quarter circle of a profile. */
    VELA_SHAPE_RINGS = 2 * (VELA_SHAPE_STEPS + 1),
    VELA_SHAPE_VERTICES = VELA_SHAPE_RINGS * (VELA_SHAPE_SLICES + 1),
};

typedef struct vela_shape {
    vela_vec3 positions[VELA_SHAPE_VERTICES], normals[VELA_SHAPE_VERTICES];
    vela_vec2 uvs[VELA_SHAPE_VERTICES];
    uint32_t indices[VELA_SHAPE_VERTICES * 6];
    uint32_t vertex_count, index_count;
} vela_shape;

typedef enum vela_shape_kind {
    VELA_SHAPE_BOX,
    VELA_SHAPE_PLANE,
    VELA_SHAPE_SPHERE,
    VELA_SHAPE_CYLINDER,
    VELA_SHAPE_CONE,
    VELA_SHAPE_CAPSULE,
    VELA_SHAPE_TORUS,
} vela_shape_kind;

/* Fills an empty shape. The sizes are those that <vela/shapes.h> takes, and then any that are
 * positive. */
bool vela_shape_make(vela_shape *out, vela_shape_kind kind, const float sizes[3],
                     vela_error *error);
/* It points into the shape. */
vela_primitive vela_shape_primitive(const vela_shape *made);

#endif
