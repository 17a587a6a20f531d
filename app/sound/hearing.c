#include "app/sound/hearing.h"

#include "app/app.h"

#include <math.h>
#include <vela/camera.h>

/* A sound in one ear alone is unpleasant through headphones. */
#define WIDEST_PAN 0.9f
#define FAINTEST 1e-4f

/* Of those that fill their part of the picture, the one that is drawn first. */
static vela_node find_camera(const vela_app *app)
{
    vela_node best = {0};
    int32_t lowest = 0;
    for (vela_run run = vela_query_begin(app->sound.cameras); vela_run_next(&run);) {
        const vela_camera *cameras = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++) {
            if (vela_camera_is_ground(&cameras[i]) && (!best.id || cameras[i].priority < lowest) &&
                vela_node_is_enabled(app->scene, run.vertices[i])) {
                best = run.vertices[i];
                lowest = cameras[i].priority;
            }
        }
    }
    return best;
}

bool vela_hearing_begin(vela_hearing *hearing, vela_app *app, vela_error *error)
{
    vela_graph *graph = vela_scene_graph(app->scene);
    vela_query_desc cameras = {{{vela_scene_builtins(app->scene)->camera}}, .ungrouped = true};
    if (!app->sound.cameras && !(app->sound.cameras = vela_query_create(graph, &cameras, error)))
        return false;
    vela_node node = vela_vertex_exists(graph, app->sound.listener) ? app->sound.listener
                     : vela_vertex_exists(graph, app->view.camera)  ? app->view.camera
                                                                    : find_camera(app);
    vela_affine world = node.id ? vela_node_world(app->scene, node) : vela_affine_identity();
    hearing->position = vela_affine_column(&world, 3);
    hearing->right = vela_vec3_normalize(vela_affine_column(&world, 0));
    return true;
}

/* Returns how much of it is left at that distance. */
static float place(const vela_hearing *hearing, const vela_voice_state *voice, float gains[2])
{
    vela_vec3 offset = vela_vec3_subtract(voice->world, hearing->position);
    float near = voice->desc.near_distance, far = voice->desc.far_distance;
    float square = vela_vec3_dot(offset, offset);
    if (!(square < far * far))
        return 0;
    /* Within the near distance it draws to the middle, and so does not flip as it passes by. */
    float distance = VELA_MAX(sqrtf(square), near), way = (distance - near) / (far - near);
    float left = near / distance * (1 - way * way);
    float pan = WIDEST_PAN * vela_vec3_dot(offset, hearing->right) / distance;
    gains[0] *= left * sqrtf(1 - pan);
    gains[1] *= left * sqrtf(1 + pan);
    return isfinite(gains[0] + gains[1]) ? left : 0;
}

/* Voices are offered oldest first, so of equals the newest wins. */
static bool outranks(struct vela_rank rank, struct vela_rank other)
{
    return rank.priority != other.priority ? rank.priority > other.priority
                                           : rank.loudness >= other.loudness;
}

void vela_hearing_offer(vela_hearing *hearing, const vela_voice_state *voice, vela_cue cue)
{
    struct vela_rank rank = {voice->desc.priority, cue.gains[0]};
    if (voice->is_placed)
        rank.loudness *= place(hearing, voice, cue.gains);
    uint32_t at = hearing->count;
    if (rank.loudness < FAINTEST)
        return;
    while (at && outranks(rank, hearing->ranks[at - 1]))
        at--;
    if (at == VELA_HEARD_VOICES)
        return;
    hearing->count = VELA_MIN(hearing->count + 1, VELA_HEARD_VOICES);
    size_t moved = hearing->count - 1 - at;
    memmove(hearing->cues + at + 1, hearing->cues + at, moved * sizeof cue);
    memmove(hearing->ranks + at + 1, hearing->ranks + at, moved * sizeof rank);
    hearing->cues[at] = cue;
    hearing->ranks[at] = rank;
}
