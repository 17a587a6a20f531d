/* A scene that follows a stage must be what a fresh look at the stage gives. */
#include "tests/scene/usd/level.h"

#include <stdio.h>
#include <vela/project.h>
#include <vela/shapes.h>

static vela_live_stage *open_live(fixture *test, vela_scene *scene)
{
    write_ship(test);
    write_layer(
        test, "layout.usda",
        "def Xform 'W' {\ndef 'Ship' (references = @ship.gltf@) {}\n"
        "def Cube 'Box' {\nrel material:binding = </W/M>\ndouble3 xformOp:translate = (1,0,0)\n"
        "float xformOp:rotateY = 30\nuniform token[] xformOpOrder = ['xformOp:translate', "
        "'xformOp:rotateY']\n}\n"
        "def Xform 'Group' {\ndef Sphere 'Ball' {}\ndef SphereLight 'Lamp' {}\n}\n"
        "def PointInstancer 'P' {\nrel prototypes = </W/Group/Ball>\nint[] protoIndices = "
        "[0]\npoint3f[] positions = [(0,9,0)]\n}\n"
        "def Material 'M' {\ntoken outputs:surface.connect = </W/M/S.outputs:surface>\n"
        "def Shader 'S' {\ntoken info:id = 'UsdPreviewSurface'\n}\n}\n}\n");
    write_layer(test, "level.usda", "(subLayers = [@layout.usda@]\nupAxis = 'Z')\n");
    vela_live_stage *live = vela_live_stage_open(
        scene, (vela_node){0}, &(vela_stage_desc){.path = "/level.usda"}, &test->error);
    OK(live);
    return live;
}

static void assert_as_saved(fixture *test, vela_scene *scene, vela_live_stage *live)
{
    OK(vela_usd_layer_save(vela_stage_target(vela_live_stage_stage(live)), NULL, &test->error));
    vela_scene *fresh = open_level(test);
    vela_live_stage *other = vela_live_stage_open(
        fresh, (vela_node){0}, &(vela_stage_desc){.path = "/level.usda"}, &test->error);
    OK(other);
    vela_graph *graph = vela_scene_graph(scene), *model = vela_scene_graph(fresh);
    const vela_node top = {0};
    assert_int_equal(vela_graph_vertex_count(graph), vela_graph_vertex_count(model));
    for (vela_node a = vela_vertex_first_child(graph, top), b = vela_vertex_first_child(model, top);
         a.id;
         a = vela_vertex_next_within(graph, top, a), b = vela_vertex_next_within(model, top, b)) {
        assert_string_equal(vela_vertex_name(graph, a), vela_vertex_name(model, b));
        assert_affine_near(vela_node_world(scene, a), vela_node_world(fresh, b), 1e-4f);
        assert_int_equal(vela_node_is_enabled(scene, a), vela_node_is_enabled(fresh, b));
        const health *is = component(scene, a, "health"), *should = component(fresh, b, "health");
        assert_true(!is == !should && (!is || is->points == should->points));
        const vela_mesh_instance *drawn[2] = {component(scene, a, "vela.mesh"),
                                              component(fresh, b, "vela.mesh")};
        float looks[2] = {0};
        for (int i = 0; i < 2; i++) {
            const vela_mesh *mesh = drawn[i] ? vela_asset_mesh(test->assets, drawn[i]->mesh) : NULL;
            const vela_material *material =
                mesh ? vela_asset_material(test->assets, drawn[i]->material.id
                                                             ? drawn[i]->material
                                                             : mesh->primitives->material)
                     : NULL;
            looks[i] = (mesh ? 10 * mesh->bounds.max.x : 0) + (material ? material->roughness : 1);
        }
        if (fabsf(looks[0] - looks[1]) > 1e-5f)
            fail_msg("%s looks like %g, not %g", vela_vertex_name(graph, a), looks[0], looks[1]);
    }
    vela_live_stage_destroy(other);
    vela_scene_destroy(fresh);
}

