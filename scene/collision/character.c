/* One character's step: it is carried and pushed, freed from what it is in, and then moves. */
#include "scene/collision/walker.h"
#include "scene/scene.h"

#include <math.h>

enum {
    MOST_STRIDES = 8,
    MOST_PUSHERS = 4,
    MOST_ESCAPES = 8,
};

#define CRUSHING_DEPTH 0.02f
#define CEILING (-0.5f) /* The Y of a normal below which a jump ends. */

typedef struct progress {
    vela_walker walker;
    vela_character state; /* With its defaults filled in. */
    vela_vec3 start, feet;
    const vela_solid *floor; /* Or NULL. */
    float level;             /* How far above the feet the floor holds it. */
    float steepest_rise;     /* For each metre across. */
} progress;

static vela_vec3 level_part(vela_vec3 v)
{
    return (vela_vec3){v.x, 0, v.z};
}

static void shove(progress *self, vela_passage passage, vela_vec3 motion)
{
    self->walker.passage = passage;
    self->feet = vela_walker_slide(&self->walker, self->feet, motion).feet;
    self->walker.passage = (vela_passage){0};
}

/* As a solid that has moved sees it, the character has come from where that solid would have
 * carried it. Gives that place less where it is. */
static vela_vec3 offset_from(const progress *self, const vela_solid *solid)
{
    vela_vec3 center = vela_walker_hull(&self->walker, self->start).center;
    return vela_vec3_subtract(vela_solid_shift(solid, center, NULL),
                              vela_vec3_subtract(self->feet, self->start));
}

typedef struct pushers {
    const progress *progress;
    const vela_solid *solids[MOST_PUSHERS];
    uint32_t count;
} pushers;

static float note_pusher(void *user, uint32_t number, float reach)
{
    pushers *self = user;
    const vela_solid_filter *filter = &self->progress->walker.filter;
    const vela_solid *solid = &filter->collision->solids.items[number];
    if (vela_solid_has_moved(filter->collision, solid) && solid != self->progress->floor &&
        vela_solid_passes(filter, solid) &&
        vela_vec3_length(offset_from(self->progress, solid)) > VELA_SKIN / 2)
        self->solids[self->count++] = solid;
    return self->count < MOST_PUSHERS ? reach : -1;
}

/* That way is swept, so even a thin, fast solid pushes it ahead, and does not pass through. */
static void yield_to_pushers(progress *self)
{
    const vela_solid_filter *filter = &self->walker.filter;
    const vela_collision *collision = filter->collision;
    if (collision->obstacle_moved_before != collision->step)
        return;
    pushers found = {self};
    vela_hull hull = vela_walker_hull(&self->walker, self->feet);
    vela_course way = vela_course_of(&hull, (vela_vec3){0});
    collision->cast(&collision->placement.tree, &way, 0,
                    filter->layers ? filter->layers : UINT32_MAX, note_pusher, &found);
    for (uint32_t i = 0; i < found.count; i++) {
        vela_impact impact = {vela_walker_hull(&self->walker, self->feet)};
        vela_vec3 offset = offset_from(self, found.solids[i]);
        float length = vela_vec3_length(offset);
        if (length == 0 || length > VELA_LONGEST_PUSH)
            continue;
        impact.mover.center = vela_vec3_add(impact.mover.center, offset);
        impact.mover.radius -= VELA_SKIN;
        impact.direction = vela_vec3_scale(offset, -1 / length);
        way = vela_course_of(&impact.mover, impact.direction);
        vela_visit_pieces(&(vela_solid_filter){collision, .only = found.solids[i]}, &way, length,
                          vela_impact_test, &impact);
        if (!impact.solid)
            continue;
        vela_vec3 normal = impact.contact.normal;
        float depth = (impact.contact.distance - length) * vela_vec3_dot(normal, impact.direction);
        shove(self, (vela_passage){impact.solid}, vela_vec3_scale(normal, depth + VELA_SKIN));
    }
}

typedef struct intrusion {
    vela_hull hull;
    const vela_solid *own;
    vela_contact deepest; /* Of an obstacle. */
    vela_vec3 jostle;     /* Its half of the way out of other characters. */
} intrusion;

