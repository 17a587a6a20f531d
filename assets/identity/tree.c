#include "assets/identity/tree.h"

#include <string.h>
#include <vela/path.h>

static bool is_folder(const vela_assets *assets, vela_vertex vertex)
{
    return vela_vertex_kind(assets->graph, vertex).id == assets->kinds[VELA_ASSET_FOLDER].id;
}

vela_role vela_tree_role(const vela_assets *assets, vela_vertex vertex)
{
    vela_vertex parent = vela_vertex_parent(assets->graph, vertex);
    if (is_folder(assets, vertex))
        return VELA_ROLE_FOLDER;
    if (!parent.id)
        return VELA_ROLE_MADE;
    return is_folder(assets, parent) ? VELA_ROLE_FILE : VELA_ROLE_PART;
}

const char *vela_tree_path(const vela_assets *assets, vela_vertex vertex, vela_path *path)
{
    if (vela_asset_path(assets, vela_asset_of(vertex), path->text, sizeof path->text) == 1)
        path->text[0] = 0;
    return path->text;
}

static vela_uuid part_uuid(vela_uuid file, const char *name)
{
    return vela_uuid_is_null(file) ? file : vela_uuid_derive(file, name);
}

static bool set_uuids(vela_assets *assets, vela_vertex vertex, vela_uuid uuid, vela_error *error)
{
    vela_graph *graph = assets->graph;
    bool ok = vela_vertex_set_uuid(graph, vertex, uuid, error);
    if (!is_folder(assets, vertex))
        for (vela_vertex part = vela_vertex_first_child(graph, vertex); ok && part.id;
             part = vela_vertex_next_sibling(graph, part))
            ok = vela_vertex_set_uuid(graph, part, part_uuid(uuid, vela_vertex_name(graph, part)),
                                      error);
    return ok;
}

/* Gives a vertex the UUID of its path, or the first free one after that. */
static bool set_spare_uuid(vela_assets *assets, vela_vertex vertex, vela_error *error)
{
    vela_path path;
    vela_uuid uuid = vela_path_uuid(vela_tree_path(assets, vertex, &path));
    while (vela_graph_find_uuid(assets->graph, uuid).id)
        uuid = vela_uuid_next(uuid);
    return set_uuids(assets, vertex, uuid, error);
}

/* When two want one UUID, it goes to the one that a search for it would find. */
static bool claim_uuid(vela_assets *assets, vela_vertex vertex, const char *path, vela_uuid uuid,
                       vela_error *error)
{
    vela_vertex holder = vela_graph_find_uuid(assets->graph, uuid);
    if (holder.id == vertex.id)
        return true;
    if (!holder.id)
        return set_uuids(assets, vertex, uuid, error);
    vela_location owner;
    if (vela_tree_role(assets, holder) != VELA_ROLE_PART &&
        vela_mounts_locate_uuid(assets->mounts, uuid, &owner, NULL) &&
        strcmp(owner.path.text, path) == 0)
        return set_spare_uuid(assets, holder, error) && set_uuids(assets, vertex, uuid, error);
    return !vela_uuid_is_null(vela_vertex_uuid(assets->graph, vertex)) ||
           set_spare_uuid(assets, vertex, error);
}

static bool read_uuid(vela_assets *assets, const char *path, vela_uuid *uuid, vela_error *error)
{
    vela_location location;
    vela_sidecar identity;
    if (!vela_mounts_locate(assets->mounts, path, &location, error))
        return vela_error_prefix(error, "%s", vela_path_shown(path));
    if (!vela_location_identify(&assets->allocator, &location, &identity, error))
        return false;
    vela_text_free(&identity.settings);
    *uuid = identity.uuid;
    return true;
}

bool vela_tree_refresh(vela_assets *assets, vela_vertex vertex, vela_error *error)
{
    vela_path path;
    vela_uuid uuid = {0};
    return read_uuid(assets, vela_tree_path(assets, vertex, &path), &uuid, error) &&
           claim_uuid(assets, vertex, path.text, uuid, error);
}

