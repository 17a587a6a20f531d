/* Starting, saving and loading a game. */
#ifndef LEVEL_H
#define LEVEL_H

#include "game.h"

bool level_create(game *g, vela_error *error);
bool level_restart(game *g, vela_error *error);
/* Call it before using `g->hero`, which a hot reload may have replaced. */
bool level_find_hero(game *g, vela_error *error);

/* These two tell the player how it went. A failure leaves the game and the last save as they were.
 */
bool level_save(game *g);
bool level_load(game *g);
bool level_has_save(const game *g);

#endif