static float measure_intrusion(void *user, const vela_solid_piece *piece, float reach)
{
    intrusion *self = user;
    vela_contact contact;
    if (!vela_hull_within(&self->hull, &piece->hull, -VELA_SKIN / 2, &contact))
        return reach;
    if (piece->solid->role == VELA_ROLE_CHARACTER) {
        /* Two in the same place must choose opposite ways. */
        bool same_place = contact.normal.x == 1 && piece->hull.center.x == self->hull.center.x;
        float share = same_place && piece->solid < self->own ? -0.5f : 0.5f;
        self->jostle = vela_vec3_along(self->jostle, contact.normal, -contact.distance * share);
    } else if (contact.distance < self->deepest.distance) {
        self->deepest = contact;
    }
    return reach;
}

static void escape(progress *self, const vela_solid *own)
{
    vela_walker *walker = &self->walker;
    for (int round = 0;; round++) {
        intrusion found = {vela_walker_hull(walker, self->feet), own};
        vela_walker_visit(walker, &found.hull, (vela_vec3){0}, 0, measure_intrusion, &found);
        float depth = -found.deepest.distance, jostle = vela_vec3_length(found.jostle);
        self->state.crushed = depth > CRUSHING_DEPTH;
        if (!round && jostle > 0) {
            float share = VELA_MIN(self->state.radius / jostle, 1);
            walker->filter.roles = VELA_ROLE_OBSTACLE;
            self->feet = vela_walker_walk(walker, self->feet,
                                          vela_vec3_scale(level_part(found.jostle), share))
                             .feet;
            walker->filter.roles = VELA_ROLES_BLOCKING;
        } else if (depth > 0 && round < MOST_ESCAPES) {
            /* Another character must not hold it inside a wall. */
            walker->filter.roles = VELA_ROLE_OBSTACLE;
            shove(self, (vela_passage){0}, vela_vec3_scale(found.deepest.normal, depth));
            walker->filter.roles = VELA_ROLES_BLOCKING;
        } else {
            return;
        }
    }
}

/* Ground is solid all the way down for a character that was put there. */
static void rise_above_terrains(progress *self)
{
    const vela_solid_filter *filter = &self->walker.filter;
    const vela_scene *scene = filter->collision->scene;
    const vela_store *store = vela_store_of(&scene->graph->components, scene->builtins.terrain);
    for (uint32_t at = 1; at < store->end; at++) {
        const vela_solid *solid = vela_solid_of(filter->collision, store->owners[at]);
        vela_ground ground;
        if (solid->form == VELA_SOLID_TERRAIN && vela_solid_passes(filter, solid) &&
            (!filter->layers || filter->layers & solid->body.layers) &&
            vela_terrain_ground(scene, solid->body.node, self->feet, &ground) &&
            ground.point.y > self->feet.y)
            self->feet = ground.point;
    }
}

static void stand(progress *self, const vela_move *landing)
{
    self->feet = landing->feet;
    self->floor = landing->solid;
    self->level = landing->level - landing->feet.y;
    self->state.grounded = landing->solid;
    self->state.ground_normal = landing->normal;
}

/* Up, across and down again. That counts if it ends on ground within a step, and further on. */
static bool climb_step(progress *self, vela_vec3 motion, vela_move *across)
{
    const vela_walker *walker = &self->walker;
    vela_vec3 lift = {0, walker->step_height + 2 * VELA_SKIN, 0};
    vela_vec3 raised = vela_walker_sweep(walker, self->feet, lift).feet;
    vela_move over = vela_walker_walk(walker, raised, motion);
    float to_beat = vela_vec3_dot(vela_vec3_subtract(across->feet, self->feet), motion) +
                    0.01f * vela_vec3_dot(motion, motion);
    if (vela_vec3_dot(vela_vec3_subtract(over.feet, self->feet), motion) <= to_beat)
        return false;
    vela_move landing =
        vela_walker_fall(walker, over.feet, over.feet.y - self->feet.y + walker->step_height);
    float highest = across->feet.y + self->level + walker->step_height + VELA_SKIN;
    if (!landing.solid || landing.solid->role == VELA_ROLE_CHARACTER || landing.level > highest ||
        vela_vec3_dot(vela_vec3_subtract(landing.feet, self->feet), motion) <= to_beat)
        return false;
    *across = over;
    stand(self, &landing);
    return true;
}

