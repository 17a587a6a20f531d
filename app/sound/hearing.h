/* What reaches the listener: how loud each voice is in each ear, and which are worth mixing. */
#ifndef VELA_APP_SOUND_HEARING_H
#define VELA_APP_SOUND_HEARING_H

#include "app/sound/sound.h"

typedef struct vela_hearing {
    vela_vec3 position, right;
    uint32_t count;
    vela_cue cues[VELA_HEARD_VOICES]; /* The most important first. */
    struct vela_rank {
        int32_t priority;
        float loudness;
    } ranks[VELA_HEARD_VOICES];
} vela_hearing;

/* Finds the listener. Fails if memory is short. */
bool vela_hearing_begin(vela_hearing *hearing, vela_app *app, vela_error *error);
/* Takes a cue with the voice's own volume in both ears, and places it. */
void vela_hearing_offer(vela_hearing *hearing, const vela_voice_state *voice, vela_cue cue);

#endif
