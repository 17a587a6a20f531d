/* A scan from start to end. */
#include "assets/identity/scan/scan.h"

#include <errno.h>
#include <sys/stat.h>
#include <uv.h>

#define INDEX VELA_STATE_FOLDER "/index"

/* A scan is fresh for many times as long as it took, so lookups spend little time on scans. */
#define FRESH_FACTOR 20
#define LONGEST_FRESH_NANOSECONDS UINT64_C(30000000000)

void vela_catalog_recall(vela_catalog *catalog, const char *folder)
{
    vela_path index;
    catalog->stored = vela_path_format(&index, NULL, "%s" INDEX, folder) &&
                      vela_catalog_load(catalog, index.text);
}

static bool look(vela_catalog *catalog, const vela_catalog_desc *desc, vela_error *error)
{
    vela_scan scan = {desc, catalog, {.text.allocator = catalog->text.allocator}, .error = error};
    bool ok = vela_scan_walk(&scan) && vela_scan_inspect(&scan) && vela_scan_identify(&scan);
    vela_array_free(&catalog->text.allocator, &scan.olds);
    vela_catalog_free(ok ? catalog : &scan.now);
    if (ok)
        *catalog = scan.now;
    return ok;
}

/* A scan that writes starts from the stored index, which another process may have moved on. */
static void recall(vela_catalog *catalog, const vela_catalog_desc *desc)
{
    if (catalog->entries.count && desc->scan.mode == VELA_SCAN_READ)
        return;
    vela_catalog stored = {.text.allocator = catalog->text.allocator};
    if (desc->index && vela_catalog_load(&stored, desc->index)) {
        stored.stored = true;
    } else {
        vela_catalog_recall(&stored, desc->folder);
        stored.stored &= !desc->index;
    }
    if (stored.entries.count) {
        vela_catalog_free(catalog);
        *catalog = stored;
    }
    catalog->stored = stored.stored;
}

/* The folder tells git to pass over all of it, this file included. */
static bool make_state_folder(const char *folder, vela_error *error)
{
    vela_path path;
    if (!vela_path_format(&path, error, "%s" VELA_STATE_FOLDER, folder))
        return false;
    if (mkdir(path.text, 0777) != 0 && errno != EEXIST)
        return vela_disk_fail_errno(error);
    return vela_path_format(&path, error, "%s" VELA_STATE_FOLDER "/.gitignore", folder) &&
           (vela_disk_look(path.text, NULL) ||
            vela_disk_write(path.text, &(vela_bytes){"*\n", 2}, 1, VELA_WRITE_CACHE, error));
}

static void store(vela_catalog *catalog, const vela_catalog_desc *desc)
{
    vela_path own;
    vela_error cause;
    catalog->stored = (desc->index || (make_state_folder(desc->folder, &cause) &&
                                       vela_path_format(&own, &cause, "%s" INDEX, desc->folder))) &&
                      vela_catalog_save(catalog, desc->index ? desc->index : own.text, &cause);
    if (!catalog->stored)
        vela_scan_report(&desc->scan, VELA_FINDING_UNWRITABLE, "", "cannot write %s: %s",
                         desc->index ? desc->index : INDEX, cause.message);
}

bool vela_catalog_scan_locked(vela_catalog *catalog, const vela_catalog_desc *desc,
                              vela_error *error)
{
    vela_scan_mode mode = desc->scan.mode;
    uint64_t start = uv_hrtime();
    recall(catalog, desc);
    if ((mode == VELA_SCAN_REPAIR || !vela_scan_is_current(catalog, desc)) &&
        !look(catalog, desc, error))
        return false;
    /* What the disk then holds is looked at afresh, since others may have written meanwhile. */
    if (mode != VELA_SCAN_READ && vela_scan_settle(catalog, desc) && !look(catalog, desc, error))
        return false;
    if (!catalog->stored && (mode != VELA_SCAN_READ || desc->index))
        store(catalog, desc);
    uint64_t end = uv_hrtime();
    catalog->fresh_until = end + VELA_MIN(FRESH_FACTOR * (end - start), LONGEST_FRESH_NANOSECONDS);
    vela_scan_review(catalog, &desc->scan);
    return true;
}

bool vela_catalog_scan(vela_catalog *catalog, const vela_catalog_desc *desc, vela_error *error)
{
    int lock = vela_disk_lock(desc->folder, desc->scan.mode != VELA_SCAN_READ, error);
    if (lock < 0)
        return false;
    bool ok = vela_catalog_scan_locked(catalog, desc, error);
    vela_disk_unlock(lock);
    return ok;
}
