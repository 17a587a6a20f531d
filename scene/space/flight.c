#include "scene/space/flight.h"

#include <math.h>

/* On which side of an edge the ray passes. The products of floats are exact in doubles, so two
 * triangles that share the edge get opposite answers, and the ray cannot miss both. */
static double side_of_edge(vela_vec3 a, vela_vec3 b, vela_vec3 direction)
{
    return ((double)a.y * b.z - (double)a.z * b.y) * direction.x +
           ((double)a.z * b.x - (double)a.x * b.z) * direction.y +
           ((double)a.x * b.y - (double)a.y * b.x) * direction.z;
}

static double dot(vela_vec3 a, vela_vec3 b)
{
    return (double)a.x * b.x + (double)a.y * b.y + (double)a.z * b.z;
}

static float test_corners(vela_flight *self, const vela_shape_triangle *triangle,
                          const vela_vec3 corners[3], float reach)
{
    vela_vec3 direction = self->local.direction;
    vela_vec3 a = vela_vec3_subtract(corners[0], self->local.origin);
    vela_vec3 b = vela_vec3_subtract(corners[1], self->local.origin);
    vela_vec3 c = vela_vec3_subtract(corners[2], self->local.origin);
    double u = side_of_edge(b, c, direction), v = side_of_edge(c, a, direction);
    double w = side_of_edge(a, b, direction), sum = u + v + w;
    if (((u < 0) | (v < 0) | (w < 0)) & ((u > 0) | (v > 0) | (w > 0)))
        return reach;
    double along = u * dot(a, direction) + v * dot(b, direction) + w * dot(c, direction);
    float distance = (float)(along / (sum * dot(direction, direction)));
    if (!(distance >= 0 && distance <= reach && isfinite(distance)))
        return reach;
    self->hit_body = self->body;
    self->hit_triangle = *triangle;
    self->distance = distance;
    self->weights = (vela_vec2){(float)(v / sum), (float)(w / sum)};
    return self->ray->any ? -1 : distance;
}

static float test_triangle(void *user, uint32_t number, float reach)
{
    vela_flight *self = user;
    const vela_shape_triangle *triangle = &self->shape->triangles[number];
    return test_corners(self, triangle, triangle->corners, reach);
}

/* A ray cannot be taken into the space of a node that is flattened, so its triangles come out. */
static float test_flattened(vela_flight *self, float reach)
{
    self->local = self->way;
    for (uint32_t number = 0; number < self->shape->triangle_count; number++) {
        const vela_shape_triangle *triangle = &self->shape->triangles[number];
        vela_vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = vela_affine_point(&self->body->world, triangle->corners[i]);
        reach = test_corners(self, triangle, corners, reach);
    }
    return reach;
}

bool vela_course_enter(const vela_course *way, const vela_affine *world, vela_course *local)
{
    vela_affine inverse;
    if (!vela_affine_invert(world, &inverse))
        return false;
    /* Subtracting first keeps its precision far from the world's origin. */
    vela_vec3 offset = vela_vec3_subtract(way->origin, vela_affine_column(world, 3));
    local->origin = vela_affine_direction(&inverse, offset);
    local->direction = vela_affine_direction(&inverse, way->direction);
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 3; column++)
            inverse.m[row][column] = fabsf(inverse.m[row][column]);
    local->extent = vela_affine_direction(&inverse, way->extent);
    return true;
}

bool vela_flight_begin(vela_flight *self, vela_bounds_cast_kernel *cast, const vela_ray *ray)
{
    vela_vec3 origin = ray->origin, direction = vela_vec3_normalize(ray->direction);
    *self = (vela_flight){cast, ray, {origin, direction}};
    /* With NaN in it, a ray would meet every box. */
    return vela_vec3_dot(direction, direction) > 0.5f && isfinite(origin.x + origin.y + origin.z);
}

float vela_flight_test_shape(vela_flight *self, const vela_body *body, const vela_shape *shape,
                             float reach)
{
    self->body = body;
    self->shape = shape;
    if (!vela_course_enter(&self->way, &body->world, &self->local))
        return test_flattened(self, reach);
    return self->cast(&shape->tree, &self->local, reach, UINT32_MAX, test_triangle, self);
}

static float test_ground(void *user, const vela_vec3 corners[3], uint32_t number, float reach)
{
    vela_shape_triangle triangle = {{corners[0], corners[1], corners[2]}, .number = number};
    return test_corners(user, &triangle, corners, reach);
}

float vela_flight_test_land(vela_flight *self, const vela_scene *scene, vela_land land, float reach)
{
    const vela_relief *relief = vela_body_fit_relief(scene, &land.body, land.cells);
    if (!relief || !vela_relief_enter(relief, &land.body.world, &self->way, &self->local))
        return reach;
    self->body = &land.body;
    reach = vela_relief_visit(relief, self->cast, &self->local, reach, test_ground, self);
    self->body = NULL;
    if (self->hit_body == &land.body) {
        self->hit_land = land.body;
        self->hit_body = &self->hit_land;
    }
    return reach;
}

vela_hit vela_flight_hit(const vela_flight *self)
{
    if (!self->hit_body)
        return (vela_hit){0};
    const vela_affine *world = &self->hit_body->world;
    const vela_vec3 *corners = self->hit_triangle.corners;
    vela_vec3 edges[2];
    for (int i = 0; i < 2; i++)
        edges[i] = vela_vec3_normalize(
            vela_affine_direction(world, vela_vec3_subtract(corners[i + 1], corners[0])));
    vela_vec3 normal = vela_vec3_normalize(vela_vec3_cross(edges[0], edges[1]));
    return (vela_hit){
        .node = self->hit_body->node,
        .distance = self->distance,
        .point =
            vela_vec3_add(self->ray->origin, vela_vec3_scale(self->way.direction, self->distance)),
        .normal = vela_vec3_scale(normal, vela_vec3_dot(normal, self->way.direction) > 0 ? -1 : 1),
        .primitive = self->hit_triangle.primitive,
        .triangle = self->hit_triangle.number,
        .weights = self->weights,
    };
}
