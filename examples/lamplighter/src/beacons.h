/* The beacons and the lighthouse. */
#ifndef BEACONS_H
#define BEACONS_H

#include "game.h"

/* How many are unlit, not counting the lighthouse. */
int beacons_left(game *g);
/* Why it cannot be lit yet, whatever embers the hero has; or NULL. */
const char *beacon_hindrance(game *g, const beacon *self);
/* In each step that the hero stands at one. */
void beacon_touch(game *g, vela_node node, const vela_frame *frame);

#endif
