/* The links of all the layers that are mounted. These need the vela_assets to themselves. */
#ifndef VELA_ASSETS_USD_LINKS_PROJECT_H
#define VELA_ASSETS_USD_LINKS_PROJECT_H

#include "assets/identity/project/project.h"
#include "assets/identity/project/transfer.h"

typedef struct vela_layer_link {
    const vela_item *from, *to; /* `to` is NULL if it leads nowhere. */
    const char *text;           /* Empty in the one link of a layer that has none. */
    vela_uuid target, pin;      /* `target` is where it last led. */
    bool is_hard;               /* The layer has the UUID of `to`. */
    bool is_astray;             /* Its path does not lead to `to`. */
    bool is_held;
} vela_layer_link;

typedef struct vela_layer_links {
    vela_arena memory;
    const vela_inventory *inventory;
    VELA_ARRAY(vela_layer_link) links; /* In the order of the inventory. */
    vela_hash_index by_uuid;           /* Of the inventory's files, once a link needs it. */
} vela_layer_links;

/* gather.c */
bool vela_path_is_layer(const char *path);
bool vela_item_is_layer(const vela_item *item);
/* Reads only the layers that have changed. Free the links even if this fails. */
bool vela_layer_links_gather(const vela_assets *assets, const vela_inventory *inventory,
                             vela_layer_links *links, vela_error *error);
void vela_layer_links_free(vela_layer_links *links);
/* Reads a layer's file, and ends it with a zero. */
bool vela_layer_read(const vela_item *layer, vela_path *file, vela_text *text, vela_error *error);

/* mend.c */
/* Before a move: stores where the links that it may break lead, so that they are mended even if the
 * process is killed. */
bool vela_layer_links_hold(vela_assets *assets, vela_transfer *move, vela_error *error);
/* After a scan that writes, or a transfer: mends the links that are held, those of a copy, and in a
 * repair all that are astray. Then it stores where all lead. `transfer` may be NULL. */
bool vela_layer_links_tend(vela_assets *assets, const vela_scan_desc *desc,
                           const vela_transfer *transfer, vela_error *error);
void vela_layer_link_report_moved(const vela_scan_desc *desc, vela_finding_kind kind,
                                  const char *from, const char *text, const char *to);

#endif
