#include "hero.h"

#include <math.h>

static const float GROUND_GRIP = 45, AIR_GRIP = 20; /* Metres a second, gained in a second. */
static const float TURN_SPEED = 14;
/* A jump still counts this long after he has run off an edge, or before he lands. */
static const float FORGIVENESS = 0.12f;
static const float STRIDE = 1.7f;
static const float DROWNING_DEPTH = -0.8f, DRY_LAND = 0.25f;

hero *hero_of(game *g)
{
    return vela_component_edit(g->graph, g->hero, g->types.hero);
}

vela_vec3 hero_position(const game *g)
{
    return vela_node_world_position(g->scene, g->hero);
}

static void leap(hero *self, vela_character *body, float height)
{
    body->velocity.y = sqrtf(2 * body->gravity * height);
    self->airborne = FORGIVENESS;
    self->jump_wish = 0;
}

static void count_down(float *seconds, float dt)
{
    *seconds = vela_move_towards(*seconds, 0, dt);
}

void hero_steer(game *g, const vela_frame *frame)
{
    hero *self = hero_of(g);
    vela_character *body = vela_node_character(g->scene, g->hero);
    count_down(&self->jump_wish, frame->dt);
    count_down(&self->stunned, frame->dt);
    count_down(&self->shielded, frame->dt);
    count_down(&self->cheering, frame->dt);
    self->fall_speed = -body->velocity.y;

    vela_vec3 wish = {0};
    if (g->phase == PHASE_PLAYING && self->stunned == 0) {
        wish = camera_to_world(&g->camera, vela_action_vector(frame->input, "move"));
        if (vela_action_pressed(frame->input, "jump"))
            self->jump_wish = FORGIVENESS;
    }
    float grip = body->grounded ? GROUND_GRIP : AIR_GRIP;
    body->walk =
        vela_vec3_move_towards(body->walk, vela_vec3_scale(wish, self->speed), grip * frame->dt);

    self->heading += body->turn;
    if (vela_vec3_length(wish) > 0)
        self->heading =
            vela_turn_towards(self->heading, atan2f(wish.x, wish.z), TURN_SPEED * frame->dt);
    vela_node_set_rotation(g->scene, g->hero,
                           vela_quat_axis_angle((vela_vec3){0, 1, 0}, self->heading));

    /* Letting go early makes a lower jump. */
    self->jumping = self->jumping && body->velocity.y > 0;
    if (self->jumping && !vela_action_held(frame->input, "jump"))
        body->velocity.y -= body->gravity * frame->dt;
    if (self->jump_wish > 0 && self->airborne < FORGIVENESS) {
        leap(self, body, self->jump_height);
        self->jumping = true;
        effects_play(g, EFFECT_JUMP, hero_position(g), frame->error);
    }
}

/* Sends him away from a point, at a level speed. */
static void repel(game *g, vela_vec3 from, float speed)
{
    vela_vec3 place = hero_position(g);
    vela_vec3 away = vela_vec3_normalize((vela_vec3){place.x - from.x, 0, place.z - from.z});
    vela_node_character(g->scene, g->hero)->velocity =
        (vela_vec3){speed * away.x, 5, speed * away.z};
}

void hero_bounce(game *g, vela_vec3 from, float speed)
{
    hero *self = hero_of(g);
    repel(g, from, speed);
    leap(self, vela_node_character(g->scene, g->hero), self->jump_height);
    self->jumping = true;
    self->shielded = fmaxf(self->shielded, 0.13f);
}

static void lose_heart(game *g, vela_error *error)
{
    hero *self = hero_of(g);
    self->stunned = 0.45f;
    self->shielded = 1.8f;
    self->jumping = false;
    vela_node_character(g->scene, g->hero)->walk = (vela_vec3){0};
    vela_app_rumble(g->app, VELA_ANY_GAMEPAD, 0.7f, 0.4f, 0.25f);
    if (g->phase == PHASE_PLAYING && --self->hearts <= 0)
        game_enter(g, PHASE_LOST, error);
}

void hero_hurt(game *g, vela_vec3 from, vela_error *error)
{
    if (hero_of(g)->shielded > 0)
        return;
    repel(g, from, 5);
    effects_play(g, EFFECT_HURT, hero_position(g), error);
    lose_heart(g, error);
}

static void return_from_the_sea(game *g, vela_vec3 place, vela_error *error)
{
    effects_play(g, EFFECT_SPLASH, (vela_vec3){place.x, 0, place.z}, error);
    vela_node_character(g->scene, g->hero)->velocity = (vela_vec3){0};
    vela_node_teleport(g->scene, g->hero, hero_of(g)->safe_place);
    lose_heart(g, error);
}

static void rebound(game *g, vela_node node, float height, vela_error *error)
{
    leap(hero_of(g), vela_node_character(g->scene, g->hero), height);
    hero_of(g)->jumping = false;
    effects_play(g, EFFECT_SPRING, hero_position(g), error);
    vela_animation_play(g->scene, vela_graph_find(g->graph, node, "Model"),
                        &(vela_play_desc){"bounce"}, error);
}

void hero_react(game *g, const vela_frame *frame)
{
    hero *self = hero_of(g);
    const vela_character *body = vela_node_character(g->scene, g->hero);
    vela_vec3 place = hero_position(g);
    if (g->phase == PHASE_PLAYING)
        self->seconds_played += frame->dt;
    if (place.y < DROWNING_DEPTH) {
        return_from_the_sea(g, place, frame->error);
        return;
    }
    if (!body->grounded) {
        self->airborne += frame->dt;
        return;
    }
    const spring *springy = vela_component_get(g->graph, body->ground, g->types.spring);
    if (springy) {
        rebound(g, body->ground, springy->height, frame->error);
        return;
    }
    ferry *carrier = vela_component_edit(g->graph, body->ground, g->types.ferry);
    if (carrier)
        carrier->laden = true;
    else if (place.y > DRY_LAND && body->ground_normal.y > 0.9f)
        self->safe_place = place;

    self->airborne = 0;
    self->stride += vela_vec3_length(body->motion) * frame->dt;
    if (self->fall_speed > 4) {
        effects_play(g, EFFECT_LAND, place, frame->error);
    } else if (self->stride > STRIDE) {
        self->stride = 0;
        effects_play(g, EFFECT_STEP, place, frame->error);
    }
}
