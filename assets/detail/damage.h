/* Measures what simplifying has done to a primitive. The simplifier sees only positions, so this
 * compares everything else too, and gives it all as one length: what must look smaller than a pixel
 * for the picture to be the same. */
#ifndef VELA_ASSETS_DETAIL_DAMAGE_H
#define VELA_ASSETS_DETAIL_DAMAGE_H

#include "base/arena.h"

#include <vela/content.h>

typedef struct vela_survey vela_survey;

/* It lies in `arena`, and borrows the rest. `indices` stand for the primitive's. NULL if memory is
 * short. */
vela_survey *vela_survey_create(vela_arena *arena, const vela_primitive *primitive,
                                uint32_t target_count, const uint32_t *indices);

/* The error of the next level, which has no vertex that the last lacked. Not finite if the level
 * would look wrong at any distance. */
float vela_survey_measure(vela_survey *survey, const uint32_t *indices, uint32_t index_count);

#endif
