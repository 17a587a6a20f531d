/* From a place in the mounted tree to its UUID, and back, with as little scanning as will do. */
#include "assets/identity/mount.h"

#include <limits.h>

/* Reads the sidecar beside a file. One tool may have saved its name in NFC, and another in NFD. */
static bool read_sidecar(const vela_allocator *allocator, const vela_location *location,
                         vela_sidecar *sidecar, vela_error *error)
{
    vela_path system, path, shown, normal;
    if (!vela_location_system_path(location, &system, error) ||
        !vela_path_format(&shown, error, "%s" VELA_SIDECAR_SUFFIX,
                          vela_path_shown(location->path.text)))
        return false;
    const char *name = strrchr(system.text, '/') + 1;
    for (int form = 0; form < 3; form++) {
        const char *spelled = form ? vela_path_normalize(name, form == 1, &normal) : name;
        if (form && strcmp(spelled, name) == 0)
            continue;
        if (!vela_path_format(&path, error, "%.*s%s" VELA_SIDECAR_SUFFIX, (int)(name - system.text),
                              system.text, spelled))
            return false;
        if (strlen(strrchr(path.text, '/')) > NAME_MAX + 1)
            return vela_disk_fail(UV_ENOENT, error);
        if (vela_sidecar_read(allocator, path.text, shown.text, sidecar, error))
            return true;
        if (error->code != VELA_ERROR_NOT_FOUND)
            break;
    }
    return false;
}

static bool may_have_sidecar(vela_mount *mount, const char *sidecar, vela_error *error)
{
    vela_path folder;
    const char *slash = strrchr(sidecar, '/');
    if (!vela_path_format(&folder, NULL, "%s%.*s", mount->folder, (int)(slash - sidecar), sidecar))
        return vela_disk_fail(UV_ENOENT, error);
    uv_mutex_lock(&mount->lock);
    bool may = vela_listings_may_have(&mount->listings, folder.text, slash + 1, error);
    uv_mutex_unlock(&mount->lock);
    return may;
}

/* Reads one whose name differs from its file's in case, as a scan does, unless it is a twin's. */
static bool read_respelled_sidecar(const vela_allocator *allocator, const vela_location *location,
                                   vela_sidecar *sidecar, vela_error *error)
{
    vela_path path, system, owner;
    vela_location found;
    if (!vela_path_format(&path, NULL, "%s" VELA_SIDECAR_SUFFIX, location->path.text))
        return vela_disk_fail(UV_ENOENT, error);
    if (!may_have_sidecar(location->mount, path.text, error))
        return false;
    if (!vela_mount_locate(location->mount, path.text, &found, NULL) ||
        !vela_location_system_path(&found, &system, NULL))
        return vela_disk_fail(UV_ENOENT, error);
    owner = system;
    *strrchr(owner.text, '.') = 0;
    if (vela_disk_look(owner.text, NULL) &&
        strncmp(found.path.text, path.text, strlen(location->path.text)) != 0)
        return vela_disk_fail(UV_ENOENT, error);
    return vela_sidecar_read(allocator, system.text, found.path.text, sidecar, error);
}

static bool has_sidecar_saying(const vela_location *location, vela_uuid uuid)
{
    vela_sidecar sidecar;
    vela_error ignored;
    if (!read_sidecar(&location->mount->allocator, location, &sidecar, &ignored))
        return false;
    vela_text_free(&sidecar.settings);
    return vela_uuid_equal(sidecar.uuid, uuid);
}

static bool fail_unknown(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_NOT_FOUND, "no asset has this UUID");
}

/* The catalog, locked. It starts as the stored index, which may be out of date. */
static vela_catalog *lock_catalog(vela_mount *mount)
{
    uv_mutex_lock(&mount->lock);
    if (!mount->recalled && !mount->catalog.entries.count)
        vela_catalog_recall(&mount->catalog, mount->folder);
    mount->recalled = true;
    return &mount->catalog;
}

/* Whether an entry is still there, with a sidecar that says the same. */
static bool still_holds(vela_mount *mount, const vela_catalog_entry *entry, vela_location *found)
{
    return vela_mount_locate(mount, vela_catalog_text(&mount->catalog, entry->path), found, NULL) &&
           has_sidecar_saying(found, entry->declared);
}

bool vela_location_check(const vela_location *location, vela_error *error)
{
    vela_mount *mount = location->mount;
    if (!mount || !mount->folder)
        return true;
    vela_location found;
    const vela_catalog *catalog = lock_catalog(mount);
    const vela_catalog_entry *entry = vela_catalog_find(catalog, location->path.text);
    bool ok = !entry || entry->standing != VELA_STANDING_CLASH ||
              !still_holds(mount, entry, &found) ||
              !still_holds(mount, &catalog->entries.items[entry->other], &found) ||
              vela_catalog_check(catalog, entry, error);
    uv_mutex_unlock(&mount->lock);
    return ok;
}

/* The index is believed where the sidecar that it leads to agrees. */
static bool search_catalog(vela_mount *mount, vela_uuid uuid, vela_location *found,
                           vela_error *error)
{
    vela_catalog *catalog = &mount->catalog;
    const vela_catalog_entry *entry = vela_catalog_find_uuid(catalog, uuid);
    bool settled = entry && entry->standing == VELA_STANDING_SETTLED;
    if (settled && still_holds(mount, entry, found))
        return true;
    bool may_skip = (!entry || entry->standing == VELA_STANDING_NEW) &&
                    vela_catalog_is_fresh(catalog, mount->folder);
    if (!may_skip && !vela_catalog_scan(catalog, &(vela_catalog_desc){mount->folder}, error))
        return false;
    entry = vela_catalog_find_uuid(catalog, uuid);
    if (!entry || !entry->kind)
        return fail_unknown(error);
    return (vela_uuid_equal(entry->uuid, uuid) || vela_catalog_check(catalog, entry, error)) &&
           vela_mount_locate(mount, vela_catalog_text(catalog, entry->path), found, error);
}

