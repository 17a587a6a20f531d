/* An app's sound. Voices are the truth, and keep the frames' time; the mixer and the stream are
 * told each frame which of them are heard, and are never asked anything. */
#ifndef VELA_APP_SOUND_SOUND_H
#define VELA_APP_SOUND_SOUND_H

#include "app/sound/device.h"
#include "base/containers/array.h"

#include <vela/query.h>

typedef struct vela_voice_state {
    vela_voice handle;
    vela_asset sound;
    vela_sound_desc desc; /* With its defaults filled in. */
    vela_vec3 position;   /* In the space of the node, if there is one. */
    vela_vec3 world;      /* Where it was last. */
    double time;
    float fade, fade_rate; /* From 0 to 1, and the change in a second. */
    bool is_placed, is_music, is_source;
    bool paused, is_running; /* The latter, if it has been playing since the last frame. */
    bool has_ended;
} vela_voice_state;

typedef struct vela_app_sound {
    VELA_ARRAY(vela_voice_state) voices; /* By ascending id. */
    uint64_t last_id;
    vela_voice music;
    float volumes[VELA_SOUND_MASTER + 1];
    bool paused[VELA_SOUND_MASTER + 1];
    vela_node listener;

    vela_asset_type type;
    vela_component source;
    vela_query *changed_sources, *cameras; /* Made when first needed. */

    vela_logger logger;
    vela_mixer *mixer; /* NULL while it is silent. */
    vela_audio_device *device;
    bool wants_device; /* Until it has been tried. */
} vela_app_sound;

/* update.c */
bool vela_app_sound_start(vela_app *app, const vela_app_desc *desc, vela_error *error);
void vela_app_sound_finish(vela_app *app);
/* Once a frame, after the transforms. `dt` is real time, whatever the game's time scale. */
bool vela_app_sound_update(vela_app *app, float dt, vela_error *error);

/* voices.c */
vela_voice_state *vela_voice_find(const vela_app_sound *sound, vela_voice voice);
/* Checks the descriptor, and fills in its defaults. */
bool vela_sound_complete_desc(vela_sound_desc *desc, vela_error *error);
bool vela_sound_check_asset(const vela_assets *assets, vela_asset asset, bool is_music,
                            vela_error *error);
/* Checks a voice, of which `sound`, `desc`, `position` and the kind are given, and starts it. */
vela_voice vela_voice_start(vela_app *app, vela_voice_state voice, vela_error *error);

/* source.c: starts the voices of sources, and passes changes on to them. */
bool vela_sound_follow_sources(vela_app *app, vela_error *error);
/* Logs what is wrong with a sound, under its path. */
void vela_sound_warn(const vela_app *app, vela_asset asset, const vela_error *cause);

#endif
