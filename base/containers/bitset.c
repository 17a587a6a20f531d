#include "base/containers/bitset.h"

#include <string.h>

bool vela_bits_grow(const vela_allocator *allocator, uint64_t **words, size_t old_bits, size_t bits)
{
    size_t had = vela_bits_words(old_bits), needs = vela_bits_words(bits);
    if (!vela_resize(allocator, words, needs, sizeof **words))
        return false;
    memset(*words + had, 0, (needs - had) * sizeof **words);
    return true;
}
