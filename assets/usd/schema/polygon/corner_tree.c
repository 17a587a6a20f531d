#include "assets/usd/schema/polygon/corner_tree.h"

#include "base/containers/hash.h"

#include <math.h>

static uint32_t middle_of(uint32_t first, uint32_t end)
{
    return first + (end - first) / 2;
}

static const float *point_of(const vela_corner_tree *tree, uint32_t node)
{
    return tree->corners[tree->corners[node].tree.corner].at;
}

static void swap(vela_corner_tree *tree, uint32_t node, uint32_t other)
{
    uint32_t corner = tree->corners[node].tree.corner;
    tree->corners[node].tree.corner = tree->corners[other].tree.corner;
    tree->corners[other].tree.corner = corner;
}

/* Puts the median in the middle, with none greater before it and none less after. */
static void split(vela_corner_tree *tree, uint32_t first, uint32_t end, int axis, uint64_t budget)
{
    for (uint32_t middle = middle_of(first, end); end - first > 1 && tree->steps <= budget;) {
        tree->steps += end - first;
        float pivot = point_of(tree, first + vela_hash_integer(tree->steps) % (end - first))[axis];
        uint32_t less_end = first, more = end;
        for (uint32_t at = first; at < more;) {
            float value = point_of(tree, at)[axis];
            if (value < pivot)
                swap(tree, at++, less_end++);
            else if (value > pivot)
                swap(tree, at, --more);
            else
                at++;
        }
        if (middle < less_end)
            end = less_end;
        else if (middle >= more)
            first = more;
        else
            return;
    }
}

static void build(vela_corner_tree *tree, uint32_t first, uint32_t end, uint64_t budget)
{
    if (first == end || tree->steps > budget)
        return;
    uint32_t middle = middle_of(first, end);
    float(*bounds)[2] = tree->corners[middle].tree.bounds;
    for (int axis = 0; axis < 2; axis++) {
        float least = INFINITY, most = -INFINITY;
        for (uint32_t node = first; node < end; node++) {
            float value = point_of(tree, node)[axis];
            least = value < least ? value : least;
            most = value > most ? value : most;
        }
        bounds[axis][0] = least, bounds[axis][1] = most;
    }
    split(tree, first, end, bounds[1][1] - bounds[1][0] > bounds[0][1] - bounds[0][0], budget);
    tree->corners[middle].tree.uncut = end - first;
    tree->corners[tree->corners[middle].tree.corner].node = middle;
    build(tree, first, middle, budget);
    build(tree, middle + 1, end, budget);
}

void vela_corner_tree_build(vela_corner_tree *tree, uint64_t budget)
{
    for (uint32_t i = 0; i < tree->count; i++)
        tree->corners[i].tree.corner = i;
    build(tree, 0, tree->count, budget);
}

void vela_corner_tree_remove(vela_corner_tree *tree, uint32_t corner)
{
    tree->corners[corner].is_cut = true;
    for (uint32_t first = 0, end = tree->count, node = tree->corners[corner].node;;) {
        uint32_t middle = middle_of(first, end);
        tree->corners[middle].tree.uncut--;
        if (node == middle)
            return;
        if (node < middle)
            end = middle;
        else
            first = middle + 1;
    }
}

typedef struct triangle {
    const float *points[4]; /* The last is the first again. */
    float bounds[2][2];
} triangle;

static bool may_meet(const triangle *ear, const float bounds[2][2])
{
    for (int axis = 0; axis < 2; axis++)
        if (bounds[axis][0] > ear->bounds[axis][1] || bounds[axis][1] < ear->bounds[axis][0])
            return false;
    for (int side = 0; side < 3; side++) {
        const float *a = ear->points[side], *b = ear->points[side + 1];
        const float innermost[] = {bounds[0][b[1] < a[1]], bounds[1][b[0] > a[0]]};
        if (vela_corner_turn(a, b, innermost) < 0)
            return false;
    }
    return true;
}

static bool is_obstacle(const triangle *ear, const float *point)
{
    for (int side = 0; side < 3; side++) {
        const float *a = ear->points[side], *b = ear->points[side + 1];
        if (!(vela_corner_turn(a, b, point) >= 0) || (point[0] == a[0] && point[1] == a[1]))
            return false;
    }
    return true;
}

static bool finds_obstacle(vela_corner_tree *tree, const triangle *ear, uint32_t first,
                           uint32_t end)
{
    if (first == end)
        return false;
    uint32_t middle = middle_of(first, end);
    const vela_polygon_corner *node = &tree->corners[middle];
    const vela_polygon_corner *held = &tree->corners[node->tree.corner];
    tree->steps++;
    return node->tree.uncut && may_meet(ear, node->tree.bounds) &&
           ((!held->is_cut && is_obstacle(ear, held->at)) ||
            finds_obstacle(tree, ear, first, middle) || finds_obstacle(tree, ear, middle + 1, end));
}

bool vela_corner_tree_blocks(vela_corner_tree *tree, uint32_t ear)
{
    const vela_polygon_corner *corners = tree->corners;
    const float *a = corners[corners[ear].previous].at, *b = corners[ear].at,
                *c = corners[corners[ear].next].at;
    triangle shape = {{a, b, c, a}};
    for (int axis = 0; axis < 2; axis++) {
        shape.bounds[axis][0] = fminf(a[axis], fminf(b[axis], c[axis]));
        shape.bounds[axis][1] = fmaxf(a[axis], fmaxf(b[axis], c[axis]));
    }
    return finds_obstacle(tree, &shape, 0, tree->count);
}
