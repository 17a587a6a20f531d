/* The name of a layer's part may end in marks, one for each thing that sets it apart from what its
 * prefab gives. An edit can change them, and links to the old name then need a part to stand in. */
#ifndef VELA_ASSETS_LOADING_RELOAD_STAND_INS_H
#define VELA_ASSETS_LOADING_RELOAD_STAND_INS_H

#include "base/containers/array.h"
#include "base/containers/hash_index.h"

#include <vela/assets.h>

#define VELA_PART_MARK "|" /* Before each mark. */

typedef struct vela_mark_holder {
    vela_uuid key; /* Of a file, a name without its marks, and one mark or none. */
    vela_vertex part;
    uint32_t marks;
} vela_mark_holder;

/* An index of the files that have been asked about, as they were then. Set `since`, or zero it. */
typedef struct vela_stand_ins {
    uint64_t since;                       /* Parts with an older revision are left out. */
    VELA_ARRAY(vela_mark_holder) holders; /* For each key, the first part with the fewest marks. */
    vela_hash_index index;
} vela_stand_ins;

uint32_t vela_mark_count(const char *name);
/* Whether it has the one or more marks that are the first `length` bytes of `marks`, in a row. */
bool vela_has_marks(const char *name, const char *marks, size_t length);

/* Finds the loaded part of `file` that differs from `name` only in its marks, and shares most of
 * them. `*part` is null if there is none. False if memory is short. */
bool vela_stand_in_find(vela_stand_ins *self, const vela_assets *assets, vela_vertex file,
                        const char *name, vela_asset *part);
void vela_stand_ins_free(vela_stand_ins *self, const vela_assets *assets);

#endif
