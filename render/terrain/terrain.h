/* Draws terrains. Each is a quadtree of nodes whose leaves are chunks: one grid mesh, which the
 * vertex stage lifts to the height map. All chunks have one transform, so their shared vertices are
 * equal to the bit. */
#ifndef VELA_RENDER_TERRAIN_H
#define VELA_RENDER_TERRAIN_H

#include "render/view/shots.h"
#include "scene/terrain/terrain.h"

/* What is kept for each square of a relief that can be a chunk. */
typedef struct vela_quadrant {
    vela_node node;
    float gap;         /* How far it, or any within it, is from the map when drawn as one chunk. */
    uint32_t split_at; /* The last round of choosing in which it was split. */
    uint8_t form;      /* What its node is now. */
} vela_quadrant;

typedef struct vela_quadtree {
    const vela_relief *relief; /* While it is in hand. */
    vela_quadrant *quadrants;
    uint32_t round;
} vela_quadtree;

static inline vela_quadrant *vela_quadtree_at(const vela_quadtree *tree, vela_square square)
{
    return &tree->quadrants[vela_relief_index(tree->relief, square) -
                            tree->relief->starts[VELA_CHUNK_TIER]];
}

static inline bool vela_quadtree_is_split(const vela_quadtree *tree, vela_square square)
{
    return vela_quadtree_at(tree, square)->split_at == tree->round;
}

/* gaps.c: fills in each quadrant's gap, given the metres in a step along each axis. */
void vela_quadtree_measure(vela_quadtree *tree, vela_vec3 metres, vela_jobs *jobs);

/* detail.c */

/* Begins a round, and splits squares until none is too coarse for a camera that sees `layers`, and
 * neighbours differ by a tier at most. A gap of one is at most `scale` metres. */
void vela_quadtree_choose(vela_quadtree *tree, const vela_affine *world, float scale,
                          const vela_shots *shots, uint32_t layers, float pixel_error);
/* For a square that is drawn: a bit for each side, of -X, +X, -Z and +Z, with a larger one beyond.
 */
uint32_t vela_quadtree_seams(const vela_quadtree *tree, vela_square square);

/* dressing.c: the caller gets a reference to each of these. */
vela_asset vela_terrain_make_grid(vela_assets *assets, vela_error *error);
vela_asset vela_terrain_make_material(vela_assets *assets, const vela_terrain *terrain,
                                      vela_error *error);

/* chunks.c */

typedef struct vela_terrain_drawing {
    vela_component chunks; /* It is the scene's, so that its renderers share them. */
    vela_query *new_terrains, *chunked;
} vela_terrain_drawing;

/* `drawing` starts zeroed, and is freed even if this fails. */
bool vela_terrain_drawing_start(vela_terrain_drawing *drawing, vela_scene *scene,
                                vela_error *error);
void vela_terrain_drawing_free(vela_terrain_drawing *drawing);
/* Fits the chunks to a frame's cameras, and updates the scene if that changed it. */
bool vela_terrain_drawing_update(vela_terrain_drawing *drawing, vela_scene *scene,
                                 const vela_shots *shots, vela_jobs *jobs, vela_error *error);

#endif
