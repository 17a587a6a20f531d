/* Starting, stopping and steering clips. */
#include "assets/store.h"
#include "graph/identity/label.h"
#include "scene/scene.h"

#include <math.h>
#include <stdio.h>

static vela_player *player_of(const vela_scene *scene, vela_node rig)
{
    return (vela_player *)vela_component_get(scene->graph, rig, scene->animation.players->id);
}

static const vela_rig *rig_of(const vela_scene *scene, vela_node rig)
{
    return vela_component_get(scene->graph, rig, scene->animation.rigs->id);
}

static float duration_of(const vela_scene *scene, vela_asset clip)
{
    const vela_clip *content = vela_asset_clip(scene->assets, clip);
    return content ? content->duration : 0;
}

static bool is_finished(const vela_layer *layer, float duration)
{
    return !layer->loop && !layer->fresh &&
           (layer->speed < 0 ? layer->time <= 0 : layer->time >= duration);
}

void vela_player_remove_layer(vela_player *player, uint32_t position)
{
    size_t later = --player->count - position;
    memmove(player->layers + position, player->layers + position + 1, later * sizeof(vela_layer));
    memmove(player->clips + position, player->clips + position + 1, later * sizeof(vela_asset));
    player->clips[player->count] = (vela_asset){0};
}

static void fade_to(vela_layer *layer, float goal, float seconds)
{
    layer->goal = goal;
    layer->rate = seconds > 0 ? fabsf(goal - layer->weight) / seconds : 0;
    layer->weight = seconds > 0 ? layer->weight : goal;
}

/* Asking again for what is already happening must not put off its end. */
static void send_away(vela_layer *layer, float seconds)
{
    if (!layer->leaving || layer->weight > layer->rate * seconds)
        fade_to(layer, 0, seconds);
    layer->leaving = true;
}

const vela_asset *vela_animation_clips(const vela_scene *scene, vela_node rig, uint32_t *count)
{
    const vela_rig *bound = rig_of(scene, rig);
    const vela_prefab *prefab =
        bound && bound->prefab.id ? vela_asset_prefab(scene->assets, bound->prefab) : NULL;
    *count = prefab ? prefab->clip_count : 0;
    return prefab ? prefab->clips : NULL;
}

static bool fail_on_name(const vela_scene *scene, vela_node node, const char *name,
                         vela_error *error)
{
    uint32_t count;
    const vela_asset *clips = vela_animation_clips(scene, node, &count);
    char names[160] = "none";
    size_t length = 0;
    for (uint32_t i = 0; i < count && length < sizeof names; i++)
        length += snprintf(names + length, sizeof names - length, "%s%s", i ? ", " : "",
                           vela_clip_name(scene->assets, clips[i]));
    return vela_fail(error, VELA_ERROR_NOT_FOUND, "%s has no clip%s%s%s; it has %s%s",
                     vela_label_of(scene->graph, node).text, name ? " named '" : " to play",
                     name ? name : "", name ? "'" : "", names, length < sizeof names ? "" : "...");
}

static bool find_clip(const vela_scene *scene, vela_node node, const vela_play_desc *desc,
                      vela_asset *clip, vela_error *error)
{
    if (!rig_of(scene, node))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "%s is no rig: it was not made from a prefab with clips",
                         vela_label_of(scene->graph, node).text);
    if ((*clip = desc->clip).id)
        return (scene->assets && vela_asset_clip(scene->assets, *clip)) ||
               vela_fail(error, VELA_ERROR_HANDLE,
                         "`clip` is not a loaded clip of the scene's assets");
    uint32_t count;
    const vela_asset *clips = vela_animation_clips(scene, node, &count);
    for (uint32_t i = 0; i < count; i++) {
        *clip = clips[i];
        if (!desc->name || !strcmp(vela_clip_name(scene->assets, *clip), desc->name))
            return true;
    }
    return fail_on_name(scene, node, desc->name, error);
}

/* A frame cannot add them, as it animates on many threads. */
static bool add_weights(vela_scene *scene, vela_node node, vela_asset clip, vela_error *error)
{
    const vela_clip *content = vela_asset_clip(scene->assets, clip);
    const vela_rig *rig = rig_of(scene, node);
    for (uint32_t i = 0; content && i < content->track_count; i++) {
        const vela_track *track = &content->tracks[i];
        if (track->target == VELA_TRACK_WEIGHTS && track->width && track->node < rig->count &&
            vela_vertex_exists(scene->graph, rig->bones[track->node].node) &&
            !vela_node_need_weights(scene, rig->bones[track->node].node, track->width, error))
            return false;
    }
    return true;
}

