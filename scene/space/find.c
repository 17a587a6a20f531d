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
static bool touches(const vela_space *space, const vela_body *body, vela_box box,
                    const vela_region *region, uint32_t layers)
{
    vela_bounds_node nodes[2] = {[1].layers = {body->layers}};
    vela_bounds_write_box(&nodes[1], 0, box);
    finds found = {0};
    space->find(&(vela_bounds_tree){{nodes}, .root = 1, .height = 1}, region, layers, take_bodies,
                &found);
    return found.count;
}

static void find_terrain(const vela_space *space, const vela_land *listed,
                         const vela_region *region, uint32_t layers, finds *found)
{
    vela_body land = listed->body;
    const vela_relief *relief = vela_body_fit_relief(space->scene, &land, listed->cells);
    if (!relief)
        return;
    vela_box box =
        vela_box_transform(vela_relief_box(relief, (vela_square){relief->top}), &land.world);
    /* Its node may have been found already, by a mesh. */
    const vela_body *mesh = &space->bodies.items[vela_vertex_index(land.node)];
    if (!touches(space, &land, box, region, layers) ||
        (space->placement.tree.places[vela_vertex_index(land.node)] &&
         touches(space, mesh, vela_body_bounds(space, mesh), region, layers)))
        return;
    if (found->count < found->capacity)
        found->nodes[found->count] = land.node;
    found->count++;
}

static bool has_shape(const vela_region *region)
{
    return region->type == VELA_REGION_SPHERE ||
           (region->type == VELA_REGION_BOX && !vela_box_is_empty(region->box)) ||
           (region->type == VELA_REGION_FRUSTUM && region->frustum);
}

uint32_t vela_space_find(const vela_space *space, const vela_region *region, vela_node *nodes,
                         uint32_t capacity)
{
    if (!space || !has_shape(region))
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
