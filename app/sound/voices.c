/* What a game asks of its sound. */
#include "app/app.h"

#include <math.h>
#include <vela/loading.h>

#define DEFAULT_NEAR_DISTANCE 5.0f
#define DEFAULT_FAR_RATIO 20
#define LEAST_PITCH (1.0f / 64)
#define LONGEST 1e9f /* In metres or seconds: as good as endless, and safe to multiply. */

static bool check_range(const char *name, float value, float most, vela_error *error)
{
    return (value >= 0 && value <= most) ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "a sound's %s is %g; it must be from 0 to %g",
                     name, value, most);
}

bool vela_sound_complete_desc(vela_sound_desc *desc, vela_error *error)
{
    if (!check_range("volume", desc->volume, VELA_MAX_VOLUME, error) ||
        !check_range("pitch", desc->pitch, VELA_MAX_PITCH, error) ||
        !check_range("fade", desc->fade_in, LONGEST, error) ||
        !check_range("near distance", desc->near_distance, LONGEST, error) ||
        !check_range("far distance", desc->far_distance, LONGEST, error))
        return false;
    if ((unsigned)desc->group >= VELA_SOUND_MASTER)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a sound cannot play in group %u",
                         (unsigned)desc->group);
    desc->volume = desc->volume ? desc->volume : 1;
    desc->pitch = desc->pitch ? VELA_MAX(desc->pitch, LEAST_PITCH) : 1;
    if (!desc->near_distance)
        desc->near_distance = desc->far_distance
                                  ? VELA_MIN(DEFAULT_NEAR_DISTANCE, desc->far_distance / 2)
                                  : DEFAULT_NEAR_DISTANCE;
    if (!desc->far_distance)
        desc->far_distance = desc->near_distance * DEFAULT_FAR_RATIO;
    return desc->near_distance < desc->far_distance ||
           vela_fail(error, VELA_ERROR_ARGUMENT,
                     "a sound's far distance, %g, must be more than its near distance, %g",
                     desc->far_distance, desc->near_distance);
}

bool vela_sound_check_asset(const vela_assets *assets, vela_asset asset, bool is_music,
                            vela_error *error)
{
    vela_asset_type type = assets ? vela_asset_type_find(assets, VELA_SOUND_TYPE) : 0;
    const vela_sound *sound = type ? vela_asset_content(assets, asset, type) : NULL;
    if (sound)
        return is_music || !sound->stream ||
               vela_fail(error, VELA_ERROR_ARGUMENT,
                         "the sound is streamed, so it can only be the music; to play it "
                         "otherwise, set 'stream: false' in its sidecar");
    if (!asset.id)
        return vela_fail(error, VELA_ERROR_HANDLE,
                         "the sound is null: a load that fails gives that, and its error says why");
    if (type && vela_asset_failure(assets, asset, error))
        return false;
    return (type && vela_asset_state(assets, asset) == VELA_LOADING &&
            vela_asset_expected_type(assets, asset) == type) ||
           vela_fail(error, VELA_ERROR_HANDLE, "the asset is not a sound that has been asked for");
}

vela_voice vela_voice_start(vela_app *app, vela_voice_state voice, vela_error *error)
{
    vela_app_sound *sound = &app->sound;
    vela_node node = voice.desc.node;
    if (!vela_sound_complete_desc(&voice.desc, error) ||
        !vela_sound_check_asset(app->assets, voice.sound, voice.is_music, error))
        return (vela_voice){0};
    if (node.id && !vela_vertex_exists(vela_scene_graph(app->scene), node))
        return (vela_voice){vela_fail(error, VELA_ERROR_HANDLE, "the sound's node is gone")};
    if (!isfinite(voice.position.x + voice.position.y + voice.position.z))
        return (vela_voice){vela_fail(error, VELA_ERROR_ARGUMENT, "a sound's place is not finite")};
    if (sound->voices.count == VELA_MAX_VOICES)
        return (vela_voice){
            vela_fail(error, VELA_ERROR_LIMIT, "%u sounds are playing already", VELA_MAX_VOICES)};
    vela_affine space = node.id ? vela_node_world(app->scene, node) : vela_affine_identity();
    voice.world = vela_affine_point(&space, voice.position);
    voice.fade = voice.desc.fade_in ? 0 : 1;
    voice.fade_rate = voice.desc.fade_in ? 1 / VELA_MAX(voice.desc.fade_in, 1 / LONGEST) : 0;
    voice.handle.id = sound->last_id + 1;
    if (!vela_array_push(&app->allocator, &sound->voices, voice))
        return (vela_voice){vela_fail_memory(error)};
    return (vela_voice){++sound->last_id};
}

vela_voice vela_sound_play(vela_app *app, vela_asset sound, const vela_sound_desc *desc,
                           vela_error *error)
{
    vela_voice_state voice = {.sound = sound, .desc = desc ? *desc : (vela_sound_desc){0}};
    voice.is_placed = voice.desc.node.id;
    return vela_voice_start(app, voice, error);
}