/* The vertex that has this UUID, if nothing is at its path any more. */
static vela_vertex find_departed(const vela_assets *assets, vela_uuid uuid, vela_entry entry)
{
    vela_vertex holder = vela_graph_find_uuid(assets->graph, uuid);
    vela_role role = entry == VELA_ENTRY_FOLDER ? VELA_ROLE_FOLDER : VELA_ROLE_FILE;
    vela_path path;
    vela_location now;
    if (!holder.id || vela_tree_role(assets, holder) != role ||
        (vela_mounts_locate(assets->mounts, vela_tree_path(assets, holder, &path), &now, NULL) &&
         strcmp(now.path.text, path.text) == 0))
        return (vela_vertex){0};
    return holder;
}

/* `path` ends with `name`, unless that is a root's. */
static vela_vertex add_child(vela_assets *assets, vela_vertex parent, const char *path,
                             const char *name, vela_entry entry, vela_error *error)
{
    vela_graph *graph = assets->graph;
    vela_vertex child = vela_vertex_find_child(graph, parent, name, strlen(name));
    if (child.id && is_folder(assets, child) != (entry == VELA_ENTRY_FOLDER))
        return (vela_vertex){vela_fail(error, VELA_ERROR_EXISTS,
                                       "%s has changed between a file and a folder", name)};
    if (child.id)
        return child;
    vela_error cause;
    vela_uuid uuid = {0};
    if (!read_uuid(assets, path, &uuid, &cause) && cause.code == VELA_ERROR_MEMORY)
        return (vela_vertex){vela_fail_memory(error)};
    child = find_departed(assets, uuid, entry);
    if (child.id && !vela_vertex_owns(graph, child, parent))
        return vela_vertex_rename(graph, child, name, error) &&
                       vela_vertex_move(graph, child, parent, (vela_vertex){0}, error)
                   ? child
                   : (vela_vertex){0};
    vela_vertex_desc desc = {.name = name, .parent = parent};
    if (entry == VELA_ENTRY_FOLDER)
        desc.kind = assets->kinds[VELA_ASSET_FOLDER];
    child = vela_vertex_add(graph, &desc, error);
    if (!child.id || vela_uuid_is_null(uuid) || claim_uuid(assets, child, path, uuid, error))
        return child;
    vela_vertex_remove(graph, child, NULL);
    return (vela_vertex){0};
}

static const char *root_name(const char *path)
{
    return vela_path_root_length(path) ? VELA_FILE_SYSTEM_ROOT : "/";
}

vela_vertex vela_tree_add(vela_assets *assets, const char *path, vela_entry entry,
                          vela_error *error)
{
    vela_path start;
    size_t end = vela_path_root_length(path);
    vela_path_format(&start, NULL, "%.*s", (int)end, path);
    vela_vertex at =
        add_child(assets, (vela_vertex){0}, start.text, root_name(path), VELA_ENTRY_FOLDER, error);
    while (at.id && path[end]) {
        size_t name = end + 1, length = strcspn(path + name, "/");
        if (!vela_path_append(&start, path + name, length, error))
            return (vela_vertex){0};
        end = name + length;
        at = add_child(assets, at, start.text, start.text + name,
                       path[end] ? VELA_ENTRY_FOLDER : entry, error);
    }
    return at;
}

vela_vertex vela_tree_add_part(vela_assets *assets, vela_vertex file, const char *name,
                               vela_error *error)
{
    vela_vertex part = vela_vertex_find_child(assets->graph, file, name, strlen(name));
    vela_vertex_desc desc = {name, file, part_uuid(vela_vertex_uuid(assets->graph, file), name)};
    return part.id ? part : vela_vertex_add(assets->graph, &desc, error);
}

