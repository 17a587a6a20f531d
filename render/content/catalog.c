#include "render/content/catalog.h"

#include "base/hash.h"

#include <string.h>
#include <vela/loading.h>

vela_catalog vela_catalog_make(const vela_assets *assets, uint32_t largest_texture,
                               vela_allocator allocator, vela_logger logger)
{
    return (vela_catalog){
        .allocator = allocator,
        .logger = logger,
        .assets = assets,
        .largest_texture = largest_texture,
        .meshes = {sizeof(vela_mesh_record), sizeof(vela_asset)},
        .materials = {sizeof(vela_material_record), sizeof(vela_asset)},
        .textures = {sizeof(vela_texture_record), offsetof(vela_texture_record, revision)},
        .batches = {sizeof(vela_batch), sizeof(struct vela_batch_key)},
    };
}

void vela_catalog_free(vela_catalog *catalog)
{
    const vela_allocator *allocator = &catalog->allocator;
    for (uint32_t number = 0; (number = vela_table_next(&catalog->meshes, number));)
        vela_free(allocator, vela_catalog_mesh(catalog, number)->parts);
    vela_table_free(allocator, &catalog->meshes);
    vela_table_free(allocator, &catalog->materials);
    vela_table_free(allocator, &catalog->textures);
    vela_table_free(allocator, &catalog->batches);
    vela_array_free(allocator, &catalog->geometry.holes);
    vela_array_free(allocator, &catalog->values);
    vela_array_free(allocator, &catalog->changed_meshes);
    vela_array_free(allocator, &catalog->changed_textures);
}

static vela_shown shown(const vela_catalog *catalog, vela_asset asset, vela_asset_type type)
{
    return catalog->assets ? vela_asset_shown(catalog->assets, asset, type) : (vela_shown){0};
}

/* A placeholder stands in only for colours: as normals or roughness it would mean nothing. */
static vela_shown shown_texture(const vela_catalog *catalog, const vela_texture_record *record)
{
    vela_shown texture = shown(catalog, record->asset, VELA_ASSET_TEXTURE);
    bool fit =
        record->srgb || !texture.content || vela_asset_texture(catalog->assets, record->asset);
    return fit ? texture : (vela_shown){0};
}

/* Makes a record for a key that has none. `load` fills it. */
static uint32_t find_or_load(vela_catalog *catalog, vela_table *table, const void *key,
                             bool (*load)(vela_catalog *, uint32_t, vela_error *),
                             vela_error *error)
{
    uint32_t number = vela_table_find(table, key);
    if (number)
        return number;
    number = vela_table_add(&catalog->allocator, table, key);
    if (!number)
        return vela_fail_memory(error);
    if (load(catalog, number, error))
        return number;
    vela_table_remove(table, number);
    return 0;
}

/* Textures */

const vela_texture *vela_catalog_texture_content(const vela_catalog *catalog, uint32_t number)
{
    const vela_texture_record *record = vela_table_at(&catalog->textures, number);
    const vela_texture *texture = shown_texture(catalog, record).content;
    bool fits = texture && VELA_MAX(texture->width, texture->height) <= catalog->largest_texture;
    return fits ? texture : NULL;
}

static bool load_texture(vela_catalog *catalog, uint32_t number, vela_error *error)
{
    if (!vela_array_push(&catalog->allocator, &catalog->changed_textures, number))
        return vela_fail_memory(error);
    vela_texture_record *record = vela_table_at(&catalog->textures, number);
    record->revision = shown_texture(catalog, record).revision;
    const vela_texture *texture = shown_texture(catalog, record).content;
    if (texture && !vela_catalog_texture_content(catalog, number))
        vela_log(&catalog->logger, VELA_LOG_WARNING,
                 "a texture of %ux%u is left out: this device's limit is %u on each side",
                 texture->width, texture->height, catalog->largest_texture);
    return true;
}

static bool refresh_textures(vela_catalog *catalog, vela_error *error)
{
    for (uint32_t number = 0; (number = vela_table_next(&catalog->textures, number));) {
        const vela_texture_record *record = vela_table_at(&catalog->textures, number);
        if (record->revision != shown_texture(catalog, record).revision &&
            !load_texture(catalog, number, error))
            return false;
        if (!record->revision)
            vela_table_remove(&catalog->textures, number);
    }
    return true;
}

/* Materials */

static bool find_textures(vela_catalog *catalog, const vela_material *material, uint32_t *textures,
                          vela_error *error)
{
    for (vela_slot slot = 0; slot < VELA_SLOT_COUNT; slot++) {
        vela_texture_record key = {material->slots[slot].texture,
                                   slot == VELA_SLOT_BASE_COLOR || slot == VELA_SLOT_EMISSIVE};
        if (!shown_texture(catalog, &key).content)
            continue;
        uint32_t number = find_or_load(catalog, &catalog->textures, &key, load_texture, error);
        if (!number)
            return false;
        textures[slot] = vela_catalog_texture_content(catalog, number) ? number : 0;
    }
    return true;
}

