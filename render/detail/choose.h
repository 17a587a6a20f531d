#ifndef VELA_RENDER_DETAIL_CHOOSE_H
#define VELA_RENDER_DETAIL_CHOOSE_H

#include "render/frame/visible.h"

/* Gives each instance a level, and orders those of each bucket by it. A NULL gauge gives zero. */
bool vela_visible_choose_levels(vela_visible *visible, const vela_objects *objects,
                                const vela_gauge *gauge, vela_jobs *jobs, vela_error *error);

/* What the first of some instances of a batch draws. It cuts them down to those that do too. */
vela_level vela_visible_take_level(const vela_visible *visible, const vela_batch *batch,
                                   vela_range *instances);

/* How much an object is enlarged. Joints may scale a mesh as its node does not, which only its
 * posed bounds show. */
static inline float vela_detail_scale(const vela_batch *batch, const vela_affine *world,
                                      vela_vec3 half_size)
{
    if (batch->key.state.features & VELA_FEATURE_SKINNED)
        return 2 * vela_vec3_length(half_size) /
               vela_vec3_length(vela_vec3_subtract(batch->bounds.max, batch->bounds.min));
    return vela_affine_largest_scale(world);
}

static inline uint32_t vela_visible_level(const vela_visible *visible, uint32_t object)
{
    return visible->levels.items[object] % VELA_MAX_LEVELS;
}

#endif
