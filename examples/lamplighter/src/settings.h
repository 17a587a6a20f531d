/* The controls, and what the player has chosen. Both are kept between runs. */
#ifndef SETTINGS_H
#define SETTINGS_H

#include <vela/vela.h>

typedef struct game game;

/* The numbers are from 0 to 1. */
typedef struct settings {
    float music, sounds, look_speed;
    bool fullscreen, shadows, bloom, smooth_edges, detail;
} settings;

/* Adds the actions, and reads what was saved. A damaged file is reported, and gives the defaults,
 * which leave out what is costly to draw if they are `modest`. */
bool settings_create(game *g, bool modest, vela_error *error);
/* Makes `g->settings` take effect. */
void settings_apply(game *g, vela_error *error);
void settings_save(game *g);
void settings_toggle_fullscreen(game *g);

#endif
