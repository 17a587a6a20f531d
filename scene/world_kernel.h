/* The loop that computes world transforms. */
#ifndef VELA_SCENE_WORLD_KERNEL_H
#define VELA_SCENE_WORLD_KERNEL_H

#include <vela/scene.h>

#include "base/simd.h"

/* How a node differs from a plain transform under its parent. */
typedef enum vela_form {
    VELA_FORM_SHEARED = 1 << 0,
    VELA_FORM_IGNORES_PARENT = 1 << 1,
} vela_form;

/* Columns by row. Row 0 holds the identity. */
typedef struct vela_world_columns {
    const vela_transform *transforms;
    const uint32_t *parents;
    vela_affine *worlds;
    const uint8_t *forms; /* NULL if no row has one. */
    /* The local matrix of a sheared row. */
    vela_affine (*sheared)(const vela_scene *scene, uint32_t row);
    const vela_scene *scene;
} vela_world_columns;

/* Computes, in ascending order, the rows whose bits are set in words [first, end) of `rows`. A
 * row's result does not depend on which others are computed with it. */
typedef void vela_world_kernel(const vela_world_columns *columns, const uint64_t *rows,
                               uint32_t first, uint32_t end);

VELA_KERNEL_DECLARE(vela_world_kernel, vela_compute_worlds);

#endif
