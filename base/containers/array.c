#include "base/containers/array.h"

size_t vela_grown_capacity(size_t capacity, size_t total)
{
    size_t doubled = VELA_MIN(capacity * 2, UINT32_MAX);
    return VELA_MAX(VELA_MAX(doubled, total), 8);
}

bool vela_array_grow(const vela_allocator *allocator, void *items, uint32_t *capacity, size_t total,
                     size_t item_size)
{
    size_t grown = vela_grown_capacity(*capacity, total);
    if (grown > UINT32_MAX || !vela_resize(allocator, items, grown, item_size))
        return false;
    *capacity = (uint32_t)grown;
    return true;
}
