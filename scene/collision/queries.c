/* Rays, sweeps and overlaps. */
#include "scene/collision/collision.h"
#include "scene/space/flight.h"

#include <math.h>
#include <vela/jobs.h>

enum {
    QUERIES_IN_A_SHARE = 32
};

static vela_hit hit_of(const vela_impact *impact)
{
    if (!impact->solid)
        return (vela_hit){0};
    const vela_contact *contact = &impact->contact;
    return (vela_hit){impact->solid->owner, contact->distance, contact->point,
                      contact->normal,      impact->primitive, impact->triangle};
}

typedef struct shot {
    vela_solid_filter filter;
    vela_flight flight; /* Against triangles. */
    vela_impact impact; /* Against hulls. */
} shot;

static float shoot_solid(void *user, uint32_t number, float reach)
{
    shot *self = user;
    const vela_collision *collision = self->filter.collision;
    const vela_solid *solid = &collision->solids.items[number];
    if (!vela_solid_passes(&self->filter, solid))
        return reach;
    if (solid->form == VELA_SOLID_MESH)
        return vela_flight_test_shape(&self->flight, &solid->body,
                                      &collision->shapes.all.items[solid->body.shape], reach);
    if (solid->form == VELA_SOLID_TERRAIN)
        return vela_flight_test_land(&self->flight, collision->scene,
                                     (vela_land){solid->body, solid->cells}, reach);
    vela_contact contact;
    if (!vela_hull_sweep(&self->impact.mover, self->impact.direction, reach, &solid->hull,
                         &contact) ||
        contact.distance == 0)
        return reach;
    self->impact.solid = solid;
    self->impact.contact = contact;
    self->flight.hit_body = NULL;
    return self->flight.ray->any ? -1 : contact.distance;
}

vela_hit vela_collision_cast(const vela_collision *collision, const vela_ray *ray)
{
    shot self;
    if (!collision || !vela_flight_begin(&self.flight, collision->cast, ray))
        return (vela_hit){0};
    self.filter = (vela_solid_filter){collision, .roles = VELA_ROLES_BLOCKING, ray->ignore};
    self.impact = (vela_impact){{.center = ray->origin}, self.flight.way.direction};
    collision->cast(&collision->placement.tree, &self.flight.way,
                    ray->length ? ray->length : INFINITY, ray->layers ? ray->layers : UINT32_MAX,
                    shoot_solid, &self);
    if (!self.flight.hit_body)
        return hit_of(&self.impact);
    vela_hit hit = vela_flight_hit(&self.flight);
    hit.node = vela_solid_of(collision, hit.node)->owner;
    return hit;
}

static bool hull_of(const vela_probe *probe, vela_hull *hull)
{
    vela_vec3 size = probe->size, at = probe->center;
    vela_quat turn = probe->rotation;
    *hull = size.x + size.y + size.z > 0 ? vela_box_hull(at, size)
                                         : vela_round_hull(at, probe->radius, probe->height);
    if (turn.x != 0 || turn.y != 0 || turn.z != 0)
        for (int i = 0; i < 3; i++)
            hull->arms[i] = vela_quat_rotate(vela_quat_normalize(turn), hull->arms[i]);
    return size.x >= 0 && size.y >= 0 && size.z >= 0 && probe->radius >= 0 && probe->height >= 0 &&
           isfinite(size.x + size.y + size.z + at.x + at.y + at.z + probe->radius + probe->height +
                    turn.x + turn.y + turn.z + turn.w);
}

static vela_solid_filter filter_of(const vela_collision *collision, const vela_probe *probe)
{
    return (vela_solid_filter){collision, probe->layers,
                               VELA_ROLES_BLOCKING | (probe->triggers ? VELA_ROLE_TRIGGER : 0),
                               probe->ignore};
}

vela_hit vela_collision_sweep(const vela_collision *collision, const vela_probe *probe,
                              vela_vec3 motion)
{
    float length = vela_vec3_length(motion);
    vela_impact impact = {.direction = vela_vec3_normalize(motion)};
    if (!collision || !hull_of(probe, &impact.mover) || !(length > 0) || isinf(length))
        return (vela_hit){0};
    vela_solid_filter filter = filter_of(collision, probe);
    vela_course way = vela_course_of(&impact.mover, impact.direction);
    vela_visit_pieces(&filter, &way, length, vela_impact_test, &impact);
    return hit_of(&impact);
}

typedef struct overlaps {
    vela_hull hull;
    vela_node *nodes;
    uint32_t count, capacity;
} overlaps;

static float note_overlap(void *user, const vela_solid_piece *piece, float reach)
{
    overlaps *self = user;
    if (self->count == self->capacity)
        return -1;
    if (!vela_hull_within(&self->hull, &piece->hull, 0, &(vela_contact){0}))
        return reach;
    /* Only meshes and terrains can share an owner. */
    for (uint32_t i = self->count; piece->solid->form != VELA_SOLID_HULL && i--;)
        if (self->nodes[i].id == piece->solid->owner.id)
            return -1;
    self->nodes[self->count++] = piece->solid->owner;
    return -1;
}

uint32_t vela_collision_overlap(const vela_collision *collision, const vela_probe *probe,
                                vela_node *nodes, uint32_t capacity)
{
    overlaps self = {.nodes = nodes, .capacity = capacity};
    if (!collision || !hull_of(probe, &self.hull))
        return 0;
    vela_solid_filter filter = filter_of(collision, probe);
    filter.one_piece_each = true;
    vela_course way = vela_course_of(&self.hull, (vela_vec3){0});
    vela_visit_pieces(&filter, &way, 0, note_overlap, &self);
    return self.count;
}

/* It has rays, or probes with motions, or probes alone. */
typedef struct batch {
    const vela_collision *collision;
    const vela_ray *rays;
    const vela_probe *probes;
    const vela_vec3 *motions;
    vela_hit *hits;
    vela_node *nodes;
    uint32_t capacity, *counts;
} batch;

static void answer_range(void *user, uint32_t first, uint32_t end)
{
    const batch *self = user;
    for (size_t i = first; i < end; i++)
        if (self->rays)
            self->hits[i] = vela_collision_cast(self->collision, &self->rays[i]);
        else if (self->motions)
            self->hits[i] =
                vela_collision_sweep(self->collision, &self->probes[i], self->motions[i]);
        else
            self->counts[i] = vela_collision_overlap(
                self->collision, &self->probes[i],
                self->capacity ? self->nodes + i * self->capacity : NULL, self->capacity);
}

void vela_collision_cast_many(const vela_collision *collision, vela_jobs *jobs,
                              const vela_ray *rays, uint32_t count, vela_hit *hits)
{
    vela_parallel_for(jobs, count, QUERIES_IN_A_SHARE, answer_range,
                      &(batch){collision, rays, .hits = hits});
}

void vela_collision_sweep_many(const vela_collision *collision, vela_jobs *jobs,
                               const vela_probe *probes, const vela_vec3 *motions, uint32_t count,
                               vela_hit *hits)
{
    vela_parallel_for(jobs, count, QUERIES_IN_A_SHARE, answer_range,
                      &(batch){collision, .probes = probes, motions, hits});
}

void vela_collision_overlap_many(const vela_collision *collision, vela_jobs *jobs,
                                 const vela_probe *probes, uint32_t count, vela_node *nodes,
                                 uint32_t capacity, uint32_t *counts)
{
    vela_parallel_for(jobs, count, QUERIES_IN_A_SHARE, answer_range,
                      &(batch){collision, .probes = probes, .nodes = nodes, capacity, counts});
}
