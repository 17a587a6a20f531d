#include "assets/cook/content/content.h"

#include "assets/detail/detail.h"
#include "assets/detail/streams.h"
#include "assets/identity/sidecar.h"
#include "assets/pack/encode.h"

#include <strings.h>

/* The file's own content has the handle zero. */
static vela_import_item item_at(const vela_import *import, uint64_t handle)
{
    return handle ? import->items.items[handle - 1]
                  : (vela_import_item){.role = VELA_ITEM_PART,
                                       .type = import->importer.type,
                                       .content = import->content};
}

static void add_use(vela_item_context *contexts, vela_asset texture, vela_texture_use use)
{
    if (texture.id)
        contexts[texture.id].use = vela_texture_use_join(contexts[texture.id].use, use);
}

static bool add_unknown_use(void *contexts, vela_asset *reference, vela_asset_type type)
{
    if (type == VELA_ASSET_TEXTURE || type == VELA_ASSET_NONE)
        add_use(contexts, *reference, (vela_texture_use){VELA_USE_UNKNOWN});
    return true;
}

/* Blended triangles show the order that they are drawn in. An effect or a linked material may
 * blend. */
static bool order_matters(const vela_import *import, vela_asset handle)
{
    vela_import_item item = item_at(import, handle.id);
    const vela_material *material = item.content;
    return handle.id && (item.role != VELA_ITEM_PART || material->effect.id ||
                         material->alpha_mode == VELA_ALPHA_BLEND);
}

static bool blends_otherwise(const vela_import *import, vela_import_item twin)
{
    const vela_mesh *mesh = twin.content, *original = item_at(import, twin.original).content;
    for (uint32_t i = 0; i < vela_mesh_total(mesh); i++)
        if (order_matters(import, mesh->primitives[i].material) !=
            order_matters(import, original->primitives[i].material))
            return true;
    return false;
}

void vela_cook_find_uses(const vela_import *import, vela_item_context *contexts)
{
    for (uint32_t handle = 0; handle <= import->items.count; handle++) {
        vela_import_item item = item_at(import, handle);
        const vela_material *material = item.content;
        if (item.original && item.type == VELA_ASSET_MESH && blends_otherwise(import, item))
            contexts[item.original].is_drawn_both_ways = true;
        /* An effect may read any channel of any texture, as anything. */
        if (item.role == VELA_ITEM_PART && item.type == VELA_ASSET_MATERIAL &&
            !material->effect.id && !material->value_count)
            for (vela_slot slot = 0; slot < VELA_SLOT_COUNT; slot++)
                add_use(contexts, material->slots[slot].texture,
                        vela_texture_use_in(material, slot));
        else if (item.role == VELA_ITEM_PART)
            vela_type_visit(import->types, item.type, item.content, add_unknown_use, contexts);
    }
}

typedef struct cooking {
    const vela_import *import;
    vela_shelf *shelf;
    vela_text *out;
    vela_arena scratch;
    int use, compression, reorder, quantize,
        levels; /* Positions among the words of each setting. */
    vela_error *error;
} cooking;

/* `words` has a comma and a space between each, and starts with the default. */
static bool read_choice(const char *settings, const char *key, const char *words, int *choice,
                        vela_error *error)
{
    const char *value = vela_settings_get(settings, key), *word = words;
    for (*choice = 0; value && *word; ++*choice, word += strspn(word, ", ")) {
        size_t length = strcspn(word, ",");
        if (strlen(value) == length && strncasecmp(value, word, length) == 0)
            return true;
        word += length;
    }
    return !value ||
           vela_fail(error, VELA_ERROR_FORMAT, "the setting '%s' is '%s', which is not one of: %s",
                     key, value, words);
}

enum {
    YES
};

static bool read_settings(cooking *cook, const char *settings)
{
    vela_error *error = cook->error;
    return read_choice(settings, "use", "auto, color, normal, data", &cook->use, error) &&
           read_choice(settings, "compression", "auto, none, always", &cook->compression, error) &&
           read_choice(settings, "reorder", "true, false", &cook->reorder, error) &&
           read_choice(settings, "levels", "true, false", &cook->levels, error) &&
           read_choice(settings, "quantize", "true, false", &cook->quantize, error);
}

