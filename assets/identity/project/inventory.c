#include "assets/identity/project/project.h"
#include "base/containers/hash.h"

bool vela_mount_scan(vela_assets *assets, vela_mount *mount, bool hashes,
                     const vela_scan_desc *desc, vela_error *error)
{
    vela_catalog_desc settings = {mount->folder, NULL, hashes, assets->jobs, *desc};
    uv_mutex_lock(&mount->lock);
    bool ok = vela_catalog_scan(&mount->catalog, &settings, error);
    uv_mutex_unlock(&mount->lock);
    return ok;
}

bool vela_mounts_refresh(vela_assets *assets, bool hashes, vela_error *error)
{
    for (vela_mount *mount = assets->mounts; mount; mount = mount->below)
        if (mount->folder && !vela_mount_scan(assets, mount, hashes, &(vela_scan_desc){0}, error))
            return false;
    return true;
}

void vela_inventory_free(vela_inventory *inventory)
{
    vela_array_free(&inventory->memory.allocator, &inventory->items);
    vela_array_free(&inventory->memory.allocator, &inventory->orphans);
    vela_hash_index_free(&inventory->memory.allocator, &inventory->by_key);
    vela_arena_free(&inventory->memory);
}

static uint32_t hash_key(const char *key)
{
    return (uint32_t)vela_hash_bytes(key, strlen(key));
}

const vela_item *vela_inventory_find(const vela_inventory *inventory, const char *path)
{
    vela_path key;
    const vela_item *alike = NULL;
    vela_hash_probe probe =
        vela_hash_index_probe(&inventory->by_key, hash_key(vela_path_key(path, &key)));
    for (uint32_t id; (id = vela_hash_index_next(&inventory->by_key, &probe));) {
        const vela_item *item = &inventory->items.items[id - 1];
        if (strcmp(item->path, path) == 0)
            return item;
        alike = strcmp(item->key, key.text) == 0 ? item : alike;
    }
    return alike;
}

static bool add_item(vela_inventory *inventory, vela_item item)
{
    const vela_allocator *allocator = &inventory->memory.allocator;
    const vela_item *above = vela_inventory_find(inventory, item.path);
    if (above && above->mount != item.mount)
        return true;
    vela_path key;
    vela_path_key(item.path, &key);
    item.path = vela_arena_copy_text(&inventory->memory, item.path, strlen(item.path));
    item.key = vela_arena_copy_text(&inventory->memory, key.text, strlen(key.text));
    if (!item.path || !item.key)
        return false;
    if (!item.entry)
        return vela_array_push(allocator, &inventory->orphans, item);
    if (!vela_hash_index_reserve(allocator, &inventory->by_key, 1) ||
        !vela_array_push(allocator, &inventory->items, item))
        return false;
    vela_hash_index_insert(&inventory->by_key, hash_key(item.key), inventory->items.count);
    return true;
}

static bool add_folder(vela_inventory *inventory, vela_mount *mount, vela_error *error)
{
    const vela_catalog *catalog = &mount->catalog;
    bool ok = true;
    uv_mutex_lock(&mount->lock);
    for (uint32_t i = 0; ok && i < catalog->entries.count; i++) {
        const vela_catalog_entry *entry = &catalog->entries.items[i];
        vela_item item = {vela_catalog_text(catalog, entry->path), .entry = entry->kind,
                          .uuid = entry->kind ? entry->uuid : entry->declared, .mount = mount};
        if (entry->kind == VELA_ENTRY_FILE && !entry->fault)
            item.fingerprint = vela_hash_bytes_128(
                &entry->content, sizeof entry->content,
                vela_settings_hash(vela_catalog_text(catalog, entry->settings)));
        if (entry->kind || entry->standing == VELA_STANDING_ORPHAN)
            ok = add_item(inventory, item);
    }
    uv_mutex_unlock(&mount->lock);
    return ok || vela_fail_memory(error);
}

static bool add_pack(vela_inventory *inventory, const vela_mount *mount, vela_error *error)
{
    vela_packed packed;
    vela_error cause;
    for (uint32_t i = 0; packed = (vela_packed){0}, vela_packed_at(mount->pack, i, &packed, &cause);
         i++)
        if (packed.entry && !packed.part &&
            !add_item(inventory, (vela_item){packed.path, .uuid = packed.uuid,
                                             .entry = packed.entry, .mount = mount}))
            return vela_fail_memory(error);
    return cause.code == VELA_ERROR_NOT_FOUND || vela_fail(error, cause.code, "%s", cause.message);
}

bool vela_inventory_take(const vela_assets *assets, vela_inventory *inventory, vela_error *error)
{
    *inventory = (vela_inventory){{.allocator = assets->allocator}};
    for (vela_mount *mount = assets->mounts; mount; mount = mount->below)
        if (!(mount->folder ? add_folder(inventory, mount, error)
                            : add_pack(inventory, mount, error)))
            return false;
    return true;
}

bool vela_inventory_enter(vela_assets *assets, vela_inventory *inventory, vela_error *error)
{
    for (uint32_t i = 0; i < inventory->items.count; i++) {
        vela_item *item = &inventory->items.items[i];
        item->vertex = vela_tree_add_known(assets, item->path, item->entry, &item->uuid, error);
        if (!item->vertex.id)
            return false;
    }
    vela_vertex root = vela_tree_root(assets);
    for (vela_vertex at = root; at.id; at = vela_vertex_next_within(assets->graph, root, at)) {
        vela_path path;
        if (vela_tree_role(assets, at) == VELA_ROLE_PART)
            continue;
        const vela_item *item = vela_inventory_find(inventory, vela_tree_path(assets, at, &path));
        if (!item || item->vertex.id != at.id)
            vela_tree_forget_if_gone(assets, at);
    }
    return true;
}
