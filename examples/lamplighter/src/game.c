/* The order of things: at the start, in each fixed step, and in each frame. */
#include "game.h"

#include "beacons.h"
#include "ferries.h"
#include "gloomlings.h"
#include "hero.h"
#include "level.h"
#include "pickups.h"

#include <stdio.h>

void game_enter(game *g, game_phase phase, vela_error *error)
{
    g->phase = phase;
    g->phase_seconds = 0;
    menu_open(&g->menu, PAGE_MAIN);
    vela_app_set_time_scale(g->app, phase == PHASE_PAUSED ? 0 : 1, error);
    vela_sound_set_paused(g->app, VELA_SOUND_EFFECTS, phase == PHASE_PAUSED);
    /* Where the desktop will not give up its pointer, keys and sticks still turn the camera. */
    vela_app_set_mouse_captured(g->app, phase == PHASE_PLAYING, NULL);
    bool is_ending = phase == PHASE_WON || phase == PHASE_LOST;
    effects_set_music(g, !is_ending, error);
    if (is_ending) {
        effects_play(g, phase == PHASE_WON ? EFFECT_WIN : EFFECT_LOSE, hero_position(g), error);
        printf("%s after %.1f seconds\n", phase == PHASE_WON ? "Won" : "Lost",
               hero_of(g)->seconds_played);
    }
}

static void handle_touches(game *g, const vela_frame *frame, vela_touches touches)
{
    for (uint32_t i = 0; i < touches.count && g->phase == PHASE_PLAYING; i++) {
        const vela_touch *touch = &touches.items[i];
        if (touch->phase == VELA_TOUCH_LEAVE || touch->other.id != g->hero.id)
            continue;
        /* Every prefab has its trigger on a child. */
        vela_node owner = vela_vertex_parent(g->graph, touch->trigger);
        if (vela_component_get(g->graph, owner, g->types.pickup))
            pickup_touch(g, owner, frame->error);
        else if (vela_component_get(g->graph, owner, g->types.gloomling))
            gloomling_touch(g, owner, frame->error);
        else if (vela_component_get(g->graph, owner, g->types.beacon))
            beacon_touch(g, owner, frame);
        else if (vela_component_get(g->graph, owner, g->types.thorns))
            hero_hurt(g, hero_position(g), frame->error); /* Straight up, and not into the sea. */
    }
}

/* The rules, 60 times a second at any frame rate. What they move is drawn smoothly. */
static void step(const vela_frame *frame, void *user)
{
    game *g = user;
    if (!level_find_hero(g, frame->error))
        return;
    hero_steer(g, frame);
    gloomlings_steer(g, frame);
    const vela_collision *collision =
        vela_collision_step(g->scene, vela_app_jobs(g->app), frame->dt, frame->error);
    if (!collision)
        return;
    g->near_beacon = (vela_node){0};
    handle_touches(g, frame, vela_collision_touches(collision));
    hero_react(g, frame);
}

void game_update(const vela_frame *frame, void *user)
{
    game *g = user;
    if (!level_find_hero(g, frame->error))
        return;
    g->phase_seconds += frame->real_dt;
    if (vela_key_pressed(frame->input, VELA_KEY_F11))
        settings_toggle_fullscreen(g);

    hud_draw(g, frame);
    if (g->phase != PHASE_PLAYING)
        menu_update(g, frame);
    else if (vela_action_pressed(frame->input, "pause"))
        game_enter(g, PHASE_PAUSED, frame->error);
    hero_animate(g, frame);
    camera_update(g, frame);
}

static vela_query *query_of(game *g, vela_component component, vela_error *error)
{
    return vela_query_create(g->graph, &(vela_query_desc){.terms = {{component, VELA_WRITE}}},
                             error);
}

bool game_create(game *g, int argc, char **argv, vela_error *error)
{
    vela_app_desc desc = {.title = "Lamplighter", .fixed_update = step};
    g->app = vela_app_read_arguments(&desc, argc, argv, error)
                 ? vela_game_create(&desc, 0, NULL, error)
                 : NULL;
    if (!g->app)
        return false;
    /* With no GPU, only a small and plain picture is quick enough to play. */
    bool modest = !desc.headless && vela_renderer_is_software(vela_app_renderer(g->app));
    if (modest && !desc.width && !vela_app_resize(g->app, 640, 360, error))
        return false;

    g->scene = vela_app_scene(g->app);
    g->graph = vela_scene_graph(g->scene);
    if (!components_register(&g->types, g->scene, error))
        return false;

    g->gloomlings = query_of(g, g->types.gloomling, error);
    g->beacons = query_of(g, g->types.beacon, error);
    g->canvas = vela_canvas_create(vela_app_renderer(g->app),
                                   &(vela_canvas_desc){.design_size = {960, 540}}, error);
    if (error->code || !ferries_create(g, error) || !camera_create(g, error) ||
        !effects_create(g, error) || !hud_create(g, error) || !settings_create(g, modest, error) ||
        !level_create(g, error))
        return false;
    game_enter(g, PHASE_TITLE, error);
    return !error->code;
}
