/* The addressable trait: a hash of (parent, name), so that renaming or moving a vertex touches one
 * entry however much lies below it.
 *
 * Of siblings with one name, only the first is in the table; thousands of them would otherwise
 * share one probe sequence. A flag on its entry says that there are more, which form a ring in the
 * order of the siblings. */
#include "graph/graph.h"

#include <stdatomic.h>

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
static uint32_t find_follower(const vela_graph *graph, uint32_t slot, uint32_t first)
{
    const vela_tree_links *links = graph->tree.links;
    for (uint32_t before = graph->slots[slot].row, after = before;;) {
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

static void forget_landmarks(vela_namesakes *namesakes)
{
    if (VELA_LIKELY(!atomic_load_explicit(&namesakes->has_landmarks, memory_order_relaxed)))
        return;
    namesakes->has_landmarks = false;
    for (int i = 0; i < VELA_LANDMARKS; i++)
        atomic_store_explicit(&namesakes->landmarks[i], 0, memory_order_relaxed);
}

void vela_address_erase(vela_graph *graph, uint32_t slot)
{
    forget_landmarks(&graph->namesakes);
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
    forget_landmarks(&graph->namesakes);
}

/* The next or the previous sibling with the same name, or likewise none; zero past either end.
 * `first` is the first of them, which must have a ring if they have a name. */
static uint32_t step_among(const vela_graph *graph, uint32_t first, uint32_t slot, bool forwards)
{
    if (!forwards && slot == first)
        return 0;
    if (graph->names.of_slot[slot].id) {
        vela_ring_links links = graph->namesakes.ring[slot];
        return !forwards ? links.previous : links.next == first ? 0 : links.next;
    }
    uint32_t row = graph->slots[slot].row;
    do {
        row = forwards ? graph->tree.links[row].next : graph->tree.links[row].previous;
    } while (row && !is_namesake(graph, row, slot));
    return vela_slot_at(graph, row);
}

typedef struct landmark {
    uint32_t slot, ordinal;
} landmark;

/* Readers share these, each as one word, and any that they find is true. */
static _Atomic uint64_t *landmark_word(const vela_graph *graph, uint32_t first)
{
    return &((vela_graph *)graph)->namesakes.landmarks[vela_hash_integer(first) % VELA_LANDMARKS];
}

/* The namesake of `first` that was counted last, or else that itself. */
static landmark recall(const vela_graph *graph, uint32_t first)
{
    uint64_t word = atomic_load_explicit(landmark_word(graph, first), memory_order_relaxed);
    uint32_t row = graph->slots[(uint32_t)word].row;
    const uint32_t *parents = graph->tree.parents;
    return row && parents[row] == parents[graph->slots[first].row] && is_namesake(graph, row, first)
               ? (landmark){(uint32_t)word, (uint32_t)(word >> 32)}
               : (landmark){first, 0};
}

/* Returns the ordinal. */
static uint32_t remember(const vela_graph *graph, uint32_t first, uint32_t slot, uint32_t ordinal)
{
    atomic_store_explicit(&((vela_graph *)graph)->namesakes.has_landmarks, true,
                          memory_order_relaxed);
    atomic_store_explicit(landmark_word(graph, first), (uint64_t)ordinal << 32 | slot,
                          memory_order_relaxed);
    return ordinal;
}

uint32_t vela_address_ordinal(const vela_graph *graph, uint32_t first, uint32_t slot)
{
    if (slot == first)
        return 0;
    landmark known = recall(graph, first);
    for (uint32_t before = slot, after = slot, steps = 0;; steps++) {
        if (before == known.slot || before == first)
            return remember(graph, first, slot, steps + (before == first ? 0 : known.ordinal));
        if (after == known.slot)
            return remember(graph, first, slot, known.ordinal - steps);
        before = step_among(graph, first, before, false);
        after = after && known.ordinal ? step_among(graph, first, after, true) : 0;
    }
}

uint32_t vela_address_namesake(const vela_graph *graph, uint32_t first, uint32_t ordinal)
{
    if (!first || !ordinal)
        return first;
    if (vela_address_is_alone(graph, first))
        return 0;
    landmark at = recall(graph, first);
    if (ordinal < at.ordinal / 2)
        at = (landmark){first, 0};
    for (; at.ordinal > ordinal; at.ordinal--)
        at.slot = step_among(graph, first, at.slot, false);
    for (; at.slot && at.ordinal < ordinal; at.ordinal++)
        at.slot = step_among(graph, first, at.slot, true);
    remember(graph, first, at.slot, ordinal);
    return at.slot;
}
