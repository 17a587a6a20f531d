/* Each level is averaged, by area, from the last one before that was rounded to bytes. */
#include "assets/cook/texture/mipmaps.h"

#include "assets/content.h"

#include <math.h>

/* The weight of a clear pixel: just enough to keep the colour where all around is clear. */
#define LEAST_WEIGHT 0x1p-12f

enum {
    ROWS_AT_ONCE = 32,
    ALPHA_BINS = 1024,
};

typedef struct level {
    uint32_t width, height;
    uint8_t *bytes;
    float *values; /* Linear. NULL for the first level, which has only bytes. */
} level;

typedef struct halving {
    level from, to;
    bool srgb, normal, weighted;
    float linear[256];     /* What each byte of red, green or blue stands for. */
    float boundaries[256]; /* The least linear value that rounds to each byte of sRGB. */
} halving;

static float decode_srgb(double value)
{
    return (float)(value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4));
}

static uint8_t encode_srgb(const halving *work, float value)
{
    unsigned byte = 0;
    for (unsigned bit = 128; bit; bit /= 2)
        byte += value >= work->boundaries[byte + bit] ? bit : 0;
    return (uint8_t)byte;
}

static uint8_t encode_unit(float value)
{
    return (uint8_t)(VELA_MIN(VELA_MAX(value, 0), 1) * 255 + 0.5f);
}

static void read_pixel(const halving *work, size_t position, float *pixel)
{
    if (work->from.values) {
        memcpy(pixel, work->from.values + 4 * position, 4 * sizeof *pixel);
        return;
    }
    const uint8_t *bytes = work->from.bytes + 4 * position;
    for (int channel = 0; channel < 3; channel++)
        pixel[channel] = work->linear[bytes[channel]];
    pixel[3] = (float)bytes[3] / 255;
}

/* The pixels of the larger level that one of the smaller covers along an axis: two, or where the
 * size is odd, shares of three. */
typedef struct footprint {
    uint32_t first, count;
    float weights[3];
} footprint;

static footprint footprint_of(uint32_t position, uint32_t from, uint32_t to)
{
    if (from == to)
        return (footprint){position, 1, {1}};
    if (from == 2 * to)
        return (footprint){2 * position, 2, {0.5f, 0.5f}};
    float share = 1 / (float)from;
    return (footprint){
        2 * position,
        3,
        {(float)(to - position) * share, (float)to * share, (float)(position + 1) * share}};
}

static void average(const halving *work, footprint across, footprint down, float *result)
{
    float sum[4] = {0}, total = 0;
    for (uint32_t y = 0; y < down.count; y++) {
        for (uint32_t x = 0; x < across.count; x++) {
            float pixel[4], area = down.weights[y] * across.weights[x];
            read_pixel(work, (size_t)(down.first + y) * work->from.width + across.first + x, pixel);
            float weight = work->weighted ? area * (pixel[3] + LEAST_WEIGHT) : area;
            for (int channel = 0; channel < 3; channel++)
                sum[channel] += pixel[channel] * weight;
            sum[3] += pixel[3] * area;
            total += weight;
        }
    }
    for (int channel = 0; channel < 3; channel++)
        result[channel] = sum[channel] / total;
    result[3] = sum[3];
}

static void round_pixel(const halving *work, const float *pixel, uint8_t *bytes)
{
    if (work->normal) {
        float length = sqrtf(pixel[0] * pixel[0] + pixel[1] * pixel[1] + pixel[2] * pixel[2]);
        for (int axis = 0; axis < 3; axis++)
            bytes[axis] =
                encode_unit((length > 0.01f ? pixel[axis] / length : axis == 2) / 2 + 0.5f);
    } else {
        for (int channel = 0; channel < 3; channel++)
            bytes[channel] =
                work->srgb ? encode_srgb(work, pixel[channel]) : encode_unit(pixel[channel]);
    }
    bytes[3] = encode_unit(pixel[3]);
}

