/* The keyboard, the mouse and gamepads, as they stand for one frame.
 *
 * An app owns its input. Reading it is safe on any thread during a frame, systems included, and
 * cannot fail: a key or button that does not exist is never down. */
#ifndef VELA_INPUT_H
#define VELA_INPUT_H

#include <vela/math.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_GAMEPADS 8       /* Plugged in at once. */
#define VELA_MAX_INPUT_EVENTS 256 /* In one frame. More from the user wait for the next. */
#define VELA_MAX_INPUT_TEXT 4096  /* Bytes that those events hold, with their final zeros. */

/* The keyboard, mouse and gamepads, as of one frame or step. */
typedef struct vela_input vela_input;

/* Places on the keyboard, named as on a US layout, so that W, A, S and D form the same cross in
 * every country. The values are USB usage ids, which also serve for keys that have no name here. */
/* clang-format off */
typedef enum vela_key {
    VELA_KEY_A = 4, VELA_KEY_B, VELA_KEY_C, VELA_KEY_D, VELA_KEY_E, VELA_KEY_F, VELA_KEY_G,
    VELA_KEY_H, VELA_KEY_I, VELA_KEY_J, VELA_KEY_K, VELA_KEY_L, VELA_KEY_M, VELA_KEY_N, VELA_KEY_O,
    VELA_KEY_P, VELA_KEY_Q, VELA_KEY_R, VELA_KEY_S, VELA_KEY_T, VELA_KEY_U, VELA_KEY_V, VELA_KEY_W,
    VELA_KEY_X, VELA_KEY_Y, VELA_KEY_Z,

    VELA_KEY_1 = 30, VELA_KEY_2, VELA_KEY_3, VELA_KEY_4, VELA_KEY_5, VELA_KEY_6, VELA_KEY_7,
    VELA_KEY_8, VELA_KEY_9, VELA_KEY_0,

    VELA_KEY_ENTER = 40, VELA_KEY_ESCAPE, VELA_KEY_BACKSPACE, VELA_KEY_TAB, VELA_KEY_SPACE,
    VELA_KEY_MINUS, VELA_KEY_EQUALS, VELA_KEY_LEFT_BRACKET, VELA_KEY_RIGHT_BRACKET,
    VELA_KEY_BACKSLASH,

    VELA_KEY_SEMICOLON = 51, VELA_KEY_APOSTROPHE, VELA_KEY_GRAVE, VELA_KEY_COMMA, VELA_KEY_PERIOD,
    VELA_KEY_SLASH, VELA_KEY_CAPS_LOCK,

    VELA_KEY_F1 = 58, VELA_KEY_F2, VELA_KEY_F3, VELA_KEY_F4, VELA_KEY_F5, VELA_KEY_F6, VELA_KEY_F7,
    VELA_KEY_F8, VELA_KEY_F9, VELA_KEY_F10, VELA_KEY_F11, VELA_KEY_F12,

    VELA_KEY_PRINT_SCREEN = 70, VELA_KEY_SCROLL_LOCK, VELA_KEY_PAUSE, VELA_KEY_INSERT,
    VELA_KEY_HOME, VELA_KEY_PAGE_UP, VELA_KEY_DELETE, VELA_KEY_END, VELA_KEY_PAGE_DOWN,
    VELA_KEY_RIGHT, VELA_KEY_LEFT, VELA_KEY_DOWN, VELA_KEY_UP,

    VELA_KEY_NUM_LOCK = 83, VELA_KEY_PAD_DIVIDE, VELA_KEY_PAD_MULTIPLY, VELA_KEY_PAD_MINUS,
    VELA_KEY_PAD_PLUS, VELA_KEY_PAD_ENTER, VELA_KEY_PAD_1, VELA_KEY_PAD_2, VELA_KEY_PAD_3,
    VELA_KEY_PAD_4, VELA_KEY_PAD_5, VELA_KEY_PAD_6, VELA_KEY_PAD_7, VELA_KEY_PAD_8, VELA_KEY_PAD_9,
    VELA_KEY_PAD_0, VELA_KEY_PAD_PERIOD,

    VELA_KEY_LEFT_CONTROL = 224, VELA_KEY_LEFT_SHIFT, VELA_KEY_LEFT_ALT, VELA_KEY_LEFT_SUPER,
    VELA_KEY_RIGHT_CONTROL, VELA_KEY_RIGHT_SHIFT, VELA_KEY_RIGHT_ALT, VELA_KEY_RIGHT_SUPER,

    VELA_KEY_COUNT,
} vela_key;
/* clang-format on */

/* Back and forward are the buttons on the side. */
typedef enum vela_mouse_button {
    VELA_MOUSE_LEFT,
    VELA_MOUSE_MIDDLE,
    VELA_MOUSE_RIGHT,
    VELA_MOUSE_BACK,
    VELA_MOUSE_FORWARD,
    VELA_MOUSE_BUTTON_COUNT,
} vela_mouse_button;

/* Places on a gamepad. South is A on an Xbox's, and the cross on a PlayStation's. */
typedef enum vela_gamepad_button {
    VELA_GAMEPAD_SOUTH,
    VELA_GAMEPAD_EAST,
    VELA_GAMEPAD_WEST,
    VELA_GAMEPAD_NORTH,
    VELA_GAMEPAD_BACK,
    VELA_GAMEPAD_GUIDE,
    VELA_GAMEPAD_START,
    VELA_GAMEPAD_LEFT_STICK,
    VELA_GAMEPAD_RIGHT_STICK,
    VELA_GAMEPAD_LEFT_SHOULDER,
    VELA_GAMEPAD_RIGHT_SHOULDER,
    VELA_GAMEPAD_UP,
    VELA_GAMEPAD_DOWN,
    VELA_GAMEPAD_LEFT,
    VELA_GAMEPAD_RIGHT,
    VELA_GAMEPAD_BUTTON_COUNT,
} vela_gamepad_button;

