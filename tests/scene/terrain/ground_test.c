#include "tests/scene/fixture.h"

#include <vela/space.h>
#include <vela/terrain.h>

enum {
    WIDTH = 71,
    DEPTH = 38,
    MESH_LAYER = 2,
};

static const vela_vec3 SIZE = {140, 9, 50};

typedef uint16_t height_map[DEPTH][WIDTH][4];

static vela_texture fill_map(height_map map, uint64_t seed)
{
    for (int z = 0; z < DEPTH; z++)
        for (int x = 0; x < WIDTH; x++)
            map[z][x][0] = (uint16_t)(x > 40 && z > 20 ? 1000 : random_bits(&seed));
    return (vela_texture){WIDTH, DEPTH, VELA_PIXELS_RGBA16, map};
}

static vela_asset make_mesh_of(vela_assets *assets, height_map map)
{
    static vela_vec3 corners[(WIDTH - 1) * (DEPTH - 1) * 6];
    static const int steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    for (size_t i = 0; i < VELA_COUNT_OF(corners); i++) {
        size_t x = i / 6 % (WIDTH - 1) + steps[i % 6][0], z = i / 6 / (WIDTH - 1) + steps[i % 6][1];
        corners[i] =
            (vela_vec3){((float)x / (WIDTH - 1) - 0.5f) * SIZE.x, map[z][x][0] / 65535.0f * SIZE.y,
                        ((float)z / (DEPTH - 1) - 0.5f) * SIZE.z};
    }
    vela_primitive primitive = {.vertex_count = VELA_COUNT_OF(corners), .positions = corners};
    return vela_mesh_create(assets, &(vela_mesh){&primitive, 1}, NULL);
}

static void rays_and_heights_agree_with_a_mesh_of_the_map(void **state)
{
    vela_scene *scene = *state;
    vela_assets *assets = vela_scene_assets(scene);
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){.workers = 2}, NULL);
    height_map map = {0};
    vela_texture texture = fill_map(map, 0);
    vela_terrain terrain = {vela_texture_create(assets, &texture, NULL), SIZE};
    uint64_t random = 1;
    for (int round = 0; round < 6; round++) {
        vela_transform place = random_transform(&random);
        vela_node node = create(scene, (vela_node_desc){0});
        vela_node_set_transform(scene, node, &place);
        assert_true(vela_node_set_terrain(scene, node, &terrain, NULL));
        fill_map(map, round + 1);
        assert_true(vela_texture_replace(assets, terrain.heights, &texture, NULL));
        vela_node twin =
            create(scene, (vela_node_desc){.parent = node, .mesh = make_mesh_of(assets, map)});
        assert_true(vela_node_set_layers(scene, twin, MESH_LAYER, NULL));
        const vela_space *space = vela_scene_space(scene, jobs, NULL);
        vela_affine world = vela_node_world(scene, node);

        uint32_t hits = 0;
        for (int i = 0; i < 500; i++) {
            vela_vec3 from = random_vec3(&random, -60, 60), to = random_vec3(&random, -30, 30);
            vela_ray ray = {from, vela_vec3_subtract(to, from), .layers = MESH_LAYER};
            vela_hit expected = vela_space_cast(space, &ray);
            ray.layers = VELA_LAYER_DEFAULT;
            vela_hit hit = vela_space_cast(space, &ray);
            assert_int_equal(hit.node.id, expected.node.id ? node.id : 0);
            assert_int_equal(hit.triangle, expected.triangle);
            assert_vec3_near(hit.point, expected.point, 1e-3f);
            assert_vec3_near(hit.normal, expected.normal, 1e-3f);
            vela_ground ground;
            vela_vec3 above =
                vela_vec3_add(hit.point, vela_affine_direction(&world, (vela_vec3){0, 30, 0}));
            if (hit.node.id) {
                hits++;
                assert_true(vela_terrain_ground(scene, node, above, &ground));
                assert_vec3_near(ground.point, hit.point, 1e-3f);
                assert_true(vela_vec3_dot(ground.normal, vela_affine_column(&world, 1)) > 0);
            }
        }
        assert_true(hits > 100);
        vela_node found;
        assert_int_equal(vela_space_find(space,
                                         &(vela_region){.radius = 5, .layers = VELA_LAYER_DEFAULT},
                                         &found, 1),
                         1);
        assert_int_equal(found.id, node.id);
        assert_int_equal(
            vela_space_find(space, &(vela_region){.center.x = 500, .radius = 5}, NULL, 0), 0);
        vela_node_destroy(scene, node, NULL);
        assert_int_equal(vela_space_find(space, &(vela_region){.radius = 5}, NULL, 0), 0);
    }
    vela_jobs_destroy(jobs);
}

