/* Sounds as assets: WAV, Ogg, FLAC and MP3 files, or samples of your own. sound.h plays them.
 * Threads and stale handles are as in assets.h. */
#ifndef VELA_SOUND_ASSET_H
#define VELA_SOUND_ASSET_H

#include <vela/asset_type.h>

VELA_BEGIN_DECLARATIONS

#define VELA_SOUND_TYPE "sound"      /* The name of the asset type. */
#define VELA_MAX_SAMPLE_RATE 192000u /* Hertz. */

/* It has either samples, or a file that is decoded as it plays. */
typedef struct vela_sound {
    const int16_t *samples; /* `frame_count` times `channel_count`, left first. */
    uint32_t frame_count;
    uint32_t channel_count; /* One, the default, or two. */
    uint32_t sample_rate;   /* Frames a second. Default: 48,000. */
    uint32_t stream_size;
    const uint8_t *stream; /* Only from an importer. */
} vela_sound;

/* Checks and copies the samples, and gives the caller a reference. Fails if there are none. */
vela_asset vela_sound_create(vela_assets *assets, const vela_sound *sound, vela_error *error);
/* NULL unless the asset is a loaded sound. */
const vela_sound *vela_asset_sound(const vela_assets *assets, vela_asset asset);
/* In seconds. Zero for NULL. */
double vela_sound_duration(const vela_sound *sound);

/* Lets the assets read sounds from packs. Apps and the default importers do it for you, and it may
 * be called again. Fails as vela_asset_type_register does. */
vela_asset_type vela_sound_type_register(vela_assets *assets, vela_error *error);

VELA_END_DECLARATIONS

#endif
