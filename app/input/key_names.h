#ifndef VELA_APP_INPUT_KEY_NAMES_H
#define VELA_APP_INPUT_KEY_NAMES_H

#include <vela/input.h>

/* Its constant in words: "Left Bracket" for VELA_KEY_LEFT_BRACKET. NULL if it has none. Saved
 * bindings and trigger graphs hold these names, so they must not change. */
const char *vela_name_key(vela_key key);

#endif