static void halve_rows(void *user, uint32_t first, uint32_t end)
{
    const halving *work = user;
    const level *to = &work->to;
    for (uint32_t y = first; y < end; y++) {
        footprint down = footprint_of(y, work->from.height, to->height);
        for (uint32_t x = 0; x < to->width; x++) {
            size_t at = 4 * ((size_t)y * to->width + x);
            average(work, footprint_of(x, work->from.width, to->width), down, to->values + at);
            round_pixel(work, to->values + at, to->bytes + at);
        }
    }
}

static double coverage_of(const level *image, float cutoff)
{
    size_t count = (size_t)image->width * image->height, kept = 0;
    for (size_t i = 0; i < count; i++)
        kept += (float)image->bytes[4 * i + 3] / 255 >= cutoff;
    return (double)kept / (double)count;
}

/* The alpha at which a cut keeps the share nearest to `coverage`; of several, that nearest to
 * `cutoff`. */
static float find_threshold(const level *image, float cutoff, double coverage)
{
    size_t count = (size_t)image->width * image->height, bins[ALPHA_BINS + 1] = {0};
    for (size_t i = 0; i < count; i++)
        bins[(int)(VELA_MIN(image->values[4 * i + 3], 1) * ALPHA_BINS)]++;
    double kept = 0, least_miss = INFINITY;
    float best = cutoff;
    for (int bin = ALPHA_BINS; bin > 0; bin--) {
        kept += (double)bins[bin];
        float threshold = (float)bin / ALPHA_BINS;
        double miss = fabs(kept - coverage * (double)count) + fabsf(threshold - cutoff) / 16;
        if (miss < least_miss) {
            least_miss = miss;
            best = threshold;
        }
    }
    return best;
}

/* Averaging takes thin leaves and wires below the cutoff, so that they fade with distance. */
static void keep_coverage(const level *image, float cutoff, double coverage)
{
    float threshold = find_threshold(image, cutoff, coverage);
    uint8_t least_kept = (uint8_t)ceilf(cutoff * 255);
    for (size_t i = 0; i < (size_t)image->width * image->height; i++) {
        float alpha = image->values[4 * i + 3];
        uint8_t scaled = encode_unit(alpha * cutoff / threshold);
        image->bytes[4 * i + 3] =
            alpha >= threshold ? VELA_MAX(scaled, least_kept) : VELA_MIN(scaled, least_kept - 1);
    }
}

static halving start_halving(const vela_texture *texture, vela_texture_use use)
{
    halving work = {
        .to = {texture->width, texture->height, (uint8_t *)texture->pixels},
        .srgb = use.flags & VELA_USES_OF_SRGB,
        .normal = use.flags & VELA_USE_NORMAL,
        .weighted = (use.flags & VELA_USES_WITH_ALPHA) && !(use.flags & VELA_USE_COLOR),
    };
    for (int byte = 0; byte < 256; byte++) {
        float unit = (float)byte / 255;
        work.linear[byte] = work.srgb ? decode_srgb(unit) : work.normal ? 2 * unit - 1 : unit;
        work.boundaries[byte] = decode_srgb((byte - 0.5) / 255);
    }
    return work;
}

bool vela_mipmaps_fill(const vela_texture *texture, vela_texture_use use, vela_jobs *jobs,
                       const vela_allocator *allocator)
{
    halving work = start_halving(texture, use);
    bool masked = (use.flags & VELA_USES_WITH_ALPHA) == VELA_USE_MASKED && use.cutoff > 0;
    double coverage = masked ? coverage_of(&work.to, use.cutoff) : 0;
    for (uint32_t number = 1; number <= texture->mip_count; number++) {
        work.from = work.to;
        work.to = (level){
            vela_level_side(texture->width, number),
            vela_level_side(texture->height, number),
            work.from.bytes + vela_texture_level_size(texture, number - 1),
            vela_allocate(allocator, vela_texture_level_size(texture, number), sizeof(float)),
        };
        if (work.to.values)
            vela_parallel_for(jobs, work.to.height, ROWS_AT_ONCE, halve_rows, &work);
        vela_free(allocator, work.from.values);
        if (!work.to.values)
            return false;
        if (masked)
            keep_coverage(&work.to, use.cutoff, coverage);
    }
    vela_free(allocator, work.to.values);
    return true;
}
