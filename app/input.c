#include "app/input.h"

#include <math.h>

#include "base/memory.h"

#define DEAD_ZONE 0.2f

enum {
    HELD = 1 << 0,
    PRESSED = 1 << 1,
    RELEASED = 1 << 2,
};

static bool is_key(vela_key key)
{
    return (unsigned)key < VELA_KEY_COUNT;
}

static bool is_button(vela_mouse_button button)
{
    return (unsigned)button < VELA_MOUSE_BUTTON_COUNT;
}

static bool is_gamepad_button(vela_gamepad_button button)
{
    return (unsigned)button < VELA_GAMEPAD_BUTTON_COUNT;
}

static bool is_side(vela_gamepad_side side)
{
    return (unsigned)side < VELA_SIDE_COUNT;
}

static unsigned key_state(const vela_input *input, vela_key key)
{
    return is_key(key) ? input->current.keys[key] : 0;
}

static unsigned button_state(const vela_input *input, vela_mouse_button button)
{
    return is_button(button) ? input->current.buttons[button] : 0;
}

bool vela_key_held(const vela_input *input, vela_key key)
{
    return key_state(input, key) & HELD;
}

bool vela_key_pressed(const vela_input *input, vela_key key)
{
    return key_state(input, key) & PRESSED;
}

bool vela_key_released(const vela_input *input, vela_key key)
{
    return key_state(input, key) & RELEASED;
}

float vela_key_axis(const vela_input *input, vela_key negative, vela_key positive)
{
    return (float)vela_key_held(input, positive) - (float)vela_key_held(input, negative);
}

bool vela_mouse_held(const vela_input *input, vela_mouse_button button)
{
    return button_state(input, button) & HELD;
}

bool vela_mouse_pressed(const vela_input *input, vela_mouse_button button)
{
    return button_state(input, button) & PRESSED;
}

bool vela_mouse_released(const vela_input *input, vela_mouse_button button)
{
    return button_state(input, button) & RELEASED;
}

vela_vec2 vela_mouse_position(const vela_input *input)
{
    return input->current.position;
}

vela_vec2 vela_mouse_motion(const vela_input *input)
{
    return input->current.motion;
}

vela_vec2 vela_mouse_drag(const vela_input *input, vela_mouse_button button)
{
    return is_button(button) ? input->current.drags[button] : (vela_vec2){0};
}

vela_vec2 vela_mouse_wheel(const vela_input *input)
{
    return input->current.wheel;
}

static const vela_gamepad_state *gamepad_state(const vela_input *input, uint32_t gamepad)
{
    static const vela_gamepad_state absent;
    return gamepad < VELA_MAX_GAMEPADS ? &input->current.gamepads[gamepad] : &absent;
}

static unsigned gamepad_button_state(const vela_input *input, uint32_t gamepad,
                                     vela_gamepad_button button)
{
    return is_gamepad_button(button) ? gamepad_state(input, gamepad)->buttons[button] : 0;
}

bool vela_gamepad_connected(const vela_input *input, uint32_t gamepad)
{
    return gamepad_state(input, gamepad)->connection & HELD;
}

bool vela_gamepad_held(const vela_input *input, uint32_t gamepad, vela_gamepad_button button)
{
    return gamepad_button_state(input, gamepad, button) & HELD;
}

bool vela_gamepad_pressed(const vela_input *input, uint32_t gamepad, vela_gamepad_button button)
{
    return gamepad_button_state(input, gamepad, button) & PRESSED;
}

bool vela_gamepad_released(const vela_input *input, uint32_t gamepad, vela_gamepad_button button)
{
    return gamepad_button_state(input, gamepad, button) & RELEASED;
}

