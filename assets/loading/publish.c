/* Moving what an importer made into the graph. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"

static bool make_reference_real(void *import, vela_asset *reference, vela_asset_type type)
{
    (void)type;
    *reference = vela_asset_of(((vela_import *)import)->items.items[reference->id - 1].vertex);
    return true;
}

bool vela_publish_reads(vela_assets *assets, vela_vertex file, const vela_import *import,
                        vela_error *error)
{
    for (uint32_t i = 0; i < import->items.count; i++) {
        const vela_import_item *item = &import->items.items[i];
        if (item->role == VELA_ITEM_READ && item->vertex.id &&
            !vela_edge_exists(assets->graph, file, item->vertex, VELA_ASSET_READS) &&
            !vela_edge_add(assets->graph, file, item->vertex, VELA_ASSET_READS, NULL, error))
            return false;
    }
    return true;
}

/* Parts are matched by name, so a file that is loaded again keeps its handles. */
static bool store_all(vela_assets *assets, vela_vertex file, vela_import *import, vela_error *error)
{
    for (uint32_t i = 0; i < import->items.count; i++) {
        vela_import_item *item = &import->items.items[i];
        if (item->role != VELA_ITEM_PART)
            continue;
        /* A part can refer only to earlier items, which have their vertices by now. */
        if (!item->borrows)
            vela_type_visit(&assets->types, item->type, item->content, make_reference_real, import);
        item->vertex = vela_tree_add_part(assets, file, item->name, error);
        if (!item->vertex.id ||
            !vela_assets_store(assets, item->vertex, item->type, item->content, NULL, error))
            return false;
        if (item->original) {
            vela_record *record =
                vela_component_edit(assets->graph, item->vertex, assets->kinds[item->type]);
            record->original = vela_asset_of(import->items.items[item->original - 1].vertex);
        }
    }
    vela_asset_type type = import->importer.type;
    vela_type_visit(&assets->types, type, import->content, make_reference_real, import);
    return vela_assets_store(assets, file, type, import->content, &import->memory, error);
}

static void empty_parts_older_than(vela_assets *assets, vela_vertex file, uint64_t revision)
{
    for (vela_vertex part = vela_vertex_first_child(assets->graph, file); part.id;
         part = vela_vertex_next_sibling(assets->graph, part))
        if (vela_asset_revision(assets, vela_asset_of(part)) < revision)
            vela_assets_unload(assets, part);
}

bool vela_publish(vela_assets *assets, vela_vertex file, vela_import *import, vela_error *error)
{
    vela_graph *graph = assets->graph;
    vela_asset_type had = vela_asset_type_of(assets, vela_asset_of(file));
    if (had && !vela_clients_retire(assets, file, error))
        return false;
    if (had && had != import->importer.type)
        vela_assets_unload(assets, file);
    for (vela_edge edge = vela_edges(graph, file, VELA_OUT); vela_edge_next(&edge);)
        if (edge.kind == VELA_ASSET_READS)
            vela_edge_remove_current(graph, &edge, NULL);

    uint64_t first_revision = assets->revision + 1;
    if (!vela_publish_reads(assets, file, import, error) ||
        !store_all(assets, file, import, error)) {
        vela_assets_unload(assets, file);
        return false;
    }
    if (had)
        empty_parts_older_than(assets, file, first_revision);
    return true;
}
