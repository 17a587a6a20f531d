/* Scenes built in C, saved and loaded back. */
#include "tests/scene/usd/level.h"

#include <vela/edge.h>
#include <vela/shapes.h>

enum {
    COUNT = 200
};

static void build(fixture *test, vela_scene *scene, uint32_t count)
{
    static const char *const names[] = {NULL, "Cube.001", "a b", "门", "Wheel"};
    vela_graph *graph = vela_scene_graph(scene);
    vela_material plain = vela_material_default(), rich = plain;
    plain.roughness = 0.3f;
    rich.slots[VELA_SLOT_EMISSIVE].texture =
        vela_texture_create(test->assets, &(vela_texture){1, 1, .pixels = "\1\2\3\4"}, NULL);
    const vela_asset materials[] = {{0},
                                    vela_material_create(test->assets, &plain, NULL),
                                    vela_material_create(test->assets, &rich, NULL)};
    vela_primitive line = {VELA_LINES, materials[2], 2,
                           .positions = (vela_vec3[]){{0, 0, 0}, {1, 2, 3}}};
    const vela_asset meshes[] = {vela_mesh_cone(test->assets, 1, 2, NULL),
                                 vela_mesh_create(test->assets, &(vela_mesh){&line, 1}, NULL),
                                 fixture_load(test, "/ship.gltf#mesh/Hull")};
    vela_node nodes[COUNT + 1] = {0};
    uint64_t random = 7;
    for (uint32_t i = 1; i <= count; i++) {
        vela_transform pose = random_transform(&random);
        vela_node_desc desc = {names[random_below(&random, 5)], nodes[random_below(&random, i)],
                               pose.position, pose.rotation, pose.scale};
        if (i % 2)
            desc.mesh = meshes[i / 2 % 3], desc.material = materials[random_below(&random, 3)];
        desc.camera = i % 7 ? NULL : &(vela_camera){random_between(&random, 0.1f, 2), .layers = i};
        desc.light = i % 5 ? NULL : &(vela_light){i % 3, pose.scale, 3, 4, 0.1f, 0.7f};
        desc.uuid.low = i % 4 ? 0 : i;
        OK((nodes[i] = vela_node_create(scene, &desc, &test->error)).id);
        health value = {pose.position.x, -(int32_t)i,         random_bits(&random),
                        pose.rotation,   {{0}, nodes[i / 2]}, materials[i % 3],
                        {i, 1},          {0.1 * i, 2, 3},     "a\"\n\\"};
        assert_true(i % 3 || vela_component_set(graph, nodes[i],
                                                vela_component_find(graph, "enemy"), NULL, NULL));
        assert_true(i % 4 != 1 ||
                    vela_component_set(graph, nodes[i], vela_component_find(graph, "health"),
                                       &value, NULL));
        assert_true(i % 6 || vela_edge_add(graph, nodes[i], nodes[i / 3], i % 32, NULL, NULL));
        assert_true(i % 11 || vela_node_set_enabled(scene, nodes[i], false, NULL));
        assert_true(i % 13 || vela_node_ignore_parent(scene, nodes[i], true, NULL));
    }
    OK(vela_node_create(scene,
                        &(vela_node_desc){"Ship", .prefab = fixture_load(test, "/ship.gltf")},
                        &test->error)
           .id);
}

static void assert_same_value(vela_scene *scenes[2], const vela_node nodes[2], const char *name,
                              size_t size)
{
    const void *a = component(scenes[0], nodes[0], name), *b = component(scenes[1], nodes[1], name);
    assert_true(!a == !b && (!a || memcmp(a, b, size) == 0));
}

static void assert_same_mesh(const vela_assets *assets, const vela_mesh_instance *a,
                             const vela_mesh_instance *b)
{
    const vela_primitive *was = vela_asset_mesh(assets, a->mesh)->primitives,
                         *is = vela_asset_mesh(assets, b->mesh)->primitives;
    assert_true(was->vertex_count == is->vertex_count && was->topology == is->topology &&
                !was->material.id == !is->material.id);
    assert_memory_equal(was->positions, is->positions, was->vertex_count * sizeof(vela_vec3));
    assert_true(!was->uvs[0] ||
                memcmp(was->uvs[0], is->uvs[0], was->vertex_count * sizeof(vela_vec2)) == 0);
    const vela_material *old = vela_asset_material(assets, a->material),
                        *now = vela_asset_material(assets, b->material);
    assert_true(!old == !now && (!old || old->roughness == now->roughness));
    if (old && old->slots[VELA_SLOT_EMISSIVE].texture.id)
        assert_memory_equal(
            vela_asset_texture(assets, now->slots[VELA_SLOT_EMISSIVE].texture)->pixels, "\1\2\3\4",
            4);
}

