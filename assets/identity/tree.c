#include "assets/identity/tree.h"
#include "base/containers/hash.h"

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

vela_vertex vela_tree_root(const vela_assets *assets)
{
    return vela_tree_find_known(assets, "");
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
    if (vela_uuid_equal(vela_vertex_uuid(assets->graph, vertex), uuid))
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
    if (!vela_location_check(&location, error) ||
        !vela_location_identify(&assets->allocator, &location, &identity, error))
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

static uint32_t hash_name(vela_vertex parent, const char *name)
{
    vela_path key;
    vela_path_key(name, &key);
    return (uint32_t)vela_hash_bytes_128(key.text, strlen(key.text), parent.id).low;
}

static vela_vertex find_child(const vela_assets *assets, vela_vertex parent, const char *name)
{
    return vela_vertex_find_child(assets->graph, parent, name, strlen(name));
}

static const char *last_name(const char *path)
{
    return strrchr(path, '/') + 1;
}

/* Whether its path leads nowhere, through a link, or to what has a vertex of its own. */
static bool is_gone(const vela_assets *assets, vela_vertex vertex)
{
    vela_path path;
    vela_location now;
    if (!vela_mounts_locate(assets->mounts, vela_tree_path(assets, vertex, &path), &now, NULL) ||
        !vela_paths_match(now.path.text, path.text))
        return true;
    vela_vertex parent = vela_vertex_parent(assets->graph, vertex);
    vela_vertex there = parent.id ? find_child(assets, parent, last_name(now.path.text)) : vertex;
    return there.id && there.id != vertex.id;
}

/* The child that was known under another spelling of `name`, before it was renamed or another mount
 * came to have it. Two names that lead to different things are not one asset. */
static vela_vertex find_respelled(const vela_assets *assets, vela_vertex parent, const char *path,
                                  const char *name)
{
    vela_hash_probe probe = vela_hash_index_probe(&assets->by_key, hash_name(parent, name));
    for (uint32_t index; (index = vela_hash_index_next(&assets->by_key, &probe));) {
        vela_vertex child = vela_graph_vertex_at(assets->graph, index);
        vela_path known;
        vela_location old, new;
        if (vela_vertex_parent(assets->graph, child).id == parent.id &&
            vela_paths_match(vela_vertex_name(assets->graph, child), name) &&
            vela_mounts_locate(assets->mounts, vela_tree_path(assets, child, &known), &old, NULL) &&
            vela_mounts_locate(assets->mounts, path, &new, NULL) &&
            strcmp(old.path.text, new.path.text) == 0)
            return child;
    }
    return (vela_vertex){0};
}

void vela_tree_forget_if_gone(vela_assets *assets, vela_vertex vertex)
{
    if (!vela_uuid_is_null(vela_vertex_uuid(assets->graph, vertex)) && is_gone(assets, vertex))
        set_uuids(assets, vertex, (vela_uuid){0}, NULL);
}

bool vela_tree_remove_if_gone(vela_assets *assets, vela_vertex vertex)
{
    vela_graph *graph = assets->graph;
    if (!is_gone(assets, vertex))
        return false;
    for (vela_vertex at = vertex; at.id; at = vela_vertex_next_within(graph, vertex, at))
        vela_hash_index_remove(
            &assets->by_key, hash_name(vela_vertex_parent(graph, at), vela_vertex_name(graph, at)),
            vela_vertex_index(at));
    return vela_vertex_remove(graph, vertex, NULL);
}

/* The vertex that has this UUID, if nothing is at its path any more. */
static vela_vertex find_departed(const vela_assets *assets, vela_uuid uuid, vela_entry entry)
{
    vela_vertex holder = vela_graph_find_uuid(assets->graph, uuid);
    vela_role role = entry == VELA_ENTRY_FOLDER ? VELA_ROLE_FOLDER : VELA_ROLE_FILE;
    return holder.id && vela_tree_role(assets, holder) == role && is_gone(assets, holder)
               ? holder
               : (vela_vertex){0};
}

/* Frees a name that something else has taken on the disk. Handles to what had it hold. */
static bool set_aside(vela_assets *assets, vela_vertex vertex, vela_error *error)
{
    vela_path name;
    if (!vela_path_format(&name, error, "%s~", vela_vertex_name(assets->graph, vertex)) ||
        !vela_vertex_rename(assets->graph, vertex, name.text, error))
        return false;
    for (vela_vertex at = vertex; at.id; at = vela_vertex_next_within(assets->graph, vertex, at))
        vela_vertex_set_uuid(assets->graph, at, (vela_uuid){0}, NULL);
    return true;
}

static bool place(vela_assets *assets, vela_vertex vertex, vela_vertex parent, const char *name,
                  vela_error *error)
{
    vela_graph *graph = assets->graph;
    vela_vertex there = find_child(assets, parent, name);
    if (there.id == vertex.id)
        return true;
    uint32_t before = hash_name(vela_vertex_parent(graph, vertex), vela_vertex_name(graph, vertex));
    if ((there.id && !set_aside(assets, there, error)) ||
        !(vela_hash_index_reserve(&assets->allocator, &assets->by_key, 1) ||
          vela_fail_memory(error)) ||
        !vela_vertex_rename(graph, vertex, name, error) ||
        !vela_vertex_move(graph, vertex, parent, (vela_vertex){0}, error))
        return false;
    vela_hash_index_remove(&assets->by_key, before, vela_vertex_index(vertex));
    vela_hash_index_insert(&assets->by_key, hash_name(parent, name), vela_vertex_index(vertex));
    return true;
}

/* Gives a vertex the name that the latest mount has for it. */
static bool respell(vela_assets *assets, vela_vertex vertex, const char *path, vela_error *error)
{
    vela_location now;
    return !vela_mounts_locate(assets->mounts, path, &now, NULL) || is_gone(assets, vertex) ||
           place(assets, vertex, vela_vertex_parent(assets->graph, vertex),
                 last_name(now.path.text), error);
}

/* `path` ends with `name`, unless that is a root's. */
static vela_vertex add_child(vela_assets *assets, vela_vertex parent, const char *path,
                             const char *name, vela_entry entry, const vela_uuid *known,
                             vela_error *error)
{
    vela_graph *graph = assets->graph;
    vela_vertex child = find_child(assets, parent, name);
    if (!child.id && parent.id && (child = find_respelled(assets, parent, path, name)).id &&
        !respell(assets, child, path, error))
        return (vela_vertex){0};
    if (child.id && is_folder(assets, child) == (entry == VELA_ENTRY_FOLDER))
        return !known || claim_uuid(assets, child, path, *known, error) ? child : (vela_vertex){0};
    if (child.id && !set_aside(assets, child, error))
        return (vela_vertex){0};
    vela_error cause;
    vela_uuid uuid = known ? *known : (vela_uuid){0};
    if (!known && !read_uuid(assets, path, &uuid, &cause) && cause.code == VELA_ERROR_MEMORY)
        return (vela_vertex){vela_fail_memory(error)};
    child = find_departed(assets, uuid, entry);
    if (child.id && child.id != parent.id && !vela_vertex_owns(graph, child, parent))
        return place(assets, child, parent, name, error) ? child : (vela_vertex){0};
    vela_vertex_desc desc = {.name = name, .parent = parent};
    if (entry == VELA_ENTRY_FOLDER)
        desc.kind = assets->kinds[VELA_ASSET_FOLDER];
    if (!vela_hash_index_reserve(&assets->allocator, &assets->by_key, 1))
        return (vela_vertex){vela_fail_memory(error)};
    child = vela_vertex_add(graph, &desc, error);
    if (!child.id || !claim_uuid(assets, child, path, uuid, error)) {
        vela_vertex_remove(graph, child, NULL);
        return (vela_vertex){0};
    }
    vela_hash_index_insert(&assets->by_key, hash_name(parent, name), vela_vertex_index(child));
    return child;
}

static const char *root_name(const char *path)
{
    return vela_path_root_length(path) ? VELA_FILE_SYSTEM_ROOT : "/";
}

vela_vertex vela_tree_add_known(vela_assets *assets, const char *path, vela_entry entry,
                                const vela_uuid *uuid, vela_error *error)
{
    vela_path start;
    size_t end = vela_path_root_length(path);
    vela_path_format(&start, NULL, "%.*s", (int)end, path);
    vela_vertex at = add_child(assets, (vela_vertex){0}, start.text, root_name(path),
                               VELA_ENTRY_FOLDER, NULL, error);
    while (at.id && path[end]) {
        size_t name = end + 1, length = strcspn(path + name, "/");
        if (!vela_path_append(&start, path + name, length, error))
            return (vela_vertex){0};
        end = name + length;
        at = add_child(assets, at, start.text, start.text + name,
                       path[end] ? VELA_ENTRY_FOLDER : entry, path[end] ? NULL : uuid, error);
    }
    return at;
}

vela_vertex vela_tree_add(vela_assets *assets, const char *path, vela_entry entry,
                          vela_error *error)
{
    return vela_tree_add_known(assets, path, entry, NULL, error);
}

bool vela_tree_move(vela_assets *assets, vela_vertex vertex, const char *path, vela_error *error)
{
    vela_path folder;
    const char *slash = strrchr(path, '/');
    vela_path_format(&folder, NULL, "%.*s", (int)(slash - path), path);
    vela_vertex parent = vela_tree_add(assets, folder.text, VELA_ENTRY_FOLDER, error);
    return parent.id && place(assets, vertex, parent, slash + 1, error);
}

vela_vertex vela_tree_add_part(vela_assets *assets, vela_vertex file, const char *name,
                               vela_error *error)
{
    vela_vertex part = find_child(assets, file, name);
    vela_vertex_desc desc = {name, file, part_uuid(vela_vertex_uuid(assets->graph, file), name)};
    return part.id ? part : vela_vertex_add(assets->graph, &desc, error);
}

vela_vertex vela_tree_find_known(const vela_assets *assets, const char *path)
{
    vela_vertex at = find_child(assets, (vela_vertex){0}, root_name(path));
    for (const char *slash = strchr(path, '/'); slash && at.id; slash = strchr(slash + 1, '/')) {
        if (!is_folder(assets, at))
            return (vela_vertex){0};
        at = vela_vertex_find_child(assets->graph, at, slash + 1, strcspn(slash + 1, "/"));
    }
    return at;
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
