/* Simplifies a primitive in every way that may pay, and keeps the best results as its levels. */
#ifndef VELA_ASSETS_DETAIL_DRAFTS_H
#define VELA_ASSETS_DETAIL_DRAFTS_H

#include "assets/detail/judging/gallery.h"

#include <stdatomic.h>

enum {
    VELA_FEWEST_TRIANGLES = 12, /* Below this, an object costs more than its triangles do. */
    VELA_MOST_DRAFTS = 32,
};

typedef struct vela_drafts {
    vela_draft items[VELA_MOST_DRAFTS];
    uint32_t count;
} vela_drafts;

/* `drafts` starts with one, which is all of the primitive, welded. It ends with up to
 * VELA_MAX_LEVELS in `arena`, whose errors rise. `stop` may be NULL. False if memory is short. */
bool vela_drafts_make(vela_arena *arena, vela_drafts *drafts, uint32_t target_count,
                      const atomic_bool *stop);

/* How many vertices a GPU would work out for some triangles. */
uint32_t vela_vertex_work(const uint32_t *indices, uint32_t count, uint32_t vertex_count);

#endif
