/* The checks that all content passes, whether imported or made at run time. */
#include "assets/detail/check.h"

#include "assets/bounds.h"
#include "assets/content.h"
#include "assets/prefab/properties.h"
#include "base/math/finite.h"

#include <math.h>
#include <string.h>

#define invalid(error, ...) vela_fail(error, VELA_ERROR_ARGUMENT, __VA_ARGS__)

static bool measure_primitive(vela_primitive *primitive, vela_error *error)
{
    vela_bounds_result result =
        VELA_KERNEL_FOR(vela_find_bounds, vela_simd_best())(primitive, &primitive->bounds);
    if (result != VELA_BOUNDS_BAD_INDEX || !primitive->indices)
        return result == VELA_BOUNDS_FOUND || invalid(error, "a position is not a finite number");
    uint32_t bad = 0;
    while (primitive->indices[bad] < primitive->vertex_count)
        bad++;
    return invalid(error, "index %u is %u, which is out of range: there are %u vertices", bad,
                   primitive->indices[bad], primitive->vertex_count);
}

static bool check_layout(const vela_primitive *primitive, uint32_t target_count, vela_error *error)
{
    if ((unsigned)primitive->topology > VELA_POINTS)
        return invalid(error, "the topology is unknown");
    if (!primitive->positions || !primitive->vertex_count)
        return invalid(error, "there are no positions");
    if (!primitive->indices && primitive->index_count &&
        primitive->index_count != primitive->vertex_count)
        return invalid(error, "index_count is %u, but there are no indices",
                       primitive->index_count);
    uint32_t count = primitive->indices ? primitive->index_count : primitive->vertex_count;
    uint32_t corners = primitive->topology == VELA_TRIANGLES ? 3
                       : primitive->topology == VELA_LINES   ? 2
                                                             : 1;
    if (!count || count % corners)
        return invalid(error, "the number of %s, %u, is not a positive multiple of %u",
                       primitive->indices ? "indices" : "vertices", count, corners);
    if (primitive->influence_count % 4)
        return invalid(error, "influence_count is not a multiple of 4");
    if (!primitive->influence_count != !primitive->joints ||
        !primitive->influence_count != !primitive->weights)
        return invalid(error, "influence_count, joints and weights must be given together");
    if (target_count && !primitive->targets)
        return invalid(error, "the mesh has morph targets, but the primitive has none");
    return true;
}

bool vela_mesh_check_layout(const vela_mesh *mesh, vela_error *error)
{
    if (vela_mesh_total(mesh) < mesh->coarse_count || (vela_mesh_total(mesh) && !mesh->primitives))
        return invalid(error, "the mesh has no array of primitives");
    for (uint32_t i = 0; i < vela_mesh_total(mesh); i++)
        if (!check_layout(&mesh->primitives[i], mesh->target_count, error))
            return vela_error_prefix(error, "primitive %u", i);
    return true;
}

static bool check_mesh(vela_mesh *mesh, vela_error *error)
{
    if (!vela_mesh_check_layout(mesh, error))
        return false;
    mesh->bounds = vela_box_empty();
    for (uint32_t i = 0; i < vela_mesh_total(mesh); i++) {
        vela_primitive *primitive = (vela_primitive *)&mesh->primitives[i];
        if (!primitive->indices)
            primitive->index_count = primitive->vertex_count;
        if (!measure_primitive(primitive, error) || !vela_detail_check(primitive, error))
            return vela_error_prefix(error, "primitive %u", i);
        mesh->bounds = vela_box_union(mesh->bounds, primitive->bounds);
    }
    return vela_authored_levels_check(mesh, error);
}

static bool check_slot(const vela_texture_slot *slot, vela_error *error)
{
    const vela_sampler *sampler = &slot->sampler;
    const float numbers[] = {slot->offset.x, slot->offset.y, slot->scale.x, slot->scale.y,
                             slot->rotation};
    if (slot->uv_set >= VELA_UV_SETS)
        return invalid(error, "the UV set is %u, but the last is %d", slot->uv_set,
                       VELA_UV_SETS - 1);
    if ((unsigned)sampler->wrap_u > VELA_WRAP_MIRROR ||
        (unsigned)sampler->wrap_v > VELA_WRAP_MIRROR ||
        (unsigned)sampler->magnify > VELA_FILTER_NEAREST ||
        (unsigned)sampler->minify > VELA_FILTER_NEAREST ||
        (unsigned)sampler->mipmap > VELA_FILTER_NONE)
        return invalid(error, "the sampler has an unknown wrap or filter");
    return vela_all_finite(numbers, VELA_COUNT_OF(numbers)) ||
           invalid(error, "the UV transform is not finite");
}

