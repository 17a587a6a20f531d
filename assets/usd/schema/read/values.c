/* The attributes and relationships that hold a game's own data, as named values. */
#include "assets/usd/schema/read/reader.h"

static void *scratch_copy(vela_usd_reader *reader, const void *bytes, size_t size)
{
    void *copy = vela_usd_scratch(reader, size, 1);
    return copy ? memcpy(copy, bytes, size) : NULL;
}

void vela_usd_add_value(vela_usd_reader *reader, vela_prefab_value value)
{
    if (!value.value || !value.name)
        return;
    value.value = scratch_copy(reader, value.value, vela_property_size(&value));
    if (value.value)
        vela_usd_need(reader, vela_array_push(&reader->import->allocator, &reader->values, value));
}

static void read_targets(vela_usd_reader *reader, vela_prim prim, const char *name,
                         vela_prefab_value value)
{
    vela_usd_value paths = {0};
    vela_prim_targets(reader->stage, prim, name, &paths, vela_usd_error(reader));
    uint32_t count = paths.count;
    const char **texts = count ? scratch_copy(reader, paths.texts, count * sizeof *texts) : NULL;
    for (uint32_t i = 0; i < VELA_MAX(count, 1); i++, value.first++) {
        vela_prim target = texts ? vela_usd_prim_at(reader, texts[i], NULL) : (vela_prim){0};
        int32_t index = target.id ? (int32_t)vela_prim_index(target) : -1;
        vela_asset asset = {0};
        bool is_asset = vela_usd_is_saved(reader, target);
        if (is_asset)
            asset = vela_usd_read_saved(reader, target, VELA_ASSET_NONE);
        else if (texts && !target.id)
            vela_usd_warn(reader, prim, "%s points at %s, which is not there", name, texts[i]);
        value.type = is_asset ? VELA_FIELD_ASSET : VELA_FIELD_VERTEX;
        value.value = is_asset ? (const void *)&asset : &index;
        vela_usd_add_value(reader, value);
    }
}

static void read_files(vela_usd_reader *reader, vela_prim prim, const char *name, uint32_t count,
                       vela_prefab_value value)
{
    vela_asset_type type = strcmp(value.name, VELA_VALUE_MESH) == 0       ? VELA_ASSET_MESH
                           : strcmp(value.name, VELA_VALUE_MATERIAL) == 0 ? VELA_ASSET_MATERIAL
                                                                          : VELA_ASSET_NONE;
    for (uint32_t i = 0; i < count; i++, value.first++) {
        vela_asset asset = vela_usd_link(reader, prim, name, i, type);
        value.type = VELA_FIELD_ASSET;
        value.value = &asset;
        vela_usd_add_value(reader, value);
    }
}

/* The items of a list are named by their numbers, as in glTF's extras. */
static void read_texts(vela_usd_reader *reader, vela_usd_value texts, vela_prefab_value value)
{
    const char *name = value.name;
    size_t size = strlen(name) + sizeof ".4294967295";
    for (uint32_t i = 0; i < texts.count; i++) {
        char *numbered = texts.is_array ? vela_usd_scratch(reader, size, 1) : NULL;
        if (numbered)
            snprintf(numbered, size, "%s.%u", name, i);
        value.name = texts.is_array ? numbered : name;
        value.type = VELA_FIELD_TEXT;
        value.value = texts.texts[i];
        vela_usd_add_value(reader, value);
    }
}

static void read_numbers(vela_usd_reader *reader, vela_usd_value numbers, vela_prefab_value value)
{
    static const vela_field_type vectors[] = {0, VELA_FIELD_FLOAT, VELA_FIELD_VEC2, VELA_FIELD_VEC3,
                                              VELA_FIELD_VEC4};
    const vela_usd_type_info *type = vela_usd_type_describe(numbers.type);
    bool is_quat = numbers.type == VELA_USD_QUATH || numbers.type == VELA_USD_QUATF ||
                   numbers.type == VELA_USD_QUATD;
    bool is_float = type->scalar == VELA_USD_FLOAT || type->scalar == VELA_USD_HALF;
    size_t count = (size_t)numbers.count * type->components;
    value.value = numbers.count ? numbers.data : "";
    value.length = is_float || is_quat ? numbers.count : (uint32_t)count;
    value.type = is_quat                           ? VELA_FIELD_QUAT
                 : is_float                        ? vectors[type->components]
                 : type->scalar == VELA_USD_BOOL   ? VELA_FIELD_BOOL
                 : type->scalar == VELA_USD_INT    ? VELA_FIELD_INT32
                 : type->scalar == VELA_USD_UINT   ? VELA_FIELD_UINT32
                 : type->scalar == VELA_USD_INT64  ? VELA_FIELD_INT64
                 : type->scalar == VELA_USD_UINT64 ? VELA_FIELD_UINT64
                 : type->scalar == VELA_USD_DOUBLE ? VELA_FIELD_DOUBLE
                                                   : VELA_FIELD_FLOAT;
    if (is_quat || type->scalar == VELA_USD_UCHAR) {
        float *floats = vela_usd_scratch(reader, count, sizeof *floats);
        for (size_t i = 0; floats && i < count; i++) /* USD has w first. */
            floats[i] = (float)vela_usd_number(numbers, is_quat ? i / 4 * 4 + (i + 1) % 4 : i, 0);
        value.value = floats;
    }
    vela_usd_add_value(reader, value);
}

static bool is_numeric(vela_usd_type scalar)
{
    return scalar >= VELA_USD_BOOL && scalar <= VELA_USD_DOUBLE;
}

void vela_usd_read_attribute(vela_usd_reader *reader, vela_prim prim, const char *attribute)
{
    vela_prefab_value value = {.length = 1};
    vela_text_restart(&reader->text);
    if (!vela_value_name_decode(&reader->text, attribute, &value.first) ||
        !vela_usd_need(reader, !reader->text.failed) ||
        !(value.name = scratch_copy(reader, reader->text.bytes, reader->text.length + 1)))
        return;
    vela_usd_value data = vela_usd_get(reader, prim, attribute);
    vela_usd_type scalar = vela_usd_type_describe(data.type)->scalar;
    if (scalar == VELA_USD_ASSET)
        read_files(reader, prim, attribute, data.count, value);
    else if (scalar == VELA_USD_STRING || scalar == VELA_USD_TOKEN)
        read_texts(reader, data, value);
    else if (is_numeric(scalar))
        read_numbers(reader, data, value);
    else if (vela_prim_property(reader->stage, prim, attribute).desc.kind == VELA_USD_RELATIONSHIP)
        read_targets(reader, prim, attribute, value);
}
