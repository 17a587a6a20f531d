#include "render/content/table.h"

#include "base/containers/bitset.h"
#include "base/containers/hash.h"

#include <string.h>

static uint32_t hash_key(const vela_table *table, const void *key)
{
    return (uint32_t)vela_hash_bytes(key, table->key_size);
}

uint32_t vela_table_find(const vela_table *table, const void *key)
{
    vela_hash_probe probe = vela_hash_index_probe(&table->index, hash_key(table, key));
    for (uint32_t number; (number = vela_hash_index_next(&table->index, &probe));)
        if (!memcmp(vela_table_at(table, number), key, table->key_size))
            return number;
    return 0;
}

static bool make_room(const vela_allocator *allocator, vela_table *table)
{
    if (table->vacant.count || table->last + 1 < table->capacity)
        return true;
    size_t capacity = vela_grown_capacity(table->capacity, (size_t)table->last + 2);
    if (!vela_resize(allocator, &table->records, capacity, table->record_size) ||
        !vela_bits_grow(allocator, &table->in_use, table->capacity, capacity) ||
        !vela_array_reserve(allocator, &table->vacant, capacity))
        return false;
    table->capacity = (uint32_t)capacity;
    return true;
}

uint32_t vela_table_add(const vela_allocator *allocator, vela_table *table, const void *key)
{
    if (!make_room(allocator, table) || !vela_hash_index_reserve(allocator, &table->index, 1))
        return 0;
    uint32_t number =
        table->vacant.count ? table->vacant.items[--table->vacant.count] : ++table->last;
    memset(vela_table_at(table, number), 0, table->record_size);
    memcpy(vela_table_at(table, number), key, table->key_size);
    vela_bits_set(table->in_use, number);
    vela_hash_index_insert(&table->index, hash_key(table, key), number);
    return number;
}

void vela_table_remove(vela_table *table, uint32_t number)
{
    vela_hash_index_remove(&table->index, hash_key(table, vela_table_at(table, number)), number);
    memset(vela_table_at(table, number), 0, table->record_size);
    vela_bits_clear(table->in_use, number);
    table->vacant.items[table->vacant.count++] = number;
}

uint32_t vela_table_next(const vela_table *table, uint32_t number)
{
    uint32_t next = vela_bits_find(table->in_use, true, number + 1, table->last + 1);
    return next <= table->last ? next : 0;
}

void vela_table_free(const vela_allocator *allocator, vela_table *table)
{
    vela_free(allocator, table->records);
    vela_free(allocator, table->in_use);
    vela_array_free(allocator, &table->vacant);
    vela_hash_index_free(allocator, &table->index);
}
