/* The links between files, as edges of the asset graph. */
#include "assets/identity/project/project.h"
#include "assets/loading/loader.h"
#include "assets/usd/links/project.h"

typedef struct linking {
    vela_assets *assets;
    vela_inventory inventory;
    vela_layer_links layers;
    uint32_t next_layer_link;
    vela_broken_function *broken;
    void *user;
    vela_error *error;
} linking;

static void remove_links(vela_graph *graph, vela_vertex root)
{
    for (vela_vertex at = root; at.id; at = vela_vertex_next_within(graph, root, at))
        for (vela_edge edge = vela_edges(graph, at, VELA_OUT); vela_edge_next(&edge);)
            if (edge.kind == VELA_ASSET_HARD_LINK || edge.kind == VELA_ASSET_SOFT_LINK)
                vela_edge_remove_current(graph, &edge, NULL);
}

/* By UUID, or if that is null by path. */
static const vela_item *find_orphan(const vela_inventory *inventory, vela_uuid uuid,
                                    const char *path)
{
    vela_path key;
    vela_path_key(path, &key);
    for (uint32_t i = 0; i < inventory->orphans.count; i++) {
        const vela_item *orphan = &inventory->orphans.items[i];
        if (vela_uuid_is_null(uuid) ? strcmp(orphan->key, key.text) == 0
                                    : vela_uuid_equal(orphan->uuid, uuid))
            return orphan;
    }
    return NULL;
}

/* The graph has every UUID by now, but for those that a later mount hides. */
static vela_vertex follow_uuid(linking *work, vela_uuid uuid, vela_error *cause)
{
    vela_assets *assets = work->assets;
    vela_vertex found = vela_graph_find_uuid(assets->graph, uuid);
    vela_location hidden;
    vela_error_set(cause, VELA_ERROR_NOT_FOUND, "no asset has this UUID");
    if (!found.id && assets->mounts->below &&
        vela_mounts_locate_uuid(assets->mounts, uuid, &hidden, cause))
        found = vela_tree_add(assets, hidden.path.text, hidden.entry, cause);
    return found;
}

static bool is_reference(const char *note)
{
    return *note == VELA_NOTE_LINK || *note == VELA_NOTE_READ;
}

/* The key of a reference's last name. */
static const char *name_key(const char *reference, vela_path *key)
{
    const char *name = reference;
    for (const char *at = reference; *at; at++)
        name = *at == '/' || *at == '\\' ? at + 1 : name;
    return vela_path_key(name, key);
}

/* An importer may try several places for one file. Only the first miss counts, and only if every
 * try misses. */
static bool is_one_of_several_tries(const linking *work, const vela_item *from,
                                    const char *reference)
{
    vela_path key, other;
    vela_location found;
    name_key(reference, &key);
    for (const char *note = from->notes; *note; note = vela_note_after(note))
        if (is_reference(note) && strcmp(name_key(note + 1, &other), key.text) == 0 &&
            (note + 1 < reference ||
             vela_mounts_resolve(work->assets->mounts, from->path, note + 1, &found, NULL)))
            return true;
    return false;
}

static bool add_edge(linking *work, const vela_item *from, vela_vertex to, bool hard)
{
    uint32_t kind = hard ? VELA_ASSET_HARD_LINK : VELA_ASSET_SOFT_LINK;
    return vela_edge_exists(work->assets->graph, from->vertex, to, kind) ||
           vela_edge_add(work->assets->graph, from->vertex, to, kind, NULL, work->error);
}

static bool add_link(linking *work, const vela_item *from, const char *reference, bool imports,
                     bool *is_broken)
{
    vela_assets *assets = work->assets;
    vela_error cause;
    vela_uuid uuid = {0};
    vela_location found;
    vela_vertex to = {0};
    const char *part;
    bool hard = vela_path_parse_uuid(reference, &uuid, &part);
    if (hard)
        to = follow_uuid(work, uuid, &cause);
    else if (vela_mounts_resolve(assets->mounts, from->path, reference, &found, &cause))
        to = vela_tree_add(assets, found.path.text, found.entry, &cause);
    if (to.id)
        return add_edge(work, from, to, hard);
    if (cause.code == VELA_ERROR_MEMORY)
        return vela_fail_memory(work->error);
    if (imports && is_one_of_several_tries(work, from, reference))
        return true;
    *is_broken = true;
    if (hard || !vela_path_resolve(from->path, reference, &found.path, NULL))
        found.path.text[0] = 0;
    if (work->broken)
        work->broken(work->user,
                     &(vela_broken_link){from, reference, cause.message,
                                         find_orphan(&work->inventory, uuid, found.path.text)});
    return true;
}

