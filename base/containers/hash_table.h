/* The mechanics of a hash table whose entries are the caller's own structs. hash_index.h is the
 * usual way to use it.
 *
 * Entries come in groups of fifteen, with a byte each that holds seven bits of its hash. Those tags
 * lie apart, in an array small enough to stay cached, and one instruction compares a whole group's.
 * So adding a key reads no entry, and finding one reads just that one, with no branch that depends
 * on luck. A full group passes entries on to the next and counts them, so removal leaves no
 * tombstones. */
#ifndef VELA_BASE_CONTAINERS_HASH_TABLE_H
#define VELA_BASE_CONTAINERS_HASH_TABLE_H

#include "base/containers/bitset.h"

enum {
    VELA_GROUP_ENTRIES = 15,
    VELA_GROUP_LOAD = 12,
    VELA_MOST_PASSED_ON = 127
};

typedef struct vela_hash_group {
    _Alignas(16) uint8_t tags[VELA_GROUP_ENTRIES]; /* Zero where there is no entry. */
    uint8_t passed_on; /* Once it reaches VELA_MOST_PASSED_ON, below any tag, it stays. */
} vela_hash_group;

/* A zeroed one is empty. */
typedef struct vela_hash_table {
    vela_hash_group *groups;
    void *entries;
    uint32_t count, group_count;
} vela_hash_table;

typedef struct vela_hash_probe {
    uint32_t hash, group;
    uint32_t candidates; /* Bits: places in the group whose tag matches, and are yet to be given. */
    uint32_t groups_left;
} vela_hash_probe;

static inline uint8_t vela_hash_tag(uint32_t hash)
{
    return (uint8_t)(hash | 0x80);
}

/* Groups are chosen by the top bits, so growing writes the new table from start to end. */
static inline uint32_t vela_hash_home(const vela_hash_table *table, uint32_t hash)
{
    return (uint32_t)((uint64_t)hash * table->group_count >> 32);
}

static inline uint32_t vela_hash_group_after(const vela_hash_table *table, uint32_t group)
{
    return group + 1 == table->group_count ? 0 : group + 1;
}

static inline uint32_t vela_hash_group_match(const vela_hash_group *group, uint8_t tag)
{
#ifdef __SSE2__
    __m128i equal = _mm_cmpeq_epi8(_mm_load_si128((const __m128i *)group),
                                   _mm_set1_epi32((int)(tag * 0x01010101u)));
    uint32_t matches = (uint32_t)_mm_movemask_epi8(equal);
    return tag ? matches : matches & ((1u << VELA_GROUP_ENTRIES) - 1);
#else
    uint32_t matches = 0;
    for (int i = 0; i < VELA_GROUP_ENTRIES; i++)
        matches |= (uint32_t)(group->tags[i] == tag) << i;
    return matches;
#endif
}

/* Asks for the tags, which are all that adding a key reads. */
static inline void vela_hash_table_prefetch(const vela_hash_table *table, uint32_t hash)
{
    if (table->groups)
        __builtin_prefetch(&table->groups[vela_hash_home(table, hash)]);
}

/* Asks for the tags and the likely entries at once; a lookup would wait for one, then the other. */
VELA_ALWAYS_INLINE void vela_hash_table_prefetch_entries(const vela_hash_table *table,
                                                         uint32_t hash, size_t entry_size)
{
    if (!table->groups)
        return;
    size_t group = vela_hash_home(table, hash);
    __builtin_prefetch(&table->groups[group]);
    for (size_t at = 0; at < VELA_GROUP_LOAD * entry_size; at += VELA_CACHE_LINE)
        __builtin_prefetch((char *)table->entries + group * VELA_GROUP_ENTRIES * entry_size + at);
}

static inline vela_hash_probe vela_hash_table_probe(const vela_hash_table *table, uint32_t hash)
{
    if (VELA_UNLIKELY(!table->groups))
        return (vela_hash_probe){hash, .groups_left = 1};
    uint32_t group = vela_hash_home(table, hash);
    return (vela_hash_probe){hash, group,
                             vela_hash_group_match(&table->groups[group], vela_hash_tag(hash)),
                             table->group_count};
}

/* Sets `*place` to the next entry that may have the probe's hash. False if there are no more. */
VELA_ALWAYS_INLINE bool vela_hash_table_next(const vela_hash_table *table, vela_hash_probe *probe,
                                             size_t *place)
{
    while (!probe->candidates) {
        if (probe->groups_left == 1 || VELA_LIKELY(!table->groups[probe->group].passed_on))
            return false;
        probe->groups_left--;
        probe->group = vela_hash_group_after(table, probe->group);
        probe->candidates =
            vela_hash_group_match(&table->groups[probe->group], vela_hash_tag(probe->hash));
    }
    *place = (size_t)probe->group * VELA_GROUP_ENTRIES + (uint32_t)__builtin_ctz(probe->candidates);
    probe->candidates &= probe->candidates - 1;
    return true;
}

/* Returns the place for a new entry, for the caller to fill. There must be room. */
VELA_ALWAYS_INLINE size_t vela_hash_table_claim(vela_hash_table *table, uint32_t hash)
{
    uint32_t group = vela_hash_home(table, hash), empty;
    while (VELA_UNLIKELY(!(empty = vela_hash_group_match(&table->groups[group], 0)))) {
        table->groups[group].passed_on += table->groups[group].passed_on < VELA_MOST_PASSED_ON;
        group = vela_hash_group_after(table, group);
    }
    uint32_t within = (uint32_t)__builtin_ctz(empty);
    table->count++;
    table->groups[group].tags[within] = vela_hash_tag(hash);
    return (size_t)group * VELA_GROUP_ENTRIES + within;
}

static inline void vela_hash_table_erase(vela_hash_table *table, uint32_t hash, size_t place)
{
    uint32_t holder = (uint32_t)(place / VELA_GROUP_ENTRIES);
    for (uint32_t group = vela_hash_home(table, hash); VELA_UNLIKELY(group != holder);
         group = vela_hash_group_after(table, group))
        table->groups[group].passed_on -= table->groups[group].passed_on < VELA_MOST_PASSED_ON;
    table->count--;
    table->groups[holder].tags[place % VELA_GROUP_ENTRIES] = 0;
}

static inline bool vela_hash_table_has_room(const vela_hash_table *table, size_t more)
{
    return VELA_LIKELY(table->count + more <= (size_t)table->group_count * VELA_GROUP_LOAD);
}

/* Makes room for `more` entries. `hash_of` gives the hash of one. */
bool vela_hash_table_grow(const vela_allocator *allocator, vela_hash_table *table, size_t more,
                          size_t entry_size, uint32_t (*hash_of)(const void *entry));
void vela_hash_table_clear(vela_hash_table *table);
void vela_hash_table_free(const vela_allocator *allocator, vela_hash_table *table);

#endif
