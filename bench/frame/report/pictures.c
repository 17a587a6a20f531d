#include "bench/frame/report/pictures.h"

#include <stb/stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/harness/harness.h"
#include "tests/support/blurred.h"

/* 3% of a channel, as GPUs round differently. */
#define TOLERANCE 8

double frame_picture_agreement(const uint8_t *a, const uint8_t *b)
{
    double shown = 0, agreeing = 0;
    for (size_t pixel = 0; pixel < FRAME_PICTURE_BYTES; pixel += 4) {
        bool lit = false, close = true;
        for (size_t at = pixel; at < pixel + 3; at++) {
            lit |= a[at] > TOLERANCE || b[at] > TOLERANCE;
            close &= abs(a[at] - b[at]) <= TOLERANCE;
        }
        shown += lit;
        agreeing += lit && close;
    }
    return agreeing / shown;
}

double frame_picture_difference(const uint8_t *a, const uint8_t *b)
{
    return (double)blurred_differences(a, b, FRAME_WIDTH, FRAME_HEIGHT) /
           (FRAME_WIDTH * FRAME_HEIGHT);
}

void frame_picture_save(const uint8_t *rgba, const char *folder, const char *name, uint32_t size)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/%s-%u.png", folder, name, size);
    vela_error error;
    bench_require(stbi_write_png(path, FRAME_WIDTH, FRAME_HEIGHT, 4, rgba, 0) ||
                      vela_error_set(&error, VELA_ERROR_IO, "cannot write %s", path),
                  &error);
}
