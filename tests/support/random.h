/* Seeded random numbers for tests and benchmarks (SplitMix64). The state may start as anything. */
#ifndef VELA_TESTS_RANDOM_H
#define VELA_TESTS_RANDOM_H

#include <stdint.h>

static inline uint64_t random_bits(uint64_t *state)
{
    uint64_t bits = *state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

static inline uint32_t random_below(uint64_t *state, uint32_t end)
{
    return (uint32_t)((random_bits(state) >> 32) * end >> 32);
}

static inline float random_between(uint64_t *state, float low, float high)
{
    return low + (high - low) * (float)(random_bits(state) >> 40) / (float)(1 << 24);
}

#endif
