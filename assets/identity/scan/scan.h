/* The steps of a scan: walk the folder, identify what is there, settle the sidecars, and report. */
#ifndef VELA_ASSETS_IDENTITY_SCAN_SCAN_H
#define VELA_ASSETS_IDENTITY_SCAN_SCAN_H

#include "assets/identity/scan/catalog.h"
#include "assets/identity/write.h"

typedef struct vela_scan {
    const vela_catalog_desc *desc;
    const vela_catalog *before; /* It may be empty. */
    vela_catalog now;
    vela_indices olds; /* For each entry of `now`, one more than that of `before` at its path. */
    vela_error *error;
} vela_scan;

/* The entry that `before` had at the same path, or NULL. */
static inline const vela_catalog_entry *vela_scan_old(const vela_scan *scan, uint32_t index)
{
    uint32_t old = scan->olds.items[index];
    return old ? &scan->before->entries.items[old - 1] : NULL;
}

static inline bool vela_scan_may_go_on(const vela_scan_desc *desc, vela_error *error)
{
    return !desc->is_cancelled || !desc->is_cancelled(desc->progress_user) ||
           vela_fail(error, VELA_ERROR_CANCELLED, "the scan was cancelled");
}

/* Whether a walk would find just what the catalog has. */
bool vela_scan_is_current(const vela_catalog *catalog, const vela_catalog_desc *desc);
/* Makes the entries, with their names and sidecars' names. */
bool vela_scan_walk(vela_scan *scan);
/* Reads the sidecars and files that have changed. */
bool vela_scan_inspect(vela_scan *scan);
/* Gives each entry its standing and its UUID. */
bool vela_scan_identify(vela_scan *scan);
/* Does what the standings call for. Returns whether the folder has changed. */
bool vela_scan_settle(const vela_catalog *catalog, const vela_catalog_desc *desc);
/* Reports what is left to report. */
void vela_scan_review(const vela_catalog *catalog, const vela_scan_desc *desc);
void vela_scan_report(const vela_scan_desc *desc, vela_finding_kind kind, const char *path,
                      const char *format, ...) VELA_PRINTF(4, 5);

/* vela_catalog_scan, for whoever holds the folder's lock. */
bool vela_catalog_scan_locked(vela_catalog *catalog, const vela_catalog_desc *desc,
                              vela_error *error);

/* Changes when the file does; zero if it has changed so lately that it could do so again unseen.
 * What cannot be looked at has one too. `name` is relative to the open `folder`. */
uint64_t vela_stamp(int folder, const char *name, uint64_t *size);

/* The child with this name, or else the only asset with its key; or NULL. */
const vela_catalog_entry *vela_catalog_child(const vela_catalog *catalog,
                                             const vela_catalog_entry *folder, const char *name);
/* The first UUID that follows from the path and is in neither catalog. `before` may be NULL. */
vela_uuid vela_catalog_spare_uuid(const vela_catalog *catalog, const vela_catalog *before,
                                  const char *path);
/* Lets vela_catalog_find_uuid find an entry. `by_uuid` must have room. */
void vela_catalog_enter_uuid(vela_catalog *catalog, uint32_t index);
/* The path of an entry's sidecar, after `folder`. */
bool vela_catalog_sidecar_path(const vela_catalog *catalog, const vela_catalog_entry *entry,
                               const char *folder, vela_path *path, vela_error *error);
/* Appends `size` bytes and a zero to the text. Zero if it cannot, and the text has failed. */
uint32_t vela_catalog_add_text(vela_text *text, const char *bytes, size_t size);

/* Fills an empty catalog from an index file. False if that is missing, damaged or newer. */
bool vela_catalog_load(vela_catalog *catalog, const char *file);
bool vela_catalog_save(const vela_catalog *catalog, const char *file, vela_error *error);

#endif