static void a_ramp_has_its_height_and_normal_at_once(void **state)
{
    vela_scene *scene = *state;
    const uint8_t ramp[2][2][4] = {{{0}, {255}}, {{0}, {255}}};
    vela_asset heights =
        vela_texture_create(vela_scene_assets(scene), &(vela_texture){2, 2, .pixels = ramp}, NULL);
    vela_node node = create(scene, (vela_node_desc){.position = {100, 10, 0}});
    assert_true(isnan(vela_terrain_height(scene, node, 100, 0)));
    assert_true(vela_node_set_terrain(scene, node, &(vela_terrain){heights, {4, 3, 8}}, NULL));
    assert_float_equal(vela_terrain_height(scene, node, 101, 3), 12.25f, 1e-5f);
    assert_float_equal(vela_terrain_height(scene, node, 102, -4), 13, 1e-5f);
    assert_true(isnan(vela_terrain_height(scene, node, 102.2f, 0)) &&
                isnan(vela_terrain_height(scene, node, NAN, 0)));
    vela_ground ground;
    assert_true(vela_terrain_ground(scene, node, (vela_vec3){99, 0, 1}, &ground));
    assert_vec3_near(ground.normal, (vela_vec3){-0.6f, 0.8f, 0}, 1e-5f);
    vela_scene_measure measure = vela_node_measure(scene, node);
    assert_int_equal(measure.triangles, 2);
    assert_vec3_near(measure.bounds.max, (vela_vec3){102, 13, 4}, 1e-6f);
    assert_true(vela_node_set_terrain(scene, node, NULL, NULL));
    assert_true(isnan(vela_terrain_height(scene, node, 100, 0)));
}

static vela_hit drop_ray(const vela_space *space, float x, float z)
{
    return vela_space_cast(space, &(vela_ray){{x, 100, z}, {0, -1, 0}});
}

static void the_ground_reaches_its_edges_and_no_further(void **state)
{
    vela_scene *scene = *state;
    height_map map = {0};
    vela_texture texture = fill_map(map, 1);
    vela_node node = create(scene, (vela_node_desc){.position = {5, -3, 7}});
    for (int round = 1; round <= 40; round++) {
        texture.width = round % 2 ? WIDTH : 2;
        vela_vec3 half = {25.0f * (float)round, 0, 3.0f * (float)round};
        vela_terrain terrain = {vela_texture_create(vela_scene_assets(scene), &texture, NULL),
                                {2 * half.x, 9, 2 * half.z}};
        assert_true(vela_node_set_terrain(scene, node, &terrain, NULL));
        const vela_space *space = vela_scene_space(scene, NULL, NULL);
        for (int corner = 0; corner < 4; corner++) {
            float side = corner % 2 ? 1 : -1;
            float x = 5 + side * half.x, z = 7 + (corner / 2 ? half.z : -half.z);
            vela_hit hit = drop_ray(space, x, z);
            assert_int_equal(hit.node.id, node.id);
            assert_true(fabsf(hit.point.y - vela_terrain_height(scene, node, x, z)) < 1e-3f);
            assert_false(drop_ray(space, x + side / 100, z).node.id);
            assert_true(isnan(vela_terrain_height(scene, node, x + side / 100, z)));
        }
    }
    assert_true(isnan(vela_terrain_height(scene, node, INFINITY, 0)));
}

static void a_map_of_another_size_covers_the_same_ground_at_once(void **state)
{
    vela_scene *scene = *state;
    vela_assets *assets = vela_scene_assets(scene);
    height_map map = {0};
    vela_texture fine = fill_map(map, 1), coarse = {2, 2, fine.format, map};
    vela_terrain terrain = {vela_texture_create(assets, &coarse, NULL), SIZE};
    vela_node node = create(scene, (vela_node_desc){0});
    vela_node other = create(scene, (vela_node_desc){.position.x = 1e5f});
    assert_true(vela_node_set_terrain(scene, node, &terrain, NULL));
    assert_true(vela_node_set_terrain(scene, other, &terrain, NULL));
    const vela_space *space = vela_scene_space(scene, NULL, NULL);
    assert_true(vela_texture_replace(assets, terrain.heights, &fine, NULL));
    assert_true(vela_scene_update(scene, NULL, NULL));
    vela_hit hit = drop_ray(space, 11, 3);
    assert_int_equal(hit.node.id, node.id);
    assert_true(fabsf(hit.point.y - vela_terrain_height(scene, node, 11, 3)) < 1e-3f);
    assert_false(drop_ray(space, SIZE.x, 0).node.id);
    assert_int_equal(
        vela_space_find(space, &(vela_region){.center.x = SIZE.x, .radius = 9}, NULL, 0), 0);
}