/* Which stick or trigger. */
typedef enum vela_gamepad_side {
    VELA_SIDE_LEFT,
    VELA_SIDE_RIGHT,
    VELA_SIDE_COUNT,
} vela_gamepad_side;

/* "Pressed" and "released" mean since the last frame, so a quick tap is both, and is never lost.
 * A key's automatic repeat is neither. */
bool vela_key_held(const vela_input *input, vela_key key);
bool vela_key_pressed(const vela_input *input, vela_key key);
bool vela_key_released(const vela_input *input, vela_key key);
/* -1 or 1 while just one of the two keys is held, and otherwise 0. */
float vela_key_axis(const vela_input *input, vela_key negative, vela_key positive);

/* As for keys. */
bool vela_mouse_held(const vela_input *input, vela_mouse_button button);
bool vela_mouse_pressed(const vela_input *input, vela_mouse_button button);
bool vela_mouse_released(const vela_input *input, vela_mouse_button button);
/* In pixels of the picture, from its top left corner. */
vela_vec2 vela_mouse_position(const vela_input *input);
/* Pixels moved since the last frame. */
vela_vec2 vela_mouse_motion(const vela_input *input);
/* The part of that motion during which the button was down. */
vela_vec2 vela_mouse_drag(const vela_input *input, vela_mouse_button button);
/* Notches turned since the last frame: y is positive away from the user, and x to the right. */
vela_vec2 vela_mouse_wheel(const vela_input *input);

/* A gamepad takes the lowest free number from zero when it is plugged in, and keeps it until it is
 * pulled out, which releases its buttons. */
bool vela_gamepad_connected(const vela_input *input, uint32_t gamepad);
bool vela_gamepad_held(const vela_input *input, uint32_t gamepad, vela_gamepad_button button);
bool vela_gamepad_pressed(const vela_input *input, uint32_t gamepad, vela_gamepad_button button);
bool vela_gamepad_released(const vela_input *input, uint32_t gamepad, vela_gamepad_button button);
/* At most one long, with y positive towards the user. It is zero in the inner fifth of the stick's
 * reach, where worn sticks rest, and grows evenly from there. */
vela_vec2 vela_gamepad_stick(const vela_input *input, uint32_t gamepad, vela_gamepad_side side);
/* From zero to one. */
float vela_gamepad_trigger(const vela_input *input, uint32_t gamepad, vela_gamepad_side side);

/* Events, for what depends on order, such as editing text. */

typedef enum vela_input_event_kind {
    VELA_INPUT_KEY,
    VELA_INPUT_MOUSE_BUTTON,
    VELA_INPUT_GAMEPAD_BUTTON,
    VELA_INPUT_GAMEPAD,     /* Plugged in if `down`, else pulled out. */
    VELA_INPUT_TEXT,        /* Typed; it ends any composition. See vela_app_start_text_input. */
    VELA_INPUT_COMPOSITION, /* All that an input method holds so far, or "" if it gave up. */
} vela_input_event_kind;

/* Bits of an event's `modifiers`. */
enum {
    VELA_MODIFIER_CONTROL = 1 << 0,
    VELA_MODIFIER_SHIFT = 1 << 1,
    VELA_MODIFIER_ALT = 1 << 2,
    VELA_MODIFIER_SUPER = 1 << 3,
};

typedef struct vela_input_event {
    vela_input_event_kind kind;
    uint32_t code; /* The key or button. For a composition: the characters before its caret. */
    uint32_t gamepad;
    uint32_t modifiers; /* Those held at the time, */
    vela_vec2 position; /* and where the mouse was. */
    bool down, repeat;
    char letter;      /* For shortcuts: 'a' to 'z' if the user's layout has one on the key. */
    const char *text; /* UTF-8, and never NULL. */
} vela_input_event;

/* Since the last frame, oldest first. They and their text last for the frame. */
const vela_input_event *vela_input_events(const vela_input *input, uint32_t *count);

/* Act as the user would, for tests; the next frame sees it. The app's thread only. Past
 * VELA_MAX_INPUT_EVENTS, keys and buttons still change, but make no event. A replay ignores these.
 */

/* A key that is down already repeats. */
void vela_input_inject_key(vela_input *input, vela_key key, bool down);
void vela_input_inject_mouse_button(vela_input *input, vela_mouse_button button, bool down);
void vela_input_inject_motion(vela_input *input, vela_vec2 position, vela_vec2 motion);
void vela_input_inject_wheel(vela_input *input, vela_vec2 notches);
/* These two copy the text. False if the frame has no room for it. */
bool vela_input_inject_text(vela_input *input, const char *text);
bool vela_input_inject_composition(vela_input *input, const char *text, uint32_t caret);
/* The three after this one connect the gamepad too. Amounts are as the hardware gives them. */
void vela_input_inject_gamepad(vela_input *input, uint32_t gamepad, bool connected);
void vela_input_inject_gamepad_button(vela_input *input, uint32_t gamepad,
                                      vela_gamepad_button button, bool down);
void vela_input_inject_stick(vela_input *input, uint32_t gamepad, vela_gamepad_side side,
                             vela_vec2 tilt);
void vela_input_inject_trigger(vela_input *input, uint32_t gamepad, vela_gamepad_side side,
                               float pull);

VELA_END_DECLARATIONS

#endif
