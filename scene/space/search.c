/* Walks a bounds tree with a course or a region. */
#define VELA_KERNEL_FILE
#include "scene/space/tree.h"

#include "base/containers/bitset.h"

#include <math.h>

enum {
    WIDTH = VELA_BOUNDS_WIDTH,
    STACK_SIZE = VELA_BOUNDS_HEIGHT * WIDTH,
};

/* Rounding must not let a ray miss a box that it grazes. */
#define WIDENING (1 + 0x1p-20f)

VELA_ALWAYS_INLINE vela_floats choose(vela_ints mask, vela_floats yes, vela_floats no)
{
    return (vela_floats)(((vela_ints)yes & mask) | ((vela_ints)no & ~mask));
}

VELA_ALWAYS_INLINE vela_floats side_of(const vela_bounds_node *node, int side, int axis, int lane)
{
    return vela_floats_load(&node->sides[side][axis][lane]);
}

VELA_ALWAYS_INLINE vela_ints in_layers(const vela_bounds_node *node, int lane, uint32_t layers)
{
    vela_ints own;
    memcpy(&own, &node->layers[lane], sizeof own);
    return (own & (int32_t)layers) != 0;
}

typedef struct slabs {
    float leading[3], trailing[3], inverse[3];
    int near_side[3];
    uint32_t layers;
} slabs;

/* A ray that lies in a box's face gives NaN on that axis, which the comparisons pass over. */
VELA_ALWAYS_INLINE uint64_t enter(const slabs *ray, const vela_bounds_node *node, float reach,
                                  float distances[WIDTH])
{
    uint64_t lanes = 0;
    for (int lane = 0; lane < WIDTH; lane += VELA_LANES) {
        vela_floats from = {0}, to = reach - from;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; axis++) {
            int side = ray->near_side[axis];
            float inverse = ray->inverse[axis];
            vela_floats in = (side_of(node, side, axis, lane) - ray->leading[axis]) * inverse;
            vela_floats out = (side_of(node, 1 - side, axis, lane) - ray->trailing[axis]) * inverse;
            from = choose(in > from, in, from);
            to = choose(out < to, out, to);
        }
        memcpy(&distances[lane], &from, sizeof from);
        vela_ints met = (from <= to * WIDENING) & (from < INFINITY);
        lanes |= vela_ints_signs(met & in_layers(node, lane, ray->layers)) << lane;
    }
    return lanes;
}

typedef struct waiting {
    float distance;
    uint32_t number;
    uint32_t height; /* Zero for an item. */
} waiting;

float VELA_KERNEL(vela_bounds_cast)(const vela_bounds_tree *tree, const vela_course *way,
                                    float reach, uint32_t layers, vela_bounds_hit_function *test,
                                    void *user)
{
    const float origin[] = {way->origin.x, way->origin.y, way->origin.z};
    const float extent[] = {way->extent.x, way->extent.y, way->extent.z};
    slabs ray = {.inverse = {1 / way->direction.x, 1 / way->direction.y, 1 / way->direction.z},
                 .layers = layers};
    for (int axis = 0; axis < 3; axis++) {
        ray.near_side[axis] = ray.inverse[axis] < 0;
        ray.leading[axis] = origin[axis] + copysignf(extent[axis], ray.inverse[axis]);
        ray.trailing[axis] = origin[axis] - copysignf(extent[axis], ray.inverse[axis]);
    }

    waiting stack[STACK_SIZE];
    stack[0] = (waiting){0, tree->root, tree->height};
    for (uint32_t depth = tree->root != 0; depth && reach >= 0;) {
        waiting next = stack[--depth];
        if (next.distance > reach * WIDENING)
            continue;
        if (!next.height) {
            reach = test(user, next.number, reach);
            continue;
        }
        const vela_bounds_node *node = &tree->nodes.items[next.number];
        float distances[WIDTH];
        uint32_t base = depth;
        for (uint64_t lanes = enter(&ray, node, reach, distances); lanes;) {
            uint32_t lane = vela_bits_pop(&lanes), at = depth++;
            if (next.height > 1)
                vela_bounds_prefetch_node(&tree->nodes.items[node->children[lane]]);
            for (; at > base && stack[at - 1].distance < distances[lane]; at--)
                stack[at] = stack[at - 1];
            stack[at] = (waiting){distances[lane], node->children[lane], next.height - 1};
        }
    }
    return reach;
}

VELA_ALWAYS_INLINE vela_ints touches_sphere(const vela_bounds_node *node, int lane,
                                            const vela_region *region)
{
    const float center[] = {region->center.x, region->center.y, region->center.z};
    vela_floats none = {0}, square = none;
    for (int axis = 0; axis < 3; axis++) {
        vela_floats below = side_of(node, 0, axis, lane) - center[axis];
        vela_floats above = center[axis] - side_of(node, 1, axis, lane);
        vela_floats gap = choose(below > above, below, above);
        square += choose(gap < 0, none, gap * gap);
    }
    return square <= region->radius * fabsf(region->radius);
}

VELA_ALWAYS_INLINE vela_ints touches_box(const vela_bounds_node *node, int lane, vela_box box)
{
    float sides[2][3];
    memcpy(sides, &box, sizeof sides);
    vela_ints touching = ~(vela_ints){0};
    for (int axis = 0; axis < 3; axis++)
        touching &= (side_of(node, 0, axis, lane) <= sides[1][axis]) &
                    (side_of(node, 1, axis, lane) >= sides[0][axis]);
    return touching;
}

VELA_ALWAYS_INLINE vela_ints touches_frustum(const vela_bounds_node *node, int lane,
                                             const vela_frustum *frustum)
{
    vela_ints touching = ~(vela_ints){0};
    for (size_t i = 0; i < VELA_COUNT_OF(frustum->planes); i++) {
        vela_vec4 plane = frustum->planes[i];
        touching &= side_of(node, plane.x > 0, 0, lane) * plane.x +
                        side_of(node, plane.y > 0, 1, lane) * plane.y +
                        side_of(node, plane.z > 0, 2, lane) * plane.z + plane.w >=
                    0;
    }
    return touching;
}

void VELA_KERNEL(vela_bounds_find)(const vela_bounds_tree *tree, const vela_region *region,
                                   uint32_t layers, vela_bounds_take_function *take, void *user)
{
    waiting stack[STACK_SIZE];
    stack[0] = (waiting){0, tree->root, tree->height};
    for (uint32_t depth = tree->root != 0; depth;) {
        waiting next = stack[--depth];
        const vela_bounds_node *node = &tree->nodes.items[next.number];
        uint64_t lanes = 0;
        for (int lane = 0; lane < WIDTH; lane += VELA_LANES) {
            vela_ints touching =
                region->type == VELA_REGION_SPHERE ? touches_sphere(node, lane, region)
                : region->type == VELA_REGION_BOX  ? touches_box(node, lane, region->box)
                                                   : touches_frustum(node, lane, region->frustum);
            lanes |= vela_ints_signs(touching & in_layers(node, lane, layers)) << lane;
        }
        if (next.height == 1 && lanes)
            take(user, node->children, lanes);
        while (next.height > 1 && lanes) {
            uint32_t child = node->children[vela_bits_pop(&lanes)];
            vela_bounds_prefetch_node(&tree->nodes.items[child]);
            stack[depth++] = (waiting){0, child, next.height - 1};
        }
    }
}
