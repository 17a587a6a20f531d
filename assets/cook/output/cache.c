#include "assets/cook/output/cache.h"

#include "assets/identity/write.h"
#include "base/containers/array.h"
#include "base/containers/hash.h"

#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define MAGIC "VELACOOK"
#define VERSION 1

typedef struct header {
    char magic[8];
    uint64_t version;
    vela_uuid key, checksum;
} header;

static header header_of(vela_uuid key, const void *bytes, size_t size)
{
    return (header){MAGIC, VERSION, key, vela_hash_bytes_128(bytes, size, 0)};
}

vela_uuid vela_key_extend(vela_uuid key, const void *bytes, size_t size)
{
    const vela_uuid both[] = {key, vela_hash_bytes_128(bytes, size, 0)};
    return vela_hash_bytes_128(both, sizeof both, 0);
}

static bool replace(const char *path, const header *head, const void *bytes, size_t size,
                    vela_error *error)
{
    const vela_bytes pieces[] = {{head, head ? sizeof *head : 0}, {bytes, size}};
    return vela_disk_write(path, pieces, VELA_COUNT_OF(pieces), VELA_WRITE_SHARED, error) ||
           vela_error_prefix(error, "cannot write %s", path);
}

/* Failure shows when the folder is used. Returns whether the last one is new. */
static bool make_folders(vela_path *path)
{
    for (char *slash = path->text; *slash && (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        mkdir(path->text, 0777);
    }
    return mkdir(path->text, 0777) == 0;
}

bool vela_cache_open(vela_cache *cache, const vela_allocator *allocator, const char *folder,
                     vela_error *error)
{
    vela_path path;
    cache->allocator = *allocator;
    if (!vela_path_format(&path, error, "%s", folder))
        return false;
    bool made = make_folders(&path);
    if (!vela_path_format(&path, error, "%s/.", folder) || !vela_disk_look(path.text, error) ||
        !vela_disk_real_path(folder, &cache->folder, error))
        return vela_error_prefix(error, "cannot make the cache %s", folder);
    /* A folder that was there before may hold files that are meant to be tracked. */
    if (made && !(vela_path_format(&path, error, "%s/.gitignore", folder) &&
                  replace(path.text, NULL, "*\n", 2, error)))
        return false;
    cache->opened = time(NULL) - 2; /* The coarsest file systems round dates by that much. */
    cache->lock = vela_disk_lock(cache->folder.text, false, error);
    return cache->lock >= 0;
}

void vela_cache_close(vela_cache *cache)
{
    vela_disk_unlock(cache->lock);
}

static bool path_of(const vela_cache *cache, vela_uuid key, vela_path *path, vela_error *error)
{
    vela_uuid_text name = vela_uuid_format(key);
    return vela_path_format(path, error, "%s/%.2s/%s", cache->folder.text, name.digits,
                            name.digits);
}

vela_tagged vela_cache_get(const vela_cache *cache, vela_uuid key)
{
    vela_path path;
    vela_source file;
    if (!path_of(cache, key, &path, NULL) ||
        !vela_disk_read(&cache->allocator, path.text, UINT64_MAX, &file, NULL))
        return (vela_tagged){0};
    if (file.size >= sizeof(header)) {
        vela_tagged entry = {file.bytes + sizeof(header), file.size - sizeof(header)};
        header expected = header_of(key, entry.bytes, entry.size);
        if (memcmp(file.bytes, &expected, sizeof expected) == 0) {
            utimensat(AT_FDCWD, path.text, NULL, 0); /* An entry's date is its last use. */
            return entry;
        }
    }
    vela_free(&cache->allocator, (void *)file.bytes);
    return (vela_tagged){0};
}

void vela_cache_release(const vela_cache *cache, vela_tagged entry)
{
    if (entry.bytes)
        vela_free(&cache->allocator, (void *)(entry.bytes - sizeof(header)));
}

bool vela_cache_put(const vela_cache *cache, vela_uuid key, const void *bytes, size_t size,
                    vela_error *error)
{
    vela_path path;
    if (!path_of(cache, key, &path, error))
        return false;
    char *slash = strrchr(path.text, '/');
    *slash = 0;
    mkdir(path.text, 0777);
    *slash = '/';
    header head = header_of(key, bytes, size);
    return replace(path.text, &head, bytes, size, error);
}

typedef struct old_entry {
    vela_uuid key;
    int64_t used;
    uint64_t size;
} old_entry;

typedef struct census {
    const vela_cache *cache;
    char group[3];
    uint64_t total;
    VELA_ARRAY(old_entry) old;
} census;

/* The folder is the user's to name, so only what is named and placed as an entry counts. */
static bool count_entry(void *user, const char *name, vela_entry kind)
{
    (void)kind;
    census *all = user;
    vela_uuid key;
    vela_path path;
    struct stat status;
    if (!vela_uuid_parse(name, &key) || strcmp(name, vela_uuid_format(key).digits) != 0 ||
        strncmp(name, all->group, 2) != 0 || !path_of(all->cache, key, &path, NULL) ||
        lstat(path.text, &status) != 0 || !S_ISREG(status.st_mode))
        return true;
    old_entry entry = {key, status.st_mtime, (uint64_t)status.st_size};
    all->total += entry.size;
    return entry.used >= all->cache->opened ||
           vela_array_push(&all->cache->allocator, &all->old, entry);
}

static int compare_uses(const void *left, const void *right)
{
    const old_entry *a = left, *b = right;
    return (a->used > b->used) - (a->used < b->used);
}

void vela_cache_prune(const vela_cache *cache, uint64_t limit)
{
    /* Another cook may be about to read back what it has just looked up. */
    if (flock(cache->lock, LOCK_EX | LOCK_NB) != 0)
        return;
    census all = {cache};
    vela_path path;
    for (unsigned group = 0; group < 256; group++) {
        snprintf(all.group, sizeof all.group, "%02x", group);
        if (vela_path_format(&path, NULL, "%s/%s", cache->folder.text, all.group))
            vela_disk_list(path.text, count_entry, &all, NULL);
    }
    if (all.total > limit && all.old.count)
        qsort(all.old.items, all.old.count, sizeof *all.old.items, compare_uses);
    for (uint32_t i = 0; i < all.old.count && all.total > limit; i++)
        if (path_of(cache, all.old.items[i].key, &path, NULL) && unlink(path.text) == 0)
            all.total -= all.old.items[i].size;
    vela_array_free(&cache->allocator, &all.old);
}
