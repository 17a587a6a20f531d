/* Draws terrains. Each is a quadtree of nodes whose leaves are chunks: a grid mesh, which the
 * vertex stage lifts to the height map. All chunks have one transform, so their shared vertices are
 * equal to the bit. */
#ifndef VELA_RENDER_TERRAIN_H
#define VELA_RENDER_TERRAIN_H

#include "render/view/shots.h"
#include "scene/terrain/terrain.h"

/* The ways to draw a square. Each has twice the triangles of the one before. */
typedef enum vela_grain {
    VELA_GRAIN_PLAIN,    /* A chunk with two triangles in each cell. */
    VELA_GRAIN_CENTERED, /* With four, about a vertex in the middle. Its edges are the same. */
    VELA_GRAIN_SPLIT,
    VELA_GRIDS = VELA_GRAIN_SPLIT,
} vela_grain;

/* What is kept for each square of a relief that can be a chunk. */
typedef struct vela_quadrant {
    vela_node node;
    float gaps[VELA_GRIDS]; /* How far it is from the map by that grain, or by any finer. */
    uint32_t round;         /* The last round of choosing in which it was more than plain... */
    uint8_t chosen;         /* ...and its grain then. */
    uint8_t grain, seams;   /* Of its node... */
    bool fitted;            /* ...if that is complete. */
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

static inline vela_grain vela_quadtree_grain(const vela_quadtree *tree,
                                             const vela_quadrant *quadrant)
{
    return quadrant->round == tree->round ? quadrant->chosen : VELA_GRAIN_PLAIN;
}

/* gaps.c: fills in each quadrant's gaps, given the metres in a step along each axis. */
void vela_quadtree_measure(vela_quadtree *tree, vela_vec3 metres, vela_jobs *jobs);

/* detail.c */

/* Begins a round, and refines squares until none is too coarse for a camera that sees `layers`, and
 * neighbours differ by a tier at most. A gap of one is at most `scale` metres. A `pixel_error` of
 * zero is each view's own. */
void vela_quadtree_choose(vela_quadtree *tree, const vela_affine *world, float scale,
                          const vela_shots *shots, uint32_t layers, float pixel_error);
/* For a square that is drawn: a bit for each side, of -X, +X, -Z and +Z, with a larger one beyond.
 */
uint32_t vela_quadtree_seams(const vela_quadtree *tree, vela_square square);

/* dressing.c: the caller gets a reference to each of these. */
vela_asset vela_terrain_make_grid(vela_assets *assets, vela_grain grain, vela_error *error);
vela_asset vela_terrain_make_material(vela_assets *assets, const vela_terrain *terrain,
                                      vela_error *error);

/* chunks.c */

typedef struct vela_terrain_drawing {
    vela_component chunks; /* It is the scene's, so that its renderers share them. */
    vela_query *new_terrains, *chunked;
    vela_assets *assets;
    vela_asset grids[VELA_GRIDS]; /* Made for the first terrain, and kept. */
} vela_terrain_drawing;

/* `drawing` starts zeroed, and is freed even if this fails. */
bool vela_terrain_drawing_start(vela_terrain_drawing *drawing, vela_scene *scene,
                                vela_error *error);
void vela_terrain_drawing_free(vela_terrain_drawing *drawing);
/* Fits the chunks to a frame's cameras, and updates the scene if that changed it. */
bool vela_terrain_drawing_update(vela_terrain_drawing *drawing, vela_scene *scene,
                                 const vela_shots *shots, vela_jobs *jobs, vela_error *error);

#endif
