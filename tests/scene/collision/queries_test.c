#include "tests/scene/collision/model.h"

enum {
    MOST_NODES = 60
};

static model truth;

typedef struct world {
    vela_scene *scene;
    vela_asset meshes[2];
    uint64_t random;
} world;

static void fill_soup(world *self)
{
    vela_vec3 corners[18];
    for (size_t i = 0; i < VELA_COUNT_OF(corners); i++)
        corners[i] = random_vec3(&self->random, -1.5f, 1.5f);
    vela_mesh mesh = {&(vela_primitive){.vertex_count = 18, .positions = corners}, 1};
    assert_true(vela_mesh_replace(vela_scene_assets(self->scene), self->meshes[0], &mesh, NULL));
}

/* The first node is the terrain. */
static vela_node any_node(world *self)
{
    return vela_graph_vertex_at(vela_scene_graph(self->scene),
                                2 + random_below(&self->random, MOST_NODES));
}

static void edit_at_random(world *self)
{
    vela_scene *scene = self->scene;
    uint64_t *random = &self->random;
    vela_node node = any_node(self), other = any_node(self);
    vela_asset mesh = self->meshes[random_below(random, 2)];
    vela_collider collider = random_collider(random);
    collider.layers = random_below(random, 4);
    collider.trigger = collider.type && !random_below(random, 8);
    collider.mesh = random_below(random, 4) ? (vela_asset){0} : mesh;
    vela_transform place = random_transform(random);
    place.position = vela_vec3_scale(place.position, 2);
    place.scale.z *= random_between(random, 0.6f, 1.5f);
    uint32_t choice = random_below(random, 100);
    if (!node.id) {
        node = create(scene, (vela_node_desc){.parent = choice % 2 ? other : node, .mesh = mesh});
        vela_node_set_transform(scene, node, &place);
    }
    if (choice < 35)
        vela_node_set_collider(scene, node, &collider, NULL);
    else if (choice < 55)
        vela_node_set_transform(scene, node, &place);
    else if (choice < 62)
        vela_node_set_collider(scene, node,
                               choice % 2 ? NULL : &(vela_collider){VELA_COLLIDER_NONE}, NULL);
    else if (choice < 74)
        vela_node_set_enabled(scene, node, choice > 64, NULL);
    else if (choice < 88)
        vela_node_set_parent(scene, node, other, VELA_KEEP_LOCAL, NULL);
    else if (choice < 91)
        vela_component_remove(vela_scene_graph(scene), node, vela_scene_builtins(scene)->mesh,
                              NULL);
    else if (choice < 94)
        fill_soup(self);
    else
        vela_node_destroy(scene, node, NULL);
}

static world open_world(vela_scene *scene, uint64_t seed)
{
    world self = {scene,
                  {create_triangle(scene), vela_mesh_box(vela_scene_assets(scene), 1, 2, 1, NULL)},
                  seed};
    vela_node hills = add_terrain(scene, (vela_vec3){0, -5, 0}, (vela_vec3){20, 2, 30}, seed);
    vela_node_rotate(scene, hills, (vela_vec3){1, 3, 0}, 0.6f);
    for (int i = 0; i < 60; i++)
        edit_at_random(&self);
    return self;
}

static const vela_collision *next_round(world *self)
{
    for (int i = 0; i < 8; i++)
        edit_at_random(self);
    const vela_collision *collision = vela_scene_collision(self->scene, NULL, NULL);
    assert_non_null(collision);
    read_model(&truth, self->scene);
    return collision;
}

/* Some are square to the world, so that faces and edges lie parallel. */
static vela_probe random_probe(uint64_t *random, uint32_t kind)
{
    vela_probe probe = {random_vec3(random, -6, 6), .layers = random_below(random, 4)};
    probe.triggers = random_below(random, 2);
    if (random_below(random, 2))
        probe.rotation = random_transform(random).rotation;
    probe.radius = random_between(random, 0.05f, 0.8f);
    probe.height = kind % 2 ? random_between(random, 1, 3) : 0;
    if (kind % 5 == 0)
        probe.size = random_vec3(random, 0.1f, 1.5f);
    return probe;
}

static void overlaps_agree_with_the_model_as_the_scene_changes(void **state)
{
    world self = open_world(*state, 1);
    uint32_t found = 0;
    for (int round = 0; round < 150; round++) {
        const vela_collision *collision = next_round(&self);
        for (uint32_t kind = 0; kind < 5; kind++) {
            vela_probe probe = random_probe(&self.random, kind);
            vela_node nodes[2 * MOST_NODES];
            uint32_t count = vela_collision_overlap(collision, &probe, nodes, 2 * MOST_NODES),
                     seen = 0;
            for (uint32_t index = 1; index < vela_graph_index_limit(vela_scene_graph(self.scene));
                 index++) {
                vela_node node = vela_graph_vertex_at(vela_scene_graph(self.scene), index);
                uint32_t times = 0;
                for (uint32_t i = 0; i < count; i++)
                    times += nodes[i].id == node.id;
                float gap = node.id ? gap_to(&truth, &probe, node) : 1;
                assert_true(times == 1 ? gap < 1e-3f : !times && gap > 0);
                seen += times;
            }
            assert_int_equal(seen, count);
            assert_int_equal(vela_collision_overlap(collision, &probe, nodes, 1), count > 0);
            found += count;
        }
    }
    assert_true(found > 200);
}

