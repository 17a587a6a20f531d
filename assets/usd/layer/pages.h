/* The memory of the values that edits make. It is taken as from an arena, and never moves. A sweep
 * takes back the pages that nothing points into, so a layer that is edited for ever stays small. */
#ifndef VELA_ASSETS_USD_LAYER_PAGES_H
#define VELA_ASSETS_USD_LAYER_PAGES_H

#include "base/containers/array.h"

#include <vela/usd_layer.h>

typedef struct vela_usd_page {
    char *bytes;
    size_t size;
    bool is_used;
} vela_usd_page;

typedef struct vela_usd_pages {
    VELA_ARRAY(vela_usd_page) all;
    uint32_t taken; /* The rest of `all` are spare. */
    char *next;     /* In the page being filled, */
    size_t room;    /* which has this much left. */
    size_t size;    /* Of those that are taken, */
    size_t kept;    /* and of those that the last sweep left. */
} vela_usd_pages;

/* Aligned to 16 bytes. `items` are copied, unless NULL. NULL if memory is short. */
void *vela_usd_pages_take(vela_usd_layer *layer, const void *items, size_t count, size_t size);
/* Whether enough has been taken since the last sweep to pay for another. */
bool vela_usd_pages_are_due(const vela_usd_layer *layer);
/* Keeps only what the specs and the history point to, so no edit may be half made. */
void vela_usd_pages_sweep(vela_usd_layer *layer);
void vela_usd_pages_free(vela_usd_layer *layer);

#endif
