#include "assets/usd/schema/read/polygon.h"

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
            point[axis + 1], normal[axis] < 0 ? -point[axis + 2] : point[axis + 2],
            i ? i - 1 : count - 1, i + 1 < count ? i + 1 : 0};
    }
}

static double turn(const vela_polygon_corner *a, const vela_polygon_corner *b,
                   const vela_polygon_corner *c)
{
    return (b->x - a->x) * (c->y - a->y) - (b->y - a->y) * (c->x - a->x);
}

static double turn_at(const vela_polygon_corner *corners, uint32_t at)
{
    return turn(&corners[corners[at].previous], &corners[at], &corners[corners[at].next]);
}

static bool coincide(const vela_polygon_corner *a, const vela_polygon_corner *b)
{
    return a->x == b->x && a->y == b->y;
}

/* A corner on the ear's own corners is no obstacle: that is how a hole is joined to an outline. */
static bool is_ear(const vela_polygon_corner *corners, uint32_t at, uint64_t *steps)
{
    const vela_polygon_corner *b = &corners[at], *a = &corners[b->previous], *c = &corners[b->next];
    if (!(turn(a, b, c) > 0))
        return false;
    for (const vela_polygon_corner *p = &corners[c->next]; p != a; p = &corners[p->next], ++*steps)
        if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0 && !coincide(p, a) &&
            !coincide(p, b) && !coincide(p, c))
            return false;
    return true;
}

/* Where it crosses itself or has no area there may be no ear, and any corner must do. */
static uint32_t find_ear(const vela_polygon_corner *corners, uint32_t from, uint64_t *steps)
{
    uint32_t at = from, flat = from;
    do {
        if (is_ear(corners, at, steps))
            return at;
        flat = turn_at(corners, at) == 0 ? at : flat;
        ++*steps;
    } while ((at = corners[at].next) != from);
    return flat;
}

bool vela_polygon_cut(const vela_polygon *polygon, uint32_t *triangles, uint64_t *budget)
{
    vela_polygon_corner *corners = polygon->corners;
    bool convex = true;
    if (polygon->count > 3) {
        flatten(polygon);
        for (uint32_t i = 0; convex && i < polygon->count; i++)
            convex = turn_at(corners, i) >= 0;
    }
    for (uint32_t i = 0, at = 1; i + 2 < polygon->count; i++, triangles += 3) {
        if (convex) {
            triangles[0] = 0, triangles[1] = i + 1, triangles[2] = i + 2;
            continue;
        }
        uint64_t steps = 0;
        at = find_ear(corners, at, &steps);
        if (steps > *budget)
            return false;
        *budget -= steps;
        const vela_polygon_corner *ear = &corners[at];
        triangles[0] = ear->previous, triangles[1] = at, triangles[2] = ear->next;
        corners[ear->previous].next = ear->next;
        corners[ear->next].previous = ear->previous;
        at = ear->next;
    }
    return true;
}
