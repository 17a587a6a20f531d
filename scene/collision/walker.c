#include "scene/collision/walker.h"

#include <math.h>
#include <vela/motion.h>

enum {
    MOST_PLANES = 6
};

#define NO_MOTION 1e-5f
/* Rounding may take this share of a motion into a plane that it runs along. */
#define ALONGSIDE 5e-6f

static const vela_vec3 UP = {0, 1, 0}, DOWN = {0, -1, 0};

static float length_of(vela_vec3 v)
{
    return sqrtf(vela_vec3_dot(v, v));
}

vela_hull vela_walker_hull(const vela_walker *self, vela_vec3 feet)
{
    vela_hull hull = self->capsule;
    hull.center = vela_vec3_add(hull.center, feet);
    return hull;
}

static vela_box bounds_of(const vela_course *way, float reach)
{
    vela_vec3 half = vela_vec3_scale(way->direction, reach / 2);
    vela_vec3 middle = vela_vec3_add(way->origin, half);
    vela_vec3 extent =
        vela_vec3_add(way->extent, (vela_vec3){fabsf(half.x), fabsf(half.y), fabsf(half.z)});
    return (vela_box){vela_vec3_subtract(middle, extent), vela_vec3_add(middle, extent)};
}

static bool is_below(vela_vec3 a, vela_vec3 b)
{
    return (a.x <= b.x) & (a.y <= b.y) & (a.z <= b.z);
}

static float keep_piece(void *user, const vela_solid_piece *piece, float reach)
{
    vela_walker *self = user;
    if (self->count == VELA_NEARBY_PIECES) {
        self->region = vela_box_empty();
        return -1;
    }
    self->bounds[self->count] = vela_hull_bounds(&piece->hull);
    self->pieces[self->count++] = *piece;
    return reach;
}

void vela_walker_gather(vela_walker *self, vela_vec3 feet, vela_vec3 motion, vela_vec3 margin)
{
    vela_hull hull = vela_walker_hull(self, feet);
    vela_course way = vela_course_of(&hull, motion);
    way.extent = vela_vec3_add(way.extent, margin);
    vela_box region = self->region = bounds_of(&way, 1);
    way =
        (vela_course){vela_vec3_along(way.origin, motion, 0.5f),
                      .extent = vela_vec3_scale(vela_vec3_subtract(region.max, region.min), 0.5f)};
    self->count = 0;
    vela_visit_pieces(&self->filter, &way, 0, keep_piece, self);
}

static bool passes_through(const vela_walker *self, const vela_solid *solid)
{
    const vela_passage *passage = &self->passage;
    return solid == passage->solid ||
           (passage->is_ride && vela_solid_has_moved(self->filter.collision, solid) &&
            vela_vec3_distance(vela_solid_shift(solid, passage->point, NULL), passage->shift) <
                VELA_SKIN);
}

typedef struct relay {
    const vela_walker *walker;
    vela_piece_function *visit;
    void *user;
} relay;

static float pass_on(void *user, const vela_solid_piece *piece, float reach)
{
    const relay *self = user;
    return passes_through(self->walker, piece->solid) ? reach
                                                      : self->visit(self->user, piece, reach);
}

void vela_walker_visit(const vela_walker *self, const vela_hull *hull, vela_vec3 direction,
                       float reach, vela_piece_function *visit, void *user)
{
    relay next = {self, visit, user};
    vela_course way = vela_course_of(hull, direction);
    vela_box box = bounds_of(&way, reach);
    if (!is_below(self->region.min, box.min) || !is_below(box.max, self->region.max)) {
        vela_visit_pieces(&self->filter, &way, reach, pass_on, &next);
        return;
    }
    for (uint32_t i = 0; i < self->count; i++)
        if (is_below(self->bounds[i].min, box.max) && is_below(box.min, self->bounds[i].max))
            reach = pass_on(&next, &self->pieces[i], reach);
}

