#include "gloomlings.h"

#include "hero.h"

#include <math.h>

static const float LEASH = 11; /* Metres from home at which it gives up. */
static const float SQUASH_SECONDS = 0.35f;
static const float SHORE = 0.3f;   /* It leaves him alone below this height. */
static const float TURN_SPEED = 5; /* Slow enough to dodge. */
static const vela_vec3 EYES = {0, 0.6f, 0};

static bool sees_hero(game *g, const vela_collision *collision, const gloomling *self,
                      vela_vec3 place)
{
    vela_vec3 prey = hero_position(g);
    float distance = vela_vec3_distance(place, prey);
    if (g->phase != PHASE_PLAYING || prey.y < SHORE ||
        vela_vec3_distance(self->home, prey) > LEASH ||
        distance > self->sight * (self->chasing ? 1.5f : 1))
        return false;
    vela_ray look = {vela_vec3_add(place, EYES), vela_vec3_subtract(prey, place),
                     .length = distance, .layers = LAYER_WORLD};
    return !vela_collision_cast(collision, &look).node.id;
}

static vela_vec3 patrol_goal(gloomling *self, vela_vec3 place, bool blocked)
{
    vela_vec3 goal = self->returning ? self->home : vela_vec3_add(self->home, self->patrol);
    if (self->resting == 0 && (blocked || hypotf(goal.x - place.x, goal.z - place.z) < 0.5f)) {
        self->returning = !self->returning;
        self->resting = 1;
    }
    return goal;
}

static void steer(game *g, const vela_frame *frame, const vela_collision *collision, vela_node node,
                  gloomling *self)
{
    vela_character *body = vela_node_character(g->scene, node);
    vela_vec3 place = vela_node_world_position(g->scene, node);
    if (!self->has_home) {
        self->home = place;
        self->has_home = true;
    }
    if (place.y < -1) { /* It has run off a cliff. */
        self->beaten = true;
        effects_play(g, EFFECT_SPLASH, (vela_vec3){place.x, 0, place.z}, frame->error);
    }
    bool was_chasing = self->chasing;
    self->chasing = sees_hero(g, collision, self, place);
    if (self->chasing && !was_chasing)
        effects_play(g, EFFECT_NOTICE, place, frame->error);

    vela_vec3 goal = self->chasing ? hero_position(g) : patrol_goal(self, place, body->wall.id);
    self->heading = vela_turn_towards(self->heading, atan2f(goal.x - place.x, goal.z - place.z),
                                      TURN_SPEED * frame->dt);
    float speed = self->resting > 0 ? 0 : self->chasing ? self->chase_speed : self->speed;
    vela_quat facing = vela_quat_axis_angle((vela_vec3){0, 1, 0}, self->heading);
    body->walk = vela_quat_rotate(facing, (vela_vec3){0, 0, speed});
    vela_node_set_rotation(g->scene, node, facing);
}

static const char *choose_clip(const gloomling *self)
{
    return self->beaten ? "squash" : self->resting > 0 ? "idle" : self->chasing ? "chase" : "walk";
}

void gloomlings_steer(game *g, const vela_frame *frame)
{
    const vela_collision *collision =
        vela_scene_collision(g->scene, vela_app_jobs(g->app), frame->error);
    vela_node gone = {0}; /* No node may be destroyed within a query's loop. */
    for (vela_run run = vela_query_begin(g->gloomlings); vela_run_next(&run);) {
        for (uint32_t i = 0; i < run.count; i++) {
            gloomling *self = (gloomling *)run.columns[0] + i;
            self->resting = vela_move_towards(self->resting, 0, frame->dt);
            if (self->beaten && self->resting == 0)
                gone = run.vertices[i];
            else if (!self->beaten && vela_node_character(g->scene, run.vertices[i]))
                steer(g, frame, collision, run.vertices[i], self);
            vela_play_desc clip = {choose_clip(self), .loop = !self->beaten, .fade = 0.1f};
            vela_animation_play(g->scene, vela_graph_find(g->graph, run.vertices[i], "Model"),
                                &clip, frame->error);
        }
    }
    if (gone.id)
        vela_node_destroy(g->scene, gone, frame->error);
}

/* A tough one throws him off, and comes on faster once it has its wits back. */
static void stomp(game *g, vela_node node, gloomling *self, vela_error *error)
{
    vela_vec3 place = vela_node_world_position(g->scene, node);
    self->beaten = self->toughness-- <= 0;
    self->resting = self->beaten ? SQUASH_SECONDS : 0.9f;
    self->chase_speed += 0.5f;
    hero_bounce(g, place, self->beaten ? 0 : 7);
    if (self->beaten)
        vela_node_set_character(g->scene, node, NULL, error);
    effects_play(g, EFFECT_STOMP, place, error);
}

void gloomling_touch(game *g, vela_node node, vela_error *error)
{
    gloomling *self = vela_component_edit(g->graph, node, g->types.gloomling);
    vela_vec3 place = vela_node_world_position(g->scene, node);
    if (self->beaten)
        return;
    if (hero_of(g)->fall_speed > 0 && hero_position(g).y > place.y + 0.3f) {
        stomp(g, node, self, error);
    } else if (hero_of(g)->shielded == 0) {
        self->resting = 1.2f;
        hero_hurt(g, place, error);
    }
}