static void edit_at_random(vela_stage *stage, uint64_t *random)
{
    static const char *const paths[] = {"/W",
                                        "/W/Ship",
                                        "/W/Box",
                                        "/W/Group",
                                        "/W/Group/Ball",
                                        "/W/Group/New",
                                        "/W/M",
                                        "/W/Ship/Hull_x2E_001"};
    const char *path = paths[random_below(random, VELA_COUNT_OF(paths))], *material = "/W/M";
    vela_prim prim = vela_stage_find(stage, path);
    vela_usd_value number =
        vela_usd_single(VELA_USD_FLOAT, &(float){random_between(random, 0.1f, 1)});
    uint32_t choice = random_below(random, 8);
    if (choice == 0)
        vela_stage_define(stage, path, "Cone", NULL);
    else if (choice == 1)
        vela_prim_set_field(stage, prim, "active",
                            vela_usd_single(VELA_USD_BOOL, &(bool){random_below(random, 2)}), NULL);
    else if (choice == 2)
        vela_prim_set(stage, vela_stage_find(stage, "/W/M/S"), "inputs:roughness",
                      VELA_DEFAULT_TIME, number, NULL);
    else if (choice == 3)
        vela_prim_set_targets(stage, prim, "material:binding", &material, 1, NULL);
    else if (choice < 6)
        vela_prim_set(stage, prim, choice == 4 ? "radius" : "userProperties:health:points",
                      VELA_DEFAULT_TIME, number, NULL);
    else
        vela_prim_revert(stage, prim, NULL, NULL);
}

static vela_node any_node(const vela_graph *graph, uint64_t *random)
{
    return vela_graph_vertex_at(graph, random_below(random, vela_graph_index_limit(graph)));
}

/* What a game might do. Calls on a null node, and cycles, fail. */
static void play_at_random(vela_scene *scene, uint64_t *random)
{
    vela_graph *graph = vela_scene_graph(scene);
    vela_node node = any_node(graph, random), other = any_node(graph, random);
    uint32_t choice = node.id ? random_below(random, 9) : 0;
    if (choice == 0)
        vela_node_translate(scene, node, (vela_vec3){1, 2, 3});
    else if (choice == 1)
        vela_node_destroy(scene, node, NULL);
    else if (choice == 2)
        vela_vertex_rename(graph, node, "Renamed", NULL);
    else if (choice == 3)
        vela_vertex_move(graph, node, vela_vertex_parent(graph, node), (vela_node){0}, NULL);
    else if (choice == 4 && other.id)
        vela_vertex_move(graph, node, other, (vela_node){0}, NULL);
    else if (choice == 5)
        vela_node_create(scene, &(vela_node_desc){"Bullet", node}, NULL);
    else if (choice == 6)
        vela_node_set_enabled(scene, node, false, NULL);
    else if (choice == 7)
        vela_component_remove(graph, node, vela_scene_builtins(scene)->mesh, NULL);
    else
        vela_component_set(graph, node, vela_component_find(graph, "health"), NULL, NULL);
}

static void a_reset_undoes_a_game_and_keeps_what_that_left_alone(void **state)
{
    fixture *test = *state;
    vela_scene *scene = open_level(test);
    vela_live_stage *live = open_live(test, scene);
    vela_node top = at(scene, "/W"), lamp = at(scene, "/W/Group/Lamp");
    vela_node hull = at(scene, "/W/Ship/Hull.001");
    vela_live_stage_mark(live);
    vela_node_translate(scene, top, (vela_vec3){1});
    OK(vela_live_stage_reset(live, &test->error));
    assert_int_equal(at(scene, "/W/Group/Lamp").id, lamp.id);
    assert_int_not_equal(at(scene, "/W").id, top.id);
    assert_int_not_equal(at(scene, "/W/Ship/Hull.001").id, hull.id); /* It has health. */

    uint64_t random = 5;
    for (int round = 0; round < 200; round++) {
        vela_live_stage_mark(live);
        for (uint32_t moves = 1 + random_below(&random, 4); moves--;)
            play_at_random(scene, &random);
        if (round % 4 == 3)
            edit_at_random(vela_live_stage_stage(live), &random);
        OK(vela_scene_update(scene, NULL, &test->error) &&
           vela_live_stage_reset(live, &test->error) &&
           vela_assets_update(test->assets, &test->error));
        assert_as_saved(test, scene, live);
    }
    vela_live_stage_destroy(live);
    vela_scene_destroy(scene);
}

