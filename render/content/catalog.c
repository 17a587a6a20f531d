#include "render/content/catalog.h"

#include "base/hash.h"
#include "render/content/versions.h"

#include <math.h>
#include <string.h>
#include <vela/loading.h>

static vela_shown shown(const vela_catalog *catalog, vela_asset asset, vela_asset_type type)
{
    return catalog->assets ? vela_asset_shown(catalog->assets, asset, type) : (vela_shown){0};
}

static vela_vertex *vertex_of(const vela_catalog *catalog, vela_content_kind kind, uint32_t number)
{
    return kind == VELA_CONTENT_MESH       ? &vela_catalog_mesh(catalog, number)->vertex
           : kind == VELA_CONTENT_MATERIAL ? &vela_catalog_material(catalog, number)->vertex
                                           : &vela_catalog_texture(catalog, number)->vertex;
}

/* Makes a record for a key that has none. Each key starts with the asset. */
static uint32_t find_or_add(vela_catalog *catalog, vela_content_kind kind, vela_table *table,
                            const void *key, vela_error *error)
{
    uint32_t number = vela_table_find(table, key);
    if (number)
        return number;
    number = vela_table_add(&catalog->allocator, table, key);
    if (!number)
        return vela_fail_memory(error);
    if (vela_content_graph_add(&catalog->content, kind, number, *(const vela_asset *)key,
                               vertex_of(catalog, kind, number), error))
        return number;
    catalog->content.classes[kind].drop(catalog, number);
    return 0;
}

/* Textures */

/* A placeholder stands in only for colours: as normals or roughness it would mean nothing. */
static vela_shown show_texture(const void *owner, uint32_t number)
{
    const vela_catalog *catalog = owner;
    const vela_texture_record *record = vela_catalog_texture(catalog, number);
    vela_shown texture = shown(catalog, record->asset, VELA_ASSET_TEXTURE);
    bool fit = record->form != VELA_TEXTURE_DATA || !texture.content ||
               vela_asset_texture(catalog->assets, record->asset);
    return fit ? texture : (vela_shown){0};
}

const vela_texture *vela_catalog_texture_content(const vela_catalog *catalog, uint32_t number)
{
    const vela_texture *texture = show_texture(catalog, number).content;
    bool fits = texture && VELA_MAX(texture->width, texture->height) <= catalog->largest_texture;
    return fits ? texture : NULL;
}

static bool read_texture(void *owner, uint32_t number, uint64_t *size, vela_error *error)
{
    (void)error;
    vela_catalog *catalog = owner;
    const vela_texture *texture = show_texture(catalog, number).content;
    if (vela_catalog_texture_content(catalog, number))
        *size = vela_texture_size(texture);
    else if (texture)
        vela_log(&catalog->logger, VELA_LOG_WARNING,
                 "a texture of %ux%u is left out: this device's limit is %u on each side",
                 texture->width, texture->height, catalog->largest_texture);
    return true;
}

static bool drop_texture(void *owner, uint32_t number)
{
    vela_table_remove(&((vela_catalog *)owner)->textures, number);
    return true;
}

uint32_t vela_catalog_find_texture(vela_catalog *catalog, vela_asset asset, vela_texture_form form,
                                   vela_error *error)
{
    return find_or_add(catalog, VELA_CONTENT_TEXTURE, &catalog->textures,
                       &(vela_texture_record){asset, form}, error);
}

/* Links `user` to a texture, and sets `*number` to its record, or to zero if it has no content. */
static bool need_texture(vela_catalog *catalog, vela_vertex user, vela_asset asset, bool srgb,
                         uint32_t *number, vela_error *error)
{
    uint32_t found = vela_catalog_find_texture(
        catalog, asset, srgb ? VELA_TEXTURE_COLOR : VELA_TEXTURE_DATA, error);
    *number = found && vela_catalog_texture_content(catalog, found) ? found : 0;
    return found && vela_content_graph_link(&catalog->content, user,
                                            vela_catalog_texture(catalog, found)->vertex, error);
}

/* Materials */

static vela_shown show_material(const void *owner, uint32_t number)
{
    return shown(owner, vela_catalog_material(owner, number)->asset, VELA_ASSET_MATERIAL);
}

typedef struct texture_user {
    vela_catalog *catalog;
    vela_vertex vertex;
} texture_user;

