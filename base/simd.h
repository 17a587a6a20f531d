/* Kernels: hot loops that are written once, with the compiler's vector types, and compiled for each
 * instruction set (KERNELS in cmake/Layers.cmake).
 *
 *     typedef void blur_kernel(float *pixels);              // header
 *     VELA_KERNEL_DECLARE(blur_kernel, vela_blur);
 *     void VELA_KERNEL(vela_blur)(float *pixels) { ... }    // kernel file
 *     VELA_KERNEL_FOR(vela_blur, vela_simd_best())(pixels); // caller
 */
#ifndef VELA_BASE_SIMD_H
#define VELA_BASE_SIMD_H

#include "base/memory.h"

#include <string.h>

typedef enum vela_simd_level {
    VELA_SIMD_BASELINE,
    VELA_SIMD_AVX2,
    VELA_SIMD_AVX512,
} vela_simd_level;

/* The highest level that this processor runs. It runs all the lower ones too. */
vela_simd_level vela_simd_best(void);

#ifndef VELA_KERNEL_VARIANT
#define VELA_KERNEL_VARIANT baseline
#endif
#define VELA_KERNEL_JOIN(name, variant) name##_##variant
#define VELA_KERNEL_NAME(name, variant) VELA_KERNEL_JOIN(name, variant)
#define VELA_KERNEL(name) VELA_KERNEL_NAME(name, VELA_KERNEL_VARIANT)

