/* The measure by which levels of detail must leave a picture as it is. */
#ifndef VELA_TESTS_SUPPORT_BLURRED_H
#define VELA_TESTS_SUPPORT_BLURRED_H

#include <stdint.h>
#include <stdlib.h>

/* How many pixels of two RGBA8 pictures differ in some colour by more than a tenth of its range,
 * after each has been blurred over 3 by 3 pixels. */
static inline uint32_t blurred_differences(const uint8_t *a, const uint8_t *b, int width,
                                           int height)
{
    uint32_t count = 0;
    for (int pixel = 0; pixel < width * height; pixel++) {
        int sums[3] = {0}, taken = 0;
        for (int i = 0; i < 9; i++) {
            int x = pixel % width + i % 3 - 1, y = pixel / width + i / 3 - 1;
            if (x < 0 || x >= width || y < 0 || y >= height)
                continue;
            taken++;
            for (int channel = 0, at = 4 * (y * width + x); channel < 3; channel++)
                sums[channel] += a[at + channel] - b[at + channel];
        }
        int limit = taken * 255 / 10;
        count += abs(sums[0]) > limit || abs(sums[1]) > limit || abs(sums[2]) > limit;
    }
    return count;
}

#endif
