#include "tests/scene/fixture.h"

#include <vela/shapes.h>

#include "scene/scene.h"
#include "scene/space/space.h"

enum {
    MOST_NODES = 1500,
    MESHES = 3,
    SOUP_TRIANGLES = 40,
};

typedef struct world {
    vela_scene *scene;
    vela_asset meshes[MESHES];
    uint64_t random;
    float size;
} world;

static vela_asset make_soup(world *self, vela_asset replaced)
{
    vela_vec3 corners[3 * SOUP_TRIANGLES];
    float size = random_between(&self->random, 0.5f, 2);
    for (size_t i = 0; i < VELA_COUNT_OF(corners); i++)
        corners[i] = random_vec3(&self->random, -size, size);
    vela_primitive primitives[] = {{.vertex_count = 30, .positions = corners},
                                   {VELA_LINES, .vertex_count = 6, .positions = corners},
                                   {.vertex_count = 90, .positions = corners + 30}};
    vela_assets *assets = vela_scene_assets(self->scene);
    if (!replaced.id)
        return vela_mesh_create(assets, &(vela_mesh){primitives, 3}, NULL);
    assert_true(vela_mesh_replace(assets, replaced, &(vela_mesh){primitives, 3}, NULL));
    return replaced;
}

static world open_world(vela_scene *scene, uint64_t seed)
{
    world self = {scene, .random = seed, .size = 25};
    self.meshes[0] = make_soup(&self, (vela_asset){0});
    self.meshes[1] = vela_mesh_box(vela_scene_assets(scene), 1, 2, 3, NULL);
    self.meshes[2] = create_triangle(scene);
    return self;
}

static vela_node any_node(world *self)
{
    return vela_graph_vertex_at(vela_scene_graph(self->scene),
                                random_below(&self->random, MOST_NODES));
}

static void add_node(world *self)
{
    vela_transform place = random_transform(&self->random);
    vela_node parent = random_below(&self->random, 4) ? (vela_node){0} : any_node(self);
    if (!parent.id)
        place.position = random_vec3(&self->random, -self->size, self->size);
    create(self->scene,
           (vela_node_desc){.parent = parent,
                            .position = place.position,
                            .rotation = place.rotation,
                            .scale = place.scale,
                            .mesh = self->meshes[random_below(&self->random, MESHES)]});
}

static void edit_at_random(world *self)
{
    vela_scene *scene = self->scene;
    vela_node node = any_node(self);
    uint32_t choice = random_below(&self->random, 100);
    if (!node.id && vela_graph_vertex_count(vela_scene_graph(scene)) < MOST_NODES - 1)
        add_node(self);
    else if (choice < 40)
        vela_node_translate(scene, node, random_vec3(&self->random, -1, 1));
    else if (choice < 60)
        vela_node_set_position(scene, node, random_vec3(&self->random, -self->size, self->size));
    else if (choice < 70)
        vela_node_set_layers(scene, node, random_below(&self->random, 8), NULL);
    else if (choice < 76)
        vela_node_set_enabled(scene, node, choice > 71, NULL);
    else if (choice < 84)
        vela_node_set_scale(scene, node, (vela_vec3){choice == 76 ? NAN : choice != 77, 1, 1});
    else if (choice < 88)
        vela_node_set_parent(scene, node, any_node(self), VELA_KEEP_LOCAL, NULL);
    else
        vela_node_destroy(scene, node, NULL);
}

/* NULL unless queries in these layers should see the node. */
static const vela_mesh *seen_mesh(const vela_scene *scene, vela_node node, uint32_t layers)
{
    const vela_mesh_instance *instance =
        vela_component_get(vela_scene_graph(scene), node, vela_scene_builtins(scene)->mesh);
    if (!instance || !(vela_node_visible_layers(scene, node) & (layers ? layers : UINT32_MAX)))
        return NULL;
    vela_affine matrix = stored_world(scene, node);
    return isnan(vela_affine_determinant(&matrix))
               ? NULL
               : vela_asset_mesh(vela_scene_assets(scene), instance->mesh);
}

