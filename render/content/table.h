/* Records of one size, each found by the bytes that it starts with. A record keeps its number,
 * which is never zero, until it is removed; pointers last until the next is added. */
#ifndef VELA_RENDER_TABLE_H
#define VELA_RENDER_TABLE_H

#include "base/containers/array.h"
#include "base/containers/hash_index.h"

/* Start one with the two sizes. Keys must have no padding. */
typedef struct vela_table {
    size_t record_size, key_size;
    char *records;
    uint64_t *in_use;
    uint32_t last, capacity; /* The highest number given out, and the room. */
    vela_indices vacant;
    vela_hash_index index;
} vela_table;

static inline void *vela_table_at(const vela_table *table, uint32_t number)
{
    return table->records + number * table->record_size;
}

/* Zero if there is none. */
uint32_t vela_table_find(const vela_table *table, const void *key);
/* Adds a record that is zero but for its key. Zero if memory is short. */
uint32_t vela_table_add(const vela_allocator *allocator, vela_table *table, const void *key);
/* Allocates nothing. */
void vela_table_remove(vela_table *table, uint32_t number);
/* The first record after `number`, or zero. */
uint32_t vela_table_next(const vela_table *table, uint32_t number);
void vela_table_free(const vela_allocator *allocator, vela_table *table);

#endif
