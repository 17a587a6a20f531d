/* Moving what an importer made into the graph. */
#include "assets/identity/tree.h"
#include "assets/loading/loader.h"
#include "assets/loading/reload/stand_ins.h"
#include "assets/twins.h"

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

/* `original` is null unless it is a twin. */
static bool store_part(vela_assets *assets, vela_vertex part, vela_asset_type type, void *content,
                       vela_asset original, vela_error *error)
{
    if (!vela_assets_store(assets, part, type, content, NULL, error))
        return false;
    if (original.id) {
        vela_record *record = vela_component_edit(assets->graph, part, assets->kinds[type]);
        record->original = original;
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
        vela_asset original = {item->original ? import->items.items[item->original - 1].vertex.id
                                              : 0};
        if (!item->vertex.id ||
            !store_part(assets, item->vertex, item->type, item->content, original, error))
            return false;
    }
    vela_asset_type type = import->importer.type;
    vela_type_visit(&assets->types, type, import->content, make_reference_real, import);
    return vela_assets_store(assets, file, type, import->content, &import->memory, error);
}

/* Nodes that were spawned from the last version still hold the part. */
static bool make_twin_of_stand_in(vela_assets *assets, vela_stand_ins *stand_ins, vela_vertex file,
                                  vela_vertex part)
{
    vela_asset other;
    if (!vela_stand_in_find(stand_ins, assets, file, vela_vertex_name(assets->graph, part),
                            &other) ||
        !other.id)
        return false;
    vela_asset_type type = vela_asset_type_of(assets, other);
    const vela_record *record =
        vela_component_get(assets->graph, vela_vertex_of(other), assets->kinds[type]);
    return store_part(assets, part, type, record->content, vela_asset_original(assets, other, type),
                      NULL);
}

static void retire_parts_older_than(vela_assets *assets, vela_vertex file,
                                    const vela_import *import, uint64_t revision)
{
    vela_stand_ins stand_ins = {revision};
    for (vela_vertex part = vela_vertex_first_child(assets->graph, file); part.id;
         part = vela_vertex_next_sibling(assets->graph, part)) {
        uint64_t own = vela_asset_revision(assets, vela_asset_of(part));
        if (own < revision &&
            !(own && import->marks_parts && make_twin_of_stand_in(assets, &stand_ins, file, part)))
            vela_assets_unload(assets, part);
    }
    vela_stand_ins_free(&stand_ins, assets);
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
        retire_parts_older_than(assets, file, import, first_revision);
    return true;
}
