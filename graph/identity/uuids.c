#include "graph/graph.h"
#include "graph/identity/label.h"

/* The answer lies beside the key, so that a lookup waits for memory once. */
typedef struct entry {
    vela_uuid id;
    vela_vertex vertex;
} entry;

/* Ids that people write by hand are far from random, so both halves are mixed. */
VELA_ALWAYS_INLINE uint32_t hash_of(vela_uuid id)
{
    uint64_t both = id.high + (id.low << 29 | id.low >> 35);
    return (uint32_t)(both * UINT64_C(0x9e3779b97f4a7c15) >> 32);
}

static uint32_t hash_of_entry(const void *held)
{
    return hash_of(((const entry *)held)->id);
}

VELA_ALWAYS_INLINE entry *find(const vela_hash_table *table, vela_uuid id)
{
    vela_hash_probe probe = vela_hash_table_probe(table, hash_of(id));
    for (size_t place; vela_hash_table_next(table, &probe, &place);)
        if (VELA_LIKELY(vela_uuid_equal(((entry *)table->entries)[place].id, id)))
            return (entry *)table->entries + place;
    return NULL;
}

__attribute__((noinline)) static vela_vertex search(const vela_hash_table *table, uint64_t high,
                                                    uint64_t low)
{
    const entry *found = find(table, (vela_uuid){high, low});
    return found ? found->vertex : (vela_vertex){0};
}

/* Nearly always the first entry tried is the one, and that path is kept as short as can be. */
VELA_ALWAYS_INLINE vela_vertex look_up(const vela_hash_table *table, vela_uuid id)
{
    vela_hash_probe probe = vela_hash_table_probe(table, hash_of(id));
    size_t place;
    if (VELA_LIKELY(probe.candidates) && vela_hash_table_next(table, &probe, &place)) {
        const entry *first = (entry *)table->entries + place;
        if (VELA_LIKELY(first->id.high == id.high) && VELA_LIKELY(first->id.low == id.low))
            return first->vertex;
    }
    return search(table, id.high, id.low);
}

vela_vertex vela_graph_find_uuid(const vela_graph *graph, vela_uuid id)
{
    return look_up(&graph->uuids.table, id);
}

void vela_graph_find_uuids(const vela_graph *graph, const vela_uuid *ids, size_t count,
                           vela_vertex *found)
{
    enum {
        TAGS_AHEAD = 48,
        ENTRY_AHEAD = 24,
        CACHED_ENTRIES = 50000
    };
    const vela_hash_table table = graph->uuids.table;
    size_t prefetched = table.count > CACHED_ENTRIES ? count : 0;
    for (size_t i = 0, place; i < count; i++) {
        if (i + TAGS_AHEAD < prefetched) {
            vela_hash_table_prefetch(&table, hash_of(ids[i + TAGS_AHEAD]));
            vela_hash_probe probe = vela_hash_table_probe(&table, hash_of(ids[i + ENTRY_AHEAD]));
            if (vela_hash_table_next(&table, &probe, &place)) {
                __builtin_prefetch(&((entry *)table.entries)[place].id);
                __builtin_prefetch(&((entry *)table.entries)[place].vertex);
            }
        }
        found[i] = look_up(&table, ids[i]);
    }
}

bool vela_uuids_prepare(vela_graph *graph, vela_uuid id, vela_error *error)
{
    vela_uuids *uuids = &graph->uuids;
    if (!vela_require_trait(graph, VELA_TRAIT_UUID, error))
        return false;
    vela_vertex holder = vela_graph_find_uuid(graph, id);
    if (holder.id)
        return vela_fail(error, VELA_ERROR_EXISTS, "%s already has the UUID %s",
                         vela_label_of(graph, holder).text, vela_uuid_format(id).digits);
    if (!uuids->of_slot && !vela_graph_attach(graph, VELA_TABLE(uuids->of_slot, VELA_TABLE_ZEROED)))
        return vela_fail_memory(error);
    return vela_hash_table_has_room(&uuids->table, 1) ||
           vela_hash_table_grow(&graph->allocator, &uuids->table, 1, sizeof(entry),
                                hash_of_entry) ||
           vela_fail_memory(error);
}

void vela_uuids_insert(vela_graph *graph, uint32_t slot, vela_uuid id)
{
    vela_hash_table *table = &graph->uuids.table;
    graph->uuids.of_slot[slot] = id;
    ((entry *)table->entries)[vela_hash_table_claim(table, hash_of(id))] =
        (entry){id, vela_vertex_in(graph, slot)};
}

void vela_uuids_erase(vela_graph *graph, uint32_t slot)
{
    vela_hash_table *table = &graph->uuids.table;
    if (!table->count || vela_uuid_is_null(graph->uuids.of_slot[slot]))
        return;
    vela_uuid id = graph->uuids.of_slot[slot];
    vela_hash_table_erase(table, hash_of(id), (size_t)(find(table, id) - (entry *)table->entries));
    graph->uuids.of_slot[slot] = (vela_uuid){0};
}

void vela_uuids_clear(vela_graph *graph)
{
    if (graph->uuids.table.count)
        memset(graph->uuids.of_slot, 0, graph->slot_count * sizeof *graph->uuids.of_slot);
    vela_hash_table_clear(&graph->uuids.table);
}

vela_uuid vela_vertex_uuid(const vela_graph *graph, vela_vertex vertex)
{
    if (!graph->uuids.of_slot || !vela_row_of(graph, vertex))
        return (vela_uuid){0};
    return graph->uuids.of_slot[vela_vertex_index(vertex)];
}

bool vela_vertex_set_uuid(vela_graph *graph, vela_vertex vertex, vela_uuid id, vela_error *error)
{
    if (!vela_require_row(graph, vertex, error) ||
        !vela_require_trait(graph, VELA_TRAIT_UUID, error))
        return false;
    if (vela_uuid_equal(id, vela_vertex_uuid(graph, vertex)))
        return true;
    if (!vela_uuid_is_null(id) && !vela_uuids_prepare(graph, id, error))
        return false;
    vela_uuids_erase(graph, vela_vertex_index(vertex));
    if (!vela_uuid_is_null(id))
        vela_uuids_insert(graph, vela_vertex_index(vertex), id);
    return true;
}
