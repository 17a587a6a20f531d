/* The terrains of a scene, for its spatial queries and for renderers. */
#ifndef VELA_SCENE_TERRAIN_H
#define VELA_SCENE_TERRAIN_H

#include <vela/terrain.h>

#include "base/containers/array.h"
#include "scene/terrain/relief.h"

/* Terrains with the same height map share one. */
typedef struct vela_height_map {
    vela_asset asset;
    uint64_t revision;
    bool in_use;
    vela_relief relief; /* Zeroed if that revision is faulty. */
} vela_height_map;

typedef struct vela_terrains {
    vela_query *all, *edited;
    VELA_ARRAY(vela_height_map) maps; /* In the order of their assets' handles. */
} vela_terrains;

bool vela_terrains_start(vela_scene *scene, vela_error *error);
void vela_terrains_free(vela_scene *scene);
/* Makes the reliefs that terrains need, and frees the rest. */
bool vela_terrains_update(vela_scene *scene, vela_jobs *jobs, vela_error *error);

/* NULL if there is none to show. It lasts until the next update. */
const vela_relief *vela_terrain_relief(const vela_scene *scene, const vela_terrain *terrain);
/* From the space of its relief to that of its node. */
vela_transform vela_terrain_placement(const vela_terrain *terrain, const vela_relief *relief);
/* From there to the world. */
vela_affine vela_terrain_world(const vela_scene *scene, vela_node node, const vela_terrain *terrain,
                               const vela_relief *relief);

#endif
