/* From what a user calls an asset, a path or a UUID, to its vertex. */
#include "assets/identity/project/project.h"
#include "base/containers/hash.h"

#include <vela/loading.h>
#include <vela/path.h>

static vela_vertex find_entry(vela_assets *assets, const char *path, size_t length, bool on_disk,
                              vela_error *error)
{
    vela_path clean;
    size_t root = vela_path_root_length(path);
    snprintf(clean.text, sizeof clean.text, "%.*s", (int)root, path);
    if (!vela_path_append(&clean, path + root, length - root, error))
        return (vela_vertex){0};
    if (!on_disk)
        return vela_tree_find_known(assets, clean.text);
    vela_location found;
    return vela_mounts_locate(assets->mounts, clean.text, &found, error)
               ? vela_tree_add(assets, found.path.text, found.entry, error)
               : (vela_vertex){0};
}

/* A hash of all that decides which parts there are. */
static vela_uuid basis_of_parts(const vela_assets *assets)
{
    vela_uuid basis = vela_hash_bytes_128(assets->importers.items,
                                          assets->importers.count * sizeof(vela_importer), 0);
    for (vela_mount *mount = assets->mounts; mount; mount = mount->below) {
        uv_mutex_lock(&mount->lock);
        const vela_uuid both[] = {basis, mount->catalog.digest};
        uv_mutex_unlock(&mount->lock);
        basis = vela_hash_bytes_128(both, sizeof both, 0);
    }
    return basis;
}

static uint32_t hash_uuid(vela_uuid uuid)
{
    return (uint32_t)vela_hash_bytes(&uuid, sizeof uuid);
}

/* The graph has all parts just now, but may drop some later. */
static bool remember_parts(vela_assets *assets, vela_uuid basis, vela_error *error)
{
    vela_hash_index_free(&assets->allocator, &assets->part_hashes);
    assets->parts_basis = (vela_uuid){0};
    vela_vertex root = vela_tree_root(assets);
    for (vela_vertex at = root; at.id; at = vela_vertex_next_within(assets->graph, root, at)) {
        if (vela_tree_role(assets, at) != VELA_ROLE_PART)
            continue;
        if (!vela_hash_index_reserve(&assets->allocator, &assets->part_hashes, 1))
            return vela_fail_memory(error);
        vela_hash_index_insert(&assets->part_hashes, hash_uuid(vela_vertex_uuid(assets->graph, at)),
                               1);
    }
    assets->parts_basis = basis;
    return true;
}

static bool may_be_a_part(const vela_assets *assets, vela_uuid uuid)
{
    vela_hash_probe probe = vela_hash_index_probe(&assets->part_hashes, hash_uuid(uuid));
    return vela_hash_index_next(&assets->part_hashes, &probe) ||
           !vela_uuid_equal(basis_of_parts(assets), assets->parts_basis);
}

/* A part's UUID says nothing of its file, so the parts of them all have to be known. */
static vela_vertex find_part(vela_assets *assets, vela_uuid uuid, vela_error *cause)
{
    const vela_mount *mount = assets->mounts;
    while (mount && !mount->folder)
        mount = mount->below;
    if (!mount || cause->code != VELA_ERROR_NOT_FOUND || !may_be_a_part(assets, uuid) ||
        !vela_mounts_refresh(assets, true, cause))
        return (vela_vertex){0};
    vela_uuid basis = basis_of_parts(assets);
    if (vela_links_update(assets, &(vela_scan_desc){0}, NULL, NULL, cause) &&
        remember_parts(assets, basis, cause))
        return vela_graph_find_uuid(assets->graph, uuid);
    return (vela_vertex){0};
}

/* Asks the mounts. `known` is what the graph takes for the owner, or null. */
static vela_vertex locate_uuid(vela_assets *assets, vela_uuid uuid, vela_vertex known,
                               vela_error *error)
{
    vela_location found;
    if (!vela_mounts_locate_uuid(assets->mounts, uuid, &found, error))
        return known.id ? known : find_part(assets, uuid, error);
    vela_vertex vertex = vela_tree_add(assets, found.path.text, found.entry, error);
    if (vertex.id && found.packed.part)
        return vela_tree_add_part(assets, vertex, found.packed.part, error);
    /* It may have been known under the UUID that it had before its sidecar came. */
    return vertex.id && vela_tree_refresh(assets, vertex, error) ? vertex : (vela_vertex){0};
}

/* The graph remembers where a UUID was, but the file may have moved since, or a later mount may
 * have it elsewhere. What is in use is believed, so that asking for that costs no system call. */
