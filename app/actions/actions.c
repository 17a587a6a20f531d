/* Adding actions, and working out how they stand. */
#include "app/actions/actions.h"

#include <math.h>
#include <stdio.h>

#include "base/containers/hash.h"
#include "base/memory.h"

#define PRESS_POINT 0.5f
#define RELEASE_POINT 0.4f

static uint32_t hash_name(const char *name)
{
    return (uint32_t)vela_hash_bytes(name, strlen(name));
}

vela_action *vela_actions_find(const vela_input *input, const char *name, vela_error *error)
{
    vela_actions *actions = input->actions;
    name = name ? name : "";
    uint32_t hash = hash_name(name);
    for (uint32_t i = 0; i < actions->count; i++)
        if (actions->name_hashes[i] == hash && strcmp(actions->all[i].name, name) == 0)
            return &actions->all[i];
    vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is no action named '%s'", name);
    return NULL;
}

bool vela_action_add(vela_input *input, const char *name, const char *bindings, vela_error *error)
{
    vela_actions *actions = input->actions;
    name = name ? name : "";
    size_t length =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.");
    if (!length || name[length] || length >= VELA_ACTION_NAME_ROOM)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "action '%s': a name has 1 to %d letters, digits, '_', '-' and '.'", name,
                         VELA_ACTION_NAME_ROOM - 1);
    vela_bindings defaults;
    if (!vela_bindings_parse(bindings ? bindings : "", &defaults, error))
        return vela_error_prefix(error, "action '%s'", name);

    vela_action *action = vela_actions_find(input, name, NULL);
    if (!action) {
        if (actions->count == VELA_MAX_ACTIONS)
            return vela_fail(error, VELA_ERROR_LIMIT, "action '%s': there may be %d actions", name,
                             VELA_MAX_ACTIONS);
        actions->name_hashes[actions->count] = hash_name(name);
        action = &actions->all[actions->count++];
        memcpy(action->name, name, length + 1);
        action->gamepad = VELA_ANY_GAMEPAD;
    }
    if (memcmp(&action->bindings, &action->defaults, sizeof defaults) == 0)
        vela_action_set_bindings(actions, action, &defaults);
    action->defaults = defaults;
    return true;
}

const char *vela_action_at(const vela_input *input, uint32_t position)
{
    return position < input->actions->count ? input->actions->all[position].name : NULL;
}

bool vela_action_set_gamepad(vela_input *input, const char *name, uint32_t gamepad,
                             vela_error *error)
{
    if (gamepad >= VELA_MAX_GAMEPADS && gamepad != VELA_ANY_GAMEPAD)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "gamepads are numbered from 0 to %d, not %u",
                         VELA_MAX_GAMEPADS - 1, gamepad);
    vela_action *action = vela_actions_find(input, name, error);
    if (action)
        action->gamepad = gamepad;
    return action;
}

static float length_of(vela_vec2 v)
{
    return sqrtf(v.x * v.x + v.y * v.y);
}

static void add_reading(vela_vec2 *total, vela_action_slot slot, vela_vec2 amount)
{
    vela_vec2 way = slot.parts == VELA_WAYS ? vela_way_direction(slot.part)
                                            : (vela_vec2){slot.part + 1 < slot.parts ? -1 : 1};
    total->x += way.x * amount.x;
    total->y += way.y * amount.x + amount.y;
}

static vela_action_state evaluate(const vela_input *input, vela_action *action)
{
    vela_action_state state = {0};
    vela_vec2 binding = {0};
    bool held = false, clicked = false, let_go = false, held_throughout = false;
    for (uint32_t i = 0; i < action->bindings.count; i++) {
        vela_action_slot slot = action->bindings.slots[i];
        vela_reading reading = vela_read_control(input, slot.control, action->gamepad);
        bool down = !reading.is_travel &&
                    length_of(reading.amount) >= (action->held ? RELEASE_POINT : PRESS_POINT);
        held |= down;
        held_throughout |= down && !reading.pressed;
        clicked |= reading.pressed;
        let_go |= reading.released;
        add_reading(reading.is_travel ? &state.travel : &binding, slot, reading.amount);
        if (slot.part + 1 < slot.parts)
            continue;
        /* The binding that is pushed furthest wins, and diagonals are no faster. */
        float length = length_of(binding), scale = 1 / fmaxf(length, 1);
        if (length > length_of(state.tilt))
            state.tilt = (vela_vec2){binding.x * scale, binding.y * scale};
        binding = (vela_vec2){0};
    }

    if (action->muted || input->actions->listener) {
        state = (vela_action_state){0};
        action->muted = held;
        held = clicked = false;
    }
    bool pressed = action->held ? clicked && !held_throughout : held || clicked;
    bool released = action->held ? pressed || !held : pressed && (let_go || !held);
    state.button = held * VELA_HELD | pressed * VELA_PRESSED | released * VELA_RELEASED;
    action->held = held;
    return state;
}

static void notice_device(const vela_input *input, vela_actions *actions)
{
    uint32_t count;
    const vela_input_event *events = vela_input_events(input, &count);
    for (uint32_t i = 0; i < count; i++)
        if (events[i].down && events[i].kind <= VELA_INPUT_GAMEPAD_BUTTON)
            actions->gamepad_was_last = events[i].kind == VELA_INPUT_GAMEPAD_BUTTON;
    for (uint32_t stick = VELA_CONTROL_STICKS; stick < VELA_CONTROL_COUNT; stick++)
        actions->gamepad_was_last |=
            length_of(vela_read_control(input, stick, VELA_ANY_GAMEPAD).amount) >= PRESS_POINT;
}

void vela_actions_update(vela_input *input)
{
    vela_actions *actions = input->actions;
    if (!actions->count)
        return;
    notice_device(input, actions);
    if (actions->listener)
        vela_actions_hear(input);
    for (uint32_t i = 0; i < actions->count; i++)
        input->current.actions[i] = evaluate(input, &actions->all[i]);
}

static const vela_action_state *state_of(const vela_input *input, const char *name)
{
    static const vela_action_state idle;
    vela_actions *actions = input->actions;
    const vela_action *action = vela_actions_find(input, name, NULL);
    if (action)
        return &input->current.actions[action - actions->all];
    if (!atomic_exchange(&actions->misnamed, true))
        snprintf(actions->unknown_name, sizeof actions->unknown_name, "%s", name ? name : "");
    return &idle;
}

bool vela_actions_check_names(vela_actions *actions, vela_error *error)
{
    return !atomic_exchange(&actions->misnamed, false) ||
           vela_fail(error, VELA_ERROR_NOT_FOUND,
                     "the action '%s' was read, but vela_action_add has not been given that name",
                     actions->unknown_name);
}

bool vela_action_held(const vela_input *input, const char *name)
{
    return state_of(input, name)->button & VELA_HELD;
}

bool vela_action_pressed(const vela_input *input, const char *name)
{
    return state_of(input, name)->button & VELA_PRESSED;
}

bool vela_action_released(const vela_input *input, const char *name)
{
    return state_of(input, name)->button & VELA_RELEASED;
}

vela_vec2 vela_action_vector(const vela_input *input, const char *name)
{
    const vela_action_state *state = state_of(input, name);
    float rate = input->seconds > 0 ? 1 / input->seconds : 0;
    return (vela_vec2){state->tilt.x + state->travel.x * rate,
                       state->tilt.y + state->travel.y * rate};
}

float vela_action_axis(const vela_input *input, const char *name)
{
    return vela_action_vector(input, name).x;
}
