/* A most-significant-digit radix sort. Each split takes its digit from the highest bits in which
 * the keys differ, so constant fields cost nothing, and leaves buckets of about one item, which one
 * pass of insertion puts in order. */
#include <vela/sort.h>

#include "base/memory.h"

#include <string.h>

enum {
    SMALL_BUCKET = 24,
    MOST_DIGIT_BITS = 11
};

/* `to` may be `from`. */
static void insertion_sort(const vela_sort_item *from, vela_sort_item *to, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        vela_sort_item item = from[i];
        uint32_t at = i;
        for (; at > 0 && to[at - 1].key > item.key; at--)
            to[at] = to[at - 1];
        to[at] = item;
    }
}

static uint32_t bit_width(uint64_t value)
{
    return 64 - (uint32_t)__builtin_clzll(value);
}

/* Sorts `items` into `result`, which is either `items` or `spare`. Each level of recursion settles
 * at least five bits, so it is at most thirteen deep. */
static void split(vela_sort_item *items, vela_sort_item *spare, vela_sort_item *result,
                  uint32_t count)
{
    uint64_t differing = 0;
    for (uint32_t i = 1; i < count; i++)
        differing |= items[i].key ^ items[0].key;
    if (!differing) {
        if (result != items)
            memcpy(result, items, count * sizeof *items);
        return;
    }

    uint32_t bits = VELA_MIN(VELA_MIN(bit_width(count) + 1, MOST_DIGIT_BITS), bit_width(differing));
    uint32_t shift = bit_width(differing) - bits, mask = (1u << bits) - 1;
    uint32_t ends[1 << MOST_DIGIT_BITS], largest = 0;
    memset(ends, 0, sizeof *ends << bits);
    for (uint32_t i = 0; i < count; i++)
        ends[items[i].key >> shift & mask]++;
    for (uint32_t digit = 0, start = 0; digit <= mask; digit++) {
        uint32_t size = ends[digit];
        largest = VELA_MAX(largest, size);
        ends[digit] = start;
        start += size;
    }
    for (uint32_t i = 0; i < count; i++)
        spare[ends[items[i].key >> shift & mask]++] = items[i];

    uint32_t done = 0;
    for (uint32_t digit = 0, start = 0; largest > SMALL_BUCKET && digit <= mask;
         start = ends[digit++]) {
        if (ends[digit] - start <= SMALL_BUCKET)
            continue;
        insertion_sort(spare + done, result + done, start - done);
        split(spare + start, items + start, result + start, ends[digit] - start);
        done = ends[digit];
    }
    insertion_sort(spare + done, result + done, count - done);
}

void vela_sort(vela_sort_item *items, vela_sort_item *scratch, size_t count)
{
    if (count <= SMALL_BUCKET)
        insertion_sort(items, items, (uint32_t)count);
    else
        split(items, scratch, items, (uint32_t)count);
}