static bool find_texture(void *user, vela_asset asset, bool srgb, uint32_t *number,
                         vela_error *error)
{
    const texture_user *by = user;
    return need_texture(by->catalog, by->vertex, asset, srgb, number, error);
}

static bool find_state(vela_catalog *catalog, uint32_t number, vela_material *material,
                       vela_draw_state *state, vela_error *error)
{
    const vela_material *found = show_material(catalog, number).content;
    texture_user user = {catalog, vela_catalog_material(catalog, number)->vertex};
    *material = found ? *found : vela_material_default();
    return vela_material_state(catalog->shading, material, find_texture, &user, state, error);
}

/* Its values are too small to count against the budget. */
static bool read_material(void *owner, uint32_t number, uint64_t *size, vela_error *error)
{
    *size = 0;
    return find_state(owner, number, &(vela_material){0}, &(vela_draw_state){0}, error);
}

static void set_state(vela_catalog *catalog, vela_material_record *record, vela_draw_state state)
{
    if (record->state.effect)
        vela_shading_effect(catalog->shading, record->state.effect)->users--;
    if (state.effect)
        vela_shading_effect(catalog->shading, state.effect)->users++;
    catalog->shading->unsettled |= record->state.effect && record->state.effect != state.effect;
    record->state = state;
}

static bool is_glossy(const vela_material *material)
{
    return !material->unlit &&
           (material->metallic > 0.3f || (material->specular > 0 && material->roughness < 0.35f) ||
            material->clearcoat + material->transmission + vela_vec3_length(material->sheen_color) >
                0);
}

static bool adopt_material(void *owner, uint32_t number, vela_error *error)
{
    vela_catalog *catalog = owner;
    vela_material_record *record = vela_catalog_material(catalog, number);
    vela_material material;
    vela_draw_state state;
    if (!find_state(catalog, number, &material, &state, error))
        return false;
    char name[256] = "a material";
    uint64_t revision = show_material(catalog, number).revision;
    bool check = (material.value_count || material.effect.id) && record->checked != revision;
    if (check && vela_asset_path(catalog->assets, record->asset, NULL, 0))
        vela_asset_path(catalog->assets, record->asset, name, sizeof name);
    if (!vela_material_write(catalog->shading, &material, state.effect, number, check ? name : NULL,
                             error))
        return false;
    record->checked = revision;
    bool changed =
        (record->users || record->copies) && memcmp(&state, &record->state, sizeof state) != 0;
    vela_shading_effect(catalog->shading, state.effect)->edited |= changed;
    record->replaced |=
        changed || record->copies ||
        (record->users && catalog->has_levels && is_glossy(&material) > record->glossy);
    record->glossy = is_glossy(&material);
    catalog->replaced |= record->replaced;
    set_state(catalog, record, state);
    return true;
}

static bool drop_material(void *owner, uint32_t number)
{
    vela_catalog *catalog = owner;
    vela_material_record *record = vela_catalog_material(catalog, number);
    if (record->users || record->copies)
        return false;
    set_state(catalog, record, (vela_draw_state){0});
    vela_table_remove(&catalog->materials, number);
    return true;
}

uint32_t vela_catalog_find_material(vela_catalog *catalog, vela_asset asset, vela_error *error)
{
    return find_or_add(catalog, VELA_CONTENT_MATERIAL, &catalog->materials,
                       &(vela_material_record){asset}, error);
}

uint32_t vela_catalog_copy_material(vela_catalog *catalog, uint32_t material, uint32_t object,
                                    const vela_node_values *values, vela_error *error)
{
    vela_material_record key = {vela_catalog_material(catalog, material)->asset, object};
    uint32_t number = vela_table_add(&catalog->allocator, &catalog->materials, &key);
    if (!number)
        return vela_fail_memory(error);
    vela_material_record *base = vela_catalog_material(catalog, material);
    if (!vela_material_override(catalog->shading, values, base->state.effect, material, number,
                                error)) {
        vela_table_remove(&catalog->materials, number);
        return 0;
    }
    base->copies++;
    vela_catalog_material(catalog, number)->base = material;
    vela_catalog_material(catalog, number)->glossy = base->glossy;
    vela_catalog_material(catalog, number)->state = base->state;
    return number;
}

void vela_catalog_leave_material(vela_catalog *catalog, uint32_t material)
{
    vela_material_record *record = vela_catalog_material(catalog, material);
    record->users--;
    if (record->base) {
        vela_catalog_material(catalog, record->base)->copies--;
        vela_table_remove(&catalog->materials, material);
    }
}

