/* Sorting by 64-bit keys, as render queues do. */
#ifndef VELA_SORT_H
#define VELA_SORT_H

#include <vela/common.h>

VELA_BEGIN_DECLARATIONS

/* The payload goes with its key, and means what you like. */
typedef struct vela_sort_item {
    uint64_t key;
    uint64_t payload;
} vela_sort_item;

/* Sorts `items` by ascending key; equal keys keep their order. `scratch` is room for `count` more
 * items, and `count` is below 2^32. Allocates nothing and cannot fail. Any thread. */
void vela_sort(vela_sort_item *items, vela_sort_item *scratch, size_t count);

VELA_END_DECLARATIONS

#endif
