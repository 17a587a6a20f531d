/* Growable typed arrays. A zeroed one is empty. The macros may evaluate their arguments twice. */
#ifndef VELA_BASE_CONTAINERS_ARRAY_H
#define VELA_BASE_CONTAINERS_ARRAY_H

#include "base/memory.h"

#define VELA_ARRAY(type)                                                                           \
    struct {                                                                                       \
        __typeof__(type) *items;                                                                   \
        uint32_t count, capacity;                                                                  \
    }

typedef VELA_ARRAY(uint32_t) vela_indices;

/* Makes room for `total` items. False, with nothing changed, if memory is short. */
#define vela_array_reserve(allocator, array, total)                                                \
    (VELA_LIKELY((size_t)(total) <= (array)->capacity) ||                                          \
     vela_array_grow(allocator, &(array)->items, &(array)->capacity, total,                        \
                     sizeof *(array)->items))

/* Appends a value. False, with nothing changed, if memory is short. */
#define vela_array_push(allocator, array, ...)                                                     \
    (vela_array_reserve(allocator, array, (size_t)(array)->count + 1) &&                           \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

/* Removes the item at `position`, and keeps the order of the rest. */
#define vela_array_remove(array, position)                                                         \
    memmove((array)->items + (position), (array)->items + (position) + 1,                          \
            (--(array)->count - (position)) * sizeof *(array)->items)

/* Removes the last item that equals `value`, if there is one. */
#define vela_array_remove_value(array, value)                                                      \
    do {                                                                                           \
        uint32_t after_ = (array)->count;                                                          \
        while (after_ && (array)->items[after_ - 1] != (value))                                    \
            after_--;                                                                              \
        if (after_)                                                                                \
            vela_array_remove(array, after_ - 1);                                                  \
    } while (0)

#define vela_array_free(allocator, array)                                                          \
    (vela_free(allocator, (array)->items), (array)->items = NULL,                                  \
     (array)->count = (array)->capacity = 0)

/* The capacity to grow to, so that appending takes constant time on average. */
size_t vela_grown_capacity(size_t capacity, size_t total);

bool vela_array_grow(const vela_allocator *allocator, void *items, uint32_t *capacity, size_t total,
                     size_t item_size);

#endif
