#ifndef VELA_APP_SOUND_RESAMPLE_H
#define VELA_APP_SOUND_RESAMPLE_H

#include "base/simd.h"

enum {
    VELA_BLOCK_FRAMES = 64,
};

/* Fills a block from a Catmull-Rom curve through `in`. Frame i is taken `first + i * step` past
 * in[1], and reads one sample before that place and two after. */
typedef void vela_resample_kernel(const float *in, float first, float step, float *out);
VELA_KERNEL_DECLARE(vela_resample_kernel, vela_resample);

#endif
