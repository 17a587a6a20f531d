/* A slow model of collision: a list of convex shapes read from the scene, and distances that are
 * found by searching along edges. */
#ifndef VELA_TESTS_SCENE_COLLISION_MODEL_H
#define VELA_TESTS_SCENE_COLLISION_MODEL_H

#include "tests/scene/collision/course.h"

#define add vela_vec3_add
#define subtract vela_vec3_subtract
#define scale vela_vec3_scale
#define dot vela_vec3_dot
#define cross vela_vec3_cross

typedef struct convex {
    int count; /* 2 for a segment, 3 for a triangle and 8 for a box. */
    vela_vec3 corners[8];
    float radius;
    vela_box bounds;
    vela_node owner;
    uint32_t layers;
    bool trigger;
} convex;

typedef struct model {
    convex items[4000];
    uint32_t count;
} model;

static inline float to_segment(vela_vec3 point, vela_vec3 a, vela_vec3 b)
{
    vela_vec3 edge = subtract(b, a), offset = subtract(point, a);
    float share = fminf(fmaxf(dot(offset, edge) / (dot(edge, edge) + 1e-20f), 0), 1);
    return vela_vec3_length(subtract(offset, scale(edge, share)));
}

/* To a flat, convex polygon. */
static inline float to_face(vela_vec3 point, const vela_vec3 *corners, int count)
{
    vela_vec3 normal = cross(subtract(corners[1], corners[0]), subtract(corners[2], corners[0]));
    float least = INFINITY;
    bool over = true;
    for (int i = 0; i < count; i++) {
        vela_vec3 a = corners[i], b = corners[(i + 1) % count];
        least = fminf(least, to_segment(point, a, b));
        over &= dot(cross(subtract(b, a), subtract(point, a)), normal) > 0;
    }
    return over ? fabsf(dot(subtract(point, corners[0]), vela_vec3_normalize(normal))) : least;
}

static inline float to_core(vela_vec3 point, const convex *shape)
{
    const vela_vec3 *c = shape->corners;
    if (shape->count < 8)
        return shape->count == 2 ? to_segment(point, c[0], c[1]) : to_face(point, c, 3);
    float least = INFINITY;
    for (int face = 0; face < 6; face++) {
        int axis = 1 << face % 3, u = 1 << (face + 1) % 3, v = 1 << (face + 2) % 3,
            at = face / 3 * axis;
        vela_vec3 normal = cross(subtract(c[u], c[0]), subtract(c[v], c[0]));
        if (dot(normal, subtract(point, c[at])) * dot(normal, subtract(c[at ^ axis], c[at])) < 0)
            least =
                fminf(least,
                      to_face(point, (vela_vec3[]){c[at], c[at | u], c[at | u | v], c[at | v]}, 4));
    }
    return isinf(least) ? 0 : least;
}

static inline float from_edges(const convex *from, const convex *to)
{
    float least = INFINITY;
    for (int i = 0; i < from->count; i++)
        for (int j = 0; j < i; j++) {
            if (from->count == 8 && __builtin_popcount((unsigned)(i ^ j)) != 1)
                continue;
            vela_vec3 low = from->corners[i], high = from->corners[j];
            for (int round = 0; round < 28; round++) {
                vela_vec3 part = scale(subtract(high, low), 0.4f);
                if (to_core(add(low, part), to) < to_core(subtract(high, part), to))
                    high = subtract(high, part);
                else
                    low = add(low, part);
            }
            least = fminf(least, to_core(low, to));
        }
    return least;
}

/* It is only right up to 5 cm, and does not know how deep cores are in each other. */
static inline float gap_between(const convex *a, const convex *b)
{
    vela_vec3 above = subtract(a->bounds.min, b->bounds.max),
              below = subtract(b->bounds.min, a->bounds.max);
    if (above.x > 0.05f || above.y > 0.05f || above.z > 0.05f || below.x > 0.05f ||
        below.y > 0.05f || below.z > 0.05f)
        return 0.05f;
    float distance = a->count == 2   ? from_edges(a, b)
                     : b->count == 2 ? from_edges(b, a)
                                     : fminf(from_edges(a, b), from_edges(b, a));
    return distance - a->radius - b->radius;
}

static inline convex placed(convex shape, const vela_affine *world)
{
    vela_vec3 pad = {shape.radius, shape.radius, shape.radius};
    vela_box box = vela_box_empty();
    for (int i = 0; i < shape.count; i++)
        box =
            vela_box_add_point(box, shape.corners[i] = vela_affine_point(world, shape.corners[i]));
    shape.bounds = (vela_box){subtract(box.min, pad), add(box.max, pad)};
    return shape;
}

static inline convex shape_of(vela_probe probe, const vela_affine *world)
{
    convex shape = {probe.size.x ? 8 : 2, .radius = probe.size.x ? 0 : probe.radius};
    vela_vec3 half = probe.size.x ? scale(probe.size, 0.5f)
                                  : (vela_vec3){0, fmaxf(probe.height / 2 - probe.radius, 0), 0};
    for (int i = 0; i < shape.count; i++) {
        vela_vec3 corner = {i & 2 ? half.x : -half.x, i & 1 ? half.y : -half.y,
                            i & 4 ? half.z : -half.z};
        shape.corners[i] =
            add(probe.center, vela_quat_rotate(vela_quat_normalize(probe.rotation), corner));
    }
    vela_affine identity = vela_affine_identity();
    return placed(shape, world ? world : &identity);
}

