/* All that a scan writes beside the sources. Each change is one rename, so none is half made. */
#include "assets/identity/scan/scan.h"
#include "assets/identity/sidecar.h"

#include <limits.h>
#include <unistd.h>

enum {
    BATCH = 4096, /* Entries between reports of progress. */
    GRAIN = 256,
};

typedef struct settling {
    const vela_catalog *catalog;
    const vela_catalog_desc *desc;
    const vela_catalog_entry *entry;
    const char *path;
    vela_path sidecar; /* The system's path of where the entry's belongs. */
    vela_error error;
    bool created; /* Its new sidecar has been written already. */
} settling;

static const char *path_of(const settling *work, uint32_t index)
{
    return vela_catalog_text(work->catalog, work->catalog->entries.items[index].path);
}

static bool write_sidecar(settling *work, const char *model, vela_uuid had, vela_uuid uuid)
{
    vela_text text = {.allocator = work->catalog->text.allocator};
    bool ok =
        vela_sidecar_compose(&text, model, had, uuid, &work->error) &&
        vela_disk_write(model ? model : work->sidecar.text, &(vela_bytes){text.bytes, text.length},
                        1, model ? VELA_WRITE_REPLACE : VELA_WRITE_NEW, &work->error);
    vela_text_free(&text);
    return ok;
}

static bool find_sidecar(settling *work, const vela_catalog_entry *entry, vela_path *path)
{
    return vela_catalog_sidecar_path(work->catalog, entry, work->desc->folder, path, &work->error);
}

static bool create(settling *work)
{
    if (strlen(strrchr(work->sidecar.text, '/') + 1) > NAME_MAX)
        return vela_fail(&work->error, VELA_ERROR_LIMIT, "the name is too long to have a sidecar");
    if (!work->created && !write_sidecar(work, NULL, (vela_uuid){0}, work->entry->uuid))
        return false;
    vela_scan_report(&work->desc->scan, VELA_FINDING_CREATED, work->path, "%s is new, with UUID %s",
                     work->path, vela_uuid_format(work->entry->uuid).digits);
    return true;
}

static bool bring_along(settling *work, const vela_catalog_entry *holder)
{
    vela_path from;
    if (!find_sidecar(work, holder, &from) ||
        !vela_disk_rename(from.text, work->sidecar.text, &work->error))
        return false;
    vela_scan_report(&work->desc->scan, VELA_FINDING_FOLLOWED, work->path,
                     "moved %s after its file, %s, which keeps its UUID, %s",
                     from.text + strlen(work->desc->folder), work->path,
                     vela_uuid_format(holder->declared).digits);
    return true;
}

static bool renumber(settling *work)
{
    const vela_catalog_entry *entry = work->entry;
    vela_path own;
    if (!find_sidecar(work, entry, &own) ||
        !write_sidecar(work, own.text, entry->declared, entry->uuid))
        return false;
    vela_scan_report(&work->desc->scan, VELA_FINDING_RENUMBERED, work->path,
                     "%s is a copy of %s, which keeps the UUID %s; the copy now has %s", work->path,
                     path_of(work, entry->other), vela_uuid_format(entry->declared).digits,
                     vela_uuid_format(entry->uuid).digits);
    return true;
}

static bool remove_leftover(settling *work)
{
    vela_path own;
    if (!find_sidecar(work, work->entry, &own) ||
        (unlink(own.text) != 0 && !vela_disk_fail_errno(&work->error)))
        return false;
    vela_scan_report(&work->desc->scan, VELA_FINDING_FOLLOWED, work->path,
                     "removed %s.meta, which a move left behind; %s keeps its UUID, %s", work->path,
                     path_of(work, work->entry->other),
                     vela_uuid_format(work->entry->declared).digits);
    return true;
}

/* Any fault but the lack of a guid is the user's to mend, and is reported afterwards. */
static bool add_guid(settling *work)
{
    const vela_catalog_entry *entry = work->entry;
    vela_uuid uuid = vela_catalog_find_uuid(work->catalog, entry->declared) == entry
                         ? entry->declared
                         : vela_catalog_spare_uuid(work->catalog, NULL, work->path);
    vela_path own;
    if (!find_sidecar(work, entry, &own) || !write_sidecar(work, own.text, (vela_uuid){0}, uuid))
        return work->error.code != VELA_ERROR_IO;
    vela_scan_report(&work->desc->scan, VELA_FINDING_RENUMBERED, work->path,
                     "%s.meta had no guid, and now has %s", work->path,
                     vela_uuid_format(uuid).digits);
    return true;
}

