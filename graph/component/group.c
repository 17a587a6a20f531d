/* The order of sparse stores. A group keeps the vertices that are in all of its stores at the front
 * of each, in one order. A store that is queried beside dense components follows the order of rows.
 */
#include "graph/graph.h"

static void swap_with(vela_group *group, uint32_t slot, uint32_t position)
{
    for (uint32_t i = 0; i < group->store_count; i++)
        vela_store_swap(group->stores[i], group->stores[i]->positions[slot], position);
}

void vela_group_admit(vela_group *group, uint32_t slot)
{
    for (uint32_t i = 0; i < group->store_count; i++)
        if (!vela_store_position(group->stores[i], slot))
            return;
    swap_with(group, slot, group->end++);
}

void vela_group_expel(vela_group *group, uint32_t slot)
{
    uint32_t position = vela_store_position(group->stores[0], slot);
    if (position && position < group->end)
        swap_with(group, slot, --group->end);
}

void vela_store_follow_rows(const vela_graph *graph, vela_store *store, uint32_t first,
                            uint32_t end)
{
    uint32_t limit = store->group ? store->group->end : store->end;
    uint32_t next = first == 1 ? 1 : VELA_MAX(store->ordered_end, 1);
    for (uint32_t row = first; row < end && next < limit; row++) {
        uint32_t slot = vela_slot_at(graph, row), position = store->positions[slot];
        if (position < next || position >= limit)
            continue;
        if (store->group)
            swap_with(store->group, slot, next++);
        else
            vela_store_swap(store, position, next++);
    }
    store->ordered_end = next;
}

void vela_stores_follow_rows(vela_graph *graph, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < graph->components.all.count; i++)
        if (graph->components.all.items[i]->mixed_queries)
            vela_store_follow_rows(graph, graph->components.all.items[i], first, end);
}

bool vela_group_acquire(vela_graph *graph, vela_store *const *stores, uint32_t count,
                        vela_group **group)
{
    *group = NULL;
    vela_group *held = stores[0]->group;
    for (uint32_t i = 0; i < count; i++)
        if (stores[i]->group != held || (held && held->store_count != count))
            return true;
    if (!held) {
        held = vela_allocate(&graph->allocator, 1, sizeof *held);
        if (!held)
            return false;
        *held = (vela_group){.store_count = count, .end = 1};
        for (uint32_t i = 0; i < count; i++) {
            held->stores[i] = stores[i];
            stores[i]->group = held;
        }
        for (uint32_t position = 1; position < stores[0]->end; position++)
            vela_group_admit(held, vela_vertex_index(stores[0]->owners[position]));
    }
    held->users++;
    *group = held;
    return true;
}

void vela_group_release(vela_graph *graph, vela_group *group)
{
    if (!group || --group->users > 0)
        return;
    for (uint32_t i = 0; i < group->store_count; i++)
        group->stores[i]->group = NULL;
    vela_free(&graph->allocator, group);
}
