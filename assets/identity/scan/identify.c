/* Deciding who has which UUID, from the sidecars and from what the last scan saw. It changes no
 * file, so a scan that only reads comes to the same answers as one that writes. */
#include "assets/identity/scan/scan.h"
#include "assets/identity/sidecar.h"
#include "base/containers/hash.h"

#include <stdlib.h>
#include <sys/stat.h>

static uint32_t holder_of(const vela_catalog *catalog, vela_uuid uuid)
{
    const vela_catalog_entry *holder = vela_catalog_find_uuid(catalog, uuid);
    return holder ? (uint32_t)(holder - catalog->entries.items) : UINT32_MAX;
}

static void give(vela_catalog *catalog, uint32_t index, vela_uuid uuid)
{
    catalog->entries.items[index].uuid = uuid;
    vela_catalog_enter_uuid(catalog, index);
}

static bool sidecar_path(const vela_scan *scan, uint32_t index, vela_path *path)
{
    return vela_catalog_sidecar_path(&scan->now, &scan->now.entries.items[index],
                                     scan->desc->folder, path, NULL);
}

static bool is_kept(const vela_scan *scan, uint32_t index)
{
    const vela_catalog *now = &scan->now;
    const char *keep = scan->desc->scan.keep;
    const vela_catalog_entry *kept = keep ? vela_catalog_find(now, keep) : NULL;
    while (index && &now->entries.items[index] != kept)
        index = now->entries.items[index].parent;
    return index != 0;
}

static double sidecar_age(const vela_scan *scan, uint32_t index, bool of_inode)
{
    vela_path path;
    struct stat status;
    if (!sidecar_path(scan, index, &path) || stat(path.text, &status) != 0)
        return 0;
    struct timespec time = of_inode ? status.st_ctim : status.st_mtim;
    return -((double)time.tv_sec + (double)time.tv_nsec * 1e-9);
}

static bool has_better_claim(const vela_scan *scan, uint32_t index, uint32_t rival)
{
    if (is_kept(scan, index) != is_kept(scan, rival))
        return is_kept(scan, index);
    /* A copy that kept its dates has a younger inode. */
    bool of_inode = sidecar_age(scan, index, false) == sidecar_age(scan, rival, false);
    return sidecar_age(scan, index, of_inode) > sidecar_age(scan, rival, of_inode);
}

/* The first of those that clash has in `other` the one with the best claim so far. */
static void repair_clashes(vela_scan *scan)
{
    vela_catalog *now = &scan->now;
    vela_catalog_entry *entries = now->entries.items;
    for (uint32_t i = 0; i < now->entries.count; i++) {
        if (entries[i].standing != VELA_STANDING_CLASH)
            continue;
        vela_catalog_entry *first = &entries[holder_of(now, entries[i].declared)];
        if (first == &entries[i] || has_better_claim(scan, i, first->other))
            first->other = i;
    }
    for (uint32_t i = 0; i < now->entries.count; i++) {
        if (entries[i].standing != VELA_STANDING_CLASH)
            continue;
        uint32_t holder = holder_of(now, entries[i].declared);
        if (vela_uuid_is_null(entries[holder].uuid)) {
            holder = entries[holder].other;
            entries[holder].standing = VELA_STANDING_SETTLED;
            give(now, holder, entries[i].declared);
        }
        entries[i].standing = holder == i ? VELA_STANDING_SETTLED : VELA_STANDING_COPY;
        entries[i].other = holder;
    }
}

static bool had_its_uuid(const vela_scan *scan, uint32_t index)
{
    const vela_catalog_entry *old = vela_scan_old(scan, index);
    return !index || (old && vela_uuid_equal(old->uuid, scan->now.entries.items[index].declared));
}

/* Whoever had a UUID at the last scan is the original, and any other who has it now is a copy. */
static void honour_sidecars(vela_scan *scan)
{
    vela_catalog *now = &scan->now;
    vela_catalog_entry *entries = now->entries.items;
    for (int proven = 1; proven >= 0; proven--) {
        for (uint32_t i = 0; i < now->entries.count; i++) {
            if (entries[i].standing != VELA_STANDING_SETTLED || had_its_uuid(scan, i) != proven)
                continue;
            uint32_t holder = holder_of(now, entries[i].declared);
            if (holder == UINT32_MAX) {
                give(now, i, entries[i].declared);
                continue;
            }
            entries[i].other = holder;
            entries[i].standing =
                had_its_uuid(scan, holder) ? VELA_STANDING_COPY : VELA_STANDING_CLASH;
            if (entries[i].standing == VELA_STANDING_CLASH) {
                entries[holder].standing = VELA_STANDING_CLASH;
                entries[holder].other = i;
                entries[holder].uuid = (vela_uuid){0};
            }
        }
    }
    if (scan->desc->scan.mode == VELA_SCAN_REPAIR)
        repair_clashes(scan);
}

