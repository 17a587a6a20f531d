/* What all the readers of prims share: failures, memory, what was made before, and plain values. */
#include "assets/usd/schema/read/reader.h"

#include "base/containers/hash.h"

#include <stdarg.h>

enum {
    MOST_WARNINGS = 50,
    SMALL_VALUE = 128, /* Bytes that are hashed sooner than their hash is looked up. */
};

static void read_metadata(vela_usd_reader *reader)
{
    const vela_stage *stage = reader->stage;
    vela_prim root = vela_stage_root(stage);
    double version =
        vela_usd_number(vela_usd_lookup(vela_prim_field(stage, root, NULL, "customLayerData"),
                                        VELA_USD_VERSION_KEY),
                        0, VELA_USD_VERSION);
    if (version > VELA_USD_VERSION)
        vela_error_set(vela_usd_error(reader), VELA_ERROR_UNSUPPORTED,
                       "it was saved by a newer release of Vela");
    float unit = (float)vela_usd_number(vela_prim_field(stage, root, NULL, "metersPerUnit"), 0, 1);
    if (!(unit > 0 && isfinite(unit)))
        vela_error_set(vela_usd_error(reader), VELA_ERROR_FORMAT,
                       "metersPerUnit must be positive and finite");
    bool z_up =
        strcmp(vela_usd_text(vela_prim_field(stage, root, NULL, "upAxis"), 0, ""), "Z") == 0;
    reader->axes = (vela_transform){
        .rotation =
            z_up ? (vela_quat){(float)-M_SQRT1_2, 0, 0, (float)M_SQRT1_2} : vela_quat_identity(),
        .scale = {unit, unit, unit},
    };
    reader->has_axes = z_up || unit != 1;
}

void vela_usd_reader_start(vela_usd_reader *reader, vela_stage *stage, vela_import *import,
                           vela_assets *assets)
{
    *reader = (vela_usd_reader){stage,
                                import,
                                assets,
                                VELA_DEFAULT_TIME,
                                .scratch.allocator = import->allocator,
                                .text.allocator = import->allocator};
    import->memory.arena.allocator = import->allocator;
    read_metadata(reader);
}

static void release_held(vela_usd_reader *reader)
{
    while (reader->held.count)
        vela_asset_release(reader->assets, reader->held.items[--reader->held.count], NULL);
    if (reader->assets)
        vela_stand_ins_free(&reader->stand_ins, reader->assets);
}

static void free_memo(const vela_allocator *allocator, vela_usd_memo *memo)
{
    vela_array_free(allocator, &memo->items);
    vela_hash_index_free(allocator, &memo->index);
}

void vela_usd_reader_restart(vela_usd_reader *reader)
{
    release_held(reader);
    free_memo(&reader->import->allocator, &reader->seen);
    vela_import_restart(reader->import);
    vela_text_free(&reader->text);
    reader->text = (vela_text){reader->import->allocator};
    reader->failure.code = VELA_OK;
    reader->warnings = 0;
    read_metadata(reader);
}

bool vela_usd_reader_verdict(const vela_usd_reader *reader, vela_error *error)
{
    return !vela_usd_failed(reader) ||
           vela_fail(error, reader->failure.code, "%s", reader->failure.message);
}

void vela_usd_reader_free(vela_usd_reader *reader)
{
    const vela_allocator *allocator = &reader->scratch.allocator;
    release_held(reader);
    vela_array_free(allocator, &reader->held);
    vela_array_free(allocator, &reader->values);
    free_memo(allocator, &reader->made);
    free_memo(allocator, &reader->seen);
    vela_text_free(&reader->text);
    vela_arena_free(&reader->scratch);
}

bool vela_usd_session_start(vela_usd_session *session, vela_assets *assets, vela_stage *stage,
                            const char *path, vela_error *error)
{
    *session = (vela_usd_session){0};
    if (!vela_import_start(assets, path, (vela_importer){.type = VELA_ASSET_PREFAB},
                           &session->import))
        return vela_fail_memory(error);
    session->import.budget = &session->budget;
    vela_usd_reader_start(&session->reader, stage, &session->import, assets);
    return vela_usd_reader_verdict(&session->reader, error);
}

void vela_usd_session_free(vela_usd_session *session)
{
    vela_usd_reader_free(&session->reader);
    vela_import_free(&session->import);
}

