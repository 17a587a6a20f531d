/* The addressable trait: a hash of (parent, name), so that renaming or moving a vertex touches one
 * entry however much lies below it.
 *
 * Of siblings with one name, only the first is in the table; thousands of them would otherwise
 * share one probe sequence. A flag on its entry says that there are more, which form a ring in the
 * order of the siblings. A place in the ring is found by walking, or from a lineup (lineup.h). */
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

/* The namesake that a vertex goes before, or zero if it is the last. Looking both ways, the nearest
 * namesake or the nearer end of the list settles it. */
static uint32_t walk_to_follower(const vela_graph *graph, uint32_t slot, uint32_t first,
                                 uint32_t *steps)
{
    const vela_tree_links *links = graph->tree.links;
    for (uint32_t before = graph->slots[slot].row, after = before;; *steps += 2) {
        if (!(after = links[after].next) || is_namesake(graph, after, slot))
            return vela_slot_at(graph, after);
        if (!(before = links[before].previous))
            return first;
        if (is_namesake(graph, before, slot)) {
            uint32_t next = graph->namesakes.ring[vela_slot_at(graph, before)].next;
            return next == first ? 0 : next;
        }
    }
}

static uint32_t find_follower(const vela_graph *graph, uint32_t slot, uint32_t first)
{
    uint32_t parent_slot = vela_parent_slot(graph, graph->slots[slot].row), follower, steps = 0;
    if (vela_lineup_namesake(graph, parent_slot, slot, 1, &follower))
        return follower;
    follower = walk_to_follower(graph, slot, first, &steps);
    vela_lineup_charge(graph, parent_slot, steps);
    return follower;
}

static void hand_over(const vela_graph *graph, vela_address *entry, uint32_t slot)
{
    entry->slot = slot;
    entry->name = graph->names.of_slot[slot].id;
}

static void join_ring(vela_graph *graph, vela_address *entry, uint32_t slot, bool is_last)
{
    vela_ring_links *ring = graph->namesakes.ring;
    uint32_t first = entry->slot;
    if (!entry->has_namesakes)
        ring[first] = (vela_ring_links){first, first};
    entry->has_namesakes = true;
    uint32_t follower = is_last ? 0 : find_follower(graph, slot, first);
    uint32_t next = follower ? follower : first, previous = ring[next].previous;
    ring[slot] = (vela_ring_links){next, previous};
    ring[previous].next = ring[next].previous = slot;
    if (follower == first)
        hand_over(graph, entry, slot);
}

/* Returns the next in the ring. */
static uint32_t leave_ring(vela_graph *graph, uint32_t slot)
{
    vela_ring_links *ring = graph->namesakes.ring, own = ring[slot];
    ring[own.previous].next = own.next;
    ring[own.next].previous = own.previous;
    return own.next;
}

void vela_address_insert(vela_graph *graph, uint32_t parent_slot, uint32_t slot, bool is_last)
{
    if (!is_last && VELA_UNLIKELY(graph->namesakes.lineups.places))
        vela_lineup_enter(graph, slot);
    if (!(graph->traits & VELA_TRAIT_ADDRESSABLE) || !graph->names.of_slot[slot].id)
        return;
    vela_name_ref *name = &graph->names.of_slot[slot];
    uint32_t hash = name->address = vela_address_hash(parent_slot, name->hash);
    vela_hash_probe probe = vela_hash_table_probe(&graph->addresses, hash);
    for (size_t place; VELA_UNLIKELY(vela_hash_table_next(&graph->addresses, &probe, &place));) {
        vela_address *entry = entry_at(graph, place);
        if (entry->hash == hash &&
            vela_names_equal(&graph->names, (vela_name_ref){entry->name, name->hash}, *name)) {
            join_ring(graph, entry, slot, is_last);
            return;
        }
    }
    *entry_at(graph, vela_hash_table_claim(&graph->addresses, hash)) =
        (vela_address){.hash = hash, .slot = slot, .name = name->id};
}

void vela_address_erase(vela_graph *graph, uint32_t slot)
{
    if (VELA_UNLIKELY(graph->namesakes.lineups.places))
        vela_lineup_leave(graph, slot);
    if (!(graph->traits & VELA_TRAIT_ADDRESSABLE) || !graph->names.of_slot[slot].id)
        return;
    uint32_t hash = graph->names.of_slot[slot].address;
    vela_hash_probe probe = vela_hash_table_probe(&graph->addresses, hash);
    for (size_t place; vela_hash_table_next(&graph->addresses, &probe, &place);) {
        vela_address *entry = entry_at(graph, place);
        if (entry->slot != slot)
            continue;
        uint32_t heir = entry->has_namesakes ? leave_ring(graph, slot) : slot;
        if (heir != slot)
            hand_over(graph, entry, heir);
        else
            vela_hash_table_erase(&graph->addresses, hash, place);
        return;
    }
    leave_ring(graph, slot);
}

void vela_address_clear(vela_graph *graph)
{
    vela_hash_table_clear(&graph->addresses);
    vela_lineups_free(graph);
}

static bool has_name(const vela_graph *graph, uint32_t row)
{
    return graph->names.of_slot[vela_slot_at(graph, row)].id;
}

uint32_t vela_address_ordinal(const vela_graph *graph, uint32_t slot)
{
    uint32_t row = graph->slots[slot].row, parent_slot = vela_parent_slot(graph, row);
    uint32_t first = 0, ordinal = 0, steps = 0;
    if (has_name(graph, row)) {
        const vela_name *name = vela_name_at(&graph->names, graph->names.of_slot[slot].id);
        first = vela_address_find(graph, parent_slot, name->text, name->length);
    }
    if (slot == first || vela_lineup_ordinal(graph, parent_slot, slot, &ordinal))
        return ordinal;
    if (first)
        for (; slot != first; slot = graph->namesakes.ring[slot].previous)
            ordinal = ++steps;
    else
        for (; (row = graph->tree.links[row].previous); steps++)
            ordinal += !has_name(graph, row);
    vela_lineup_charge(graph, parent_slot, steps);
    return ordinal;
}

uint32_t vela_address_namesake(const vela_graph *graph, uint32_t parent_slot, uint32_t first,
                               uint32_t ordinal)
{
    uint32_t slot = first, steps = 0;
    if (first && vela_address_is_alone(graph, first))
        return ordinal ? 0 : first;
    if (vela_lineup_namesake(graph, parent_slot, first, ordinal, &slot))
        return slot;
    if (first) {
        const vela_ring_links *ring = graph->namesakes.ring;
        for (; slot && steps < ordinal; steps++)
            slot = ring[slot].next == first ? 0 : ring[slot].next;
    } else {
        uint32_t row = graph->tree.links[graph->slots[parent_slot].row].first_child;
        for (; row && (has_name(graph, row) || ordinal--); steps++)
            row = graph->tree.links[row].next;
        slot = vela_slot_at(graph, row);
    }
    vela_lineup_charge(graph, parent_slot, steps);
    return slot;
}