static void note_wall(progress *self, const vela_move *move)
{
    if (!move->solid)
        return;
    vela_character *state = &self->state;
    vela_vec3 away = vela_vec3_normalize(level_part(move->normal));
    state->wall = move->solid->owner;
    state->wall_normal = move->normal;
    state->velocity =
        vela_vec3_along(state->velocity, away, -VELA_MIN(vela_vec3_dot(state->velocity, away), 0));
}

static void move_on_ground(progress *self, vela_vec3 motion)
{
    const vela_walker *walker = &self->walker;
    vela_move across = vela_walker_walk(walker, self->feet, motion);
    bool climbed = across.solid && walker->step_height > 0 && climb_step(self, motion, &across);
    note_wall(self, &across);
    if (climbed)
        return;
    /* It keeps to any ground that it could have walked up from. */
    float drop = VELA_MAX(across.feet.y - self->feet.y, 0) + walker->step_height + 4 * VELA_SKIN +
                 vela_vec3_length(motion) * self->steepest_rise;
    vela_move landing = vela_walker_fall(walker, across.feet, drop);
    stand(self, landing.solid ? &landing : &(vela_move){across.feet});
}

static void move_in_air(progress *self, vela_vec3 motion, float dt)
{
    vela_character *state = &self->state;
    vela_move across = vela_walker_walk(&self->walker, self->feet, motion);
    note_wall(self, &across);
    float rise = (state->velocity.y - state->gravity * dt / 2) * dt;
    state->velocity.y -= state->gravity * dt;
    if (rise <= 0) {
        vela_move landing = vela_walker_fall(&self->walker, across.feet, -rise);
        stand(self, &landing);
        return;
    }
    vela_move up = vela_walker_slide(&self->walker, across.feet, (vela_vec3){0, rise, 0});
    stand(self, &(vela_move){up.feet});
    if (up.solid && (up.normal.y < CEILING || up.feet.y - across.feet.y < rise / 4)) {
        state->hit_ceiling = true;
        state->velocity.y = VELA_MIN(state->velocity.y, 0);
    }
}

static vela_vec3 level_velocity(const vela_character *state)
{
    return level_part(vela_vec3_add(state->walk, state->velocity));
}

/* Strides of about a radius follow the ground. Longer ones are as safe, but cut corners. */
static void move(progress *self, float dt, vela_vec3 floor_velocity)
{
    vela_character *state = &self->state;
    float radii = vela_vec3_length(level_velocity(state)) * dt / state->radius;
    int strides = radii < MOST_STRIDES ? (int)radii + 1 : MOST_STRIDES;
    bool was_grounded = state->grounded;
    dt /= (float)strides;
    for (int i = 0; i < strides; i++) {
        vela_vec3 motion = vela_vec3_scale(level_velocity(state), dt);
        if (state->grounded && state->velocity.y <= 0)
            move_on_ground(self, motion);
        else
            move_in_air(self, motion, dt);
        if (state->grounded)
            state->velocity.y = 0;
    }
    floor_velocity.y = VELA_MAX(floor_velocity.y, 0);
    if (state->grounded)
        state->velocity = (vela_vec3){0};
    else if (was_grounded)
        state->velocity = vela_vec3_add(state->velocity, floor_velocity);
}

/* Returns the velocity at which its floor carried it. */
static vela_vec3 ride(progress *self, float dt)
{
    if (!self->floor || !vela_solid_has_moved(self->walker.filter.collision, self->floor))
        return (vela_vec3){0};
    vela_vec3 shift = vela_solid_shift(self->floor, self->feet, &self->state.turn);
    shove(self, (vela_passage){self->floor, true, self->feet, shift}, shift);
    return dt > 0 && vela_vec3_length(shift) <= VELA_LONGEST_PUSH ? vela_vec3_scale(shift, 1 / dt)
                                                                  : (vela_vec3){0};
}

