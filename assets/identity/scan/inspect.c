/* Finding which files have changed, and reading those. Each is looked at through its open folder,
 * which libuv has no call for: it spares the system a walk down the whole path. */
#include "assets/identity/scan/scan.h"
#include "assets/identity/sidecar.h"
#include "base/containers/hash.h"

#include <errno.h>
#include <stdatomic.h>
#include <unistd.h>
#include <uv.h>

enum {
    GRAIN = 256,
    LEAST_ENTRIES_TO_TRUST = 2048, /* Fewer are quickly looked at one by one. */
    ENTRIES_BETWEEN_PROGRESS = 4096,
};

static int64_t nanoseconds(struct timespec time)
{
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static uint64_t stamp_of(int folder, const char *name, struct stat *status)
{
    if (fstatat(folder, name, status, 0) != 0) {
        *status = (struct stat){0};
        return (uint64_t)errno;
    }
    /* The time of the last change to the inode shows edits that put the modification time back. */
    const int64_t facts[] = {(int64_t)status->st_ino, status->st_size, status->st_mode,
                             nanoseconds(status->st_mtim), nanoseconds(status->st_ctim)};
    return vela_hash_bytes(facts, sizeof facts) | 1;
}

uint64_t vela_stamp(int folder, const char *name, uint64_t *size)
{
    struct timespec now;
    struct stat status;
    clock_gettime(CLOCK_REALTIME, &now);
    uint64_t stamp = stamp_of(folder, name, &status);
    *size = (uint64_t)status.st_size;
    /* Files are dated by a clock that ticks at least every 10 ms, or on FAT every 2 s. */
    int64_t tick = status.st_ctim.tv_nsec ? 20000000 : 2000000000;
    return nanoseconds(status.st_ctim) < nanoseconds(now) - tick ? stamp : 0;
}

typedef struct cursor {
    uint32_t index;
    int folder;
} cursor;

static void leave(cursor *at)
{
    if (at->folder >= 0)
        close(at->folder);
}

/* The open folder that holds an entry. Negative if it cannot be opened. */
static int enter(cursor *at, const vela_catalog *catalog, const char *root, uint32_t parent)
{
    if (at->index != parent) {
        vela_path path;
        leave(at);
        vela_path_format(&path, NULL, "%s%s", root,
                         vela_catalog_text(catalog, catalog->entries.items[parent].path));
        *at = (cursor){parent, open(path.text, O_PATH | O_DIRECTORY | O_CLOEXEC)};
    }
    return at->folder;
}

typedef struct comparison {
    const vela_catalog *catalog;
    const vela_catalog_desc *desc;
    atomic_bool differs;
} comparison;

static bool is_unchanged(const comparison *with, int folder, const vela_catalog_entry *entry)
{
    struct stat status;
    const char *name = vela_catalog_text(with->catalog, entry->name);
    bool has_file = entry->kind || entry->standing == VELA_STANDING_SKIPPED;
    if (entry->kind == VELA_ENTRY_FILE && with->desc->hashes && vela_uuid_is_null(entry->content))
        return false;
    return (!has_file || entry->stamp == stamp_of(folder, name[0] ? name : ".", &status)) &&
           (!entry->sidecar ||
            entry->sidecar_stamp ==
                stamp_of(folder, vela_catalog_text(with->catalog, entry->sidecar), &status));
}

static void compare_range(void *user, uint32_t first, uint32_t end)
{
    comparison *with = user;
    cursor at = {UINT32_MAX, -1};
    for (uint32_t i = first; i < end && !with->differs; i++) {
        const vela_catalog_entry *entry = &with->catalog->entries.items[i];
        if (!is_unchanged(with, enter(&at, with->catalog, with->desc->folder, entry->parent),
                          entry))
            with->differs = true;
    }
    leave(&at);
}

/* No folder is listed: one whose stamp holds has the same names in it. */
bool vela_scan_is_current(const vela_catalog *catalog, const vela_catalog_desc *desc)
{
    comparison with = {catalog, desc, catalog->entries.count == 0};
    vela_parallel_for(desc->jobs, catalog->entries.count, GRAIN, compare_range, &with);
    return !with.differs;
}

bool vela_catalog_is_fresh(const vela_catalog *catalog, const char *folder)
{
    if (catalog->entries.count < LEAST_ENTRIES_TO_TRUST || uv_hrtime() > catalog->fresh_until)
        return false;
    for (uint32_t i = 0; i < catalog->entries.count; i++) {
        const vela_catalog_entry *entry = &catalog->entries.items[i];
        vela_path path;
        struct stat status;
        if (entry->kind == VELA_ENTRY_FOLDER &&
            !(vela_path_format(&path, NULL, "%s%s", folder,
                               vela_catalog_text(catalog, entry->path)) &&
              entry->stamp == stamp_of(AT_FDCWD, path.text, &status)))
            return false;
    }
    return true;
}

typedef struct inspection {
    vela_scan *scan;
    uint32_t start;
    bool has_orphans;
    /* What is to follow the catalog's text, which must not move while others read it. */
    uv_mutex_t lock;
    vela_text notes;
} inspection;

static uint32_t add_note(inspection *in, const char *bytes, size_t size)
{
    if (!size)
        return 0;
    uv_mutex_lock(&in->lock);
    uint32_t position = vela_catalog_add_text(&in->notes, bytes, size);
    uv_mutex_unlock(&in->lock);
    return (uint32_t)in->scan->now.text.length + position;
}

static void add_fault(inspection *in, vela_catalog_entry *entry, const vela_error *cause)
{
    if (!entry->fault)
        entry->fault = add_note(in, cause->message, strlen(cause->message));
    uv_mutex_lock(&in->lock);
    in->notes.failed |= cause->code == VELA_ERROR_MEMORY;
    uv_mutex_unlock(&in->lock);
}

static void inspect_sidecar(inspection *in, int folder, vela_catalog_entry *entry,
                            const vela_catalog_entry *old)
{
    const vela_catalog *now = &in->scan->now;
    const char *root = in->scan->desc->folder;
    entry->sidecar_stamp =
        vela_stamp(folder, vela_catalog_text(now, entry->sidecar), &(uint64_t){0});
    if (old)
        entry->declared = old->declared;
    if (old && entry->sidecar_stamp && entry->sidecar_stamp == old->sidecar_stamp && !old->fault) {
        const char *settings = vela_catalog_text(in->scan->before, old->settings);
        entry->settings = add_note(in, settings, vela_settings_size(settings));
        return;
    }
    vela_path path;
    vela_sidecar sidecar;
    vela_error cause;
    if (vela_catalog_sidecar_path(now, entry, root, &path, &cause) &&
        vela_sidecar_read(&now->text.allocator, path.text, path.text + strlen(root), &sidecar,
                          &cause)) {
        entry->declared = sidecar.uuid;
        entry->settings = add_note(in, sidecar.settings.bytes, sidecar.settings.length);
        vela_text_free(&sidecar.settings);
        return;
    }
    add_fault(in, entry, &cause);
    entry->sidecar_stamp = 0;
    if (entry->kind)
        entry->standing = VELA_STANDING_DAMAGED;
}

static void inspect_file(inspection *in, int folder, vela_catalog_entry *entry,
                         const vela_catalog_entry *old)
{
    const vela_catalog *now = &in->scan->now;
    entry->stamp = vela_stamp(folder, vela_catalog_text(now, entry->name), &entry->size);
    if (old && entry->stamp && entry->stamp == old->stamp)
        entry->content = old->content;
    if (!entry->kind || !vela_uuid_is_null(entry->content) ||
        !(in->scan->desc->hashes || (in->has_orphans && !entry->sidecar)))
        return;
    vela_path system;
    vela_error cause;
    const char *path = vela_catalog_text(now, entry->path);
    if (!vela_path_format(&system, &cause, "%s%s", in->scan->desc->folder, path) ||
        !vela_disk_hash(system.text, &entry->content, &cause)) {
        vela_error_prefix(&cause, "%s", path);
        add_fault(in, entry, &cause);
        entry->stamp = 0;
    }
}

static void inspect_range(void *user, uint32_t first, uint32_t end)
{
    inspection *in = user;
    vela_catalog *now = &in->scan->now;
    cursor at = {UINT32_MAX, -1};
    for (uint32_t i = in->start + first; i < in->start + end; i++) {
        if (!vela_scan_may_go_on(&in->scan->desc->scan, NULL))
            break;
        vela_catalog_entry *entry = &now->entries.items[i];
        const vela_catalog_entry *old = vela_scan_old(in->scan, i);
        int folder = enter(&at, now, in->scan->desc->folder, entry->parent);
        if (entry->sidecar)
            inspect_sidecar(in, folder, entry, old);
        if (entry->kind == VELA_ENTRY_FILE || entry->standing == VELA_STANDING_SKIPPED)
            inspect_file(in, folder, entry, old);
        else if (!entry->kind && old && vela_uuid_equal(old->declared, entry->declared))
            entry->content = old->content;
    }
    leave(&at);
}

bool vela_scan_inspect(vela_scan *scan)
{
    vela_catalog *now = &scan->now;
    const vela_scan_desc *desc = &scan->desc->scan;
    inspection in = {scan, .notes.allocator = now->text.allocator};
    if (uv_mutex_init(&in.lock) != 0)
        return vela_fail_memory(scan->error);
    for (uint32_t i = 0; i < now->entries.count; i++)
        in.has_orphans |= now->entries.items[i].standing == VELA_STANDING_ORPHAN;
    while (in.start < now->entries.count) {
        uint32_t count = VELA_MIN(now->entries.count - in.start, ENTRIES_BETWEEN_PROGRESS);
        vela_parallel_for(scan->desc->jobs, count, GRAIN / 8, inspect_range, &in);
        in.start += count;
        if (desc->progress)
            desc->progress(desc->progress_user, in.start, now->entries.count);
    }
    uv_mutex_destroy(&in.lock);
    vela_catalog_add_text(&now->text, in.notes.bytes, in.notes.length);
    bool ok = !in.notes.failed && !now->text.failed;
    vela_text_free(&in.notes);
    return vela_scan_may_go_on(desc, scan->error) && (ok || vela_fail_memory(scan->error));
}
