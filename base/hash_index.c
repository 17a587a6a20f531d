#include "base/hash_index.h"

#include <string.h>

bool vela_hash_index_grow(const vela_allocator *allocator, vela_hash_index *index, size_t total)
{
    size_t capacity = 16;
    while (capacity / 4 * 3 < total)
        capacity *= 2;
    if (capacity > UINT32_MAX)
        return false;
    vela_hash_index grown = {
        .entries = vela_allocate_zeroed(allocator, capacity, sizeof *grown.entries),
        .capacity = (uint32_t)capacity,
    };
    if (!grown.entries)
        return false;
    for (uint32_t i = 0; i < index->capacity; i++)
        if (index->entries[i].value)
            vela_hash_index_insert(&grown, index->entries[i].hash, index->entries[i].value);
    vela_free(allocator, index->entries);
    *index = grown;
    return true;
}

bool vela_hash_index_remove(vela_hash_index *index, uint32_t hash, uint32_t value)
{
    vela_hash_probe probe = vela_hash_index_probe(index, hash);
    for (uint32_t found; (found = vela_hash_index_next(index, &probe)) != value;)
        if (!found)
            return false;

    /* Close the gap with later entries that probed past it, so that no tombstones build up. */
    uint32_t mask = index->capacity - 1, gap = (probe.position - 1) & mask;
    for (uint32_t at = probe.position; index->entries[at].value; at = (at + 1) & mask) {
        uint32_t home = vela_hash_index_probe(index, index->entries[at].hash).position;
        if (((at - home) & mask) >= ((at - gap) & mask)) {
            index->entries[gap] = index->entries[at];
            gap = at;
        }
    }
    index->entries[gap] = (vela_hash_entry){0};
    index->count--;
    return true;
}

void vela_hash_index_clear(vela_hash_index *index)
{
    if (index->count)
        memset(index->entries, 0, index->capacity * sizeof *index->entries);
    index->count = 0;
}

void vela_hash_index_free(const vela_allocator *allocator, vela_hash_index *index)
{
    vela_free(allocator, index->entries);
    *index = (vela_hash_index){0};
}
