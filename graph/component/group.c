/* Groups keep the vertices that are in all of their stores at the front of each, in one order. */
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
