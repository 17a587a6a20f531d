/* A hash table from 32-bit hashes to non-zero 32-bit values. It stores no keys: a value names the
 * key in the caller's own arrays, and the caller compares.
 *
 *     vela_hash_probe probe = vela_hash_index_probe(&index, hash);
 *     for (uint32_t value; (value = vela_hash_index_next(&index, &probe));)
 *         if (equal(keys[value], key))
 *             return value;
 */
#ifndef VELA_BASE_HASH_INDEX_H
#define VELA_BASE_HASH_INDEX_H

#include "base/memory.h"

typedef struct vela_hash_entry {
    uint32_t hash, value;
} vela_hash_entry;

/* Open addressing with linear probing. A zeroed one is empty. */
typedef struct vela_hash_index {
    vela_hash_entry *entries;
    uint32_t count, capacity; /* The capacity is zero or a power of two. */
} vela_hash_index;

typedef struct vela_hash_probe {
    uint32_t hash, position;
} vela_hash_probe;

/* Entries are placed by their top bits, so growing writes the new table from start to end. */
static inline vela_hash_probe vela_hash_index_probe(const vela_hash_index *index, uint32_t hash)
{
    return (vela_hash_probe){hash, (uint32_t)((uint64_t)hash * index->capacity >> 32)};
}

static inline void vela_hash_index_prefetch(const vela_hash_index *index, uint32_t hash)
{
    if (index->entries)
        __builtin_prefetch(&index->entries[vela_hash_index_probe(index, hash).position]);
}

/* The next value stored under the probe's hash, or zero. */
static inline uint32_t vela_hash_index_next(const vela_hash_index *index, vela_hash_probe *probe)
{
    if (!index->entries)
        return 0;
    for (;;) {
        vela_hash_entry entry = index->entries[probe->position];
        probe->position = (probe->position + 1) & (index->capacity - 1);
        if (entry.hash == probe->hash || !entry.value)
            return entry.value;
    }
}

bool vela_hash_index_grow(const vela_allocator *allocator, vela_hash_index *index, size_t total);

/* Makes room for `more` insertions. */
static inline bool vela_hash_index_reserve(const vela_allocator *allocator, vela_hash_index *index,
                                           size_t more)
{
    size_t total = index->count + more;
    return VELA_LIKELY(total <= index->capacity / 4 * 3) ||
           vela_hash_index_grow(allocator, index, total);
}

/* Room must have been reserved. */
static inline void vela_hash_index_insert(vela_hash_index *index, uint32_t hash, uint32_t value)
{
    uint32_t position = vela_hash_index_probe(index, hash).position;
    while (index->entries[position].value)
        position = (position + 1) & (index->capacity - 1);
    index->entries[position] = (vela_hash_entry){hash, value};
    index->count++;
}

/* False if there is no such entry. */
bool vela_hash_index_remove(vela_hash_index *index, uint32_t hash, uint32_t value);
void vela_hash_index_clear(vela_hash_index *index);
void vela_hash_index_free(const vela_allocator *allocator, vela_hash_index *index);

#endif