static void read_triangle(const vela_primitive *primitive, uint32_t number,
                          const vela_affine *matrix, vela_vec3 corners[3])
{
    for (uint32_t i = 0, at = 3 * number; i < 3; i++, at++)
        corners[i] = vela_affine_point(
            matrix, primitive->positions[primitive->indices ? primitive->indices[at] : at]);
}

/* Where the ray meets the triangle's plane, if that is inside it by `margin`. */
static float distance_to_triangle(const vela_ray *ray, const vela_vec3 corners[3], float margin)
{
    vela_vec3 direction = vela_vec3_normalize(ray->direction);
    vela_vec3 normal = vela_vec3_normalize(vela_vec3_cross(
        vela_vec3_subtract(corners[1], corners[0]), vela_vec3_subtract(corners[2], corners[0])));
    float distance = vela_vec3_dot(normal, vela_vec3_subtract(corners[0], ray->origin)) /
                     vela_vec3_dot(normal, direction);
    vela_vec3 point = vela_vec3_add(ray->origin, vela_vec3_scale(direction, distance));
    for (int i = 0; i < 3; i++) {
        vela_vec3 edge = vela_vec3_normalize(vela_vec3_subtract(corners[(i + 1) % 3], corners[i]));
        if (!(vela_vec3_dot(vela_vec3_cross(normal, edge), vela_vec3_subtract(point, corners[i])) >=
              margin))
            return INFINITY;
    }
    return distance >= 0 && (!ray->length || distance <= ray->length) ? distance : INFINITY;
}

static float nearest_by_brute_force(const vela_scene *scene, const vela_ray *ray)
{
    const vela_graph *graph = vela_scene_graph(scene);
    float nearest = INFINITY;
    for (uint32_t index = 1; index < vela_graph_index_limit(graph); index++) {
        vela_node node = vela_graph_vertex_at(graph, index);
        const vela_mesh *mesh = seen_mesh(scene, node, ray->layers);
        if (!mesh || (ray->ignore.id &&
                      (node.id == ray->ignore.id || vela_vertex_owns(graph, ray->ignore, node))))
            continue;
        vela_affine matrix = stored_world(scene, node);
        for (const vela_primitive *p = mesh->primitives;
             p < mesh->primitives + mesh->primitive_count; p++) {
            uint32_t count = (p->indices ? p->index_count : p->vertex_count) / 3;
            for (uint32_t number = 0; number < count && p->topology == VELA_TRIANGLES; number++) {
                vela_vec3 corners[3];
                read_triangle(p, number, &matrix, corners);
                nearest = fminf(nearest, distance_to_triangle(ray, corners, 1e-3f));
            }
        }
    }
    return nearest;
}

/* The hit must be true, and no clear hit may lie before it. Returns whether there was one. */
static bool check_ray(const vela_scene *scene, const vela_ray *ray, vela_hit hit)
{
    float nearest = nearest_by_brute_force(scene, ray);
    if (!hit.node.id) {
        assert_true(isinf(nearest));
        return false;
    }
    assert_true(ray->any || hit.distance <= nearest + 1e-2f);
    assert_true(hit.node.id != ray->ignore.id && (!ray->length || hit.distance <= ray->length));
    const vela_mesh *mesh = seen_mesh(scene, hit.node, ray->layers);
    assert_non_null(mesh);
    vela_affine matrix = stored_world(scene, hit.node);
    vela_vec3 corners[3];
    read_triangle(&mesh->primitives[hit.primitive], hit.triangle, &matrix, corners);
    vela_vec3 second = vela_vec3_subtract(corners[1], corners[0]);
    vela_vec3 third = vela_vec3_subtract(corners[2], corners[0]);
    vela_vec3 within = vela_vec3_add(vela_vec3_scale(second, hit.weights.x),
                                     vela_vec3_scale(third, hit.weights.y));
    assert_true(hit.weights.x >= 0 && hit.weights.y >= 0 &&
                hit.weights.x + hit.weights.y < 1.0001f);
    assert_vec3_near(hit.point, vela_vec3_add(corners[0], within), 1e-3f);
    assert_true(fabsf(vela_vec3_dot(hit.normal, second)) + fabsf(vela_vec3_dot(hit.normal, third)) <
                1e-2f);
    assert_true(vela_vec3_dot(hit.normal, ray->direction) <= 0);
    return true;
}

