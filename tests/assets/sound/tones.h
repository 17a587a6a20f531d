/* Files of pure tones, and a way to find tones in samples. */
#ifndef VELA_TESTS_ASSETS_TONES_H
#define VELA_TESTS_ASSETS_TONES_H

#include "tests/assets/cook/cooking.h"

#define TONE_LEVEL 0.4

/* Zero gives a second of 48 kHz mono at TONE_LEVEL. A second channel is an octave up. */
typedef struct tone {
    double hertz, seconds, level;
    int rate, channels;
    int format; /* libsndfile's. Default: by the extension. */
} tone;

void write_tone(fixture *test, const char *name, tone wanted);

/* The amplitude of one frequency, in cycles a frame, in every `stride`th sample. */
double level_at(const float *samples, size_t frame_count, size_t stride, double frequency);

#define assert_within(a, b, tolerance)                                                             \
    do {                                                                                           \
        double found_ = (a), expected_ = (b);                                                      \
        if (!(fabs(found_ - expected_) <= (tolerance)))                                            \
            fail_msg("%s is %g, not %g", #a, found_, expected_);                                   \
    } while (0)

#endif
