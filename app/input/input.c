#include "app/input/input.h"

#include <math.h>

#include "base/memory.h"

bool vela_input_is_crowded(const vela_input *input)
{
    const vela_input_log *log = &input->logs[input->gathering];
    return log->count > VELA_MAX_INPUT_EVENTS / 2 || log->text_size > VELA_MAX_INPUT_TEXT / 2;
}

static bool log_event(vela_input *input, vela_input_event event)
{
    vela_input_log *log = &input->logs[input->gathering];
    size_t size = event.kind >= VELA_INPUT_TEXT ? strlen(event.text) + 1 : 0;
    if (log->count == VELA_MAX_INPUT_EVENTS || size > VELA_MAX_INPUT_TEXT - log->text_size)
        return false;
    event.text = size ? memcpy(log->text + log->text_size, event.text, size) : "";
    log->text_size += (uint32_t)size;
    log->events[log->count++] = event;
    return true;
}

static bool record(vela_input *input, vela_input_event event)
{
    event.position = input->next.position;
    const uint8_t *keys = input->next.keys;
    for (unsigned i = 0; i < VELA_KEY_RIGHT_CONTROL - VELA_KEY_LEFT_CONTROL; i++) {
        if ((keys[VELA_KEY_LEFT_CONTROL + i] | keys[VELA_KEY_RIGHT_CONTROL + i]) & VELA_HELD)
            event.modifiers |= 1u << i;
    }
    return log_event(input, event);
}

/* Whether it changed. */
static bool set_state(uint8_t *state, bool down)
{
    if (down == (bool)(*state & VELA_HELD))
        return false;
    *state = (*state ^ VELA_HELD) | (down ? VELA_PRESSED : VELA_RELEASED);
    return true;
}

static void accumulate(vela_vec2 *total, vela_vec2 step)
{
    total->x += step.x;
    total->y += step.y;
}

static bool set_key(vela_input *input, const vela_input_change *change)
{
    bool changed = set_state(&input->next.keys[change->code], change->down);
    if (changed || change->down)
        record(input, (vela_input_event){VELA_INPUT_KEY, change->code, .down = change->down,
                                         .repeat = !changed, .letter = change->letter});
    return changed || change->down;
}

static bool set_button(vela_input *input, uint8_t *state, vela_input_event event)
{
    bool changed = set_state(state, event.down);
    if (changed)
        record(input, event);
    return changed;
}

static void move_mouse(vela_input_snapshot *next, vela_vec2 position, vela_vec2 motion)
{
    next->position = position;
    accumulate(&next->motion, motion);
    for (int button = 0; button < VELA_MOUSE_BUTTON_COUNT; button++) {
        if (next->buttons[button] & VELA_HELD)
            accumulate(&next->drags[button], motion);
    }
}

static bool set_gamepad_button(vela_input *input, uint32_t gamepad, uint32_t button, bool down)
{
    return set_button(input, &input->next.gamepads[gamepad].buttons[button],
                      (vela_input_event){VELA_INPUT_GAMEPAD_BUTTON, button, gamepad, .down = down});
}

static bool set_connection(vela_input *input, uint32_t gamepad, bool connected)
{
    vela_gamepad_state *state = &input->next.gamepads[gamepad];
    if (!set_state(&state->connection, connected))
        return false;
    for (uint32_t button = 0; button < VELA_GAMEPAD_BUTTON_COUNT; button++)
        set_gamepad_button(input, gamepad, button, false);
    memset(state->sticks, 0, sizeof state->sticks);
    memset(state->triggers, 0, sizeof state->triggers);
    record(input, (vela_input_event){VELA_INPUT_GAMEPAD, .gamepad = gamepad, .down = connected});
    return true;
}

static bool set_amount(float *amount, float value)
{
    bool changed = *amount != value;
    *amount = value;
    return changed;
}

