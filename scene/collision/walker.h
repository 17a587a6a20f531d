/* A character's capsule among the pieces around it, and the ways in which it can be moved. No move
 * takes it into a piece, or deeper into one that it is in. */
#ifndef VELA_SCENE_COLLISION_WALKER_H
#define VELA_SCENE_COLLISION_WALKER_H

#include "scene/collision/collision.h"

/* Sweeps are thinner than the capsule by this, and stop short by as much. So a capsule that rests
 * on a floor or a wall glides over the seams in it. */
#define VELA_SKIN 0.002f

enum {
    VELA_NEARBY_PIECES = 128
};

/* What is not in the way of a move, as it is what causes it. */
typedef struct vela_passage {
    const vela_solid *solid; /* Or NULL. */
    /* If so, also every other that has moved `point` by `shift`: the walls of a carriage. */
    bool is_ride;
    vela_vec3 point, shift;
} vela_passage;

typedef struct vela_walker {
    vela_solid_filter filter;
    vela_passage passage;
    vela_hull capsule; /* With its feet at the origin. */
    float step_height;
    float least_upright; /* The Y of the normal of the steepest ground. */

    /* All the pieces in a region, so that most sweeps search no tree. */
    vela_box region;
    uint32_t count;
    vela_box bounds[VELA_NEARBY_PIECES];
    vela_solid_piece pieces[VELA_NEARBY_PIECES];
} vela_walker;

/* Where a move ended, and what it met. */
typedef struct vela_move {
    vela_vec3 feet;
    const vela_solid *solid; /* NULL if nothing stopped it. */
    vela_vec3 normal;
    float level; /* After a fall: the height of what holds it up. */
} vela_move;

/* Gathers the pieces within `margin` of the capsule as it moves from `feet` by `motion`. */
void vela_walker_gather(vela_walker *self, vela_vec3 feet, vela_vec3 motion, vela_vec3 margin);
vela_hull vela_walker_hull(const vela_walker *self, vela_vec3 feet);
/* Visits the pieces near a hull's way. */
void vela_walker_visit(const vela_walker *self, const vela_hull *hull, vela_vec3 direction,
                       float reach, vela_piece_function *visit, void *user);
/* In a line, until it hits something. */
vela_move vela_walker_sweep(const vela_walker *self, vela_vec3 feet, vela_vec3 motion);
/* Along whatever it hits. It reports the thing that faced the motion most. */
vela_move vela_walker_slide(const vela_walker *self, vela_vec3 feet, vela_vec3 motion);
/* Level, but up any slope that it can stand on, and along all else. It reports a wall. */
vela_move vela_walker_walk(const vela_walker *self, vela_vec3 feet, vela_vec3 motion);
/* Down, and off anything too steep, until it can stand. It reports the ground. */
vela_move vela_walker_fall(const vela_walker *self, vela_vec3 feet, float depth);

/* rest.c: a hash of its place, and of all the solids that may lie within `margin` of it. */
uint64_t vela_walker_survey(const vela_walker *self, vela_vec3 feet, vela_vec3 margin);

#endif