/* The layer that a clip takes over: its own, a new one, or else the faintest that is on its way
 * out. VELA_MAX_PLAYING if there is none. */
static uint32_t find_room(const vela_player *player, vela_asset clip, bool mix)
{
    uint32_t faintest = VELA_MAX_PLAYING;
    for (uint32_t i = 0; i < player->count; i++) {
        const vela_layer *layer = &player->layers[i];
        if (player->clips[i].id == clip.id)
            return i;
        if ((layer->leaving || !mix) &&
            (faintest == VELA_MAX_PLAYING || layer->weight < player->layers[faintest].weight))
            faintest = i;
    }
    return player->count < VELA_MAX_PLAYING ? player->count : faintest;
}

static void rest_tracks(vela_scene *scene, const vela_rig *rig, const vela_clip *clip)
{
    for (uint32_t i = 0; clip && i < clip->track_count; i++)
        if (clip->tracks[i].node < rig->count)
            vela_bone_rest(scene, &rig->bones[clip->tracks[i].node], clip->tracks[i].target);
}

static vela_player *need_player(vela_scene *scene, vela_node rig, vela_error *error)
{
    vela_player *player = player_of(scene, rig);
    return player
               ? player
               : vela_component_set(scene->graph, rig, scene->animation.players->id, NULL, error);
}

static bool start(vela_scene *scene, vela_node rig, vela_asset clip, const vela_play_desc *desc,
                  vela_error *error)
{
    vela_player *player = need_player(scene, rig, error);
    if (!player)
        return false;
    uint32_t room = find_room(player, clip, desc->mix);
    if (room == VELA_MAX_PLAYING)
        return vela_fail(error, VELA_ERROR_LIMIT, "a rig plays up to %d clips at once",
                         VELA_MAX_PLAYING);
    if (!add_weights(scene, rig, clip, error))
        return false;
    bool playing = player->clips[room].id == clip.id;
    vela_layer layer = playing ? player->layers[room] : (vela_layer){0};
    if (room < player->count) {
        if (!playing)
            rest_tracks(scene, rig_of(scene, rig),
                        vela_asset_clip(scene->assets, player->clips[room]));
        vela_player_remove_layer(player, room);
    }
    for (uint32_t i = 0; !desc->mix && i < player->count; i++)
        send_away(&player->layers[i], desc->fade);

    float duration = duration_of(scene, clip), weight = desc->weight ? desc->weight : 1;
    layer.speed = desc->speed ? desc->speed : 1;
    layer.loop = desc->loop;
    layer.paused = desc->paused;
    if (!playing || desc->restart || is_finished(&layer, duration)) {
        layer.time = desc->time == 0 && layer.speed < 0 ? duration : desc->time;
        layer.fresh = true;
    }
    if (layer.goal != weight || desc->fade == 0)
        fade_to(&layer, weight, desc->fade);
    layer.leaving = false;
    player->clips[player->count] = clip;
    player->layers[player->count++] = layer;
    return player->outdated = true;
}

static void drop_request(vela_scene *scene, vela_player *player)
{
    vela_free(&scene->graph->allocator, player->request);
    player->request = NULL;
}

static bool wait_for_prefab(vela_scene *scene, vela_node rig, const vela_play_desc *desc,
                            vela_error *error)
{
    const char *name = desc->name ? desc->name : "";
    vela_player *player = need_player(scene, rig, error);
    if (!player)
        return false;
    vela_request *request =
        vela_allocate(&scene->graph->allocator, sizeof *request + strlen(name) + 1, 1);
    if (!request)
        return vela_fail_memory(error);
    request->desc = *desc;
    memcpy(request->name, name, strlen(name) + 1);
    drop_request(scene, player);
    player->request = request;
    return true;
}

