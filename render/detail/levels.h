/* Gets levels of detail for the primitives that are drawn: from their assets, or else by making
 * them in the background. Until they arrive, a primitive is drawn whole. */
#ifndef VELA_RENDER_DETAIL_LEVELS_H
#define VELA_RENDER_DETAIL_LEVELS_H

#include "render/content/catalog.h"

#include <vela/async.h>

/* A zeroed one is empty. */
typedef struct vela_level_orders {
    VELA_ARRAY(struct vela_level_order *) list;
    vela_scope *scope;      /* On the pool of the assets. NULL until it is needed. */
    uint64_t revision;      /* Of the catalog, when its batches were last looked through. */
    uint64_t look_again_in; /* A frame, or zero. */
} vela_level_orders;

typedef enum vela_patience {
    VELA_WAIT_FOR_NONE,
    VELA_WAIT_FOR_SMALL,
    VELA_WAIT_FOR_ALL,
} vela_patience;

/* Once a frame, after the catalog has planned. Fails only if memory is short, and then tries again
 * at the next call. */
bool vela_level_orders_update(vela_level_orders *orders, vela_catalog *catalog, vela_jobs *jobs,
                              vela_patience patience, vela_error *error);
/* Waits for the levels in hand to be abandoned. */
void vela_level_orders_free(vela_level_orders *orders, vela_catalog *catalog);

#endif
