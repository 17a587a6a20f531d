#include "assets/cook/output/cache.h"

#include "assets/identity/write.h"
#include "base/hash.h"

#include <sys/stat.h>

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
    return !made || (vela_path_format(&path, error, "%s/.gitignore", folder) &&
                     replace(path.text, NULL, "*\n", 2, error));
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
        if (memcmp(file.bytes, &expected, sizeof expected) == 0)
            return entry;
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
