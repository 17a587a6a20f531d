/* Radiance RGBE. Not through stb, which never returns from some files that are cut short. */
#include "assets/import/image/codecs.h"
#include "assets/import/signature.h"

#include <math.h>
#include <stdio.h>

typedef struct input {
    const uint8_t *at, *end;
} input;

/* Copies as much of the next line as fits. False at the end of the file. */
static bool read_line(input *in, char *line, size_t size)
{
    const uint8_t *end = memchr(in->at, '\n', (size_t)(in->end - in->at));
    if (!end)
        return false;
    size_t length = (size_t)(end - in->at) - (end > in->at && end[-1] == '\r');
    snprintf(line, size, "%.*s", (int)VELA_MIN(length, size), (const char *)in->at);
    in->at = end + 1;
    return true;
}

static bool read_header(input *in, vela_texture *texture, bool *upwards, vela_error *error)
{
    char line[64], vertical, horizontal;
    while (read_line(in, line, sizeof line) && line[0])
        if (vela_starts_with(line, strlen(line), "FORMAT=") && !strstr(line, "rgbe"))
            return vela_fail(error, VELA_ERROR_UNSUPPORTED, "%s: only RGBE pixels are read", line);
    if (!read_line(in, line, sizeof line))
        return vela_image_fail(error, "the header ends early");
    int fields =
        sscanf(line, "%cY %9u %cX %9u", &vertical, &texture->height, &horizontal, &texture->width);
    if (fields != 4 || horizontal != '+' || !texture->width || !texture->height)
        return vela_fail(error, VELA_ERROR_FORMAT,
                         "the image's size is \"%s\", not as in \"-Y 512 +X 1024\"", line);
    *upwards = vertical == '+';
    texture->format = VELA_PIXELS_RGBA32F;
    return true;
}

/* Writes every fourth byte of `out`. */
static bool read_runs(input *in, uint8_t *out, uint32_t width)
{
    for (uint32_t x = 0; x < width;) {
        if (in->at == in->end)
            return false;
        bool repeats = *in->at > 128;
        uint32_t count = *in->at++ - (repeats ? 128 : 0), stored = repeats ? 1 : count;
        if (!count || count > width - x || stored > in->end - in->at)
            return false;
        for (uint32_t i = 0; i < count; i++)
            out[4 * x++] = in->at[repeats ? 0 : i];
        in->at += stored;
    }
    return true;
}

static bool read_row(input *in, uint8_t *out, uint32_t width)
{
    const uint8_t mark[] = {2, 2, (uint8_t)(width >> 8), (uint8_t)width};
    size_t left = (size_t)(in->end - in->at), flat = (size_t)width * 4;
    if (left >= sizeof mark && memcmp(in->at, mark, sizeof mark) == 0) {
        in->at += sizeof mark;
        return read_runs(in, out, width) && read_runs(in, out + 1, width) &&
               read_runs(in, out + 2, width) && read_runs(in, out + 3, width);
    }
    if (left < flat)
        return false;
    memcpy(out, in->at, flat);
    in->at += flat;
    return true;
}

/* In place, so from the right: the row starts as four bytes a pixel. */
static void expand_row(uint8_t *row, uint32_t width, const float *scales)
{
    for (size_t x = width; x--;) {
        const uint8_t *in = row + 4 * x;
        float scale = scales[in[3]], out[] = {in[0] * scale, in[1] * scale, in[2] * scale, 1};
        memcpy(row + x * sizeof out, out, sizeof out);
    }
}

bool vela_hdr_read(const uint8_t *bytes, size_t size, vela_texture *texture, vela_error *error)
{
    input in = {bytes, bytes + size};
    bool upwards = false;
    if (!read_header(&in, texture, &upwards, error))
        return false;
    float scales[256] = {0};
    for (int exponent = 1; exponent < 256; exponent++)
        scales[exponent] = ldexpf(1, exponent - 136);
    size_t stride = texture->width * vela_pixel_size(texture->format);
    for (uint32_t y = 0; texture->pixels && y < texture->height; y++) {
        uint8_t *row =
            (uint8_t *)texture->pixels + (upwards ? texture->height - 1 - y : y) * stride;
        if (!read_row(&in, row, texture->width))
            return vela_image_fail(error, "a row of pixels is not whole");
        expand_row(row, texture->width, scales);
    }
    return true;
}
