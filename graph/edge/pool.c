/* The memory of edges: blocks that double while the graph is mutable, and packing when frozen. */
#include "graph/graph.h"

static bool resize_pool(vela_graph *graph, vela_edge_pool *pool, size_t data_size, size_t capacity)
{
    const vela_allocator *allocator = &graph->allocator;
    if (capacity >= UINT32_MAX ||
        !vela_resize(allocator, &pool->neighbours, capacity, sizeof *pool->neighbours) ||
        !vela_resize(allocator, &pool->kinds, capacity, sizeof *pool->kinds) ||
        (graph->edges.indexes_in &&
         !vela_resize(allocator, &pool->mirrors, capacity, sizeof *pool->mirrors)) ||
        (data_size && !vela_resize(allocator, &pool->data, capacity, data_size)))
        return false;
    pool->capacity = (uint32_t)capacity;
    return true;
}

static void free_pool(vela_graph *graph, vela_edge_pool *pool)
{
    vela_free(&graph->allocator, pool->neighbours);
    vela_free(&graph->allocator, pool->kinds);
    vela_free(&graph->allocator, pool->mirrors);
    vela_free(&graph->allocator, pool->data);
}

void vela_adjacency_copy(const vela_adjacency *side, const vela_edge_pool *to_pool, uint32_t to,
                         uint32_t from, uint32_t count)
{
    const vela_edge_pool *pool = &side->pool;
    vela_copy_value(to_pool->neighbours + to, pool->neighbours + from, count * sizeof(uint32_t));
    vela_copy_value(to_pool->kinds + to, pool->kinds + from, count);
    if (pool->mirrors)
        vela_copy_value(to_pool->mirrors + to, pool->mirrors + from, count * sizeof(uint32_t));
    if (side->data_size)
        vela_copy_value(to_pool->data + to * side->data_size, vela_adjacency_data(side, from),
                        count * side->data_size);
}

void vela_adjacency_release(vela_adjacency *side, uint32_t slot)
{
    vela_edge_list *list = &side->lists[slot];
    if (list->capacity) {
        uint32_t *free_block = &side->free_blocks[__builtin_ctz(list->capacity)];
        side->pool.neighbours[list->first] = *free_block;
        *free_block = list->first + 1;
    }
    *list = (vela_edge_list){0};
}

bool vela_adjacency_widen(vela_graph *graph, vela_adjacency *side, uint32_t slot)
{
    vela_edge_pool *pool = &side->pool;
    vela_edge_list old = side->lists[slot];
    size_t size = old.capacity ? (size_t)old.capacity * 2 : 2;
    if (size > INT32_MAX)
        return false;
    uint32_t *free_block = &side->free_blocks[__builtin_ctzll(size)], first = pool->used;
    if (*free_block) {
        first = *free_block - 1;
        *free_block = pool->neighbours[first];
    } else if (first + size <= pool->capacity ||
               resize_pool(graph, pool, side->data_size,
                           vela_grown_capacity(pool->capacity, first + size))) {
        pool->used += (uint32_t)size;
    } else {
        return false;
    }
    if (old.capacity) {
        vela_adjacency_copy(side, pool, first, old.first, old.count);
        vela_adjacency_release(side, slot);
    }
    side->lists[slot] = (vela_edge_list){first, old.count, (uint32_t)size};
    return true;
}

static uint32_t block_size(uint32_t count, bool frozen)
{
    return frozen || count == 0 ? count : 2u << (31 - __builtin_clz((count - 1) | 1));
}

/* Allocates what one side needs in the other storage. */
static bool prepare(vela_graph *graph, const vela_adjacency *side, vela_adjacency *next,
                    bool frozen)
{
    size_t total = 0;
    for (uint32_t slot = 0; slot < graph->slot_count; slot++) {
        vela_edge_slice slice = vela_adjacency_slice(side, slot);
        total += block_size(slice.end - slice.first, frozen);
    }
    return resize_pool(graph, &next->pool, side->data_size, total) &&
           (!frozen || vela_resize(&graph->allocator, &next->offsets, graph->slot_count + 1,
                                   sizeof *next->offsets));
}

static void repack(vela_graph *graph, vela_adjacency *side, vela_adjacency *next)
{
    for (uint32_t slot = 0; slot < graph->slot_count; slot++) {
        vela_edge_slice slice = vela_adjacency_slice(side, slot);
        uint32_t count = slice.end - slice.first, size = block_size(count, next->offsets != NULL);
        vela_adjacency_copy(side, &next->pool, next->pool.used, slice.first, count);
        if (next->offsets)
            next->offsets[slot] = next->pool.used;
        else
            side->lists[slot] = (vela_edge_list){next->pool.used, count, size};
        next->pool.used += size;
    }
    if (next->offsets)
        next->offsets[graph->slot_count] = next->pool.used;

    vela_adjacency old = *side;
    side->pool = next->pool;
    side->offsets = next->offsets;
    memset(side->free_blocks, 0, sizeof side->free_blocks);
    *next = old;
}

static bool set_frozen(vela_graph *graph, bool frozen, vela_error *error)
{
    vela_edges_table *edges = &graph->edges;
    if (edges->frozen == frozen || !edges->in_degrees) {
        edges->frozen = frozen;
        return true;
    }
    vela_adjacency *sides[] = {&edges->out, &edges->in}, next[2] = {0};
    uint32_t side_count = edges->indexes_in ? 2 : 1;
    bool ok = true;
    for (uint32_t i = 0; ok && i < side_count; i++)
        ok = prepare(graph, sides[i], &next[i], frozen) &&
             (frozen || vela_graph_attach(graph, VELA_TABLE(sides[i]->lists, VELA_TABLE_ZEROED)));
    for (uint32_t i = 0; ok && i < side_count; i++)
        repack(graph, sides[i], &next[i]);
    edges->frozen = ok ? frozen : !frozen;
    for (uint32_t i = 0; i < side_count; i++) {
        free_pool(graph, &next[i].pool);
        vela_free(&graph->allocator, next[i].offsets);
        if (edges->frozen)
            vela_graph_detach(graph, &sides[i]->lists);
    }
    return ok || vela_fail_memory(error);
}

bool vela_graph_freeze(vela_graph *graph, vela_error *error)
{
    return set_frozen(graph, true, error);
}

bool vela_graph_thaw(vela_graph *graph, vela_error *error)
{
    return set_frozen(graph, false, error);
}

bool vela_graph_is_frozen(const vela_graph *graph)
{
    return graph->edges.frozen;
}

void vela_edges_free(vela_graph *graph)
{
    vela_edges_table *edges = &graph->edges;
    vela_adjacency *sides[] = {&edges->out, &edges->in};
    for (size_t i = 0; i < VELA_COUNT_OF(sides); i++) {
        free_pool(graph, &sides[i]->pool);
        vela_free(&graph->allocator, sides[i]->offsets);
        vela_graph_detach(graph, &sides[i]->lists);
        *sides[i] = (vela_adjacency){.data_size = sides[i]->data_size};
    }
    vela_graph_detach(graph, &edges->in_degrees);
    vela_graph_detach(graph, &edges->ranks);
}
