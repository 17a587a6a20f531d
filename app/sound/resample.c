#define VELA_KERNEL_FILE
#include "app/sound/resample.h"

enum {
    REACH = VELA_DOUBLING_REACH,
    CHUNK = 16, /* Loops go by whole chunks, so that they are vectorized with no remainder. */
    TAPS = 4,
};

/* A sinc under a Hann window 17 samples wide, at 0.5, 1.5 and so on, scaled to a gain of one. */
static const float HALFWAY[REACH] = {0.631176301f, -0.196306783f, 0.102023068f, -0.057914905f,
                                     0.032103237f, -0.016038214f, 0.006390225f, -0.001432930f};

typedef int16_t shorts __attribute__((vector_size(VELA_LANES * 2)));

VELA_ALWAYS_INLINE vela_floats widen_mono(const int16_t *samples)
{
    shorts narrow;
    memcpy(&narrow, samples, sizeof narrow);
    return __builtin_convertvector(__builtin_convertvector(narrow, vela_ints), vela_floats);
}

/* Every other sample. Each is the upper half of a lane, so this also reads the one before it. */
VELA_ALWAYS_INLINE vela_floats widen_stereo(const int16_t *samples)
{
    vela_ints pairs;
    memcpy(&pairs, samples - 1, sizeof pairs);
    return __builtin_convertvector(pairs >> 16, vela_floats);
}

/* Puts a sample after each of `count`. */
VELA_ALWAYS_INLINE void double_rate(const float *restrict in, size_t count, float *restrict out)
{
    for (size_t done = 0; done < count; done += CHUNK, in += CHUNK)
#pragma GCC unroll 1
        for (ptrdiff_t i = 0; i < CHUNK; i++) {
            float sums[2] = {0};
#pragma GCC unroll 8
            for (ptrdiff_t away = 0; away < REACH; away++)
                sums[away % 2] += HALFWAY[away] * (in[i - away] + in[i + 1 + away]);
            out[2 * (done + i)] = in[i];
            out[2 * (done + i) + 1] = sums[0] + sums[1];
        }
}

/* The four samples from each start. */
VELA_ALWAYS_INLINE void gather(const float *in, const uint32_t *starts, vela_floats taps[TAPS])
{
#if VELA_LANES == 16
    if (starts[VELA_LANES - 1] - starts[0] < 2 * VELA_LANES) {
        vela_ints picks;
        memcpy(&picks, starts, sizeof picks);
        picks -= (int32_t)starts[0];
        in += starts[0];
        for (int tap = 0; tap < TAPS; tap++)
            taps[tap] = _mm512_permutex2var_ps(vela_floats_load(in + tap), (__m512i)picks,
                                               vela_floats_load(in + tap + VELA_LANES));
        return;
    }
#endif
    for (int row = 0; row < TAPS; row++) {
        const float *quads[VELA_QUADS];
        for (int quad = 0; quad < VELA_QUADS; quad++)
            quads[quad] = in + starts[4 * quad + row];
        taps[row] = vela_floats_join(quads);
    }
    vela_floats_transpose(taps);
}

/* Lagrange's cubic, `t` of the way from the second to the third of the samples at each start. */
VELA_ALWAYS_INLINE vela_floats interpolate(const float *in, const uint32_t *starts, vela_floats t)
{
    vela_floats taps[TAPS];
    gather(in, starts, taps);
    vela_floats a = taps[0], b = taps[1], c = taps[2], d = taps[3];
    vela_floats square = 0.5f * (a + c) - b, cube = (1 / 6.0f) * (d - a) + 0.5f * (b - c);
    return b + t * (0.5f * (c - a) - cube) + t * t * (square + t * cube);
}

void VELA_KERNEL(vela_resample)(const vela_excerpt *excerpt, float block[2][VELA_BLOCK_FRAMES])
{
    const vela_excerpt self = *excerpt;
    bool doubles = self.step < 1, is_mono = self.channel_count == 1;
    /* The samples that the cubic passes through, from the one before the first place. */
    size_t count = (size_t)(self.step * VELA_BLOCK_FRAMES) + TAPS + 1;
    float first = doubles ? 2 * self.first + 1 : self.first;
    float step = doubles ? 2 * self.step : self.step;

    vela_floats frames;
    for (int lane = 0; lane < VELA_LANES; lane++)
        frames[lane] = (float)lane;
    uint32_t starts[VELA_BLOCK_FRAMES];
    vela_floats fractions[VELA_BLOCK_FRAMES / VELA_LANES];
    for (int i = 0; i < VELA_BLOCK_FRAMES; i += VELA_LANES) {
        vela_floats places = first + (frames + (float)i) * step;
        vela_ints whole = __builtin_convertvector(places, vela_ints);
        fractions[i / VELA_LANES] = places - __builtin_convertvector(whole, vela_floats);
        memcpy(starts + i, &whole, sizeof whole);
    }

    for (size_t channel = 0; channel < self.channel_count; channel++) {
        _Alignas(VELA_CACHE_LINE) float window[VELA_LONGEST_EXCERPT];
        _Alignas(VELA_CACHE_LINE) float doubled[2 * (VELA_BLOCK_FRAMES + 2 * CHUNK)];
        size_t skipped = VELA_EXCERPT_LEAD - (doubles ? REACH : 1);
        size_t needed = doubles ? (count + CHUNK - 1) / CHUNK * CHUNK + 2 * REACH - 1 : count;
        for (size_t i = 0; i < needed; i += VELA_LANES) {
            vela_floats wide = is_mono ? widen_mono(self.samples + skipped + i)
                                       : widen_stereo(self.samples + 2 * (skipped + i) + channel);
            memcpy(window + i, &wide, sizeof wide);
        }
        if (doubles)
            double_rate(window + REACH - 1, count, doubled);
#pragma GCC unroll 1
        for (int i = 0; i < VELA_BLOCK_FRAMES; i += VELA_LANES) {
            vela_floats curve =
                interpolate(doubles ? doubled : window, starts + i, fractions[i / VELA_LANES]);
            for (uint32_t side = 0; side < 2; side++) {
                if (!is_mono && side != channel)
                    continue;
                vela_floats gains = self.gains[side] + self.slopes[side] * (frames + (float)i);
                vela_floats sum = vela_floats_load(block[side] + i) + curve * gains;
                memcpy(block[side] + i, &sum, sizeof sum);
            }
        }
    }
}
