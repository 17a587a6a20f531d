/* What a frame reads of the keyboard, the mouse and gamepads. */
#include <math.h>

#include "app/input/input.h"

#define DEAD_ZONE 0.2f

static unsigned key_state(const vela_input *input, vela_key key)
{
    return vela_is_key(key) ? input->current.keys[key] : 0;
}

static unsigned button_state(const vela_input *input, vela_mouse_button button)
{
    return vela_is_mouse_button(button) ? input->current.buttons[button] : 0;
}

bool vela_key_held(const vela_input *input, vela_key key)
{
    return key_state(input, key) & VELA_HELD;
}

bool vela_key_pressed(const vela_input *input, vela_key key)
{
    return key_state(input, key) & VELA_PRESSED;
}

bool vela_key_released(const vela_input *input, vela_key key)
{
    return key_state(input, key) & VELA_RELEASED;
}

float vela_key_axis(const vela_input *input, vela_key negative, vela_key positive)
{
    return (float)vela_key_held(input, positive) - (float)vela_key_held(input, negative);
}

bool vela_mouse_held(const vela_input *input, vela_mouse_button button)
{
    return button_state(input, button) & VELA_HELD;
}

bool vela_mouse_pressed(const vela_input *input, vela_mouse_button button)
{
    return button_state(input, button) & VELA_PRESSED;
}

bool vela_mouse_released(const vela_input *input, vela_mouse_button button)
{
    return button_state(input, button) & VELA_RELEASED;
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
    return vela_is_mouse_button(button) ? input->current.drags[button] : (vela_vec2){0};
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
    return vela_is_gamepad_button(button) ? gamepad_state(input, gamepad)->buttons[button] : 0;
}

bool vela_gamepad_connected(const vela_input *input, uint32_t gamepad)
{
    return gamepad_state(input, gamepad)->connection & VELA_HELD;
}

bool vela_gamepad_held(const vela_input *input, uint32_t gamepad, vela_gamepad_button button)
{
    return gamepad_button_state(input, gamepad, button) & VELA_HELD;
}

bool vela_gamepad_pressed(const vela_input *input, uint32_t gamepad, vela_gamepad_button button)
{
    return gamepad_button_state(input, gamepad, button) & VELA_PRESSED;
}

bool vela_gamepad_released(const vela_input *input, uint32_t gamepad, vela_gamepad_button button)
{
    return gamepad_button_state(input, gamepad, button) & VELA_RELEASED;
}

vela_vec2 vela_gamepad_stick(const vela_input *input, uint32_t gamepad, vela_gamepad_side side)
{
    vela_vec2 tilt =
        vela_is_gamepad_side(side) ? gamepad_state(input, gamepad)->sticks[side] : (vela_vec2){0};
    float length = hypotf(tilt.x, tilt.y);
    if (!isfinite(length) || length <= DEAD_ZONE)
        return (vela_vec2){0};
    float scale = (fminf(length, 1) - DEAD_ZONE) / (1 - DEAD_ZONE) / length;
    return (vela_vec2){tilt.x * scale, tilt.y * scale};
}

float vela_gamepad_trigger(const vela_input *input, uint32_t gamepad, vela_gamepad_side side)
{
    return vela_is_gamepad_side(side) ? gamepad_state(input, gamepad)->triggers[side] : 0;
}

const vela_input_event *vela_input_events(const vela_input *input, uint32_t *count)
{
    const vela_input_log *log = &input->logs[!input->gathering];
    *count = log->count;
    return log->events;
}
