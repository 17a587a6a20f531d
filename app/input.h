/* Events gather in one snapshot while the frame reads another. */
#ifndef VELA_APP_INPUT_H
#define VELA_APP_INPUT_H

#include <vela/input.h>

typedef struct vela_gamepad_state {
    uint8_t connection, buttons[VELA_GAMEPAD_BUTTON_COUNT];
    vela_vec2 sticks[VELA_SIDE_COUNT];
    float triggers[VELA_SIDE_COUNT];
} vela_gamepad_state;

typedef struct vela_input_snapshot {
    uint8_t keys[VELA_KEY_COUNT], buttons[VELA_MOUSE_BUTTON_COUNT];
    vela_vec2 position, motion, wheel, drags[VELA_MOUSE_BUTTON_COUNT];
    vela_gamepad_state gamepads[VELA_MAX_GAMEPADS];
} vela_input_snapshot;

typedef struct vela_input_log {
    vela_input_event events[VELA_MAX_INPUT_EVENTS];
    char text[VELA_MAX_INPUT_TEXT];
    uint32_t count, text_size;
} vela_input_log;

struct vela_input {
    vela_input_snapshot current, next;
    vela_input_log logs[2]; /* They take turns, as they are too large to copy each frame. */
    bool gathering;         /* The index of the next frame's. */
};

/* vela_input_inject_key, for a keyboard whose layout is known. */
void vela_input_take_key(vela_input *input, vela_key key, bool down, char letter);
/* Whether the next frame's events are so many that the rest should wait. */
bool vela_input_is_crowded(const vela_input *input);

/* Makes all that has happened since the last call what the readers see. */
void vela_input_advance(vela_input *input);

#endif
