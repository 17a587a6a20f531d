/* Rays against the triangles of a space. */
#include "scene/scene.h"
#include "scene/space/space.h"

#include <math.h>

enum {
    RAYS_IN_A_SHARE = 64
};

typedef struct flight {
    const vela_space *space;
    const vela_ray *ray;
    vela_vec3 direction; /* Of length one. */

    /* The body in hand, and the ray in its own space. */
    const vela_body *body;
    const vela_shape *shape;
    vela_vec3 local_origin, local_direction;

    const vela_body *hit_body;
    vela_shape_triangle hit_triangle;
    float distance;
    vela_vec2 weights;
} flight;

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

static float test_corners(flight *self, const vela_shape_triangle *triangle,
                          const vela_vec3 corners[3], float reach)
{
    vela_vec3 direction = self->local_direction;
    vela_vec3 a = vela_vec3_subtract(corners[0], self->local_origin);
    vela_vec3 b = vela_vec3_subtract(corners[1], self->local_origin);
    vela_vec3 c = vela_vec3_subtract(corners[2], self->local_origin);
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
    flight *self = user;
    const vela_shape_triangle *triangle = &self->shape->triangles[number];
    return test_corners(self, triangle, triangle->corners, reach);
}

/* A ray cannot be taken into the space of a node that is flattened, so its triangles come out. */
static float test_flattened(flight *self, float reach)
{
    self->local_origin = self->ray->origin;
    self->local_direction = self->direction;
    for (uint32_t number = 0; number < self->shape->triangle_count; number++) {
        const vela_shape_triangle *triangle = &self->shape->triangles[number];
        vela_vec3 corners[3];
        for (int i = 0; i < 3; i++)
            corners[i] = vela_affine_point(&self->body->world, triangle->corners[i]);
        reach = test_corners(self, triangle, corners, reach);
    }
    return reach;
}

static bool is_ignored(const flight *self, vela_node node)
{
    vela_node ignored = self->ray->ignore;
    return ignored.id &&
           (ignored.id == node.id || vela_vertex_owns(self->space->scene->graph, ignored, node));
}

/* Takes the ray into a body's space, unless that is flattened. */
static bool enter_body(flight *self, const vela_body *body)
{
    self->body = body;
    vela_affine inverse;
    if (!vela_affine_invert(&body->world, &inverse))
        return false;
    /* Subtracting first keeps its precision far from the world's origin. */
    vela_vec3 offset = vela_vec3_subtract(self->ray->origin, vela_affine_column(&body->world, 3));
    self->local_origin = vela_affine_direction(&inverse, offset);
    self->local_direction = vela_affine_direction(&inverse, self->direction);
    return true;
}

static float test_body(void *user, uint32_t index, float reach)
{
    flight *self = user;
    const vela_body *body = &self->space->bodies.items[index];
    if (is_ignored(self, body->node))
        return reach;
    self->shape = &self->space->shapes.items[body->shape];
    if (!enter_body(self, body))
        return test_flattened(self, reach);
    return self->space->cast(&self->shape->tree, self->local_origin, self->local_direction, reach,
                             UINT32_MAX, test_triangle, self);
}

static float test_ground(void *user, const vela_vec3 corners[3], uint32_t number, float reach)
{
    vela_shape_triangle triangle = {{corners[0], corners[1], corners[2]}, .number = number};
    return test_corners(user, &triangle, corners, reach);
}

static void test_terrains(flight *self, uint32_t layers, float reach)
{
    for (uint32_t i = 0; i < self->space->terrains.count; i++) {
        const vela_body *body = &self->space->terrains.items[i];
        const vela_relief *relief = vela_space_relief(self->space, body->node);
        if (relief && body->layers & layers && !is_ignored(self, body->node) &&
            enter_body(self, body))
            reach = vela_relief_cast(relief, self->local_origin, self->local_direction, reach,
                                     test_ground, self);
    }
}

static vela_hit describe_hit(const flight *self)
{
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
        .point = vela_vec3_add(self->ray->origin, vela_vec3_scale(self->direction, self->distance)),
        .normal = vela_vec3_scale(normal, vela_vec3_dot(normal, self->direction) > 0 ? -1 : 1),
        .primitive = self->hit_triangle.primitive,
        .triangle = self->hit_triangle.number,
        .weights = self->weights,
    };
}

vela_hit vela_space_cast(const vela_space *space, const vela_ray *ray)
{
    flight self = {space, ray, vela_vec3_normalize(ray->direction)};
    vela_vec3 origin = ray->origin;
    /* With NaN in it, a ray would meet every box. */
    if (!space || !(vela_vec3_dot(self.direction, self.direction) > 0.5f) ||
        !isfinite(origin.x + origin.y + origin.z))
        return (vela_hit){0};
    uint32_t layers = ray->layers ? ray->layers : UINT32_MAX;
    float reach = ray->length ? ray->length : INFINITY;
    reach = space->cast(&space->tree, origin, self.direction, reach, layers, test_body, &self);
    test_terrains(&self, layers, reach);
    return self.hit_body ? describe_hit(&self) : (vela_hit){0};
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
