/* What lies over the world: hearts, embers, the way to each beacon, and messages. */
#ifndef HUD_H
#define HUD_H

#include <vela/vela.h>

typedef struct game game;

typedef struct hud {
    vela_asset heart, lost_heart, ember, beacon;
    char message[256];
    float message_seconds; /* Left to show it. */
} hud;

bool hud_create(game *g, vela_error *error);
void hud_draw(game *g, const vela_frame *frame);
/* Shows a line for a few seconds. */
void hud_say(game *g, const char *format, ...) VELA_PRINTF(2, 3);

#endif
