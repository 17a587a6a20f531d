/* Actions: what the player means, such as "jump", apart from which keys and buttons say it.
 *
 *     vela_action_add(input, "jump", "Space, Gamepad South", &error);
 *     vela_action_add(input, "move", "W/A/S/D, Left Stick", &error);
 *
 * Commas part the bindings. One is a control, two (negative/positive), or four
 * (up/left/down/right). docs/actions.md names the controls. Reading is as in input.h; all else is
 * for the app's thread, between frames or in an update, and shows from the next frame. */
#ifndef VELA_ACTION_H
#define VELA_ACTION_H

#include <vela/error.h>
#include <vela/input.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_ACTIONS 64         /* Of one app. */
#define VELA_MAX_ACTION_CONTROLS 16 /* In all the bindings of one action. */
#define VELA_ANY_GAMEPAD UINT32_MAX /* In place of a gamepad's number: all of them. */

/* A name has up to 31 letters, digits, '_', '-' and '.'. Adding one again gives it new defaults.
 * Fails on a bad name, on bindings that it cannot read, and past the limits. */
bool vela_action_add(vela_input *input, const char *name, const char *bindings, vela_error *error);
/* In the order added; NULL from the last on. The name lasts as long as the app. */
const char *vela_action_at(const vela_input *input, uint32_t position);

/* Asking any of these five about a name that is no action's gives zero, and fails the frame. */

/* A stick or a trigger counts as held from half way, until it is back under two fifths. */
bool vela_action_held(const vela_input *input, const char *name);
bool vela_action_pressed(const vela_input *input, const char *name);
bool vela_action_released(const vela_input *input, const char *name);
/* With x to the right, and y down or towards the user. It is at most one long, but for the mouse
 * and its wheel, which give their speed: multiply any of them by dt. */
vela_vec2 vela_action_vector(const vela_input *input, const char *name);
/* The vector's x: from -1 to 1 for two controls, and from 0 to 1 for one. */
float vela_action_axis(const vela_input *input, const char *name);

/* The rest fail, or give nothing, for a name that is no action's. */

/* Makes an action hear one gamepad alone. At first it is VELA_ANY_GAMEPAD. */
bool vela_action_set_gamepad(vela_input *input, const char *name, uint32_t gamepad,
                             vela_error *error);
/* Replaces the bindings. NULL brings back the defaults. */
bool vela_action_bind(vela_input *input, const char *name, const char *bindings, vela_error *error);

typedef struct vela_action_text {
    char text[VELA_MAX_ACTION_CONTROLS * 26]; /* UTF-8. */
} vela_action_text;

/* As vela_action_bind takes them. */
vela_action_text vela_action_bindings(const vela_input *input, const char *name);
/* To show, as in "Press E": the first binding for the device that was used last, or else the first.
 * Keys are named as on the user's layout. */
vela_action_text vela_action_prompt(const vela_input *input, const char *name);

/* An action's controls are numbered in slots: "W/A/S/D, Left Stick" has five. */
uint32_t vela_action_slot_count(const vela_input *input, const char *name);
/* One slot's control, named as in a prompt. */
vela_action_text vela_action_label(const vela_input *input, const char *name, uint32_t slot);
/* The first other action that has the slot's control too, or NULL. */
const char *vela_action_conflict(const vela_input *input, const char *name, uint32_t slot);

/* Puts the next control that the player uses in a slot, or in a new binding if `slot` is the count.
 * Escape gives up. No action is held meanwhile, nor afterwards until its controls are let go. */
bool vela_action_listen(vela_input *input, const char *name, uint32_t slot, vela_error *error);
bool vela_actions_are_listening(const vela_input *input);
void vela_actions_stop_listening(vela_input *input);

/* Writes the bindings that differ from their defaults. The file is replaced whole, or not at all.
 */
bool vela_actions_save(const vela_input *input, const char *file, vela_error *error);
/* Call it once the actions are added. Those that the file lacks get their defaults, as all do if
 * there is no file, and names that are no action's are skipped. A damaged file changes nothing. */
bool vela_actions_load(vela_input *input, const char *file, vela_error *error);

VELA_END_DECLARATIONS

#endif
