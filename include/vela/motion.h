/* Distances, blends, and moving a value towards a goal (docs/motion.md). Everything here is pure,
 * and may be called from any thread. */
#ifndef VELA_MOTION_H
#define VELA_MOTION_H

#include <vela/math.h>

VELA_BEGIN_DECLARATIONS

/* NaN gives `least`. */
static inline float vela_clamp(float value, float least, float most)
{
    return value > most ? most : value > least ? value : least;
}

/* `from` at an amount of zero, and `to` at one. */
static inline float vela_lerp(float from, float to, float amount)
{
    return from * (1 - amount) + to * amount;
}

/* The same for each component. */
vela_vec3 vela_vec3_lerp(vela_vec3 from, vela_vec3 to, float amount);
/* The length of the line between two points. */
float vela_vec3_distance(vela_vec3 a, vela_vec3 b);

/* These go `step` nearer to the goal, and stop exactly on it. `step` must not be negative. */
float vela_move_towards(float from, float goal, float step);
vela_vec3 vela_vec3_move_towards(vela_vec3 from, vela_vec3 goal, float step);
/* The same for an angle, the short way round. The result is from -pi to pi. */
float vela_turn_towards(float from, float goal, float step);

/* The amount to lerp by in `dt` seconds, so that a gap halves in each `half_life` at any frame
 * rate. A half life of zero gives one. */
float vela_smoothing(float half_life, float dt);

VELA_END_DECLARATIONS

#endif
