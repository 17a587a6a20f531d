#ifndef VELA_RENDER_DETAIL_CHOOSE_H
#define VELA_RENDER_DETAIL_CHOOSE_H

#include "render/frame/visible.h"

/* Gives each instance a level, and orders those of each bucket by it. A NULL gauge gives zero. */
bool vela_visible_choose_levels(vela_visible *visible, const vela_objects *objects,
                                const vela_gauge *gauge, vela_jobs *jobs, vela_error *error);

/* What the first of some instances of a batch draws. It cuts them down to those that do too. */
vela_level vela_visible_take_level(const vela_visible *visible, const vela_batch *batch,
                                   vela_range *instances);

static inline uint32_t vela_visible_level(const vela_visible *visible, uint32_t object)
{
    return visible->levels.items[object] % VELA_MAX_LEVELS;
}

#endif
