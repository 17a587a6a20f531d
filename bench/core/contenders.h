/* Every implementation of every workload, after the input that it takes. */
#ifndef VELA_BENCH_CORE_CONTENDERS_H
#define VELA_BENCH_CORE_CONTENDERS_H

#include "bench/core/inputs.h"

VELA_BEGIN_DECLARATIONS

/* tree_input */
extern const bench_contender with_vela_build, with_vela_bulk_build, with_entt_build;
/* script_input */
extern const bench_contender with_vela_frames, with_vela_batched_frames, with_vela_stepped_frames,
    with_entt_scanning, with_entt_walking, with_entt_recomputing;
/* paths_input */
extern const bench_contender with_vela_paths, with_osg_paths;
/* items_input */
extern const bench_contender with_vela_uuids, with_vela_uuid_batches, with_absl_uuids,
    with_std_uuids;
extern const bench_contender with_vela_iterate, with_entt_iterate, with_hand_iterate;
extern const bench_contender with_vela_query, with_entt_query;
extern const bench_contender with_vela_add_remove, with_entt_add_remove;
/* dag_input */
extern const bench_contender with_vela_bfs, with_boost_bfs, with_vela_toposort, with_boost_toposort;
/* boxes_input */
extern const bench_contender with_vela_cull, with_cglm_cull;
/* A count. */
extern const bench_contender with_vela_sort, with_std_sort;

/* The loops of `iterate` and `query`, for one item. */
static inline void advance(vela_vec3 *position, const vela_vec3 *velocity)
{
    *position = vela_vec3_add(*position, vela_vec3_scale(*velocity, 0.25f));
}

static inline void accelerate(vela_vec3 *position, vela_vec3 *velocity, const vela_vec3 *force)
{
    advance(velocity, force);
    advance(position, velocity);
}

static inline double sum_numbers(const uint32_t *numbers, uint32_t count)
{
    double sum = 0;
    for (uint32_t i = 0; i < count; i++)
        sum += numbers[i];
    return sum;
}

/* Small whole numbers, so that sums are exact in any order. */
static inline vela_vec3 initial_vector(uint32_t item)
{
    vela_vec3 v = {(float)(item % 4), 1, 2};
    return v;
}

VELA_END_DECLARATIONS

#endif
