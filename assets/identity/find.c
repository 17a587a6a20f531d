/* From what a user calls an asset, a path or a UUID, to its vertex. */
#include "assets/identity/project/project.h"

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

/* A part's UUID says nothing of its file, so the parts of them all have to be known. */
static vela_vertex find_part(vela_assets *assets, vela_uuid uuid, vela_error *cause)
{
    const vela_mount *mount = assets->mounts;
    while (mount && !mount->folder)
        mount = mount->below;
    if (mount && cause->code == VELA_ERROR_NOT_FOUND && vela_mounts_refresh(assets, true, cause) &&
        vela_links_update(assets, &(vela_scan_desc){0}, NULL, NULL, cause))
        return vela_graph_find_uuid(assets->graph, uuid);
    return (vela_vertex){0};
}

static vela_vertex find_uuid(vela_assets *assets, vela_uuid uuid, vela_error *error)
{
    vela_vertex vertex = vela_graph_find_uuid(assets->graph, uuid);
    vela_location found;
    if (vertex.id)
        return vertex;
    if (!vela_mounts_locate_uuid(assets->mounts, uuid, &found, error))
        return find_part(assets, uuid, error);
    vertex = vela_tree_add(assets, found.path.text, found.entry, error);
    if (vertex.id && found.packed.part)
        return vela_tree_add_part(assets, vertex, found.packed.part, error);
    /* It may have been known under the UUID that it had before its sidecar came. */
    return vertex.id && vela_tree_refresh(assets, vertex, error) ? vertex : (vela_vertex){0};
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
