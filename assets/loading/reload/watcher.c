#include "assets/loading/reload/watcher.h"
#include "assets/identity/disk.h"
#include "base/containers/array.h"
#include "base/containers/hash.h"
#include "base/containers/hash_index.h"

#include <uv.h>

/* Longer than the pauses within one save, and shorter than anyone notices. */
#define SETTLE_NANOSECONDS 50000000
/* inotify drops events past 16,384 by default, and libuv does not pass on that it has. */
#define SUSPICIOUS_EVENT_COUNT 8192

typedef struct entry {
    char *name, *alias;
} entry;

typedef struct folder {
    uv_fs_event_t handle;
    bool whole; /* Otherwise only its `entries` are of interest. */
    VELA_ARRAY(entry) entries;
    char path[];
} folder;

typedef VELA_ARRAY(vela_change) changes;

struct vela_watcher {
    vela_allocator allocator;
    uv_loop_t loop;
    VELA_ARRAY(folder *) folders;
    changes pending, taken;
    vela_hash_index folder_index, pending_index; /* By path, to one more than the position. */
    uint32_t events;                             /* In this poll. */
    bool deaf;
};

static uint32_t hash_path(const char *path)
{
    return (uint32_t)vela_hash_bytes(path, strlen(path));
}

vela_watcher *vela_watcher_create(const vela_allocator *allocator, vela_error *error)
{
    vela_watcher *watcher = vela_allocate_zeroed(allocator, 1, sizeof *watcher);
    int status = watcher ? uv_loop_init(&watcher->loop) : UV_ENOMEM;
    if (status < 0) {
        vela_free(allocator, watcher);
        vela_disk_fail(status, error);
        return NULL;
    }
    watcher->allocator = *allocator;
    watcher->loop.data = watcher;
    return watcher;
}

static void free_folder(uv_handle_t *handle)
{
    const vela_allocator *allocator = &((vela_watcher *)handle->loop->data)->allocator;
    folder *closed = handle->data;
    for (uint32_t i = 0; i < closed->entries.count; i++) {
        vela_free(allocator, closed->entries.items[i].name);
        vela_free(allocator, closed->entries.items[i].alias);
    }
    vela_array_free(allocator, &closed->entries);
    vela_free(allocator, closed);
}

static void clear_changes(const vela_allocator *allocator, changes *list)
{
    while (list->count)
        vela_free(allocator, list->items[--list->count].path);
}

void vela_watcher_destroy(vela_watcher *watcher)
{
    if (!watcher)
        return;
    vela_allocator allocator = watcher->allocator;
    for (uint32_t i = 0; i < watcher->folders.count; i++)
        uv_close((uv_handle_t *)&watcher->folders.items[i]->handle, free_folder);
    uv_run(&watcher->loop, UV_RUN_DEFAULT);
    uv_loop_close(&watcher->loop);
    clear_changes(&allocator, &watcher->pending);
    clear_changes(&allocator, &watcher->taken);
    vela_array_free(&allocator, &watcher->pending);
    vela_array_free(&allocator, &watcher->taken);
    vela_array_free(&allocator, &watcher->folders);
    vela_hash_index_free(&allocator, &watcher->folder_index);
    vela_hash_index_free(&allocator, &watcher->pending_index);
    vela_free(&allocator, watcher);
}

void vela_watcher_note(vela_watcher *watcher, const char *path)
{
    const vela_allocator *allocator = &watcher->allocator;
    vela_hash_probe probe = vela_hash_index_probe(&watcher->pending_index, hash_path(path));
    for (uint32_t after; (after = vela_hash_index_next(&watcher->pending_index, &probe));) {
        if (strcmp(watcher->pending.items[after - 1].path, path) == 0) {
            watcher->pending.items[after - 1].heard = uv_hrtime();
            return;
        }
    }
    vela_change change = {vela_copy_string(allocator, path), uv_hrtime()};
    if (change.path && vela_hash_index_reserve(allocator, &watcher->pending_index, 1) &&
        vela_array_reserve(allocator, &watcher->taken, watcher->pending.count + 1) &&
        vela_array_push(allocator, &watcher->pending, change)) {
        vela_hash_index_insert(&watcher->pending_index, hash_path(path), watcher->pending.count);
        return;
    }
    vela_free(allocator, change.path);
    watcher->deaf = true;
}