/* Nothing is touched on the way, and what is hit is touched at the point given, from that side. */
static void check_way(vela_probe probe, vela_vec3 motion, vela_hit hit)
{
    vela_vec3 start = probe.center, direction = vela_vec3_normalize(motion);
    float length = hit.node.id ? hit.distance : vela_vec3_length(motion);
    for (int i = 1; i <= 8; i++) {
        probe.center =
            vela_vec3_add(start, vela_vec3_scale(direction, (length - 0.01f) * (float)i / 8));
        assert_true(length < 0.02f || gap_to(&truth, &probe, (vela_node){0}) > 0);
    }
    if (!hit.node.id)
        return;
    probe.center = vela_vec3_add(start, vela_vec3_scale(direction, length));
    assert_near(gap_to(&truth, &probe, hit.node), 0, 1e-3f);
    assert_true(gap_to(&truth, &(vela_probe){hit.point, .triggers = true}, hit.node) < 1e-3f);
    assert_true(vela_vec3_dot(hit.normal, direction) < 0);
    probe.center = vela_vec3_add(probe.center, vela_vec3_scale(hit.normal, 2e-3f));
    assert_true(gap_to(&truth, &probe, hit.node) > 0);
}

static void sweeps_and_rays_agree_with_the_model(void **state)
{
    world self = open_world(*state, 2);
    uint32_t hits = 0;
    for (uint32_t round = 0; round < 400; round++) {
        const vela_collision *collision = next_round(&self);
        vela_probe probe = random_probe(&self.random, round);
        vela_vec3 motion = vela_vec3_subtract(random_vec3(&self.random, -6, 4), probe.center);
        if (round % 3 == 0)
            motion.x = motion.z = 0;
        if (gap_to(&truth, &probe, (vela_node){0}) < 0.01f)
            continue;
        vela_hit hit = vela_collision_sweep(collision, &probe, motion);
        check_way(probe, motion, hit);
        hits += hit.node.id != 0;

        vela_ray ray = {probe.center, motion, vela_vec3_length(motion), probe.layers};
        vela_hit struck = vela_collision_cast(collision, &ray);
        vela_probe point = {probe.center, .layers = probe.layers};
        check_way(point, motion, struck);
        assert_near(vela_collision_sweep(collision, &point, motion).distance, struck.distance,
                    1e-3f);
        assert_true(!struck.node.id || (hit.node.id && hit.distance < struck.distance));
        ray.any = true;
        assert_int_equal(!vela_collision_cast(collision, &ray).node.id, !struck.node.id);
    }
    assert_true(hits > 100);
}

static void batches_equal_single_queries(void **state)
{
    enum {
        COUNT = 200
    };
    world self = open_world(*state, 3);
    const vela_collision *collision = next_round(&self);
    vela_probe probes[COUNT];
    vela_ray rays[COUNT];
    vela_vec3 motions[COUNT];
    for (uint32_t i = 0; i < COUNT; i++) {
        probes[i] = random_probe(&self.random, i);
        motions[i] = random_vec3(&self.random, -9, 9);
        rays[i] = (vela_ray){probes[i].center, motions[i]};
    }
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){.workers = 2}, NULL);
    vela_hit cast[COUNT], swept[COUNT];
    vela_node nodes[COUNT][4], own[4];
    uint32_t counts[COUNT];
    vela_collision_cast_many(collision, jobs, rays, COUNT, cast);
    vela_collision_sweep_many(collision, jobs, probes, motions, COUNT, swept);
    vela_collision_overlap_many(collision, jobs, probes, COUNT, &nodes[0][0], 4, counts);
    vela_jobs_destroy(jobs);
    for (uint32_t i = 0; i < COUNT; i++) {
        assert_true(vela_collision_cast(collision, &rays[i]).distance == cast[i].distance);
        assert_true(vela_collision_sweep(collision, &probes[i], motions[i]).distance ==
                    swept[i].distance);
        assert_int_equal(vela_collision_overlap(collision, &probes[i], own, 4), counts[i]);
        assert_memory_equal(own, nodes[i], counts[i] * sizeof *own);
    }
}

static void a_query_may_start_inside_and_may_ignore(void **state)
{
    vela_scene *scene = *state;
    vela_node box = add_block(scene, (vela_vec3){0}, (vela_vec3){0}, false);
    vela_node sheet = add_block(scene, (vela_vec3){5, 0, 0}, (vela_vec3){2, 2, 2}, true);
    vela_node_set_scale(scene, sheet, (vela_vec3){0, 1, 1});
    const vela_collision *collision = step(scene, 1);
    const vela_vec3 right = {9, 0, 0};
    assert_near(vela_collision_cast(collision, &(vela_ray){{-0.3f, 0, 0}, right}).distance, 5.3f,
                1e-5f);
    vela_probe ball = {{-0.6f, 0, 0}, 0.25f};
    vela_hit hit = vela_collision_sweep(collision, &ball, right);
    assert_true(hit.node.id == box.id && hit.distance == 0);
    assert_false(vela_collision_sweep(collision, &ball, (vela_vec3){-1, 0, 0}).node.id);
    ball.ignore = box;
    assert_near(vela_collision_sweep(collision, &ball, right).distance, 5.35f, 1e-5f);
    vela_node_destroy(scene, sheet, NULL);
    assert_false(vela_collision_sweep(collision, &ball, right).node.id);
}

