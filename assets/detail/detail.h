/* Makes a primitive's levels of detail and its clusters. */
#ifndef VELA_ASSETS_DETAIL_DETAIL_H
#define VELA_ASSETS_DETAIL_DETAIL_H

#include "base/containers/arena.h"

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
 * indices, and are not a second copy. Any thread. False if memory is short. */
bool vela_detail_make(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                      bool reorder);

/* The same, a step at a time. Set the first four, and do not move it once it has started. */
typedef struct vela_detail_work {
    vela_arena *arena;
    vela_primitive *primitive;
    uint32_t target_count;
    bool reorder, done;
    vela_arena scratch;
    struct vela_detail_making *making;
} vela_detail_work;

/* Not once it is done. False if memory is short, and it can then only be freed. */
bool vela_detail_work_step(vela_detail_work *work);
/* Gives it up. There is no need once it is done. */
void vela_detail_work_free(vela_detail_work *work);

#endif