static bool load_material(vela_catalog *catalog, uint32_t number, vela_error *error)
{
    vela_material_record *record = vela_catalog_material(catalog, number);
    const vela_material *found = shown(catalog, record->asset, VELA_ASSET_MATERIAL).content;
    vela_material material = found ? *found : vela_material_default();
    uint32_t textures[VELA_SLOT_COUNT] = {0};
    if (!find_textures(catalog, &material, textures, error))
        return false;
    if (!vela_array_reserve(&catalog->allocator, &catalog->values, number + 1))
        return vela_fail_memory(error);

    vela_draw_state state = vela_material_state(&material, textures);
    record->replaced = record->users && memcmp(&state, &record->state, sizeof state) != 0;
    record->state = state;
    catalog->values.items[number] = vela_material_values_of(&material);
    catalog->values.count = VELA_MAX(catalog->values.count, number + 1);
    catalog->values_changed = true;
    return true;
}

uint32_t vela_catalog_find_material(vela_catalog *catalog, vela_asset asset, vela_error *error)
{
    return find_or_load(catalog, &catalog->materials, &asset, load_material, error);
}

/* All are read again, as a material also changes when one of its textures comes or goes. */
static bool refresh_materials(vela_catalog *catalog, bool *replaced, vela_error *error)
{
    for (uint32_t number = 0; (number = vela_table_next(&catalog->materials, number));) {
        const vela_material_record *record = vela_catalog_material(catalog, number);
        if (!record->users && !shown(catalog, record->asset, VELA_ASSET_MATERIAL).content)
            vela_table_remove(&catalog->materials, number);
        else if (!load_material(catalog, number, error))
            return false;
        *replaced |= record->replaced;
    }
    return true;
}

/* Meshes */

const vela_mesh *vela_catalog_mesh_content(const vela_catalog *catalog, uint32_t number)
{
    const vela_mesh_record *record = vela_catalog_mesh(catalog, number);
    return record->parts ? shown(catalog, record->asset, VELA_ASSET_MESH).content : NULL;
}

static bool load_mesh(vela_catalog *catalog, uint32_t number, vela_error *error)
{
    const vela_allocator *allocator = &catalog->allocator;
    vela_mesh_record *record = vela_catalog_mesh(catalog, number);
    vela_ranges_release(&catalog->geometry, record->words);
    vela_free(allocator, record->parts);
    *record = (vela_mesh_record){record->asset, .users = record->users};

    vela_shown current = shown(catalog, record->asset, VELA_ASSET_MESH);
    const vela_mesh *mesh = current.content;
    if (mesh && mesh->primitive_count) {
        if (!vela_array_push(allocator, &catalog->changed_meshes, number))
            return vela_fail_memory(error);
        vela_part *parts = vela_allocate(allocator, mesh->primitive_count, sizeof *parts);
        if (!parts)
            return vela_fail_memory(error);
        if (!vela_ranges_take(allocator, &catalog->geometry, vela_mesh_words(mesh), &record->words,
                              error)) {
            vela_free(allocator, parts);
            return false;
        }
        vela_mesh_place(mesh, record->words.first, parts);
        record->parts = parts;
    }
    record->revision = current.revision;
    return true;
}

uint32_t vela_catalog_find_mesh(vela_catalog *catalog, vela_asset asset, vela_error *error)
{
    return find_or_load(catalog, &catalog->meshes, &asset, load_mesh, error);
}

static bool refresh_meshes(vela_catalog *catalog, bool *replaced, vela_error *error)
{
    for (uint32_t number = 0; (number = vela_table_next(&catalog->meshes, number));) {
        vela_mesh_record *record = vela_catalog_mesh(catalog, number);
        bool changed = record->revision != shown(catalog, record->asset, VELA_ASSET_MESH).revision;
        if (changed && !load_mesh(catalog, number, error))
            return false;
        record->replaced = changed && record->users;
        *replaced |= record->replaced;
        if (!record->users && !record->revision)
            vela_table_remove(&catalog->meshes, number);
    }
    return true;
}

bool vela_catalog_refresh(vela_catalog *catalog, bool *replaced, vela_error *error)
{
    if (!catalog->assets || catalog->revision == vela_assets_revision(catalog->assets))
        return true;
    if (!refresh_textures(catalog, error) || !refresh_materials(catalog, replaced, error) ||
        !refresh_meshes(catalog, replaced, error))
        return false;
    catalog->revision = vela_assets_revision(catalog->assets);
    return true;
}

/* Batches */

uint32_t vela_catalog_join_batch(vela_catalog *catalog, uint32_t mesh, uint32_t primitive,
                                 uint32_t material, vela_error *error)
{
    const vela_primitive *source = &vela_catalog_mesh_content(catalog, mesh)->primitives[primitive];
    vela_part part = vela_catalog_mesh(catalog, mesh)->parts[primitive];
    vela_draw_state state = vela_primitive_state(vela_catalog_material(catalog, material)->state,
                                                 source->topology, part.channels);
    struct vela_batch_key key = {mesh, primitive, state};
    uint32_t number = vela_table_find(&catalog->batches, &key);
    if (!number && !(number = vela_table_add(&catalog->allocator, &catalog->batches, &key)))
        return vela_fail_memory(error);

    vela_batch *batch = vela_catalog_batch(catalog, number);
    if (!batch->users++)
        batch->sort_key =
            (uint64_t)state.features << 32 | (uint32_t)vela_hash_bytes(&state, sizeof state);
    /* Each time, because the batch may have outlived a change of its mesh. */
    batch->part = part;
    batch->bounds = source->bounds;
    return number;
}

void vela_catalog_leave_batch(vela_catalog *catalog, uint32_t batch)
{
    if (!--vela_catalog_batch(catalog, batch)->users)
        vela_table_remove(&catalog->batches, batch);
}
