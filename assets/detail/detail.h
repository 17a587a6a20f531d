/* Makes a primitive's levels of detail and its clusters. */
#ifndef VELA_ASSETS_DETAIL_DETAIL_H
#define VELA_ASSETS_DETAIL_DETAIL_H

#include "base/containers/arena.h"

#include <stdatomic.h>
#include <vela/content.h>

/* Whether there is anything to try. */
bool vela_detail_suits(const vela_primitive *primitive);

/* Whether levels may have vertices of their own. Shaders find morph targets, and influences after
 * the fourth, by a vertex's number within the primitive. */
static inline bool vela_detail_may_add_vertices(const vela_primitive *primitive)
{
    return !primitive->targets && primitive->influence_count <= 4;
}

/* Sets `primitive->detail`, with arrays in `arena`. With `reorder`, clusters take the place of its
 * indices, and are not a second copy. `stop` may be NULL; once set, the result is of no use. Any
 * thread. False if memory is short. */
bool vela_detail_make(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                      bool reorder, const atomic_bool *stop);

#endif
