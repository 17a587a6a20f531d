/* Measures what simplifying has done to a primitive. The simplifier sees only positions, so this
 * compares everything else too, and gives it all as one length: what must look smaller than a pixel
 * for the picture to be the same. */
#ifndef VELA_ASSETS_DETAIL_DAMAGE_H
#define VELA_ASSETS_DETAIL_DAMAGE_H

#include "base/containers/arena.h"

#include <vela/content.h>

/* The finish that levels are made for, first of all. */
#define VELA_FINISH_USUAL VELA_FINISH_TEXTURED

typedef struct vela_survey vela_survey;

/* It lies in `arena`, and borrows the rest. `indices` stand for the primitive's. NULL if memory is
 * short. */
vela_survey *vela_survey_create(vela_arena *arena, const vela_primitive *primitive,
                                uint32_t target_count, const uint32_t *indices);

/* The errors of the next level, where they exceed the last's. Infinite if it would look wrong at
 * any distance; if so with the usual finish, it does not count as the last. */
void vela_survey_measure(vela_survey *survey, const uint32_t *indices, uint32_t index_count,
                         float errors[VELA_FINISH_COUNT]);

/* From now on, levels may join vertices that share only a position. `places` numbers the position
 * of each, and is borrowed. */
void vela_survey_cross_seams(vela_survey *survey, const uint32_t *places);

#endif
