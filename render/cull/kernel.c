#define VELA_KERNEL_FILE
#include "render/cull/kernel.h"

#include "base/containers/bitset.h"

#include <math.h>

enum {
    PREFETCH_BLOCKS = 8
};

typedef struct plane {
    float normal[3], reach[3], offset;
} plane;

/* A bit for each box whose corner furthest along each plane's normal is in front of that plane. The
 * comparison is false for NaN, which is how a box is hidden. */
VELA_ALWAYS_INLINE uint32_t test_block(const plane *planes, const vela_box_block *block)
{
    uint32_t bits = 0;
    for (int lane = 0; lane < VELA_BLOCK_BOXES; lane += VELA_LANES) {
        vela_ints inside = ~(vela_ints){0};
#pragma GCC unroll 6
        for (int side = 0; side < 6; side++) {
            vela_floats distance = planes[side].offset - (vela_floats){0};
#pragma GCC unroll 3
            for (int axis = 0; axis < 3; axis++) {
                vela_floats center = vela_floats_load(&block->center[axis][lane]);
                vela_floats half_size = vela_floats_load(&block->half_size[axis][lane]);
                distance += center * planes[side].normal[axis];
                distance += half_size * planes[side].reach[axis];
            }
            inside &= distance >= 0;
        }
        bits |= vela_ints_signs(inside) << lane;
    }
    return bits;
}

/* Appends `base` plus the position of each bit. */
VELA_ALWAYS_INLINE uint32_t *append_exactly(uint32_t *visible, uint32_t base, uint64_t bits)
{
    while (bits)
        *visible++ = base + vela_bits_pop(&bits);
    return visible;
}

/* The same without a branch to mispredict, but it needs room for a whole block. */
VELA_ALWAYS_INLINE uint32_t *append_block(uint32_t *visible, uint32_t base, uint32_t bits)
{
#if VELA_LANES == 16
    vela_ints numbers = (vela_ints){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    numbers += (int32_t)base;
    _mm512_storeu_si512(visible, _mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)numbers));
    return visible + __builtin_popcount(bits);
#else
    typedef uint32_t four __attribute__((vector_size(16)));
    static const four positions[16] = {{0},    {0},       {1},       {0, 1},      {2},    {0, 2},
                                       {1, 2}, {0, 1, 2}, {3},       {0, 3},      {1, 3}, {0, 1, 3},
                                       {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    static const uint8_t counts[16] = {0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4};
#pragma GCC unroll 4
    for (uint32_t lane = 0; lane < VELA_BLOCK_BOXES; lane += 4) {
        four numbers = positions[bits >> lane & 15] + (base + lane);
        memcpy(visible, &numbers, sizeof numbers);
        visible += counts[bits >> lane & 15];
    }
    return visible;
#endif
}

uint32_t VELA_KERNEL(vela_cull)(const vela_frustum *frustum, const vela_box_block *blocks,
                                uint32_t first, uint32_t end, uint32_t *visible)
{
    plane planes[6];
    for (int side = 0; side < 6; side++) {
        vela_vec4 p = frustum->planes[side];
        planes[side] = (plane){{p.x, p.y, p.z}, {fabsf(p.x), fabsf(p.y), fabsf(p.z)}, p.w};
    }

    uint32_t *next = visible;
    size_t block_end = first < end ? vela_box_block_count(end) : 0;
    for (size_t block = first / VELA_BLOCK_BOXES; block < block_end; block++) {
        const char *ahead = (const char *)&blocks[VELA_MIN(block + PREFETCH_BLOCKS, block_end - 1)];
        for (size_t offset = 0; offset < sizeof *blocks; offset += VELA_CACHE_LINE)
            __builtin_prefetch(ahead + offset);

        uint32_t base = (uint32_t)block * VELA_BLOCK_BOXES;
        uint32_t bits = test_block(planes, &blocks[block]);
        if (VELA_LIKELY(base >= first && end - base >= VELA_BLOCK_BOXES)) {
            next = append_block(next, base, bits);
        } else {
            uint64_t wanted = vela_bits_range_mask(0, VELA_MAX(first, base) - base,
                                                   VELA_MIN(end - base, VELA_BLOCK_BOXES));
            next = append_exactly(next, base, bits & wanted);
        }
    }
    return (uint32_t)(next - visible);
}
