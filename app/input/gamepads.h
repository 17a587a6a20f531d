/* Feeds an input from SDL's game controllers, as they come and go. */
#ifndef VELA_APP_GAMEPADS_H
#define VELA_APP_GAMEPADS_H

#include <vela/log.h>

#include "app/input/input.h"

/* It starts zeroed, and must not move while open. */
typedef struct vela_gamepads {
    vela_input *input; /* NULL while closed. */
    void *controllers[VELA_MAX_GAMEPADS];
    bool devices_changed;
} vela_gamepads;

/* A game can be played without them, so a failure is only logged. */
void vela_gamepads_open(vela_gamepads *gamepads, vela_input *input, const vela_logger *logger);
void vela_gamepads_close(vela_gamepads *gamepads);
/* Call it after SDL's events have been pumped. */
void vela_gamepads_poll(vela_gamepads *gamepads);
/* As vela_app_rumble. */
void vela_gamepads_rumble(vela_gamepads *gamepads, uint32_t gamepad, float low, float high,
                          float seconds);

#endif
