/* Sound's part in an app's life, and in each frame. */
#include "app/app.h"
#include "app/sound/hearing.h"

#include <math.h>
#include <vela/loading.h>

bool vela_app_sound_start(vela_app *app, const vela_app_desc *desc, vela_error *error)
{
    vela_app_sound *sound = &app->sound;
    for (int group = 0; group <= VELA_SOUND_MASTER; group++)
        sound->volumes[group] = 1;
    sound->logger = desc->logger;
    sound->wants_device = !desc->headless;
    return (sound->type = vela_sound_type_register(app->assets, error)) &&
           (sound->source = vela_sound_component_register(app->scene, error)).id;
}

void vela_app_sound_finish(vela_app *app)
{
    vela_audio_device_close(app->sound.device);
    vela_mixer_destroy(app->sound.mixer);
    vela_array_free(&app->allocator, &app->sound.voices);
}

bool vela_sound_open_device(vela_app *app, vela_error *error)
{
    vela_app_sound *sound = &app->sound;
    if (sound->mixer)
        return true;
    sound->wants_device = false;
    vela_mixer *mixer = vela_mixer_create(&app->allocator, error);
    if (mixer && (sound->device = vela_audio_device_open(&app->allocator, mixer, error)))
        sound->mixer = mixer;
    else
        vela_mixer_destroy(mixer);
    return sound->mixer;
}

void vela_sound_warn(const vela_app *app, vela_asset asset, const vela_error *cause)
{
    char path[sizeof cause->message];
    bool named = vela_asset_path(app->assets, asset, path, sizeof path);
    vela_log(&app->sound.logger, VELA_LOG_WARNING, "%s is not played: %s", named ? path : "a sound",
             cause->message);
}

/* False if it should end. What does not loop outlives its node, as a cry does the enemy. */
static bool follow_node(const vela_app *app, vela_voice_state *voice)
{
    const vela_graph *graph = vela_scene_graph(app->scene);
    const vela_scene_components *builtins = vela_scene_builtins(app->scene);
    vela_node node = voice->desc.node;
    const vela_affine *world = vela_component_get(graph, node, builtins->world);
    if (!world || vela_component_get(graph, node, builtins->disabled))
        return !voice->desc.loop;
    voice->world = vela_affine_point(world, voice->position);
    if (!voice->is_source)
        return true;
    const vela_sound_source *source = vela_component_get(graph, node, app->sound.source);
    return source && source->voice.id == voice->handle.id;
}

/* Counts the time since the last frame, and returns whether the sound has run out. */
static bool advance(vela_voice_state *voice, const vela_sound *content, float dt)
{
    if (voice->is_running) {
        voice->time += content->stream ? dt : (double)dt * voice->desc.pitch;
        voice->fade = VELA_MIN(voice->fade + voice->fade_rate * dt, 1);
    }
    double duration = vela_sound_duration(content);
    if (voice->time >= duration && voice->desc.loop)
        voice->time = fmod(voice->time, duration);
    return voice->time >= duration;
}

/* Brings a voice up to date. Returns whether there is a cue, which may be its last. */
static bool run_voice(const vela_app *app, vela_voice_state *voice, float dt, bool is_stream_taken,
                      vela_cue *cue)
{
    const vela_app_sound *sound = &app->sound;
    const vela_sound *content = vela_asset_content(app->assets, voice->sound, sound->type);
    bool is_stopping = voice->fade_rate < 0;
    voice->has_ended |= voice->desc.node.id && !follow_node(app, voice);
    if (!content)
        voice->has_ended |=
            is_stopping || vela_asset_state(app->assets, voice->sound) != VELA_LOADING;
    if (voice->has_ended || !content)
        return false;
    if (content->stream && !voice->is_music) { /* It was still loading when it was checked. */
        vela_error cause;
        vela_sound_check_asset(app->assets, voice->sound, false, &cause);
        vela_sound_warn(app, voice->sound, &cause);
        voice->has_ended = true;
        return false;
    }
    bool has_run_out = advance(voice, content, dt);
    bool paused =
        voice->paused || sound->paused[voice->desc.group] || sound->paused[VELA_SOUND_MASTER];
    bool waits = content->stream && is_stream_taken;
    voice->is_running = !paused && !waits;
    bool has_stopped = is_stopping && (voice->fade <= 0 || !voice->is_running);
    voice->has_ended = has_run_out || has_stopped;
    float gain = voice->desc.volume * voice->fade * sound->volumes[voice->desc.group] *
                 sound->volumes[VELA_SOUND_MASTER];
    *cue = (vela_cue){.voice = voice->handle,
                      .asset = voice->sound,
                      .sound = content,
                      .time = voice->time,
                      .pitch = voice->desc.pitch,
                      .gains = {gain, gain},
                      .loop = voice->desc.loop,
                      .paused = paused,
                      .is_last = has_run_out};
    return !has_stopped && !waits;
}

static bool play(vela_app *app, vela_hearing *hearing, vela_cue *stream, vela_error *error)
{
    for (vela_cue *cue = hearing->cues; cue < hearing->cues + hearing->count; cue++)
        cue->revision = vela_asset_revision(app->assets, cue->asset);
    stream->revision = vela_asset_revision(app->assets, stream->asset);
    vela_error cause;
    if (app->sound.device &&
        !vela_audio_device_stream(app->sound.device, stream->sound ? stream : NULL, &cause))
        vela_sound_warn(app, stream->asset, &cause);
    return vela_mixer_set_cues(app->sound.mixer, app->assets, hearing->cues, hearing->count, error);
}

bool vela_app_sound_update(vela_app *app, float dt, vela_error *error)
{
    vela_app_sound *sound = &app->sound;
    if (!vela_sound_follow_sources(app, error))
        return false;
    vela_error cause;
    if (sound->wants_device && sound->voices.count && !vela_sound_open_device(app, &cause))
        vela_log(&sound->logger, VELA_LOG_WARNING, "the game is silent: %s", cause.message);
    vela_hearing hearing;
    hearing.count = 0;
    if (sound->mixer && !vela_hearing_begin(&hearing, app, error))
        return false;

    vela_cue stream = {0}, cue;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sound->voices.count; i++) {
        vela_voice_state *voice = &sound->voices.items[i];
        if (run_voice(app, voice, dt, stream.sound, &cue)) {
            if (cue.sound->stream)
                stream = cue;
            else if (sound->mixer && !cue.paused)
                vela_hearing_offer(&hearing, voice, cue);
        }
        if (!voice->has_ended && kept++ != i)
            sound->voices.items[kept - 1] = *voice;
    }
    sound->voices.count = kept;
    return !sound->mixer || play(app, &hearing, &stream, error);
}
