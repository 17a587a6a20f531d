/* The properties of prefabs: gathering them into columns, and finding those of one node. */
#ifndef VELA_ASSETS_PREFAB_PROPERTIES_H
#define VELA_ASSETS_PREFAB_PROPERTIES_H

#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "base/containers/hash_index.h"

#include <vela/content.h>

/* Bytes of one item of a property. A text is not counted in items. */
static inline size_t vela_property_item_size(vela_field_type type)
{
    return type == VELA_FIELD_VERTEX ? sizeof(int32_t) : vela_field_type_size(type);
}

/* Bytes at `value`. */
static inline size_t vela_property_size(const vela_prefab_value *property)
{
    return property->type == VELA_FIELD_TEXT
               ? strlen(property->value) + 1
               : property->length * vela_property_item_size(property->type);
}

/* What a column gives the `place`th of its nodes. */
static inline vela_prefab_value vela_column_property(const vela_prefab_column *column,
                                                     uint32_t place)
{
    const char *items = column->type == VELA_FIELD_ASSET ? (const void *)column->assets
                                                         : (const void *)column->values;
    const char *value =
        column->type == VELA_FIELD_TEXT
            ? column->texts[place]
            : items + (size_t)place * column->length * vela_property_item_size(column->type);
    return (vela_prefab_value){column->name, column->type, column->first, column->length, value};
}

/* The numbers in one item: 3 for VELA_FIELD_VEC3, and none for what is not numeric. */
uint32_t vela_field_type_numbers(vela_field_type type);
/* Number `index` of numeric items, counted over all of them. It holds any 64-bit integer. */
long double vela_field_number(vela_field_type type, const void *items, size_t index);

bool vela_column_check(const vela_prefab_column *column, uint32_t node_count, vela_error *error);

/* Start one as (vela_columns){.allocator = ...}. */
typedef struct vela_columns {
    vela_allocator allocator;
    VELA_ARRAY(struct vela_growing_column) columns;
    vela_hash_index by_shape;
} vela_columns;

/* Copies the property. False if memory is short. */
bool vela_columns_add(vela_columns *columns, uint32_t node, const vela_prefab_value *property);
/* Gives the prefab what was added, in the arena's memory. False if that is short. */
bool vela_columns_finish(const vela_columns *columns, vela_arena *arena, vela_prefab *prefab);
void vela_columns_free(vela_columns *columns);

/* Those of node `n` are from `starts[n]` up to `starts[n + 1]`, in the order of the columns. */
typedef struct vela_node_properties {
    size_t *starts;
    vela_prefab_value *items;
} vela_node_properties;

/* False if memory is short. */
bool vela_properties_by_node(vela_arena *arena, const vela_prefab *prefab,
                             vela_node_properties *properties);

#endif
