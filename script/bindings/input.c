/* The keyboard, the mouse, gamepads and actions. Without an app nothing is ever down. */
#include "script/bindings/bindings.h"

#define INPUT (APP ? input_of(call->scripts) : NULL)
#define ACTIONS vela_app_input(APP) /* Their bindings are the same in steps. */
#define NAME ARGUMENT(0, text)
#define WHOLE(position) script_whole(ARGUMENT(position, number))

static const vela_input *input_of(const vela_scripts *scripts)
{
    vela_app *app = scripts->desc.app;
    return scripts->is_stepping ? vela_app_fixed_input(app) : vela_app_input(app);
}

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
    if (!INPUT)
        return true;
    vela_rect area = vela_renderer_canvas_area(call->scripts->renderer);
    vela_vec2 at = vela_mouse_position(INPUT);
    call->result.vec4 = pair((vela_vec2){at.x - area.x, at.y - area.y}, vela_mouse_motion(INPUT));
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

BINDING(add_action)
{
    return !APP || vela_action_add(ACTIONS, NAME, ARGUMENT(1, text), error);
}

/* The vector, then the bits. */
BINDING(action)
{
    const vela_input *input = INPUT;
    if (input)
        call->result.vec4 = pair(
            vela_action_vector(input, NAME),
            (vela_vec2){(float)bits(vela_action_held(input, NAME), vela_action_pressed(input, NAME),
                                    vela_action_released(input, NAME))});
    return true;
}

BINDING(bind_action)
{
    return vela_binding_needs_app(call, error) &&
           vela_action_bind(ACTIONS, NAME, ARGUMENT(1, text), error);
}

BINDING(action_bindings)
{
    return vela_binding_needs_app(call, error) &&
           vela_binding_return_text(call, vela_action_bindings(ACTIONS, NAME).text, error);
}

BINDING(action_prompt)
{
    return vela_binding_needs_app(call, error) &&
           vela_binding_return_text(call, vela_action_prompt(ACTIONS, NAME).text, error);
}

BINDING(listen_for)
{
    return vela_binding_needs_app(call, error) &&
           vela_action_listen(ACTIONS, NAME, WHOLE(1), error);
}

BINDING(is_listening)
{
    call->result.boolean = APP && vela_actions_are_listening(ACTIONS);
    return true;
}

BINDING(save_bindings)
{
    const char *file =
        vela_binding_needs_app(call, error) ? vela_app_save_path(APP, NAME, error) : NULL;
    return file && vela_actions_save(ACTIONS, file, error);
}

BINDING(load_bindings)
{
    const char *file =
        vela_binding_needs_app(call, error) ? vela_app_save_path(APP, NAME, error) : NULL;
    return file && vela_actions_load(ACTIONS, file, error);
}

BINDING(capture_mouse)
{
    call->scripts->mouse_captured = (script_wish){true, ARGUMENT(0, boolean)};
    return true;
}

BINDING(rumble)
{
    vela_vec3 how = ARGUMENT(1, vec3);
    if (APP)
        vela_app_rumble(APP, WHOLE(0), how.x, how.y, how.z);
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
    {"addAction(text, text)", add_action},
    {"action(text): vec4", action, VELA_CALL_IN_PLACE},
    {"bind(text, text)", bind_action},
    {"bindings(text): text", action_bindings},
    {"prompt(text): text", action_prompt},
    {"listen(text, number)", listen_for},
    {"listening(): boolean", is_listening, VELA_CALL_IN_PLACE},
    {"saveBindings(text)", save_bindings},
    {"loadBindings(text)", load_bindings},
    {"captureMouse(boolean)", capture_mouse},
    {"rumble(number, vec3)", rumble},
};

const vela_script_module vela_input_bindings = MODULE("vela/input", FUNCTIONS);
