/* BC7 in its three modes that need no partitions. Mode 6 is one line through all four channels.
 * Modes 4 and 5 give one channel a line of its own, which suits alpha and packed factors. */
#include "assets/cook/texture/blocks.h"

#include "base/memory.h"

#include <math.h>

enum {
    GOOD_ENOUGH = 16 * 4, /* A squared error, over a block, that is not worth another mode. */
    REFINEMENTS = 2,
};

/* Channels from `first` up to `end`, as a choice for each pixel between two ends. */
typedef struct line {
    int first, end, end_bits, index_bits;
    int ends[2][4];
    uint8_t indices[16];
    int error;
} line;

/* A block by channel, so that loops over its pixels become vector instructions. */
typedef struct planes {
    float values[4][16];
} planes;

/* Out of 64. */
static int weight_of(int index, int index_bits)
{
    int last = (1 << index_bits) - 1;
    return (index * 64 + last / 2) / last;
}

static int shade_of(const line *fit, int channel, int weight)
{
    int bits = fit->end_bits, a = fit->ends[0][channel], b = fit->ends[1][channel];
    a = a << (8 - bits) | a >> (2 * bits - 8);
    b = b << (8 - bits) | b >> (2 * bits - 8);
    return (a * (64 - weight) + b * weight + 32) >> 6;
}

static int nearest(float value, int most)
{
    return (int)(VELA_MIN(VELA_MAX(value, 0), (float)most) + 0.5f);
}

/* In mode 6, the channels of an end share their lowest bit. Full alpha must stay full. */
static void round_end(const line *fit, const float *exact, int *end)
{
    int most = (1 << fit->end_bits) - 1;
    if (fit->end - fit->first < 4) {
        for (int channel = fit->first; channel < fit->end; channel++)
            end[channel] = nearest(exact[channel] * (float)most / 255, most);
        return;
    }
    float misses[2] = {0};
    for (int low = 0; low < 2; low++)
        for (int channel = 0; channel < 4; channel++)
            misses[low] +=
                fabsf((float)(2 * nearest((exact[channel] - (float)low) / 2, 127) + low) -
                      exact[channel]);
    int low = exact[3] > 254.5f || (exact[3] >= 0.5f && misses[1] < misses[0]);
    for (int channel = 0; channel < 4; channel++)
        end[channel] = 2 * nearest((exact[channel] - (float)low) / 2, 127) + low;
}

static void choose_indices(line *fit, const planes *block)
{
    float along[16] = {0}, length = 0;
    for (int channel = fit->first; channel < fit->end; channel++) {
        float from = (float)shade_of(fit, channel, 0),
              step = (float)shade_of(fit, channel, 64) - from;
        length += step * step;
        for (int i = 0; i < 16; i++)
            along[i] += (block->values[channel][i] - from) * step;
    }
    int last = (1 << fit->index_bits) - 1, weights[16];
    float scale = length > 0 ? (float)last / length : 0;
    for (int i = 0; i < 16; i++) {
        fit->indices[i] = (uint8_t)nearest(along[i] * scale, last);
        weights[i] = weight_of(fit->indices[i], fit->index_bits);
    }
    int error = 0;
    for (int channel = fit->first; channel < fit->end; channel++) {
        for (int i = 0; i < 16; i++) {
            int miss = shade_of(fit, channel, weights[i]) - (int)block->values[channel][i];
            error += miss * miss;
        }
    }
    fit->error = error;
}

/* The ends that are best, by least squares, for pixels that lie at `places` from 0 to 1. */
static void fit_ends(line *fit, const planes *block, const float *places)
{
    float middle = 0, spread = 0, exact[2][4] = {0};
    for (int i = 0; i < 16; i++)
        middle += places[i] / 16;
    for (int i = 0; i < 16; i++)
        spread += (places[i] - middle) * (places[i] - middle);
    for (int channel = fit->first; channel < fit->end; channel++) {
        float mean = 0, slope = 0;
        for (int i = 0; i < 16; i++) {
            mean += block->values[channel][i] / 16;
            slope += block->values[channel][i] * (places[i] - middle);
        }
        slope = spread > 0x1p-10f ? slope / spread : 0;
        exact[0][channel] = mean - slope * middle;
        exact[1][channel] = exact[0][channel] + slope;
    }
    round_end(fit, exact[0], fit->ends[0]);
    round_end(fit, exact[1], fit->ends[1]);
    choose_indices(fit, block);
}

/* Starts from the channel that varies most, which refining turns towards the principal axis. */
static line fit_line(const planes *block, int first, int end, int end_bits, int index_bits)
{
    float places[16] = {0}, widest = 0;
    for (int channel = first; channel < end; channel++) {
        float low = 255, high = 0;
        for (int i = 0; i < 16; i++) {
            low = VELA_MIN(low, block->values[channel][i]);
            high = VELA_MAX(high, block->values[channel][i]);
        }
        for (int i = 0; high - low > widest && i < 16; i++)
            places[i] = (block->values[channel][i] - low) / (high - low);
        widest = VELA_MAX(widest, high - low);
    }
    line best = {first, end, end_bits, index_bits};
    fit_ends(&best, block, places);
    for (int round = 0; round < REFINEMENTS && best.error; round++) {
        line next = best;
        for (int i = 0; i < 16; i++)
            places[i] = (float)weight_of(best.indices[i], index_bits) / 64;
        fit_ends(&next, block, places);
        if (next.error >= best.error)
            break;
        best = next;
    }
    return best;
}

