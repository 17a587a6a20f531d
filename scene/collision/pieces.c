/* Finds the convex pieces near a course: whole hulls, and triangles of meshes and terrains. */
#include "scene/collision/collision.h"
#include "scene/space/flight.h"

#include <math.h>

typedef struct search {
    const vela_solid_filter *filter;
    const vela_course *way;
    vela_piece_function *visit;
    void *user;
    const vela_solid *solid; /* In hand. */
    const vela_affine *world;
    const vela_shape *shape;
} search;

bool vela_solid_passes(const vela_solid_filter *filter, const vela_solid *solid)
{
    return solid->role & filter->roles &&
           !vela_is_ignored(filter->collision->scene, filter->ignore, solid->body.node);
}

vela_course vela_course_of(const vela_hull *hull, vela_vec3 direction)
{
    vela_vec3 at = hull->center;
    float margin = 1e-4f + 3e-7f * (fabsf(at.x) + fabsf(at.y) + fabsf(at.z));
    return (vela_course){at, direction,
                         vela_vec3_along(vela_hull_extent(hull), (vela_vec3){1, 1, 1}, margin)};
}

static float visit_corners(const search *self, const vela_vec3 corners[3], uint32_t primitive,
                           uint32_t number, float reach)
{
    const vela_affine *world = self->world;
    vela_solid_piece piece = {
        {VELA_HULL_TRIANGLE,
         0,
         vela_affine_column(world, 3),
         {vela_affine_direction(world, corners[0]), vela_affine_direction(world, corners[1]),
          vela_affine_direction(world, corners[2])}},
        self->solid,
        primitive,
        number};
    return self->visit(self->user, &piece, reach);
}

static float visit_triangle(void *user, uint32_t number, float reach)
{
    const search *self = user;
    const vela_shape_triangle *triangle = &self->shape->triangles[number];
    return visit_corners(self, triangle->corners, triangle->primitive, triangle->number, reach);
}

static float visit_ground(void *user, const vela_vec3 corners[3], uint32_t number, float reach)
{
    return visit_corners(user, corners, 0, number, reach);
}

static float open_terrain(search self, float reach)
{
    const vela_collision *collision = self.filter->collision;
    vela_body body = self.solid->body;
    const vela_relief *relief = vela_body_fit_relief(collision->scene, &body, self.solid->cells);
    self.world = &body.world;
    vela_course local;
    return relief && vela_course_enter(self.way, self.world, &local)
               ? vela_relief_visit(relief, collision->cast, &local, reach, visit_ground, &self)
               : reach;
}

static float open_solid(search *self, const vela_solid *solid, float reach)
{
    if (solid->form == VELA_SOLID_HULL)
        return self->visit(self->user, &(vela_solid_piece){solid->hull, solid}, reach);
    self->solid = solid;
    if (solid->form == VELA_SOLID_TERRAIN)
        return open_terrain(*self, reach);
    const vela_collision *collision = self->filter->collision;
    self->world = &solid->body.world;
    self->shape = &collision->shapes.all.items[solid->body.shape];
    vela_course local;
    if (vela_course_enter(self->way, self->world, &local))
        return collision->cast(&self->shape->tree, &local, reach, UINT32_MAX, visit_triangle, self);
    /* The tree of a flattened mesh is of no use. */
    for (uint32_t number = 0; number < self->shape->triangle_count && reach >= 0; number++)
        reach = visit_triangle(self, number, reach);
    return reach;
}

static float visit_solid(void *user, uint32_t number, float reach)
{
    search *self = user;
    const vela_solid *solid = &self->filter->collision->solids.items[number];
    if (!vela_solid_passes(self->filter, solid))
        return reach;
    float left = open_solid(self, solid, reach);
    return self->filter->one_piece_each ? reach : left;
}

void vela_visit_pieces(const vela_solid_filter *filter, const vela_course *way, float reach,
                       vela_piece_function *visit, void *user)
{
    search self = {filter, way, visit, user};
    if (filter->only)
        open_solid(&self, filter->only, reach);
    else
        filter->collision->cast(&filter->collision->placement.tree, way, reach,
                                filter->layers ? filter->layers : UINT32_MAX, visit_solid, &self);
}

float vela_impact_test(void *user, const vela_solid_piece *piece, float reach)
{
    vela_impact *self = user;
    if (!vela_hull_sweep(&self->mover, self->direction, reach, &piece->hull, &self->contact))
        return reach;
    self->solid = piece->solid;
    self->primitive = piece->primitive;
    self->triangle = piece->triangle;
    return self->contact.distance;
}
