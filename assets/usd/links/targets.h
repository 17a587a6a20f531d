/* .vela/targets: the links of an asset folder's layers, and where each led when it last could. */
#ifndef VELA_ASSETS_USD_LINKS_TARGETS_H
#define VELA_ASSETS_USD_LINKS_TARGETS_H

#include "assets/identity/mount.h"

/* They are in the order of their layers, then of their texts. A layer with no links has one whose
 * text is empty. One with no layer says that all was well while the folders had its fingerprint. */
typedef struct vela_target {
    vela_uuid layer, fingerprint;
    vela_uuid target, pin;
    uint32_t text;
    uint32_t is_held; /* A move has begun, so `target` counts for more than the path. */
} vela_target;

/* Leaves them empty if there are none. False if memory is short. */
bool vela_targets_read(const vela_mount *mount, vela_stored *targets);
/* Sorts and writes them. The caller has the folder's lock. */
bool vela_targets_write(const vela_mount *mount, vela_stored *targets, vela_error *error);

const char *vela_target_text(const vela_stored *targets, const vela_target *target);
/* The first that is not before this layer and text, or NULL if that is another layer's. */
const vela_target *vela_targets_seek(const vela_stored *targets, vela_uuid layer, const char *text);
/* Exactly that one, or NULL. */
const vela_target *vela_targets_find(const vela_stored *targets, vela_uuid layer, const char *text);

#endif
