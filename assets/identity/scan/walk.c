/* Listing the folders, and pairing each name with its sidecar. */
#include "assets/identity/scan/scan.h"
#include "base/containers/arena.h"

#include <fcntl.h>
#include <stdlib.h>

enum {
    MOST_ENTRIES = 1 << 23,
    MOST_DEPTH = 128,
};

typedef struct listed {
    const char *name;
    const char *stem, *key; /* For a sidecar, the name and key of its asset. */
    const struct listed *sidecar;
    vela_entry entry;
    bool paired; /* Of a sidecar. */
} listed;

typedef struct walk {
    vela_scan *scan;
    vela_arena names;
    VELA_ARRAY(listed) items;
    bool out_of_memory;
} walk;

static bool is_sidecar(const listed *item)
{
    return item->stem != item->name;
}

static bool add_listed(void *user, const char *name, vela_entry entry)
{
    walk *in = user;
    size_t length = strlen(name);
    listed item = {vela_arena_copy_text(&in->names, name, length), .entry = entry};
    item.stem = entry != VELA_ENTRY_FOLDER && vela_name_is_sidecar(name)
                    ? vela_arena_copy_text(&in->names, name, length - strlen(VELA_SIDECAR_SUFFIX))
                    : item.name;
    if (item.stem && vela_name_is_ignored(item.stem))
        return true;
    vela_path key;
    if (item.name && item.stem && vela_path_key(item.stem, &key))
        item.key = vela_arena_copy_text(&in->names, key.text, strlen(key.text));
    in->out_of_memory = !item.key || !vela_array_push(&in->names.allocator, &in->items, item);
    return !in->out_of_memory;
}

/* An asset comes just before its own sidecar, and ".meta" before ".META". */
static int compare_listed(const void *left, const void *right)
{
    const listed *a = left, *b = right;
    int order = strcmp(a->key, b->key);
    order = order ? order : strcmp(a->stem, b->stem);
    order = order ? order : is_sidecar(a) - is_sidecar(b);
    return order ? order : strcmp(b->name, a->name);
}

/* Pairs names that have one key: by their spelling, and then the last two if just two are left. */
static void pair(listed *first, const listed *end)
{
    listed *lone[2] = {0};
    int lone_count[2] = {0};
    for (listed *item = first; item < end; item++) {
        if (!is_sidecar(item) && item + 1 < end && strcmp(item->stem, item[1].stem) == 0) {
            item->sidecar = item + 1;
            (++item)->paired = true;
        } else {
            lone[is_sidecar(item)] = item;
            lone_count[is_sidecar(item)]++;
        }
    }
    if (lone_count[0] == 1 && lone_count[1] == 1) {
        lone[0]->sidecar = lone[1];
        lone[1]->paired = true;
    }
}

static uint32_t add_text(vela_scan *scan, const char *text)
{
    return vela_catalog_add_text(&scan->now.text, text, strlen(text));
}

static uint32_t add_fault(vela_scan *scan, const char *path, vela_error *cause)
{
    vela_error_prefix(cause, "%s", vela_path_shown(path));
    return add_text(scan, cause->message);
}

/* A link to a file of the folder is an asset. One to a folder would show its assets twice. */
static vela_entry classify(const char *folder, const char *path, vela_error *error)
{
    vela_path system, target;
    if (!vela_path_format(&system, error, "%s%s", folder, path))
        return VELA_ENTRY_NONE;
    vela_entry entry = vela_disk_follow(folder, system.text, &target, error);
    if (entry != VELA_ENTRY_FOLDER || strcmp(target.text, path) == 0)
        return entry;
    vela_error_set(error, VELA_ERROR_UNSUPPORTED, "it is a symbolic link to the folder %s",
                   vela_path_shown(target.text));
    return VELA_ENTRY_NONE;
}

static bool push_entry(vela_scan *scan, vela_catalog_entry entry, const vela_catalog_entry *old)
{
    const vela_allocator *allocator = &scan->now.text.allocator;
    uint32_t old_number = old ? (uint32_t)(old - scan->before->entries.items) + 1 : 0;
    if (scan->now.entries.count == MOST_ENTRIES)
        return vela_fail(scan->error, VELA_ERROR_LIMIT, "%s has more than %d files and folders",
                         scan->desc->folder, MOST_ENTRIES);
    return (!scan->now.text.failed && vela_array_push(allocator, &scan->olds, old_number) &&
            vela_array_push(allocator, &scan->now.entries, entry)) ||
           vela_fail_memory(scan->error);
}

