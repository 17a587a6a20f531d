/* The nodes of a space that touch a region. */
#include "base/containers/bitset.h"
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

/* It is tested as a tree of one item. */
static void find_terrain(const vela_space *space, const vela_body *body, const vela_region *region,
                         uint32_t layers, finds *found)
{
    const vela_relief *relief = vela_node_relief(space->scene, body->node);
    if (!relief)
        return;
    vela_box box =
        vela_box_transform(vela_relief_box(relief, (vela_square){relief->top}), &body->world);
    vela_bounds_node nodes[2] = {
        [1] = {{{{box.min.x}, {box.min.y}, {box.min.z}}, {{box.max.x}, {box.max.y}, {box.max.z}}},
               {body->layers}}};
    found->bodies = body;
    space->find(&(vela_bounds_tree){{nodes}, .root = 1, .height = 1}, region, layers, take_bodies,
                found);
}

uint32_t vela_space_find(const vela_space *space, const vela_region *region, vela_node *nodes,
                         uint32_t capacity)
{
    if (!space || (region->type == VELA_REGION_BOX && vela_box_is_empty(region->box)))
        return 0;
    finds self = {space->bodies.items, nodes, .capacity = capacity};
    uint32_t layers = region->layers ? region->layers : UINT32_MAX;
    space->find(&space->placement.tree, region, layers, take_bodies, &self);
    for (uint32_t i = 0; i < space->terrains.count; i++)
        find_terrain(space, &space->terrains.items[i], region, layers, &self);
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
