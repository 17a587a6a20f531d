/* The other files that one was made from. Only an import can tell which they are, so the cache
 * keeps the list, as a record; their present state then completes the key of the cooked bytes. */
#ifndef VELA_ASSETS_COOK_NEEDS_H
#define VELA_ASSETS_COOK_NEEDS_H

#include "assets/cook/cooker.h"

typedef struct vela_need {
    const char *path;
    const char *type; /* Of a link; "" if that is to a part. NULL if the file is read, or missed. */
    vela_texture_use use;
    /* If set, this is a detour: `path` led to a file with another path, which is a need too. */
    const char *target;
} vela_need;

void vela_need_put(vela_text *needs, const vela_need *need);
/* Takes the next from what is left of a list. */
bool vela_need_next(vela_tagged *rest, vela_need *need);

/* The UUID of a link, or the hash of a file that is read. Null if it is missing. Any thread. */
vela_uuid vela_need_state(vela_cooker *cooker, const vela_need *need);
/* Whether every detour still leads where it did. If not, the list itself is out of date. */
bool vela_needs_hold(vela_cooker *cooker, vela_tagged needs);
vela_uuid vela_needs_key(vela_cooker *cooker, vela_uuid key, vela_tagged needs);

#endif
