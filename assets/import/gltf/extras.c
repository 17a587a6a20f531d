/* The `extras` of nodes, as properties whose names are the keys that lead to them: "door.speed". */
#include "assets/import/gltf/gltf.h"
#include "assets/importer.h"
#include "assets/prefab/properties.h"

typedef struct extras_reader {
    vela_gltf *gltf;
    vela_columns *columns;
    uint32_t node;
    vela_text name;
} extras_reader;

static void add(extras_reader *reader, const vela_json *json, vela_field_type type, uint32_t length,
                const void *value)
{
    vela_prefab_value property = {reader->name.bytes, type, 0, length, value};
    if (!value || !reader->name.length ||
        !vela_gltf_spend(reader->gltf, json, reader->name.length + vela_property_size(&property),
                         1))
        return;
    reader->name.failed |= !vela_columns_add(reader->columns, reader->node, &property);
}

static bool is_list_of(const vela_json *json, vela_json_type type)
{
    for (uint32_t i = 0; i < json->count; i++)
        if (json->items[i].type != type)
            return false;
    return json->type == VELA_JSON_ARRAY && json->count;
}

static void read_value(extras_reader *reader, const vela_json *json);

static void read_items(extras_reader *reader, const vela_json *json)
{
    vela_text *name = &reader->name;
    size_t length = name->length;
    for (uint32_t i = 0; i < json->count && !reader->gltf->failed && !name->failed; i++) {
        const vela_json *item = &json->items[i];
        name->length = length;
        if (json->type == VELA_JSON_OBJECT)
            vela_text_printf(name, "%s%.*s", length ? "." : "", (int)item->key_length, item->key);
        else
            vela_text_printf(name, "%s%u", length ? "." : "", i);
        if (!name->failed)
            read_value(reader, item);
    }
}

static void read_value(extras_reader *reader, const vela_json *json)
{
    if (json->type == VELA_JSON_BOOL) {
        add(reader, json, VELA_FIELD_BOOL, 1, &json->truth);
    } else if (json->type == VELA_JSON_NUMBER) {
        add(reader, json, VELA_FIELD_DOUBLE, 1, &json->number);
    } else if (json->type == VELA_JSON_TEXT) {
        char *text = vela_gltf_scratch(reader->gltf, json, (size_t)json->count + 1, 1);
        add(reader, json, VELA_FIELD_TEXT, 1, text ? memcpy(text, json->text, json->count) : NULL);
    } else if (json->type == VELA_JSON_ARRAY && is_list_of(json, VELA_JSON_NUMBER)) {
        double *numbers = vela_gltf_scratch(reader->gltf, json, json->count, sizeof *numbers);
        for (uint32_t i = 0; numbers && i < json->count; i++)
            numbers[i] = json->items[i].number;
        add(reader, json, VELA_FIELD_DOUBLE, json->count, numbers);
    } else if (json->type != VELA_JSON_NULL) {
        read_items(reader, json);
    }
}

void vela_gltf_read_extras(vela_gltf *gltf, vela_gltf_node *const *nodes, uint32_t count,
                           vela_prefab *prefab)
{
    vela_columns columns = {*vela_import_allocator(gltf->import)};
    extras_reader reader = {gltf, &columns, .name.allocator = columns.allocator};
    for (uint32_t i = 0; i < count; i++) {
        if (!nodes[i]->extras)
            continue;
        reader.node = nodes[i]->position;
        reader.name.length = 0;
        if (nodes[i]->extras->type != VELA_JSON_OBJECT) /* The format allows any value. */
            vela_text_append(&reader.name, "extras");
        read_value(&reader, nodes[i]->extras);
    }
    if (reader.name.failed || !vela_columns_finish(&columns, &gltf->import->memory.arena, prefab))
        (void)vela_gltf_fail_as(gltf, NULL, VELA_ERROR_MEMORY, "out of memory");
    vela_text_free(&reader.name);
    vela_columns_free(&columns);
}
