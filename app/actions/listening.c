/* Rebinding an action to whatever the player uses next. */
#include "app/actions/actions.h"

#include <math.h>

#include "base/memory.h"

/* Far enough that neither a worn stick nor a nudge of the mouse is taken for a choice. */
#define PUSHED 0.6f
#define MOUSE_TRAVEL 0.1f

static bool is_pushed(vela_reading reading)
{
    return !reading.is_travel && hypotf(reading.amount.x, reading.amount.y) >= PUSHED;
}

bool vela_action_listen(vela_input *input, const char *name, uint32_t slot, vela_error *error)
{
    vela_actions *actions = input->actions;
    vela_action *action = vela_actions_find(input, name, error);
    if (!action)
        return false;
    if (slot > action->bindings.count || slot == VELA_MAX_ACTION_CONTROLS)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "action '%s' has no slot %u", name, slot);
    actions->listener = action;
    actions->listening_slot = slot;
    actions->mouse_travel = 0;
    for (uint32_t control = 1; control < VELA_CONTROL_COUNT; control++)
        actions->was_pushed[control] =
            is_pushed(vela_read_control(input, control, action->gamepad));
    return true;
}

bool vela_actions_are_listening(const vela_input *input)
{
    return input->actions->listener;
}

void vela_actions_stop_listening(vela_input *input)
{
    vela_actions *actions = input->actions;
    for (uint32_t i = 0; actions->listener && i < actions->count; i++)
        actions->all[i].muted = true;
    actions->listener = NULL;
}

static bool was_used(const vela_input *input, vela_actions *actions, vela_control control)
{
    vela_reading reading = vela_read_control(input, control, actions->listener->gamepad);
    if (control == VELA_CONTROL_MOUSE) {
        actions->mouse_travel += hypotf(reading.amount.x, reading.amount.y);
        return actions->mouse_travel >= MOUSE_TRAVEL;
    }
    bool before = actions->was_pushed[control];
    actions->was_pushed[control] = is_pushed(reading);
    return reading.pressed || (actions->was_pushed[control] && !before);
}

void vela_actions_hear(vela_input *input)
{
    vela_actions *actions = input->actions;
    if (vela_key_pressed(input, VELA_KEY_ESCAPE)) {
        vela_actions_stop_listening(input);
        return;
    }
    vela_bindings *bindings = &actions->listener->bindings;
    vela_action_slot *slot = &bindings->slots[actions->listening_slot];
    for (uint32_t control = 1; control < VELA_CONTROL_COUNT; control++) {
        if (vela_control_is_planar(control) != vela_control_is_planar(slot->control) ||
            !was_used(input, actions, control))
            continue;
        slot->control = control;
        slot->parts = VELA_MAX(slot->parts, 1);
        bindings->count = VELA_MAX(bindings->count, actions->listening_slot + 1);
        vela_actions_stop_listening(input);
        return;
    }
}
