/* The triangles of a relief that a ray or a moving box comes near. */
#ifndef VELA_SCENE_TERRAIN_RELIEF_RAY_H
#define VELA_SCENE_TERRAIN_RELIEF_RAY_H

#include "scene/space/tree.h"
#include "scene/terrain/relief.h"

/* Calls `test` for them, roughly from near to far, and returns what it last returned. */
float vela_relief_visit(const vela_relief *relief, vela_bounds_cast_kernel *cast,
                        const vela_passage *way, float reach, vela_relief_hit_function *test,
                        void *user);

#endif