static bool add_entry(vela_scan *scan, uint32_t parent, const vela_path *folder, const listed *item)
{
    vela_path path;
    vela_error cause;
    size_t start = strlen(folder->text) + 1;
    memcpy(path.text, folder->text, start);
    bool fits = vela_path_append(&path, item->stem, strlen(item->stem), &cause);
    vela_catalog_entry entry = {.parent = parent, .path = add_text(scan, path.text)};
    entry.name = fits ? entry.path + (uint32_t)start : add_text(scan, item->stem);
    entry.key = strcmp(item->key, item->stem) == 0 ? entry.name : add_text(scan, item->key);
    if (is_sidecar(item) && fits) {
        entry.standing = VELA_STANDING_ORPHAN;
        entry.sidecar = add_text(scan, item->name);
    } else if (fits &&
               (entry.kind =
                    item->entry ? item->entry : classify(scan->desc->folder, path.text, &cause))) {
        entry.standing = item->sidecar ? VELA_STANDING_SETTLED : VELA_STANDING_NEW;
        entry.sidecar = item->sidecar ? add_text(scan, item->sidecar->name) : 0;
    } else {
        entry.standing = VELA_STANDING_SKIPPED;
        entry.fault = add_fault(scan, path.text, &cause);
    }
    const vela_catalog_entry *old = vela_scan_old(scan, parent);
    return push_entry(scan, entry, old ? vela_catalog_child(scan->before, old, item->stem) : NULL);
}

static void mark_twins(vela_catalog *catalog, uint32_t first)
{
    vela_catalog_entry *entries = catalog->entries.items;
    for (uint32_t i = first, previous = 0; i < catalog->entries.count; i++) {
        if (entries[i].kind && previous) {
            entries[i].twin = previous;
            entries[previous].twin = entries[previous].twin ? entries[previous].twin : i;
        }
        previous = entries[i].kind ? i : previous;
    }
}

static bool add_children(walk *in, uint32_t parent, const vela_path *folder)
{
    vela_scan *scan = in->scan;
    listed *items = in->items.items;
    if (in->items.count)
        qsort(items, in->items.count, sizeof *items, compare_listed);
    for (uint32_t first = 0, end = 0; first < in->items.count; first = end) {
        while (end < in->items.count && strcmp(items[end].key, items[first].key) == 0)
            end++;
        pair(items + first, items + end);
        uint32_t first_entry = scan->now.entries.count;
        for (uint32_t i = first; i < end; i++)
            if (!items[i].paired && !add_entry(scan, parent, folder, &items[i]))
                return false;
        mark_twins(&scan->now, first_entry);
    }
    return true;
}

static bool check_depth(const char *path, vela_error *error)
{
    int depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth <= MOST_DEPTH ||
           vela_fail(error, VELA_ERROR_LIMIT, "folders nest more than %d deep", MOST_DEPTH);
}

static bool list_folder(walk *in, uint32_t index)
{
    vela_scan *scan = in->scan;
    vela_catalog_entry *entry = &scan->now.entries.items[index];
    vela_path path, system;
    vela_error cause;
    vela_path_format(&path, NULL, "%s", vela_catalog_text(&scan->now, entry->path));
    vela_arena_reset(&in->names);
    in->items.count = 0;
    bool ok = check_depth(path.text, &cause) &&
              vela_path_format(&system, &cause, "%s%s", scan->desc->folder, path.text);
    if (ok) /* Before the listing, so that a name that comes during it shows next time. */
        entry->stamp = vela_stamp(AT_FDCWD, system.text, &(uint64_t){0});
    ok = ok && vela_disk_list(system.text, add_listed, in, &cause);
    if (in->out_of_memory)
        return vela_fail_memory(scan->error);
    if (!ok && index == 0)
        return vela_fail(scan->error, cause.code, "%s: %s", scan->desc->folder, cause.message);
    if (!ok) {
        entry->fault = add_fault(scan, path.text, &cause);
        entry->stamp = 0;
        return true;
    }
    uint32_t first = entry->first_child = scan->now.entries.count;
    ok = add_children(in, index, &path);
    scan->now.entries.items[index].child_count = scan->now.entries.count - first;
    return ok;
}

bool vela_scan_walk(vela_scan *scan)
{
    walk in = {scan, {.allocator = scan->now.text.allocator}};
    add_text(scan, "");
    vela_catalog_entry root = {.declared = vela_path_uuid(""), .kind = VELA_ENTRY_FOLDER};
    bool ok = push_entry(scan, root, scan->before->entries.items);
    for (uint32_t i = 0; ok && i < scan->now.entries.count; i++)
        ok = scan->now.entries.items[i].kind != VELA_ENTRY_FOLDER || list_folder(&in, i);
    vela_array_free(&scan->now.text.allocator, &in.items);
    vela_arena_free(&in.names);
    return ok && (!scan->now.text.failed || vela_fail_memory(scan->error));
}
