#include "graph/stencil.h"

static uint32_t within(uint32_t row, uint32_t first)
{
    return row < first ? 0 : row - first + 1;
}

bool vela_stencil_cut(vela_graph *graph, uint32_t first, vela_stencil *stencil)
{
    uint32_t count = graph->row_count - first;
    vela_stencil_vertex *vertices = vela_allocate(&graph->allocator, count, sizeof *vertices);
    if (!vertices)
        return false;
    for (uint32_t row = first; row < graph->row_count; row++) {
        vela_tree_links links = graph->tree.links[row];
        uint32_t slot = vela_slot_at(graph, row), parent = within(graph->tree.parents[row], first);
        vela_name_ref name = graph->names.of_slot[slot];
        if (name.id)
            vela_name_at(&graph->names, name.id)->references++;
        vertices[row - first] = (vela_stencil_vertex){
            {within(links.first_child, first), within(links.last_child, first),
             within(links.next, first), within(links.previous, first)},
            parent,
            name.id,
            name.hash,
            parent && name.id && vela_address_is_alone(graph, slot)};
    }
    *stencil = (vela_stencil){vertices, count};
    return true;
}

void vela_stencil_free(vela_graph *graph, vela_stencil *stencil)
{
    for (uint32_t i = 0; i < stencil->count; i++)
        vela_names_drop(graph,
                        (vela_name_ref){stencil->vertices[i].name, stencil->vertices[i].name_hash});
    vela_free(&graph->allocator, stencil->vertices);
    *stencil = (vela_stencil){0};
}

typedef uint32_t four_rows __attribute__((vector_size(16), aligned(4), may_alias));

const vela_vertex *vela_stencil_add(vela_graph *graph, const vela_stencil *stencil,
                                    vela_vertex parent, const vela_store *unset, vela_error *error)
{
    uint32_t top, first = graph->row_count, count = stencil->count,
                  disorder = graph->tree.new_strays;
    if (!vela_require_parent(graph, parent, &top, error) ||
        !vela_graph_make_room(graph, count, error) ||
        (!vela_address_reserve(graph, count) && !vela_fail_memory(error)))
        return NULL;
    /* Held apart, or each store would be taken to have changed them. */
    vela_tree tree = graph->tree;
    vela_names names = graph->names;
    vela_hash_table addresses = graph->addresses;
    const vela_vertex *vertices = graph->vertices;
    uint32_t unfiled = 0;
    for (uint32_t i = 0; i < count; i++) {
        const vela_stencil_vertex *from = &stencil->vertices[i];
        uint32_t row = vela_graph_append_row(graph), slot = vela_vertex_index(vertices[row]);
        four_rows links = *(const four_rows *)&from->links;
        links += (four_rows)(links != 0) & (first - 1);
        uint32_t above = first - 1 + from->parent, hash = 0;
        if (VELA_LIKELY(from->parent)) {
            *(four_rows *)&tree.links[row] = links;
            tree.parents[row] = above;
        } else {
            vela_tree_append(graph, row, top);
            tree.links[row].first_child = links[0];
            tree.links[row].last_child = links[1];
        }
        if (!from->name)
            continue;
        vela_name_at(&names, from->name)->references++;
        if (VELA_LIKELY(from->is_alone)) {
            hash = vela_address_hash(vela_vertex_index(vertices[above]), from->name_hash);
            ((vela_address *)addresses.entries)[vela_hash_table_claim(&addresses, hash)] =
                (vela_address){.hash = hash, .slot = slot, .name = from->name};
        } else {
            unfiled++;
        }
        names.of_slot[slot] = (vela_name_ref){from->name, from->name_hash, hash};
    }
    graph->addresses = addresses;
    for (uint32_t i = 0; unfiled; i++) {
        if (stencil->vertices[i].name && !stencil->vertices[i].is_alone) {
            vela_address_insert(graph, vela_parent_slot(graph, first + i),
                                vela_slot_at(graph, first + i), true);
            unfiled--;
        }
    }
    vela_components_append_range(graph, first, unset);
    graph->tree.new_strays = disorder + vela_tree_span_appended(graph, first);
    return vertices + first;
}
