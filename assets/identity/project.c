#include "assets/identity/tree.h"
#include "assets/pack/mount.h"

bool vela_assets_mount(vela_assets *assets, const char *folder, vela_error *error)
{
    if (folder && vela_disk_look(folder, NULL) == VELA_ENTRY_FILE)
        return vela_mount_pack_file(&assets->mounts, &assets->allocator, folder, error);
    return folder ? vela_mount_folder(&assets->mounts, &assets->allocator, folder, error)
                  : vela_fail(error, VELA_ERROR_ARGUMENT, "the folder is NULL");
}

bool vela_assets_scan(vela_assets *assets, vela_error *error)
{
    vela_mount *mount = assets->mounts;
    vela_catalog catalog = {.text.allocator = assets->allocator};
    bool ok = !mount || !mount->folder ||
              vela_catalog_scan(&catalog, &(vela_catalog_desc){mount->folder}, error);
    for (uint32_t i = 0; ok && i < catalog.entries.count; i++) {
        const vela_catalog_entry *entry = &catalog.entries.items[i];
        ok = !entry->kind ||
             vela_tree_add(assets, vela_catalog_text(&catalog, entry->path), entry->kind, error).id;
    }
    vela_catalog_free(&catalog);
    return ok;
}
