#include "app/input/key_names.h"

/* clang-format off */
static const char *const NAMES[VELA_KEY_COUNT] = {
    [VELA_KEY_A] = "A", "B", "C", "D", "E", "F", "G", "H", "I", "J", "K", "L", "M", "N", "O", "P",
    "Q", "R", "S", "T", "U", "V", "W", "X", "Y", "Z",
    [VELA_KEY_1] = "1", "2", "3", "4", "5", "6", "7", "8", "9", "0",
    [VELA_KEY_ENTER] = "Enter", "Escape", "Backspace", "Tab", "Space", "Minus", "Equals",
    "Left Bracket", "Right Bracket", "Backslash",
    [VELA_KEY_SEMICOLON] = "Semicolon", "Apostrophe", "Grave", "Comma", "Period", "Slash",
    "Caps Lock",
    [VELA_KEY_F1] = "F1", "F2", "F3", "F4", "F5", "F6", "F7", "F8", "F9", "F10", "F11", "F12",
    [VELA_KEY_PRINT_SCREEN] = "Print Screen", "Scroll Lock", "Pause", "Insert", "Home", "Page Up",
    "Delete", "End", "Page Down", "Right", "Left", "Down", "Up",
    [VELA_KEY_NUM_LOCK] = "Num Lock", "Pad Divide", "Pad Multiply", "Pad Minus", "Pad Plus",
    "Pad Enter", "Pad 1", "Pad 2", "Pad 3", "Pad 4", "Pad 5", "Pad 6", "Pad 7", "Pad 8", "Pad 9",
    "Pad 0", "Pad Period",
    [VELA_KEY_LEFT_CONTROL] = "Left Control", "Left Shift", "Left Alt", "Left Super",
    "Right Control", "Right Shift", "Right Alt", "Right Super",
};
/* clang-format on */

const char *vela_name_key(vela_key key)
{
    return (unsigned)key < VELA_KEY_COUNT ? NAMES[key] : NULL;
}
