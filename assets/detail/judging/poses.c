#include "assets/detail/judging/poses.h"

#include "assets/detail/streams.h"

#include <math.h>

#define TRIAL_TURN 0.7f /* Radians, for each joint. */

bool vela_try_poses(vela_arena *arena, const vela_primitive *primitive,
                    vela_trial_pose poses[VELA_TRIAL_POSES])
{
    size_t each = primitive->influence_count, count = each * primitive->vertex_count;
    size_t limit = vela_joint_limit(primitive);
    struct joint {
        vela_vec3 sum, axis;
        float weight;
    } *joints = vela_arena_allocate_zeroed(arena, limit, sizeof *joints);
    for (size_t i = 0; joints && i < count; i++) {
        struct joint *joint = &joints[primitive->joints[i]];
        float weight = fmaxf(primitive->weights[i], 0);
        joint->sum =
            vela_vec3_add(joint->sum, vela_vec3_scale(primitive->positions[i / each], weight));
        joint->weight += weight;
    }
    uint64_t seed = 0;
    for (vela_trial_pose *pose = poses; joints && pose < poses + VELA_TRIAL_POSES; pose++) {
        pose->offsets =
            vela_arena_allocate_zeroed(arena, primitive->vertex_count, 2 * sizeof(vela_vec3));
        if (!pose->offsets)
            return false;
        pose->turns = pose->offsets + primitive->vertex_count;
        for (size_t i = 0; i < limit; i++, seed += 3)
            joints[i].axis = vela_vec3_normalize((vela_vec3){vela_hashed_unit(seed) - 0.5f,
                                                             vela_hashed_unit(seed + 1) - 0.5f,
                                                             vela_hashed_unit(seed + 2) - 0.5f});
        for (size_t vertex = 0; vertex < primitive->vertex_count; vertex++) {
            const float *weights = primitive->weights + vertex * each;
            float total = 0;
            for (size_t i = 0; i < each; i++)
                total += fmaxf(weights[i], 0);
            for (size_t i = 0; i < each; i++) {
                const struct joint *joint = &joints[primitive->joints[vertex * each + i]];
                if (!(weights[i] > 0))
                    continue;
                vela_vec3 turn = vela_vec3_scale(joint->axis, TRIAL_TURN * weights[i] / total);
                vela_vec3 arm = vela_vec3_subtract(primitive->positions[vertex],
                                                   vela_vec3_scale(joint->sum, 1 / joint->weight));
                pose->turns[vertex] = vela_vec3_add(pose->turns[vertex], turn);
                pose->offsets[vertex] =
                    vela_vec3_add(pose->offsets[vertex], vela_vec3_cross(turn, arm));
            }
        }
    }
    return joints;
}
