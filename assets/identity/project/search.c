/* Listing a folder, and matching a pattern. */
#include "assets/identity/project/project.h"

#include <stdlib.h>
#include <vela/path.h>

typedef struct match {
    const char *key, *path;
    vela_entry entry;
} match;

typedef struct search {
    vela_assets *assets;
    vela_arena memory;
    VELA_ARRAY(match) matches;
    const char *folder; /* That is being listed. */
    bool out_of_memory;
} search;

static bool add_match(search *work, const char *path, vela_entry entry)
{
    vela_path key;
    vela_path_key(path, &key);
    match found = {vela_arena_copy_text(&work->memory, key.text, strlen(key.text)),
                   vela_arena_copy_text(&work->memory, path, strlen(path)), entry};
    work->out_of_memory |= !found.key || !found.path ||
                           !vela_array_push(&work->memory.allocator, &work->matches, found);
    return !work->out_of_memory;
}

static int compare_matches(const void *left, const void *right)
{
    const match *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    return order ? order : strcmp(a->path, b->path);
}

/* Visits the matches if `ok`, and frees the search. */
static bool finish(search *work, bool ok, vela_asset_function *visit, void *user, vela_error *error)
{
    const match *matches = work->matches.items;
    ok = work->out_of_memory ? vela_fail_memory(error) : ok;
    if (ok && work->matches.count)
        qsort(work->matches.items, work->matches.count, sizeof *matches, compare_matches);
    for (uint32_t i = 0; ok && i < work->matches.count; i++) {
        if (i && strcmp(matches[i].path, matches[i - 1].path) == 0)
            continue;
        vela_vertex vertex = vela_tree_add(work->assets, matches[i].path, matches[i].entry, error);
        ok = vertex.id;
        if (ok && !visit(user, vela_asset_of(vertex)))
            break;
    }
    vela_array_free(&work->memory.allocator, &work->matches);
    vela_arena_free(&work->memory);
    return ok;
}

/* What a link to a folder leads to has another path, and is left out. */
static bool add_name(void *user, const char *name, vela_entry entry)
{
    search *work = user;
    vela_path path;
    vela_location found;
    if (vela_name_is_ignored(name) || (entry != VELA_ENTRY_FOLDER && vela_name_is_sidecar(name)) ||
        !vela_path_format(&path, NULL, "%s/%s", work->folder, name) ||
        !vela_mounts_locate(work->assets->mounts, path.text, &found, NULL) ||
        !vela_paths_match(path.text, found.path.text))
        return true;
    return add_match(work, found.path.text, found.entry);
}

static bool list_pack(search *work, const vela_location *folder, vela_error *error)
{
    const vela_mount *mount = folder->mount;
    size_t length = strlen(folder->path.text);
    vela_packed packed;
    vela_error cause;
    for (uint32_t i = 0; packed = (vela_packed){0}, vela_packed_at(mount->pack, i, &packed, &cause);
         i++)
        if (packed.entry && !packed.part && strncmp(packed.path, folder->path.text, length) == 0 &&
            strrchr(packed.path, '/') == packed.path + length &&
            !add_name(work, packed.path + length + 1, packed.entry))
            return false;
    return cause.code == VELA_ERROR_NOT_FOUND || vela_fail(error, cause.code, "%s", cause.message);
}

bool vela_asset_list(vela_assets *assets, const char *folder, vela_asset_function *visit,
                     void *user, vela_error *error)
{
    vela_path path, system;
    const char *part = NULL;
    vela_vertex vertex = vela_tree_find(assets, folder, &part, error);
    if (!vertex.id)
        return false;
    if (vela_tree_role(assets, vertex) != VELA_ROLE_FOLDER ||
        vela_path_root_length(vela_tree_path(assets, vertex, &path)))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "%s: it is not a mounted folder", folder);
    search work = {assets, {.allocator = assets->allocator}, .folder = path.text};
    bool ok = true;
    for (vela_mount *mount = assets->mounts; ok && mount; mount = mount->below) {
        vela_location found;
        if (!vela_mount_locate(mount, path.text, &found, NULL) || found.entry != VELA_ENTRY_FOLDER)
            continue;
        ok = mount->folder ? vela_location_system_path(&found, &system, error) &&
                                 vela_disk_list(system.text, add_name, &work, error)
                           : list_pack(&work, &found, error);
    }
    return finish(&work, ok || vela_error_prefix(error, "%s", folder), visit, user, error);
}

/* A tree of the keys of all names, for the graph's own matching to work on. */
typedef struct mirror {
    search *work;
    vela_inventory inventory;
    vela_graph *graph;
    vela_vertex *vertices; /* Of each item. */
    uint32_t *items;       /* By the index of a vertex. */
} mirror;

static bool build_mirror(mirror *tree, vela_error *error)
{
    const vela_inventory *inventory = &tree->inventory;
    vela_arena *memory = &tree->work->memory;
    uint32_t count = inventory->items.count;
    tree->vertices = vela_arena_allocate_zeroed(memory, count, sizeof *tree->vertices);
    if (!tree->vertices)
        return vela_fail_memory(error);
    for (uint32_t i = 0; i < count; i++) {
        const vela_item *item = &inventory->items.items[i];
        if (!item->path[0])
            continue;
        vela_path path;
        vela_path_format(&path, NULL, "%.*s", (int)(strrchr(item->path, '/') - item->path),
                         item->path);
        const vela_item *folder = vela_inventory_find(inventory, path.text);
        vela_vertex_desc desc = {strrchr(item->key, '/') + 1};
        if (folder)
            desc.parent = tree->vertices[folder - inventory->items.items];
        if (!(tree->vertices[i] = vela_vertex_add(tree->graph, &desc, error)).id)
            return false;
    }
    tree->items = vela_arena_allocate(memory, vela_graph_index_limit(tree->graph) + 1, 4);
    for (uint32_t i = 0; tree->items && i < count; i++)
        tree->items[vela_vertex_index(tree->vertices[i])] = i;
    return tree->items || vela_fail_memory(error);
}

static bool add_mirrored(void *user, vela_vertex vertex)
{
    const mirror *tree = user;
    const vela_item *item = &tree->inventory.items.items[tree->items[vela_vertex_index(vertex)]];
    return add_match(tree->work, item->path, item->entry);
}

bool vela_assets_glob(vela_assets *assets, const char *pattern, vela_asset_function *visit,
                      void *user, vela_error *error)
{
    vela_path given, key;
    if (!pattern)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the pattern is NULL");
    if (!vela_path_format(&given, error, "%s", pattern) ||
        !vela_mounts_refresh(assets, false, error))
        return false;
    search work = {assets, {.allocator = assets->allocator}};
    mirror tree = {&work};
    vela_graph_desc desc = {VELA_TRAITS_TREE, .allocator = assets->allocator};
    bool ok = vela_inventory_take(assets, &tree.inventory, error) &&
              (tree.graph = vela_graph_create(&desc, error)) && build_mirror(&tree, error) &&
              vela_graph_glob(tree.graph, (vela_vertex){0}, vela_path_key(given.text, &key),
                              add_mirrored, &tree, error);
    vela_graph_destroy(tree.graph);
    vela_inventory_free(&tree.inventory);
    return finish(&work, ok, visit, user, error);
}
