/* Inside a space. It copies what queries need, so that each candidate costs one read from memory.
 */
#ifndef VELA_SCENE_SPACE_SPACE_H
#define VELA_SCENE_SPACE_SPACE_H

#include "scene/space/placement.h"
#include "scene/space/shape.h"
#include "scene/terrain/relief.h"

/* A node with a mesh. */
typedef struct vela_body {
    vela_affine world;
    vela_node node;
    uint32_t shape; /* Zero if there is no body. */
    uint32_t layers;
} vela_body;

/* The size of the relief that a terrain's body was placed for. */
typedef struct vela_cells {
    uint16_t columns, rows;
} vela_cells;

static inline vela_cells vela_cells_of(const vela_relief *relief)
{
    return (vela_cells){(uint16_t)relief->columns, (uint16_t)relief->rows};
}

/* A node with a terrain. */
typedef struct vela_land {
    vela_body body; /* It has no shape. */
    vela_cells cells;
} vela_land;

struct vela_space {
    vela_allocator allocator;
    vela_scene *scene;
    vela_query *moved_nodes, *changed_meshes, *all_meshes;
    vela_bounds_cast_kernel *cast;
    vela_bounds_find_kernel *find;
    bool interrupted; /* An update failed, and so changes were missed. */

    VELA_ARRAY(vela_body)
    bodies; /* By vela_vertex_index, which is also their number in the tree. */
    vela_placement placement;
    vela_shapes shapes;

    VELA_ARRAY(vela_land) terrains; /* They are few, and not in the tree. */
};

/* NULL if the node has none, or is gone. */
const vela_relief *vela_node_relief(const vela_scene *scene, vela_node node);
/* The same for a copy of a terrain's body, which it fits to that relief. Reliefs are not copied, so
 * one of another size may have come since the body was placed. */
const vela_relief *vela_body_fit_relief(const vela_scene *scene, vela_body *body, vela_cells cells);
/* Whether a node is `ignored`, which may be null, or lies below it. */
bool vela_is_ignored(const vela_scene *scene, vela_node ignored, vela_node node);

/* In world space. */
static inline vela_box vela_body_bounds(const vela_space *space, const vela_body *body)
{
    return vela_box_transform(space->shapes.all.items[body->shape].bounds, &body->world);
}

/* For the scene, before it destroys its graph. NULL is ignored. */
void vela_space_destroy(vela_space *space);

#endif
