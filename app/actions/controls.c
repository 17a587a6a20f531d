#include "app/actions/controls.h"

#include <SDL.h>
#include <stdio.h>

#include "app/input/key_names.h"
#include "base/memory.h"

/* The travel in a second that is as fast as a stick at full tilt. */
#define MOUSE_PIXELS 1000.0f
#define WHEEL_NOTCHES 10.0f

/* clang-format off */
static const char *const NAMES[VELA_CONTROL_COUNT] = {
    [VELA_CONTROL_MOUSE_BUTTONS] = "Mouse Left", "Mouse Middle", "Mouse Right", "Mouse Back",
    "Mouse Forward",
    [VELA_CONTROL_WHEEL_WAYS] = "Wheel Up", "Wheel Left", "Wheel Down", "Wheel Right",
    [VELA_CONTROL_MOUSE_WAYS] = "Mouse Motion Up", "Mouse Motion Left", "Mouse Motion Down",
    "Mouse Motion Right",
    [VELA_CONTROL_MOUSE] = "Mouse",

    [VELA_CONTROL_GAMEPAD_BUTTONS] = "Gamepad South", "Gamepad East", "Gamepad West",
    "Gamepad North", "Gamepad Back", "Gamepad Guide", "Gamepad Start", "Left Stick Click",
    "Right Stick Click", "Left Shoulder", "Right Shoulder", "Gamepad Up", "Gamepad Down",
    "Gamepad Left", "Gamepad Right",
    [VELA_CONTROL_TRIGGERS] = "Left Trigger", "Right Trigger",
    [VELA_CONTROL_STICK_WAYS] = "Left Stick Up", "Left Stick Left", "Left Stick Down",
    "Left Stick Right", "Right Stick Up", "Right Stick Left", "Right Stick Down",
    "Right Stick Right",
    [VELA_CONTROL_STICKS] = "Left Stick", "Right Stick",
};
/* clang-format on */

static const char *known_name(vela_control control)
{
    return control < VELA_KEY_COUNT ? vela_name_key(control) : NAMES[control];
}

vela_control_name vela_name_control(vela_control control)
{
    vela_control_name name;
    if (known_name(control))
        SDL_strlcpy(name.text, known_name(control), sizeof name.text);
    else
        snprintf(name.text, sizeof name.text, "Key %u", control);
    return name;
}

vela_control_name vela_label_control(vela_control control)
{
    vela_control_name name = vela_name_control(control);
    SDL_Keycode symbol = control < VELA_KEY_COUNT ? SDL_GetKeyFromScancode(control) : 0;
    if (symbol > SDLK_SPACE && symbol != SDLK_DELETE && !(symbol & SDLK_SCANCODE_MASK))
        SDL_strlcpy(name.text, SDL_GetKeyName(symbol), sizeof name.text);
    return name;
}

static bool is_named(const char *known, const char *name, const char *end)
{
    for (;; known++, name++) {
        while (name < end && (*name == ' ' || *name == '\t'))
            name++;
        known += *known == ' ';
        if (name == end || !*known)
            return name == end && !*known;
        if ((*known >= 'A' ? *name | 32 : *name) != (*known | 32))
            return false;
    }
}

vela_control vela_find_control(const char *name, size_t length)
{
    for (uint32_t control = 1; control < VELA_CONTROL_COUNT; control++)
        if (is_named(vela_name_control(control).text, name, name + length))
            return control;
    return VELA_CONTROL_NONE;
}

vela_vec2 vela_way_direction(uint32_t way)
{
    static const vela_vec2 directions[VELA_WAYS] = {{0, -1}, {-1, 0}, {0, 1}, {1, 0}};
    return directions[way];
}

static vela_vec2 along(vela_vec2 amount, uint32_t way)
{
    vela_vec2 direction = vela_way_direction(way);
    float length = amount.x * direction.x + amount.y * direction.y;
    return (vela_vec2){length > 0 ? length : 0};
}

static vela_reading read_gamepad(const vela_input *input, vela_control control, uint32_t gamepad)
{
    if (control >= VELA_CONTROL_STICKS)
        return (vela_reading){vela_gamepad_stick(input, gamepad, control - VELA_CONTROL_STICKS)};
    if (control >= VELA_CONTROL_STICK_WAYS) {
        uint32_t way = control - VELA_CONTROL_STICK_WAYS;
        return (vela_reading){
            along(vela_gamepad_stick(input, gamepad, way / VELA_WAYS), way % VELA_WAYS)};
    }
    if (control >= VELA_CONTROL_TRIGGERS)
        return (vela_reading){
            {vela_gamepad_trigger(input, gamepad, control - VELA_CONTROL_TRIGGERS)}};
    vela_gamepad_button button = control - VELA_CONTROL_GAMEPAD_BUTTONS;
    return (vela_reading){{vela_gamepad_held(input, gamepad, button)},
                          .pressed = vela_gamepad_pressed(input, gamepad, button),
                          vela_gamepad_released(input, gamepad, button)};
}

static vela_reading read_gamepads(const vela_input *input, vela_control control, uint32_t wanted)
{
    vela_reading most = {0};
    bool held_throughout = false;
    for (uint32_t gamepad = 0; gamepad < VELA_MAX_GAMEPADS; gamepad++) {
        if ((wanted < VELA_MAX_GAMEPADS && gamepad != wanted) ||
            !vela_gamepad_connected(input, gamepad))
            continue;
        vela_reading one = read_gamepad(input, control, gamepad);
        most.pressed |= one.pressed;
        most.released |= one.released;
        held_throughout |= one.amount.x > 0 && !one.pressed;
        if (one.amount.x * one.amount.x + one.amount.y * one.amount.y >
            most.amount.x * most.amount.x + most.amount.y * most.amount.y)
            most.amount = one.amount;
    }
    most.pressed &= !held_throughout;
    return most;
}

vela_reading vela_read_control(const vela_input *input, vela_control control, uint32_t gamepad)
{
    if (vela_control_is_on_gamepad(control))
        return read_gamepads(input, control, gamepad);
    if (control >= VELA_CONTROL_MOUSE_WAYS) {
        vela_vec2 pixels = vela_mouse_motion(input);
        vela_vec2 travel = {pixels.x / MOUSE_PIXELS, pixels.y / MOUSE_PIXELS};
        if (control != VELA_CONTROL_MOUSE)
            travel = along(travel, control - VELA_CONTROL_MOUSE_WAYS);
        return (vela_reading){travel, true};
    }
    if (control >= VELA_CONTROL_WHEEL_WAYS) {
        vela_vec2 notches = vela_mouse_wheel(input);
        vela_vec2 travel = along((vela_vec2){notches.x / WHEEL_NOTCHES, -notches.y / WHEEL_NOTCHES},
                                 control - VELA_CONTROL_WHEEL_WAYS);
        return (vela_reading){travel, true, travel.x > 0};
    }
    if (control >= VELA_CONTROL_MOUSE_BUTTONS) {
        vela_mouse_button button = control - VELA_CONTROL_MOUSE_BUTTONS;
        return (vela_reading){{vela_mouse_held(input, button)},
                              .pressed = vela_mouse_pressed(input, button),
                              vela_mouse_released(input, button)};
    }
    return (vela_reading){{vela_key_held(input, control)},
                          .pressed = vela_key_pressed(input, control),
                          vela_key_released(input, control)};
}
