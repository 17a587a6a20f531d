#include "assets/detail/distant/hull.h"

#include "assets/detail/distant/fitting.h"
#include "assets/detail/judging/sketch.h"

#include <string.h>

enum {
    WAYS = 1536,
    PASSES = 3,
    ROUNDS = 6, /* In each. */
    TRIED_TRIANGLES = 48,
};

#define DEEPEST_DENT 0.02f /* On average, as a share of the diagonal. */
#define STIFFNESS 0.0005f
#define HASTE 1.8f /* Each point makes way for its neighbours, so a step may overshoot. */

/* Its arrays are by direction, and apart so that loops over them use vectors. */
struct vela_hull {
    vela_box bounds;
    float area;
    float x[WAYS], y[WAYS], z[WAYS];
    float wanted[WAYS], reach[WAYS]; /* Of the mesh, and of the points. */
    uint32_t farthest[WAYS];
};

static vela_box bound(const vela_vec3 *positions, const uint32_t *indices, uint32_t count)
{
    vela_box box = vela_box_empty();
    for (uint32_t i = 0; i < count; i++)
        box = vela_box_add_point(box, positions[indices[i]]);
    return box;
}

bool vela_is_convex(const vela_vec3 *positions, const uint32_t *indices, uint32_t count)
{
    float depth = 0, area = 0;
    for (uint32_t first = 0; first < count; first += 3 * (count / 3 / TRIED_TRIANGLES + 1)) {
        vela_vec3 facing = vela_facing(positions, indices + first), on = positions[indices[first]];
        float above = 0;
        for (uint32_t i = 0; i < count; i++) {
            float height = vela_vec3_dot(vela_vec3_subtract(positions[indices[i]], on), facing);
            above = VELA_MAX(above, height);
        }
        depth += above;
        area += vela_vec3_length(facing);
    }
    vela_box box = bound(positions, indices, count);
    return depth < DEEPEST_DENT * area * vela_vec3_length(vela_vec3_subtract(box.max, box.min));
}

/* Fitting */

static void forget_reach(vela_hull *hull)
{
    for (int i = 0; i < WAYS; i++)
        hull->reach[i] = -INFINITY;
}

static void extend_reach(vela_hull *hull, vela_vec3 point, uint32_t number)
{
    for (int i = 0; i < WAYS; i++) {
        float reach = point.x * hull->x[i] + point.y * hull->y[i] + point.z * hull->z[i];
        uint32_t further = reach > hull->reach[i] ? UINT32_MAX : 0;
        hull->farthest[i] = (number & further) | (hull->farthest[i] & ~further);
        hull->reach[i] = VELA_MAX(reach, hull->reach[i]);
    }
}

vela_hull *vela_hull_create(vela_arena *arena, const vela_vec3 *positions, const uint32_t *indices,
                            uint32_t count)
{
    vela_hull *hull = vela_arena_allocate_zeroed(arena, 1, sizeof *hull);
    if (!hull)
        return NULL;
    hull->bounds = bound(positions, indices, count);
    hull->area = (float)vela_area_of(positions, indices, count);
    vela_spiral spiral = vela_spiral_start(WAYS);
    for (int i = 0; i < WAYS; i++) {
        vela_vec3 way = vela_spiral_next(&spiral);
        hull->x[i] = way.x;
        hull->y[i] = way.y;
        hull->z[i] = way.z;
    }
    forget_reach(hull);
    for (uint32_t i = 0; i < count; i++)
        extend_reach(hull, positions[indices[i]], 0);
    memcpy(hull->wanted, hull->reach, sizeof hull->wanted);
    return hull;
}

/* Each point is fitted to the directions in which it is the farthest. */
static void move_points(vela_hull *hull, vela_vec3 *points, uint32_t count, float swell,
                        float haste)
{
    vela_moments stiffness[VELA_MOST_HULL_POINTS] = {0};
    vela_vec3 pulls[VELA_MOST_HULL_POINTS] = {0};
    forget_reach(hull);
    for (uint32_t i = 0; i < count; i++)
        extend_reach(hull, points[i], i);
    for (int i = 0; i < WAYS; i++) {
        uint32_t own = hull->farthest[i];
        vela_vec3 way = {hull->x[i], hull->y[i], hull->z[i]};
        float gap = hull->wanted[i] + swell - hull->reach[i];
        vela_moments_add(&stiffness[own], way, 1);
        pulls[own] = vela_vec3_add(pulls[own], vela_vec3_scale(way, gap));
    }
    for (uint32_t i = 0; i < count; i++) {
        vela_moments yielding = vela_moments_invert(stiffness[i], STIFFNESS);
        vela_vec3 move = vela_vec3_scale(vela_moments_apply(&yielding, pulls[i]), haste);
        points[i] = vela_confine(vela_vec3_add(points[i], move), hull->bounds);
    }
}

/* Wrapping */

typedef struct rim {
    uint32_t edges[VELA_MOST_HULL_CORNERS][2], count;
} rim;

/* An edge between two triangles that both go is no part of it. */
static void add_to_rim(rim *r, uint32_t from, uint32_t to)
{
    for (uint32_t i = 0; i < r->count; i++) {
        if (r->edges[i][0] == to && r->edges[i][1] == from) {
            memmove(r->edges[i], r->edges[--r->count], sizeof r->edges[i]);
            return;
        }
    }
    r->edges[r->count][0] = from;
    r->edges[r->count++][1] = to;
}

/* Each point in turn replaces the triangles that it sees. Rounding can tear the rim of those, and
 * so make too many. */
static uint32_t wrap(const vela_vec3 *points, uint32_t count, uint32_t *corners)
{
    uint32_t used = 6;
    memcpy(corners, (const uint32_t[]){0, 1, 2, 0, 2, 1}, used * sizeof *corners);
    for (uint32_t point = 3; point < count; point++) {
        rim r = {0};
        for (uint32_t first = used; first;) {
            uint32_t *three = corners + (first -= 3);
            vela_vec3 to = vela_vec3_subtract(points[point], points[*three]);
            if (!(vela_vec3_dot(vela_facing(points, three), to) > 0))
                continue;
            for (int i = 0; i < 3; i++)
                add_to_rim(&r, three[i], three[(i + 1) % 3]);
            memmove(three, corners + (used -= 3), 3 * sizeof *corners);
        }
        if (used + 3 * r.count > 3 * (2 * count - 4))
            return 0;
        for (uint32_t i = 0; i < r.count; i++, used += 3)
            memcpy(corners + used, (const uint32_t[]){r.edges[i][0], r.edges[i][1], point},
                   3 * sizeof *corners);
    }
    return used;
}

uint32_t vela_hull_fit(vela_hull *hull, vela_vec3 *points, uint32_t count,
                       uint32_t corners[VELA_MOST_HULL_CORNERS])
{
    uint32_t used = 0;
    float swell = 0;
    for (int pass = 0; pass < PASSES; pass++) {
        for (int round = 1; round <= ROUNDS; round++)
            move_points(hull, points, count, swell, round < ROUNDS ? HASTE : 1);
        if (!(used = wrap(points, count, corners)))
            break;
        /* Few points that reach as far still cover less, as their area tells. */
        float lacking = sqrtf(hull->area) - sqrtf((float)vela_area_of(points, corners, used));
        swell = fmaxf(swell + lacking / sqrtf(4 * VELA_PI), 0);
    }
    return used;
}