static void hear(uv_fs_event_t *handle, const char *name, int events, int status)
{
    vela_watcher *watcher = handle->loop->data;
    const folder *place = handle->data;
    watcher->deaf |= status < 0 || ++watcher->events == SUSPICIOUS_EVENT_COUNT;
    /* Both at once is how libuv reports that a folder's times or permissions have changed. */
    if (status < 0 || !name || events == (UV_RENAME | UV_CHANGE))
        return;
    for (uint32_t i = 0; i < place->entries.count; i++)
        if (strcmp(place->entries.items[i].name, name) == 0)
            vela_watcher_note(watcher, place->entries.items[i].alias);
    vela_path path;
    if (place->whole && vela_path_format(&path, NULL, "%s/%s", place->path, name))
        vela_watcher_note(watcher, path.text);
}

static folder *find_folder(const vela_watcher *watcher, const char *path)
{
    vela_hash_probe probe = vela_hash_index_probe(&watcher->folder_index, hash_path(path));
    for (uint32_t after; (after = vela_hash_index_next(&watcher->folder_index, &probe));)
        if (strcmp(watcher->folders.items[after - 1]->path, path) == 0)
            return watcher->folders.items[after - 1];
    return NULL;
}

static void fail_to_watch(const char *path, int status, vela_error *error)
{
    if (status == UV_ENOSPC || status == UV_EMFILE)
        vela_error_set(error, VELA_ERROR_LIMIT,
                       "the system is out of inotify %s; raise fs.inotify.%s",
                       status == UV_ENOSPC ? "watches" : "instances",
                       status == UV_ENOSPC ? "max_user_watches" : "max_user_instances");
    else
        vela_disk_fail(status, error);
    vela_error_prefix(error, "cannot watch %s", path);
}

/* The root of the file system is "". */
static folder *open_folder(vela_watcher *watcher, const char *path, vela_error *error)
{
    const vela_allocator *allocator = &watcher->allocator;
    folder *place = find_folder(watcher, path);
    if (place)
        return place;
    size_t size = strlen(path) + 1;
    if (!vela_hash_index_reserve(allocator, &watcher->folder_index, 1) ||
        !vela_array_reserve(allocator, &watcher->folders, watcher->folders.count + 1) ||
        !(place = vela_allocate_zeroed(allocator, 1, sizeof *place + size))) {
        vela_fail_memory(error);
        return NULL;
    }
    memcpy(place->path, path, size);
    uv_fs_event_init(&watcher->loop, &place->handle);
    place->handle.data = place;
    int status = uv_fs_event_start(&place->handle, hear, path[0] ? path : "/", 0);
    if (status < 0) {
        uv_close((uv_handle_t *)&place->handle, free_folder);
        fail_to_watch(path, status, error);
        return NULL;
    }
    watcher->folders.items[watcher->folders.count++] = place;
    vela_hash_index_insert(&watcher->folder_index, hash_path(path), watcher->folders.count);
    return place;
}

bool vela_watcher_add_folder(vela_watcher *watcher, const char *path, vela_error *error)
{
    folder *place = open_folder(watcher, path, error);
    if (place)
        place->whole = true;
    return place;
}

bool vela_watcher_add_entry(vela_watcher *watcher, const char *path, const char *alias,
                            vela_error *error)
{
    const vela_allocator *allocator = &watcher->allocator;
    const char *slash = strrchr(path, '/');
    if (!slash)
        return true;
    vela_path above;
    vela_path_format(&above, NULL, "%.*s", (int)(slash - path), path);
    folder *place = open_folder(watcher, above.text, error);
    if (!place)
        return false;
    if (place->whole && strcmp(path, alias) == 0)
        return true; /* It is heard of anyway, and an entry would outlast it. */
    for (uint32_t i = 0; i < place->entries.count; i++)
        if (strcmp(place->entries.items[i].alias, alias) == 0 &&
            strcmp(place->entries.items[i].name, slash + 1) == 0)
            return true;
    entry added = {vela_copy_string(allocator, slash + 1), vela_copy_string(allocator, alias)};
    if (added.name && added.alias && vela_array_push(allocator, &place->entries, added))
        return true;
    vela_free(allocator, added.name);
    vela_free(allocator, added.alias);
    return vela_fail_memory(error);
}