static bool locate_uuid_in(vela_mount *mount, vela_uuid uuid, vela_location *found,
                           vela_error *error)
{
    if (mount->pack) {
        if (!vela_packed_find_uuid(mount->pack, uuid, &found->packed, error))
            return false;
        found->mount = mount;
        found->entry = found->packed.entry;
        return vela_path_format(&found->path, error, "%s", found->packed.path);
    }
    lock_catalog(mount);
    bool ok = search_catalog(mount, uuid, found, error);
    uv_mutex_unlock(&mount->lock);
    return ok;
}

bool vela_mounts_locate_uuid(vela_mount *top, vela_uuid uuid, vela_location *found,
                             vela_error *error)
{
    vela_error cause;
    for (vela_mount *mount = top; mount; mount = mount->below) {
        if (locate_uuid_in(mount, uuid, found, &cause)) {
            if (mount == top)
                return true;
            const char *part = found->packed.part;
            vela_path path = found->path;
            bool ok = vela_mounts_locate(top, path.text, found, error);
            found->packed.part = part;
            return ok;
        }
        if (cause.code != VELA_ERROR_NOT_FOUND)
            return vela_fail(error, cause.code, "%s", cause.message);
    }
    return fail_unknown(error);
}

bool vela_mounts_patch_moves(const vela_mount *top, vela_uuid uuid, const char *path)
{
    vela_packed packed = {0};
    for (const vela_mount *mount = top; mount->below; mount = mount->below)
        if (mount->pack && vela_packed_find_uuid(mount->pack, uuid, &packed, NULL))
            return !vela_paths_match(packed.path, path);
    return false;
}

static const vela_catalog_entry *entry_at(const vela_location *location)
{
    const vela_catalog *catalog = &location->mount->catalog;
    const vela_catalog_entry *entry = vela_catalog_find(catalog, location->path.text);
    return entry && strcmp(vela_catalog_text(catalog, entry->path), location->path.text) == 0
               ? entry
               : NULL;
}

/* Whether the UUID that a file would get may be another's, in a way that the catalog has not seen:
 * it is a new copy, or stands where the owner used to. */
static bool is_in_doubt(const vela_location *location, bool has_sidecar, vela_uuid uuid)
{
    const vela_catalog_entry *entry = entry_at(location);
    if (entry && (has_sidecar ? vela_uuid_equal(entry->declared, uuid) : !entry->sidecar))
        return false;
    const vela_catalog_entry *holder = vela_catalog_find_uuid(&location->mount->catalog, uuid);
    vela_location found;
    return has_sidecar ? holder && still_holds(location->mount, holder, &found) : entry || holder;
}

/* A scan knows what a sidecar alone cannot say: that it is a copy, or was left behind. */
static bool ask_catalog(const vela_location *location, bool has_sidecar, vela_sidecar *identity,
                        vela_error *error)
{
    vela_mount *mount = location->mount;
    vela_catalog *catalog = lock_catalog(mount);
    bool ok = !is_in_doubt(location, has_sidecar, identity->uuid) ||
              vela_catalog_scan(catalog, &(vela_catalog_desc){mount->folder}, error);
    const vela_catalog_entry *entry = entry_at(location);
    if (ok && entry && !vela_uuid_is_null(entry->uuid) &&
        (!has_sidecar || vela_uuid_equal(entry->declared, identity->uuid))) {
        const char *settings = vela_catalog_text(catalog, entry->settings);
        identity->uuid = entry->uuid;
        if (!has_sidecar && settings[0])
            vela_text_append_bytes(&identity->settings, settings, vela_settings_size(settings));
    }
    uv_mutex_unlock(&mount->lock);
    ok = ok && (!identity->settings.failed || vela_fail_memory(error));
    if (!ok)
        vela_text_free(&identity->settings);
    return ok;
}

bool vela_location_identify(const vela_allocator *allocator, const vela_location *location,
                            vela_sidecar *identity, vela_error *error)
{
    const char *path = location->path.text;
    vela_uuid derived = vela_path_uuid(path);
    *identity = (vela_sidecar){location->packed.path ? location->packed.uuid : derived,
                               {.allocator = *allocator}};
    const char *settings = location->packed.settings;
    if (settings && settings[0])
        vela_text_append_bytes(&identity->settings, settings, vela_settings_size(settings));
    if (location->packed.path || !strchr(path, '/'))
        return !identity->settings.failed || vela_fail_memory(error);
    vela_error cause;
    bool has_sidecar = read_sidecar(allocator, location, identity, &cause) ||
                       (location->mount && cause.code == VELA_ERROR_NOT_FOUND &&
                        read_respelled_sidecar(allocator, location, identity, &cause));
    /* Outside an asset folder, NAME.meta may well belong to another program. */
    if (!has_sidecar && cause.code != VELA_ERROR_NOT_FOUND &&
        (location->mount || cause.code == VELA_ERROR_MEMORY))
        return vela_fail(error, cause.code, "%s", cause.message);
    if (location->mount)
        return ask_catalog(location, has_sidecar, identity, error);
    /* The same file may be mounted too, and a UUID can name only one of the two. */
    identity->uuid = derived;
    return true;
}