bool vela_catalog_follow_effects(vela_catalog *catalog, vela_error *error)
{
    if (!vela_shading_follow(catalog->shading, error))
        return false;
    catalog->outdated |= vela_shading_promote(catalog->shading, true);
    for (uint32_t number = 0;
         catalog->outdated && (number = vela_table_next(&catalog->materials, number));)
        if (!vela_catalog_material(catalog, number)->base &&
            !adopt_material(catalog, number, error))
            return false;
    catalog->outdated = false;
    return true;
}

/* Meshes */

static vela_shown show_mesh(const void *owner, uint32_t number)
{
    return shown(owner, vela_catalog_mesh(owner, number)->asset, VELA_ASSET_MESH);
}

const vela_mesh *vela_catalog_mesh_content(const vela_catalog *catalog, uint32_t number)
{
    return show_mesh(catalog, number).content;
}

static bool need_materials(vela_catalog *catalog, vela_vertex user,
                           const vela_mesh_version *version, vela_error *error)
{
    for (uint32_t i = 0; i < version->piece_count; i++) {
        if (!version->pieces[i].material.id)
            continue;
        uint32_t number = vela_catalog_find_material(catalog, version->pieces[i].material, error);
        if (!number ||
            !vela_content_graph_link(&catalog->content, user,
                                     vela_catalog_material(catalog, number)->vertex, error))
            return false;
    }
    return true;
}

static bool read_mesh(void *owner, uint32_t number, uint64_t *size, vela_error *error)
{
    vela_catalog *catalog = owner;
    vela_mesh_record *record = vela_catalog_mesh(catalog, number);
    const vela_mesh *mesh = vela_catalog_mesh_content(catalog, number);
    vela_version_retire(catalog, &record->next);
    record->staged = true;
    record->next.serial = ++catalog->serials;
    record->next.replaced_in = record->seen ? catalog->content.frame : 0;
    record->seen |= mesh && mesh == vela_asset_mesh(catalog->assets, record->asset);
    if (mesh && mesh->primitive_count && !vela_version_place(catalog, mesh, &record->next, error))
        return false;
    *size = record->next.words.count * (uint64_t)sizeof(uint32_t);
    return need_materials(catalog, record->vertex, &record->next, error);
}

static bool adopt_mesh(void *owner, uint32_t number, vela_error *error)
{
    vela_catalog *catalog = owner;
    vela_mesh_record *record = vela_catalog_mesh(catalog, number);
    if (record->staged) {
        vela_version_retire(catalog, &record->drawn);
        record->drawn = record->next;
        record->next = (vela_mesh_version){0};
        record->staged = false;
        record->replaced = record->users;
        catalog->replaced |= record->replaced;
    }
    return need_materials(catalog, record->vertex, &record->drawn, error);
}

static bool drop_mesh(void *owner, uint32_t number)
{
    vela_catalog *catalog = owner;
    vela_mesh_record *record = vela_catalog_mesh(catalog, number);
    if (record->users)
        return false;
    vela_version_retire(catalog, &record->drawn);
    vela_version_retire(catalog, &record->next);
    vela_table_remove(&catalog->meshes, number);
    return true;
}

uint32_t vela_catalog_find_mesh(vela_catalog *catalog, vela_asset asset, vela_error *error)
{
    return find_or_add(catalog, VELA_CONTENT_MESH, &catalog->meshes, &asset, error);
}

/* Batches */

static bool is_resident(const vela_catalog *catalog, vela_content_kind kind, uint32_t number)
{
    const vela_content_item *item =
        vela_content_graph_item(&catalog->content, *vertex_of(catalog, kind, number));
    return item && item->resident;
}

static uint64_t sort_key_of(const vela_draw_state *state)
{
    return (uint64_t)state->effect << 48 |
           (uint64_t)(vela_hash_integer(state->features) >> 16) << 32 |
           (uint32_t)vela_hash_bytes(state, sizeof *state);
}

/* Blended triangles show their order, and an effect may do anything with a vertex: a flat sheet may
 * be a flag. */
bool vela_catalog_may_simplify(const vela_catalog *catalog, const vela_draw_state *state)
{
    return state->alpha_mode != VELA_ALPHA_BLEND &&
           !vela_shading_effect(catalog->shading, state->effect)->name.asset.id;
}

