/* A hash table from 32-bit hashes to non-zero 32-bit values. It stores no keys: a value names the
 * key in the caller's own arrays, and the caller compares.
 *
 *     vela_hash_probe probe = vela_hash_index_probe(&index, hash);
 *     for (uint32_t value; (value = vela_hash_index_next(&index, &probe));)
 *         if (equal(keys[value], key))
 *             return value;
 */
#ifndef VELA_BASE_CONTAINERS_HASH_INDEX_H
#define VELA_BASE_CONTAINERS_HASH_INDEX_H

#include "base/containers/hash_table.h"

typedef struct vela_hash_entry {
    uint32_t hash, value;
} vela_hash_entry;

typedef vela_hash_table vela_hash_index;

#define vela_hash_index_probe vela_hash_table_probe
#define vela_hash_index_clear vela_hash_table_clear
#define vela_hash_index_free vela_hash_table_free

static inline vela_hash_entry *vela_hash_index_at(const vela_hash_index *index, size_t place)
{
    return (vela_hash_entry *)index->entries + place;
}

/* The next value stored under the probe's hash, or zero. */
VELA_ALWAYS_INLINE uint32_t vela_hash_index_next(const vela_hash_index *index,
                                                 vela_hash_probe *probe)
{
    for (size_t place; vela_hash_table_next(index, probe, &place);)
        if (VELA_LIKELY(vela_hash_index_at(index, place)->hash == probe->hash))
            return vela_hash_index_at(index, place)->value;
    return 0;
}

static inline uint32_t vela_hash_entry_hash(const void *entry)
{
    return ((const vela_hash_entry *)entry)->hash;
}

/* Makes room for `more` insertions. */
static inline bool vela_hash_index_reserve(const vela_allocator *allocator, vela_hash_index *index,
                                           size_t more)
{
    return vela_hash_table_has_room(index, more) ||
           vela_hash_table_grow(allocator, index, more, sizeof(vela_hash_entry),
                                vela_hash_entry_hash);
}

/* Room must have been reserved. */
static inline void vela_hash_index_insert(vela_hash_index *index, uint32_t hash, uint32_t value)
{
    *vela_hash_index_at(index, vela_hash_table_claim(index, hash)) = (vela_hash_entry){hash, value};
}

/* False if there is no such entry. */
static inline bool vela_hash_index_remove(vela_hash_index *index, uint32_t hash, uint32_t value)
{
    vela_hash_probe probe = vela_hash_table_probe(index, hash);
    for (size_t place; vela_hash_table_next(index, &probe, &place);) {
        const vela_hash_entry *entry = vela_hash_index_at(index, place);
        if (VELA_LIKELY(entry->value == value && entry->hash == hash)) {
            vela_hash_table_erase(index, hash, place);
            return true;
        }
    }
    return false;
}

#endif