static void a_node_with_a_mesh_and_a_terrain_is_found_once(void **state)
{
    vela_scene *scene = *state;
    height_map map = {0};
    vela_texture texture = fill_map(map, 1);
    vela_terrain terrain = {vela_texture_create(vela_scene_assets(scene), &texture, NULL), SIZE};
    vela_node node = create(scene, (vela_node_desc){.mesh = create_triangle(scene)});
    assert_true(vela_node_set_terrain(scene, node, &terrain, NULL));
    const vela_space *space = vela_scene_space(scene, NULL, NULL);
    for (int x = 0; x <= 50; x += 50) {
        vela_region region = {.center.x = (float)x, .radius = 5};
        assert_int_equal(vela_space_find(space, &region, NULL, 0), 1);
    }
}

static void faulty_terrains_are_refused(void **state)
{
    vela_scene *scene = *state;
    vela_assets *assets = vela_scene_assets(scene);
    const float pixels[4][4] = {{0}};
    vela_asset good = vela_texture_create(assets, &(vela_texture){2, 2, .pixels = pixels}, NULL);
    vela_asset thin = vela_texture_create(assets, &(vela_texture){4, 1, .pixels = pixels}, NULL);
    vela_asset blocks =
        vela_texture_create(assets, &(vela_texture){4, 4, VELA_PIXELS_BC4, pixels}, NULL);
    const struct {
        vela_terrain terrain;
        vela_error_code code;
        const char *words;
    } cases[] = {
        {{good, {1, 0, 1}}, VELA_ERROR_ARGUMENT, "size"},
        {{good, {1, 1, NAN}}, VELA_ERROR_ARGUMENT, "size"},
        {{create_triangle(scene), SIZE}, VELA_ERROR_HANDLE, "must be textures"},
        {{good, SIZE, .layers[2].material = good}, VELA_ERROR_HANDLE, "layer 2"},
        {{good, SIZE, .layers[0].tile_size = -1}, VELA_ERROR_ARGUMENT, "tile size"},
        {{good, SIZE, .layers[1] = {.lowest = 5, .highest = 3}}, VELA_ERROR_ARGUMENT, "highest"},
        {{good, SIZE, .layers[3].steepness = 45}, VELA_ERROR_ARGUMENT, "radians"},
        {{good, SIZE, .pixel_error = -1}, VELA_ERROR_ARGUMENT, "pixel error"},
        {{thin, SIZE}, VELA_ERROR_FORMAT, "4x1"},
        {{thin, SIZE}, VELA_ERROR_FORMAT, "4x1"},
        {{blocks, SIZE}, VELA_ERROR_FORMAT, "use: data"},
    };
    vela_node node = create(scene, (vela_node_desc){0});
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        vela_error error = {0};
        assert_false(vela_node_set_terrain(scene, node, &cases[i].terrain, &error));
        assert_error(error, cases[i].code, cases[i].words);
    }
    assert_int_equal(
        vela_component_count(vela_scene_graph(scene), vela_scene_builtins(scene)->terrain), 0);
}

static void each_of_many_terrains_keeps_its_own_map(void **state)
{
    vela_scene *scene = *state;
    vela_asset maps[20];
    vela_node nodes[20];
    for (int i = 0; i < 20; i++) {
        uint8_t pixels[16];
        memset(pixels, i, sizeof pixels);
        maps[i] = vela_texture_create(vela_scene_assets(scene),
                                      &(vela_texture){2, 2, .pixels = pixels}, NULL);
        nodes[i] = create(scene, (vela_node_desc){0});
    }
    for (int i = 0; i < 20; i++)
        assert_true(vela_node_set_terrain(scene, nodes[i],
                                          &(vela_terrain){maps[7 * i % 20], {1, 255, 1}}, NULL));
    for (int gone = 0; gone < 20; gone++) {
        for (int i = gone; i < 20; i++)
            assert_int_equal(lroundf(vela_terrain_height(scene, nodes[i], 0, 0)), 7 * i % 20);
        assert_true(vela_node_destroy(scene, nodes[gone], NULL));
        assert_true(vela_scene_update(scene, NULL, NULL));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scene_test(rays_and_heights_agree_with_a_mesh_of_the_map),
        scene_test(a_ramp_has_its_height_and_normal_at_once),
        scene_test(the_ground_reaches_its_edges_and_no_further),
        scene_test(a_map_of_another_size_covers_the_same_ground_at_once),
        scene_test(a_node_with_a_mesh_and_a_terrain_is_found_once),
        scene_test(faulty_terrains_are_refused),
        scene_test(each_of_many_terrains_keeps_its_own_map),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
