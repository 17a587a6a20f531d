/* Simplifies a primitive in every way that may pay. It goes a draft at a time. */
#ifndef VELA_ASSETS_DETAIL_DRAFTS_H
#define VELA_ASSETS_DETAIL_DRAFTS_H

#include "assets/detail/judging/gallery.h"

enum {
    VELA_FEWEST_TRIANGLES = 12, /* Below this, an object costs more than its triangles do. */
    VELA_MOST_DRAFTS = 32,
};

typedef struct vela_drafts {
    vela_draft items[VELA_MOST_DRAFTS];
    uint32_t count;
} vela_drafts;

typedef struct vela_drafter vela_drafter;

/* It lies in `arena`, as the drafts will, and borrows `drafts`. That starts with one, which is all
 * of the primitive, welded. NULL if memory is short. */
vela_drafter *vela_drafter_create(vela_arena *arena, vela_drafts *drafts, uint32_t target_count);

/* Makes or judges one draft at most. Not after it is done, or has failed for want of memory. */
bool vela_drafter_step(vela_drafter *drafter, bool *done);

#endif