/* The UUIDs of damaged and orphaned sidecars stay taken. */
static void reserve_unowned(vela_scan *scan)
{
    vela_catalog *now = &scan->now;
    for (uint32_t i = 0; i < now->entries.count; i++) {
        vela_catalog_entry *entry = &now->entries.items[i];
        if (entry->standing != VELA_STANDING_DAMAGED && entry->standing != VELA_STANDING_ORPHAN)
            continue;
        vela_path own, other;
        uint32_t holder = holder_of(now, entry->declared);
        if (holder == UINT32_MAX)
            vela_catalog_enter_uuid(now, i);
        else if (!entry->kind && now->entries.items[entry->other = holder].kind &&
                 sidecar_path(scan, i, &own) && sidecar_path(scan, holder, &other) &&
                 vela_disk_same_file(own.text, other.text))
            entry->standing = VELA_STANDING_LEFTOVER;
    }
}

static void add_to(vela_uuid *sum, vela_uuid item)
{
    sum->high += item.high;
    sum->low += item.low;
}

typedef struct stray {
    vela_uuid content;
    uint32_t index, has_file;
} stray;

static int compare_strays(const void *left, const void *right)
{
    const stray *a = left, *b = right;
    int order = memcmp(&a->content, &b->content, sizeof a->content);
    return order ? order : (int)a->has_file - (int)b->has_file;
}

static void reunite(vela_catalog *now, uint32_t orphan_index, uint32_t index)
{
    vela_catalog_entry *orphan = &now->entries.items[orphan_index];
    vela_catalog_entry *entry = &now->entries.items[index];
    orphan->standing = VELA_STANDING_CLAIMED;
    orphan->other = index;
    entry->standing = VELA_STANDING_MOVED;
    entry->other = orphan_index;
    entry->settings = orphan->settings;
    give(now, index, orphan->declared);
}

/* A move is believed only where one orphan, and one asset without a sidecar, have some content. */
static bool follow_moves(vela_scan *scan)
{
    vela_catalog *now = &scan->now;
    vela_catalog_entry *entries = now->entries.items;
    VELA_ARRAY(stray) strays = {0};
    bool ok = true;
    for (uint32_t i = 1; i < now->entries.count; i++)
        add_to(&entries[entries[i].parent].content, entries[i].declared);
    for (uint32_t i = 1; ok && i < now->entries.count; i++) {
        bool has_file = entries[i].standing == VELA_STANDING_NEW;
        bool is_orphan =
            entries[i].standing == VELA_STANDING_ORPHAN && !entries[i].other && !entries[i].fault;
        if ((has_file || is_orphan) && !vela_uuid_is_null(entries[i].content))
            ok = vela_array_push(&now->text.allocator, &strays,
                                 (stray){entries[i].content, i, has_file});
    }
    if (strays.count)
        qsort(strays.items, strays.count, sizeof *strays.items, compare_strays);
    for (uint32_t first = 0, end = 0; first < strays.count; first = end) {
        const stray *run = strays.items + first;
        while (end < strays.count && vela_uuid_equal(strays.items[end].content, run->content))
            end++;
        if (end - first == 2 && !run[0].has_file && run[1].has_file)
            reunite(now, run[0].index, run[1].index);
    }
    vela_array_free(&now->text.allocator, &strays);
    return ok || vela_fail_memory(scan->error);
}

/* What has lost its sidecar gets its UUID back. The rest take what their paths give, so that
 * references made before the scan hold, unless another has had that UUID. */
static void name_newcomers(vela_scan *scan)
{
    vela_catalog *now = &scan->now;
    for (int remembered = 1; remembered >= 0; remembered--) {
        for (uint32_t i = 1; i < now->entries.count; i++) {
            const vela_catalog_entry *entry = &now->entries.items[i], *old = vela_scan_old(scan, i);
            if ((entry->standing != VELA_STANDING_NEW && entry->standing != VELA_STANDING_COPY) ||
                !vela_uuid_is_null(entry->uuid))
                continue;
            if (!remembered)
                give(now, i,
                     vela_catalog_spare_uuid(now, scan->before,
                                             vela_catalog_text(now, entry->path)));
            else if (old && !vela_uuid_is_null(old->uuid) &&
                     !vela_catalog_find_uuid(now, old->uuid))
                give(now, i, old->uuid);
        }
    }
}

static vela_uuid digest(const vela_catalog *now)
{
    vela_uuid sum = {0};
    for (uint32_t i = 1; i < now->entries.count; i++) {
        const vela_catalog_entry *entry = &now->entries.items[i];
        const char *path = vela_catalog_text(now, entry->path);
        /* That of a link to a folder says where it leads. */
        const char *fault = vela_catalog_text(now, entry->fault);
        const vela_uuid facts[] = {
            entry->uuid,
            entry->content,
            vela_hash_bytes_128(path, strlen(path), 0),
            {vela_settings_hash(vela_catalog_text(now, entry->settings)),
             vela_hash_bytes(fault, strlen(fault))},
        };
        if (entry->kind || entry->standing == VELA_STANDING_SKIPPED)
            add_to(&sum, vela_hash_bytes_128(facts, sizeof facts, entry->kind));
    }
    return sum;
}

bool vela_scan_identify(vela_scan *scan)
{
    vela_catalog *now = &scan->now;
    /* A repair may enter an asset twice: under the UUID of the clash, and under its new one. */
    if (!vela_hash_index_reserve(&now->text.allocator, &now->by_uuid, 2 * now->entries.count))
        return vela_fail_memory(scan->error);
    honour_sidecars(scan);
    reserve_unowned(scan);
    if (!follow_moves(scan))
        return false;
    name_newcomers(scan);
    now->digest = now->entries.items[0].content = digest(now);
    return true;
}
