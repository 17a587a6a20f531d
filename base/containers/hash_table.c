#include "base/containers/hash_table.h"

/* Fills an empty table. Its groups fill from the front, so `used` can say where the next entry
 * goes; looking at the tags just written would stall. */
static void move_entries(const vela_hash_table *from, vela_hash_table *to, uint8_t *used,
                         size_t entry_size, uint32_t (*hash_of)(const void *entry))
{
    const vela_hash_table old = *from, grown = *to;
    for (size_t source = 0; source < old.group_count; source++) {
        uint64_t held =
            vela_hash_group_match(&old.groups[source], 0) ^ ((1u << VELA_GROUP_ENTRIES) - 1);
        while (held) {
            const char *entry = (char *)old.entries +
                                (source * VELA_GROUP_ENTRIES + vela_bits_pop(&held)) * entry_size;
            uint32_t hash = hash_of(entry), group = vela_hash_home(&grown, hash);
            for (; VELA_UNLIKELY(used[group] == VELA_GROUP_ENTRIES);
                 group = vela_hash_group_after(&grown, group))
                grown.groups[group].passed_on +=
                    grown.groups[group].passed_on < VELA_MOST_PASSED_ON;
            size_t within = used[group]++;
            grown.groups[group].tags[within] = vela_hash_tag(hash);
            vela_copy_value((char *)grown.entries +
                                ((size_t)group * VELA_GROUP_ENTRIES + within) * entry_size,
                            entry, entry_size);
        }
    }
}

bool vela_hash_table_grow(const vela_allocator *allocator, vela_hash_table *table, size_t more,
                          size_t entry_size, uint32_t (*hash_of)(const void *entry))
{
    size_t total = table->count + more;
    size_t group_count = VELA_MAX((size_t)table->group_count * 2, total / VELA_GROUP_LOAD + 1);
    if (total > UINT32_MAX)
        return false;
    vela_hash_table grown = {
        .groups = vela_allocate_zeroed(allocator, group_count, sizeof *grown.groups),
        .entries = vela_allocate(allocator, group_count * VELA_GROUP_ENTRIES, entry_size),
        .count = table->count,
        .group_count = (uint32_t)group_count,
    };
    uint8_t *used = vela_allocate_zeroed(allocator, group_count, sizeof *used);
    bool ok = grown.groups && grown.entries && used;
    if (ok)
        move_entries(table, &grown, used, entry_size, hash_of);
    vela_free(allocator, used);
    vela_hash_table_free(allocator, ok ? table : &grown);
    if (ok)
        *table = grown;
    return ok;
}

void vela_hash_table_clear(vela_hash_table *table)
{
    if (table->count)
        memset(table->groups, 0, table->group_count * sizeof *table->groups);
    table->count = 0;
}

void vela_hash_table_free(const vela_allocator *allocator, vela_hash_table *table)
{
    vela_free(allocator, table->groups);
    vela_free(allocator, table->entries);
    *table = (vela_hash_table){0};
}
