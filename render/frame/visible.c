#include "render/frame/visible.h"

#include "render/detail/choose.h"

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

static uint32_t sift(const vela_sieve *sieve, const vela_box_block *boxes, uint32_t *list,
                     uint32_t count)
{
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t object = list[kept] = list[i], lane = object % VELA_BLOCK_BOXES;
        const vela_box_block *block = &boxes[object / VELA_BLOCK_BOXES];
        vela_vec3 center = {block->center[0][lane], block->center[1][lane], block->center[2][lane]};
        vela_vec3 half_size = {block->half_size[0][lane], block->half_size[1][lane],
                               block->half_size[2][lane]};
        kept += !vela_sieve_drops(sieve, center, half_size);
    }
    return kept;
}

/* Applies all of a sight that comes after its frustum. */
static uint32_t narrow(vela_sight sight, const vela_box_block *boxes, uint32_t *list,
                       uint32_t count)
{
    if (sight.hull)
        count = keep_within(sight.hull, boxes, list, count);
    return sight.sieve ? sift(sight.sieve, boxes, list, count) : count;
}

static uint32_t cull(vela_sight sight, const vela_box_block *boxes, uint32_t first, uint32_t end,
                     uint32_t *list)
{
    uint32_t count = vela_cull_boxes(sight.frustum ? sight.frustum : &(vela_frustum){0}, boxes,
                                     first, end, list);
    return narrow(sight, boxes, list, count);
}

/* The same for those of a set. */
static uint32_t cull_among(vela_sight sight, const vela_box_block *boxes, const uint64_t *among,
                           uint32_t first, uint32_t end, uint32_t *list)
{
    uint32_t count = 0;
    for (uint32_t at = first; (at = vela_bits_find(among, true, at, end)) < end; at++)
        list[count++] = at;
    count = keep_within(sight.frustum ? sight.frustum : &(vela_frustum){0}, boxes, list, count);
    return narrow(sight, boxes, list, count);
}

static void cull_share(void *user, uint32_t first, uint32_t end)
{
    const search *s = user;
    uint32_t share = first / s->share_size, layers = s->sight.layers;
    uint32_t *survivors = s->visible->survivors.items + first, *tally = tally_of(s, share);
    const vela_object *objects = s->objects->items;
    memset(tally, 0, s->row_size * sizeof *tally);

    const vela_roster *roster = &s->objects->roster;
    uint32_t in_view = roster->active ? cull_among(s->sight, s->objects->boxes,
                                                   roster->on_cpu.items, first, end, survivors)
                                      : cull(s->sight, s->objects->boxes, first, end, survivors);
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
    uint32_t total = visible->occupied.count = 0;
    for (uint32_t bucket = 0; bucket < bucket_count; bucket++) {
        visible->starts.items[bucket] = total;
        for (uint32_t share = 0; share < share_count; share++) {
            uint32_t *tally = &tally_of(s, share)[bucket], count = *tally;
            *tally = total;
            total += count;
        }
        if (total > visible->starts.items[bucket])
            visible->occupied.items[visible->occupied.count++] = bucket;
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

bool vela_visible_find(vela_visible *visible, const vela_objects *objects, vela_sight sight,
                       vela_jobs *jobs, vela_error *error)
{
    if (objects->roster.active && !objects->roster.cpu_objects) {
        visible->instances.count = visible->occupied.count = 0;
        return true;
    }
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
        !vela_array_reserve(allocator, &visible->occupied, bucket_count) ||
        !vela_array_reserve(allocator, &visible->starts, bucket_count + 1))
        return vela_fail_memory(error);

    vela_parallel_for(jobs, objects->end, s.share_size, cull_share, &s);
    place_buckets(&s, share_count, bucket_count);
    vela_parallel_for(jobs, objects->end, s.share_size, gather_share, &s);
    return vela_visible_choose_levels(visible, objects, sight.gauge, jobs, error);
}

bool vela_shortlist_fill(vela_shortlist *shortlist, const vela_visible *visible,
                         const vela_objects *objects, vela_error *error)
{
    const vela_allocator *allocator = &objects->catalog->allocator;
    uint32_t count = visible->instances.count;
    size_t blocks = vela_box_block_count(count);
    if (!vela_array_reserve(allocator, &shortlist->instances, count) ||
        !vela_array_reserve(allocator, &shortlist->boxes, blocks))
        return vela_fail_memory(error);
    if (blocks)
        shortlist->boxes.items[blocks - 1] = (vela_box_block){0};
    shortlist->instances.count = count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t object = (shortlist->instances.items[i] = visible->instances.items[i]).object;
        const vela_box_block *from = &objects->boxes[object / VELA_BLOCK_BOXES];
        vela_box_block *to = &shortlist->boxes.items[i / VELA_BLOCK_BOXES];
        for (int axis = 0; axis < 3; axis++) {
            to->center[axis][i % VELA_BLOCK_BOXES] = from->center[axis][object % VELA_BLOCK_BOXES];
            to->half_size[axis][i % VELA_BLOCK_BOXES] =
                from->half_size[axis][object % VELA_BLOCK_BOXES];
        }
    }
    return true;
}

/* A shortlist is by bucket already, and so is what is left of it. */
void vela_shortlist_find(const vela_shortlist *shortlist, vela_visible *visible,
                         const vela_objects *objects, vela_sight sight)
{
    uint32_t *survivors = visible->survivors.items;
    visible->instances.count =
        cull(sight, shortlist->boxes.items, 0, shortlist->instances.count, survivors);
    visible->occupied.count = 0;
    for (uint32_t i = 0, last = UINT32_MAX; i < visible->instances.count; i++) {
        visible->instances.items[i] = shortlist->instances.items[survivors[i]];
        uint32_t bucket = objects->items[visible->instances.items[i].object].bucket;
        if (bucket != last) {
            visible->occupied.items[visible->occupied.count++] = last = bucket;
            visible->starts.items[bucket] = i;
        }
        visible->starts.items[bucket + 1] = i + 1;
    }
}

void vela_shortlist_free(const vela_allocator *allocator, vela_shortlist *shortlist)
{
    vela_array_free(allocator, &shortlist->instances);
    vela_array_free(allocator, &shortlist->boxes);
}

void vela_visible_free(const vela_allocator *allocator, vela_visible *visible)
{
    vela_array_free(allocator, &visible->instances);
    vela_array_free(allocator, &visible->occupied);
    vela_array_free(allocator, &visible->starts);
    vela_array_free(allocator, &visible->levels);
    vela_array_free(allocator, &visible->survivors);
    vela_array_free(allocator, &visible->tallies);
}
