#include "assets/identity/project/transfer.h"
#include "assets/identity/project/project.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <unistd.h>

/* The system's paths of an asset and its sidecar. */
typedef struct place {
    vela_path asset, sidecar;
} place;

static bool find_place(const char *folder, const char *path, place *at, vela_error *error)
{
    return vela_path_format(&at->asset, error, "%s%s", folder, path) &&
           vela_path_format(&at->sidecar, error, "%s" VELA_SIDECAR_SUFFIX, at->asset.text);
}

static bool copy_file(const char *from, const char *to, vela_error *error)
{
    uv_fs_t request;
    int status = uv_fs_copyfile(NULL, &request, from, to,
                                UV_FS_COPYFILE_EXCL | UV_FS_COPYFILE_FICLONE, NULL);
    uv_fs_req_cleanup(&request);
    return status == 0 || vela_disk_fail(status, error);
}

/* The sidecar gets its second name first. If this is killed, a scan can tell the spare name from an
 * orphan, as both lead to one file. */
static bool put(const char *asset, const char *sidecar, const place *to, bool keep_sidecar,
                vela_error *error)
{
    if (link(sidecar, to->sidecar.text) == 0) {
        bool ok = vela_disk_rename(asset, to->asset.text, error);
        if (!ok || !keep_sidecar)
            unlink(ok ? sidecar : to->sidecar.text);
        return ok;
    }
    if (errno != EPERM && errno != EOPNOTSUPP &&
        !(errno == EEXIST && vela_disk_same_file(sidecar, to->sidecar.text)))
        return vela_disk_fail_errno(error);
    /* Without hard links the sidecar comes second, and a scan brings it along if it has to. */
    if (!vela_disk_rename(asset, to->asset.text, error))
        return false;
    if (keep_sidecar ? copy_file(sidecar, to->sidecar.text, error)
                     : vela_disk_rename(sidecar, to->sidecar.text, error))
        return true;
    vela_disk_rename(to->asset.text, asset, NULL);
    return false;
}

static int remove_one(const char *path, const struct stat *status, int type, struct FTW *where)
{
    (void)status, (void)type, (void)where;
    return remove(path);
}

static bool copy_entry(const vela_transfer *work, const vela_catalog_entry *entry,
                       const char *stage, vela_error *error)
{
    const char *path = vela_catalog_text(&work->mount->catalog, entry->path);
    const char *rest = path + strlen(work->from);
    place from, to;
    if (!vela_catalog_check(&work->mount->catalog, entry, error))
        return false;
    return (find_place(work->mount->folder, path, &from, error) &&
            find_place(stage, rest, &to, error) &&
            (entry->kind == VELA_ENTRY_FILE
                 ? copy_file(from.asset.text, to.asset.text, error)
                 : mkdir(to.asset.text, 0777) == 0 || vela_disk_fail_errno(error)) &&
            (!rest[0] || !entry->sidecar ||
             copy_file(from.sidecar.text, to.sidecar.text, error))) ||
           vela_error_prefix(error, "%s", path);
}

/* The copy is made out of sight, with the UUIDs of the original. The scan that follows replaces
 * them, as it does for any copy. */
static bool copy(const vela_transfer *work, const place *from, const place *to, vela_error *error)
{
    const vela_catalog *catalog = &work->mount->catalog;
    vela_path stage;
    if (!catalog->stored)
        return vela_fail(error, VELA_ERROR_IO, "the index cannot be written");
    if (!vela_path_format(&stage, error, "%s" VELA_STATE_FOLDER "/copy", work->mount->folder))
        return false;
    nftw(stage.text, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    bool ok = true;
    for (uint32_t i = 0; ok && i < catalog->entries.count; i++) {
        const vela_catalog_entry *entry = &catalog->entries.items[i];
        if (entry->kind && vela_path_is_within(vela_catalog_text(catalog, entry->path), work->from))
            ok = copy_entry(work, entry, stage.text, error);
    }
    ok = ok && put(stage.text, from->sidecar.text, to, true, error);
    nftw(stage.text, remove_one, 16, FTW_DEPTH | FTW_PHYS);
    return ok;
}

static bool check_name(const char *name, vela_error *error)
{
    return (!vela_name_is_ignored(name) && !vela_name_is_sidecar(name)) ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "what is called \"%s\" would be no asset", name);
}