/* Moves the feet until something is hit, and leaves in `motion` what is left of it. */
static vela_impact advance(const vela_walker *self, vela_vec3 *feet, vela_vec3 *motion)
{
    float length = length_of(*motion);
    vela_impact impact = {vela_walker_hull(self, *feet)};
    if (!(length > NO_MOTION) || isinf(length))
        return impact;
    impact.mover.radius -= VELA_SKIN;
    impact.direction = vela_vec3_scale(*motion, 1 / length);
    float reach = length + VELA_SKIN;
    vela_walker_visit(self, &impact.mover, impact.direction, reach, vela_impact_test, &impact);
    float moved = length;
    if (impact.solid) {
        float approach = -vela_vec3_dot(impact.contact.normal, impact.direction);
        moved = impact.contact.distance - VELA_SKIN / approach;
        /* A capsule at rest must not be nudged by rounding. */
        moved = moved * approach < VELA_SKIN / 20 ? 0 : VELA_MIN(moved, length);
    }
    *feet = vela_vec3_along(*feet, impact.direction, moved);
    *motion = vela_vec3_scale(impact.direction, length - moved);
    return impact;
}

vela_move vela_walker_sweep(const vela_walker *self, vela_vec3 feet, vela_vec3 motion)
{
    vela_impact impact = advance(self, &feet, &motion);
    return (vela_move){feet, impact.solid, impact.contact.normal};
}

static bool enters_none(vela_vec3 motion, const vela_vec3 *normals, int count)
{
    float tolerance = -ALONGSIDE * length_of(motion);
    for (int i = 0; i < count; i++)
        if (vela_vec3_dot(motion, normals[i]) < tolerance)
            return false;
    return true;
}

/* Twice over, as once leaves mostly rounding of a motion that met the plane head on. */
static vela_vec3 along_plane(vela_vec3 motion, vela_vec3 normal)
{
    for (int pass = 0; pass < 2; pass++)
        motion = vela_vec3_along(motion, normal, -vela_vec3_dot(motion, normal));
    return motion;
}

/* The nearest motion that enters no plane: itself, or one along a plane, or along a crease. */
static vela_vec3 deflect(vela_vec3 motion, const vela_vec3 *normals, int count)
{
    if (enters_none(motion, normals, count))
        return motion;
    for (int i = count; i--;) {
        vela_vec3 along = along_plane(motion, normals[i]);
        if (vela_vec3_dot(motion, normals[i]) < 0 && enters_none(along, normals, count))
            return along;
    }
    vela_vec3 best = {0};
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            vela_vec3 crease = vela_vec3_normalize(vela_vec3_cross(normals[i], normals[j]));
            vela_vec3 along = vela_vec3_scale(crease, vela_vec3_dot(crease, motion));
            if (length_of(along) > length_of(best) && enters_none(along, normals, count))
                best = along;
        }
    return best;
}

/* The share of a motion of this length that `advance` left. */
static float share_left(vela_vec3 left, float length)
{
    return length_of(left) / length;
}

static void note_obstacle(vela_move *move, const vela_impact *impact, vela_vec3 wanted)
{
    vela_vec3 normal = impact->contact.normal;
    if (!move->solid || vela_vec3_dot(normal, wanted) < vela_vec3_dot(move->normal, wanted)) {
        move->solid = impact->solid;
        move->normal = normal;
    }
}

vela_move vela_walker_slide(const vela_walker *self, vela_vec3 feet, vela_vec3 motion)
{
    vela_move move = {feet};
    vela_vec3 normals[MOST_PLANES];
    for (int count = 0; count < MOST_PLANES; count++) {
        vela_vec3 next = deflect(motion, normals, count);
        float length = length_of(next);
        vela_impact impact = advance(self, &move.feet, &next);
        if (!impact.solid)
            break;
        note_obstacle(&move, &impact, motion);
        normals[count] = impact.contact.normal;
        motion = vela_vec3_scale(motion, share_left(next, length));
    }
    return move;
}

