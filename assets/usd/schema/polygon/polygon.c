/* Ears are cut off one by one. That changes only whether its two neighbours are ears, so they go to
 * the back of a queue, and the polygon is thinned evenly all round. */
#include "assets/usd/schema/polygon/polygon.h"

#include <math.h>

vela_vec3 vela_polygon_normal(const vela_polygon *polygon)
{
    vela_vec3 origin = polygon->points[polygon->indices[0]], normal = {0};
    vela_vec3 last = vela_vec3_subtract(polygon->points[polygon->indices[1]], origin);
    for (uint32_t i = 2; i < polygon->count; i++) {
        vela_vec3 next = vela_vec3_subtract(polygon->points[polygon->indices[i]], origin);
        normal = vela_vec3_add(normal, vela_vec3_cross(last, next));
        last = next;
    }
    return normal;
}

/* Drops the axis that it faces most, so that it turns counter-clockwise in the other two. */
static void flatten(const vela_polygon *polygon)
{
    vela_vec3 facing = vela_polygon_normal(polygon);
    const float normal[] = {facing.x, facing.y, facing.z};
    int axis = fabsf(normal[1]) > fabsf(normal[0]);
    axis = fabsf(normal[2]) > fabsf(normal[axis]) ? 2 : axis;
    for (uint32_t i = 0, count = polygon->count; i < count; i++) {
        vela_vec3 at = polygon->points[polygon->indices[i]];
        const float point[] = {at.x, at.y, at.z, at.x, at.y};
        polygon->corners[i] = (vela_polygon_corner){
            {point[axis + 1], normal[axis] < 0 ? -point[axis + 2] : point[axis + 2]},
            i ? i - 1 : count - 1,
            i + 1 < count ? i + 1 : 0};
    }
}

static double turn_at(const vela_polygon_corner *corners, uint32_t at)
{
    return vela_corner_turn(corners[corners[at].previous].at, corners[at].at,
                            corners[corners[at].next].at);
}

/* Where a side has no length, or the next goes back along it, the turn is zero and tells nothing.
 */
static bool is_convex_at(const vela_polygon_corner *corners, uint32_t at)
{
    const float *a = corners[corners[at].previous].at, *b = corners[at].at,
                *c = corners[corners[at].next].at;
    double turn = turn_at(corners, at);
    return turn > 0 || (turn == 0 && ((double)b[0] - a[0]) * ((double)c[0] - b[0]) +
                                             ((double)b[1] - a[1]) * ((double)c[1] - b[1]) >
                                         0);
}

typedef struct cutter {
    vela_corner_tree tree;
    uint32_t *triangles;
    uint32_t left, any; /* How many corners remain, and one of them. */
    uint32_t first_waiting, last_waiting, waiting;
} cutter;

static void enqueue(cutter *work, uint32_t at)
{
    vela_polygon_corner *corners = work->tree.corners;
    corners[at].was_changed = corners[at].waits;
    if (corners[at].waits)
        return;
    corners[at].waits = true;
    *(work->waiting++ ? &corners[work->last_waiting].next_waiting : &work->first_waiting) = at;
    work->last_waiting = at;
}

static void cut_off(cutter *work, uint32_t at)
{
    vela_polygon_corner *corners = work->tree.corners;
    uint32_t previous = corners[at].previous, next = corners[at].next;
    *work->triangles++ = previous, *work->triangles++ = at, *work->triangles++ = next;
    corners[previous].next = work->any = next;
    corners[next].previous = previous;
    work->left--;
    vela_corner_tree_remove(&work->tree, at);
    enqueue(work, previous);
    enqueue(work, next);
}

static void try_next(cutter *work)
{
    vela_polygon_corner *corners = work->tree.corners;
    uint32_t at = work->first_waiting;
    work->first_waiting = corners[at].next_waiting;
    work->waiting--;
    work->tree.steps++;
    corners[at].waits = false;
    if (corners[at].was_changed)
        enqueue(work, at);
    else if (turn_at(corners, at) > 0 && !vela_corner_tree_blocks(&work->tree, at))
        cut_off(work, at);
}

/* Where it crosses itself or has no area there may be no ear, and any corner must do. */
static uint32_t least_harmful(cutter *work)
{
    const vela_polygon_corner *corners = work->tree.corners;
    uint32_t at = work->any;
    while (turn_at(corners, at) != 0 && (at = corners[at].next) != work->any)
        work->tree.steps++;
    return at;
}

static bool cut_ears(const vela_polygon *polygon, uint32_t *triangles, uint64_t *budget)
{
    cutter work = {{polygon->corners, polygon->count}, triangles, polygon->count};
    vela_corner_tree_build(&work.tree, *budget);
    /* Corners that touch can hide an ear from the queue, so all are tried before giving up. */
    for (uint32_t left_at_last_round = 0; work.left > 2 && work.tree.steps <= *budget;) {
        if (work.waiting) {
            try_next(&work);
        } else if (work.left == left_at_last_round) {
            cut_off(&work, least_harmful(&work));
        } else {
            left_at_last_round = work.left;
            for (uint32_t at = work.any; work.waiting < work.left; at = polygon->corners[at].next)
                enqueue(&work, at);
        }
    }
    if (work.tree.steps > *budget)
        return false;
    *budget -= work.tree.steps;
    return true;
}

bool vela_polygon_cut(const vela_polygon *polygon, uint32_t *triangles, uint64_t *budget)
{
    if (polygon->count > 3) {
        flatten(polygon);
        for (uint32_t i = 0; i < polygon->count; i++)
            if (!is_convex_at(polygon->corners, i))
                return cut_ears(polygon, triangles, budget);
    }
    for (uint32_t i = 0; i + 2 < polygon->count; i++, triangles += 3)
        triangles[0] = 0, triangles[1] = i + 1, triangles[2] = i + 2;
    return true;
}