static bool check_value(const vela_material_value *value, vela_error *error)
{
    if (!value->name[0] || !memchr(value->name, 0, sizeof value->name))
        return invalid(error, "its name is empty, or does not end");
    if (value->count > VELA_COUNT_OF(value->numbers) ||
        !vela_all_finite(value->numbers, value->count) || (value->count && value->texture.id))
        return invalid(error, "%s must be a texture, or up to 16 finite numbers", value->name);
    return check_slot(&(vela_texture_slot){.sampler = value->sampler}, error);
}

static bool check_effect(const vela_effect *effect, vela_error *error)
{
    bool whole = effect->file_count && effect->names && effect->texts;
    for (uint32_t i = 0; whole && i < effect->file_count; i++)
        whole = effect->names[i] && effect->texts[i];
    return whole || invalid(error, "the effect lacks its files");
}

static bool check_material(const vela_material *material, vela_error *error)
{
    for (const vela_material_factor *factor = vela_material_factors; factor->name; factor++)
        if (!vela_all_finite(vela_factor_numbers(material, factor), factor->count))
            return invalid(error, "the material's %s is not a finite number", factor->name);
    if ((unsigned)material->alpha_mode > VELA_ALPHA_BLEND)
        return invalid(error, "the alpha mode is unknown");
    for (int i = 0; i < VELA_SLOT_COUNT; i++)
        if (!check_slot(&material->slots[i], error))
            return vela_error_prefix(error, "texture slot %d", i);
    if (material->value_count && !material->values)
        return invalid(error, "the material lacks its values");
    for (uint32_t i = 0; i < material->value_count; i++)
        if (!check_value(&material->values[i], error))
            return vela_error_prefix(error, "value %u", i);
    return true;
}

bool vela_texture_check(const vela_texture *texture, vela_error *error)
{
    if (!texture->width || !texture->height || !texture->pixels)
        return invalid(error, "the texture has no pixels");
    if (VELA_MAX(texture->width, texture->height) > VELA_MAX_TEXTURE_SIDE)
        return vela_fail(error, VELA_ERROR_LIMIT,
                         "the texture is %ux%u, and the limit is %d a side", texture->width,
                         texture->height, VELA_MAX_TEXTURE_SIDE);
    if (texture->mip_count > vela_full_mip_count(texture))
        return invalid(error, "mip_count is %u, but a texture of this size has at most %u",
                       texture->mip_count, vela_full_mip_count(texture));
    return (unsigned)texture->format < VELA_PIXEL_FORMAT_COUNT ||
           invalid(error, "the pixel format is unknown");
}

static bool check_node(const vela_prefab_node *node, vela_error *error)
{
    if (!node->weights != !node->weight_count)
        return invalid(error, "weights and weight_count must be given together");
    if (node->shear && !vela_all_finite((const float *)node->shear, 12))
        return invalid(error, "the matrix is not finite");
    return !node->light || (unsigned)node->light->type <= VELA_LIGHT_SPOT ||
           invalid(error, "the type of light is unknown");
}

static bool check_model(const vela_prefab_model *model, uint32_t node_count, vela_error *error)
{
    bool sound = model->top < node_count && (model->nodes || !model->node_count);
    for (uint32_t i = 0; sound && i < model->node_count; i++)
        sound = model->nodes[i] >= -1 && model->nodes[i] < (int64_t)node_count;
    return sound || invalid(error, "a model within the prefab names a node that is not there");
}

