/* Moving platforms. The character controller carries whoever stands on one. */
#ifndef FERRIES_H
#define FERRIES_H

#include "game.h"

/* Adds a system, which then runs in each step. */
bool ferries_create(game *g, vela_error *error);

#endif
