/* Events gather in one snapshot while the frame reads another. */
#ifndef VELA_APP_INPUT_H
#define VELA_APP_INPUT_H

#include <vela/action.h>

#define VELA_LARGEST_INPUT 1e9f /* Of a position or an amount. */

/* How a key or a button stands. */
enum {
    VELA_HELD = 1 << 0,
    VELA_PRESSED = 1 << 1,
    VELA_RELEASED = 1 << 2,
};

typedef struct vela_action_state {
    vela_vec2 tilt, travel; /* From controls that have a position, and from those that move. */
    uint8_t button;
} vela_action_state;

typedef struct vela_gamepad_state {
    uint8_t connection, buttons[VELA_GAMEPAD_BUTTON_COUNT];
    vela_vec2 sticks[VELA_SIDE_COUNT];
    float triggers[VELA_SIDE_COUNT];
} vela_gamepad_state;

typedef struct vela_input_snapshot {
    uint8_t keys[VELA_KEY_COUNT], buttons[VELA_MOUSE_BUTTON_COUNT];
    vela_vec2 position, motion, wheel, drags[VELA_MOUSE_BUTTON_COUNT];
    vela_gamepad_state gamepads[VELA_MAX_GAMEPADS];
    vela_action_state actions[VELA_MAX_ACTIONS];
} vela_input_snapshot;

typedef struct vela_input_log {
    vela_input_event events[VELA_MAX_INPUT_EVENTS];
    char text[VELA_MAX_INPUT_TEXT];
    uint32_t count, text_size;
} vela_input_log;

typedef enum vela_change_kind {
    VELA_CHANGE_KEY,
    VELA_CHANGE_MOUSE_BUTTON,
    VELA_CHANGE_GAMEPAD_BUTTON,
    VELA_CHANGE_GAMEPAD,
    VELA_CHANGE_MOTION,
    VELA_CHANGE_WHEEL,
    VELA_CHANGE_STICK,
    VELA_CHANGE_TRIGGER,
    VELA_CHANGE_TEXT,
    VELA_CHANGE_COMPOSITION,
} vela_change_kind;

/* One call of a vela_input_inject_ function. All input comes this way, so it can be recorded. */
typedef struct vela_input_change {
    vela_change_kind kind;
    uint32_t code; /* The key, button, side or caret. */
    uint32_t gamepad;
    bool down;
    char letter;
    vela_vec2 position, amount;
    const char *text;
} vela_input_change;

struct vela_input {
    vela_input_snapshot current, next;
    vela_input_log logs[2]; /* They take turns, as they are too large to copy each frame. */
    bool gathering;         /* The index of the next frame's. */
    float seconds;          /* That `current` gathered for. */
    struct vela_actions *actions;
    bool is_deaf; /* To all but vela_input_apply, while a replay plays. */
    void (*observer)(void *user, const vela_input_change *change); /* Of those that take effect. */
    void *observer_user;
};

static inline bool vela_is_key(vela_key key)
{
    return (unsigned)key < VELA_KEY_COUNT;
}

static inline bool vela_is_mouse_button(vela_mouse_button button)
{
    return (unsigned)button < VELA_MOUSE_BUTTON_COUNT;
}

static inline bool vela_is_gamepad_button(vela_gamepad_button button)
{
    return (unsigned)button < VELA_GAMEPAD_BUTTON_COUNT;
}

static inline bool vela_is_gamepad_side(vela_gamepad_side side)
{
    return (unsigned)side < VELA_SIDE_COUNT;
}

/* The letter that a US layout has on a key, or zero. */
static inline char vela_usual_letter(vela_key key)
{
    return (char)(key >= VELA_KEY_A && key <= VELA_KEY_Z ? 'a' + key - VELA_KEY_A : 0);
}

/* Returns whether it had any effect. Its code and gamepad must be in range. */
bool vela_input_apply(vela_input *input, const vela_input_change *change);
/* vela_input_inject_key, for a keyboard whose layout is known. */
void vela_input_take_key(vela_input *input, vela_key key, bool down, char letter);
/* Whether the next frame's events are so many that the rest should wait. */
bool vela_input_is_crowded(const vela_input *input);

/* Makes all that has happened since the last call what the readers see. */
void vela_input_advance(vela_input *input);
/* Makes what the readers of `from` see happen to `to`, which advances at a pace of its own. */
void vela_input_forward(vela_input *to, const vela_input *from);

#endif
