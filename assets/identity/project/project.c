/* Mounting and scanning, as the user calls them. */
#include "assets/identity/project/project.h"
#include "assets/usd/links/project.h"

bool vela_assets_mount(vela_assets *assets, const char *folder, vela_error *error)
{
    if (folder && vela_disk_look(folder, NULL) == VELA_ENTRY_FILE)
        return vela_mount_pack(&assets->mounts, &assets->allocator, folder, error);
    return folder ? vela_mount_folder(&assets->mounts, &assets->allocator, folder, error)
                  : vela_fail(error, VELA_ERROR_ARGUMENT, "the folder is NULL");
}

bool vela_asset_is_folder(const vela_assets *assets, vela_asset asset)
{
    return vela_assets_require(assets, asset, NULL) &&
           vela_tree_role(assets, vela_vertex_of(asset)) == VELA_ROLE_FOLDER;
}

static void log_finding(void *assets, const vela_finding *finding)
{
    vela_log(&((vela_assets *)assets)->logger, finding->level, "%s", finding->message);
}

vela_scan_desc vela_scan_desc_complete(vela_assets *assets, const vela_scan_desc *desc)
{
    vela_scan_desc complete = desc ? *desc : (vela_scan_desc){0};
    if (!complete.report) {
        complete.report = log_finding;
        complete.report_user = assets;
    }
    return complete;
}

static void report_change(void *user, const vela_finding *finding)
{
    const vela_scan_desc *desc = user;
    if (finding->level == VELA_LOG_INFO)
        desc->report(desc->report_user, finding);
}

vela_scan_desc vela_scan_desc_of_changes(vela_scan_desc *desc)
{
    vela_scan_desc changes = *desc;
    changes.report = report_change;
    changes.report_user = desc;
    return changes;
}

/* A scan that was not asked about links speaks only of those to orphans, and as warnings. */
static void report_broken(void *user, const vela_broken_link *link)
{
    const vela_scan_desc *desc = user;
    const char *from = link->from->path;
    if (link->moved && desc->links)
        vela_layer_link_report_moved(desc, VELA_FINDING_BROKEN_LINK, from, link->reference,
                                     link->moved->path);
    else if (link->orphan)
        vela_scan_report(desc, desc->links ? VELA_FINDING_BROKEN_LINK : VELA_FINDING_ORPHAN, from,
                         "%s refers to %s, of which only the sidecar %s.meta is left", from,
                         link->reference, link->orphan->path);
    else if (desc->links && link->reference)
        vela_scan_report(desc, VELA_FINDING_BROKEN_LINK, from, "%s has a broken link to %s: %s",
                         from, link->reference, link->cause);
    else if (desc->links)
        vela_scan_report(desc, VELA_FINDING_UNREADABLE, from, "%s: %s", from, link->cause);
}

static bool has_orphans(vela_mount *mount)
{
    bool found = false;
    uv_mutex_lock(&mount->lock);
    for (uint32_t i = 0; i < mount->catalog.entries.count; i++)
        found |= mount->catalog.entries.items[i].standing == VELA_STANDING_ORPHAN;
    uv_mutex_unlock(&mount->lock);
    return found;
}

static bool clean_keep(vela_assets *assets, vela_scan_desc *desc, vela_location *kept,
                       vela_error *error)
{
    vela_path path;
    if (!desc->keep)
        return true;
    if (!vela_path_resolve("/", desc->keep, &path, error) ||
        !vela_mounts_locate(assets->mounts, path.text, kept, error))
        return vela_error_prefix(error, "%s", desc->keep);
    desc->keep = kept->path.text;
    return true;
}

bool vela_assets_scan(vela_assets *assets, const vela_scan_desc *desc, vela_error *error)
{
    vela_scan_desc settings = vela_scan_desc_complete(assets, desc);
    vela_location kept;
    if (!assets->mounts)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no asset folder");
    if (!clean_keep(assets, &settings, &kept, error))
        return false;
    bool hashes = settings.links || settings.mode != VELA_SCAN_READ, orphans = false;
    for (vela_mount *mount = assets->mounts; mount; mount = mount->below) {
        if (mount->folder && !vela_mount_scan(assets, mount, hashes, &settings, error))
            return false;
        orphans = orphans || has_orphans(mount);
    }
    if (settings.mode != VELA_SCAN_READ && !vela_layer_links_tend(assets, &settings, NULL, error))
        return false;
    if (settings.links || (orphans && hashes))
        return vela_links_update(assets, &settings, report_broken, &settings, error);
    /* With no handle given out yet, there is nothing in the graph to put right. */
    if (!vela_tree_root(assets).id)
        return true;
    vela_inventory inventory;
    bool ok = vela_inventory_take(assets, &inventory, error) &&
              vela_inventory_enter(assets, &inventory, error);
    vela_inventory_free(&inventory);
    return ok;
}