static void *cook_texture(cooking *cook, const vela_texture *source, vela_texture_use use,
                          bool is_whole_file)
{
    static const uint32_t stated[] = {0, VELA_USE_BLENDED, VELA_USE_NORMAL, VELA_USE_UNKNOWN};
    if (cook->use && !(stated[cook->use] == VELA_USE_BLENDED && use.flags &&
                       !(use.flags & ~(VELA_USES_OF_SRGB | VELA_USE_EXACT))))
        use = (vela_texture_use){stated[cook->use]};
    vela_uuid choices = vela_key_add(vela_key_add((vela_uuid){0}, use), cook->compression);
    vela_texture *texture =
        is_whole_file ? NULL : vela_shelf_find(cook->shelf, VELA_ASSET_TEXTURE, source, choices);
    if (texture)
        return texture;
    texture = vela_arena_copy(&cook->scratch, source, 1, sizeof *source);
    if (!texture ||
        !vela_texture_cook(texture, use, cook->compression, cook->import->jobs, &cook->scratch))
        return NULL;
    if (texture->pixels != source->pixels)
        vela_shelf_put(cook->shelf, texture);
    return texture;
}

/* Blending needs the order of triangles kept, and only what is solid is drawn with levels. */
enum {
    DRAWN_SOLID,
    DRAWN_BLENDED,
    DRAWN_BOTH_WAYS
};

/* Handles differ from file to file, so meanwhile a primitive's material is only how it is drawn. */
static vela_mesh *bare_copy(cooking *cook, const vela_mesh *source, bool both_ways)
{
    vela_mesh *mesh = vela_arena_copy(&cook->scratch, source, 1, sizeof *source);
    uint32_t count = vela_mesh_total(source);
    vela_primitive *primitives =
        vela_arena_copy(&cook->scratch, source->primitives, count, sizeof *primitives);
    if (!mesh || !primitives)
        return NULL;
    mesh->primitives = primitives;
    for (vela_primitive *at = primitives; at < primitives + count; at++) {
        at->material.id = both_ways                                   ? DRAWN_BOTH_WAYS
                          : order_matters(cook->import, at->material) ? DRAWN_BLENDED
                                                                      : DRAWN_SOLID;
        at->detail = (vela_detail){0};
        at->full_detail |= cook->levels != YES;
    }
    return mesh;
}

static bool refine(cooking *cook, const vela_mesh *mesh)
{
    for (uint32_t i = 0; i < vela_mesh_total(mesh); i++) {
        vela_primitive *at = (vela_primitive *)&mesh->primitives[i];
        bool ordered = at->material.id != DRAWN_SOLID, reorder = cook->reorder == YES;
        if ((reorder &&
             !vela_primitive_optimize(&cook->scratch, at, mesh->target_count, ordered)) ||
            (at->material.id != DRAWN_BLENDED && !mesh->coarse_count && vela_detail_suits(at) &&
             !vela_detail_make(&cook->scratch, at, mesh->target_count, reorder && !ordered)))
            return false;
    }
    return true;
}

static void *cook_mesh(cooking *cook, const vela_mesh *source, bool both_ways)
{
    vela_mesh *mesh = bare_copy(cook, source, both_ways);
    if (!mesh)
        return NULL;
    uint32_t count = vela_mesh_total(source);
    vela_mesh *found = vela_shelf_find(cook->shelf, VELA_ASSET_MESH, mesh,
                                       vela_key_add((vela_uuid){0}, cook->reorder));
    if (found && found->primitives && vela_mesh_total(found) == count)
        mesh = found;
    else if (refine(cook, mesh))
        vela_shelf_put(cook->shelf, mesh);
    else
        return NULL;
    for (uint32_t i = 0; i < count; i++)
        ((vela_primitive *)mesh->primitives)[i].material = source->primitives[i].material;
    return mesh;
}

static bool append(void *out, const void *bytes, size_t size)
{
    vela_text_append_bytes(out, bytes, size);
    return !((vela_text *)out)->failed;
}

