/* Inside a space. It copies what queries need, so that each candidate costs one read from memory.
 */
#ifndef VELA_SCENE_SPACE_SPACE_H
#define VELA_SCENE_SPACE_SPACE_H

#include "base/hash_index.h"
#include "scene/space/shape.h"
#include "scene/terrain/relief.h"

/* A node with a mesh. */
typedef struct vela_body {
    vela_affine world;
    vela_node node;
    uint32_t shape; /* Zero if there is no body. */
    uint32_t layers;
} vela_body;

struct vela_space {
    vela_allocator allocator;
    vela_scene *scene;
    vela_query *moved_nodes, *changed_meshes, *all_meshes;
    vela_bounds_cast_kernel *cast;
    vela_bounds_find_kernel *find;
    bool interrupted; /* An update failed, and so changes were missed. */

    VELA_ARRAY(vela_body)
    bodies; /* By vela_vertex_index, which is also their number in the tree. */
    vela_bounds_tree tree;
    uint64_t *unplaced; /* A bit for each body whose place in the tree is to be found. */

    VELA_ARRAY(vela_body) terrains; /* They are few, and not in the tree. Each has no shape. */

    VELA_ARRAY(vela_shape) shapes; /* Shape zero is not used. */
    vela_hash_index shapes_by_mesh;
    uint32_t first_vacant_shape; /* None below it is vacant. */
    uint64_t assets_revision;
    bool has_new_shapes;
};

/* NULL if the node has none, or is gone. */
const vela_relief *vela_space_relief(const vela_space *space, vela_node node);

/* For the scene, before it destroys its graph. NULL is ignored. */
void vela_space_destroy(vela_space *space);

#endif
