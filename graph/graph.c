/* The life of a graph, and the tables that grow with it. */
#include "graph/graph.h"

#include "base/containers/hash.h"

#include <time.h>

enum {
    FIRST_CAPACITY = 64,
    SMALL_GRAPH = 16384,
    PAGE_BYTES = 4096,
    ALL_TRAITS = VELA_TRAIT_POLYMORPHIC * 2 - 1
};

uint32_t vela_graph_salt(const void *object)
{
    struct timespec now = {0};
    timespec_get(&now, TIME_UTC);
    const uint64_t words[] = {(uintptr_t)object, (uint64_t)now.tv_sec, (uint64_t)now.tv_nsec};
    return (uint32_t)vela_hash_bytes(words, sizeof words) | 1;
}

static bool is_blank(const char *bytes, size_t size)
{
    return !size || (!bytes[0] && memcmp(bytes, bytes + 1, size - 1) == 0);
}

/* One that has turned out to be well filled is grown in place, which copies nothing. */
static bool is_still_sparse(const char *bytes, size_t size)
{
    return size / 4 < PAGE_BYTES || is_blank(bytes + size / 2, PAGE_BYTES) ||
           is_blank(bytes + size - PAGE_BYTES, PAGE_BYTES);
}

static bool grow_sparse(vela_graph *graph, void *address, size_t from, size_t to)
{
    char *old = vela_pointer_at(address), *grown = vela_allocate_zeroed(&graph->allocator, to, 1);
    if (!grown)
        return false;
    for (size_t at = 0; at < from; at += PAGE_BYTES) {
        size_t size = VELA_MIN(from - at, PAGE_BYTES);
        if (!is_blank(old + at, size))
            memcpy(grown + at, old + at, size);
    }
    vela_free(&graph->allocator, old);
    memcpy(address, &grown, sizeof grown);
    return true;
}

static bool grow_table(vela_graph *graph, const vela_graph_table *table, size_t from, size_t to)
{
    if (table->flags & VELA_TABLE_SPARSE &&
        is_still_sparse(vela_pointer_at(table->address), from * table->item_size))
        return grow_sparse(graph, table->address, from * table->item_size, to * table->item_size);
    size_t per_item = table->flags & VELA_TABLE_PER_64 ? 64 : 1;
    if (!vela_resize(&graph->allocator, table->address, to / per_item, table->item_size))
        return false;
    if (table->flags & (VELA_TABLE_ZEROED | VELA_TABLE_SPARSE))
        memset(vela_pointer_at(table->address) + from / per_item * table->item_size, 0,
               (to - from) / per_item * table->item_size);
    return true;
}

bool vela_graph_attach(vela_graph *graph, vela_graph_table table)
{
    if (!vela_array_reserve(&graph->allocator, &graph->tables, graph->tables.count + 1) ||
        !grow_table(graph, &table, 0, graph->capacity))
        return false;
    graph->tables.items[graph->tables.count++] = table;
    return true;
}

void vela_graph_detach(vela_graph *graph, void *address)
{
    for (uint32_t i = 0; i < graph->tables.count; i++) {
        if (graph->tables.items[i].address == address) {
            vela_free(&graph->allocator, vela_pointer_at(address));
            memset(address, 0, sizeof(void *));
            vela_array_remove(&graph->tables, i);
            return;
        }
    }
}

bool vela_graph_reserve(vela_graph *graph, uint32_t count, vela_error *error)
{
    if (count > VELA_MAX_VERTICES)
        return vela_fail(error, VELA_ERROR_LIMIT, "a graph holds at most %u vertices",
                         VELA_MAX_VERTICES);
    size_t needed = (size_t)count + 1 + graph->retired_slots;
    if (needed <= graph->capacity)
        return true;
    /* Room costs nothing until it is touched, while each step copies every table. */
    size_t capacity = (size_t)graph->capacity * (graph->capacity < SMALL_GRAPH ? 4 : 2);
    capacity = (VELA_MAX(capacity, needed) + 63) / 64 * 64;
    capacity = VELA_MIN(capacity, (size_t)VELA_MAX_VERTICES + 64);
    for (uint32_t i = 0; i < graph->tables.count; i++)
        if (capacity < needed ||
            !grow_table(graph, &graph->tables.items[i], graph->capacity, capacity))
            return vela_fail_memory(error);
    graph->capacity = (uint32_t)capacity;
    return true;
}

