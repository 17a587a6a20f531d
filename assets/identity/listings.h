/* Remembers which sidecars each folder has, so that a file with none does not cost a listing of its
 * folder to look for one in another spelling. One thread at a time. */
#ifndef VELA_ASSETS_IDENTITY_LISTINGS_H
#define VELA_ASSETS_IDENTITY_LISTINGS_H

#include "base/containers/array.h"
#include "base/containers/hash_index.h"

#include <vela/error.h>

/* Start one as (vela_listings){allocator}. */
typedef struct vela_listings {
    vela_allocator allocator;
    VELA_ARRAY(struct vela_listing) folders;
    vela_hash_index index; /* By a folder's identity, to one more than its position. */
    uint32_t kept;         /* By the last search for folders that are gone. */
} vela_listings;

/* Fails with VELA_ERROR_NOT_FOUND if the system's `folder` now has no sidecar of this name in any
 * spelling, and otherwise only for lack of memory. It may succeed for one that is not there. */
bool vela_listings_may_have(vela_listings *listings, const char *folder, const char *sidecar,
                            vela_error *error);
void vela_listings_free(vela_listings *listings);

#endif
