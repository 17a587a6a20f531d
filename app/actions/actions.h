/* What an app's actions are bound to. How they stand is part of each snapshot of its input. */
#ifndef VELA_APP_ACTIONS_ACTIONS_H
#define VELA_APP_ACTIONS_ACTIONS_H

#include <stdatomic.h>
#include <vela/allocator.h>

#include "app/actions/controls.h"
#include "app/input/input.h"

#define VELA_ACTION_NAME_ROOM 32

typedef struct vela_action_slot {
    vela_control control;
    uint8_t part, parts; /* Its place in its binding, and that binding's 1, 2 or 4 controls. */
} vela_action_slot;

/* Unused slots are zero. */
typedef struct vela_bindings {
    vela_action_slot slots[VELA_MAX_ACTION_CONTROLS];
    uint32_t count;
} vela_bindings;

typedef struct vela_action {
    char name[VELA_ACTION_NAME_ROOM];
    vela_bindings bindings, defaults;
    uint32_t gamepad;
    bool held;
    bool muted; /* Until none of its controls is held. */
} vela_action;

typedef struct vela_actions {
    vela_action all[VELA_MAX_ACTIONS];
    uint32_t name_hashes[VELA_MAX_ACTIONS];
    uint32_t count;
    vela_allocator allocator;
    bool gamepad_was_last;

    vela_action *listener; /* Or NULL. */
    uint32_t listening_slot;
    bool was_pushed[VELA_CONTROL_COUNT]; /* A stick must come back before it can be heard. */
    float mouse_travel;                  /* Since listening began. */

    atomic_bool misnamed; /* Whoever sets it writes `unknown_name`. */
    char unknown_name[2 * VELA_ACTION_NAME_ROOM];
} vela_actions;

/* actions.c */
/* NULL, with an error, if there is none. */
vela_action *vela_actions_find(const vela_input *input, const char *name, vela_error *error);
/* Works out how the actions stand, just after vela_input_advance. */
void vela_actions_update(vela_input *input);
/* Fails, once, if a name that is no action's has been read. */
bool vela_actions_check_names(vela_actions *actions, vela_error *error);

/* bindings.c */
bool vela_bindings_parse(const char *text, vela_bindings *bindings, vela_error *error);
void vela_action_set_bindings(vela_actions *actions, vela_action *action,
                              const vela_bindings *bindings);

/* listening.c: gives the listener this frame's control, if there is one. */
void vela_actions_hear(vela_input *input);

#endif
