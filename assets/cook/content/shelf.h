/* Keeps cooked meshes and textures in the cache by their own content. A file that has changed in
 * other ways, or a layer that places another's prims, then finds them ready. */
#ifndef VELA_ASSETS_COOK_CONTENT_SHELF_H
#define VELA_ASSETS_COOK_CONTENT_SHELF_H

#include "assets/cook/output/cache.h"
#include "assets/importer.h"
#include "assets/pack/schema.h"

/* For one thread. Set the first two, and zero the rest. */
typedef struct vela_shelf {
    const vela_cache *cache;
    vela_uuid versions; /* The key of all that decides how anything is cooked. */
    /* Of what was last looked for. The key is null if that is not worth keeping. */
    vela_uuid key;
    const vela_schema *schema;
    vela_tagged entry;
    vela_content_memory memory;
} vela_shelf;

/* What was cooked from equal content with equal `choices`, or NULL. It lasts until the shelf is
 * cleared. A shortage of memory is taken as a miss. */
void *vela_shelf_find(vela_shelf *shelf, vela_asset_type type, const void *source,
                      vela_uuid choices);
/* After a miss. If it fails, the next cook is only slower. */
void vela_shelf_put(const vela_shelf *shelf, const void *cooked);
/* Must follow each look. */
void vela_shelf_clear(vela_shelf *shelf);

#endif