/* Respells `to`. `existing` is set to the length of the part of it that is there already. */
static bool choose_target(vela_transfer *work, size_t *existing, vela_error *error)
{
    vela_path names = work->to, *to = &work->to;
    vela_location found;
    to->text[ *existing = 0] = 0;
    for (char *rest = names.text[0] ? names.text + 1 : NULL; rest;) {
        const char *name = strsep(&rest, "/");
        if (!check_name(name, error) || !vela_path_append(to, name, strlen(name), error))
            return false;
        vela_error cause;
        if (!vela_mount_locate(work->mount, to->text, &found, &cause)) {
            if (cause.code != VELA_ERROR_NOT_FOUND)
                return vela_fail(error, cause.code, "%s", cause.message);
        } else if (rest && found.entry == VELA_ENTRY_FOLDER) {
            *to = found.path;
            *existing = strlen(to->text);
        } else if (rest || work->kind != VELA_TRANSFER_MOVE ||
                   strcmp(found.path.text, work->from) != 0 || strcmp(to->text, work->from) == 0) {
            return vela_fail(error, VELA_ERROR_EXISTS, "%s exists", found.path.text);
        }
    }
    if (!to->text[0])
        return vela_fail(error, VELA_ERROR_EXISTS, "/ exists");
    return !vela_path_is_within(to->text, work->from) ||
           vela_fail(error, VELA_ERROR_CYCLE, "a folder cannot go inside itself");
}

static bool choose_trash(vela_transfer *work, size_t *existing, vela_error *error)
{
    vela_path system;
    *existing = strlen(VELA_STATE_FOLDER);
    for (unsigned number = 1;; number++) {
        if (!vela_path_format(&system, error, "%s" VELA_STATE_FOLDER "/trash/%u",
                              work->mount->folder, number))
            return false;
        if (!vela_disk_look(system.text, NULL))
            return vela_path_format(&work->to, error, VELA_STATE_FOLDER "/trash/%u%s", number,
                                    work->from);
    }
}

/* Makes, or takes away again, the folders of a path that lie after its first `start` bytes. */
static bool make_folders(vela_path path, size_t start, vela_error *error)
{
    for (char *slash = path.text + start; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
            return vela_disk_fail_errno(error);
    }
    return true;
}

static void remove_folders(vela_path path, size_t start)
{
    for (char *slash; (slash = strrchr(path.text + start + 1, '/'));) {
        *slash = 0;
        rmdir(path.text);
    }
}

static bool check_source(const vela_transfer *work, vela_error *error)
{
    const vela_catalog *catalog = &work->mount->catalog;
    const vela_catalog_entry *entry = vela_catalog_find(catalog, work->from);
    if (!entry)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no such asset");
    /* Moving one of two names that differ only in case is how to mend them. */
    if (entry->standing == VELA_STANDING_SETTLED)
        return true;
    return vela_catalog_check(catalog, entry, error) &&
           vela_fail(error, VELA_ERROR_IO, "its sidecar cannot be written");
}

static bool transfer(vela_transfer *work, vela_error *error)
{
    const char *folder = work->mount->folder;
    size_t existing = 0;
    place from, to;
    if (!check_source(work, error) ||
        !(work->kind == VELA_TRANSFER_DELETE ? choose_trash : choose_target)(work, &existing,
                                                                             error) ||
        !find_place(folder, work->from, &from, error) ||
        !find_place(folder, work->to.text, &to, error))
        return false;
    if (vela_disk_look(to.sidecar.text, NULL) &&
        !vela_disk_same_file(from.sidecar.text, to.sidecar.text))
        return vela_fail(error, VELA_ERROR_EXISTS, "the sidecar %s.meta is in the way",
                         work->to.text);
    bool ok = make_folders(to.asset, strlen(folder) + existing, error) &&
              (work->kind == VELA_TRANSFER_COPY
                   ? copy(work, &from, &to, error)
                   : put(from.asset.text, from.sidecar.text, &to, false, error));
    if (!ok)
        remove_folders(to.asset, strlen(folder) + existing);
    return ok;
}

bool vela_transfer_run(vela_transfer *work, vela_error *error)
{
    vela_mount *mount = work->mount;
    vela_catalog_desc before = {mount->folder, NULL, true, work->jobs, work->scan}, after = before;
    /* Both scans would find the same warnings and faults. */
    before.scan = vela_scan_desc_of_changes(&work->scan);
    uv_mutex_lock(&mount->lock);
    int lock = vela_disk_lock(mount->folder, true, error);
    bool ok = lock >= 0 && vela_catalog_scan_locked(&mount->catalog, &before, error) &&
              transfer(work, error);
    vela_error cause;
    /* The change is made by now, and whatever this scan leaves undone the next one does. */
    if (ok && !vela_catalog_scan_locked(&mount->catalog, &after, &cause))
        vela_scan_report(&work->scan, VELA_FINDING_UNWRITABLE, "", "cannot update the index: %s",
                         cause.message);
    if (lock >= 0)
        vela_disk_unlock(lock);
    uv_mutex_unlock(&mount->lock);
    return ok;
}