typedef struct candidate {
    int mode;
    int lone; /* The channel that takes alpha's place, and has the second line. */
    line lines[2];
} candidate;

static int error_of(const candidate *choice)
{
    return choice->lines[0].error + choice->lines[1].error;
}

static void try_lone_channel(planes block, int lone, candidate *best)
{
    static const struct {
        int mode, end_bits[2], index_bits[2];
    } ways[] = {{5, {7, 8}, {2, 2}}, {4, {5, 6}, {2, 3}}, {4, {5, 6}, {3, 2}}};
    for (int i = 0; i < 16; i++) {
        float value = block.values[lone][i];
        block.values[lone][i] = block.values[3][i];
        block.values[3][i] = value;
    }
    for (size_t way = 0; way < VELA_COUNT_OF(ways); way++) {
        candidate next = {ways[way].mode, lone};
        next.lines[0] = fit_line(&block, 0, 3, ways[way].end_bits[0], ways[way].index_bits[0]);
        if (error_of(&next) >= error_of(best))
            continue;
        next.lines[1] = fit_line(&block, 3, 4, ways[way].end_bits[1], ways[way].index_bits[1]);
        if (error_of(&next) < error_of(best))
            *best = next;
    }
}

static vela_block decode(const candidate *choice)
{
    vela_block block = {0};
    for (const line *fit = choice->lines; fit < choice->lines + 2; fit++) {
        for (int channel = fit->first; channel < fit->end; channel++) {
            int place = channel == 3 ? choice->lone : channel == choice->lone ? 3 : channel;
            for (int i = 0; i < 16; i++)
                block.pixels[i][place] =
                    (uint8_t)shade_of(fit, channel, weight_of(fit->indices[i], fit->index_bits));
        }
    }
    return block;
}

/* The channel in which `decoded` is furthest from the block. */
static int worst_channel(const vela_block *block, const vela_block *decoded)
{
    int errors[4] = {0}, worst = 3;
    for (int i = 0; i < 16; i++) {
        for (int channel = 0; channel < 4; channel++) {
            int miss = block->pixels[i][channel] - decoded->pixels[i][channel];
            errors[channel] += miss * miss;
        }
    }
    for (int channel = 0; channel < 3; channel++)
        worst = errors[channel] > errors[worst] ? channel : worst;
    return worst;
}

typedef struct bit_writer {
    unsigned __int128 bits;
    int count;
} bit_writer;

static void put(bit_writer *out, int value, int count)
{
    out->bits |= (unsigned __int128)value << out->count;
    out->count += count;
}

/* The top bit of the first index is not stored, so the ends are swapped if it is set. */
static void anchor(line *fit)
{
    int last = (1 << fit->index_bits) - 1;
    if (fit->indices[0] <= last / 2)
        return;
    for (int i = 0; i < 16; i++)
        fit->indices[i] = (uint8_t)(last - fit->indices[i]);
    for (int channel = 0; channel < 4; channel++) {
        int first = fit->ends[0][channel];
        fit->ends[0][channel] = fit->ends[1][channel];
        fit->ends[1][channel] = first;
    }
}

static void put_ends(bit_writer *out, const line *fit, int shared_bits)
{
    for (int channel = fit->first; channel < fit->end; channel++)
        for (int end = 0; end < 2; end++)
            put(out, fit->ends[end][channel] >> shared_bits, fit->end_bits - shared_bits);
    for (int end = 0; shared_bits && end < 2; end++)
        put(out, fit->ends[end][0] & 1, 1);
}

static void put_indices(bit_writer *out, const line *fit)
{
    for (int i = 0; i < 16; i++)
        put(out, fit->indices[i], fit->index_bits - (i == 0));
}

static void pack(candidate choice, uint8_t *bytes)
{
    bit_writer out = {0};
    put(&out, 1 << choice.mode, choice.mode + 1);
    anchor(&choice.lines[0]);
    if (choice.mode == 6) {
        put_ends(&out, &choice.lines[0], 1);
        put_indices(&out, &choice.lines[0]);
    } else {
        bool swapped = choice.lines[0].index_bits == 3; /* The shorter indices come first. */
        anchor(&choice.lines[1]);
        put(&out, (choice.lone + 1) % 4, 2);
        put(&out, swapped, choice.mode == 4);
        put_ends(&out, &choice.lines[0], 0);
        put_ends(&out, &choice.lines[1], 0);
        put_indices(&out, &choice.lines[swapped]);
        put_indices(&out, &choice.lines[!swapped]);
    }
    memcpy(bytes, &out.bits, sizeof out.bits);
}

vela_block vela_block_compress_bc7(const vela_block *block, uint8_t *bytes)
{
    planes values;
    bool even_alpha = true;
    for (int i = 0; i < 16; i++) {
        for (int channel = 0; channel < 4; channel++)
            values.values[channel][i] = block->pixels[i][channel];
        even_alpha &= block->pixels[i][3] == block->pixels[0][3];
    }
    candidate best = {6, 3, {fit_line(&values, 0, 4, 8, 4)}};
    vela_block decoded = decode(&best);
    if (error_of(&best) > GOOD_ENOUGH) {
        int worst = worst_channel(block, &decoded);
        try_lone_channel(values, worst, &best);
        /* The channel that led the line misses least, yet may be the odd one out. */
        for (int lone = 0; lone < 4 - even_alpha && error_of(&best) > 4 * GOOD_ENOUGH; lone++)
            if (lone != worst)
                try_lone_channel(values, lone, &best);
        decoded = decode(&best);
    }
    pack(best, bytes);
    return decoded;
}