static bool touches(const vela_region *region, vela_box box)
{
    if (region->type == VELA_REGION_BOX) {
        vela_box other = region->box;
        return box.min.x <= other.max.x && box.min.y <= other.max.y && box.min.z <= other.max.z &&
               box.max.x >= other.min.x && box.max.y >= other.min.y && box.max.z >= other.min.z;
    }
    if (region->type == VELA_REGION_SPHERE) {
        vela_vec3 center = region->center;
        vela_vec3 nearest = {fminf(fmaxf(center.x, box.min.x), box.max.x),
                             fminf(fmaxf(center.y, box.min.y), box.max.y),
                             fminf(fmaxf(center.z, box.min.z), box.max.z)};
        return vela_vec3_length(vela_vec3_subtract(nearest, center)) <= region->radius;
    }
    for (int side = 0; side < 6; side++) {
        vela_vec4 plane = region->frustum->planes[side];
        bool in_front = false;
        for (int corner = 0; corner < 8; corner++)
            in_front |= plane.x * (corner & 1 ? box.max.x : box.min.x) +
                            plane.y * (corner & 2 ? box.max.y : box.min.y) +
                            plane.z * (corner & 4 ? box.max.z : box.min.z) + plane.w >=
                        0;
        if (!in_front)
            return false;
    }
    return true;
}

static void check_region(const vela_scene *scene, const vela_region *region, const vela_node *found,
                         uint32_t count)
{
    const vela_graph *graph = vela_scene_graph(scene);
    uint64_t listed[MOST_NODES + 1] = {0};
    for (uint32_t i = 0; i < count; i++) {
        assert_false(listed[vela_vertex_index(found[i])]);
        listed[vela_vertex_index(found[i])] = found[i].id;
    }
    for (uint32_t index = 1; index <= MOST_NODES; index++) {
        vela_node node = vela_graph_vertex_at(graph, index);
        const vela_mesh *mesh = seen_mesh(scene, node, region->layers);
        vela_affine matrix = mesh ? stored_world(scene, node) : vela_affine_identity();
        bool expected = mesh && touches(region, vela_box_transform(mesh->bounds, &matrix));
        assert_int_equal(listed[index], expected ? node.id : 0);
    }
}

/* Returns how many of its rays hit. */
static uint32_t check_queries(world *self, const vela_space *space, vela_jobs *jobs)
{
    uint64_t *random = &self->random;
    vela_ray rays[3];
    vela_region regions[3];
    vela_frustum frustum;
    for (int side = 0; side < 6; side++) {
        vela_vec3 normal = random_vec3(random, -1, 1);
        frustum.planes[side] = (vela_vec4){normal.x, normal.y, normal.z, self->size / 2};
    }
    for (int i = 0; i < 3; i++) {
        vela_vec3 at = random_vec3(random, -self->size, self->size);
        vela_vec3 towards = vela_vec3_subtract(random_vec3(random, -9, 9), at);
        rays[i] = (vela_ray){at,
                             i ? towards : (vela_vec3){0, towards.y, 0},
                             .length = random_below(random, 2) * 30.0f,
                             .layers = random_below(random, 2) * random_below(random, 8),
                             .ignore = any_node(self),
                             .any = !random_below(random, 4)};
        regions[i] = (vela_region){(vela_region_type)i,
                                   at,
                                   random_between(random, 0, 15),
                                   {at, vela_vec3_add(at, random_vec3(random, 0, 20))},
                                   &frustum,
                                   rays[i].layers};
    }
    static vela_node found[3][MOST_NODES];
    vela_hit hits[3];
    uint32_t counts[3], hit_count = 0;
    vela_space_cast_many(space, jobs, rays, 3, hits);
    vela_space_find_many(space, jobs, regions, 3, found[0], MOST_NODES, counts);
    for (int i = 0; i < 3; i++) {
        hit_count += check_ray(self->scene, &rays[i], hits[i]);
        check_region(self->scene, &regions[i], found[i], counts[i]);
        assert_int_equal(vela_space_find(space, &regions[i], found[i], 2), counts[i]);
    }
    return hit_count;
}

