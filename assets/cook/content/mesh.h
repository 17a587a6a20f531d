/* Puts meshes in the order that a GPU draws fastest. */
#ifndef VELA_ASSETS_COOK_CONTENT_MESH_H
#define VELA_ASSETS_COOK_CONTENT_MESH_H

#include "base/arena.h"

#include <vela/content.h>

/* Joins equal vertices, drops unused ones, and orders the rest as they are first used. Unless
 * `keep_order`, it orders triangles for the vertex cache first. The primitive must have passed its
 * checks; its new arrays are in `arena`. False if memory is short, and it is then unfit for use. */
bool vela_primitive_optimize(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                             bool keep_order);

#endif
