/* A control is one thing that an action can be bound to: a key, a button, or a way to move. */
#ifndef VELA_APP_ACTIONS_CONTROLS_H
#define VELA_APP_ACTIONS_CONTROLS_H

#include <vela/input.h>

/* Each range has its own order: that of its enum in input.h, and up, left, down, right for ways. */
enum {
    VELA_WAYS = 4,
    VELA_CONTROL_NONE = 0, /* Keys follow, as themselves. */
    VELA_CONTROL_MOUSE_BUTTONS = VELA_KEY_COUNT,
    VELA_CONTROL_WHEEL_WAYS = VELA_CONTROL_MOUSE_BUTTONS + VELA_MOUSE_BUTTON_COUNT,
    VELA_CONTROL_MOUSE_WAYS = VELA_CONTROL_WHEEL_WAYS + VELA_WAYS,
    VELA_CONTROL_MOUSE = VELA_CONTROL_MOUSE_WAYS + VELA_WAYS,
    VELA_CONTROL_GAMEPAD_BUTTONS,
    VELA_CONTROL_TRIGGERS = VELA_CONTROL_GAMEPAD_BUTTONS + VELA_GAMEPAD_BUTTON_COUNT,
    VELA_CONTROL_STICK_WAYS = VELA_CONTROL_TRIGGERS + VELA_SIDE_COUNT,
    VELA_CONTROL_STICKS = VELA_CONTROL_STICK_WAYS + VELA_SIDE_COUNT * VELA_WAYS,
    VELA_CONTROL_COUNT = VELA_CONTROL_STICKS + VELA_SIDE_COUNT,
};

typedef uint16_t vela_control;

typedef struct vela_control_name {
    char text[24];
} vela_control_name;

/* As in files, which is the same in every country. */
vela_control_name vela_name_control(vela_control control);
/* The same, but a key that types something is named as on the user's layout. */
vela_control_name vela_label_control(vela_control control);
/* Ignores case and spaces. VELA_CONTROL_NONE if there is none. */
vela_control vela_find_control(const char *name, size_t length);

static inline bool vela_control_is_planar(vela_control control)
{
    return control == VELA_CONTROL_MOUSE || control >= VELA_CONTROL_STICKS;
}

static inline bool vela_control_is_on_gamepad(vela_control control)
{
    return control >= VELA_CONTROL_GAMEPAD_BUTTONS;
}

typedef struct vela_reading {
    vela_vec2 amount;       /* Only a planar control has a y. */
    bool is_travel;         /* The amount is a distance since the last frame, not a position. */
    bool pressed, released; /* Since the last frame, if it is one that clicks. */
} vela_reading;

vela_vec2 vela_way_direction(uint32_t way);
/* Of VELA_ANY_GAMEPAD, it reads the one that is pushed furthest. */
vela_reading vela_read_control(const vela_input *input, vela_control control, uint32_t gamepad);

#endif
