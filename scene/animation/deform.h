/* What bends a node's mesh, as the renderer and other readers of vertices see it. */
#ifndef VELA_SCENE_ANIMATION_DEFORM_H
#define VELA_SCENE_ANIMATION_DEFORM_H

#include <vela/animation.h>

/* Setting or removing either of these also counts as a change of the node's mesh. */
#define VELA_SKIN_COMPONENT "vela.skin"
#define VELA_WEIGHTS_COMPONENT "vela.weights"

typedef struct vela_node_skin {
    vela_node *joints; /* Owned. In the skin's order. */
    uint32_t count;
    vela_asset skin;
} vela_node_skin;

typedef struct vela_morph_weights {
    float *values; /* Owned: `count` that apply now, and then `count` at rest. */
    uint32_t count;
} vela_morph_weights;

/* Any thread. Writes the matrix from a mesh's space to the world for each of `count` joints, as of
 * the last update. Those of joints that are gone are left as they are. */
void vela_skin_palette(const vela_scene *scene, const vela_node *joints,
                       const vela_affine *inverse_binds, uint32_t count, vela_affine *palette);

/* How much an influence of a vertex counts, before its weights are scaled to sum to one. A vertex
 * with no weight follows its first joint. deform.glsl has the same rule. */
static inline float vela_influence(const float *weights, uint32_t position)
{
    const float least = position ? 0 : 1e-20f;
    return weights[position] > least ? weights[position] : least;
}

/* A vertex of a primitive in world space, as it is drawn. Slow. */
typedef struct vela_deformer {
    const vela_scene *scene;
    const vela_node_skin *binding; /* NULL if there is no skin. */
    const vela_skin *skin;
    const float *weights;
    uint32_t weight_count;
    vela_affine world;
} vela_deformer;

/* False if nothing bends the node's mesh. */
bool vela_deformer_start(vela_deformer *deformer, const vela_scene *scene, vela_node node,
                         const vela_mesh *mesh);
vela_vec3 vela_deformer_place(const vela_deformer *deformer, const vela_primitive *primitive,
                              uint32_t vertex);

#endif