static void begin(progress *self, const vela_collision *collision, const vela_solid *solid)
{
    vela_character *state = &self->state;
    vela_walker *walker = &self->walker;
    walker->filter =
        (vela_solid_filter){collision, state->blocked_by, VELA_ROLES_BLOCKING, solid->owner};
    walker->passage = (vela_passage){0};
    walker->capsule = solid->local;
    walker->step_height = state->step_height;
    /* A slope of exactly the limit is within it, however its normal was rounded. */
    float upright = walker->least_upright = cosf(state->slope_limit) - 1e-4f;
    self->steepest_rise = sqrtf(1 - upright * upright) / upright;
    state->hit_ceiling = false;
    state->wall = (vela_node){0};
    state->wall_normal = (vela_vec3){0};
    state->turn = 0;

    const vela_footing *footing = &solid->footing;
    self->feet = vela_affine_column(&solid->body.world, 3);
    self->level = footing->level;
    self->floor = NULL;
    float rounding = VELA_SKIN + 1e-6f * vela_vec3_length(self->feet);
    if (!footing->is_known ||
        vela_vec3_length(vela_vec3_subtract(self->feet, footing->feet)) > rounding)
        rise_above_terrains(self);
    else if (footing->floor.id)
        self->floor = vela_solid_of(collision, footing->floor);
    self->start = self->feet;
}

static bool is_zero(vela_vec3 v)
{
    return v.x == 0 && v.y == 0 && v.z == 0;
}

static uint64_t hash_of(const vela_character *character)
{
    return vela_hash_bytes(character, sizeof *character);
}

void vela_character_advance(const vela_collision *collision, vela_mover *mover, float dt)
{
    const vela_solid *solid = &collision->solids.items[mover->solid];
    progress self;
    vela_character *state = &self.state, *result = mover->character;
    vela_character_resolve(result, state, NULL);
    begin(&self, collision, solid);

    vela_vec3 motion = vela_vec3_scale(vela_vec3_add(state->walk, state->velocity), dt);
    float slack = 0.02f + VELA_MIN(vela_vec3_length(motion), state->radius);
    float headroom = state->step_height + 0.02f + 2 * slack * self.steepest_rise;
    vela_vec3 margin = {slack, headroom, slack};
    bool is_idle = dt > 0 && state->grounded && is_zero(state->walk) && is_zero(state->velocity) &&
                   is_zero(state->motion);
    uint64_t before = is_idle ? hash_of(result) : 0;
    /* Not `dt`: on the ground, standing still is the same for any length of time. */
    uint64_t rest = is_idle ? before + vela_walker_survey(&self.walker, self.feet, margin) : 0;
    /* A character put back below a terrain has other feet than its node. */
    mover->slept =
        rest && rest == solid->footing.rest &&
        is_zero(vela_vec3_subtract(self.feet, vela_affine_column(&solid->body.world, 3)));
    if (mover->slept)
        return;

    vela_walker_gather(&self.walker, self.feet, motion, margin);
    vela_vec3 floor_velocity = ride(&self, dt);
    yield_to_pushers(&self);
    escape(&self, solid);
    vela_vec3 freed = self.feet;
    if (dt > 0)
        move(&self, dt, floor_velocity);

    bool has_floor = self.floor && self.floor->form;
    vela_vec3 start = vela_affine_column(&solid->body.world, 3);
    mover->footing = (vela_footing){
        start, self.feet, has_floor ? self.floor->body.node : (vela_node){0}, self.level, true};
    state->ground = has_floor ? self.floor->owner : (vela_node){0};
    state->motion = vela_vec3_scale(vela_vec3_subtract(self.feet, freed), dt > 0 ? 1 / dt : 0);
    /* The settings before `velocity` keep their zeroes. */
    size_t settings = offsetof(vela_character, velocity);
    memcpy((char *)result + settings, (char *)state + settings, sizeof *state - settings);
    if (is_idle && is_zero(vela_vec3_subtract(self.feet, start)) && hash_of(result) == before)
        mover->footing.rest = rest;
}
