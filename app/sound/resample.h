/* Adds a block of one track to the mix. */
#ifndef VELA_APP_SOUND_RESAMPLE_H
#define VELA_APP_SOUND_RESAMPLE_H

#include <vela/sound.h>

#include "base/simd.h"

enum {
    VELA_MIXER_RATE = 48000,
    VELA_BLOCK_FRAMES = 128,
    VELA_MOST_STEP = (int)VELA_MAX_PITCH * VELA_MAX_SAMPLE_RATE / VELA_MIXER_RATE,

    VELA_DOUBLING_REACH = 8, /* The samples on each side that one between them is made from. */
    /* The kernel reads this many frames before an excerpt, and may read the others after it. */
    VELA_EXCERPT_LEAD = VELA_DOUBLING_REACH + 1,
    VELA_EXCERPT_TRAIL = VELA_DOUBLING_REACH + 36,
    VELA_LONGEST_EXCERPT =
        VELA_EXCERPT_LEAD + VELA_MOST_STEP * VELA_BLOCK_FRAMES + VELA_EXCERPT_TRAIL,
};

/* Frame i of the block is taken `first + i * step` frames past the lead. */
typedef struct vela_excerpt {
    const int16_t *samples;
    uint32_t channel_count;
    float first, step;
    float gains[2], slopes[2]; /* For each side: at the first frame, and the change with each. */
} vela_excerpt;

/* With its lead and trail. */
static inline uint32_t vela_excerpt_length(const vela_excerpt *excerpt)
{
    return VELA_EXCERPT_LEAD + (uint32_t)(excerpt->step * VELA_BLOCK_FRAMES) + VELA_EXCERPT_TRAIL;
}

/* Follows a cubic through the four nearest samples. That alone would leave mirror images of a
 * sound in the band above it, so with a step below one its rate is first doubled by a filter. */
typedef void vela_resample_kernel(const vela_excerpt *excerpt, float block[2][VELA_BLOCK_FRAMES]);
VELA_KERNEL_DECLARE(vela_resample_kernel, vela_resample);

#endif
