/* Sounds and music. A voice is its id, which a number holds exactly. */
#include <vela/sound.h>

#include "script/bindings/bindings.h"

#define NUMBER(position) ((float)ARGUMENT(position, number))
#define GROUP(position) ((vela_sound_group)script_whole(ARGUMENT(position, number)))
#define VOICE voice_of(ARGUMENT(0, number))

/* A binding that fails only without an app. */
#define APP_BINDING(name, statement)                                                               \
    BINDING(name)                                                                                  \
    {                                                                                              \
        if (!vela_binding_needs_app(call, error))                                                  \
            return false;                                                                          \
        statement;                                                                                 \
        return true;                                                                               \
    }

static vela_voice voice_of(double id)
{
    return (vela_voice){id >= 0 && id < 0x1p53 ? (uint64_t)id : 0};
}

static bool return_voice(vela_script_call *call, vela_voice voice)
{
    call->result.number = (double)voice.id;
    return voice.id;
}

BINDING(play)
{
    vela_vec3 numbers = ARGUMENT(1, vec3), ranges = ARGUMENT(2, vec3);
    if (!(ranges.z >= -0x1p31f && ranges.z < 0x1p31f))
        return script_fail(error, VELA_ERROR_ARGUMENT, "the priority is out of range");
    vela_sound_desc desc = {.volume = numbers.x,
                            .pitch = numbers.y,
                            .fade_in = numbers.z,
                            .near_distance = ranges.x,
                            .far_distance = ranges.y,
                            .priority = (int32_t)ranges.z,
                            .loop = ARGUMENT(3, boolean),
                            .group = GROUP(4),
                            .node = ARGUMENT(5, node)};
    vela_asset sound = ARGUMENT(0, asset);
    return vela_binding_needs_app(call, error) &&
           return_voice(call, ARGUMENT(6, boolean)
                                  ? vela_sound_play_at(APP, sound, ARGUMENT(7, vec3), &desc, error)
                                  : vela_sound_play(APP, sound, &desc, error));
}

BINDING(play_music)
{
    vela_music_desc desc = {NUMBER(1), NUMBER(2), ARGUMENT(3, boolean)};
    return vela_binding_needs_app(call, error) &&
           return_voice(call, vela_music_play(APP, ARGUMENT(0, asset), &desc, error));
}

APP_BINDING(stop_music, vela_music_stop(APP, NUMBER(0)))
APP_BINDING(is_playing, call->result.boolean = vela_voice_is_playing(APP, VOICE))
APP_BINDING(voice_time, call->result.number = vela_voice_time(APP, VOICE))
APP_BINDING(stop_voice, vela_voice_stop(APP, VOICE, NUMBER(1)))
APP_BINDING(pause_voice, vela_voice_set_paused(APP, VOICE, ARGUMENT(1, boolean)))
APP_BINDING(set_voice_volume, vela_voice_set_volume(APP, VOICE, NUMBER(1)))
APP_BINDING(set_voice_pitch, vela_voice_set_pitch(APP, VOICE, NUMBER(1)))
APP_BINDING(volume, call->result.number = vela_sound_volume(APP, GROUP(0)))
APP_BINDING(set_volume, vela_sound_set_volume(APP, GROUP(0), NUMBER(1)))
APP_BINDING(pause_group, vela_sound_set_paused(APP, GROUP(0), ARGUMENT(1, boolean)))
APP_BINDING(stop_group, vela_sound_stop(APP, GROUP(0), NUMBER(1)))
APP_BINDING(set_listener, vela_sound_set_listener(APP, ARGUMENT(0, node)))

static const vela_script_function FUNCTIONS[] = {
    {"play(asset, vec3, vec3, boolean, number, node, boolean, vec3): number", play,
     VELA_CALL_IN_PLACE},
    {"playMusic(asset, number, number, boolean): number", play_music, VELA_CALL_IN_PLACE},
    {"stopMusic(number)", stop_music, VELA_CALL_IN_PLACE},
    {"isPlaying(number): boolean", is_playing, VELA_CALL_IN_PLACE},
    {"time(number): number", voice_time, VELA_CALL_IN_PLACE},
    {"stopVoice(number, number)", stop_voice, VELA_CALL_IN_PLACE},
    {"pauseVoice(number, boolean)", pause_voice, VELA_CALL_IN_PLACE},
    {"setVoiceVolume(number, number)", set_voice_volume, VELA_CALL_IN_PLACE},
    {"setVoicePitch(number, number)", set_voice_pitch, VELA_CALL_IN_PLACE},
    {"volume(number): number", volume, VELA_CALL_IN_PLACE},
    {"setVolume(number, number)", set_volume, VELA_CALL_IN_PLACE},
    {"pause(number, boolean)", pause_group, VELA_CALL_IN_PLACE},
    {"stop(number, number)", stop_group, VELA_CALL_IN_PLACE},
    {"setListener(node)", set_listener, VELA_CALL_IN_PLACE},
};

const vela_script_module vela_sound_bindings = MODULE("vela/sound", FUNCTIONS);
