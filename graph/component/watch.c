#include "graph/graph.h"

vela_watch *vela_watch_create(vela_graph *graph, vela_store *store, bool moves)
{
    vela_watch *watch = vela_allocate(&graph->allocator, 1, sizeof *watch);
    if (!watch)
        return NULL;
    *watch = (vela_watch){
        .store = store,
        .sees_moves = moves,
        .sees_new_vertices = moves || (store && vela_store_is_dense(store)),
    };
    if (!vela_graph_attach(graph,
                           VELA_TABLE(watch->marks, VELA_TABLE_ZEROED | VELA_TABLE_BY_ROW)) ||
        !vela_graph_attach(graph, VELA_BITS_TABLE(watch->summary)) ||
        !vela_array_push(&graph->allocator, &graph->components.watches, watch) ||
        (store && !vela_array_push(&graph->allocator, &store->watches, watch))) {
        vela_watch_destroy(graph, watch);
        return NULL;
    }
    vela_watch_mark_range(watch, 1, graph->row_count);
    return watch;
}

void vela_watch_destroy(vela_graph *graph, vela_watch *watch)
{
    if (!watch)
        return;
    vela_array_remove_value(&graph->components.watches, watch);
    if (watch->store)
        vela_array_remove_value(&watch->store->watches, watch);
    vela_graph_detach(graph, &watch->marks);
    vela_graph_detach(graph, &watch->summary);
    vela_free(&graph->allocator, watch);
}

void vela_watch_mark_range(vela_watch *watch, uint32_t first, uint32_t end)
{
    memset(watch->marks + first, 0x80, end - first);
    for (uint32_t word = first / 64; word * 64 < end; word++)
        vela_watch_summarise(watch, word);
}

void vela_watch_mark_word(vela_watch *watch, uint32_t word, uint64_t rows)
{
    vela_bits_add_to_bytes(watch->marks + (size_t)word * 64, rows);
    vela_watch_summarise(watch, word);
}

bool vela_watch_collect(const vela_graph *graph, vela_watch *watch, uint64_t *rows)
{
    if (!watch->any)
        return false;
    watch->any = false;
    for (size_t word = 0, words = vela_bits_words(graph->row_count); word < words; word++) {
        if (!watch->summary[word])
            continue;
        watch->summary[word] = 0;
        rows[word] |= vela_bits_from_bytes(watch->marks + word * 64);
        memset(watch->marks + word * 64, 0, 64);
    }
    return true;
}

void vela_watches_moved(vela_graph *graph, uint32_t row)
{
    for (uint32_t i = 0; i < graph->components.watches.count; i++)
        if (graph->components.watches.items[i]->sees_moves)
            vela_watch_mark(graph->components.watches.items[i], row);
}

void vela_watches_settle(vela_graph *graph, const vela_row_move *moves, uint32_t count)
{
    for (uint32_t i = 0; i < graph->components.watches.count; i++) {
        vela_watch *watch = graph->components.watches.items[i];
        for (uint32_t move = 0; watch->any && move < count; move++)
            watch->summary[moves[move].to / 64] |= watch->marks[moves[move].to];
    }
}

void vela_watches_forget(vela_graph *graph, uint32_t first, uint32_t end)
{
    for (uint32_t i = 0; i < graph->components.watches.count; i++)
        memset(graph->components.watches.items[i]->marks + first, 0, end - first);
}
