#include "cli/motion.h"

enum {
    MOMENTS = 8 /* At which a model in motion is measured, after the first. */
};

#define for_each_node(node, scene, model)                                                          \
    for (vela_node node = (model); (node).id;                                                      \
         (node) = vela_vertex_next_within(vela_scene_graph(scene), model, node))

static bool overlap(const vela_clip *a, const vela_clip *b)
{
    for (const vela_track *i = a->tracks; i < a->tracks + a->track_count; i++)
        for (const vela_track *j = b->tracks; j < b->tracks + b->track_count; j++)
            if (i->node == j->node && i->target == j->target)
                return true;
    return false;
}

static bool play_together(vela_scene *scene, vela_node rig, const vela_asset *clips, uint32_t count,
                          vela_error *error)
{
    const vela_clip *playing[VELA_MAX_PLAYING];
    for (uint32_t i = 0, started = 0; i < count && started < VELA_MAX_PLAYING; i++) {
        const vela_clip *clip = vela_asset_clip(vela_scene_assets(scene), clips[i]);
        bool fits = clip;
        for (uint32_t other = 0; fits && other < started; other++)
            fits = !overlap(clip, playing[other]);
        if (!fits)
            continue;
        vela_play_desc desc = {.clip = clips[i], .loop = true, .mix = started > 0};
        if (!vela_animation_play(scene, rig, &desc, error))
            return false;
        playing[started++] = clip;
    }
    return true;
}

bool cli_play(vela_scene *scene, vela_node model, const char *clip, vela_error *error)
{
    vela_error fault = {VELA_ERROR_NOT_FOUND, "the model has no clips"};
    bool found = !clip;
    for_each_node(node, scene, model)
    {
        uint32_t count;
        const vela_asset *clips = vela_animation_clips(scene, node, &count);
        if (count && clip)
            found |=
                vela_animation_play(scene, node, &(vela_play_desc){clip, .loop = true}, &fault);
        else if (!play_together(scene, node, clips, count, error))
            return false;
    }
    return found || vela_error_set(error, fault.code, "%s", fault.message);
}

/* Seeks each playing clip to `time`, plus a share of its length. Returns whether there is any. */
static bool seek(vela_scene *scene, vela_node model, float time, float share, bool hold)
{
    bool any = false;
    for_each_node(node, scene, model)
    {
        uint32_t count;
        const vela_asset *clips = vela_animation_clips(scene, node, &count);
        for (uint32_t i = 0; i < count; i++) {
            const char *name = vela_clip_name(vela_scene_assets(scene), clips[i]);
            float duration = vela_animation_state(scene, node, name).duration;
            any |= vela_animation_seek(scene, node, name, time + share * duration) &&
                   vela_animation_set_paused(scene, node, name, hold);
        }
    }
    return any;
}

void cli_hold(vela_scene *scene, vela_node model, float time)
{
    seek(scene, model, time, 0, true);
}

vela_box cli_bounds_in_motion(vela_scene *scene, vela_node model)
{
    vela_box bounds = vela_box_empty();
    bool moves = true;
    for (int moment = MOMENTS; moves && moment >= 0; moment--) {
        moves = seek(scene, model, 0, (float)moment / MOMENTS, false);
        vela_scene_animate(scene, NULL, 0);
        vela_scene_update(scene, NULL, NULL); /* Only so that measuring is quicker. */
        bounds = vela_box_union(bounds, vela_node_measure_posed(scene, (vela_node){0}).bounds);
    }
    return bounds;
}