static bool respell(settling *work)
{
    return bring_along(work, work->entry);
}

static bool follow(settling *work)
{
    return bring_along(work, &work->catalog->entries.items[work->entry->other]);
}

static bool is_misspelled(const vela_catalog *catalog, const vela_catalog_entry *entry)
{
    const char *name = vela_catalog_text(catalog, entry->name);
    const char *sidecar = vela_catalog_text(catalog, entry->sidecar);
    size_t length = strlen(name);
    return strncmp(sidecar, name, length) != 0 ||
           strcmp(sidecar + length, VELA_SIDECAR_SUFFIX) != 0;
}

typedef bool remedy(settling *work);

static remedy *choose_remedy(const settling *work)
{
    switch (work->entry->standing) {
    case VELA_STANDING_SETTLED:
        return is_misspelled(work->catalog, work->entry) ? respell : NULL;
    case VELA_STANDING_NEW:
        return create;
    case VELA_STANDING_MOVED:
        return follow;
    case VELA_STANDING_COPY:
        return renumber;
    case VELA_STANDING_LEFTOVER:
        return remove_leftover;
    case VELA_STANDING_DAMAGED:
        return work->desc->scan.mode == VELA_SCAN_REPAIR ? add_guid : NULL;
    default:
        return NULL;
    }
}

static bool turn_to(settling *work, uint32_t index)
{
    work->entry = &work->catalog->entries.items[index];
    work->path = path_of(work, index);
    return vela_path_format(&work->sidecar, &work->error, "%s%s" VELA_SIDECAR_SUFFIX,
                            work->desc->folder, work->path);
}

typedef struct batch {
    const vela_catalog *catalog;
    const vela_catalog_desc *desc;
    uint32_t start, count;
    bool created[BATCH];
    bool changed;
    uint32_t refusing; /* A read-only folder is named once, not for each file. */
} batch;

/* New sidecars are most of a first scan, and depend on nothing, so the pool writes them ahead.
 * They are reported in order afterwards, when one that failed is tried again for its cause. */
static void create_range(void *user, uint32_t first, uint32_t end)
{
    batch *in = user;
    settling work = {in->catalog, in->desc};
    for (uint32_t i = first; i < end; i++)
        in->created[i] = in->catalog->entries.items[in->start + i].standing == VELA_STANDING_NEW &&
                         turn_to(&work, in->start + i) &&
                         write_sidecar(&work, NULL, (vela_uuid){0}, work.entry->uuid);
}

static void settle_batch(batch *in)
{
    settling work = {in->catalog, in->desc};
    for (uint32_t i = 0; i < in->count; i++) {
        work.entry = &in->catalog->entries.items[in->start + i];
        work.created = in->created[i];
        remedy *apply = choose_remedy(&work);
        if (!apply)
            continue;
        /* A sidecar that has come or changed meanwhile wins, and the next look finds it. */
        if ((turn_to(&work, in->start + i) && apply(&work)) ||
            work.error.code == VELA_ERROR_EXISTS || work.error.code == VELA_ERROR_NOT_FOUND) {
            in->changed = true;
        } else if (work.error.code != VELA_ERROR_IO || in->refusing != work.entry->parent) {
            in->refusing = work.error.code == VELA_ERROR_IO ? work.entry->parent : in->refusing;
            vela_scan_report(&in->desc->scan, VELA_FINDING_UNWRITABLE, work.path,
                             "cannot write %s.meta: %s", work.path, work.error.message);
        }
    }
}

bool vela_scan_settle(const vela_catalog *catalog, const vela_catalog_desc *desc)
{
    batch in = {catalog, desc, .refusing = UINT32_MAX};
    for (in.start = 1; in.start < catalog->entries.count; in.start += in.count) {
        if (!vela_scan_may_go_on(&desc->scan, NULL))
            return true; /* So that the look which follows fails. */
        if (desc->scan.progress && in.changed)
            desc->scan.progress(desc->scan.progress_user, in.start, catalog->entries.count);
        in.count = VELA_MIN(catalog->entries.count - in.start, BATCH);
        vela_parallel_for(desc->jobs, in.count, GRAIN, create_range, &in);
        settle_batch(&in);
    }
    return in.changed;
}
