/* Sets of small integers, as arrays of 64-bit words. Ranges are [first, end). */
#ifndef VELA_BASE_CONTAINERS_BITSET_H
#define VELA_BASE_CONTAINERS_BITSET_H

#include "base/memory.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

static inline size_t vela_bits_words(size_t bits)
{
    return (bits + 63) / 64;
}

static inline bool vela_bits_test(const uint64_t *words, uint32_t bit)
{
    return words[bit / 64] >> (bit % 64) & 1;
}

static inline void vela_bits_set(uint64_t *words, uint32_t bit)
{
    words[bit / 64] |= UINT64_C(1) << (bit % 64);
}

/* For threads that set bits of one set at once. */
static inline void vela_bits_set_shared(uint64_t *words, uint32_t bit)
{
    uint64_t *word = &words[bit / 64], mask = UINT64_C(1) << (bit % 64);
    if (!(__atomic_load_n(word, __ATOMIC_RELAXED) & mask))
        __atomic_fetch_or(word, mask, __ATOMIC_RELAXED);
}

static inline void vela_bits_clear(uint64_t *words, uint32_t bit)
{
    words[bit / 64] &= ~(UINT64_C(1) << (bit % 64));
}

static inline void vela_bits_assign(uint64_t *words, uint32_t bit, bool value)
{
    vela_bits_clear(words, bit);
    words[bit / 64] |= (uint64_t)value << (bit % 64);
}

/* Removes the lowest bit of a word that is not zero, and returns its position. */
static inline uint32_t vela_bits_pop(uint64_t *word)
{
    uint32_t bit = (uint32_t)__builtin_ctzll(*word);
    *word &= *word - 1;
    return bit;
}

/* The bits of word `index` that lie in a range, which must reach into that word. */
static inline uint64_t vela_bits_range_mask(uint32_t index, uint32_t first, uint32_t end)
{
    uint64_t from_first = index == first / 64 ? UINT64_MAX << (first % 64) : UINT64_MAX;
    uint64_t before_end = index == end / 64 ? ~(UINT64_MAX << (end % 64)) : UINT64_MAX;
    return from_first & before_end;
}

/* The first bit of the range that equals `value`, or `end`. */
static inline uint32_t vela_bits_find(const uint64_t *words, bool value, uint32_t first,
                                      uint32_t end)
{
    if (first >= end)
        return end;
    uint64_t flip = value ? 0 : UINT64_MAX;
    uint32_t index = first / 64, last = (end - 1) / 64;
    uint64_t word = (words[index] ^ flip) & UINT64_MAX << (first % 64);
    while (!word) {
        if (index++ == last)
            return end;
        word = words[index] ^ flip;
    }
    uint32_t found = index * 64 + vela_bits_pop(&word);
    return VELA_MIN(found, end);
}

/* The top bits of 64 bytes, as a word. */
static inline uint64_t vela_bits_from_bytes(const uint8_t *bytes)
{
    uint64_t word = 0;
#ifdef __SSE2__
    for (int i = 0; i < 64; i += 16)
        word |= (uint64_t)_mm_movemask_epi8(_mm_loadu_si128((const __m128i *)(bytes + i))) << i;
#else
    for (int i = 0; i < 64; i++)
        word |= (uint64_t)(bytes[i] >> 7) << i;
#endif
    return word;
}

/* Which of 64 numbers are zero, as a word. */
static inline uint64_t vela_bits_where_zero(const uint16_t *numbers)
{
    uint8_t bytes[64];
    for (int i = 0; i < 64; i++)
        bytes[i] = numbers[i] ? 0 : 0xff;
    return vela_bits_from_bytes(bytes);
}

/* Sets the top bit of each of 64 bytes whose bit is set in `word`. */
static inline void vela_bits_add_to_bytes(uint8_t *bytes, uint64_t word)
{
    const uint64_t each = UINT64_C(0x0101010101010101);
    for (int i = 0; i < 64; i += 8) {
        /* Byte k keeps bit k of a copy; adding 0x7f carries that, if set, into its top bit. */
        uint64_t own = (word >> i & 0xff) * each & UINT64_C(0x8040201008040201), eight;
        memcpy(&eight, bytes + i, sizeof eight);
        eight |= (own + 0x7f * each) & 0x80 * each;
        memcpy(bytes + i, &eight, sizeof eight);
    }
}

/* Grows `*words` from room for `old_bits` to room for `bits`; the new ones are clear. */
bool vela_bits_grow(const vela_allocator *allocator, uint64_t **words, size_t old_bits,
                    size_t bits);

#endif
