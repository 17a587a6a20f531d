/* The addressable trait: a hash of (parent, name), so that renaming or moving a vertex touches one
 * entry however much lies below it.
 *
 * Of siblings with one name, only the first is in the table; thousands of them would otherwise
 * share one probe sequence. A flag on its entry says that there may be more. */
#include "graph/graph.h"

#define HAS_NAMESAKES 0x80000000u

uint32_t vela_address_find(const vela_graph *graph, uint32_t parent_slot, const char *name,
                           size_t length)
{
    uint32_t hash = vela_address_hash(parent_slot, vela_name_hash(name, length));
    vela_hash_index_prefetch(&graph->addresses, hash);
    vela_hash_probe probe = vela_hash_index_probe(&graph->addresses, hash);
    for (uint32_t slot; (slot = vela_hash_index_next(&graph->addresses, &probe) & ~HAS_NAMESAKES);)
        if (VELA_LIKELY(vela_name_is(&graph->names, graph->names.of_slot[slot].id, name, length)))
            return slot; /* Equal names have equal hashes only under the same parent. */
    return 0;
}

/* The slot of the next sibling with the same name as `row`, or zero. */
static uint32_t next_namesake(const vela_graph *graph, uint32_t row)
{
    const vela_names *names = &graph->names;
    vela_name_ref name = names->of_slot[vela_slot_at(graph, row)];
    do {
        row = graph->tree.links[row].next;
    } while (row && !vela_names_equal(names, names->of_slot[vela_slot_at(graph, row)], name));
    return vela_slot_at(graph, row);
}

void vela_address_insert(vela_graph *graph, uint32_t parent_slot, uint32_t slot)
{
    if (!(graph->traits & VELA_TRAIT_ADDRESSABLE) || !graph->names.of_slot[slot].id)
        return;
    vela_name_ref *name = &graph->names.of_slot[slot];
    uint32_t hash = name->address = vela_address_hash(parent_slot, name->hash);
    vela_hash_probe probe = vela_hash_index_probe(&graph->addresses, hash);
    for (uint32_t held; VELA_UNLIKELY(held = vela_hash_index_next(&graph->addresses, &probe));) {
        uint32_t first = held & ~HAS_NAMESAKES;
        if (vela_names_equal(&graph->names, graph->names.of_slot[first], *name)) {
            bool comes_first = next_namesake(graph, graph->slots[slot].row) == first;
            slot = (comes_first ? slot : first) | HAS_NAMESAKES;
            vela_hash_index_remove(&graph->addresses, hash, held);
            break;
        }
    }
    vela_hash_index_insert(&graph->addresses, hash, slot);
}

void vela_address_erase(vela_graph *graph, uint32_t slot, bool siblings_stay)
{
    if (!(graph->traits & VELA_TRAIT_ADDRESSABLE) || !graph->names.of_slot[slot].id)
        return;
    uint32_t hash = graph->names.of_slot[slot].address;
    if (VELA_LIKELY(vela_hash_index_remove(&graph->addresses, hash, slot)) ||
        !vela_hash_index_remove(&graph->addresses, hash, slot | HAS_NAMESAKES) || !siblings_stay)
        return;
    uint32_t heir = next_namesake(graph, graph->slots[slot].row);
    if (heir)
        vela_hash_index_insert(&graph->addresses, hash, heir | HAS_NAMESAKES);
}
