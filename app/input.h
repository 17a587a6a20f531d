/* Events gather in one snapshot while the frame reads another. */
#ifndef VELA_APP_INPUT_H
#define VELA_APP_INPUT_H

#include <vela/input.h>

typedef struct vela_input_snapshot {
    uint8_t keys[VELA_KEY_COUNT], buttons[VELA_MOUSE_BUTTON_COUNT];
    vela_vec2 position, motion, wheel, drags[VELA_MOUSE_BUTTON_COUNT];
} vela_input_snapshot;

struct vela_input {
    vela_input_snapshot current, next;
};

/* Makes all that has happened since the last call what the readers see. */
void vela_input_advance(vela_input *input);

#endif
