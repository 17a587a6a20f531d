/* Cooking: from a folder of sources to one pack (pack.h). docs/cooking.md has the rules. */
#ifndef VELA_COOK_H
#define VELA_COOK_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

#define VELA_DEFAULT_CACHE_LIMIT (UINT64_C(4) << 30) /* Bytes. */

typedef struct vela_cook_desc {
    const char *pack;  /* The file to write. */
    const char *cache; /* A folder, made if need be. Default: ".vela-cache" beside the pack. */
    /* Optional: extensions, as "lua level", of files to pack as they are, for importers that only
     * the game has. */
    const char *keep;
    bool partial; /* Write the pack even if files fail, without them. The call still fails. */
    /* Optional. It is called on the pool's threads, perhaps on several at once. */
    void (*progress)(void *user, uint32_t done, uint32_t total);
    void *user;
    /* In bytes. Past it, a cook that adds to the cache removes what was used longest ago, but never
     * what it used itself. Zero is the default. */
    uint64_t cache_limit;
    /* Optional: asked after each file, as `progress` is called. True ends the cook with
     * VELA_ERROR_CANCELLED. */
    bool (*is_cancelled)(void *user);
} vela_cook_desc;

/* Source files, by what became of them. */
typedef struct vela_cook_counts {
    uint32_t cooked, cached, failed;
} vela_cook_counts;

/* Cooks the folder that `assets` mounted last, with its importers, types and pool. Files of earlier
 * mounts may be linked to, and stay out of the pack. It needs `assets` to itself, loads nothing
 * into it, and writes only the pack and the cache. `counts` may be NULL, and is filled either way.
 *
 * A file that fails is logged as an error, and the others are still cooked into the cache. The call
 * then fails, as it does when something cannot be written, and any earlier pack stays as it was. */
bool vela_cook(vela_assets *assets, const vela_cook_desc *desc, vela_cook_counts *counts,
               vela_error *error);

VELA_END_DECLARATIONS

#endif
