#include "render/skin/reach.h"

#include "assets/detail/streams.h"
#include "base/memory.h"
#include "scene/animation/deform.h"

#include <math.h>

static void measure(vela_reach *reach, const vela_primitive *primitive)
{
    for (size_t vertex = 0; primitive->joints && vertex < primitive->vertex_count; vertex++) {
        size_t first = vertex * primitive->influence_count;
        for (uint32_t i = 0; i < primitive->influence_count; i++) {
            vela_box *box = &reach->joints[primitive->joints[first + i]].box;
            if (vela_influence(primitive->weights + first, i) > 0)
                *box = vela_box_add_point(*box, primitive->positions[vertex]);
        }
    }
    for (uint32_t target = 0; target < reach->target_count; target++) {
        const vela_vec3 *offsets = primitive->targets[target].positions;
        vela_box box = offsets ? vela_box_empty() : (vela_box){0};
        for (uint32_t vertex = 0; offsets && vertex < primitive->vertex_count; vertex++)
            box = vela_box_add_point(box, offsets[vertex]);
        reach->targets[target] = vela_box_union(reach->targets[target], box);
    }
}

vela_reach *vela_reach_create(const vela_allocator *allocator, const vela_primitive *primitives,
                              uint32_t count, uint32_t target_count)
{
    uint32_t limit = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t own = vela_joint_limit(&primitives[i]);
        limit = VELA_MAX(limit, own);
    }
    vela_reach *reach = vela_allocate(
        allocator,
        sizeof *reach + limit * sizeof *reach->joints + target_count * sizeof *reach->targets, 1);
    if (!reach)
        return NULL;
    *reach = (vela_reach){0, target_count, (vela_box *)(reach->joints + limit)};
    for (uint32_t joint = 0; joint < limit; joint++)
        reach->joints[joint] = (vela_joint_reach){joint, vela_box_empty()};
    for (uint32_t target = 0; target < target_count; target++)
        reach->targets[target] = vela_box_empty();
    for (uint32_t i = 0; i < count; i++)
        measure(reach, &primitives[i]);
    for (uint32_t joint = 0; joint < limit; joint++)
        if (!vela_box_is_empty(reach->joints[joint].box))
            reach->joints[reach->joint_count++] = reach->joints[joint];
    return reach;
}

vela_box vela_box_offset(vela_box box, vela_box offsets)
{
    return (vela_box){vela_vec3_add(box.min, offsets.min), vela_vec3_add(box.max, offsets.max)};
}

vela_box vela_reach_offsets(const vela_reach *reach, const float *weights, uint32_t count)
{
    vela_box sum = {0};
    for (uint32_t i = 0; i < VELA_MIN(count, reach->target_count); i++) {
        if (weights[i] == 0)
            continue;
        vela_vec3 low = vela_vec3_scale(reach->targets[i].min, weights[i]);
        vela_vec3 high = vela_vec3_scale(reach->targets[i].max, weights[i]);
        sum = vela_box_offset(sum, weights[i] > 0 ? (vela_box){low, high} : (vela_box){high, low});
    }
    return sum;
}

vela_box vela_reach_skinned(const vela_reach *reach, vela_box offsets, const vela_affine *palette,
                            uint32_t count)
{
    typedef float quad __attribute__((vector_size(16), aligned(4), may_alias));
    float low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (const vela_joint_reach *at = reach->joints; at < reach->joints + reach->joint_count;
         at++) {
        vela_box box = vela_box_offset(at->box, offsets);
        quad min = {box.min.x, box.min.y, box.min.z, 1}, max = {box.max.x, box.max.y, box.max.z, 1};
        const quad *rows = (const quad *)palette[VELA_MIN(at->joint, count - 1)].m;
        for (int axis = 0; axis < 3; axis++) {
            quad center = rows[axis] * (min + max) * 0.5f, half = rows[axis] * (max - min) * 0.5f;
            float middle = (center[0] + center[1]) + (center[2] + center[3]);
            float reaches = fabsf(half[0]) + fabsf(half[1]) + fabsf(half[2]);
            low[axis] = VELA_MIN(middle - reaches, low[axis]);
            high[axis] = VELA_MAX(middle + reaches, high[axis]);
        }
    }
    return (vela_box){{low[0], low[1], low[2]}, {high[0], high[1], high[2]}};
}
