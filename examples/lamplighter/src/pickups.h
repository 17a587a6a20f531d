/* Embers and hearts. */
#ifndef PICKUPS_H
#define PICKUPS_H

#include "game.h"

/* Sets them bobbing, in a game that is new or has been loaded. */
void pickups_start(game *g, vela_error *error);
void pickup_touch(game *g, vela_node node, vela_error *error);

#endif