/* The motion is steered on the map, and its height follows from the slope underfoot. A wall is then
 * the line along which it meets that slope. */
vela_move vela_walker_walk(const vela_walker *self, vela_vec3 feet, vela_vec3 motion)
{
    vela_move move = {feet};
    vela_vec3 walls[MOST_PLANES], lines[MOST_PLANES], rise = {0};
    for (int round = 0, count = 0; round < MOST_PLANES; round++) {
        for (int i = 0; i < count; i++)
            lines[i] = vela_vec3_normalize(
                vela_vec3_along((vela_vec3){walls[i].x, 0, walls[i].z}, rise, walls[i].y));
        vela_vec3 next = deflect(motion, lines, count);
        next.y = vela_vec3_dot(rise, next);
        float length = length_of(next);
        vela_impact impact = advance(self, &move.feet, &next);
        if (!impact.solid)
            break;
        vela_vec3 normal = impact.contact.normal;
        if (normal.y >= self->least_upright) {
            rise = (vela_vec3){-normal.x / normal.y, 0, -normal.z / normal.y};
        } else {
            note_obstacle(&move, &impact, motion);
            walls[count++] = normal;
        }
        motion = vela_vec3_scale(motion, share_left(next, length));
    }
    return move;
}

/* The round foot meets the edge of a step at a steep angle. It stands there if, just past the edge
 * or its bevel, there is ground within a step of the feet. */
static bool find_ledge(const vela_walker *self, const vela_contact *contact, vela_move *move)
{
    static const float OVERHANGS[] = {0.01f, 0.12f, 0.35f}; /* In radii. */
    float radius = self->capsule.radius, highest = move->feet.y + self->step_height + VELA_SKIN;
    if (contact->normal.y < 0.02f || contact->point.y > highest)
        return false;
    vela_vec3 inwards = vela_vec3_normalize((vela_vec3){-contact->normal.x, 0, -contact->normal.z});
    for (size_t i = 0; i < VELA_COUNT_OF(OVERHANGS); i++) {
        vela_vec3 past = vela_vec3_along(contact->point, inwards, OVERHANGS[i] * radius);
        vela_impact probe = {{.center = vela_vec3_along(past, UP, radius)}, DOWN};
        vela_walker_visit(self, &probe.mover, DOWN, 1.05f * radius, vela_impact_test, &probe);
        if (probe.solid && probe.contact.distance > 0 &&
            probe.contact.normal.y >= self->least_upright && probe.contact.point.y <= highest) {
            *move =
                (vela_move){move->feet, probe.solid, probe.contact.normal, probe.contact.point.y};
            return true;
        }
    }
    return false;
}

vela_move vela_walker_fall(const vela_walker *self, vela_vec3 feet, float depth)
{
    vela_move move = {feet};
    vela_vec3 normals[MOST_PLANES], way = DOWN;
    float flattest = sqrtf(1 - self->least_upright * self->least_upright);
    for (int count = 0; count < MOST_PLANES;) {
        vela_vec3 next = vela_vec3_scale(way, depth);
        float length = length_of(next);
        vela_impact impact = advance(self, &move.feet, &next);
        const vela_contact *contact = &impact.contact;
        if (!impact.solid)
            break;
        if (contact->normal.y >= self->least_upright)
            return (vela_move){move.feet, impact.solid, contact->normal, contact->point.y};
        if (find_ledge(self, contact, &move))
            break;
        normals[count++] = contact->normal;
        depth *= share_left(next, length);
        way = deflect(DOWN, normals, count);
        /* Steep faces that meet in a gentle crease, or in a pit, hold it up between them. */
        if (count > 1 && length_of(way) < flattest)
            return (vela_move){move.feet, impact.solid, UP, move.feet.y};
    }
    return move;
}
