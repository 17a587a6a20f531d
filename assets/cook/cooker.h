/* One run of vela_cook. */
#ifndef VELA_ASSETS_COOK_COOKER_H
#define VELA_ASSETS_COOK_COOKER_H

#include "assets/cook/output/cache.h"
#include "assets/cook/texture/use.h"
#include "assets/identity/mount.h"
#include "assets/store.h"

#include <vela/cook.h>

/* Raise it when the same content would be cooked into other bytes. */
#define VELA_COOK_VERSION 14

/* The fields of a cooked file in the cache, which hold all that a pack needs of it. */
enum {
    VELA_CACHED_PARTS = 1, /* Their names, each with its zero. */
    VELA_CACHED_FULL_SIZE,
    VELA_CACHED_BLOB,
};

typedef enum vela_cook_state {
    VELA_COOK_UNUSED, /* A folder, or a file that no importer reads. */
    VELA_COOK_EXCLUDED,
    VELA_COOK_WAITING,
    VELA_COOK_CACHED,
    VELA_COOK_COOKED,
    VELA_COOK_FAILED,
} vela_cook_state;

typedef struct vela_cook_file {
    vela_cook_state state;
    vela_importer importer;
    vela_texture_use use; /* By other files. */
    vela_uuid key;        /* Of its cooked bytes in the cache. */
    vela_tagged needs;    /* Owned: the other files that it was made from (needs.h). */
    bool uncooked;        /* It has no cooked form, so its importer runs at load. */
    bool forbids_caching; /* Its importer used what no key covers. */
    bool keep_source;     /* An importer that runs at load reads it. */
    bool needed;          /* By another file. */
    char *fault;          /* Owned. */
} vela_cook_file;

typedef struct vela_cooker {
    vela_assets *assets;
    const vela_allocator *allocator;
    const vela_cook_desc *desc;
    vela_mount *mount;
    vela_path pack; /* A real path. */
    vela_cache cache;
    vela_uuid types_key; /* Of the versions of the cooker, the compressor and each type. */
    vela_catalog catalog;
    vela_cook_file *files; /* One for each entry of the catalog. */
    vela_indices wave;     /* The files that are being cooked now. */
    uint32_t total;
    atomic_uint done;
    atomic_bool looked_outside; /* At a file that the catalog's digest does not cover. */
    atomic_bool halted;         /* By what is no file's fault. Whoever sets it fills `cause`. */
    vela_error cause;
} vela_cooker;

static inline const char *vela_cooker_path(const vela_cooker *cooker, uint32_t number)
{
    return vela_catalog_text(&cooker->catalog, cooker->catalog.entries.items[number].path);
}

/* By a clean path, or "uuid:" and a UUID. Zero, which is the root, if there is no such asset. */
static inline uint32_t vela_cooker_find(const vela_cooker *cooker, const char *path)
{
    vela_uuid uuid;
    const char *part;
    const vela_catalog_entry *entry = vela_path_parse_uuid(path, &uuid, &part)
                                          ? vela_catalog_find_uuid(&cooker->catalog, uuid)
                                          : vela_catalog_find(&cooker->catalog, path);
    return entry ? (uint32_t)(entry - cooker->catalog.entries.items) : 0;
}

/* These three may run on many threads, for different files. */
void vela_cook_look_up(vela_cooker *cooker, uint32_t number);
void vela_cook_afresh(vela_cooker *cooker, uint32_t number);
/* `cause` is the whole message, with the path. */
void vela_cook_blame(vela_cooker *cooker, uint32_t number, const vela_error *cause);

/* Fails if a file of the catalog is no longer what was scanned. */
bool vela_cook_require_unchanged(const vela_cooker *cooker, uint32_t number, vela_error *error);

/* Makes `files`, and cooks each that the cache lacks. Faults of single files do not fail it. */
bool vela_cook_waves(vela_cooker *cooker, vela_error *error);
/* Writes the pack from the files that are cached or cooked. */
bool vela_cook_assemble(vela_cooker *cooker, vela_error *error);

#endif
