#include "graph/graph.h"
#include "graph/label.h"

/* Ids that people write by hand are far from random, so both halves are mixed. */
static uint32_t hash_of(vela_uuid id)
{
    return vela_hash_integer(id.high * UINT64_C(0xff51afd7ed558ccd) ^ id.low);
}

VELA_ALWAYS_INLINE vela_vertex find(const vela_graph *graph, vela_uuid id, uint32_t hash)
{
    vela_hash_probe probe = vela_hash_index_probe(&graph->uuids.index, hash);
    for (uint32_t slot; (slot = vela_hash_index_next(&graph->uuids.index, &probe));)
        if (VELA_LIKELY(vela_uuid_equal(graph->uuids.of_slot[slot], id)))
            return vela_vertex_in(graph, slot);
    return (vela_vertex){0};
}

vela_vertex vela_graph_find_uuid(const vela_graph *graph, vela_uuid id)
{
    return find(graph, id, hash_of(id));
}

void vela_graph_find_uuids(const vela_graph *graph, const vela_uuid *ids, size_t count,
                           vela_vertex *found)
{
    enum {
        AHEAD = 16
    };
    for (size_t i = 0; i < count; i++) {
        if (i + AHEAD < count)
            vela_hash_index_prefetch(&graph->uuids.index, hash_of(ids[i + AHEAD]));
        found[i] = find(graph, ids[i], hash_of(ids[i]));
    }
}

bool vela_uuids_prepare(vela_graph *graph, vela_uuid id, vela_error *error)
{
    if (!vela_require_trait(graph, VELA_TRAIT_UUID, error))
        return false;
    vela_vertex holder = vela_graph_find_uuid(graph, id);
    if (holder.id)
        return vela_fail(error, VELA_ERROR_EXISTS, "%s already has the UUID %s",
                         vela_label_of(graph, holder).text, vela_uuid_format(id).digits);
    if (!graph->uuids.of_slot &&
        !vela_graph_attach(graph, VELA_TABLE(graph->uuids.of_slot, VELA_TABLE_ZEROED)))
        return vela_fail_memory(error);
    return vela_hash_index_reserve(&graph->allocator, &graph->uuids.index, 1) ||
           vela_fail_memory(error);
}

void vela_uuids_insert(vela_graph *graph, uint32_t slot, vela_uuid id)
{
    graph->uuids.of_slot[slot] = id;
    vela_hash_index_insert(&graph->uuids.index, hash_of(id), slot);
}

void vela_uuids_erase(vela_graph *graph, uint32_t slot)
{
    if (!graph->uuids.index.count || vela_uuid_is_null(graph->uuids.of_slot[slot]))
        return;
    vela_hash_index_remove(&graph->uuids.index, hash_of(graph->uuids.of_slot[slot]), slot);
    graph->uuids.of_slot[slot] = (vela_uuid){0};
}

void vela_uuids_clear(vela_graph *graph)
{
    if (graph->uuids.index.count)
        memset(graph->uuids.of_slot, 0, graph->slot_count * sizeof *graph->uuids.of_slot);
    vela_hash_index_clear(&graph->uuids.index);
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