/* The folder or file at a clean path, if the graph has it. */
static vela_vertex find_known(const vela_assets *assets, const char *path)
{
    const char *root = root_name(path);
    vela_vertex at = vela_vertex_find_child(assets->graph, (vela_vertex){0}, root, strlen(root));
    for (const char *slash = strchr(path, '/'); slash && at.id; slash = strchr(slash + 1, '/')) {
        if (!is_folder(assets, at))
            return (vela_vertex){0};
        at = vela_vertex_find_child(assets->graph, at, slash + 1, strcspn(slash + 1, "/"));
    }
    return at;
}

static vela_vertex find_entry(vela_assets *assets, const char *path, size_t length, bool on_disk,
                              vela_error *error)
{
    vela_path clean;
    size_t root = vela_path_root_length(path);
    snprintf(clean.text, sizeof clean.text, "%.*s", (int)root, path);
    if (!vela_path_append(&clean, path + root, length - root, error))
        return (vela_vertex){0};
    if (!on_disk)
        return find_known(assets, clean.text);
    vela_location found;
    return vela_mounts_locate(assets->mounts, clean.text, &found, error)
               ? vela_tree_add(assets, found.path.text, found.entry, error)
               : (vela_vertex){0};
}

static vela_vertex find_uuid(vela_assets *assets, vela_uuid uuid, vela_error *error)
{
    vela_vertex vertex = vela_graph_find_uuid(assets->graph, uuid);
    vela_location found;
    if (vertex.id || !vela_mounts_locate_uuid(assets->mounts, uuid, &found, error))
        return vertex;
    vertex = vela_tree_add(assets, found.path.text, found.entry, error);
    if (vertex.id && found.packed.part)
        return vela_tree_add_part(assets, vertex, found.packed.part, error);
    /* It may have been known under the UUID that it had before its sidecar came. */
    return vertex.id && vela_tree_refresh(assets, vertex, error) ? vertex : (vela_vertex){0};
}

vela_asset vela_asset_find_uuid(vela_assets *assets, vela_uuid uuid, vela_error *error)
{
    vela_vertex found = find_uuid(assets, uuid, error);
    if (!found.id)
        vela_error_prefix(error, "%s", vela_uuid_format(uuid).digits);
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
            if (found.id && !(*part && is_folder(assets, found)))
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
    found = vela_vertex_find_child(assets->graph, found, part, strlen(part));
    if (!found.id)
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "%s: no such part has been loaded", path);
    return vela_asset_of(found);
}

vela_uuid vela_asset_uuid(const vela_assets *assets, vela_asset asset)
{
    return vela_vertex_uuid(assets->graph, vela_vertex_of(asset));
}

/* Lays a path out from its end, which is at `end`, as far as `size` bytes hold it. Returns its
 * length; with a size of zero, that is all it does. */
static size_t lay_out_path(const vela_assets *assets, vela_vertex vertex, char *path, size_t size,
                           size_t end)
{
    size_t length = 0;
    for (vela_vertex at = vertex, parent; at.id; at = parent) {
        const char *name = vela_vertex_name(assets->graph, at);
        parent = vela_vertex_parent(assets->graph, at);
        if (!parent.id && length && name[0] == '/')
            break;
        size_t separator = parent.id != 0, step = separator + strlen(name);
        length += step;
        for (size_t i = 0; size && i < step && end - length + i < size; i++)
            path[end - length + i] = i >= separator              ? name[i - separator]
                                     : is_folder(assets, parent) ? '/'
                                                                 : '#';
    }
    return length;
}

size_t vela_asset_path(const vela_assets *assets, vela_asset asset, char *path, size_t size)
{
    vela_vertex vertex = vela_vertex_of(asset);
    bool exists = vela_vertex_exists(assets->graph, vertex);
    size_t length = exists ? lay_out_path(assets, vertex, NULL, 0, 0) : 0;
    if (length)
        lay_out_path(assets, vertex, path, size, length);
    if (size)
        path[VELA_MIN(length, size - 1)] = 0;
    return length;
}
