/* The addressable trait: a hash of (parent, name), so that renaming or moving a vertex touches one
 * entry however much lies below it.
 *
 * Of siblings with one name, only the first is in the table; thousands of them would otherwise
 * share one probe sequence. A flag on its entry says that there may be more. */
#include "graph/graph.h"

static vela_address *entry_at(const vela_graph *graph, size_t place)
{
    return (vela_address *)graph->addresses.entries + place;
}

static uint32_t hash_of_entry(const void *entry)
{
    return ((const vela_address *)entry)->hash;
}

bool vela_address_grow(vela_graph *graph, uint32_t more)
{
    return vela_hash_table_grow(&graph->allocator, &graph->addresses, more, sizeof(vela_address),
                                hash_of_entry);
}

uint32_t vela_address_find(const vela_graph *graph, uint32_t parent_slot, const char *name,
                           size_t length)
{
    uint32_t hash = vela_address_hash(parent_slot, vela_name_hash(name, length));
    vela_hash_table_prefetch_entries(&graph->addresses, hash, sizeof(vela_address));
    vela_hash_probe probe = vela_hash_table_probe(&graph->addresses, hash);
    for (size_t place; vela_hash_table_next(&graph->addresses, &probe, &place);) {
        const vela_address *entry = entry_at(graph, place);
        if (entry->hash != hash)
            continue;
        __builtin_prefetch(&graph->slots[entry->slot]);
        if (vela_name_is(&graph->names, entry->name, name, length))
            return entry->slot;
    }
    return 0;
}

bool vela_address_is_alone(const vela_graph *graph, uint32_t slot)
{
    vela_hash_probe probe =
        vela_hash_table_probe(&graph->addresses, graph->names.of_slot[slot].address);
    for (size_t place; vela_hash_table_next(&graph->addresses, &probe, &place);)
        if (entry_at(graph, place)->slot == slot)
            return !entry_at(graph, place)->has_namesakes;
    return false;
}

static bool is_namesake(const vela_graph *graph, uint32_t row, uint32_t slot)
{
    const vela_names *names = &graph->names;
    return vela_names_equal(names, names->of_slot[vela_slot_at(graph, row)], names->of_slot[slot]);
}

/* The slot of the next sibling with the same name, or zero. */
static uint32_t next_namesake(const vela_graph *graph, uint32_t slot)
{
    uint32_t row = graph->slots[slot].row;
    do {
        row = graph->tree.links[row].next;
    } while (row && !is_namesake(graph, row, slot));
    return vela_slot_at(graph, row);
}

/* Whether `slot` lies before `first`, the first of its other namesakes. Looking both ways, the
 * nearest namesake or the nearer end of the list settles it. */
static bool comes_first(const vela_graph *graph, uint32_t slot, uint32_t first)
{
    const vela_tree_links *links = graph->tree.links;
    for (uint32_t before = graph->slots[slot].row, after = before;;) {
        if (!(after = links[after].next) || is_namesake(graph, after, slot))
            return vela_slot_at(graph, after) == first;
        if (!(before = links[before].previous) || is_namesake(graph, before, slot))
            return !before;
    }
}

static void hand_over(const vela_graph *graph, vela_address *entry, uint32_t slot)
{
    entry->slot = slot;
    entry->name = graph->names.of_slot[slot].id;
}

void vela_address_insert(vela_graph *graph, uint32_t parent_slot, uint32_t slot)
{
    if (!(graph->traits & VELA_TRAIT_ADDRESSABLE) || !graph->names.of_slot[slot].id)
        return;
    vela_name_ref *name = &graph->names.of_slot[slot];
    uint32_t hash = name->address = vela_address_hash(parent_slot, name->hash);
    vela_hash_probe probe = vela_hash_table_probe(&graph->addresses, hash);
    for (size_t place; VELA_UNLIKELY(vela_hash_table_next(&graph->addresses, &probe, &place));) {
        vela_address *entry = entry_at(graph, place);
        if (entry->hash == hash &&
            vela_names_equal(&graph->names, (vela_name_ref){entry->name, name->hash}, *name)) {
            entry->has_namesakes = true;
            if (comes_first(graph, slot, entry->slot))
                hand_over(graph, entry, slot);
            return;
        }
    }
    *entry_at(graph, vela_hash_table_claim(&graph->addresses, hash)) =
        (vela_address){.hash = hash, .slot = slot, .name = name->id};
}

void vela_address_erase(vela_graph *graph, uint32_t slot, bool siblings_stay)
{
    if (!(graph->traits & VELA_TRAIT_ADDRESSABLE) || !graph->names.of_slot[slot].id)
        return;
    uint32_t hash = graph->names.of_slot[slot].address;
    vela_hash_probe probe = vela_hash_table_probe(&graph->addresses, hash);
    for (size_t place; vela_hash_table_next(&graph->addresses, &probe, &place);) {
        vela_address *entry = entry_at(graph, place);
        if (entry->slot != slot)
            continue;
        uint32_t heir = entry->has_namesakes && siblings_stay ? next_namesake(graph, slot) : 0;
        if (heir)
            hand_over(graph, entry, heir);
        else
            vela_hash_table_erase(&graph->addresses, hash, place);
        return;
    }
}
