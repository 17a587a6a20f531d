#include "assets/tree.h"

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

/* Every UUID derives from the parent's and the name, so it follows from the path. */
static vela_vertex add_child(vela_assets *assets, vela_vertex parent, const char *name,
                             vela_entry entry, vela_error *error)
{
    vela_vertex child = vela_vertex_find_child(assets->graph, parent, name, strlen(name));
    if (child.id && is_folder(assets, child) != (entry == VELA_ENTRY_FOLDER)) {
        vela_error_set(error, VELA_ERROR_EXISTS, "%s has changed between a file and a folder",
                       name);
        return (vela_vertex){0};
    }
    if (child.id)
        return child;
    vela_vertex_desc desc = {
        .name = name,
        .parent = parent,
        .uuid = vela_uuid_derive(vela_vertex_uuid(assets->graph, parent), name),
        .kind = assets->kinds[entry == VELA_ENTRY_FOLDER ? VELA_ASSET_FOLDER : VELA_ASSET_NONE],
    };
    return vela_vertex_add(assets->graph, &desc, error);
}

static const char *root_name(const char *path)
{
    return vela_path_root_length(path) ? VELA_FILE_SYSTEM_ROOT : "/";
}

vela_vertex vela_tree_add(vela_assets *assets, const char *path, vela_entry entry,
                          vela_error *error)
{
    vela_path names;
    snprintf(names.text, sizeof names.text, "%s", path);
    vela_vertex at = add_child(assets, (vela_vertex){0}, root_name(path), VELA_ENTRY_FOLDER, error);
    for (char *slash = strchr(names.text, '/'); slash && at.id;) {
        const char *name = slash + 1;
        slash = strchr(name, '/');
        if (slash)
            *slash = 0;
        at = add_child(assets, at, name, slash ? VELA_ENTRY_FOLDER : entry, error);
    }
    return at;
}

vela_vertex vela_tree_add_part(vela_assets *assets, vela_vertex file, const char *name,
                               vela_error *error)
{
    return add_child(assets, file, name, VELA_ENTRY_NONE, error);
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
    vela_entry entry = vela_disk_look(assets->folder, clean.text, error);
    return entry ? vela_tree_add(assets, clean.text, entry, error) : (vela_vertex){0};
}

vela_vertex vela_tree_find(vela_assets *assets, const char *path, const char **part,
                           vela_error *error)
{
    if (!path) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "the path is NULL");
        return (vela_vertex){0};
    }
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
    if (!found.id || !part)
        return vela_asset_of(found);
    found = vela_vertex_find_child(assets->graph, found, part, strlen(part));
    if (!found.id)
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "%s: no such part has been loaded", path);
    return vela_asset_of(found);
}

vela_asset vela_asset_find_uuid(const vela_assets *assets, vela_uuid uuid)
{
    return vela_asset_of(vela_graph_find_uuid(assets->graph, uuid));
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

typedef struct scanning {
    vela_assets *assets;
    vela_vertex folder;
    vela_error *error;
} scanning;

static bool add_listed(void *user, const char *name, vela_entry entry)
{
    scanning *scan = user;
    return name[0] == '.' || add_child(scan->assets, scan->folder, name, entry, scan->error).id;
}

bool vela_assets_scan(vela_assets *assets, vela_error *error)
{
    vela_vertex root = vela_vertex_of(vela_asset_find(assets, "/", error));
    /* The walk goes on into the children that it has just added, so it needs no stack. */
    for (vela_vertex at = root; at.id; at = vela_vertex_next_within(assets->graph, root, at)) {
        vela_path path;
        vela_error cause;
        if (!is_folder(assets, at))
            continue;
        vela_asset_path(assets, vela_asset_of(at), path.text, sizeof path.text);
        if (!vela_disk_list(assets->folder, path.text, add_listed, &(scanning){assets, at, &cause},
                            &cause) &&
            (cause.code != VELA_ERROR_NOT_FOUND || at.id == root.id))
            return vela_fail(error, cause.code, "%s: %s", path.text, cause.message);
    }
    return root.id != 0;
}