vela_vec2 vela_gamepad_stick(const vela_input *input, uint32_t gamepad, vela_gamepad_side side)
{
    vela_vec2 tilt = is_side(side) ? gamepad_state(input, gamepad)->sticks[side] : (vela_vec2){0};
    float length = hypotf(tilt.x, tilt.y);
    if (!isfinite(length) || length <= DEAD_ZONE)
        return (vela_vec2){0};
    float scale = (fminf(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
    return (vela_vec2){tilt.x * scale, tilt.y * scale};
}

float vela_gamepad_trigger(const vela_input *input, uint32_t gamepad, vela_gamepad_side side)
{
    return is_side(side) ? gamepad_state(input, gamepad)->triggers[side] : 0;
}

const vela_input_event *vela_input_events(const vela_input *input, uint32_t *count)
{
    const vela_input_log *log = &input->logs[!input->gathering];
    *count = log->count;
    return log->events;
}

bool vela_input_is_crowded(const vela_input *input)
{
    const vela_input_log *log = &input->logs[input->gathering];
    return log->count > VELA_MAX_INPUT_EVENTS / 2 || log->text_size > VELA_MAX_INPUT_TEXT / 2;
}

static bool record(vela_input *input, vela_input_event event)
{
    vela_input_log *log = &input->logs[input->gathering];
    size_t size = event.text ? strlen(event.text) + 1 : 0;
    if (log->count == VELA_MAX_INPUT_EVENTS || size > VELA_MAX_INPUT_TEXT - log->text_size)
        return false;
    event.text = size ? memcpy(log->text + log->text_size, event.text, size) : "";
    log->text_size += (uint32_t)size;
    event.position = input->next.position;
    const uint8_t *keys = input->next.keys;
    for (unsigned i = 0; i < VELA_KEY_RIGHT_CONTROL - VELA_KEY_LEFT_CONTROL; i++) {
        if ((keys[VELA_KEY_LEFT_CONTROL + i] | keys[VELA_KEY_RIGHT_CONTROL + i]) & HELD)
            event.modifiers |= 1u << i;
    }
    log->events[log->count++] = event;
    return true;
}

/* Whether it changed. */
static bool set_state(uint8_t *state, bool down)
{
    if (down == (bool)(*state & HELD))
        return false;
    *state = (*state ^ HELD) | (down ? PRESSED : RELEASED);
    return true;
}

static void accumulate(vela_vec2 *total, vela_vec2 step)
{
    total->x += step.x;
    total->y += step.y;
}

void vela_input_take_key(vela_input *input, vela_key key, bool down, char letter)
{
    if (!is_key(key))
        return;
    bool changed = set_state(&input->next.keys[key], down);
    if (changed || down)
        record(input, (vela_input_event){VELA_INPUT_KEY, key, .down = down, .repeat = !changed,
                                         .letter = letter});
}

void vela_input_inject_key(vela_input *input, vela_key key, bool down)
{
    bool has_letter = key >= VELA_KEY_A && key <= VELA_KEY_Z;
    vela_input_take_key(input, key, down, (char)(has_letter ? 'a' + key - VELA_KEY_A : 0));
}

void vela_input_inject_button(vela_input *input, vela_mouse_button button, bool down)
{
    if (is_button(button) && set_state(&input->next.buttons[button], down))
        record(input, (vela_input_event){VELA_INPUT_MOUSE_BUTTON, button, .down = down});
}

void vela_input_inject_motion(vela_input *input, vela_vec2 position, vela_vec2 motion)
{
    vela_input_snapshot *next = &input->next;
    next->position = position;
    accumulate(&next->motion, motion);
    for (int button = 0; button < VELA_MOUSE_BUTTON_COUNT; button++) {
        if (next->buttons[button] & HELD)
            accumulate(&next->drags[button], motion);
    }
}

void vela_input_inject_wheel(vela_input *input, vela_vec2 notches)
{
    accumulate(&input->next.wheel, notches);
}

bool vela_input_inject_text(vela_input *input, const char *text)
{
    return record(input, (vela_input_event){VELA_INPUT_TEXT, .text = text});
}

bool vela_input_inject_composition(vela_input *input, const char *text, uint32_t caret)
{
    return record(input, (vela_input_event){VELA_INPUT_COMPOSITION, caret, .text = text});
}

static void set_gamepad_button(vela_input *input, uint32_t gamepad, uint32_t button, bool down)
{
    if (set_state(&input->next.gamepads[gamepad].buttons[button], down))
        record(input, (vela_input_event){VELA_INPUT_GAMEPAD_BUTTON, button, gamepad, .down = down});
}

void vela_input_inject_gamepad(vela_input *input, uint32_t gamepad, bool connected)
{
    vela_gamepad_state *state = gamepad < VELA_MAX_GAMEPADS ? &input->next.gamepads[gamepad] : NULL;
    if (!state || !set_state(&state->connection, connected))
        return;
    for (uint32_t button = 0; button < VELA_GAMEPAD_BUTTON_COUNT; button++)
        set_gamepad_button(input, gamepad, button, false);
    memset(state->sticks, 0, sizeof state->sticks);
    memset(state->triggers, 0, sizeof state->triggers);
    record(input, (vela_input_event){VELA_INPUT_GAMEPAD, .gamepad = gamepad, .down = connected});
}

static bool plug_in(vela_input *input, uint32_t gamepad)
{
    vela_input_inject_gamepad(input, gamepad, true);
    return gamepad < VELA_MAX_GAMEPADS;
}

void vela_input_inject_gamepad_button(vela_input *input, uint32_t gamepad,
                                      vela_gamepad_button button, bool down)
{
    if (is_gamepad_button(button) && plug_in(input, gamepad))
        set_gamepad_button(input, gamepad, button, down);
}

void vela_input_inject_stick(vela_input *input, uint32_t gamepad, vela_gamepad_side side,
                             vela_vec2 tilt)
{
    if (is_side(side) && plug_in(input, gamepad))
        input->next.gamepads[gamepad].sticks[side] = tilt;
}

void vela_input_inject_trigger(vela_input *input, uint32_t gamepad, vela_gamepad_side side,
                               float pull)
{
    if (is_side(side) && plug_in(input, gamepad))
        input->next.gamepads[gamepad].triggers[side] = fminf(fmaxf(pull, 0), 1);
}

static void keep_held(uint8_t *states, size_t count)
{
    for (size_t i = 0; i < count; i++)
        states[i] &= HELD;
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

    input->gathering = !input->gathering;
    input->logs[input->gathering].count = input->logs[input->gathering].text_size = 0;
}
