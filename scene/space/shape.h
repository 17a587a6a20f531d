/* A mesh as rays see it: a bounds tree over a copy of its triangles, which outlasts a reload. */
#ifndef VELA_SCENE_SPACE_SHAPE_H
#define VELA_SCENE_SPACE_SHAPE_H

#include "base/containers/hash_index.h"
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

/* One shape for each mesh that is asked for, which its twins share. */
typedef struct vela_shapes {
    VELA_ARRAY(vela_shape) all; /* Shape zero is empty. */
    vela_hash_index by_mesh;
    uint32_t first_vacant; /* None below it is vacant. */
    uint64_t assets_revision;
    bool has_new;
} vela_shapes;

/* Each fails if memory is short. A new shape is empty until the next vela_shapes_follow. */
bool vela_shapes_start(const vela_allocator *allocator, vela_shapes *shapes);
uint32_t vela_shapes_find(const vela_allocator *allocator, vela_shapes *shapes,
                          const vela_assets *assets, vela_asset mesh);
/* Builds the shapes whose meshes are new or have changed, and tells whether any that already had
 * users was `replaced`. Those users must find their shapes again, and then follow once more, as
 * twins may have met or parted. `assets` may be NULL. */
bool vela_shapes_follow(const vela_allocator *allocator, vela_shapes *shapes,
                        const vela_assets *assets, vela_jobs *jobs, bool *any_replaced);
void vela_shapes_free(const vela_allocator *allocator, vela_shapes *shapes);

#endif
