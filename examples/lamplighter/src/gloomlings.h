/* Gloomlings patrol, and chase the hero once they see him. Landing on one beats it. */
#ifndef GLOOMLINGS_H
#define GLOOMLINGS_H

#include "game.h"

/* In each step, before the characters are moved. */
void gloomlings_steer(game *g, const vela_frame *frame);
void gloomling_touch(game *g, vela_node node, vela_error *error);

#endif
