/* Playing a rig's clips. An empty name means what NULL does in animation.h. */
#include <vela/animation.h>

#include "script/bindings/bindings.h"

#define RIG ARGUMENT(0, node)
#define CLIP (ARGUMENT(1, text)[0] ? ARGUMENT(1, text) : NULL)

static bool found(bool done, vela_error *error)
{
    return done || script_fail(error, VELA_ERROR_ARGUMENT,
                               "no such clip is playing, or a number is out of range");
}

BINDING(play)
{
    vela_vec4 numbers = ARGUMENT(2, vec4);
    vela_play_desc desc = {.name = CLIP,
                           .fade = numbers.x,
                           .speed = numbers.y,
                           .time = numbers.z,
                           .weight = numbers.w,
                           .loop = ARGUMENT(3, boolean),
                           .restart = ARGUMENT(4, boolean),
                           .mix = ARGUMENT(5, boolean)};
    return vela_animation_play(SCENE, RIG, &desc, error);
}

BINDING(stop)
{
    return found(vela_animation_stop(SCENE, RIG, (float)ARGUMENT(1, number)), error);
}

BINDING(seek)
{
    return found(vela_animation_seek(SCENE, RIG, CLIP, (float)ARGUMENT(2, number)), error);
}

BINDING(pause_clip)
{
    return found(vela_animation_set_paused(SCENE, RIG, CLIP, ARGUMENT(2, boolean)), error);
}

BINDING(set_speed)
{
    return found(vela_animation_set_speed(SCENE, RIG, CLIP, (float)ARGUMENT(2, number)), error);
}

BINDING(set_weight)
{
    return found(vela_animation_set_weight(SCENE, RIG, CLIP, (float)ARGUMENT(2, number),
                                           (float)ARGUMENT(3, number)),
                 error);
}

BINDING(state)
{
    vela_playback playback = vela_animation_state(SCENE, RIG, CLIP);
    float numbers[] = {playback.time, playback.duration, playback.speed,   playback.weight,
                       playback.loop, playback.paused,   playback.finished};
    call->result.boolean = playback.clip.id;
    return vela_binding_fill(&call->arguments[2], numbers, sizeof numbers, error);
}

BINDING(clip_name)
{
    uint32_t count = 0, position = script_whole(ARGUMENT(1, number));
    const vela_asset *clips = vela_animation_clips(SCENE, RIG, &count);
    call->result.text = position < count ? vela_clip_name(ASSETS, clips[position]) : NULL;
    return true;
}

BINDING(set_morph_weights)
{
    uint32_t count = script_whole((double)ARGUMENT(1, bytes).size / sizeof(float));
    return vela_node_set_weights(SCENE, RIG, ARGUMENT(1, bytes).data, count, error);
}

static const vela_script_function FUNCTIONS[] = {
    {"play(node, text, vec4, boolean, boolean, boolean)", play},
    {"stop(node, number)", stop},
    {"seek(node, text, number)", seek, VELA_CALL_IN_PLACE},
    {"pause(node, text, boolean)", pause_clip, VELA_CALL_IN_PLACE},
    {"setSpeed(node, text, number)", set_speed, VELA_CALL_IN_PLACE},
    {"setWeight(node, text, number, number)", set_weight, VELA_CALL_IN_PLACE},
    {"state(node, text, bytes): boolean", state, VELA_CALL_IN_PLACE},
    {"clipName(node, number): text", clip_name, VELA_CALL_IN_PLACE},
    {"setMorphWeights(node, bytes)", set_morph_weights},
};

const vela_script_module vela_animation_bindings = MODULE("vela/animation", FUNCTIONS);
