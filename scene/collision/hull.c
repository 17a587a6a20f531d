/* Distances are found between cores, which are hulls without their radii. All is in doubles and
 * relative to the mover, as a floor a kilometre wide must still give a true normal. */
#include "scene/collision/hull.h"

#include "base/memory.h"

#include <math.h>

enum {
    MOST_ROUNDS = 32
};

#define TOUCHING 1e-6       /* A sweep ends this near. */
#define CORES_MEET 1e-7     /* Any nearer, and the line between cores has no direction. */
#define LINK_EXCESS 1e-7    /* A link may be longer than the shortest by this share. */
#define LEAST_APPROACH 1e-5 /* A sweep that closes in slower than this runs alongside. */

typedef struct point {
    double x, y, z;
} point;

VELA_ALWAYS_INLINE point widen(vela_vec3 v)
{
    return (point){v.x, v.y, v.z};
}

VELA_ALWAYS_INLINE vela_vec3 narrow(point p)
{
    return (vela_vec3){(float)p.x, (float)p.y, (float)p.z};
}

VELA_ALWAYS_INLINE point times(point p, double factor)
{
    return (point){p.x * factor, p.y * factor, p.z * factor};
}

VELA_ALWAYS_INLINE point along(point from, point direction, double amount)
{
    return (point){from.x + direction.x * amount, from.y + direction.y * amount,
                   from.z + direction.z * amount};
}

VELA_ALWAYS_INLINE point minus(point a, point b)
{
    return along(a, b, -1);
}

