/* Reading and changing an asset's import settings, as the user calls them. */
#include "assets/identity/project/project.h"

static bool locate(vela_assets *assets, vela_asset asset, vela_location *found, vela_error *error)
{
    vela_path path;
    if (!vela_assets_require(assets, asset, error))
        return false;
    if (vela_tree_role(assets, vela_vertex_of(asset)) != VELA_ROLE_FILE ||
        vela_tree_path(assets, vela_vertex_of(asset), &path)[0] != '/')
        return vela_fail(error, VELA_ERROR_ARGUMENT, "only a file in an asset folder has settings");
    return (vela_mounts_locate(assets->mounts, path.text, found, error) &&
            (found->mount->folder ||
             vela_fail(error, VELA_ERROR_UNSUPPORTED, "it is in a pack"))) ||
           vela_error_prefix(error, "%s", path.text);
}

bool vela_asset_settings(vela_assets *assets, vela_asset asset, vela_setting_function *visit,
                         void *user, vela_error *error)
{
    vela_location found;
    vela_sidecar identity;
    if (!locate(assets, asset, &found, error) ||
        !vela_location_identify(&assets->allocator, &found, &identity, error))
        return false;
    for (const char *key = identity.settings.bytes; key && *key;) {
        const char *value = vela_note_after(key);
        visit(user, key, value);
        key = vela_note_after(value);
    }
    vela_text_free(&identity.settings);
    return true;
}

static bool write_setting(vela_assets *assets, const vela_location *found, const char *key,
                          const char *value, vela_error *error)
{
    vela_path system, file;
    vela_text text = {assets->allocator};
    bool ok = vela_location_system_path(found, &system, error) &&
              vela_path_format(&file, error, "%s.meta", system.text) &&
              vela_disk_check_writable(file.text, error) &&
              vela_sidecar_amend(&text, file.text, key, value, error) &&
              vela_disk_write(file.text, &(vela_bytes){text.bytes, text.length}, 1,
                              VELA_WRITE_SOURCE, error);
    vela_text_free(&text);
    return ok || vela_error_prefix(error, "%s.meta", found->path.text);
}

static void ignore(void *user, const vela_finding *finding)
{
    (void)user, (void)finding;
}

bool vela_asset_set_setting(vela_assets *assets, vela_asset asset, const char *key,
                            const char *value, vela_error *error)
{
    vela_location found;
    if (!key || !*key || key[strspn(key, "abcdefghijklmnopqrstuvwxyz0123456789_")] ||
        strcmp(key, "version") == 0)
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "a setting's name is of a to z, digits and _, and is not \"version\"");
    /* Only a scan can tell which UUID a file that has no sidecar should get. */
    if (!locate(assets, asset, &found, error) ||
        !vela_mount_scan(assets, found.mount, true,
                         &(vela_scan_desc){VELA_SCAN_WRITE, .report = ignore}, error))
        return false;
    int lock = vela_disk_lock(found.mount->folder, true, error);
    if (lock < 0)
        return false;
    bool ok = write_setting(assets, &found, key, value, error);
    vela_disk_unlock(lock);
    return ok;
}