static vela_vertex confirm_owner(vela_assets *assets, vela_vertex known, vela_error *error)
{
    vela_path path;
    vela_uuid uuid = vela_vertex_uuid(assets->graph, known);
    if (vela_path_root_length(vela_tree_path(assets, known, &path)) ||
        (vela_asset_state(assets, vela_asset_of(known)) != VELA_UNLOADED &&
         !vela_mounts_patch_moves(assets->mounts, uuid, path.text)))
        return known;
    if (!vela_tree_refresh(assets, known, NULL) ||
        !vela_uuid_equal(vela_vertex_uuid(assets->graph, known), uuid))
        return locate_uuid(assets, uuid, (vela_vertex){0}, error);
    return assets->mounts->below ? locate_uuid(assets, uuid, known, error) : known;
}

static vela_vertex find_uuid(vela_assets *assets, vela_uuid uuid, vela_error *error)
{
    vela_vertex known = vela_graph_find_uuid(assets->graph, uuid);
    if (!known.id)
        return locate_uuid(assets, uuid, known, error);
    if (vela_tree_role(assets, known) != VELA_ROLE_PART)
        return confirm_owner(assets, known, error);
    vela_vertex file = confirm_owner(assets, vela_vertex_parent(assets->graph, known), error);
    vela_path name;
    return file.id && vela_path_format(&name, error, "%s", vela_vertex_name(assets->graph, known))
               ? vela_tree_add_part(assets, file, name.text, error)
               : (vela_vertex){0};
}

vela_asset vela_asset_find_uuid(vela_assets *assets, vela_uuid uuid, vela_error *error)
{
    vela_error cause;
    vela_vertex found = find_uuid(assets, uuid, &cause);
    if (!found.id)
        vela_error_set(error, cause.code, "%s: %s", vela_uuid_format(uuid).digits, cause.message);
    return vela_asset_of(found);
}

static vela_vertex find_file_by_uuid(vela_assets *assets, vela_uuid uuid, const char **part,
                                     vela_error *error)
{
    vela_vertex found = vela_vertex_of(vela_asset_find_uuid(assets, uuid, error));
    vela_role role = vela_tree_role(assets, found);
    if (found.id && *part && role != VELA_ROLE_FILE)
        return (vela_vertex){vela_fail(error, VELA_ERROR_NOT_FOUND, "%s: only a file has parts",
                                       vela_uuid_format(uuid).digits)};
    if (!found.id || role != VELA_ROLE_PART)
        return found;
    *part = vela_vertex_name(assets->graph, found);
    return vela_vertex_parent(assets->graph, found);
}

vela_vertex vela_tree_find(vela_assets *assets, const char *path, const char **part,
                           vela_error *error)
{
    if (!path) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "the path is NULL");
        return (vela_vertex){0};
    }
    vela_uuid uuid;
    if (vela_path_parse_uuid(path, &uuid, part))
        return find_file_by_uuid(assets, uuid, part, error);
    /* The names of files and of parts may hold a '#' too, so each one is tried, last to first; and
     * all in the graph before any on the disk, so that a known path costs no system call. */
    vela_error cause = {VELA_ERROR_NOT_FOUND, "no such file or directory"};
    for (int on_disk = 0; on_disk < 2; on_disk++) {
        for (const char *end = path + strlen(path); end && cause.code != VELA_ERROR_MEMORY;
             end = memrchr(path, '#', (size_t)(end - path))) {
            vela_vertex found = find_entry(assets, path, (size_t)(end - path), on_disk, &cause);
            *part = *end ? end + 1 : NULL;
            if (found.id && !(*part && vela_tree_role(assets, found) == VELA_ROLE_FOLDER))
                return found;
        }
    }
    vela_error_set(error, cause.code, "%s: %s", vela_path_shown(path), cause.message);
    return (vela_vertex){0};
}

vela_asset vela_asset_find(vela_assets *assets, const char *path, vela_error *error)
{
    const char *part = NULL;
    vela_vertex found = vela_tree_find(assets, path, &part, error);
    if (found.id && vela_uuid_is_null(vela_vertex_uuid(assets->graph, found)) &&
        !vela_tree_refresh(assets, found, error))
        return (vela_asset){0};
    if (!found.id || !part)
        return vela_asset_of(found);
    if (!vela_vertex_find_child(assets->graph, found, part, strlen(part)).id &&
        vela_asset_type_of(assets, vela_asset_of(found)) == VELA_ASSET_NONE &&
        !vela_survey_parts(assets, found, error))
        return (vela_asset){vela_error_prefix(error, "%s", vela_path_shown(path))};
    found = vela_vertex_find_child(assets->graph, found, part, strlen(part));
    if (!found.id)
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "%s: the file has no such part",
                       vela_path_shown(path));
    return vela_asset_of(found);
}
