/* Shares out a buffer that can grow, first fit. A zeroed one is empty. */
#ifndef VELA_RENDER_RANGES_H
#define VELA_RENDER_RANGES_H

#include "base/containers/array.h"

typedef struct vela_range {
    uint32_t first, count;
} vela_range;

typedef struct vela_ranges {
    VELA_ARRAY(vela_range) holes; /* In order. None touches another, or `end`. */
    uint32_t end, taken;
} vela_ranges;

/* `count` is not zero. Fails if memory is short, or the buffer would pass 2^31 units. */
bool vela_ranges_take(const vela_allocator *allocator, vela_ranges *ranges, uint64_t count,
                      vela_range *range, vela_error *error);
/* Allocates nothing. An empty range is ignored. */
void vela_ranges_release(vela_ranges *ranges, vela_range range);

#endif
