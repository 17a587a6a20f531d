#include "assets/prefab/properties.h"

#include "base/containers/hash.h"
#include "base/containers/text.h"

uint32_t vela_field_type_numbers(vela_field_type type)
{
    if (type >= VELA_FIELD_VEC2 && type <= VELA_FIELD_QUAT)
        return (uint32_t)(vela_field_type_size(type) / sizeof(float));
    return type <= VELA_FIELD_DOUBLE;
}

long double vela_field_number(vela_field_type type, const void *items, size_t index)
{
    switch (type) {
    case VELA_FIELD_BOOL:
        return ((const uint8_t *)items)[index] != 0;
    case VELA_FIELD_INT32:
        return ((const int32_t *)items)[index];
    case VELA_FIELD_UINT32:
        return ((const uint32_t *)items)[index];
    case VELA_FIELD_INT64:
        return ((const int64_t *)items)[index];
    case VELA_FIELD_UINT64:
        return ((const uint64_t *)items)[index];
    case VELA_FIELD_DOUBLE:
        return ((const double *)items)[index];
    default:
        return ((const float *)items)[index];
    }
}

static bool is_sound(const vela_prefab_column *column, uint32_t place, uint32_t node_count)
{
    vela_prefab_value property = vela_column_property(column, place);
    bool sound = column->nodes[place] < node_count && property.value;
    for (uint32_t i = 0; sound && column->type == VELA_FIELD_VERTEX && i < column->length; i++) {
        int32_t target = ((const int32_t *)property.value)[i];
        sound = target >= -1 && target < (int64_t)node_count;
    }
    for (uint32_t i = 0; sound && column->type == VELA_FIELD_BOOL && i < column->length; i++)
        sound = ((const uint8_t *)property.value)[i] <= 1;
    return sound;
}

bool vela_column_check(const vela_prefab_column *column, uint32_t node_count, vela_error *error)
{
    const void *values = column->type == VELA_FIELD_TEXT    ? (const void *)column->texts
                         : column->type == VELA_FIELD_ASSET ? (const void *)column->assets
                                                            : column->values;
    if (!column->name || !vela_field_type_size(column->type) || !column->nodes || !values)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a column lacks its name, its type or one of its arrays");
    for (uint32_t place = 0; place < column->count; place++)
        if (!is_sound(column, place, node_count))
            return vela_fail(error, VELA_ERROR_ARGUMENT, "value %u of '%s' is out of range", place,
                             column->name);
    return true;
}

typedef struct vela_growing_column {
    vela_prefab_value shape; /* It owns the name. */
    vela_indices nodes;
    vela_text values;
} growing_column;

static growing_column *column_for(vela_columns *columns, const vela_prefab_value *property)
{
    uint32_t hash = vela_hash_integer(vela_hash_bytes(property->name, strlen(property->name)) +
                                      ((uint64_t)property->first << 32 | property->length));
    vela_hash_probe probe = vela_hash_index_probe(&columns->by_shape, hash);
    for (uint32_t after; (after = vela_hash_index_next(&columns->by_shape, &probe));) {
        const vela_prefab_value *shape = &columns->columns.items[after - 1].shape;
        if (shape->type == property->type && shape->first == property->first &&
            shape->length == property->length && strcmp(shape->name, property->name) == 0)
            return &columns->columns.items[after - 1];
    }
    const vela_allocator *allocator = &columns->allocator;
    growing_column column = {*property, .values.allocator = *allocator};
    if (!vela_hash_index_reserve(allocator, &columns->by_shape, 1) ||
        !vela_array_reserve(allocator, &columns->columns, columns->columns.count + 1) ||
        !(column.shape.name = vela_copy_string(allocator, property->name)))
        return NULL;
    columns->columns.items[columns->columns.count++] = column;
    vela_hash_index_insert(&columns->by_shape, hash, columns->columns.count);
    return &columns->columns.items[columns->columns.count - 1];
}

bool vela_columns_add(vela_columns *columns, uint32_t node, const vela_prefab_value *property)
{
    growing_column *column = column_for(columns, property);
    if (!column || !vela_array_push(&columns->allocator, &column->nodes, node))
        return false;
    if (vela_property_size(property))
        vela_text_append_bytes(&column->values, property->value, vela_property_size(property));
    return !column->values.failed;
}

static const char *const *split_texts(vela_arena *arena, const char *text, uint32_t count)
{
    const char **texts = vela_arena_allocate(arena, count, sizeof *texts);
    for (uint32_t i = 0; texts && i < count; i++, text += strlen(text) + 1)
        texts[i] = text;
    return texts;
}

static bool finish_column(const growing_column *grown, vela_arena *arena,
                          vela_prefab_column *column)
{
    const vela_prefab_value *shape = &grown->shape;
    *column = (vela_prefab_column){
        vela_arena_copy_text(arena, shape->name, strlen(shape->name)),
        shape->type,
        shape->first,
        shape->length,
        grown->nodes.count,
        vela_arena_copy(arena, grown->nodes.items, grown->nodes.count, sizeof(uint32_t)),
    };
    const void *values = vela_arena_copy(arena, grown->values.bytes, grown->values.length, 1);
    if (!column->name || !column->nodes || !values)
        return false;
    if (shape->type == VELA_FIELD_TEXT)
        return (column->texts = split_texts(arena, values, column->count));
    if (shape->type == VELA_FIELD_ASSET)
        column->assets = values;
    else
        column->values = values;
    return true;
}

bool vela_columns_finish(const vela_columns *columns, vela_arena *arena, vela_prefab *prefab)
{
    uint32_t count = columns->columns.count;
    if (!count)
        return true;
    vela_prefab_column *finished = vela_arena_allocate(arena, count, sizeof *finished);
    for (uint32_t i = 0; finished && i < count; i++)
        if (!finish_column(&columns->columns.items[i], arena, &finished[i]))
            return false;
    prefab->columns = finished;
    prefab->column_count = finished ? count : 0;
    return finished;
}

void vela_columns_free(vela_columns *columns)
{
    for (uint32_t i = 0; i < columns->columns.count; i++) {
        growing_column *column = &columns->columns.items[i];
        vela_free(&columns->allocator, (void *)column->shape.name);
        vela_array_free(&columns->allocator, &column->nodes);
        vela_text_free(&column->values);
    }
    vela_array_free(&columns->allocator, &columns->columns);
    vela_hash_index_free(&columns->allocator, &columns->by_shape);
}

bool vela_properties_by_node(vela_arena *arena, const vela_prefab *prefab,
                             vela_node_properties *properties)
{
    /* Counted two places on, so that filling leaves each start where it belongs. */
    size_t ends = (size_t)prefab->node_count + 2;
    size_t *starts = vela_arena_allocate_zeroed(arena, ends, sizeof *starts);
    if (!starts)
        return false;
    for (uint32_t i = 0; i < prefab->column_count; i++)
        for (uint32_t place = 0; place < prefab->columns[i].count; place++)
            starts[prefab->columns[i].nodes[place] + 2]++;
    for (size_t node = 1; node < ends; node++)
        starts[node] += starts[node - 1];
    vela_prefab_value *items = vela_arena_allocate(arena, starts[ends - 1], sizeof *items);
    for (uint32_t i = 0; items && i < prefab->column_count; i++)
        for (uint32_t place = 0; place < prefab->columns[i].count; place++)
            items[starts[prefab->columns[i].nodes[place] + 1]++] =
                vela_column_property(&prefab->columns[i], place);
    *properties = (vela_node_properties){starts, items};
    return items;
}
