/* Simplifies a small mesh for the far distance, by moving one place onto another. Unlike
 * meshoptimizer, it weighs a fault by its area, so that trim goes before bulk; it holds the borders
 * of colours without being stopped by them; and it takes any tangle of parts. Its time grows as the
 * square of the size. */
#ifndef VELA_ASSETS_DETAIL_DISTANT_COLLAPSE_H
#define VELA_ASSETS_DETAIL_DISTANT_COLLAPSE_H

#include "assets/detail/seams.h"

typedef struct vela_collapser vela_collapser;

/* It lies in `arena`, and starts with some triangles over a primitive's vertices. NULL if memory is
 * short. */
vela_collapser *vela_collapser_create(vela_arena *arena, const vela_primitive *primitive,
                                      const vela_seams *seams, const uint32_t *indices,
                                      uint32_t index_count);

/* Goes on until at most `most` indices are left, and writes them as places. Returns how many.
 * `places` has room for as many as it started with. */
uint32_t vela_collapser_reduce(vela_collapser *collapser, uint32_t most, uint32_t *places);

#endif