static void nodes_follow_random_edits(void **state)
{
    fixture *test = *state;
    vela_scene *scene = open_level(test);
    vela_live_stage *live = open_live(test, scene);
    vela_node lamp = at(scene, "/W/Group/Lamp");
    assert_int_equal(vela_live_stage_node(live, vela_live_stage_prim(live, lamp)).id, lamp.id);
    uint64_t random = 3;
    for (int round = 0; round < 200; round++) {
        for (uint32_t edits = 1 + random_below(&random, 3); edits--;)
            edit_at_random(vela_live_stage_stage(live), &random);
        OK(vela_live_stage_sync(live, &test->error) &&
           vela_assets_update(test->assets, &test->error));
        assert_as_saved(test, scene, live);
    }
    vela_live_stage_destroy(live);
    assert_int_equal(vela_graph_vertex_count(vela_scene_graph(scene)), 0);
    vela_scene_destroy(scene);
}

static void changes_to_nodes_become_overrides(void **state)
{
    fixture *test = *state;
    vela_scene *scene = open_level(test);
    vela_live_stage *live = open_live(test, scene);
    vela_usd_layer *target = vela_stage_target(vela_live_stage_stage(live));
    vela_node box = at(scene, "/W/Box"), hull = at(scene, "/W/Ship/Hull.001"),
              lamp = at(scene, "/W/Group/Lamp");
    OK(vela_live_stage_write(live, box, &test->error) &&
       vela_live_stage_write(live, hull, &test->error));
    assert_false(vela_usd_layer_is_edited(target));

    vela_node made = vela_node_create(
        scene,
        &(vela_node_desc){
            "new one", box, {1, 2, 3}, .mesh = vela_mesh_sphere(test->assets, 1, NULL)},
        NULL);
    assert_false(vela_live_stage_write(live, made, &test->error));
    assert_error(test->error, VELA_ERROR_UNSUPPORTED, "made at run time");
    assert_false(vela_usd_layer_is_edited(target));
    ((vela_mesh_instance *)component(scene, made, "vela.mesh"))->mesh =
        fixture_load(test, "/ship.gltf#mesh/Hull");
    vela_node_translate(scene, box, (vela_vec3){0, 5, 0});
    vela_node_rotate(scene, at(scene, "/W"), (vela_vec3){1, 2, 0}, 1);
    vela_node_set_enabled(scene, hull, false, NULL);
    health_at(scene, "/W/Ship/Hull.001")->points = 1;
    ((vela_light *)component(scene, lamp, "vela.light"))->intensity *= 3;
    const vela_node changed[] = {made, box, hull, lamp, at(scene, "/W")};
    for (size_t i = 0; i < VELA_COUNT_OF(changed); i++)
        OK(vela_live_stage_write(live, changed[i], &test->error));
    assert_as_saved(test, scene, live);
    OK(vela_live_stage_sync(live, &test->error));
    assert_int_equal(at(scene, "/W/Box/new one").id, made.id);
    assert_true(vela_usd_spec_find(target, "/W/Box.xformOp:translate") &&
                !vela_usd_spec_find(target, "/W/Box.xformOpOrder"));
    assert_true(vela_usd_spec_find(target, "/W/Group/Lamp.inputs:intensity") &&
                !vela_usd_spec_find(target, "/W/Group/Lamp.vela:light:intensity"));
    vela_node_set_enabled(scene, hull, true, NULL);
    assert_aims(test, scene, at(scene, "/W/Ship"));
    vela_live_stage_destroy(live);
    vela_scene_destroy(scene);
}

