/* Plays the game with a gamepad, to make the recordings that the tests replay:
 *
 *     autopilot win|lose --headless --record FILE
 *
 * It may look at anything, but acts only through the input. */
#include "hero.h"
#include "routes.h"

#include <math.h>
#include <string.h>

static const int PATIENCE = 40 * 60; /* Frames for one order. */

typedef struct pilot {
    game game;
    const order *order;
    int orders_done, frames; /* The frames spent on this order. */
    /* The gamepad, as it is being decided for the next frame. */
    vela_vec3 way;
    bool buttons[VELA_GAMEPAD_BUTTON_COUNT];
} pilot;

static vela_vec3 level_gap(const game *g, vela_vec3 goal)
{
    vela_vec3 place = hero_position(g);
    return (vela_vec3){goal.x - place.x, 0, goal.z - place.z};
}

/* Returns how far there is to go. */
static float run_to(pilot *self, vela_vec3 goal)
{
    vela_vec3 gap = level_gap(&self->game, goal);
    self->way = vela_vec3_move_towards((vela_vec3){0}, vela_vec3_scale(gap, 0.8f), 1);
    return vela_vec3_length(gap);
}

/* Holds the button all the way up, and lets go on the way down. */
static void jump(pilot *self)
{
    const vela_character *body = vela_node_character(self->game.scene, self->game.hero);
    self->buttons[VELA_GAMEPAD_SOUTH] =
        body->grounded ? self->frames % 4 != 0 : body->velocity.y > 0;
}

static bool fight(pilot *self)
{
    game *g = &self->game;
    float nearest = 3.6f;
    bool found = false;
    for (vela_run run = vela_query_begin(g->gloomlings); vela_run_next(&run);)
        for (uint32_t i = 0; i < run.count; i++) {
            const gloomling *foe = (const gloomling *)run.columns[0] + i;
            vela_vec3 place = vela_node_world_position(g->scene, run.vertices[i]);
            if (foe->beaten || !foe->chasing || fabsf(place.y - hero_position(g).y) > 3.5f ||
                vela_vec3_length(level_gap(g, place)) > nearest)
                continue;
            nearest = run_to(self, place);
            jump(self);
            found = true;
        }
    return found;
}

static bool is_near_thorns(game *g)
{
    vela_probe around = {hero_position(g), 1.5f, .triggers = true};
    vela_node found[16];
    uint32_t count = vela_collision_overlap(vela_scene_collision(g->scene, NULL, NULL), &around,
                                            found, COUNT_OF(found));
    for (uint32_t i = 0; i < count; i++)
        if (vela_component_get(g->graph, vela_vertex_parent(g->graph, found[i]), g->types.thorns))
            return true;
    return false;
}

/* The node at a path or, of a carousel, the nearest of its platforms. */
static vela_node find_foothold(const game *g, const char *path)
{
    vela_node top = vela_graph_find(g->graph, g->actors, path), best = top;
    float nearest = INFINITY;
    for (vela_node node = top; node.id; node = vela_vertex_next_within(g->graph, top, node)) {
        float distance = vela_vec3_length(level_gap(g, vela_node_world_position(g->scene, node)));
        if (node.id != top.id && distance < nearest &&
            vela_component_get(g->graph, node, g->types.ferry)) {
            nearest = distance;
            best = node;
        }
    }
    return best;
}

static bool hop_to(pilot *self, vela_vec3 goal, vela_node foothold)
{
    game *g = &self->game;
    const vela_character *body = vela_node_character(g->scene, g->hero);
    float distance = vela_vec3_length(level_gap(g, goal));
    bool stands = body->grounded && body->velocity.y <= 0;
    if (stands && (distance > 5.15f || goal.y > hero_position(g).y + 1))
        return false;
    run_to(self, goal);
    if (!body->grounded || (distance > 1.6f && distance < 4))
        jump(self);
    bool bounces = body->grounded && !stands && body->ground.id == foothold.id;
    return bounces || (stands && distance < 0.4f);
}

/* Works at the order for a frame, and returns whether it is done. */
static bool obey(pilot *self, const order *now)
{
    game *g = &self->game;
    vela_node foothold = now->node ? find_foothold(g, now->node) : (vela_node){0};
    vela_vec3 goal =
        foothold.id ? vela_node_world_position(g->scene, foothold) : (vela_vec3){now->x, 0, now->z};
    const vela_character *body = vela_node_character(g->scene, g->hero);
    switch (now->verb) {
    case GO:
        if (body->wall.id || is_near_thorns(g))
            jump(self);
        return !fight(self) && run_to(self, goal) < 0.9f && body->grounded;
    case STROLL:
        return run_to(self, goal) < 0.9f;
    case HOP:
        return hop_to(self, goal, foothold);
    case DUEL:
        if (foothold.id && !fight(self))
            run_to(self, goal);
        return !foothold.id;
    case PRESS:
        self->buttons[now->button] = self->frames > 2 && self->frames < 6;
        return self->frames > 8;
    default:
        return g->phase == now->phase && g->phase_seconds > 5;
    }
}

static void work_the_gamepad(pilot *self, const vela_frame *frame)
{
    vela_input *input = vela_app_input(frame->app);
    for (int button = 0; button < VELA_GAMEPAD_BUTTON_COUNT; button++)
        if (self->buttons[button] != vela_gamepad_held(input, 0, button))
            vela_input_inject_gamepad_button(input, 0, button, self->buttons[button]);

    /* Past the dead zone, and coarsely, which keeps the recording short. */
    float push = vela_vec3_length(self->way), tilt = push > 0 ? (0.2f + 0.8f * push) / push : 0;
    const camera *view = &self->game.camera;
    float x = vela_vec3_dot(self->way, camera_to_world(view, (vela_vec2){tilt, 0}));
    float y = vela_vec3_dot(self->way, camera_to_world(view, (vela_vec2){0, tilt}));
    vela_input_inject_stick(input, 0, VELA_SIDE_LEFT,
                            (vela_vec2){roundf(x * 8) / 8, roundf(y * 8) / 8});
}

static void update(const vela_frame *frame, void *user)
{
    pilot *self = user;
    game_update(frame, &self->game);
    if (frame->error->code)
        return;
    self->way = (vela_vec3){0};
    memset(self->buttons, 0, sizeof self->buttons);
    if (obey(self, self->order)) {
        if (self->order++->verb == END)
            vela_app_quit(frame->app);
        self->orders_done++;
        self->frames = 0;
    } else if (++self->frames > PATIENCE) {
        vela_vec3 place = hero_position(&self->game);
        vela_error_set(frame->error, VELA_ERROR_TIMEOUT,
                       "stuck after %d orders, at (%.1f, %.1f, %.1f) with %d hearts and %d embers",
                       self->orders_done, place.x, place.y, place.z, hero_of(&self->game)->hearts,
                       hero_of(&self->game)->embers);
    }
    work_the_gamepad(self, frame);
}

int main(int argc, char **argv)
{
    vela_error error = {0};
    pilot self = {.order = argc > 1 ? route_named(argv[1]) : NULL};
    bool ok = self.order ? game_create(&self.game, argc - 1, argv + 1, &error) &&
                               vela_app_run(self.game.app, update, &self, &error)
                         : vela_error_set(&error, VELA_ERROR_ARGUMENT,
                                          "usage: autopilot win|lose [OPTION...]");
    vela_app_destroy(self.game.app);
    return ok ? 0 : vela_error_print(&error);
}
