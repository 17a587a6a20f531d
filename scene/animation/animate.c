/* Advances players, and writes their poses to the scene.
 *
 * Clips are blended in place, as a running weighted mean. Whatever weight a value lacks of one at
 * the end goes to its rest, so clips need not move the same things to fade smoothly. */
#include "scene/animation/sample.h"
#include "scene/scene.h"

enum {
    PLAYERS_PER_TASK = 16
};

static vela_morph_weights *weights_at(const vela_scene *scene, vela_node node, uint32_t row)
{
    const vela_store *store = scene->animation.weights;
    uint32_t position = vela_store_position(store, vela_vertex_index(node));
    if (position)
        vela_store_changed(store, row);
    return position ? vela_store_value(store, position) : NULL;
}

VELA_ALWAYS_INLINE void mix_floats(float *value, const float *other, uint32_t count, float share)
{
    for (uint32_t i = 0; i < count; i++)
        value[i] = share == 1 ? other[i] : value[i] + (other[i] - value[i]) * share;
}

VELA_ALWAYS_INLINE void mix_rotation(vela_quat *value, vela_rotation other, float share)
{
    vela_rotation *held = (vela_rotation *)value;
    *held = share == 1 ? other : vela_rotation_mix(*held, other, share);
}

VELA_ALWAYS_INLINE float *vector_of(vela_transform *transform, vela_track_target target)
{
    return (float *)(target == VELA_TRACK_POSITION ? &transform->position : &transform->scale);
}

static void mix_rest(vela_scene *scene, const vela_bone *bone, vela_track_target target,
                     float share)
{
    uint32_t row = vela_row_of(scene->graph, bone->node);
    if (!row)
        return;
    if (target == VELA_TRACK_WEIGHTS) {
        const vela_morph_weights *weights = weights_at(scene, bone->node, row);
        if (weights)
            mix_floats(weights->values, weights->values + weights->count, weights->count, share);
        return;
    }
    vela_transform *local = vela_scene_transform_at(scene, row), rest = bone->rest;
    if (target == VELA_TRACK_ROTATION)
        mix_rotation(&local->rotation, *(vela_rotation *)&rest.rotation, share);
    else
        mix_floats(vector_of(local, target), vector_of(&rest, target), 3, share);
    vela_store_changed(scene->transforms, row);
}

void vela_bone_rest(vela_scene *scene, const vela_bone *bone, vela_track_target target)
{
    mix_rest(scene, bone, target, 1);
}

static void mix_weights(const vela_morph_weights *weights, const vela_track *track,
                        vela_key_span span, float share)
{
    for (uint32_t i = 0; weights && i < VELA_MIN(weights->count, track->width); i++) {
        float value;
        vela_sample_floats(track, span, i, 1, &value);
        mix_floats(&weights->values[i], &value, 1, share);
    }
}

/* With `alone`, the clip is the whole pose, and no weights are kept. */
VELA_ALWAYS_INLINE void mix_clip(vela_scene *scene, const vela_rig *rig, const vela_clip *clip,
                                 float time, float weight, bool alone)
{
    /* Exporters give most tracks the same times, but for those that are constant. */
    const vela_track *searched = NULL;
    vela_key_span found = {0};
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const vela_track *track = &clip->tracks[i];
        if (track->node >= rig->count)
            continue;
        vela_bone *bone = &rig->bones[track->node];
        uint32_t row = vela_row_of(scene->graph, bone->node);
        if (!row)
            continue;
        vela_key_span span = found;
        if (track->key_count <= 2) {
            span = vela_find_keys(track, time);
        } else if (!searched || searched->times != track->times ||
                   searched->key_count != track->key_count) {
            span = found = vela_find_keys(track, time);
            searched = track;
        }
        float share = alone ? 1 : weight / (bone->blended[track->target] += weight);
        bone->driven |= (uint8_t)(1 << track->target);
        if (track->target == VELA_TRACK_WEIGHTS) {
            mix_weights(weights_at(scene, bone->node, row), track, span, share);
            continue;
        }
        vela_transform *local = vela_scene_transform_at(scene, row);
        if (track->target == VELA_TRACK_ROTATION) {
            mix_rotation(&local->rotation, vela_sample_rotation(track, span), share);
        } else {
            float value[3];
            vela_sample_floats(track, span, 0, 3, value);
            mix_floats(vector_of(local, track->target), value, 3, share);
        }
        if (i + 1 == clip->track_count || track[1].node != track->node ||
            track[1].target == VELA_TRACK_WEIGHTS)
            vela_store_changed(scene->transforms, row);
    }
}