bool vela_animation_play(vela_scene *scene, vela_node rig, const vela_play_desc *desc,
                         vela_error *error)
{
    const vela_play_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!vela_require_row(scene->graph, rig, error))
        return false;
    if (!isfinite(desc->fade) || !isfinite(desc->speed) || !isfinite(desc->time) ||
        !isfinite(desc->weight) || desc->fade < 0 || desc->weight < 0)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a clip's numbers must be finite, and its fade and weight not negative");
    vela_asset prefab = vela_node_prefab(scene, rig), clip;
    if (prefab.id && !vela_asset_prefab(scene->assets, prefab))
        return wait_for_prefab(scene, rig, desc, error);
    return find_clip(scene, rig, desc, &clip, error) && start(scene, rig, clip, desc, error);
}

bool vela_player_rebind(vela_scene *scene, vela_node rig, vela_error *error)
{
    vela_player *player = player_of(scene, rig);
    if (!player)
        return true;
    const vela_rig *bound = rig_of(scene, rig);
    player->outdated = true;
    for (uint32_t i = 0; bound && i < player->count; i++)
        if (!add_weights(scene, rig, player->clips[i], error))
            return false;
    if (!player->request || (bound && !bound->count))
        return true;
    vela_play_desc desc = player->request->desc;
    desc.name = desc.name ? player->request->name : NULL;
    vela_asset clip;
    vela_error fault;
    /* The call that asked has long returned, and the model is sound without its clip. */
    if (!find_clip(scene, rig, &desc, &clip, &fault))
        vela_log(&scene->assets->logger, VELA_LOG_ERROR, "%s", fault.message);
    else if (!start(scene, rig, clip, &desc, error))
        return false;
    drop_request(scene, player);
    return true;
}

bool vela_animation_stop(vela_scene *scene, vela_node rig, float fade)
{
    vela_player *player = player_of(scene, rig);
    if (!isfinite(fade) || fade < 0 || !player)
        return isfinite(fade) && fade >= 0 && vela_vertex_exists(scene->graph, rig);
    drop_request(scene, player);
    for (uint32_t i = 0; i < player->count; i++)
        send_away(&player->layers[i], fade);
    return player->outdated = true;
}

static vela_layer *find_layer(const vela_scene *scene, vela_player *player, const char *name)
{
    for (uint32_t i = player ? player->count : 0; i--;)
        if (!name || !strcmp(vela_clip_name(scene->assets, player->clips[i]), name))
            return &player->layers[i];
    return NULL;
}

static vela_layer *edit_layer(vela_scene *scene, vela_node rig, const char *name, bool valid)
{
    vela_player *player = player_of(scene, rig);
    vela_layer *layer = valid ? find_layer(scene, player, name) : NULL;
    if (layer)
        player->outdated = true;
    return layer;
}

bool vela_animation_seek(vela_scene *scene, vela_node rig, const char *name, float time)
{
    vela_layer *layer = edit_layer(scene, rig, name, isfinite(time));
    if (layer) {
        layer->time = time;
        layer->fresh = true;
    }
    return layer;
}

bool vela_animation_set_paused(vela_scene *scene, vela_node rig, const char *name, bool paused)
{
    vela_layer *layer = edit_layer(scene, rig, name, true);
    if (layer)
        layer->paused = paused;
    return layer;
}

bool vela_animation_set_speed(vela_scene *scene, vela_node rig, const char *name, float speed)
{
    vela_layer *layer = edit_layer(scene, rig, name, isfinite(speed));
    if (layer)
        layer->speed = speed;
    return layer;
}

bool vela_animation_set_weight(vela_scene *scene, vela_node rig, const char *name, float weight,
                               float fade)
{
    bool valid = isfinite(weight) && isfinite(fade) && weight >= 0 && fade >= 0;
    vela_layer *layer = edit_layer(scene, rig, name, valid);
    if (layer) {
        fade_to(layer, weight, fade);
        layer->leaving = false;
    }
    return layer;
}

vela_playback vela_animation_state(const vela_scene *scene, vela_node rig, const char *name)
{
    vela_player *player = player_of(scene, rig);
    const vela_layer *layer = find_layer(scene, player, name);
    if (!layer)
        return (vela_playback){0};
    vela_asset clip = player->clips[layer - player->layers];
    float duration = duration_of(scene, clip);
    return (vela_playback){
        clip,          (float)layer->time, duration,      layer->speed,
        layer->weight, layer->loop,        layer->paused, is_finished(layer, duration)};
}