#ifdef __x86_64__
#define VELA_KERNEL_DECLARE(type, name) type name##_baseline, name##_avx2, name##_avx512
#define VELA_KERNEL_FOR(name, level)                                                               \
    ((level) == VELA_SIMD_AVX512 ? name##_avx512                                                   \
     : (level) == VELA_SIMD_AVX2 ? name##_avx2                                                     \
                                 : name##_baseline)
#else
#define VELA_KERNEL_DECLARE(type, name) type name##_baseline
#define VELA_KERNEL_FOR(name, level) ((void)(level), name##_baseline)
#endif

#if defined(__AVX512F__)
#define VELA_LANES 16
#elif defined(__AVX2__)
#define VELA_LANES 8
#else
#define VELA_LANES 4
#endif

#ifdef VELA_KERNEL_FILE /* Defined by kernel files: the intrinsics are slow to compile. */
#ifdef __x86_64__
#include <immintrin.h>
#endif

typedef float vela_floats __attribute__((vector_size(VELA_LANES * 4)));
typedef int32_t vela_ints __attribute__((vector_size(VELA_LANES * 4)));

VELA_ALWAYS_INLINE vela_floats vela_floats_load(const float *unaligned)
{
    vela_floats loaded;
    memcpy(&loaded, unaligned, sizeof loaded);
    return loaded;
}

/* A quad is four neighbouring lanes. Work that stays within quads is the same at every width. */
#define VELA_QUADS (VELA_LANES / 4)
typedef float vela_quad __attribute__((vector_size(16)));

/* In each quad, picks lanes 0 to 3 from `a`, or 4 to 7 from `b`. */
#define VELA_LANE(quad, pick) ((quad)*4 + (pick) % 4 + (pick) / 4 * VELA_LANES)
#define VELA_QUAD(quad, i, j, k, l)                                                                \
    VELA_LANE(quad, i), VELA_LANE(quad, j), VELA_LANE(quad, k), VELA_LANE(quad, l)
#if VELA_LANES == 16
#define VELA_SHUFFLE(a, b, ...)                                                                    \
    __builtin_shufflevector(a, b, VELA_QUAD(0, __VA_ARGS__), VELA_QUAD(1, __VA_ARGS__),            \
                            VELA_QUAD(2, __VA_ARGS__), VELA_QUAD(3, __VA_ARGS__))
#elif VELA_LANES == 8
#define VELA_SHUFFLE(a, b, ...)                                                                    \
    __builtin_shufflevector(a, b, VELA_QUAD(0, __VA_ARGS__), VELA_QUAD(1, __VA_ARGS__))
#else
#define VELA_SHUFFLE(a, b, ...) __builtin_shufflevector(a, b, VELA_QUAD(0, __VA_ARGS__))
#endif

/* Transposes four vectors as 4x4 matrices, quad by quad. */
VELA_ALWAYS_INLINE void vela_floats_transpose(vela_floats v[4])
{
    vela_floats low01 = VELA_SHUFFLE(v[0], v[1], 0, 4, 1, 5);
    vela_floats high01 = VELA_SHUFFLE(v[0], v[1], 2, 6, 3, 7);
    vela_floats low23 = VELA_SHUFFLE(v[2], v[3], 0, 4, 1, 5);
    vela_floats high23 = VELA_SHUFFLE(v[2], v[3], 2, 6, 3, 7);
    v[0] = VELA_SHUFFLE(low01, low23, 0, 1, 4, 5);
    v[1] = VELA_SHUFFLE(low01, low23, 2, 3, 6, 7);
    v[2] = VELA_SHUFFLE(high01, high23, 0, 1, 4, 5);
    v[3] = VELA_SHUFFLE(high01, high23, 2, 3, 6, 7);
}

/* Zeroes all but the last lane of each quad. */
VELA_ALWAYS_INLINE vela_floats vela_floats_keep_last(vela_floats v)
{
    const vela_ints none = {0};
    return (vela_floats)((vela_ints)v & VELA_SHUFFLE(none, ~none, 0, 1, 2, 7));
}

/* Writes `base` plus the position of each set bit, and returns how many. It may write 64 numbers.
 */
VELA_ALWAYS_INLINE uint32_t vela_list_bits(uint64_t bits, uint32_t base, uint32_t *list)
{
    uint32_t count = 0;
#if VELA_LANES == 16
    vela_ints numbers =
        (vela_ints){0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15} + (int32_t)base;
    for (int part = 0; part < 4; part++, numbers += 16, bits >>= 16) {
        _mm512_storeu_si512(list + count,
                            _mm512_maskz_compress_epi32((__mmask16)bits, (__m512i)numbers));
        count += (uint32_t)__builtin_popcount((uint16_t)bits);
    }
#else
    if (bits == UINT64_MAX)
        for (bits = 0; count < 64; count++)
            list[count] = base + count;
    for (; bits; bits &= bits - 1)
        list[count++] = base + (uint32_t)__builtin_ctzll(bits);
#endif
    return count;
}

/* Loads each quad from an address of its own. */
VELA_ALWAYS_INLINE vela_floats vela_floats_join(const float *const quads[VELA_QUADS])
{
#if VELA_LANES == 16
    __m512 joined = _mm512_castps128_ps512(_mm_loadu_ps(quads[0]));
    joined = _mm512_mask_broadcast_f32x4(joined, 0x00f0, _mm_loadu_ps(quads[1]));
    joined = _mm512_mask_broadcast_f32x4(joined, 0x0f00, _mm_loadu_ps(quads[2]));
    return _mm512_mask_broadcast_f32x4(joined, 0xf000, _mm_loadu_ps(quads[3]));
#elif VELA_LANES == 8
    return _mm256_loadu2_m128(quads[1], quads[0]);
#else
    return vela_floats_load(quads[0]);
#endif
}

/* Loads one quad into all. */
VELA_ALWAYS_INLINE vela_floats vela_floats_repeat(const float *quad)
{
#if VELA_LANES == 16
    return _mm512_broadcast_f32x4(_mm_loadu_ps(quad));
#elif VELA_LANES == 8
    return _mm256_broadcast_ps((const __m128 *)quad);
#else
    return vela_floats_load(quad);
#endif
}

/* Loads or stores the first `count` quads, up to three, and touches no memory beyond them. */
VELA_ALWAYS_INLINE vela_floats vela_floats_load_quads(const float *from, int count)
{
#if VELA_LANES == 16
    (void)count;
    return _mm512_insertf32x4(_mm512_zextps256_ps512(_mm256_loadu_ps(from)), _mm_loadu_ps(from + 8),
                              2);
#else
    return count == 1 ? vela_floats_repeat(from) : vela_floats_load(from);
#endif
}

VELA_ALWAYS_INLINE void vela_floats_store_quads(float *to, vela_floats v, int count)
{
#if VELA_LANES == 16
    (void)count;
    _mm256_storeu_ps(to, _mm512_castps512_ps256(v));
    _mm_storeu_ps(to + 8, _mm512_extractf32x4_ps(v, 2));
#else
    memcpy(to, &v, (size_t)count * sizeof(vela_quad));
#endif
}

/* Bit i is the sign of lane i, so it is set where a comparison held. */
VELA_ALWAYS_INLINE uint32_t vela_ints_signs(vela_ints lanes)
{
#if VELA_LANES == 16
    return _mm512_movepi32_mask((__m512i)lanes);
#elif VELA_LANES == 8
    return (uint32_t)_mm256_movemask_ps((__m256)lanes);
#elif defined(__x86_64__)
    return (uint32_t)_mm_movemask_ps((__m128)lanes);
#else
    return (lanes[0] < 0) | (lanes[1] < 0) << 1 | (lanes[2] < 0) << 2 | (lanes[3] < 0) << 3;
#endif
}
#endif

#endif
