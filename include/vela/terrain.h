/* Ground from a height map. A renderer draws it as a quadtree of chunks, which it keeps as nodes
 * below the terrain's own, and rays (space.h) hit it. Threads are as in scene.h. */
#ifndef VELA_TERRAIN_H
#define VELA_TERRAIN_H

#include <vela/scene.h>

VELA_BEGIN_DECLARATIONS

#define VELA_TERRAIN_LAYERS 4 /* Materials that one terrain blends. */

/* Each layer but the first is painted over those before it, where all of its conditions hold. */
typedef struct vela_terrain_layer {
    /* Gives its colour, roughness and metalness, and its colour and normal maps. Null leaves the
     * layer out, or makes the first one white. */
    vela_asset material;
    float tile_size;       /* Metres across one repeat of those maps. Default: 4. */
    float lowest, highest; /* Heights in the space of the terrain's node. Zero means no limit. */
    float steepness;       /* The least slope there, in radians. */
} vela_terrain_layer;

/* The `terrain` component. It is centred on its node, with the top of its maps towards -Z. */
typedef struct vela_terrain {
    vela_asset heights; /* A texture, whose red is read as it is stored. A pixel is a vertex. */
    vela_vec3 size;     /* Metres along X and Z, and the height of full red. */
    vela_asset paint;   /* Optional: a texture whose red, green and blue let layers 1 to 3 show. */
    vela_terrain_layer layers[VELA_TERRAIN_LAYERS];
    /* How far a chunk may be from the full ground on screen. Default: the view's detail_error. */
    float pixel_error;
} vela_terrain;

/* Makes a node a terrain, or changes it; NULL takes that away. Its assets may still be loading.
 * Fails on a size that is not positive and finite, a layer's number out of range, an asset of the
 * wrong type, and a height map that is under 2 by 2, block-compressed or not finite. If such a map
 * arrives later, that is logged. */
bool vela_node_set_terrain(vela_scene *scene, vela_node node, const vela_terrain *terrain,
                           vela_error *error);
/* The node's terrain, to change, or NULL. It lasts as pointers do in component.h. */
vela_terrain *vela_node_terrain(vela_scene *scene, vela_node node);

typedef struct vela_ground {
    vela_vec3 point;  /* In world space, on the triangles of the full height map. */
    vela_vec3 normal; /* It turns smoothly from one triangle to the next. */
} vela_ground;

/* The ground above or below a point in world space, along the terrain's own Y. False beyond its
 * edge, and if the node has no terrain or its height map has not loaded. A map that arrives or
 * changes after the terrain was set counts from the next vela_scene_update. */
bool vela_terrain_ground(const vela_scene *scene, vela_node node, vela_vec3 point,
                         vela_ground *ground);
/* The same for a terrain that is not tilted: the ground's Y, or NaN. */
float vela_terrain_height(const vela_scene *scene, vela_node node, float x, float z);

VELA_END_DECLARATIONS

#endif