static void nodes_follow_undoing_time_and_shortages(void **state)
{
    fixture *test = *state;
    vela_scene *scene = open_level(test);
    vela_live_stage *live = open_live(test, scene);
    vela_stage *stage = vela_live_stage_stage(live);
    vela_node box = at(scene, "/W/Box");
    vela_usd_mark before = vela_usd_layer_mark(vela_stage_target(stage));
    OK(vela_prim_set(stage, vela_live_stage_prim(live, box), "xformOp:translate", 10,
                     vela_usd_single(VELA_USD_DOUBLE3, (double[]){7, 0, 0}), &test->error) &&
       vela_stage_define(stage, "/W/Group/New", "Cone", &test->error).id);
    vela_live_stage_set_time(live, 10);
    for (long step = 1; (test->memory.fail_at = test->memory.allocations + step) &&
                        !vela_live_stage_sync(live, &test->error);
         step++)
        assert_error(test->error, VELA_ERROR_MEMORY, "");
    test->memory.fail_at = 0;
    assert_true(vela_node_transform(scene, box).position.x == 7 && mesh_at(scene, "/W/Group/New"));
    OK(vela_usd_layer_restore(vela_stage_target(stage), before, &test->error) &&
       vela_live_stage_sync(live, &test->error));
    assert_true(vela_node_transform(scene, box).position.x == 1 &&
                !vela_scene_find(scene, "/W/Group/New").id);
    long allocations = test->memory.allocations;
    OK(vela_live_stage_sync(live, &test->error));
    assert_int_equal(test->memory.allocations, allocations);
    vela_live_stage_destroy(live);
    vela_scene_destroy(scene);
}

static void move_file(fixture *test, const char *from, const char *to)
{
    char old[256];
    snprintf(old, sizeof old, "%s", fixture_path(test, from));
    assert_int_equal(rename(old, fixture_path(test, to)), 0);
}

static void prefabs_and_stages_follow_what_another_program_moved(void **state)
{
    fixture *test = *state;
    write_ship(test);
    write_layer(test, "dock.usda", "def 'Dock' (references = @./ship.gltf@) {}\n");
    write_layer(test, "level.usda", "(subLayers = [@./dock.usda@])\n");
    OK(vela_assets_scan(test->assets, &(vela_scan_desc){.mode = VELA_SCAN_WRITE}, &test->error));
    move_file(test, "dock.usda", "pier.usda");
    move_file(test, "dock.usda.meta", "pier.usda.meta");
    move_file(test, "ship.gltf", "boat.gltf");
    move_file(test, "ship.gltf.meta", "boat.gltf.meta");
    fixture_reopen(test, NULL);

    vela_scene *scene = open_level(test);
    OK(vela_node_create(scene, &(vela_node_desc){"L", .prefab = fixture_load(test, "/level.usda")},
                        &test->error)
           .id);
    assert_non_null(mesh_at(scene, "/L/Dock/Hull.001"));
    vela_live_stage *live = vela_live_stage_open(
        scene, (vela_node){0}, &(vela_stage_desc){.path = "/level.usda"}, &test->error);
    OK(live);
    assert_non_null(mesh_at(scene, "/Dock/Hull.001"));

    vela_stage *stage = vela_live_stage_stage(live);
    OK(vela_stage_define(stage, "/New", NULL, &test->error).id &&
       vela_usd_layer_save(vela_stage_target(stage), NULL, &test->error));
    vela_usd_layer *saved = vela_usd_layer_open(NULL, fixture_path(test, "level.usda"), NULL);
    assert_string_equal(vela_usd_spec_get(saved, VELA_USD_ROOT, "subLayers", 0).arcs->asset,
                        "./pier.usda");
    vela_usd_layer_destroy(saved);
    vela_live_stage_destroy(live);
    vela_scene_destroy(scene);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(nodes_follow_random_edits),
        fixture_test(a_reset_undoes_a_game_and_keeps_what_that_left_alone),
        fixture_test(prefabs_and_stages_follow_what_another_program_moved),
        fixture_test(nodes_follow_undoing_time_and_shortages),
        fixture_test(changes_to_nodes_become_overrides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
