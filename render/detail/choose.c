/* Chooses levels on the CPU, for what culling has left. */
#include "render/detail/choose.h"

#include "base/containers/hash.h"

#include <string.h>

enum {
    INSTANCES_PER_TASK = 4096
};

typedef struct choosing {
    vela_visible *visible;
    const vela_objects *objects;
    const vela_gauge *gauge;
} choosing;

static void choose_some(void *user, uint32_t first, uint32_t end)
{
    const choosing *c = user;
    const vela_objects *objects = c->objects;
    for (uint32_t i = first; i < end; i++) {
        uint32_t number = c->visible->instances.items[i].object;
        const vela_batch *batch = vela_objects_batch(objects, number);
        if (batch->level_count < 2)
            continue;
        vela_affine world;
        vela_objects_read_worlds(objects, (vela_range){number, 1}, &world, sizeof world);
        vela_vec3 half_size = vela_objects_half_size(objects, number);
        float allowed = vela_gauge_allowed(c->gauge, vela_objects_center(objects, number),
                                           half_size, vela_detail_scale(batch, &world, half_size));
        /* The stamp keeps a new object from taking up the level of the last with its number. */
        uint32_t stamp =
            VELA_MAX_LEVELS * vela_hash_integer((uint64_t)objects->owners[number] << 32 |
                                                objects->items[number].bucket);
        uint32_t *kept = &c->visible->levels.items[number], last = *kept ^ stamp;
        *kept =
            stamp | vela_level_choose(batch->levels,
                                      c->gauge->aliased ? batch->aliased_count : batch->level_count,
                                      allowed, last < VELA_MAX_LEVELS ? last : 0);
    }
}

static void sort_buckets(void *user, uint32_t first, uint32_t end)
{
    const choosing *c = user;
    vela_visible *visible = c->visible;
    for (uint32_t i = first; i < end; i++) {
        uint32_t bucket = visible->occupied.items[i], start = visible->starts.items[bucket];
        uint32_t count = visible->starts.items[bucket + 1] - start;
        if (vela_catalog_batch(c->objects->catalog, bucket / 2)->level_count < 2)
            continue;
        vela_instance *instances = visible->instances.items + start;
        uint32_t *numbers = visible->survivors.items + start, places[VELA_MAX_LEVELS + 1] = {0};
        for (uint32_t at = 0; at < count; at++) {
            numbers[at] = instances[at].object;
            places[vela_visible_level(visible, numbers[at]) + 1]++;
        }
        for (uint32_t level = 1; level < VELA_MAX_LEVELS; level++)
            places[level] += places[level - 1];
        for (uint32_t at = 0; at < count; at++)
            instances[places[vela_visible_level(visible, numbers[at])]++] =
                (vela_instance){numbers[at], c->objects->items[numbers[at]].material};
    }
}

bool vela_visible_choose_levels(vela_visible *visible, const vela_objects *objects,
                                const vela_gauge *gauge, vela_jobs *jobs, vela_error *error)
{
    visible->has_levels =
        gauge && gauge->constant + gauge->slope > 0 && objects->catalog->has_levels;
    if (!visible->has_levels)
        return true;
    vela_indices *levels = &visible->levels;
    if (!vela_array_reserve(&objects->catalog->allocator, levels, objects->end))
        return vela_fail_memory(error);
    while (levels->count < objects->end)
        levels->items[levels->count++] = 0;
    choosing c = {visible, objects, gauge};
    uint32_t tasks = visible->instances.count / INSTANCES_PER_TASK + 1;
    vela_parallel_for(jobs, visible->instances.count, INSTANCES_PER_TASK, choose_some, &c);
    vela_parallel_for(jobs, visible->occupied.count, visible->occupied.count / tasks + 1,
                      sort_buckets, &c);
    return true;
}

vela_level vela_visible_take_level(const vela_visible *visible, const vela_batch *batch,
                                   vela_range *instances)
{
    if (batch->level_count < 2 || !visible->has_levels)
        return vela_batch_level(batch, 0);
    const vela_instance *run = visible->instances.items + instances->first;
    uint32_t level = vela_visible_level(visible, run->object), same = 1;
    while (same < instances->count) {
        uint32_t middle = same + (instances->count - same) / 2;
        if (vela_visible_level(visible, run[middle].object) == level)
            same = middle + 1;
        else
            instances->count = middle;
    }
    return batch->levels[level];
}
