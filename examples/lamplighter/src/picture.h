/* How the island is drawn: the air, the glow, and how much detail. */
#ifndef PICTURE_H
#define PICTURE_H

#include "game.h"

/* Call it when the settings change, and for a level that is new or has been loaded. */
void picture_apply(game *g, vela_error *error);

#endif
