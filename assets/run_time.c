/* Assets that a game makes and changes from its own data. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"

#include <math.h>

typedef struct reference_check {
    const vela_assets *assets;
    vela_error *error;
} reference_check;

static bool check_reference(void *user, vela_asset *reference, vela_asset_type type)
{
    reference_check *check = user;
    return vela_asset_can_be(check->assets, *reference, type) ||
           vela_fail(check->error, VELA_ERROR_HANDLE,
                     "a handle is not that of a loaded or loading %s", vela_asset_type_name(type));
}

/* An array that is missing stays so, for the check to report. False if memory is short. */
#define COPY_ARRAY(arena, array, count)                                                            \
    (!(array) || ((array) = vela_arena_copy(arena, array, count, sizeof *(array))))

static vela_skin *copy_skin(vela_arena *arena, const vela_skin *skin)
{
    vela_skin *copy = vela_arena_copy(arena, skin, 1, sizeof *skin);
    bool ok = copy && COPY_ARRAY(arena, copy->joints, copy->joint_count) &&
              COPY_ARRAY(arena, copy->inverse_binds, copy->joint_count);
    return ok ? copy : NULL;
}

/* With no duration, it lasts until its last key. */
static vela_clip *copy_clip(vela_arena *arena, const vela_clip *clip)
{
    vela_clip *copy = vela_arena_copy(arena, clip, 1, sizeof *clip);
    bool ok = copy && COPY_ARRAY(arena, copy->tracks, copy->track_count);
    for (uint32_t i = 0; ok && i < copy->track_count; i++) {
        vela_track *track = (vela_track *)&copy->tracks[i];
        size_t per_key = track->interpolation == VELA_INTERPOLATION_CUBIC ? 3 : 1;
        ok = COPY_ARRAY(arena, track->times, track->key_count) &&
             COPY_ARRAY(arena, track->values, per_key * track->key_count * track->width);
        if (ok && clip->duration == 0 && track->times && track->key_count)
            copy->duration = VELA_MAX(copy->duration, track->times[track->key_count - 1]);
    }
    return ok ? copy : NULL;
}

void *vela_content_copy(vela_arena *arena, vela_asset_type type, const void *content,
                        vela_error *error)
{
    void *copy;
    if (!content) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "the %s is NULL", vela_asset_type_name(type));
        return NULL;
    }
    if (type == VELA_ASSET_MESH) {
        if (!vela_mesh_check_layout(content, error))
            return NULL;
        copy = vela_mesh_copy(arena, content);
    } else if (type == VELA_ASSET_TEXTURE) {
        if (!vela_texture_check(content, error))
            return NULL;
        copy = vela_texture_copy(arena, content);
    } else if (type == VELA_ASSET_SKIN) {
        copy = copy_skin(arena, content);
    } else if (type == VELA_ASSET_CLIP) {
        copy = copy_clip(arena, content);
    } else if (type == VELA_ASSET_SKY) {
        if ((copy = vela_arena_allocate(arena, 1, sizeof(vela_sky))))
            memcpy(copy, content, sizeof(vela_sky));
    } else if (type == VELA_ASSET_EFFECT) {
        copy = vela_effect_copy(arena, content);
    } else {
        copy = vela_material_copy(arena, content);
    }
    if (!copy)
        vela_fail_memory(error);
    return copy;
}

static bool store_copy(vela_assets *assets, vela_vertex vertex, vela_asset_type type,
                       vela_copy_function *copy_content, const void *content, vela_error *error)
{
    vela_content_memory memory = {.arena.allocator = assets->allocator};
    void *copy = copy_content(&memory.arena, type, content, error);
    bool ok = copy && vela_type_check(&assets->types, type, copy, error) &&
              vela_type_visit(&assets->types, type, copy, check_reference,
                              &(reference_check){assets, error}) &&
              vela_assets_store(assets, vertex, type, copy, &memory, error);
    vela_content_memory_free(&memory);
    return ok;
}

vela_asset vela_asset_make_with(vela_assets *assets, vela_asset_type type,
                                vela_copy_function *copy_content, const void *content,
                                vela_error *error)
{
    vela_vertex vertex = vela_vertex_add(assets->graph, NULL, error);
    if (vertex.id && vela_status_add(assets, vertex, error) &&
        store_copy(assets, vertex, type, copy_content, content, error)) {
        vela_status_of(assets, vertex)->references = 1;
        return vela_asset_of(vertex);
    }
    vela_vertex_remove(assets->graph, vertex, NULL);
    return (vela_asset){0};
}

vela_asset vela_asset_make(vela_assets *assets, vela_asset_type type, const void *content,
                           vela_error *error)
{
    return vela_asset_make_with(assets, type, vela_content_copy, content, error);
}

static bool replace(vela_assets *assets, vela_asset asset, vela_asset_type type,
                    const void *content, vela_error *error)
{
    if (!vela_assets_require(assets, asset, error))
        return false;
    if (vela_asset_type_of(assets, asset) != type ||
        vela_tree_role(assets, vela_vertex_of(asset)) != VELA_ROLE_MADE)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the asset is not a %s made at run time",
                         vela_asset_type_name(type));
    return store_copy(assets, vela_vertex_of(asset), type, vela_content_copy, content, error);
}

bool vela_effect_store(vela_assets *assets, vela_asset *asset, const vela_effect *effect,
                       vela_error *error)
{
    if (asset->id)
        return replace(assets, *asset, VELA_ASSET_EFFECT, effect, error);
    return (*asset = vela_asset_make(assets, VELA_ASSET_EFFECT, effect, error)).id;
}

vela_asset vela_mesh_create(vela_assets *assets, const vela_mesh *mesh, vela_error *error)
{
    return vela_asset_make(assets, VELA_ASSET_MESH, mesh, error);
}

vela_asset vela_material_create(vela_assets *assets, const vela_material *material,
                                vela_error *error)
{
    return vela_asset_make(assets, VELA_ASSET_MATERIAL, material, error);
}

vela_asset vela_texture_create(vela_assets *assets, const vela_texture *texture, vela_error *error)
{
    return vela_asset_make(assets, VELA_ASSET_TEXTURE, texture, error);
}

vela_asset vela_skin_create(vela_assets *assets, const vela_skin *skin, vela_error *error)
{
    return vela_asset_make(assets, VELA_ASSET_SKIN, skin, error);
}

vela_asset vela_clip_create(vela_assets *assets, const vela_clip *clip, vela_error *error)
{
    if (clip &&
        ((clip->track_count && !clip->tracks) || !isfinite(clip->duration) || clip->duration < 0))
        return (vela_asset){vela_fail(error, VELA_ERROR_ARGUMENT,
                                      "the clip lacks its tracks, or a duration of zero or more")};
    return vela_asset_make(assets, VELA_ASSET_CLIP, clip, error);
}

vela_asset vela_sky_create(vela_assets *assets, const vela_sky *sky, vela_error *error)
{
    return vela_asset_make(assets, VELA_ASSET_SKY, sky, error);
}

bool vela_mesh_replace(vela_assets *assets, vela_asset asset, const vela_mesh *mesh,
                       vela_error *error)
{
    return replace(assets, asset, VELA_ASSET_MESH, mesh, error);
}

bool vela_material_replace(vela_assets *assets, vela_asset asset, const vela_material *material,
                           vela_error *error)
{
    return replace(assets, asset, VELA_ASSET_MATERIAL, material, error);
}

bool vela_texture_replace(vela_assets *assets, vela_asset asset, const vela_texture *texture,
                          vela_error *error)
{
    return replace(assets, asset, VELA_ASSET_TEXTURE, texture, error);
}