vela_prim vela_usd_next_prim(const vela_stage *stage, vela_prim prim, vela_prim top)
{
    vela_prim next = vela_prim_first_child(stage, prim);
    for (; !next.id && prim.id != top.id; prim = vela_prim_parent(stage, prim))
        next = vela_prim_next_sibling(stage, prim);
    return next;
}

static bool may_warn(vela_usd_reader *reader)
{
    if (vela_usd_failed(reader) || reader->warnings > MOST_WARNINGS)
        return false;
    if (reader->warnings++ == MOST_WARNINGS)
        vela_import_warn(reader->import, "further warnings are left out");
    return reader->warnings <= MOST_WARNINGS;
}

void vela_usd_warn(vela_usd_reader *reader, vela_prim prim, const char *format, ...)
{
    if (!may_warn(reader))
        return;
    char path[256], message[sizeof reader->failure.message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    vela_prim_path(reader->stage, prim, path, sizeof path);
    vela_import_warn(reader->import, "%s: %s", path, message);
}

static void fail_at(vela_usd_reader *reader, vela_prim prim, const char *what,
                    const vela_error *cause)
{
    char path[256];
    vela_prim_path(reader->stage, prim, path, sizeof path);
    vela_error_set(vela_usd_error(reader), cause->code, "%s: %s: %s", path, what, cause->message);
}

void vela_usd_blame(vela_usd_reader *reader, vela_prim prim, const char *what,
                    const vela_error *cause)
{
    if (cause->code == VELA_ERROR_MEMORY || cause->code == VELA_ERROR_CANCELLED ||
        cause->code == VELA_ERROR_LIMIT)
        vela_error_set(vela_usd_error(reader), cause->code, "%s", cause->message);
    else if (cause->code == VELA_ERROR_NOT_FOUND && vela_usd_is_cooking(reader->import))
        fail_at(reader, prim, what, cause);
    else
        vela_usd_warn(reader, prim, "%s is left out: %s", what, cause->message);
}

void vela_usd_warn_of_faults(vela_usd_reader *reader)
{
    uint32_t count;
    const vela_stage_fault *faults = vela_stage_faults(reader->stage, &count);
    for (uint32_t i = 0; i < count && may_warn(reader); i++)
        vela_import_warn(reader->import, "%s", faults[i].message);
}

void *vela_usd_keep(vela_usd_reader *reader, const void *items, size_t count, size_t size)
{
    void *block = vela_usd_failed(reader)
                      ? NULL
                      : vela_import_allocate(reader->import, count, size, &reader->failure);
    return block && items ? memcpy(block, items, count * size) : block;
}

void *vela_usd_scratch(vela_usd_reader *reader, size_t count, size_t size)
{
    void *block =
        vela_usd_failed(reader) ? NULL : vela_arena_allocate_zeroed(&reader->scratch, count, size);
    vela_usd_need(reader, block);
    return block;
}

const char *vela_usd_join(vela_usd_reader *reader, const char *first, const char *second,
                          const char *third)
{
    char *text = vela_usd_scratch(reader, strlen(first) + strlen(second) + strlen(third) + 1, 1);
    if (text)
        stpcpy(stpcpy(stpcpy(text, first), second), third);
    return text ? text : "";
}

const vela_usd_memory *vela_usd_recall(const vela_usd_memo *memo, vela_uuid key)
{
    vela_hash_probe probe =
        vela_hash_index_probe(&memo->index, vela_hash_integer(key.high ^ key.low));
    for (uint32_t after; (after = vela_hash_index_next(&memo->index, &probe));)
        if (vela_uuid_equal(memo->items.items[after - 1].key, key))
            return &memo->items.items[after - 1];
    return NULL;
}

void vela_usd_remember(vela_usd_reader *reader, vela_usd_memo *memo, vela_usd_memory memory)
{
    const vela_allocator *allocator = &reader->import->allocator;
    if (vela_usd_failed(reader))
        return;
    vela_usd_memory *known = (vela_usd_memory *)vela_usd_recall(memo, memory.key);
    if (known)
        *known = memory;
    else if (vela_usd_need(reader, vela_hash_index_reserve(allocator, &memo->index, 1) &&
                                       vela_array_push(allocator, &memo->items, memory)))
        vela_hash_index_insert(&memo->index, vela_hash_integer(memory.key.high ^ memory.key.low),
                               memo->items.count);
}

const vela_usd_memory *vela_usd_recall_asset(vela_usd_reader *reader, vela_uuid key)
{
    const vela_usd_memory *known = vela_usd_recall(&reader->made, key);
    return known && reader->assets && known->mesh.asset.id &&
                   !vela_asset_type_of(reader->assets, known->mesh.asset)
               ? NULL
               : known;
}

vela_uuid vela_usd_key(vela_uuid key, const void *bytes, size_t size)
{
    vela_uuid next = vela_hash_bytes_128(size ? bytes : "", size, key.low);
    next.high += key.high * 3;
    return next;
}

/* Every user of a prefab has the same arrays, at the same addresses: those are hashed once. */
vela_uuid vela_usd_key_value(vela_usd_reader *reader, vela_uuid key, vela_usd_value value)
{
    const vela_usd_type_info *type = vela_usd_type_describe(value.type);
    size_t size = (size_t)value.count * type->size;
    key.low = key.low * 257 + value.type;
    if (!size)
        return key;
    const char *text = vela_usd_text(value, 0, NULL);
    if (text)
        return vela_usd_key(key, text, strlen(text));
    if (size <= SMALL_VALUE)
        return vela_usd_key(key, value.data, size);
    vela_usd_memory memory = {{(uintptr_t)value.data, size}};
    const vela_usd_memory *known = vela_usd_recall(&reader->seen, memory.key);
    memory.hash = known ? known->hash : vela_hash_bytes_128(value.data, size, 0);
    if (!known)
        vela_usd_remember(reader, &reader->seen, memory);
    return vela_usd_key(key, &memory.hash, sizeof memory.hash);
}

vela_usd_value vela_usd_get(vela_usd_reader *reader, vela_prim prim, const char *name)
{
    vela_property property = vela_prim_property(reader->stage, prim, name);
    if (property.desc.name)
        vela_usd_trace(reader, prim, name,
                       property.value.type ? property.source : property.samples_source);
    vela_usd_value value = property.value.type || !property.samples.count
                               ? property.value
                               : property.samples.samples[0].value;
    return value.type == VELA_USD_BLOCK ? (vela_usd_value){0} : value;
}

float vela_usd_float(vela_usd_reader *reader, vela_prim prim, const char *name, float otherwise)
{
    return (float)vela_usd_number(vela_usd_get(reader, prim, name), 0, otherwise);
}

const char *vela_usd_token(vela_usd_reader *reader, vela_prim prim, const char *name,
                           const char *otherwise)
{
    return vela_usd_text(vela_usd_get(reader, prim, name), 0, otherwise);
}

vela_vec3 vela_usd_vec3(vela_usd_value value, size_t element, vela_vec3 otherwise)
{
    const vela_usd_type_info *type = vela_usd_type_describe(value.type);
    if (type->components < 3 || element >= value.count)
        return otherwise;
    size_t first = element * type->components;
    if (type->scalar == VELA_USD_FLOAT)
        return (vela_vec3){value.floats[first], value.floats[first + 1], value.floats[first + 2]};
    return (vela_vec3){(float)vela_usd_number(value, first, 0),
                       (float)vela_usd_number(value, first + 1, 0),
                       (float)vela_usd_number(value, first + 2, 0)};
}

vela_prim vela_usd_prim_at(vela_usd_reader *reader, const char *path, const char **property)
{
    size_t length = strcspn(path, ".");
    if (property)
        *property = path + length + (path[length] != 0);
    char *owner = vela_usd_scratch(reader, length + 1, 1);
    vela_prim prim =
        owner ? vela_stage_find(reader->stage, memcpy(owner, path, length)) : (vela_prim){0};
    reader->saw_nothing |= !prim.id;
    return prim;
}

vela_prim vela_usd_target(vela_usd_reader *reader, vela_prim prim, const char *name,
                          const char **property)
{
    vela_usd_value paths = {0};
    if (prim.id && !vela_usd_failed(reader))
        vela_prim_targets(reader->stage, prim, name, &paths, &reader->failure);
    return paths.count ? vela_usd_prim_at(reader, paths.texts[0], property) : (vela_prim){0};
}
