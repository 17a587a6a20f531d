/* Rays against the triangles of a space. */
#include "scene/scene.h"
#include "scene/space/flight.h"

#include <math.h>

enum {
    RAYS_IN_A_SHARE = 64
};

typedef struct shot {
    const vela_space *space;
    vela_flight flight;
} shot;

bool vela_is_ignored(const vela_scene *scene, vela_node ignored, vela_node node)
{
    return ignored.id && (ignored.id == node.id || vela_vertex_owns(scene->graph, ignored, node));
}

static float test_body(void *user, uint32_t index, float reach)
{
    shot *self = user;
    const vela_space *space = self->space;
    const vela_body *body = &space->bodies.items[index];
    if (vela_is_ignored(space->scene, self->flight.ray->ignore, body->node))
        return reach;
    return vela_flight_test_shape(&self->flight, body, &space->shapes.all.items[body->shape],
                                  reach);
}

vela_hit vela_space_cast(const vela_space *space, const vela_ray *ray)
{
    shot self;
    self.space = space;
    if (!space || !vela_flight_begin(&self.flight, space->cast, ray))
        return (vela_hit){0};
    uint32_t layers = ray->layers ? ray->layers : UINT32_MAX;
    float reach = ray->length ? ray->length : INFINITY;
    reach = space->cast(&space->placement.tree, &self.flight.way, reach, layers, test_body, &self);
    for (uint32_t i = 0; i < space->terrains.count; i++) {
        const vela_land *land = &space->terrains.items[i];
        if (land->body.layers & layers &&
            !vela_is_ignored(space->scene, ray->ignore, land->body.node))
            reach = vela_flight_test_land(&self.flight, space->scene, *land, reach);
    }
    return vela_flight_hit(&self.flight);
}

typedef struct volley {
    const vela_space *space;
    const vela_ray *rays;
    vela_hit *hits;
} volley;

static void cast_range(void *user, uint32_t first, uint32_t end)
{
    const volley *self = user;
    for (uint32_t i = first; i < end; i++)
        self->hits[i] = vela_space_cast(self->space, &self->rays[i]);
}

void vela_space_cast_many(const vela_space *space, vela_jobs *jobs, const vela_ray *rays,
                          uint32_t count, vela_hit *hits)
{
    vela_parallel_for(jobs, count, RAYS_IN_A_SHARE, cast_range, &(volley){space, rays, hits});
}
