#include "render/frame/visible.h"

#include <string.h>

enum {
    SMALLEST_SHARE = 8192,
    WORDS_PER_LINE = VELA_CACHE_LINE / sizeof(uint32_t),
};

typedef struct search {
    vela_visible *visible;
    const vela_objects *objects;
    vela_sight sight;
    uint32_t share_size, row_size;
} search;

static uint32_t round_up(uint32_t value, uint32_t step)
{
    return (value + step - 1) / step * step;
}

static uint32_t *tally_of(const search *s, uint32_t share)
{
    return s->visible->tallies.items + (size_t)share * s->row_size;
}

/* Culls a list again, a block at a time, and only the blocks that it has anything of. */
static uint32_t keep_within(const vela_frustum *frustum, const vela_box_block *boxes,
                            uint32_t *list, uint32_t count)
{
    uint32_t kept = 0, inside[VELA_BLOCK_BOXES];
    for (uint32_t i = 0; i < count;) {
        uint32_t first = list[i] / VELA_BLOCK_BOXES * VELA_BLOCK_BOXES, bits = 0;
        for (uint32_t found =
                 vela_cull_boxes(frustum, boxes, first, first + VELA_BLOCK_BOXES, inside);
             found--;)
            bits |= 1u << (inside[found] - first);
        for (; i < count && list[i] - first < VELA_BLOCK_BOXES; i++) {
            uint32_t object = list[kept] = list[i];
            kept += bits >> (object - first) & 1;
        }
    }
    return kept;
}

static void cull_share(void *user, uint32_t first, uint32_t end)
{
    const search *s = user;
    uint32_t share = first / s->share_size, layers = s->sight.layers;
    uint32_t *survivors = s->visible->survivors.items + first, *tally = tally_of(s, share);
    const vela_object *objects = s->objects->items;
    memset(tally, 0, s->row_size * sizeof *tally);

    const vela_frustum *frustum = s->sight.frustum ? s->sight.frustum : &(vela_frustum){0};
    uint32_t in_view = vela_cull_boxes(frustum, s->objects->boxes, first, end, survivors);
    if (s->sight.hull)
        in_view = keep_within(s->sight.hull, s->objects->boxes, survivors, in_view);
    uint32_t count = 0;
    for (uint32_t i = 0; i < in_view; i++) {
        const vela_object *object = &objects[survivors[i]];
        if (object->layers & layers) {
            tally[object->bucket]++;
            survivors[count++] = survivors[i];
        }
    }
    s->visible->survivor_counts[share] = count;
}

/* Turns each tally into the place of that share's first instance in that bucket. */
static void place_buckets(const search *s, uint32_t share_count, uint32_t bucket_count)
{
    vela_visible *visible = s->visible;
    uint32_t total = 0;
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        visible->starts.items[bucket] = total;
        for (uint32_t share = 0; share < share_count; share++) {
            uint32_t *tally = &tally_of(s, share)[bucket], count = *tally;
            *tally = total;
            total += count;
        }
    }
    visible->starts.items[bucket_count] = visible->instances.count = total;
}

static void gather_share(void *user, uint32_t first, uint32_t end)
{
    (void)end;
    const search *s = user;
    uint32_t share = first / s->share_size, count = s->visible->survivor_counts[share];
    const uint32_t *survivors = s->visible->survivors.items + first;
    const vela_object *objects = s->objects->items;
    vela_instance *instances = s->visible->instances.items;
    uint32_t *places = tally_of(s, share);
    for (uint32_t i = 0; i < count; i++) {
        const vela_object *object = &objects[survivors[i]];
        instances[places[object->bucket]++] = (vela_instance){survivors[i], object->material};
    }
}

bool vela_visible_find_in(vela_visible *visible, const vela_objects *objects, vela_sight sight,
                          vela_jobs *jobs, vela_error *error)
{
    const vela_allocator *allocator = &objects->catalog->allocator;
    uint32_t bucket_count = 2 * (objects->catalog->batches.last + 1);
    /* A share is no smaller than its row of tallies, so that those never cost more than culling. */
    uint32_t share_size =
        VELA_MAX(objects->end / VELA_MOST_SHARES + 1, VELA_MAX(SMALLEST_SHARE, bucket_count));
    search s = {visible, objects, sight, round_up(share_size, VELA_BLOCK_BOXES),
                round_up(bucket_count, WORDS_PER_LINE) + WORDS_PER_LINE};
    uint32_t share_count = round_up(objects->end, s.share_size) / s.share_size;
    if (!vela_array_reserve(allocator, &visible->survivors, objects->end) ||
        !vela_array_reserve(allocator, &visible->instances, objects->end) ||
        !vela_array_reserve(allocator, &visible->tallies, (size_t)share_count * s.row_size) ||
        !vela_array_reserve(allocator, &visible->starts, bucket_count + 1))
        return vela_fail_memory(error);

    vela_parallel_for(jobs, objects->end, s.share_size, cull_share, &s);
    place_buckets(&s, share_count, bucket_count);
    vela_parallel_for(jobs, objects->end, s.share_size, gather_share, &s);
    return true;
}

bool vela_visible_find(vela_visible *visible, const vela_objects *objects,
                       const vela_viewpoint *viewpoint, vela_jobs *jobs, vela_error *error)
{
    vela_sight sight = {&viewpoint->frustum, .layers = viewpoint->layers};
    return vela_visible_find_in(visible, objects, sight, jobs, error);
}

void vela_visible_free(const vela_allocator *allocator, vela_visible *visible)
{
    vela_array_free(allocator, &visible->instances);
    vela_array_free(allocator, &visible->starts);
    vela_array_free(allocator, &visible->survivors);
    vela_array_free(allocator, &visible->tallies);
}
