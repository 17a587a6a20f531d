#include "graph/rows.h"

#include "graph/graph.h"

size_t vela_rows_scratch_size(const vela_graph *graph)
{
    size_t size = sizeof(vela_tree_neighbours);
    for (uint32_t i = 0; i < graph->tables.count; i++)
        if (graph->tables.items[i].flags & VELA_TABLE_BY_ROW)
            size = VELA_MAX(size, graph->tables.items[i].item_size);
    return size;
}

/* Updates what refers to the rows, once their values have arrived. */
static void settle(vela_graph *graph, const vela_row_move *moves, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        graph->slots[vela_slot_at(graph, moves[i].to)].row = moves[i].to;
    vela_watches_settle(graph, moves, count);
    if (graph->traits & VELA_TRAIT_OWNERSHIP)
        vela_tree_settle(graph, moves, count);
}

void vela_rows_fill(vela_graph *graph, vela_row_move move)
{
    if (graph->traits & VELA_TRAIT_OWNERSHIP)
        vela_tree_redirect(graph, &move, 1, &(vela_tree_neighbours){0});
    for (uint32_t i = 0; i < graph->tables.count; i++) {
        const vela_graph_table *table = &graph->tables.items[i];
        char *items = vela_pointer_at(table->address);
        if (table->flags & VELA_TABLE_BY_ROW)
            vela_copy_value(items + move.to * table->item_size,
                            items + move.from * table->item_size, table->item_size);
    }
    settle(graph, &move, 1);
}

VELA_ALWAYS_INLINE void permute(char *items, size_t size, const vela_row_move *moves,
                                uint32_t count, char *scratch)
{
    for (uint32_t i = 0; i < count; i++)
        vela_copy_value(scratch + i * size, items + moves[i].from * size, size);
    for (uint32_t i = 0; i < count; i++)
        vela_copy_value(items + moves[i].to * size, scratch + i * size, size);
}

void vela_rows_permute(vela_graph *graph, const vela_row_move *moves, uint32_t count, void *scratch)
{
    if (graph->traits & VELA_TRAIT_OWNERSHIP)
        vela_tree_redirect(graph, moves, count, scratch);
    for (uint32_t i = 0; i < graph->tables.count; i++) {
        const vela_graph_table *table = &graph->tables.items[i];
        char *items = vela_pointer_at(table->address);
        if (!(table->flags & VELA_TABLE_BY_ROW))
            continue;
        switch (table->item_size) { /* The graph's own tables get loops of their own. */
        case 1:
            permute(items, 1, moves, count, scratch);
            break;
        case 4:
            permute(items, 4, moves, count, scratch);
            break;
        case 8:
            permute(items, 8, moves, count, scratch);
            break;
        case 16:
            permute(items, 16, moves, count, scratch);
            break;
        default:
            permute(items, table->item_size, moves, count, scratch);
        }
    }
    settle(graph, moves, count);
}
