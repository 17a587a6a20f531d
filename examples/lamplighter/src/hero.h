/* The lamplighter: how he moves, is hurt, and is shown. */
#ifndef HERO_H
#define HERO_H

#include "game.h"

/* The pointer lasts until a node or a component is added or removed. */
hero *hero_of(game *g);
vela_vec3 hero_position(const game *g);

/* In each step, before and after the characters are moved. */
void hero_steer(game *g, const vela_frame *frame);
void hero_react(game *g, const vela_frame *frame);
/* In each frame. */
void hero_animate(game *g, const vela_frame *frame);

/* Up, and away from a point at a level speed. */
void hero_bounce(game *g, vela_vec3 from, float speed);
/* Takes a heart and knocks him away from a point, unless he has just been hurt. */
void hero_hurt(game *g, vela_vec3 from, vela_error *error);

#endif
