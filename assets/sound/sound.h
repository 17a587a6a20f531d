#ifndef VELA_ASSETS_SOUND_SOUND_H
#define VELA_ASSETS_SOUND_SOUND_H

#include <vela/sound_asset.h>

/* Twelve hours at 48 kHz. It leaves room for a place in the sound as 32.32 bits. */
#define VELA_MAX_SOUND_FRAMES (1u << 31)

bool vela_sound_check_format(uint64_t frames, uint32_t channels, uint32_t rate, vela_error *error);

static inline const void *vela_sound_bytes(const vela_sound *sound)
{
    return sound->stream ? (const void *)sound->stream : sound->samples;
}

static inline size_t vela_sound_size(const vela_sound *sound)
{
    return sound->stream ? sound->stream_size
                         : (size_t)sound->frame_count * sound->channel_count * sizeof(int16_t);
}

#endif