VELA_ALWAYS_INLINE double dot(point a, point b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

VELA_ALWAYS_INLINE point cross(point a, point b)
{
    return (point){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

VELA_ALWAYS_INLINE double clamp(double value, double low, double high)
{
    return VELA_MIN(VELA_MAX(value, low), high);
}

typedef struct core {
    vela_hull_type type;
    int arm_count;
    point center, arms[3];
} core;

VELA_ALWAYS_INLINE core core_of(const vela_hull *hull, vela_vec3 origin)
{
    return (core){hull->type,
                  hull->type == VELA_HULL_ROUND ? 1 : 3,
                  minus(widen(hull->center), widen(origin)),
                  {widen(hull->arms[0]), widen(hull->arms[1]), widen(hull->arms[2])}};
}

VELA_ALWAYS_INLINE point furthest(const core *self, point direction)
{
    point found = self->center;
    if (self->type == VELA_HULL_TRIANGLE) {
        int best = dot(self->arms[1], direction) > dot(self->arms[0], direction);
        best = dot(self->arms[2], direction) > dot(self->arms[best], direction) ? 2 : best;
        return along(found, self->arms[best], 1);
    }
    for (int i = 0; i < self->arm_count; i++)
        found = along(found, self->arms[i], copysign(1, dot(self->arms[i], direction)));
    return found;
}

/* The place in a simplex that is nearest to the origin, with the weight of each corner. */
typedef struct blend {
    point at;
    double weights[4];
} blend;

VELA_ALWAYS_INLINE blend nearer(blend a, blend b)
{
    return dot(a.at, a.at) <= dot(b.at, b.at) ? a : b;
}

VELA_ALWAYS_INLINE blend nearest_on_edge(const point *corners, int i, int j)
{
    point edge = minus(corners[j], corners[i]);
    double square = dot(edge, edge);
    double share = square > 0 ? clamp(-dot(corners[i], edge) / square, 0, 1) : 0;
    blend found = {along(corners[i], edge, share)};
    found.weights[i] = 1 - share;
    found.weights[j] = share;
    return found;
}

static blend nearest_on_face(const point *corners, int i, int j, int k)
{
    point a = corners[i], first = minus(corners[j], a), second = minus(corners[k], a);
    point normal = cross(first, second);
    double square = dot(normal, normal);
    bool has_area = square > 1e-20 * dot(first, first) * dot(second, second);
    double v = dot(cross(second, a), normal), w = dot(cross(a, first), normal), u = square - v - w;
    blend found = {{INFINITY}};
    if (has_area && u >= 0 && v >= 0 && w >= 0) {
        double scale = 1 / square;
        found.at = times(normal, dot(a, normal) * scale);
        found.weights[i] = u * scale;
        found.weights[j] = v * scale;
        found.weights[k] = w * scale;
        return found;
    }
    if (u < 0 || !has_area)
        found = nearest_on_edge(corners, j, k);
    if (v < 0 || !has_area)
        found = nearer(nearest_on_edge(corners, i, k), found);
    if (w < 0 || !has_area)
        found = nearer(nearest_on_edge(corners, i, j), found);
    return found;
}

/* The last corner is the newest, so the face without it is no nearer than before. */
static blend nearest_in_tetrahedron(const point corners[4])
{
    blend found = {{INFINITY}};
    for (int i = 0; i < 3; i++) {
        int j = (i + 1) % 3, k = (i + 2) % 3;
        point normal = cross(minus(corners[i], corners[3]), minus(corners[j], corners[3]));
        double inwards = dot(minus(corners[k], corners[3]), normal);
        if (inwards * dot(corners[3], normal) >= 0)
            found = nearer(nearest_on_face(corners, i, j, 3), found);
    }
    return isinf(found.at.x) ? (blend){{0}, {0, 0, 0, 1}} : found;
}

typedef struct link {
    point on_obstacle, to_mover;
} link;

/* Gilbert, Johnson and Keerthi's search for the point of mover - obstacle nearest to the origin. */
static link search_for_link(const core *mover, const core *obstacle, point guess)
{
    point corners[4], sources[4];
    link best = {obstacle->center, guess};
    double least = INFINITY;
    for (int round = 0, count = 0; round < MOST_ROUNDS && count < 4; round++) {
        sources[count] = furthest(obstacle, best.to_mover);
        corners[count] = minus(furthest(mover, times(best.to_mover, -1)), sources[count]);
        if (count && least - dot(corners[count], best.to_mover) <= 1e-10 * least)
            break;
        blend found = count == 0   ? (blend){corners[0], {1}}
                      : count == 1 ? nearest_on_edge(corners, 0, 1)
                      : count == 2 ? nearest_on_face(corners, 0, 1, 2)
                                   : nearest_in_tetrahedron(corners);
        if (!(dot(found.at, found.at) < least))
            break;
        least = dot(found.at, found.at);
        best = (link){.to_mover = found.at};
        int kept = 0;
        for (int i = 0; i <= count; i++)
            if (found.weights[i] > 0) {
                best.on_obstacle = along(best.on_obstacle, sources[i], found.weights[i]);
                corners[kept] = corners[i];
                sources[kept++] = sources[i];
            }
        count = kept;
        if (least < CORES_MEET * CORES_MEET)
            break;
    }
    return best;
}

/* Exact, but for a sheared box. */
VELA_ALWAYS_INLINE point nearest_to(const core *self, point target)
{
    point offset = minus(target, self->center), found = self->center;
    if (self->type == VELA_HULL_TRIANGLE) {
        const point corners[] = {minus(self->arms[0], offset), minus(self->arms[1], offset),
                                 minus(self->arms[2], offset)};
        return along(target, nearest_on_face(corners, 0, 1, 2).at, 1);
    }
    for (int i = 0; i < self->arm_count; i++) {
        double square = dot(self->arms[i], self->arms[i]);
        if (square > 0)
            found = along(found, self->arms[i], clamp(dot(offset, self->arms[i]) / square, -1, 1));
    }
    return found;
}

/* Going to and fro between the cores mostly ends at once on a link that nothing on either reaches
 * into, which proves it the shortest. */
static link shortest_link(const core *mover, const core *obstacle)
{
    link guess = {.to_mover = minus(mover->center, obstacle->center)};
    point on_mover = mover->center;
    for (int round = 0; round < 2 && mover->type == VELA_HULL_ROUND; round++) {
        if (round)
            on_mover = nearest_to(mover, guess.on_obstacle);
        guess.on_obstacle = nearest_to(obstacle, on_mover);
        point way = guess.to_mover = minus(on_mover, guess.on_obstacle);
        double square = dot(way, way);
        double clear = dot(minus(furthest(mover, times(way, -1)), furthest(obstacle, way)), way);
        if (square > 1e-8 && square - clear <= LINK_EXCESS * square)
            return guess;
    }
    return search_for_link(mover, obstacle, guess.to_mover);
}

VELA_ALWAYS_INLINE point face_of(const core *triangle)
{
    return cross(minus(triangle->arms[1], triangle->arms[0]),
                 minus(triangle->arms[2], triangle->arms[0]));
}

typedef struct parting {
    double distance;
    point normal, on_obstacle;
} parting;

/* For cores that meet: out by the nearest face of a box, to the side of a triangle that the mover's
 * center is on, and sideways from a segment. */
static parting way_out(const core *mover, const core *obstacle, point inside)
{
    parting best = {-INFINITY, {1, 0, 0}, inside};
    bool is_box = obstacle->type == VELA_HULL_BOX;
    for (int i = 0; i < (is_box ? 3 : 1); i++) {
        point normal = is_box ? cross(obstacle->arms[(i + 1) % 3], obstacle->arms[(i + 2) % 3])
                       : obstacle->type == VELA_HULL_TRIANGLE
                           ? face_of(obstacle)
                           : cross(mover->arms[0], obstacle->arms[0]);
        if (!(dot(normal, normal) > 1e-24))
            normal = (point){1, 0, 0};
        double side = dot(normal, minus(mover->center, is_box ? obstacle->center : inside));
        normal = times(normal, copysign(1 / sqrt(dot(normal, normal)), side));
        double distance =
            dot(normal, minus(furthest(mover, times(normal, -1)), furthest(obstacle, normal)));
        if (distance > best.distance)
            best = (parting){distance, normal, inside};
    }
    return best;
}

static parting part(const core *mover, const core *obstacle)
{
    link found = shortest_link(mover, obstacle);
    double length = sqrt(dot(found.to_mover, found.to_mover));
    return length > CORES_MEET
               ? (parting){length, times(found.to_mover, 1 / length), found.on_obstacle}
               : way_out(mover, obstacle, found.on_obstacle);
}

static vela_contact contact_of(const vela_hull *mover, const vela_hull *obstacle,
                               const parting *found, double distance)
{
    point surface = along(found->on_obstacle, found->normal, obstacle->radius);
    return (vela_contact){(float)distance, narrow(along(surface, widen(mover->center), 1)),
                          narrow(found->normal)};
}

/* Whether the mover stays to one side of a triangle's plane, as it does for most of a floor. */
static bool clears_plane(const core *mover, double radius, point motion, const core *triangle)
{
    point normal = face_of(triangle), corner = along(triangle->center, triangle->arms[0], 1);
    normal = times(normal, copysign(1, -dot(normal, corner)));
    double least = dot(normal, minus(furthest(mover, times(normal, -1)), corner)) +
                   VELA_MIN(dot(normal, motion), 0);
    return least > 0 && least * least > radius * radius * dot(normal, normal);
}

bool vela_hull_within(const vela_hull *mover, const vela_hull *obstacle, float limit,
                      vela_contact *contact)
{
    core moving = core_of(mover, mover->center), fixed = core_of(obstacle, mover->center);
    double radii = (double)mover->radius + obstacle->radius;
    if (fixed.type == VELA_HULL_TRIANGLE &&
        clears_plane(&moving, radii + limit, (point){0}, &fixed))
        return false;
    parting found = part(&moving, &fixed);
    *contact = contact_of(mover, obstacle, &found, found.distance - radii);
    return contact->distance <= limit;
}

/* The gap is a convex function of the distance moved, so Newton's method never steps too far. */
bool vela_hull_sweep(const vela_hull *mover, vela_vec3 direction, float reach,
                     const vela_hull *obstacle, vela_contact *contact)
{
    core moving = core_of(mover, mover->center), fixed = core_of(obstacle, mover->center);
    point way = widen(direction);
    double radii = (double)mover->radius + obstacle->radius, moved = 0;
    if (fixed.type == VELA_HULL_TRIANGLE && clears_plane(&moving, radii, times(way, reach), &fixed))
        return false;
    for (int round = 0;; round++) {
        parting found = part(&moving, &fixed);
        double gap = found.distance - radii, approach = -dot(found.normal, way);
        if (!(approach > LEAST_APPROACH))
            return false;
        if (gap <= TOUCHING || round == MOST_ROUNDS) {
            *contact = contact_of(mover, obstacle, &found, moved);
            return true;
        }
        moved += (gap * (1 - LINK_EXCESS) - TOUCHING / 2) / approach;
        if (moved > reach)
            return false;
        moving.center = times(way, moved);
    }
}

vela_vec3 vela_hull_extent(const vela_hull *hull)
{
    vela_vec3 extent = {hull->radius, hull->radius, hull->radius};
    for (int i = 0; i < 3; i++) {
        vela_vec3 arm = hull->arms[i];
        extent = vela_vec3_add(extent, (vela_vec3){fabsf(arm.x), fabsf(arm.y), fabsf(arm.z)});
    }
    return extent;
}

vela_box vela_hull_bounds(const vela_hull *hull)
{
    vela_box around;
    if (hull->type == VELA_HULL_TRIANGLE) {
        vela_vec3 a = hull->arms[0], b = hull->arms[1], c = hull->arms[2];
#define OF_ALL(pick, axis) pick(pick(a.axis, b.axis), c.axis)
        around = (vela_box){{OF_ALL(VELA_MIN, x), OF_ALL(VELA_MIN, y), OF_ALL(VELA_MIN, z)},
                            {OF_ALL(VELA_MAX, x), OF_ALL(VELA_MAX, y), OF_ALL(VELA_MAX, z)}};
    } else {
        around.max = vela_hull_extent(hull);
        around.min = vela_vec3_scale(around.max, -1);
    }
    return (vela_box){vela_vec3_add(hull->center, around.min),
                      vela_vec3_add(hull->center, around.max)};
}
