/* An app's share of SDL2_mixer, which is the process's: one of its channels, through which a mixer
 * plays, and a turn at its one stream of music. */
#ifndef VELA_APP_SOUND_DEVICE_H
#define VELA_APP_SOUND_DEVICE_H

#include "app/sound/mixer.h"

typedef struct vela_audio_device vela_audio_device;

/* The mixer must outlast it. */
vela_audio_device *vela_audio_device_open(const vela_allocator *allocator, vela_mixer *mixer,
                                          vela_error *error);
void vela_audio_device_close(vela_audio_device *device);

/* Makes the stream follow a cue, or with NULL stops it. A file that cannot be played fails once. */
bool vela_audio_device_stream(vela_audio_device *device, const vela_cue *cue, vela_error *error);

#endif