typedef struct descent {
    vela_watcher *watcher;
    VELA_ARRAY(const folder *) waiting;
    const folder *listed;
    vela_error error;
} descent;

static bool is_fatal(const vela_error *error)
{
    return error->code == VELA_ERROR_LIMIT || error->code == VELA_ERROR_MEMORY;
}

static bool enter(descent *walk, const char *path)
{
    if (!vela_watcher_add_folder(walk->watcher, path, &walk->error))
        return !is_fatal(&walk->error);
    return vela_array_push(&walk->watcher->allocator, &walk->waiting,
                           find_folder(walk->watcher, path)) ||
           vela_fail_memory(&walk->error);
}

static bool enter_listed(void *user, const char *name, vela_entry kind)
{
    descent *walk = user;
    vela_path path;
    struct stat status;
    if (kind == VELA_ENTRY_FILE || vela_name_is_ignored(name) ||
        !vela_path_format(&path, NULL, "%s/%s", walk->listed->path, name) ||
        lstat(path.text, &status) != 0 || !S_ISDIR(status.st_mode))
        return true;
    return enter(walk, path.text);
}

/* Each folder is watched before it is listed, so that one made meanwhile is not missed. */
bool vela_watcher_add_tree(vela_watcher *watcher, const char *path, vela_error *error)
{
    descent walk = {watcher};
    enter(&walk, path);
    while (walk.waiting.count && !is_fatal(&walk.error)) {
        walk.listed = walk.waiting.items[--walk.waiting.count];
        vela_disk_list(walk.listed->path, enter_listed, &walk, NULL);
    }
    vela_array_free(&watcher->allocator, &walk.waiting);
    return !is_fatal(&walk.error) || vela_fail(error, walk.error.code, "%s", walk.error.message);
}

void vela_watcher_forget(vela_watcher *watcher, const char *path)
{
    if (!find_folder(watcher, path))
        return;
    size_t length = strlen(path);
    uint32_t kept = 0;
    vela_hash_index_clear(&watcher->folder_index);
    for (uint32_t i = 0; i < watcher->folders.count; i++) {
        folder *place = watcher->folders.items[i];
        if (strncmp(place->path, path, length) == 0 &&
            (!place->path[length] || place->path[length] == '/')) {
            uv_close((uv_handle_t *)&place->handle, free_folder);
        } else {
            watcher->folders.items[kept++] = place;
            vela_hash_index_insert(&watcher->folder_index, hash_path(place->path), kept);
        }
    }
    watcher->folders.count = kept;
}

void vela_watcher_poll(vela_watcher *watcher)
{
    watcher->events = 0;
    uv_run(&watcher->loop, UV_RUN_NOWAIT);
}

bool vela_watcher_was_deaf(vela_watcher *watcher)
{
    bool deaf = watcher->deaf;
    watcher->deaf = false;
    return deaf;
}

uint32_t vela_watcher_settle(vela_watcher *watcher, bool hurry)
{
    changes *pending = &watcher->pending, *taken = &watcher->taken;
    clear_changes(&watcher->allocator, taken);
    uint64_t now = pending->count ? uv_hrtime() : 0;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < pending->count; i++) {
        if (hurry || now - pending->items[i].heard >= SETTLE_NANOSECONDS)
            taken->items[taken->count++] = pending->items[i];
        else
            pending->items[kept++] = pending->items[i];
    }
    pending->count = kept;
    if (taken->count) {
        vela_hash_index_clear(&watcher->pending_index);
        for (uint32_t i = 0; i < kept; i++)
            vela_hash_index_insert(&watcher->pending_index, hash_path(pending->items[i].path),
                                   i + 1);
    }
    return taken->count;
}

vela_change vela_watcher_settled(const vela_watcher *watcher, uint32_t position)
{
    return watcher->taken.items[position];
}