/* Gives the rest what weight is left over. A value that several clips move must get it only once,
 * so it is left marked as full until all have been seen. */
static void complete(vela_scene *scene, const vela_rig *rig, const vela_clip *clip, bool clear)
{
    for (uint32_t i = 0; i < clip->track_count; i++) {
        const vela_track *track = &clip->tracks[i];
        if (track->node >= rig->count)
            continue;
        float *blended = &rig->bones[track->node].blended[track->target];
        if (!clear && *blended < 1)
            mix_rest(scene, &rig->bones[track->node], track->target, 1 - *blended);
        *blended = clear ? 0 : 1;
    }
}

static void write_pose(vela_scene *scene, const vela_rig *rig, const vela_player *player,
                       const vela_clip *const *clips)
{
    const vela_layer *layers = player->layers;
    if (player->count == 1 && clips[0] && layers[0].weight >= 1) {
        mix_clip(scene, rig, clips[0], (float)layers[0].time, 1, true);
        return;
    }
    for (uint32_t i = 0; i < player->count; i++)
        if (clips[i] && layers[i].weight > 0)
            mix_clip(scene, rig, clips[i], (float)layers[i].time, layers[i].weight, false);
    for (int clear = 0; clear < 2; clear++)
        for (uint32_t i = 0; i < player->count; i++)
            if (clips[i])
                complete(scene, rig, clips[i], clear);
}

/* Returns whether the pose may have changed. */
static bool advance(vela_layer *layer, float duration, float dt)
{
    double time = layer->time;
    float weight = layer->weight;
    if (!layer->fresh && !layer->paused)
        layer->time += (double)dt * layer->speed;
    layer->fresh = false;
    if (layer->time < 0 || layer->time > duration) {
        if (layer->loop && duration > 0)
            layer->time -= floor(layer->time / duration) * duration;
        layer->time = fmin(fmax(layer->time, 0), duration);
    }
    if (weight != layer->goal) {
        float step = layer->rate * fabsf(dt);
        /* With a margin, as the steps of a fade seldom add up exactly. */
        layer->weight = fabsf(layer->goal - weight) <= step * 1.001f
                            ? layer->goal
                            : weight + copysignf(step, layer->goal - weight);
    }
    return layer->time != time || layer->weight != weight;
}

static void animate(vela_scene *scene, const vela_rig *rig, vela_player *player, float dt)
{
    const vela_clip *clips[VELA_MAX_PLAYING];
    bool changed = player->outdated;
    for (uint32_t i = 0; i < player->count; i++)
        if ((clips[i] = vela_asset_clip(scene->assets, player->clips[i])))
            changed |= advance(&player->layers[i], clips[i]->duration, dt);
    if (!changed)
        return;
    player->outdated = false;
    write_pose(scene, rig, player, clips);
    for (uint32_t i = player->count; i--;)
        if (player->layers[i].leaving && (player->layers[i].weight == 0 || !clips[i]))
            vela_player_remove_layer(player, i);
}

typedef struct step {
    vela_scene *scene;
    float dt;
} step;

static void animate_players(void *user, uint32_t first, uint32_t end)
{
    const step *s = user;
    const vela_animation_stores *stores = &s->scene->animation;
    for (uint32_t at = first + 1; at <= end; at++) {
        vela_player *player = vela_store_value(stores->players, at);
        vela_node node = stores->players->owners[at];
        uint32_t rig = vela_store_position(stores->rigs, vela_vertex_index(node));
        if (player->count && rig && vela_node_is_enabled(s->scene, node))
            animate(s->scene, vela_store_value(stores->rigs, rig), player, s->dt);
    }
}

void vela_scene_animate(vela_scene *scene, vela_jobs *jobs, float dt)
{
    vela_parallel_for(jobs, scene->animation.players->end - 1, PLAYERS_PER_TASK, animate_players,
                      &(step){scene, isfinite(dt) ? dt : 0});
}
