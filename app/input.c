#include "app/input.h"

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

static void set_state(uint8_t *state, bool down)
{
    if (down != (bool)(*state & HELD))
        *state = (*state ^ HELD) | (down ? PRESSED : RELEASED);
}

static void accumulate(vela_vec2 *total, vela_vec2 step)
{
    total->x += step.x;
    total->y += step.y;
}

void vela_input_inject_key(vela_input *input, vela_key key, bool down)
{
    if (is_key(key))
        set_state(&input->next.keys[key], down);
}

void vela_input_inject_button(vela_input *input, vela_mouse_button button, bool down)
{
    if (is_button(button))
        set_state(&input->next.buttons[button], down);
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

void vela_input_advance(vela_input *input)
{
    input->current = input->next;
    input->next = (vela_input_snapshot){.position = input->current.position};
    for (int key = 0; key < VELA_KEY_COUNT; key++)
        input->next.keys[key] = input->current.keys[key] & HELD;
    for (int button = 0; button < VELA_MOUSE_BUTTON_COUNT; button++)
        input->next.buttons[button] = input->current.buttons[button] & HELD;
}