static bool is_repeat(const char *notes, const char *note)
{
    while (!is_reference(notes) || strcmp(notes + 1, note + 1) != 0)
        notes = vela_note_after(notes);
    return notes != note;
}

/* A layer's importer reads all that it composes, so its own links come from its text instead. */
static bool add_layer_links(linking *work, const vela_item *item, bool *has_broken)
{
    for (; work->next_layer_link < work->layers.links.count; work->next_layer_link++) {
        const vela_layer_link *link = &work->layers.links.items[work->next_layer_link];
        if (link->from != item)
            break;
        if (!(link->to ? add_edge(work, item, link->to->vertex, link->is_hard)
                       : !*link->text || add_link(work, item, link->text, false, has_broken)))
            return false;
        if (link->is_astray && work->broken)
            work->broken(work->user, &(vela_broken_link){item, link->text, .moved = link->to});
    }
    return true;
}

static bool add_links(linking *work, const vela_item *item)
{
    const char *failure = NULL;
    for (const char *note = item->notes; note && *note; note = vela_note_after(note))
        failure = *note == VELA_NOTE_FAILURE ? note + 1 : failure;
    bool has_broken = false, is_layer = vela_item_is_layer(item);
    if (is_layer && !add_layer_links(work, item, &has_broken))
        return false;
    for (const char *note = item->notes; !is_layer && note && *note; note = vela_note_after(note))
        if (is_reference(note) && !is_repeat(item->notes, note) &&
            !add_link(work, item, note + 1, !failure, &has_broken))
            return false;
    if (failure && !has_broken && work->broken)
        work->broken(work->user, &(vela_broken_link){item, .cause = failure});
    return true;
}

static bool add_parts(linking *work, const vela_item *item)
{
    for (const char *note = item->notes; note && *note; note = vela_note_after(note))
        if (*note == VELA_NOTE_PART &&
            !vela_tree_add_part(work->assets, item->vertex, note + 1, work->error).id)
            return false;
    return true;
}

bool vela_links_update(vela_assets *assets, const vela_scan_desc *desc,
                       vela_broken_function *broken, void *user, vela_error *error)
{
    linking work = {assets, .broken = broken, .user = user, .error = error};
    bool ok = vela_inventory_take(assets, &work.inventory, error) &&
              vela_inventory_enter(assets, &work.inventory, error) &&
              vela_survey_all(assets, &work.inventory, desc, error) &&
              vela_layer_links_gather(assets, &work.inventory, &work.layers, error);
    if (ok)
        remove_links(assets->graph, vela_tree_root(assets));
    for (uint32_t i = 0; ok && i < work.inventory.items.count; i++)
        ok = add_parts(&work, &work.inventory.items.items[i]);
    for (uint32_t i = 0; ok && i < work.inventory.items.count; i++)
        ok = add_links(&work, &work.inventory.items.items[i]);
    vela_layer_links_free(&work.layers);
    vela_inventory_free(&work.inventory);
    return ok;
}

bool vela_asset_links(const vela_assets *assets, vela_asset asset, vela_direction direction,
                      vela_link_function *visit, void *user, vela_error *error)
{
    const vela_graph *graph = assets->graph;
    if (!vela_assets_require(assets, asset, error))
        return false;
    vela_vertex top = vela_unit_of(assets, vela_vertex_of(asset));
    for (vela_vertex at = top; at.id; at = vela_vertex_next_within(graph, top, at)) {
        for (vela_edge edge = vela_edges(graph, at, direction); vela_edge_next(&edge);) {
            bool hard = edge.kind == VELA_ASSET_HARD_LINK;
            if ((hard || edge.kind == VELA_ASSET_SOFT_LINK) && edge.neighbour.id != top.id &&
                !vela_vertex_owns(graph, top, edge.neighbour))
                visit(user, &(vela_link){vela_asset_of(edge.from), vela_asset_of(edge.to), hard});
        }
    }
    return true;
}