static inline void add_convex(model *self, convex shape, vela_node owner,
                              const vela_collider *collider)
{
    shape.owner = owner;
    shape.layers = collider->layers ? collider->layers : 1;
    shape.trigger = collider->trigger;
    assert_true(self->count < VELA_COUNT_OF(self->items));
    self->items[self->count++] = shape;
}

static inline void read_surfaces(model *self, const vela_scene *scene, vela_node node,
                                 vela_node owner, const vela_collider *collider)
{
    const vela_graph *graph = vela_scene_graph(scene);
    vela_affine world = vela_node_world(scene, node);
    const vela_terrain *terrain =
        vela_component_get(graph, node, vela_scene_builtins(scene)->terrain);
    const vela_texture *map =
        terrain ? vela_asset_texture(vela_scene_assets(scene), terrain->heights) : NULL;
    for (uint32_t i = 0, cells = map ? map->width - 1 : 0; i < 2 * cells * cells; i++) {
        convex shape = {3};
        for (uint32_t corner = 0; corner < 3; corner++) {
            uint32_t x = i / 2 % cells + (corner + i % 2) / 2,
                     z = i / 2 / cells + (corner + 1 - i % 2) / 2;
            float height = ((const uint16_t *)map->pixels)[4 * (z * map->width + x)] / 65535.0f;
            shape.corners[corner] = (vela_vec3){((float)x / (float)cells - 0.5f) * terrain->size.x,
                                                height * terrain->size.y,
                                                ((float)z / (float)cells - 0.5f) * terrain->size.z};
        }
        add_convex(self, placed(shape, &world), owner, collider);
    }
    const vela_mesh_instance *shown =
        vela_component_get(graph, node, vela_scene_builtins(scene)->mesh);
    const vela_mesh *mesh = vela_asset_mesh(
        vela_scene_assets(scene), collider->mesh.id || !shown ? collider->mesh : shown->mesh);
    const vela_primitive *part = mesh ? mesh->primitives : NULL;
    for (uint32_t at = 0; part && at < (part->indices ? part->index_count : part->vertex_count);) {
        convex shape = {3};
        for (int corner = 0; corner < 3; corner++, at++)
            shape.corners[corner] = part->positions[part->indices ? part->indices[at] : at];
        add_convex(self, placed(shape, &world), owner, collider);
    }
}

/* Colliders must give their sizes. Characters are left out. */
static inline void read_model(model *self, const vela_scene *scene)
{
    const vela_graph *graph = vela_scene_graph(scene);
    self->count = 0;
    for (uint32_t index = 1; index < vela_graph_index_limit(graph); index++) {
        vela_node node = vela_graph_vertex_at(graph, index), owner = node;
        const vela_collider *collider = NULL;
        while (owner.id &&
               !(collider = vela_component_get(graph, owner, vela_scene_builtins(scene)->collider)))
            owner = vela_vertex_parent(graph, owner);
        if (!collider || !vela_node_is_enabled(scene, node) ||
            collider->type == VELA_COLLIDER_NONE ||
            (owner.id != node.id && (collider->type || collider->mesh.id)))
            continue;
        if (collider->type == VELA_COLLIDER_MESH) {
            read_surfaces(self, scene, node, owner, collider);
            continue;
        }
        vela_affine world = vela_node_world(scene, node);
        vela_probe probe = {collider->center, .size = collider->size};
        if (collider->type != VELA_COLLIDER_BOX) {
            float across = fmaxf(vela_vec3_length(vela_affine_column(&world, 0)),
                                 vela_vec3_length(vela_affine_column(&world, 2)));
            float up = vela_vec3_length(vela_affine_column(&world, 1));
            probe.radius = collider->radius * (collider->height ? across : fmaxf(across, up));
            if (collider->height)
                probe.height =
                    2 * (probe.radius + fmaxf(collider->height / 2 - probe.radius / up, 0));
        }
        add_convex(self, shape_of(probe, &world), owner, collider);
    }
}

/* To one node's shapes, or to all that block if it is null. */
static inline float gap_to(const model *self, const vela_probe *probe, vela_node only)
{
    convex shape = shape_of(*probe, NULL);
    float least = 0.05f;
    for (const convex *item = self->items; item < self->items + self->count; item++)
        if ((!only.id || only.id == item->owner.id) && (!item->trigger || probe->triggers) &&
            (!probe->layers || probe->layers & item->layers))
            least = fminf(least, gap_between(&shape, item));
    return least;
}

#undef add
#undef subtract
#undef scale
#undef dot
#undef cross

static inline vela_collider random_collider(uint64_t *random)
{
    vela_collider collider = {(vela_collider_type)random_below(random, 4)};
    if (collider.type)
        collider.center = random_vec3(random, -0.5f, 0.5f);
    if (collider.type == VELA_COLLIDER_BOX)
        collider.size = random_vec3(random, 0.05f, 3);
    else if (collider.type)
        collider.radius = random_between(random, 0.1f, 1);
    if (collider.type == VELA_COLLIDER_CAPSULE)
        collider.height = random_between(random, 2.1f, 4);
    return collider;
}

#endif
