/* Animations, as tracks on the file's nodes. */
#include "assets/import/gltf/gltf.h"

typedef struct curve {
    vela_gltf_accessor *input, *output;
    vela_interpolation interpolation;
} curve;

static curve read_sampler(vela_gltf *gltf, const vela_json *json)
{
    static const char *const interpolations[] = {"LINEAR", "STEP", "CUBICSPLINE", NULL};
    vela_gltf_require(gltf, json, "input", VELA_JSON_NUMBER);
    vela_gltf_require(gltf, json, "output", VELA_JSON_NUMBER);
    return (curve){
        vela_gltf_accessor_of(gltf, json, "input"),
        vela_gltf_accessor_of(gltf, json, "output"),
        vela_gltf_choice(gltf, json, "interpolation", interpolations, VELA_INTERPOLATION_LINEAR),
    };
}

/* False for a target that is an extension's business, or that has no weights to drive. */
static bool read_target(vela_gltf *gltf, const vela_json *channel, vela_track *track)
{
    static const char *const paths[] = {"translation", "rotation", "scale", "weights"};
    const vela_json *target = vela_gltf_require(gltf, channel, "target", VELA_JSON_OBJECT);
    const vela_json *path = vela_gltf_require(gltf, target, "path", VELA_JSON_TEXT);
    track->node = vela_gltf_index(gltf, target, "node", gltf->nodes.count);
    if (!path || track->node == VELA_GLTF_NONE)
        return false;
    const uint32_t widths[] = {3, 4, 3, gltf->nodes.items[track->node].target_count};
    for (uint32_t i = 0; i < VELA_COUNT_OF(paths); i++) {
        if (vela_json_is(path, paths[i])) {
            track->target = i;
            track->width = widths[i];
        }
    }
    return track->width != 0;
}

static bool read_keys(vela_gltf *gltf, const vela_json *channel, const curve *keys,
                      vela_track *track)
{
    bool scalar = track->target == VELA_TRACK_WEIGHTS;
    uint64_t needed = (uint64_t)keys->input->count * (scalar ? track->width : 1) *
                      (keys->interpolation == VELA_INTERPOLATION_CUBIC ? 3 : 1);
    if (!needed || keys->output->count != needed)
        return vela_gltf_fail(gltf, channel, "its sampler has %u keys, which do not fit %u values",
                              keys->input->count, keys->output->count);
    track->interpolation = keys->interpolation;
    track->key_count = keys->input->count;
    track->times = vela_gltf_floats(gltf, keys->input, 1);
    track->values = vela_gltf_floats(gltf, keys->output, scalar ? 1 : track->width);
    return track->times && track->values;
}

static void read_animation(vela_gltf *gltf, const vela_json *json, vela_gltf_animation *animation)
{
    vela_gltf_list samplers = vela_gltf_array(gltf, json, "samplers", VELA_JSON_OBJECT);
    vela_gltf_list channels = vela_gltf_array(gltf, json, "channels", VELA_JSON_OBJECT);
    VELA_GLTF_TABLE(curve) curves;
    vela_gltf_make_table(gltf, &curves, samplers);
    for (uint32_t i = 0; i < curves.count; i++)
        curves.items[i] = read_sampler(gltf, &samplers.items[i]);

    vela_track *tracks = vela_gltf_scratch(gltf, json, channels.count, sizeof *tracks);
    vela_clip clip = {.tracks = tracks};
    for (uint32_t i = 0; tracks && i < channels.count; i++) {
        const vela_json *channel = &channels.items[i];
        uint32_t sampler = vela_gltf_required_index(gltf, channel, "sampler", curves.count);
        vela_track track = {0};
        if (sampler == VELA_GLTF_NONE || !read_target(gltf, channel, &track) ||
            !read_keys(gltf, channel, &curves.items[sampler], &track))
            continue;
        if (track.times[track.key_count - 1] > clip.duration)
            clip.duration = track.times[track.key_count - 1];
        tracks[clip.track_count++] = track;
    }
    *animation = (vela_gltf_animation){json, vela_gltf_name(gltf, json), clip};
}

void vela_gltf_read_animations(vela_gltf *gltf)
{
    vela_gltf_list list = vela_gltf_array(gltf, gltf->root, "animations", VELA_JSON_OBJECT);
    vela_gltf_make_table(gltf, &gltf->animations, list);
    for (uint32_t i = 0; i < gltf->animations.count && !gltf->failed; i++)
        read_animation(gltf, &list.items[i], &gltf->animations.items[i]);
}