static void follow_mesh(vela_catalog *catalog, vela_batch *batch)
{
    catalog->revision++;
    batch->level_count = batch->cluster_count = 0;
    if (!batch->key.mesh)
        return;
    const vela_mesh_version *version = &vela_catalog_mesh(catalog, batch->key.mesh)->drawn;
    if (batch->key.primitive >= version->piece_count)
        return; /* Its objects are about to be made again. */
    const vela_piece *piece = &version->pieces[batch->key.primitive];
    batch->part = piece->part;
    batch->bounds = piece->bounds;
    bool resident = is_resident(catalog, VELA_CONTENT_MESH, batch->key.mesh);
    const vela_draw_state *state = &batch->key.state;
    for (size_t i = 0; i < VELA_COUNT_OF(state->textures); i++)
        if (state->textures[i])
            resident &= is_resident(catalog, VELA_CONTENT_TEXTURE, state->textures[i]);
    if (!resident) {
        batch->part.index_count = 0;
    } else if (piece->levels && (piece->authored || vela_catalog_may_simplify(catalog, state))) {
        batch->level_count = piece->level_count;
        batch->cluster_count = piece->cluster_count;
        const vela_level *glossy = piece->levels + piece->level_count;
        batch->levels = batch->glossy ? glossy : piece->levels;
        batch->clusters = (const vela_cluster *)(glossy + piece->level_count);
        while (batch->level_count > 1 && isinf(batch->levels[batch->level_count - 1].error))
            batch->level_count--;
    }
}

uint32_t vela_catalog_join_batch(vela_catalog *catalog, uint32_t mesh, uint32_t primitive,
                                 uint32_t material, uint64_t features, vela_error *error)
{
    const vela_piece *piece = &vela_catalog_mesh(catalog, mesh)->drawn.pieces[primitive];
    vela_draw_state state = vela_primitive_state(vela_catalog_material(catalog, material)->state,
                                                 piece->topology, piece->part.channels);
    state.features |= features;
    struct vela_batch_key key = {mesh, primitive, state};
    uint32_t number = vela_table_find(&catalog->batches, &key);
    if (!number && !(number = vela_table_add(&catalog->allocator, &catalog->batches, &key)))
        return vela_fail_memory(error);

    vela_batch *batch = vela_catalog_batch(catalog, number);
    bool glossier = vela_catalog_material(catalog, material)->glossy > batch->glossy;
    batch->glossy |= glossier;
    if (!batch->users++ || glossier) {
        batch->sort_key = sort_key_of(&state);
        follow_mesh(catalog, batch);
    }
    batch->bounds = piece->bounds; /* The batch may have outlived a change of its mesh. */
    return number;
}

void vela_catalog_leave_batch(vela_catalog *catalog, uint32_t batch)
{
    vela_batch *left = vela_catalog_batch(catalog, batch);
    if (--left->users)
        return;
    vela_catalog_retire_words(catalog, left->words);
    vela_table_remove(&catalog->batches, batch);
    catalog->revision++;
}

uint32_t vela_catalog_add_chunk(vela_catalog *catalog, uint32_t serial,
                                const vela_draw_state *state, vela_part *part,
                                vela_merged_words *merged, vela_error *error)
{
    const vela_allocator *allocator = &catalog->allocator;
    uint32_t stride = vela_vertex_words(part->channels), number = 0;
    uint64_t count = (part->vertex_count + UINT64_C(1)) * stride + part->index_count;
    struct vela_batch_key key = {0, serial, *state};
    if (!vela_array_reserve(allocator, &catalog->merged, catalog->merged.count + 1))
        return vela_fail_memory(error);
    if (!vela_catalog_take_words(catalog, count, &merged->range, error))
        return 0;
    if (!(merged->words = vela_allocate_zeroed(allocator, count, sizeof *merged->words)) ||
        !(number = vela_table_add(allocator, &catalog->batches, &key))) {
        vela_free(allocator, merged->words);
        vela_ranges_release(&catalog->geometry, merged->range);
        return vela_fail_memory(error);
    }
    catalog->revision++;
    vela_part_place(part, merged->range.first);
    catalog->merged.items[catalog->merged.count++] = *merged;
    *vela_catalog_batch(catalog, number) =
        (vela_batch){key, .sort_key = sort_key_of(state), .part = *part, .words = merged->range};
    return number;
}

