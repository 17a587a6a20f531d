/* The nodes of a space that touch a region. */
#include "base/bitset.h"
#include "scene/space/space.h"

enum {
    REGIONS_IN_A_SHARE = 16
};

typedef struct finds {
    const vela_body *bodies;
    vela_node *nodes;
    uint32_t count, capacity;
} finds;

static void take_bodies(void *user, const uint32_t *indices, uint64_t lanes)
{
    finds *self = user;
    while (lanes && self->count < self->capacity)
        self->nodes[self->count++] = self->bodies[indices[vela_bits_pop(&lanes)]].node;
    if (lanes)
        self->count += (uint32_t)__builtin_popcountll(lanes);
}

uint32_t vela_space_find(const vela_space *space, const vela_region *region, vela_node *nodes,
                         uint32_t capacity)
{
    if (!space || (region->type == VELA_REGION_BOX && vela_box_is_empty(region->box)))
        return 0;
    finds self = {space->bodies.items, nodes, .capacity = capacity};
    space->find(&space->tree, region, region->layers ? region->layers : UINT32_MAX, take_bodies,
                &self);
    return self.count;
}

typedef struct survey {
    const vela_space *space;
    const vela_region *regions;
    vela_node *nodes;
    uint32_t capacity, *counts;
} survey;

static void find_range(void *user, uint32_t first, uint32_t end)
{
    const survey *self = user;
    for (size_t i = first; i < end; i++) {
        vela_node *nodes = self->capacity ? self->nodes + i * self->capacity : NULL;
        self->counts[i] = vela_space_find(self->space, &self->regions[i], nodes, self->capacity);
    }
}

void vela_space_find_many(const vela_space *space, vela_jobs *jobs, const vela_region *regions,
                          uint32_t count, vela_node *nodes, uint32_t capacity, uint32_t *counts)
{
    vela_parallel_for(jobs, count, REGIONS_IN_A_SHARE, find_range,
                      &(survey){space, regions, nodes, capacity, counts});
}