static bool put_content(cooking *cook, vela_import_item item, const vela_item_context *context)
{
    const vela_asset_type_desc *type = &cook->import->types->items[item.type];
    const vela_schema *schema = vela_schema_of(item.type);
    const void *content = item.content;
    vela_arena_reset(&cook->scratch);
    if (item.type == VELA_ASSET_TEXTURE)
        content = cook_texture(cook, content, context->use, !item.name);
    if (item.type == VELA_ASSET_MESH)
        content = cook_mesh(cook, content, context->is_drawn_both_ways);
    if (!content)
        return vela_fail_memory(cook->error);
    if (!schema) {
        vela_field_put(cook->out, VELA_TAG_TYPE_VERSION, &type->version, sizeof type->version);
        vela_field_align(cook->out);
    }
    size_t begun = vela_field_begin(cook->out, VELA_TAG_CONTENT, VELA_ENCODING_PLAIN);
    vela_error cause = {VELA_ERROR_FORMAT, "the type's writer failed without saying why"};
    if (schema)
        vela_encode(cook->out, schema, content, cook->quantize == YES);
    else if (!type->write(type->user, content, append, cook->out, &cause) && !cook->out->failed)
        return vela_fail(cook->error, cause.code, "%s", cause.message);
    vela_field_end(cook->out, begun);
    return true;
}

static bool put_twin(cooking *cook, vela_import_item item)
{
    const vela_mesh *mesh = item.type == VELA_ASSET_MESH ? item.content : NULL;
    size_t begun = vela_field_begin(cook->out, VELA_TAG_TWIN, VELA_ENCODING_PLAIN);
    append(cook->out, &(vela_asset){item.original}, sizeof(vela_asset));
    for (uint32_t i = 0; mesh && i < vela_mesh_total(mesh); i++)
        append(cook->out, &mesh->primitives[i].material, sizeof(vela_asset));
    vela_field_end(cook->out, begun);
    return true;
}

static bool put_item(cooking *cook, vela_import_item item, const vela_item_context *context)
{
    if (item.role != VELA_ITEM_PART && item.role != VELA_ITEM_LINK)
        return true;
    vela_field_put_text(cook->out, VELA_TAG_TYPE, cook->import->types->items[item.type].name);
    if (item.role == VELA_ITEM_LINK) {
        vela_field_put(cook->out, VELA_TAG_LINK_UUID, &context->uuid, sizeof context->uuid);
        vela_field_put_text(cook->out, VELA_TAG_LINK_PATH, item.name);
        if (item.part)
            vela_field_put_text(cook->out, VELA_TAG_NAME, item.part);
        return true;
    }
    if (item.name)
        vela_field_put_text(cook->out, VELA_TAG_NAME, item.name);
    bool ok = item.original ? put_twin(cook, item) : put_content(cook, item, context);
    vela_shelf_clear(cook->shelf);
    return ok;
}

static bool has_cooked_form(const vela_import *import)
{
    for (uint32_t handle = 0; handle <= import->items.count; handle++) {
        vela_import_item item = item_at(import, handle);
        if (item.role == VELA_ITEM_PART && !vela_schema_of(item.type) &&
            !import->types->items[item.type].write)
            return false;
    }
    return true;
}

bool vela_cook_content(const vela_import *import, const vela_item_context *contexts,
                       const char *settings, vela_shelf *shelf, vela_text *out, vela_error *error)
{
    if (!has_cooked_form(import))
        return true;
    cooking cook = {import, shelf, out, {.allocator = import->allocator}, .error = error};
    bool ok = read_settings(&cook, settings);
    for (uint32_t handle = 1; ok && handle <= import->items.count; handle++) {
        size_t begun = vela_field_begin(out, VELA_TAG_ITEM, VELA_ENCODING_PLAIN);
        ok = put_item(&cook, item_at(import, handle), &contexts[handle]);
        vela_field_end(out, begun);
    }
    ok = ok && put_item(&cook, item_at(import, 0), contexts);
    vela_arena_free(&cook.scratch);
    return ok && (!out->failed || vela_fail_memory(error));
}
