/* Keeps the drafts that save most as a primitive's levels. */
#ifndef VELA_ASSETS_DETAIL_SIFT_H
#define VELA_ASSETS_DETAIL_SIFT_H

#include "assets/detail/drafts.h"

/* Leaves up to VELA_MAX_LEVELS, whose errors and grain rise. */
void vela_drafts_sift(vela_drafts *drafts);

/* How many vertices a GPU would work out for some triangles. */
uint32_t vela_vertex_work(const uint32_t *indices, uint32_t count, uint32_t vertex_count);

#endif