static bool use_gamepad(vela_input *input, const vela_input_change *change)
{
    vela_gamepad_state *state = &input->next.gamepads[change->gamepad];
    bool changed = set_connection(input, change->gamepad, true);
    if (change->kind == VELA_CHANGE_GAMEPAD_BUTTON)
        return set_gamepad_button(input, change->gamepad, change->code, change->down) || changed;
    if (change->kind == VELA_CHANGE_TRIGGER)
        return set_amount(&state->triggers[change->code], fminf(fmaxf(change->amount.x, 0), 1)) ||
               changed;
    changed |= set_amount(&state->sticks[change->code].x, change->amount.x);
    return set_amount(&state->sticks[change->code].y, change->amount.y) || changed;
}

static bool make_change(vela_input *input, const vela_input_change *change)
{
    uint32_t code = change->code;
    switch (change->kind) {
    case VELA_CHANGE_KEY:
        return set_key(input, change);
    case VELA_CHANGE_MOUSE_BUTTON:
        return set_button(input, &input->next.buttons[code],
                          (vela_input_event){VELA_INPUT_MOUSE_BUTTON, code, .down = change->down});
    case VELA_CHANGE_MOTION:
        move_mouse(&input->next, change->position, change->amount);
        return true;
    case VELA_CHANGE_WHEEL:
        accumulate(&input->next.wheel, change->amount);
        return true;
    case VELA_CHANGE_TEXT:
        return record(input, (vela_input_event){VELA_INPUT_TEXT, .text = change->text});
    case VELA_CHANGE_COMPOSITION:
        return record(input,
                      (vela_input_event){VELA_INPUT_COMPOSITION, code, .text = change->text});
    case VELA_CHANGE_GAMEPAD:
        return set_connection(input, change->gamepad, change->down);
    default:
        return use_gamepad(input, change);
    }
}

bool vela_input_apply(vela_input *input, const vela_input_change *change)
{
    bool changed = make_change(input, change);
    if (changed && input->observer)
        input->observer(input->observer_user, change);
    return changed;
}

static float tame(float amount)
{
    return isfinite(amount) ? fminf(fmaxf(amount, -VELA_LARGEST_INPUT), VELA_LARGEST_INPUT) : 0;
}

static bool inject(vela_input *input, bool is_valid, vela_input_change change)
{
    change.position = (vela_vec2){tame(change.position.x), tame(change.position.y)};
    change.amount = (vela_vec2){tame(change.amount.x), tame(change.amount.y)};
    return is_valid && change.gamepad < VELA_MAX_GAMEPADS && !input->is_deaf &&
           vela_input_apply(input, &change);
}

void vela_input_take_key(vela_input *input, vela_key key, bool down, char letter)
{
    inject(input, key && vela_is_key(key),
           (vela_input_change){VELA_CHANGE_KEY, key, 0, down, letter});
}

void vela_input_inject_key(vela_input *input, vela_key key, bool down)
{
    vela_input_take_key(input, key, down, vela_usual_letter(key));
}

void vela_input_inject_mouse_button(vela_input *input, vela_mouse_button button, bool down)
{
    inject(input, vela_is_mouse_button(button),
           (vela_input_change){VELA_CHANGE_MOUSE_BUTTON, button, 0, down});
}

void vela_input_inject_motion(vela_input *input, vela_vec2 position, vela_vec2 motion)
{
    inject(input, true, (vela_input_change){VELA_CHANGE_MOTION, .position = position, motion});
}

void vela_input_inject_wheel(vela_input *input, vela_vec2 notches)
{
    inject(input, true, (vela_input_change){VELA_CHANGE_WHEEL, .amount = notches});
}

bool vela_input_inject_text(vela_input *input, const char *text)
{
    return inject(input, true, (vela_input_change){VELA_CHANGE_TEXT, .text = text ? text : ""});
}

bool vela_input_inject_composition(vela_input *input, const char *text, uint32_t caret)
{
    return inject(input, true,
                  (vela_input_change){VELA_CHANGE_COMPOSITION, caret, .text = text ? text : ""});
}