static void a_random_scene_comes_back_equal(void **state)
{
    fixture *test = *state;
    write_ship(test);
    vela_scene *scenes[2] = {open_level(test), open_level(test)};
    vela_graph *graphs[2] = {vela_scene_graph(scenes[0]), vela_scene_graph(scenes[1])};
    build(test, scenes[0], COUNT);
    OK(vela_scene_save(scenes[0], (vela_node){0}, fixture_path(test, "saves/a.usda"),
                       &test->error));
    OK(vela_scene_load(scenes[1], fixture_path(test, "saves/a.usda"), (vela_node){0},
                       &test->error));
    assert_string_equal(test->warning, "");
    assert_int_equal(vela_graph_vertex_count(graphs[0]), vela_graph_vertex_count(graphs[1]));
    assert_int_equal(vela_graph_edge_count(graphs[0]), vela_graph_edge_count(graphs[1]));
    vela_node nodes[2] = {vela_vertex_first_child(graphs[0], (vela_node){0}),
                          vela_vertex_first_child(graphs[1], (vela_node){0})};
    while (nodes[0].id) {
        assert_string_equal(vela_vertex_name(graphs[0], nodes[0]),
                            vela_vertex_name(graphs[1], nodes[1]));
        assert_true(vela_uuid_equal(vela_vertex_uuid(graphs[0], nodes[0]),
                                    vela_vertex_uuid(graphs[1], nodes[1])));
        assert_int_equal(vela_node_is_enabled(scenes[0], nodes[0]),
                         vela_node_is_enabled(scenes[1], nodes[1]));
        assert_affine_near(vela_node_world(scenes[0], nodes[0]),
                           vela_node_world(scenes[1], nodes[1]), 1e-6f);
        assert_same_value(scenes, nodes, "vela.transform", sizeof(vela_transform));
        assert_same_value(scenes, nodes, "vela.camera", offsetof(vela_camera, no_post));
        assert_same_value(scenes, nodes, "vela.light", sizeof(vela_light));
        assert_same_value(scenes, nodes, "enemy", 0);
        assert_same_value(scenes, nodes, "health", offsetof(health, friends));
        const health *was = component(scenes[0], nodes[0], "health"),
                     *is = component(scenes[1], nodes[1], "health");
        if (was) {
            assert_memory_equal(&was->id, &is->id, sizeof(health) - offsetof(health, id));
            assert_true(!is->friends[0].id && !was->badge.id == !is->badge.id);
            assert_true(vela_node_transform(scenes[0], was->friends[1]).position.x ==
                        vela_node_transform(scenes[1], is->friends[1]).position.x);
        }
        if (component(scenes[0], nodes[0], "vela.mesh"))
            assert_same_mesh(test->assets, component(scenes[0], nodes[0], "vela.mesh"),
                             component(scenes[1], nodes[1], "vela.mesh"));
        for (int i = 0; i < 2; i++)
            nodes[i] = vela_vertex_next_within(graphs[i], (vela_node){0}, nodes[i]);
    }
    assert_int_equal(vela_node_prefab(scenes[1], at(scenes[1], "/Ship")).id,
                     fixture_load(test, "/ship.gltf").id);
    assert_string_equal(
        vela_node_extra_text(scenes[1], at(scenes[1], "/Ship/Hull.001"), "note", ""), "hi");
    assert_aims(test, scenes[1], at(scenes[1], "/Ship"));
    vela_scene_destroy(scenes[0]);
    vela_scene_destroy(scenes[1]);
}

static void a_sole_node_keeps_a_mesh_made_at_run_time(void **state)
{
    fixture *test = *state;
    vela_scene *scene = open_level(test);
    vela_node_desc desc = {"Crate", .mesh = vela_mesh_box(test->assets, 1, 2, 3, NULL)};
    vela_node crate = vela_node_create(scene, &desc, NULL);
    const char *file = fixture_path(test, "save.usda");
    OK(vela_scene_save(scene, (vela_node){0}, file, &test->error) &&
       vela_node_destroy(scene, crate, &test->error) &&
       vela_scene_load(scene, file, (vela_node){0}, &test->error));
    assert_vec3(mesh_at(scene, "/Crate")->bounds.max, 0.5f, 1, 1.5f);
    vela_scene_destroy(scene);
}

static void a_shipped_game_saves_and_a_failure_leaves_the_file(void **state)
{
    fixture *test = *state;
    write_ship(test);
    ship_it(test);
    vela_scene *scene = open_level(test);
    build(test, scene, 8);
    const char *file = fixture_path(test, ".save.usda");
    OK(vela_scene_save(scene, (vela_node){0}, file, &test->error));
    memset(health_at(scene, "/Ship/Hull.001")->title, 'x', 8);
    assert_false(vela_scene_save(scene, (vela_node){0}, file, &test->error));
    assert_error(test->error, VELA_ERROR_ARGUMENT, "/Ship/Hull.001");
    vela_graph_clear(vela_scene_graph(scene));
    OK(vela_scene_load(scene, file, (vela_node){0}, &test->error));
    assert_ptr_equal(mesh_at(scene, "/Ship/Hull.001"),
                     vela_asset_mesh(test->assets, fixture_load(test, "/ship.gltf#mesh/Hull")));
    assert_aims(test, scene, at(scene, "/Ship"));
    vela_scene_destroy(scene);
}

