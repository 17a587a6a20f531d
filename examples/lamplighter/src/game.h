/* What the parts of the game share. Each has a header of its own. */
#ifndef GAME_H
#define GAME_H

#include "camera.h"
#include "components.h"
#include "effects.h"
#include "hud.h"
#include "menu.h"
#include "settings.h"

typedef enum game_phase {
    PHASE_TITLE,
    PHASE_PLAYING,
    PHASE_PAUSED,
    PHASE_WON,
    PHASE_LOST
} game_phase;

struct game {
    vela_app *app;
    vela_scene *scene;
    vela_graph *graph;
    components types;
    vela_query *gloomlings, *beacons;
    vela_canvas *canvas;

    game_phase phase;
    float phase_seconds;
    vela_asset level_prefab;
    vela_node level, actors, hero; /* `actors` holds all that changes, and is what is saved. */
    vela_node near_beacon;         /* The unlit one that the hero stands at, or null. */

    camera camera;
    effects effects;
    hud hud;
    menu menu;
    settings settings;
};

/* Creates the app too, with the options of the command line. Destroy `app`, even if it fails. */
bool game_create(game *g, int argc, char **argv, vela_error *error);
/* A vela_update_function, whose `user` is the game. */
void game_update(const vela_frame *frame, void *user);
void game_enter(game *g, game_phase phase, vela_error *error);

#endif
