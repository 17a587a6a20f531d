/* Clips apart from any scene. */
#include <vela/animation.h>

#include "assets/store.h"
#include "scene/animation/sample.h"

const char *vela_clip_name(const vela_assets *assets, vela_asset clip)
{
    const char *part = vela_vertex_name(vela_assets_graph(assets), (vela_vertex){clip.id});
    const char *slash = part ? strchr(part, '/') : NULL;
    return slash ? slash + 1 : "";
}

void vela_track_sample(const vela_track *track, float time, float *value)
{
    vela_key_span span = vela_find_keys(track, time);
    if (track->target == VELA_TRACK_ROTATION)
        *(vela_rotation *)value = vela_sample_rotation(track, span);
    else
        vela_sample_floats(track, span, 0, track->width, value);
}

/* The count of nodes if there is none. */
static uint32_t find_namesake(const vela_prefab *prefab, const char *name)
{
    for (uint32_t i = 0; name && name[0] && i < prefab->node_count; i++)
        if (prefab->names[i] && !strcmp(prefab->names[i], name))
            return i;
    return prefab->node_count;
}

vela_asset vela_clip_retarget(vela_assets *assets, vela_asset clip, vela_asset from, vela_asset to,
                              vela_error *error)
{
    const vela_clip *source = vela_asset_clip(assets, clip);
    const vela_prefab *old = vela_asset_prefab(assets, from), *next = vela_asset_prefab(assets, to);
    if (!source || !old || !next)
        return (vela_asset){vela_fail(error, VELA_ERROR_HANDLE,
                                      "retargeting needs a loaded clip and two loaded prefabs")};
    vela_track *tracks = vela_allocate(&assets->allocator, source->track_count, sizeof *tracks);
    if (!tracks)
        return (vela_asset){vela_fail_memory(error)};
    vela_clip made = {source->duration, 0, tracks};
    for (uint32_t i = 0; i < source->track_count; i++) {
        vela_track track = source->tracks[i];
        track.node =
            find_namesake(next, track.node < old->node_count ? old->names[track.node] : NULL);
        if (track.node < next->node_count)
            tracks[made.track_count++] = track;
    }
    vela_asset asset = {0};
    if (made.track_count)
        asset = vela_clip_create(assets, &made, error);
    else
        vela_error_set(error, VELA_ERROR_NOT_FOUND,
                       "no node that the clip '%s' moves has a namesake in the other prefab",
                       vela_clip_name(assets, clip));
    vela_free(&assets->allocator, tracks);
    return asset;
}