void vela_input_inject_gamepad(vela_input *input, uint32_t gamepad, bool connected)
{
    inject(input, true, (vela_input_change){VELA_CHANGE_GAMEPAD, 0, gamepad, connected});
}

void vela_input_inject_gamepad_button(vela_input *input, uint32_t gamepad,
                                      vela_gamepad_button button, bool down)
{
    inject(input, vela_is_gamepad_button(button),
           (vela_input_change){VELA_CHANGE_GAMEPAD_BUTTON, button, gamepad, down});
}

void vela_input_inject_stick(vela_input *input, uint32_t gamepad, vela_gamepad_side side,
                             vela_vec2 tilt)
{
    inject(input, vela_is_gamepad_side(side),
           (vela_input_change){VELA_CHANGE_STICK, side, gamepad, .amount = tilt});
}

void vela_input_inject_trigger(vela_input *input, uint32_t gamepad, vela_gamepad_side side,
                               float pull)
{
    inject(input, vela_is_gamepad_side(side),
           (vela_input_change){VELA_CHANGE_TRIGGER, side, gamepad, .amount.x = pull});
}

static void forward_states(uint8_t *to, const uint8_t *from, size_t count)
{
    for (size_t i = 0; i < count; i++)
        to[i] = (to[i] & ~VELA_HELD) | from[i];
}

void vela_input_forward(vela_input *to, const vela_input *from)
{
    vela_input_snapshot *next = &to->next;
    const vela_input_snapshot *seen = &from->current;
    forward_states(next->keys, seen->keys, VELA_KEY_COUNT);
    forward_states(next->buttons, seen->buttons, VELA_MOUSE_BUTTON_COUNT);
    next->position = seen->position;
    accumulate(&next->motion, seen->motion);
    accumulate(&next->wheel, seen->wheel);
    for (int button = 0; button < VELA_MOUSE_BUTTON_COUNT; button++)
        accumulate(&next->drags[button], seen->drags[button]);
    for (int i = 0; i < VELA_MAX_GAMEPADS; i++) {
        vela_gamepad_state gamepad = seen->gamepads[i];
        forward_states(next->gamepads[i].buttons, gamepad.buttons, VELA_GAMEPAD_BUTTON_COUNT);
        memcpy(gamepad.buttons, next->gamepads[i].buttons, sizeof gamepad.buttons);
        next->gamepads[i] = gamepad;
    }
    for (int i = 0; i < VELA_MAX_ACTIONS; i++) {
        forward_states(&next->actions[i].button, &seen->actions[i].button, 1);
        next->actions[i].tilt = seen->actions[i].tilt;
        accumulate(&next->actions[i].travel, seen->actions[i].travel);
    }
    uint32_t count;
    const vela_input_event *events = vela_input_events(from, &count);
    for (uint32_t i = 0; i < count; i++)
        log_event(to, events[i]);
}

static void keep_held(uint8_t *states, size_t count)
{
    for (size_t i = 0; i < count; i++)
        states[i] &= VELA_HELD;
}

void vela_input_advance(vela_input *input)
{
    vela_input_snapshot *next = &input->next;
    input->current = *next;
    next->motion = next->wheel = (vela_vec2){0};
    memset(next->drags, 0, sizeof next->drags);
    keep_held(next->keys, VELA_KEY_COUNT);
    keep_held(next->buttons, VELA_MOUSE_BUTTON_COUNT);
    for (int gamepad = 0; gamepad < VELA_MAX_GAMEPADS; gamepad++)
        keep_held(next->gamepads[gamepad].buttons, VELA_GAMEPAD_BUTTON_COUNT);
    for (int i = 0; i < VELA_MAX_ACTIONS; i++) {
        keep_held(&next->actions[i].button, 1);
        next->actions[i].travel = (vela_vec2){0};
    }

    input->gathering = !input->gathering;
    input->logs[input->gathering].count = input->logs[input->gathering].text_size = 0;
}