/* The whole */

bool vela_catalog_start(vela_catalog *catalog, vela_shading *shading, uint32_t largest_texture,
                        vela_error *error)
{
    static const vela_content_class classes[VELA_CONTENT_KIND_COUNT] = {
        [VELA_CONTENT_TEXTURE] = {"texture", show_texture, read_texture, NULL, drop_texture},
        [VELA_CONTENT_MATERIAL] = {"material", show_material, read_material, adopt_material,
                                   drop_material},
        [VELA_CONTENT_MESH] = {"mesh", show_mesh, read_mesh, adopt_mesh, drop_mesh},
    };
    *catalog = (vela_catalog){
        .allocator = shading->allocator,
        .logger = shading->logger,
        .assets = shading->assets,
        .shading = shading,
        .largest_texture = largest_texture,
        .content = {shading->allocator, shading->assets, classes, catalog},
        .meshes = {sizeof(vela_mesh_record), sizeof(vela_asset)},
        .materials = {sizeof(vela_material_record), offsetof(vela_material_record, vertex)},
        .textures = {sizeof(vela_texture_record), offsetof(vela_texture_record, vertex)},
        .batches = {sizeof(vela_batch), sizeof(struct vela_batch_key)},
    };
    return vela_content_graph_start(&catalog->content, error);
}

void vela_catalog_end(vela_catalog *catalog)
{
    const vela_allocator *allocator = &catalog->allocator;
    for (uint32_t number = 0; (number = vela_table_next(&catalog->meshes, number));) {
        vela_version_free(catalog, &vela_catalog_mesh(catalog, number)->drawn);
        vela_version_free(catalog, &vela_catalog_mesh(catalog, number)->next);
    }
    vela_content_graph_free(&catalog->content);
    vela_table_free(allocator, &catalog->meshes);
    vela_table_free(allocator, &catalog->materials);
    vela_table_free(allocator, &catalog->textures);
    vela_table_free(allocator, &catalog->batches);
    vela_array_free(allocator, &catalog->geometry.holes);

    for (uint32_t i = 0; i < catalog->merged.count; i++)
        vela_free(allocator, catalog->merged.items[i].words);
    vela_array_free(allocator, &catalog->merged);
    vela_array_free(allocator, &catalog->retired);
}

void vela_catalog_follow_meshes(vela_catalog *catalog)
{
    if (catalog->content.shifted)
        for (uint32_t number = 0; (number = vela_table_next(&catalog->batches, number));)
            follow_mesh(catalog, vela_catalog_batch(catalog, number));
    catalog->content.shifted = false;
}

bool vela_catalog_plan(vela_catalog *catalog, vela_error *error)
{
    if (!vela_content_graph_plan(&catalog->content, error))
        return false;
    vela_catalog_follow_meshes(catalog);
    return true;
}

bool vela_catalog_is_current(const vela_catalog *catalog, vela_asset asset)
{
    const struct {
        vela_content_kind kind;
        uint32_t number;
    } forms[] = {
        {VELA_CONTENT_MESH, vela_table_find(&catalog->meshes, &asset)},
        {VELA_CONTENT_MATERIAL,
         vela_table_find(&catalog->materials, &(vela_material_record){asset})},
        {VELA_CONTENT_TEXTURE, vela_table_find(&catalog->textures, &(vela_texture_record){asset})},
        {VELA_CONTENT_TEXTURE,
         vela_table_find(&catalog->textures, &(vela_texture_record){asset, true})},
    };
    bool current = false;
    for (size_t i = 0; i < VELA_COUNT_OF(forms); i++) {
        if (!forms[i].number)
            continue;
        const vela_content_item *item = vela_content_graph_item(
            &catalog->content, *vertex_of(catalog, forms[i].kind, forms[i].number));
        current = !item->waiting && item->revision == vela_asset_revision(catalog->assets, asset);
        if (!current)
            break;
    }
    return current;
}

void vela_catalog_forget_replaced(vela_catalog *catalog)
{
    for (uint32_t number = 0; (number = vela_table_next(&catalog->meshes, number));)
        vela_catalog_mesh(catalog, number)->replaced = false;
    for (uint32_t number = 0; (number = vela_table_next(&catalog->materials, number));)
        vela_catalog_material(catalog, number)->replaced = false;
    catalog->replaced = false;
}
