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
