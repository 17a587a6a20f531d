/* A listing holds while its folder's stamp does. A large folder that changes is watched instead, as
 * a program that writes files and loads each would otherwise pay the square of their number. */
#include "assets/identity/listings.h"

#include "assets/identity/scan/scan.h"
#include "assets/loading/reload/watcher.h"
#include "base/containers/hash.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <uv.h>

enum {
    LARGE_FOLDER = 512, /* Names. To list fewer is quicker than to start a watch and end it. */
    FEW_FOLDERS = 16,
};

typedef struct vela_listing {
    uint64_t identity; /* A path would not do: a watch follows a folder that is moved away. */
    char *path;
    uint64_t stamp;           /* Of the folder, when `sidecars` was last complete; or zero. */
    vela_hash_index sidecars; /* By the hashes of their keys. */
    size_t listed, heard;     /* Names, and the changes since. */
    vela_watcher *watcher;    /* Or NULL. */
} vela_listing;

/* Zero if nothing is there. */
static uint64_t identity_of(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return 0;
    const uint64_t facts[] = {status.st_dev, status.st_ino};
    return vela_hash_bytes(facts, sizeof facts) | 1;
}

static vela_hash_entry entry_for(const char *name)
{
    vela_path key;
    vela_path_key(name, &key);
    uint64_t hash = vela_hash_bytes(key.text, strlen(key.text));
    return (vela_hash_entry){(uint32_t)(hash >> 32), (uint32_t)hash | 1};
}

static bool has(const vela_listing *listing, vela_hash_entry entry)
{
    vela_hash_probe probe = vela_hash_index_probe(&listing->sidecars, entry.hash);
    for (uint32_t value; (value = vela_hash_index_next(&listing->sidecars, &probe));)
        if (value == entry.value)
            return true;
    return false;
}

/* One listing on its way to being up to date. */
typedef struct update {
    const vela_allocator *allocator;
    vela_listing *listing;
    vela_error error;
} update;

static bool note(update *work, const char *name)
{
    if (!vela_name_is_sidecar(name))
        return true;
    vela_hash_entry entry = entry_for(name);
    if (has(work->listing, entry))
        return true;
    if (!vela_hash_index_reserve(work->allocator, &work->listing->sidecars, 1))
        return vela_fail_memory(&work->error);
    vela_hash_index_insert(&work->listing->sidecars, entry.hash, entry.value);
    return true;
}

static bool note_listed(void *user, const char *name, vela_entry entry)
{
    (void)entry;
    update *work = user;
    work->listing->listed++;
    return note(work, name);
}

/* Names that went are noted like those that came. So it gives up once as many have changed as half
 * the folder, which pays for a new listing, and which the deletion of a folder always reaches. */
static bool catch_up(update *work)
{
    vela_listing *listing = work->listing;
    vela_watcher_poll(listing->watcher);
    uint32_t count = vela_watcher_settle(listing->watcher, true);
    listing->heard += count;
    bool ok = !vela_watcher_was_deaf(listing->watcher) && listing->heard < listing->listed / 2;
    for (uint32_t i = 0; ok && i < count; i++)
        ok = note(work, strrchr(vela_watcher_settled(listing->watcher, i).path, '/') + 1);
    return ok;
}

static void stop_watching(vela_listing *listing)
{
    vela_watcher_destroy(listing->watcher);
    listing->watcher = NULL;
}

/* The watch comes first, so that a name that is added meanwhile is not missed. */
static bool list(update *work, const char *folder)
{
    vela_listing *listing = work->listing;
    stop_watching(listing);
    bool is_watched = listing->listed >= LARGE_FOLDER &&
                      (listing->watcher = vela_watcher_create(work->allocator, &work->error)) &&
                      vela_watcher_add_folder(listing->watcher, folder, &work->error);
    vela_hash_index_free(work->allocator, &listing->sidecars);
    listing->listed = listing->heard = 0;
    bool ok = work->error.code != VELA_ERROR_MEMORY &&
              vela_disk_list(folder, note_listed, work, &work->error);
    if (!ok || !is_watched || listing->listed < LARGE_FOLDER)
        stop_watching(listing);
    return ok;
}

static bool bring_up_to_date(update *work, const char *folder)
{
    vela_listing *listing = work->listing;
    uint64_t stamp = vela_stamp(AT_FDCWD, folder, &(uint64_t){0});
    bool ok = (stamp && stamp == listing->stamp) || (listing->watcher && catch_up(work)) ||
              list(work, folder);
    listing->stamp = ok ? stamp : 0;
    return ok;
}

static void free_listing(const vela_allocator *allocator, vela_listing *listing)
{
    stop_watching(listing);
    vela_hash_index_free(allocator, &listing->sidecars);
    vela_free(allocator, listing->path);
}

/* The array and the index must have room. */
static void append(vela_listings *listings, vela_listing listing)
{
    listings->folders.items[listings->folders.count++] = listing;
    vela_hash_index_insert(&listings->index, vela_hash_integer(listing.identity),
                           listings->folders.count);
}

static void drop_those_gone(vela_listings *listings)
{
    uint32_t count = listings->folders.count;
    listings->folders.count = 0;
    vela_hash_index_clear(&listings->index);
    for (uint32_t i = 0; i < count; i++) {
        vela_listing *listing = &listings->folders.items[i];
        if (identity_of(listing->path) == listing->identity)
            append(listings, *listing);
        else
            free_listing(&listings->allocator, listing);
    }
    listings->kept = listings->folders.count;
}

/* NULL if memory is short. */
static vela_listing *find_or_add(vela_listings *listings, const char *folder, uint64_t identity)
{
    const vela_allocator *allocator = &listings->allocator;
    vela_hash_probe probe = vela_hash_index_probe(&listings->index, vela_hash_integer(identity));
    for (uint32_t after; (after = vela_hash_index_next(&listings->index, &probe));)
        if (listings->folders.items[after - 1].identity == identity)
            return &listings->folders.items[after - 1];
    /* Only when their number has doubled, so that each new folder pays for two looks. */
    if (listings->folders.count >= 2 * listings->kept + FEW_FOLDERS)
        drop_those_gone(listings);
    vela_listing listing = {identity};
    if (!vela_array_reserve(allocator, &listings->folders, listings->folders.count + 1) ||
        !vela_hash_index_reserve(allocator, &listings->index, 1) ||
        !(listing.path = vela_copy_string(allocator, folder)))
        return NULL;
    append(listings, listing);
    return &listings->folders.items[listings->folders.count - 1];
}

bool vela_listings_may_have(vela_listings *listings, const char *folder, const char *sidecar,
                            vela_error *error)
{
    uint64_t identity = identity_of(folder);
    if (!identity)
        return vela_disk_fail(UV_ENOENT, error);
    update work = {&listings->allocator, find_or_add(listings, folder, identity)};
    if (work.listing && bring_up_to_date(&work, folder))
        return has(work.listing, entry_for(sidecar)) || vela_disk_fail(UV_ENOENT, error);
    return (work.listing && work.error.code != VELA_ERROR_MEMORY) || vela_fail_memory(error);
}

void vela_listings_free(vela_listings *listings)
{
    for (uint32_t i = 0; i < listings->folders.count; i++)
        free_listing(&listings->allocator, &listings->folders.items[i]);
    vela_array_free(&listings->allocator, &listings->folders);
    vela_hash_index_free(&listings->allocator, &listings->index);
}
