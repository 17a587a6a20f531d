/* The addressable trait: a hash of (parent, name), so that renaming or moving a vertex touches one
 * entry however much lies below it.
 *
 * Of siblings with one name, only the first is in the table; thousands of them would otherwise
 * share one probe sequence. A flag on its entry says that there may be more. */
#include "graph/graph.h"

#define HAS_NAMESAKES 0x80000000u

static bool indexes(const vela_graph *graph, const vela_name_key *name)
{
    return graph->traits & VELA_TRAIT_ADDRESSABLE && name->length;
}

bool vela_address_reserve(vela_graph *graph, uint32_t more)
{
    return !(graph->traits & VELA_TRAIT_ADDRESSABLE) ||
           vela_hash_index_reserve(&graph->allocator, &graph->addresses, more);
}

/* Returns the entry's value, flag included. */
VELA_ALWAYS_INLINE uint32_t find(const vela_graph *graph, uint32_t parent_slot,
                                 const vela_name_key *name, uint32_t hash)
{
    vela_hash_probe probe = vela_hash_index_probe(&graph->addresses, hash);
    for (uint32_t value; (value = vela_hash_index_next(&graph->addresses, &probe));) {
        uint32_t slot = value & ~HAS_NAMESAKES;
        if (graph->tree.parents[graph->slots[slot].row] == graph->slots[parent_slot].row &&
            vela_name_equals(vela_name_at(&graph->names, graph->names.of_slot[slot]), name))
            return value;
    }
    return 0;
}

uint32_t vela_address_find(const vela_graph *graph, uint32_t parent_slot, const vela_name_key *name)
{
    return find(graph, parent_slot, name, vela_address_hash(parent_slot, name)) & ~HAS_NAMESAKES;
}

/* The slot of the next sibling with the same name as `row`, or zero. */
static uint32_t next_namesake(const vela_graph *graph, uint32_t row)
{
    uint32_t name = graph->names.of_slot[vela_slot_at(graph, row)];
    do {
        row = vela_tree_next_sibling(&graph->tree, row);
    } while (row && graph->names.of_slot[vela_slot_at(graph, row)] != name);
    return vela_slot_at(graph, row);
}

void vela_address_insert(vela_graph *graph, uint32_t row, const vela_name_key *name)
{
    if (!indexes(graph, name))
        return;
    uint32_t parent_slot = vela_slot_at(graph, graph->tree.parents[row]);
    uint32_t hash = vela_address_hash(parent_slot, name), slot = vela_slot_at(graph, row);
    uint32_t held = find(graph, parent_slot, name, hash);
    if (held) {
        uint32_t first = held & ~HAS_NAMESAKES;
        slot = (next_namesake(graph, row) == first ? slot : first) | HAS_NAMESAKES;
        if (slot == held)
            return;
        vela_hash_index_remove(&graph->addresses, hash, held);
    }
    vela_hash_index_insert(&graph->addresses, hash, slot);
}

void vela_address_erase(vela_graph *graph, uint32_t row, const vela_name_key *name,
                        bool siblings_stay)
{
    if (!indexes(graph, name))
        return;
    uint32_t hash = vela_address_hash(vela_slot_at(graph, graph->tree.parents[row]), name);
    uint32_t slot = vela_slot_at(graph, row);
    if (vela_hash_index_remove(&graph->addresses, hash, slot) ||
        !vela_hash_index_remove(&graph->addresses, hash, slot | HAS_NAMESAKES) || !siblings_stay)
        return;
    uint32_t heir = next_namesake(graph, row);
    if (heir)
        vela_hash_index_insert(&graph->addresses, hash, heir | HAS_NAMESAKES);
}