static bool check_traits(uint32_t traits, vela_error *error)
{
    if (traits & ~(uint32_t)ALL_TRAITS)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "unknown graph traits 0x%x",
                         traits & ~(uint32_t)ALL_TRAITS);
    if (traits & VELA_TRAIT_ADDRESSABLE && (traits & VELA_TRAITS_TREE) != VELA_TRAITS_TREE)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "VELA_TRAIT_ADDRESSABLE needs VELA_TRAIT_NAMED and VELA_TRAIT_OWNERSHIP");
    return true;
}

vela_graph *vela_graph_create(const vela_graph_desc *desc, vela_error *error)
{
    const vela_graph_desc defaults = {0};
    desc = desc ? desc : &defaults;
    if (!check_traits(desc->traits, error))
        return NULL;
    vela_graph *graph = vela_allocate(&desc->allocator, 1, sizeof *graph);
    if (!graph) {
        vela_fail_memory(error);
        return NULL;
    }
    *graph = (vela_graph){
        .slot_count = 1,
        .row_count = 1,
        .capacity = FIRST_CAPACITY,
        .salt = vela_graph_salt(graph),
        .traits = desc->traits,
        .allocator = desc->allocator,
        .edges = {.indexes_in = desc->in_edges || desc->acyclic,
                  .acyclic = desc->acyclic,
                  .out.data_size = desc->edge_data_size},
    };
    if (!vela_graph_attach(graph, VELA_TABLE(graph->slots, 0)) ||
        !vela_graph_attach(graph, VELA_TABLE(graph->vertices, VELA_TABLE_BY_ROW)) ||
        (graph->traits & VELA_TRAIT_NAMED && !vela_names_attach(graph)) ||
        (graph->traits & VELA_TRAIT_ADDRESSABLE &&
         !vela_graph_attach(graph, VELA_TABLE(graph->namesakes.ring, VELA_TABLE_SPARSE))) ||
        (graph->traits & VELA_TRAIT_OWNERSHIP && !vela_tree_attach(graph))) {
        vela_graph_destroy(graph);
        vela_fail_memory(error);
        return NULL;
    }
    graph->slots[0] = (vela_graph_slot){0};
    graph->vertices[0] = (vela_vertex){0};
    return graph;
}

void vela_graph_destroy(vela_graph *graph)
{
    if (!graph)
        return;
    vela_allocator allocator = graph->allocator;
    vela_components_free(graph);
    vela_edges_free(graph);
    vela_names_free(graph);
    vela_free(&allocator, graph->tree.sweep.scratch);
    vela_hash_table_free(&allocator, &graph->addresses);
    vela_lineups_free(graph);
    vela_hash_table_free(&allocator, &graph->uuids.table);
    for (uint32_t i = 0; i < graph->tables.count; i++)
        vela_free(&allocator, vela_pointer_at(graph->tables.items[i].address));
    vela_array_free(&allocator, &graph->tables);
    vela_free(&allocator, graph);
}

void vela_graph_clear(vela_graph *graph)
{
    vela_components_clear(graph);
    vela_edges_clear(graph);
    vela_uuids_clear(graph);
    vela_address_clear(graph);
    if (graph->traits & VELA_TRAIT_NAMED)
        vela_names_clear(graph);
    if (graph->traits & VELA_TRAIT_OWNERSHIP)
        vela_tree_clear(graph);
    /* Backwards, so that a graph built the same way again gets the same indices. */
    while (graph->row_count > 1)
        vela_release_slot(graph, vela_slot_at(graph, --graph->row_count));
}

uint32_t vela_graph_traits(const vela_graph *graph)
{
    return graph->traits;
}

uint32_t vela_graph_vertex_count(const vela_graph *graph)
{
    return graph->row_count - 1;
}

const vela_vertex *vela_graph_vertices(const vela_graph *graph)
{
    return graph->vertices + 1;
}

uint32_t vela_graph_index_limit(const vela_graph *graph)
{
    return graph->slot_count;
}

vela_vertex vela_graph_vertex_at(const vela_graph *graph, uint32_t index)
{
    if (index >= graph->slot_count)
        return (vela_vertex){0};
    vela_vertex vertex = vela_vertex_in(graph, index);
    return vela_row_of(graph, vertex) ? vertex : (vela_vertex){0};
}