static void a_load_that_runs_out_of_memory_makes_no_node(void **state)
{
    fixture *test = *state;
    write_ship(test);
    vela_scene *scene = open_level(test);
    build(test, scene, 6);
    const char *file = fixture_path(test, ".save.usda");
    uint32_t count = vela_graph_vertex_count(vela_scene_graph(scene));
    for (int loading = 0; loading < 2; loading++) {
        for (long step = 1;; step += 1 + step / 100) {
            test->memory.fail_at = test->memory.allocations + step;
            if (loading ? vela_scene_load(scene, file, (vela_node){0}, &test->error)
                        : vela_scene_save(scene, (vela_node){0}, file, &test->error))
                break;
            assert_error(test->error, VELA_ERROR_MEMORY, "");
            assert_int_equal(vela_graph_vertex_count(vela_scene_graph(scene)), count);
        }
    }
    test->memory.fail_at = 0;
    assert_int_equal(vela_graph_vertex_count(vela_scene_graph(scene)), 2 * count);
    vela_scene_destroy(scene);
}

static void a_save_finds_the_shapes_of_prefabs_that_were_placed_anew(void **state)
{
    fixture *test = *state;
    write_layer(test, "cat.usda", "(defaultPrim = 'Body')\ndef Sphere 'Body' {}");
    write_layer(test, "dog.usda", "def Xform 'Dog' {\ndef Cube 'Body' {\ndouble size = 4\n}\n}");
    write_layer(test, "ox.usda", "def Xform 'Ox' {\ndef Cube 'Body' {\ndouble size = 6\n}\n}");
#define DOG "def 'Rex' (references = @dog.usda@</Dog>) {}\n"
#define OX "def 'Babe' (references = @ox.usda@</Ox>) {}\n"
#define CAT(name) "def '" name "' (references = @cat.usda@) {}\n"
    write_layer(test, "level.usda", CAT("Tom") CAT("Felix") DOG OX "def Cone 'Own' {}");
    vela_scene *scene = open_level(test);
    vela_asset level = fixture_load(test, "/level.usda");
    OK(vela_scene_spawn(scene, level, (vela_node){0}, &test->error));
    OK(vela_scene_save(scene, (vela_node){0}, fixture_path(test, ".save.usda"), &test->error));
    vela_graph_clear(vela_scene_graph(scene));

    write_layer(test, "level.usda", OX DOG CAT("Felix") "def Cone 'Own' {}");
    OK(vela_asset_reload(test->assets, level, &test->error) &&
       vela_asset_wait(test->assets, level, &test->error));
    OK(vela_scene_load(scene, fixture_path(test, ".save.usda"), (vela_node){0}, &test->error));
    assert_near(mesh_at(scene, "/Rex/Body")->primitives->bounds.max.x, 2);
    assert_near(mesh_at(scene, "/Babe/Body")->primitives->bounds.max.x, 3);
    assert_ptr_equal(
        mesh_at(scene, "/Felix"),
        vela_asset_mesh(test->assets, fixture_load(test, "/level.usda#mesh/cat.usda/Body")));
    assert_ptr_equal(mesh_at(scene, "/Own"),
                     vela_asset_mesh(test->assets, fixture_load(test, "/level.usda#mesh/Own")));
    vela_scene_destroy(scene);
}

static void a_damaged_save_is_named_as_it_was_given(void **state)
{
    fixture *test = *state;
    write_layer(test, "cut.usda", "def 'A' {");
    vela_assets *elsewhere = vela_assets_create(NULL, NULL);
    vela_scene *other = vela_scene_create(&(vela_scene_desc){elsewhere}, NULL);
    const char *file = fixture_path(test, "cut.usda");
    assert_false(vela_scene_load(other, file, (vela_node){0}, &test->error));
    assert_memory_equal(test->error.message, file, strlen(file));
    vela_scene_destroy(other);
    vela_assets_destroy(elsewhere);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_random_scene_comes_back_equal),
        fixture_test(a_sole_node_keeps_a_mesh_made_at_run_time),
        fixture_test(a_shipped_game_saves_and_a_failure_leaves_the_file),
        fixture_test(a_load_that_runs_out_of_memory_makes_no_node),
        fixture_test(a_save_finds_the_shapes_of_prefabs_that_were_placed_anew),
        fixture_test(a_damaged_save_is_named_as_it_was_given),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
