/* The cache: a folder of checksummed files, each named by the hash of all that went into it. Any
 * number of threads, processes and machines may use one at once. */
#ifndef VELA_ASSETS_COOK_OUTPUT_CACHE_H
#define VELA_ASSETS_COOK_OUTPUT_CACHE_H

#include "assets/identity/path.h"
#include "assets/pack/record.h"

typedef struct vela_cache {
    vela_allocator allocator;
    vela_path folder; /* A real path. */
    int64_t opened;   /* In seconds, as files are dated. */
    int lock;         /* Shared by all that have it open. */
} vela_cache;

/* Makes the folder, and those above it, if need be. Close it if this succeeds. */
bool vela_cache_open(vela_cache *cache, const vela_allocator *allocator, const char *folder,
                     vela_error *error);
void vela_cache_close(vela_cache *cache);

/* Removes the entries that were used longest ago, until the rest take at most `limit` bytes. Those
 * used since it was opened stay. Does nothing if anybody else has the cache open, or on failure.
 * Only closing may follow. */
void vela_cache_prune(const vela_cache *cache, uint64_t limit);

/* An entry that is missing, unreadable or damaged has NULL bytes. Release any other. */
vela_tagged vela_cache_get(const vela_cache *cache, vela_uuid key);
void vela_cache_release(const vela_cache *cache, vela_tagged entry);

bool vela_cache_put(const vela_cache *cache, vela_uuid key, const void *bytes, size_t size,
                    vela_error *error);

/* The key of all that `key` stands for, and these bytes. */
vela_uuid vela_key_extend(vela_uuid key, const void *bytes, size_t size);
#define vela_key_add(key, value) vela_key_extend(key, &(value), sizeof(value))

#endif
