#include "assets/import/jpeg_check.h"

#include "base/memory.h"

#include <string.h>

enum {
    MARKER_PROGRESSIVE_FRAME = 0xc2,
    MARKER_HUFFMAN_TABLES = 0xc4,
    MARKER_FIRST_RESTART = 0xd0,
    MARKER_END = 0xd9,
    MARKER_SCAN = 0xda,
    /* Each scan is a pass over the whole picture, however few its bytes. Encoders write about ten.
     */
    MOST_SCANS = 64,
};

typedef struct jpeg {
    bool progressive;
    bool given[2][16]; /* The tables for DC and for AC coefficients. */
    int scans;
} jpeg;

static bool check_tables(jpeg *file, const uint8_t *at, const uint8_t *end)
{
    while (at < end) {
        if (end - at < 17 || at[0] >> 4 > 1)
            return false;
        int symbols = 0;
        for (int length = 1; length <= 16; length++)
            symbols += at[length];
        if (symbols > 256 || end - at < 17 + symbols)
            return false;
        file->given[at[0] >> 4][at[0] & 15] = true;
        at += 17 + symbols;
    }
    return true;
}

static bool check_scan(jpeg *file, const uint8_t *at, const uint8_t *end)
{
    if (at == end || end - at != 4 + 2 * at[0])
        return false;
    int first_coefficient = end[-3], bits_known = end[-1] >> 4;
    bool needs_dc = !file->progressive || (first_coefficient == 0 && bits_known == 0);
    bool needs_ac = !file->progressive || first_coefficient != 0;
    for (const uint8_t *tables = at + 2; tables < end - 3; tables += 2)
        if ((needs_dc && !file->given[0][*tables >> 4]) ||
            (needs_ac && !file->given[1][*tables & 15]))
            return false;
    file->scans++;
    return true;
}

/* Checks the segment whose length is at `at`. Returns its end, or NULL. */
static const uint8_t *check_segment(jpeg *file, int marker, const uint8_t *at, const uint8_t *end)
{
    int length = end - at < 2 ? 0 : at[0] << 8 | at[1];
    if (length < 2 || length > end - at)
        return NULL;
    file->progressive |= marker == MARKER_PROGRESSIVE_FRAME;
    bool ok = marker == MARKER_HUFFMAN_TABLES ? check_tables(file, at + 2, at + length)
              : marker == MARKER_SCAN         ? check_scan(file, at + 2, at + length)
                                              : true;
    return ok ? at + length : NULL;
}

bool vela_jpeg_check(const uint8_t *bytes, size_t size, vela_error *error)
{
    jpeg file = {0};
    const uint8_t *at = bytes, *end = bytes + size;
    while (at && (at = memchr(at, 0xff, (size_t)(end - at))) && ++at < end) {
        if (*at == MARKER_END && file.scans)
            return file.scans <= MOST_SCANS ||
                   vela_fail(error, VELA_ERROR_LIMIT, "the JPEG has more than %d scans",
                             MOST_SCANS);
        /* Escaped data, padding, restarts and the start of the file have no length. */
        if (*at != 0 && *at != 0xff && (*at < MARKER_FIRST_RESTART || *at >= MARKER_END))
            at = check_segment(&file, *at, at + 1, end);
    }
    return vela_fail(error, VELA_ERROR_FORMAT, "the image is damaged or cut short");
}