static void queries_equal_brute_force_as_the_scene_changes(void **state)
{
    world self = open_world(*state, 1);
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){.workers = 2}, NULL);
    uint32_t hits = 0;
    for (int round = 0; round < 90; round++) {
        for (int i = round % 30 == 20 ? 2000 : 60; i--;)
            edit_at_random(&self);
        if (round % 16 == 9)
            make_soup(&self, self.meshes[0]);
        for (int i = 0; round == 70 && i < 4 * MOST_NODES; i++)
            vela_node_destroy(self.scene, any_node(&self), NULL);
        assert_non_null(vela_scene_space(self.scene, jobs, NULL));
        vela_space *space = self.scene->space;
        vela_simd_level level = round % (vela_simd_best() + 1);
        space->cast = VELA_KERNEL_FOR(vela_bounds_cast, level);
        space->find = VELA_KERNEL_FOR(vela_bounds_find, level);
        vela_node_destroy(self.scene, any_node(&self), NULL);
        hits += check_queries(&self, space, jobs);
    }
    assert_in_range(hits, 60, 240);
    vela_jobs_destroy(jobs);
}

static void no_ray_escapes_a_closed_mesh_through_a_corner_or_an_edge(void **state)
{
    vela_scene *scene = *state;
    vela_asset room = vela_mesh_box(vela_scene_assets(scene), 2, 4, 6, NULL);
    create(scene, (vela_node_desc){.mesh = room});
    const vela_space *space = vela_scene_space(scene, NULL, NULL);
    const vela_primitive *faces = vela_asset_mesh(vela_scene_assets(scene), room)->primitives;
    uint64_t random = 2;
    for (uint32_t i = 0; i < 20000; i++) {
        vela_vec3 corners[3], origin = i % 2 ? random_vec3(&random, -0.9f, 0.9f) : (vela_vec3){0};
        vela_affine identity = vela_affine_identity();
        read_triangle(faces, random_below(&random, faces->index_count / 3), &identity, corners);
        uint32_t edge = random_below(&random, 3);
        vela_vec3 along = vela_vec3_subtract(corners[(edge + 1) % 3], corners[edge]);
        vela_vec3 target = vela_vec3_add(corners[edge], vela_vec3_scale(along, i % 5 / 4.0f));
        assert_true(vela_space_cast(space, &(vela_ray){origin, vela_vec3_subtract(target, origin)})
                        .node.id);
    }
    /* This one lies in a face of every box on its way. */
    assert_float_equal(vela_space_cast(space, &(vela_ray){{1, 9, 0}, {0, -1, 0}}).distance, 7,
                       1e-6);
}

static void crowds_and_outliers_keep_the_tree_low(void **state)
{
    vela_scene *scene = *state;
    vela_asset mesh = create_triangle(scene);
    for (int i = 0; i < 3000; i++) {
        float x = i < 100 ? ldexpf(1, i) : i < 1500 ? 0 : (float)i;
        create(scene, (vela_node_desc){.position = {x, 0, -5}, .mesh = mesh});
    }
    const vela_space *space = vela_scene_space(scene, NULL, NULL);
    assert_in_range(space->placement.tree.height, 3, 8);
    assert_int_equal(
        vela_space_find(space, &(vela_region){.center = {-1, 0, -5}, .radius = 1.5f}, NULL, 0),
        1400);
    assert_float_equal(vela_space_cast(space, &(vela_ray){{2000.2f, 0.2f, 0}, {0, 0, -3}}).distance,
                       5, 1e-6);
}

