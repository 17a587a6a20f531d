/* The keyboard, the mouse and gamepads. Without an app nothing is ever down. */
#include "script/bindings/bindings.h"

#define INPUT (call->scripts->desc.app ? vela_app_input(call->scripts->desc.app) : NULL)
#define WHOLE(position) script_whole(ARGUMENT(position, number))

static double bits(bool held, bool pressed, bool released)
{
    return held | pressed << 1 | released << 2;
}

static vela_vec4 pair(vela_vec2 first, vela_vec2 second)
{
    return (vela_vec4){first.x, first.y, second.x, second.y};
}

BINDING(key)
{
    const vela_input *input = INPUT;
    if (input)
        call->result.number =
            bits(vela_key_held(input, WHOLE(0)), vela_key_pressed(input, WHOLE(0)),
                 vela_key_released(input, WHOLE(0)));
    return true;
}

BINDING(mouse_button)
{
    const vela_input *input = INPUT;
    if (input)
        call->result.number =
            bits(vela_mouse_held(input, WHOLE(0)), vela_mouse_pressed(input, WHOLE(0)),
                 vela_mouse_released(input, WHOLE(0)));
    return true;
}

/* The position, then the motion. */
BINDING(mouse)
{
    if (INPUT)
        call->result.vec4 = pair(vela_mouse_position(INPUT), vela_mouse_motion(INPUT));
    return true;
}

BINDING(wheel)
{
    if (INPUT)
        call->result.vec4 = pair(vela_mouse_wheel(INPUT), (vela_vec2){0});
    return true;
}

BINDING(gamepad_connected)
{
    call->result.boolean = INPUT && vela_gamepad_connected(INPUT, WHOLE(0));
    return true;
}

BINDING(gamepad_button)
{
    const vela_input *input = INPUT;
    if (input)
        call->result.number = bits(vela_gamepad_held(input, WHOLE(0), WHOLE(1)),
                                   vela_gamepad_pressed(input, WHOLE(0), WHOLE(1)),
                                   vela_gamepad_released(input, WHOLE(0), WHOLE(1)));
    return true;
}

/* The stick, then the trigger. */
BINDING(gamepad_side)
{
    if (INPUT)
        call->result.vec4 = pair(vela_gamepad_stick(INPUT, WHOLE(0), WHOLE(1)),
                                 (vela_vec2){vela_gamepad_trigger(INPUT, WHOLE(0), WHOLE(1))});
    return true;
}

static const vela_script_function FUNCTIONS[] = {
    {"key(number): number", key, VELA_CALL_IN_PLACE},
    {"mouseButton(number): number", mouse_button, VELA_CALL_IN_PLACE},
    {"mouse(): vec4", mouse, VELA_CALL_IN_PLACE},
    {"wheel(): vec4", wheel, VELA_CALL_IN_PLACE},
    {"gamepadConnected(number): boolean", gamepad_connected, VELA_CALL_IN_PLACE},
    {"gamepadButton(number, number): number", gamepad_button, VELA_CALL_IN_PLACE},
    {"gamepadSide(number, number): vec4", gamepad_side, VELA_CALL_IN_PLACE},
};

const vela_script_module vela_input_bindings = MODULE("vela/input", FUNCTIONS);
