/* Turns the voices that are heard into stereo samples, on the device's thread.
 *
 * SDL2_mixer's own channels have no pitch, and their volume and panning move in audible steps. The
 * mixer plays copies of the sounds, as a reload may free the originals at any time. */
#ifndef VELA_APP_SOUND_MIXER_H
#define VELA_APP_SOUND_MIXER_H

#include "app/sound/resample.h"

typedef struct vela_mixer vela_mixer;

/* How a voice should sound just now. */
typedef struct vela_cue {
    vela_voice voice;
    vela_asset asset;
    uint64_t revision;
    const vela_sound *sound;
    double time; /* Where to begin, if it is not being heard already. */
    float pitch, gains[2];
    bool loop, paused;
    bool is_last; /* The voice has run out. The device lags, so let it finish. */
} vela_cue;

vela_mixer *vela_mixer_create(const vela_allocator *allocator, vela_error *error);
void vela_mixer_destroy(vela_mixer *mixer);

/* Up to VELA_HEARD_VOICES cues. Whatever has none fades out. Fails if memory is short. */
bool vela_mixer_set_cues(vela_mixer *mixer, const vela_assets *assets, const vela_cue *cues,
                         uint32_t count, vela_error *error);
/* Writes the next frames, left first. One other thread may call it at any time. */
void vela_mixer_render(vela_mixer *mixer, float *samples, size_t frame_count);

#endif
