/* Poses in which to judge a skinned primitive's levels. A mesh does not know its skeleton, so each
 * joint turns about the middle of what it moves. */
#ifndef VELA_ASSETS_DETAIL_POSES_H
#define VELA_ASSETS_DETAIL_POSES_H

#include "base/containers/arena.h"
#include "base/containers/hash.h"

#include <vela/content.h>

enum {
    VELA_TRIAL_POSES = 2
};

/* How each vertex moves, and the axis and angle by which it turns. */
typedef struct vela_trial_pose {
    vela_vec3 *offsets, *turns;
} vela_trial_pose;

/* Their arrays are in `arena`. False if memory is short. */
bool vela_try_poses(vela_arena *arena, const vela_primitive *primitive,
                    vela_trial_pose poses[VELA_TRIAL_POSES]);

/* Spread evenly over [0, 1), and the same on every machine. */
static inline float vela_hashed_unit(uint64_t seed)
{
    return (float)(vela_hash_integer(seed + 1) >> 8) * 0x1p-24f;
}

#endif
