#include "render/content/ranges.h"

#include <string.h>

static void remove_hole(vela_ranges *ranges, uint32_t at)
{
    vela_range *hole = &ranges->holes.items[at];
    memmove(hole, hole + 1, (--ranges->holes.count - at) * sizeof *hole);
}

bool vela_ranges_take(const vela_allocator *allocator, vela_ranges *ranges, uint64_t count,
                      vela_range *range, vela_error *error)
{
    /* Each hole lies before a taken range, so this is all the room that releasing can need. */
    if (!vela_array_reserve(allocator, &ranges->holes, ranges->taken + 2))
        return vela_fail_memory(error);
    uint32_t at = 0;
    while (at < ranges->holes.count && ranges->holes.items[at].count < count)
        at++;

    if (at < ranges->holes.count) {
        vela_range *hole = &ranges->holes.items[at];
        *range = (vela_range){hole->first, (uint32_t)count};
        *hole = (vela_range){hole->first + range->count, hole->count - range->count};
        if (!hole->count)
            remove_hole(ranges, at);
    } else if (ranges->end + count <= INT32_MAX) {
        *range = (vela_range){ranges->end, (uint32_t)count};
        ranges->end += range->count;
    } else {
        return vela_fail(error, VELA_ERROR_LIMIT, "the meshes pass the limit of 8 GiB");
    }
    ranges->taken++;
    return true;
}

void vela_ranges_release(vela_ranges *ranges, vela_range range)
{
    if (!range.count)
        return;
    ranges->taken--;
    vela_range *holes = ranges->holes.items;
    uint32_t at = 0;
    while (at < ranges->holes.count && holes[at].first + holes[at].count < range.first)
        at++;
    while (at < ranges->holes.count && holes[at].first <= range.first + range.count) {
        range = (vela_range){VELA_MIN(range.first, holes[at].first), range.count + holes[at].count};
        remove_hole(ranges, at);
    }

    if (range.first + range.count == ranges->end) {
        ranges->end = range.first;
        return;
    }
    memmove(holes + at + 1, holes + at, (ranges->holes.count++ - at) * sizeof *holes);
    holes[at] = range;
}