static void senseless_queries_find_nothing(void **state)
{
    vela_scene *scene = *state;
    assert_false(vela_space_cast(vela_scene_space(scene, NULL, NULL), &(vela_ray){.direction.x = 1})
                     .node.id);
    create(scene, (vela_node_desc){.position = {-0.2f, -0.2f, 0}, .mesh = create_triangle(scene)});
    const vela_space *space = vela_scene_space(scene, NULL, NULL);
    const vela_ray good = {{0, 0, 1}, {0, 0, -1}};
    const vela_ray bad[] = {{good.origin},
                            {{NAN, 0, 1}, good.direction},
                            {good.origin, {0, NAN, -1}},
                            {good.origin, good.direction, -1},
                            {good.origin, good.direction, NAN}};
    assert_true(vela_space_cast(space, &good).node.id);
    assert_false(vela_space_cast(NULL, &good).node.id);
    for (size_t i = 0; i < VELA_COUNT_OF(bad); i++)
        assert_false(vela_space_cast(space, &bad[i]).node.id);
    const vela_region none[] = {{.radius = -1},
                                {.radius = NAN},
                                {.center.y = NAN, .radius = 1},
                                {VELA_REGION_FRUSTUM},
                                {VELA_REGION_FRUSTUM + 1, .radius = 1},
                                {VELA_REGION_BOX, .box = {{0.1f, -1, -1}, {0, 1, 1}}}};
    for (size_t i = 0; i < VELA_COUNT_OF(none); i++)
        assert_int_equal(vela_space_find(space, &none[i], NULL, 0), 0);
}

static void coarse_levels_are_not_found(void **state)
{
    vela_scene *scene = *state;
    const vela_vec3 small[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    const vela_vec3 large[] = {{0, 0, 0}, {9, 0, 0}, {0, 9, 0}};
    vela_primitive levels[] = {{.vertex_count = 3, .positions = small},
                               {.vertex_count = 3, .positions = large, .level = 1}};
    vela_mesh mesh = {levels, 1, .coarse_count = 1};
    create(scene,
           (vela_node_desc){.mesh = vela_mesh_create(vela_scene_assets(scene), &mesh, NULL)});
    const vela_space *space = vela_scene_space(scene, NULL, NULL);
    vela_region region = {.center.x = 5, .radius = 3};
    assert_int_equal(vela_space_find(space, &region, NULL, 0), 0);
    region.radius = INFINITY;
    assert_int_equal(vela_space_find(space, &region, NULL, 0), 1);
}

static void a_space_catches_up_after_running_out_of_memory(void **state)
{
    bool failed = true;
    for (long nth = 1; failed; nth++) {
        test_memory memory = {0};
        vela_scene_desc desc = {vela_scene_assets(*state), test_allocator(&memory)};
        world self = open_world(vela_scene_create(&desc, NULL), 3);
        self.size = 6;
        failed = false;
        for (int round = 0; round < 3; round++) {
            for (int i = round ? 40 : 80; i--;)
                add_node(&self);
            make_soup(&self, self.meshes[0]);
            vela_error error = {0};
            memory.fail_at = memory.allocations + nth;
            const vela_space *space = vela_scene_space(self.scene, NULL, &error);
            failed |= test_memory_failed(&memory);
            memory.fail_at = 0;
            assert_true(space || error.code == VELA_ERROR_MEMORY);
            space = vela_scene_space(self.scene, NULL, NULL);
            assert_non_null(space);
            check_queries(&self, space, NULL);
        }
        vela_scene_destroy(self.scene);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(queries_equal_brute_force_as_the_scene_changes),
        scene_test(no_ray_escapes_a_closed_mesh_through_a_corner_or_an_edge),
        scene_test(crowds_and_outliers_keep_the_tree_low),
        scene_test(senseless_queries_find_nothing),
        scene_test(coarse_levels_are_not_found),
        scene_test(a_space_catches_up_after_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