static void faulty_input_is_refused_or_finds_nothing(void **state)
{
    vela_scene *scene = *state;
    vela_node floor = add_floor(scene), found;
    vela_error error;
    assert_false(vela_node_set_collider(scene, floor, &(vela_collider){.trigger = true}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "needs a type");
    assert_false(
        vela_node_set_collider(scene, floor, &(vela_collider){VELA_COLLIDER_BOX, {NAN}}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "not finite");
    assert_false(vela_node_set_collider(scene, floor, &(vela_collider){.mesh = {77}}, &error));
    assert_error(error, VELA_ERROR_HANDLE, "not a mesh");
    assert_false(
        vela_node_set_character(scene, floor, &(vela_character){.slope_limit = 45}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "radians");
    assert_false(vela_node_set_character(scene, floor, &(vela_character){1, 1}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "half its height");
    assert_null(vela_collision_step(scene, NULL, NAN, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "cannot be taken");

    vela_node hero = add_character(scene, (vela_vec3){0}, (vela_character){0});
    vela_node lost = add_character(scene, (vela_vec3){NAN}, (vela_character){0});
    step(scene, 1);
    vela_node_character(scene, hero)->walk.x = NAN;
    const vela_collision *collision = step(scene, 1);
    assert_vec3_near(vela_node_world_position(scene, hero), (vela_vec3){0}, 0);
    assert_false(vela_node_character(scene, lost)->grounded);
    assert_int_equal(vela_collision_overlap(collision, &(vela_probe){.radius = 1}, &found, 1), 1);
    assert_int_equal(vela_collision_overlap(collision, &(vela_probe){{NAN}, 1}, &found, 1), 0);
    assert_int_equal(vela_collision_overlap(NULL, &(vela_probe){.radius = 1}, &found, 1), 0);
    assert_false(
        vela_collision_sweep(collision, &(vela_probe){{0, 2, 0}, 1}, (vela_vec3){0, -INFINITY, 0})
            .node.id);
}

static void a_height_map_of_another_size_stays_in_place(void **state)
{
    vela_scene *scene = *state;
    vela_node land = add_terrain(scene, (vela_vec3){0}, (vela_vec3){20, 2, 30}, 1);
    const vela_collision *collision = vela_scene_collision(scene, NULL, NULL);
    const float level[4][4] = {{0.5f}, {0.5f}, {0.5f}, {0.5f}};
    assert_true(vela_texture_replace(vela_scene_assets(scene),
                                     vela_node_terrain(scene, land)->heights,
                                     &(vela_texture){2, 2, VELA_PIXELS_RGBA32F, level}, NULL));
    assert_true(vela_scene_update(scene, NULL, NULL));
    const vela_vec3 from = {4, 5, 6}, down = {0, -9, 0}, ground = {4, 1, 6};
    for (int round = 0; round < 2; round++) {
        vela_hit shot = vela_collision_cast(collision, &(vela_ray){from, down});
        vela_hit swept = vela_collision_sweep(collision, &(vela_probe){from, 1}, down);
        assert_vec3_near(shot.point, ground, 1e-3f);
        assert_vec3_near(swept.point, ground, 1e-2f);
        collision = vela_scene_collision(scene, NULL, NULL);
    }
}

static void a_height_map_of_another_size_carries_no_character(void **state)
{
    vela_scene *scene = *state;
    vela_node land = add_terrain(scene, (vela_vec3){0}, (vela_vec3){20, 2, 30}, 1);
    vela_node hero = add_character(scene, (vela_vec3){4, 0, 6}, (vela_character){0});
    const float level[9][4] = {{0}};
    for (uint32_t side = 2; side <= 3; side++) {
        vela_texture map = {side, side, VELA_PIXELS_RGBA32F, level};
        assert_true(vela_texture_replace(vela_scene_assets(scene),
                                         vela_node_terrain(scene, land)->heights, &map, NULL));
        step(scene, 5);
        assert_true(vela_node_character(scene, hero)->grounded);
        assert_vec3_near(vela_node_world_position(scene, hero), (vela_vec3){4, 0, 6}, 0.05f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(overlaps_agree_with_the_model_as_the_scene_changes),
        scene_test(sweeps_and_rays_agree_with_the_model),
        scene_test(batches_equal_single_queries),
        scene_test(a_query_may_start_inside_and_may_ignore),
        scene_test(a_height_map_of_another_size_stays_in_place),
        scene_test(a_height_map_of_another_size_carries_no_character),
        scene_test(faulty_input_is_refused_or_finds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