static bool check_prefab(const vela_prefab *prefab, vela_error *error)
{
    if ((prefab->node_count &&
         !(prefab->parents && prefab->names && prefab->transforms && prefab->nodes)) ||
        (prefab->column_count && !prefab->columns) || (prefab->model_count && !prefab->models))
        return invalid(error, "the prefab lacks one of its arrays");
    for (uint32_t i = 0; i < prefab->column_count; i++)
        if (!vela_column_check(&prefab->columns[i], prefab->node_count, error))
            return false;
    for (uint32_t i = 0; i < prefab->model_count; i++)
        if (!check_model(&prefab->models[i], prefab->node_count, error))
            return false;
    for (uint32_t i = 0; i < prefab->node_count; i++) {
        float numbers[sizeof(vela_transform) / sizeof(float)];
        memcpy(numbers, &prefab->transforms[i], sizeof numbers);
        if (prefab->parents[i] < -1 || prefab->parents[i] >= (int64_t)i)
            return invalid(error, "the parent of node %u does not come before it", i);
        if (!vela_all_finite(numbers, VELA_COUNT_OF(numbers)))
            return invalid(error, "the transform of node %u is not finite", i);
        if (!check_node(&prefab->nodes[i], error))
            return vela_error_prefix(error, "node %u", i);
    }
    return true;
}

static bool check_track(const vela_track *track, vela_error *error)
{
    size_t values_per_key = track->interpolation == VELA_INTERPOLATION_CUBIC ? 3 : 1;
    if (!track->key_count || !track->times || !track->values)
        return invalid(error, "there are no keys");
    if ((unsigned)track->target > VELA_TRACK_WEIGHTS ||
        (unsigned)track->interpolation > VELA_INTERPOLATION_CUBIC)
        return invalid(error, "the target or the interpolation is unknown");
    if (track->target != VELA_TRACK_WEIGHTS &&
        track->width != (track->target == VELA_TRACK_ROTATION ? 4 : 3))
        return invalid(error, "a width of %u does not suit the target", track->width);
    if (!vela_all_finite(track->times, track->key_count) ||
        !vela_all_finite(track->values, values_per_key * track->key_count * track->width))
        return invalid(error, "a key is not a finite number");
    for (uint32_t i = 1; i < track->key_count; i++)
        if (track->times[i] < track->times[i - 1])
            return invalid(error, "key %u comes earlier than the one before it", i);
    return true;
}

static bool check_clip(const vela_clip *clip, vela_error *error)
{
    for (uint32_t i = 0; i < clip->track_count; i++)
        if (!check_track(&clip->tracks[i], error))
            return vela_error_prefix(error, "track %u", i);
    return true;
}

static bool check_skin(const vela_skin *skin, vela_error *error)
{
    if (!skin->joint_count || !skin->joints || !skin->inverse_binds)
        return invalid(error, "the skin has no joints");
    return vela_all_finite((const float *)skin->inverse_binds, (size_t)skin->joint_count * 12) ||
           invalid(error, "an inverse bind matrix is not finite");
}

static bool check_sky(const vela_sky *sky, vela_error *error)
{
    for (int face = 0; face < VELA_SKY_FACES; face++)
        if (!sky->faces[face].id == !sky->panorama.id)
            return invalid(error, "a sky has either a panorama or six faces");
    return (isfinite(sky->intensity) && sky->intensity >= 0) ||
           invalid(error, "the sky's intensity is negative or not finite");
}

static bool check_raw(const vela_raw *raw, vela_error *error)
{
    return (raw->bytes && !raw->bytes[raw->size]) || invalid(error, "no zero follows the bytes");
}

bool vela_content_check(vela_asset_type type, void *content, vela_error *error)
{
    switch (type) {
    case VELA_ASSET_MESH:
        return check_mesh(content, error);
    case VELA_ASSET_EFFECT:
        return check_effect(content, error);
    case VELA_ASSET_MATERIAL:
        return check_material(content, error);
    case VELA_ASSET_TEXTURE:
        return vela_texture_check(content, error);
    case VELA_ASSET_PREFAB:
        return check_prefab(content, error);
    case VELA_ASSET_SKIN:
        return check_skin(content, error);
    case VELA_ASSET_CLIP:
        return check_clip(content, error);
    case VELA_ASSET_SKY:
        return check_sky(content, error);
    case VELA_ASSET_RAW:
        return check_raw(content, error);
    default:
        return invalid(error, "that is not a type of content");
    }
}
