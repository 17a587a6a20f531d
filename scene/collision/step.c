/* A step. Every character moves against the world as it was before any did, so they can move at
 * once, and their order does not matter. */
#include "scene/collision/collision.h"
#include "scene/scene.h"

#include <math.h>

enum {
    MOVERS_IN_A_SHARE = 16
};

typedef struct stride {
    const vela_collision *collision;
    float dt;
} stride;

static void advance_range(void *user, uint32_t first, uint32_t end)
{
    const stride *self = user;
    for (uint32_t i = first; i < end; i++)
        vela_character_advance(self->collision, &self->collision->movers.items[i], self->dt);
}

static bool list_movers(vela_collision *self)
{
    vela_graph *graph = self->scene->graph;
    const vela_store *store = vela_store_of(&graph->components, self->scene->builtins.character);
    self->movers.count = 0;
    if (!vela_array_reserve(&self->allocator, &self->movers, store->end - 1))
        return false;
    for (uint32_t at = 1; at < store->end; at++) {
        const vela_solid *solid = vela_solid_of(self, store->owners[at]);
        uint32_t number = (uint32_t)(solid - self->solids.items);
        if (number && self->placement.tree.places[number])
            self->movers.items[self->movers.count++] =
                (vela_mover){number, vela_store_value(store, at)};
    }
    return true;
}

static void move_node(vela_collision *self, const vela_mover *mover)
{
    vela_scene *scene = self->scene;
    vela_solid *solid = &self->solids.items[mover->solid];
    vela_vec3 feet = mover->footing.feet, start = mover->footing.start, up = {0, 1, 0};
    float turn = mover->character->turn;
    if (mover->slept)
        return;
    vela_component_edit(scene->graph, solid->owner, scene->builtins.character);
    solid->footing = mover->footing;
    if (feet.x == start.x && feet.y == start.y && feet.z == start.z && turn == 0)
        return;
    uint32_t space = vela_scene_space_row(scene, vela_row_of(scene->graph, solid->owner));
    if (space) {
        vela_affine inverse;
        if (!vela_affine_invert(vela_scene_world_at(scene, space), &inverse))
            return;
        feet = vela_affine_point(&inverse, feet);
        up = vela_affine_direction(&inverse, up);
        turn *= copysignf(1, vela_affine_determinant(&inverse)); /* A mirror reverses it. */
    }
    vela_node_set_position(scene, solid->owner, feet);
    if (turn != 0)
        vela_node_rotate(scene, solid->owner, up, turn);
}

const vela_collision *vela_collision_step(vela_scene *scene, vela_jobs *jobs, float dt,
                                          vela_error *error)
{
    if (!(dt >= 0) || isinf(dt)) {
        vela_error_set(error, VELA_ERROR_ARGUMENT, "a step of %g seconds cannot be taken", dt);
        return NULL;
    }
    if (!vela_scene_collision(scene, jobs, error))
        return NULL;
    vela_collision *self = scene->collision;
    if (!list_movers(self)) {
        vela_fail_memory(error);
        return NULL;
    }
    vela_parallel_for(jobs, self->movers.count, MOVERS_IN_A_SHARE, advance_range,
                      &(stride){self, dt});
    for (uint32_t i = 0; i < self->movers.count; i++)
        move_node(self, &self->movers.items[i]);
    self->step++;
    bool done = (!self->movers.count || vela_scene_collision(scene, jobs, error)) &&
                (vela_find_touches(self, jobs) || vela_fail_memory(error));
    return done ? self : NULL;
}