vela_voice vela_sound_play_at(vela_app *app, vela_asset sound, vela_vec3 position,
                              const vela_sound_desc *desc, vela_error *error)
{
    vela_voice_state voice = {.sound = sound,
                              .desc = desc ? *desc : (vela_sound_desc){0},
                              .position = position,
                              .is_placed = true};
    return vela_voice_start(app, voice, error);
}

vela_voice_state *vela_voice_find(const vela_app_sound *sound, vela_voice voice)
{
    for (uint32_t low = 0, high = sound->voices.count; low < high;) {
        uint32_t middle = (low + high) / 2;
        vela_voice_state *found = &sound->voices.items[middle];
        if (found->handle.id == voice.id)
            return found->has_ended ? NULL : found;
        if (found->handle.id < voice.id)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

bool vela_voice_is_playing(const vela_app *app, vela_voice voice)
{
    return vela_voice_find(&app->sound, voice);
}

double vela_voice_time(const vela_app *app, vela_voice voice)
{
    const vela_voice_state *state = vela_voice_find(&app->sound, voice);
    return state ? state->time : 0;
}

/* Asking again can hasten the end, but not put it off. */
static void stop(vela_voice_state *voice, float fade)
{
    if (fade > 0 && voice->fade > 0)
        voice->fade_rate = VELA_MIN(voice->fade_rate, -voice->fade / VELA_MIN(fade, LONGEST));
    else
        voice->has_ended = true;
}

void vela_voice_stop(vela_app *app, vela_voice voice, float fade)
{
    vela_voice_state *state = vela_voice_find(&app->sound, voice);
    if (state)
        stop(state, fade);
}

void vela_voice_set_paused(vela_app *app, vela_voice voice, bool paused)
{
    vela_voice_state *state = vela_voice_find(&app->sound, voice);
    if (state)
        state->paused = paused;
}

static void set_clamped(float *setting, float value, float least, float most)
{
    if (!isnan(value))
        *setting = VELA_MIN(VELA_MAX(value, least), most);
}

void vela_voice_set_volume(vela_app *app, vela_voice voice, float volume)
{
    vela_voice_state *state = vela_voice_find(&app->sound, voice);
    if (state)
        set_clamped(&state->desc.volume, volume, 0, VELA_MAX_VOLUME);
}

void vela_voice_set_pitch(vela_app *app, vela_voice voice, float pitch)
{
    vela_voice_state *state = vela_voice_find(&app->sound, voice);
    if (state)
        set_clamped(&state->desc.pitch, pitch, LEAST_PITCH, VELA_MAX_PITCH);
}

vela_voice vela_music_play(vela_app *app, vela_asset sound, const vela_music_desc *desc,
                           vela_error *error)
{
    const vela_voice_state *current = vela_voice_find(&app->sound, app->sound.music);
    if (current && current->sound.id == sound.id && current->fade_rate >= 0)
        return current->handle;
    vela_music_desc given = desc ? *desc : (vela_music_desc){0};
    vela_sound_desc how = {.volume = given.volume,
                           .loop = !given.once,
                           .group = VELA_SOUND_MUSIC,
                           .priority = INT32_MAX,
                           .fade_in = given.fade};
    vela_voice voice = vela_voice_start(
        app, (vela_voice_state){.sound = sound, .desc = how, .is_music = true}, error);
    if (voice.id) {
        vela_music_stop(app, given.fade);
        app->sound.music = voice;
    }
    return voice;
}

void vela_music_stop(vela_app *app, float fade)
{
    vela_voice_stop(app, app->sound.music, fade);
}

static bool is_group(vela_sound_group group)
{
    return (unsigned)group <= VELA_SOUND_MASTER;
}

void vela_sound_set_volume(vela_app *app, vela_sound_group group, float volume)
{
    if (is_group(group))
        set_clamped(&app->sound.volumes[group], volume, 0, VELA_MAX_VOLUME);
}

float vela_sound_volume(const vela_app *app, vela_sound_group group)
{
    return is_group(group) ? app->sound.volumes[group] : 0;
}

void vela_sound_set_paused(vela_app *app, vela_sound_group group, bool paused)
{
    if (is_group(group))
        app->sound.paused[group] = paused;
}

bool vela_sound_is_paused(const vela_app *app, vela_sound_group group)
{
    return is_group(group) && app->sound.paused[group];
}

void vela_sound_stop(vela_app *app, vela_sound_group group, float fade)
{
    for (uint32_t i = 0; i < app->sound.voices.count; i++)
        if (group == VELA_SOUND_MASTER || group == app->sound.voices.items[i].desc.group)
            stop(&app->sound.voices.items[i], fade);
}

void vela_sound_set_listener(vela_app *app, vela_node node)
{
    app->sound.listener = node;
}
