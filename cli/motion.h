/* Plays a model's clips, for the commands that draw. */
#ifndef VELA_CLI_MOTION_H
#define VELA_CLI_MOTION_H

#include <vela/animation.h>

/* Loops the clip of that name on every rig at or below `model` that has one, and fails if none has.
 * With no name, each plays its first clip, and all others that move only what is still at rest.
 * What is playing already carries on. */
bool cli_play(vela_scene *scene, vela_node model, const char *clip, vela_error *error);
/* Holds all that is playing at a time. */
void cli_hold(vela_scene *scene, vela_node model, float time);
/* The bounds of the whole scene over the course of what is playing. */
vela_box cli_bounds_in_motion(vela_scene *scene, vela_node model);

#endif
