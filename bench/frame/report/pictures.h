/* Shows that the contenders did the same work: each must end on the picture that Vela drew. */
#ifndef VELA_BENCH_FRAME_REPORT_PICTURES_H
#define VELA_BENCH_FRAME_REPORT_PICTURES_H

#include "bench/frame/workload.h"

#define FRAME_PICTURE_BYTES ((size_t)FRAME_WIDTH * FRAME_HEIGHT * 4)

/* The share of pixels that agree, among those where either picture shows an object. NaN if there
 * are none. */
double frame_picture_agreement(const uint8_t *a, const uint8_t *b);
/* The share of all pixels that differ by more than a tenth, after a blur of 3 by 3. */
double frame_picture_difference(const uint8_t *a, const uint8_t *b);
/* Writes FOLDER/NAME-SIZE.png, or exits. */
void frame_picture_save(const uint8_t *rgba, const char *folder, const char *name, uint32_t size);

#endif
