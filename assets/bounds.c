#define VELA_KERNEL_FILE
#include "assets/bounds.h"

#include <math.h>

enum {
    /* Indices are tested, then followed, this many at a time, while they are in the cache. */
    BLOCK = 384,
    PREFETCH_DISTANCE = 8 * BLOCK,
};

/* A point, and a fourth lane that is ignored. */
typedef float lanes __attribute__((vector_size(16)));
typedef int32_t lane_bits __attribute__((vector_size(16)));

typedef struct extent {
    lanes low, high;
    lane_bits poison; /* Zeroes of either sign, until a value is infinite or not a number. */
} extent;

#ifdef __x86_64__
#define lowest _mm_min_ps
#define highest _mm_max_ps
#else
VELA_ALWAYS_INLINE lanes choose(lane_bits first, lanes a, lanes b)
{
    return (lanes)(((lane_bits)a & first) | ((lane_bits)b & ~first));
}
#define lowest(a, b) choose((a) < (b), a, b)
#define highest(a, b) choose((a) > (b), a, b)
#endif

/* For any point but an array's last, as it reads on into the next. */
VELA_ALWAYS_INLINE lanes load_fast(const vela_vec3 *point)
{
    lanes loaded;
    memcpy(&loaded, point, sizeof loaded);
    return loaded;
}

/* Takes three points at a time, so that each step waits less for the one before. */
VELA_ALWAYS_INLINE void extend(extent *box, lanes a, lanes b, lanes c)
{
    box->low = lowest(box->low, lowest(lowest(a, b), c));
    box->high = highest(box->high, highest(highest(a, b), c));
    box->poison |= (lane_bits)(a * 0.0f * b * c);
}

VELA_ALWAYS_INLINE uint32_t highest_index(const uint32_t *indices, size_t first, size_t end)
{
    uint32_t found = 0;
    for (size_t i = first; i < end; i++)
        found = VELA_MAX(found, indices[i]);
    return found;
}

vela_bounds_result VELA_KERNEL(vela_find_bounds)(const vela_primitive *primitive, vela_box *bounds)
{
    const uint32_t *indices = primitive->indices, last = primitive->vertex_count - 1;
    const vela_vec3 *at = primitive->positions;
    extent box = {(lanes){0} + INFINITY, (lanes){0} - INFINITY, {0}};
    for (size_t i = 0, count = primitive->index_count; i < count;) {
        size_t end = VELA_MIN(i + BLOCK, count);
        uint32_t reach = indices ? highest_index(indices, i, end) : last;
        if (reach > last)
            return VELA_BOUNDS_BAD_INDEX;
        size_t ahead = VELA_MIN(PREFETCH_DISTANCE, count - end);
        for (; reach < last && i + 3 <= end; i += 3) {
            __builtin_prefetch(&indices[i + ahead]);
            extend(&box, load_fast(&at[indices[i]]), load_fast(&at[indices[i + 1]]),
                   load_fast(&at[indices[i + 2]]));
        }
        for (; i < end; i++) {
            const vela_vec3 *point = &at[indices ? indices[i] : i];
            lanes loaded = {point->x, point->y, point->z};
            extend(&box, loaded, loaded, loaded);
        }
    }
    *bounds =
        (vela_box){{box.low[0], box.low[1], box.low[2]}, {box.high[0], box.high[1], box.high[2]}};
    return (box.poison[0] | box.poison[1] | box.poison[2]) & INT32_MAX ? VELA_BOUNDS_NOT_FINITE
                                                                       : VELA_BOUNDS_FOUND;
}
