/* A binary heap of slots, least key first. A zeroed one is empty. */
#ifndef VELA_GRAPH_HEAP_H
#define VELA_GRAPH_HEAP_H

#include "base/containers/array.h"

typedef struct vela_heap_item {
    double key;
    uint32_t slot;
} vela_heap_item;

typedef VELA_ARRAY(vela_heap_item) vela_heap;

static inline bool vela_heap_push(const vela_allocator *allocator, vela_heap *heap,
                                  vela_heap_item item)
{
    if (!vela_array_reserve(allocator, heap, (size_t)heap->count + 1))
        return false;
    uint32_t at = heap->count++;
    for (; at > 0 && heap->items[(at - 1) / 2].key > item.key; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
    return true;
}

static inline vela_heap_item vela_heap_pop(vela_heap *heap)
{
    vela_heap_item *items = heap->items, least = items[0], last = items[--heap->count];
    size_t at = 0;
    for (size_t child; (child = at * 2 + 1) < heap->count; at = child) {
        child += child + 1 < heap->count && items[child + 1].key < items[child].key;
        if (items[child].key >= last.key)
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return least;
}

#endif
