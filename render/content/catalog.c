#include "render/content/catalog.h"

#include "assets/twins.h"
#include "render/content/versions.h"
#include "render/detail/looks.h"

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
    bool fit = vela_form_is_color(record->form) || !texture.content ||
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
    vela_texture_record *record = vela_catalog_texture(catalog, number);
    /* A placeholder says nothing of what will come. */
    const vela_texture *own = texture ? vela_asset_texture(catalog->assets, record->asset) : NULL;
    if (own && !record->patterned && vela_texture_is_patterned(own))
        record->patterned = catalog->content.shifted = true;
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
static bool need_texture(vela_catalog *catalog, vela_vertex user, vela_asset asset,
                         vela_texture_form form, uint32_t *number, vela_error *error)
{
    uint32_t found = vela_catalog_find_texture(catalog, asset, form, error);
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

static bool find_texture(void *user, vela_asset asset, vela_texture_form form, uint32_t *number,
                         vela_error *error)
{
    const texture_user *by = user;
    return need_texture(by->catalog, by->vertex, asset, form, number, error);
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
    uint64_t was = record->checked;
    record->checked = revision;
    bool changed =
        (record->users || record->copies) && memcmp(&state, &record->state, sizeof state) != 0;
    vela_shading_effect(catalog->shading, state.effect)->edited |= changed;
    uint8_t look = vela_material_look(&material);
    record->replaced |= changed || record->copies || (record->users && look != record->look);
    /* Twins and their original may have parted, or have only now met. */
    record->replaced |=
        record->users && revision != was &&
        (record->lent || vela_asset_is_twin(catalog->assets, record->asset, VELA_ASSET_MATERIAL));
    record->look = look;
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
    vela_asset original = vela_asset_original(catalog->assets, asset, VELA_ASSET_MATERIAL);
    uint32_t number = find_or_add(catalog, VELA_CONTENT_MATERIAL, &catalog->materials,
                                  &(vela_material_record){original}, error);
    if (number && original.id != asset.id)
        vela_catalog_material(catalog, number)->lent = true;
    return number;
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
    vela_catalog_material(catalog, number)->look = base->look;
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

/* The record of what turns out to be a twin is emptied, which sends its users to the original. */
static vela_shown show_mesh(const void *owner, uint32_t number)
{
    const vela_catalog *catalog = owner;
    vela_asset asset = vela_catalog_mesh(catalog, number)->asset;
    vela_shown mesh = shown(catalog, asset, VELA_ASSET_MESH);
    if (vela_asset_is_twin(catalog->assets, asset, VELA_ASSET_MESH))
        mesh.content = NULL;
    return mesh;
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
    asset = vela_asset_original(catalog->assets, asset, VELA_ASSET_MESH);
    return find_or_add(catalog, VELA_CONTENT_MESH, &catalog->meshes, &asset, error);
}

uint32_t vela_catalog_known_mesh(const vela_catalog *catalog, vela_asset asset)
{
    asset = vela_asset_original(catalog->assets, asset, VELA_ASSET_MESH);
    return vela_table_find(&catalog->meshes, &asset);
}

vela_asset vela_catalog_piece_material(const vela_catalog *catalog, uint32_t mesh, vela_asset asset,
                                       uint32_t piece)
{
    const vela_mesh_record *record = vela_catalog_mesh(catalog, mesh);
    const vela_mesh *twin =
        asset.id == record->asset.id ? NULL : vela_asset_mesh(catalog->assets, asset);
    return twin && piece < vela_mesh_total(twin) ? twin->primitives[piece].material
                                                 : record->drawn.pieces[piece].material;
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

bool vela_catalog_plan(vela_catalog *catalog, vela_error *error)
{
    if (!vela_content_graph_plan(&catalog->content, error))
        return false;
    vela_catalog_follow_meshes(catalog);
    return true;
}

bool vela_catalog_is_current(const vela_catalog *catalog, vela_asset asset)
{
    asset = vela_asset_original(catalog->assets, asset, VELA_ASSET_MESH);
    asset = vela_asset_original(catalog->assets, asset, VELA_ASSET_MATERIAL);
    struct form {
        vela_content_kind kind;
        uint32_t number;
    } forms[2 + VELA_TEXTURE_FORM_COUNT] = {
        {VELA_CONTENT_MESH, vela_table_find(&catalog->meshes, &asset)},
        {VELA_CONTENT_MATERIAL,
         vela_table_find(&catalog->materials, &(vela_material_record){asset})},
    };
    for (uint32_t form = 0; form < VELA_TEXTURE_FORM_COUNT; form++)
        forms[2 + form] =
            (struct form){VELA_CONTENT_TEXTURE,
                          vela_table_find(&catalog->textures, &(vela_texture_record){asset, form})};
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
