/* Layers as prefabs. */
#include "tests/scene/usd/level.h"

#include <vela/path.h>

static vela_scene *spawn(fixture *test, const char *body)
{
    if (body)
        write_layer(test, "level.usda", body);
    vela_scene *scene = open_level(test);
    OK(vela_node_create(scene, &(vela_node_desc){"L", .prefab = fixture_load(test, "/level.usda")},
                        &test->error)
           .id);
    return scene;
}

#define QUADS                                                                                      \
    "point3f[] points = [(0,0,0),(1,0,0),(1,1,0),(0,1,0),(2,0,0),(2,1,0)]\n"                       \
    "int[] faceVertexCounts = [4,4]\nint[] faceVertexIndices = [0,1,2,3,1,4,5,2]\n"

static void meshes_take_primvars_subsets_and_orientation(void **state)
{
    fixture *test = *state;
    vela_scene *scene = spawn(
        test,
        "def Mesh 'A' {\n" QUADS "uniform token orientation = 'leftHanded'\n}\n"
        "def 'B' (references = </A>) {\ncolor3f[] primvars:displayColor = [(1,0,0)]\n}\n"
        "def Mesh 'C' {\n" QUADS
        "color3f[] primvars:displayColor = [(1,0,0),(0,1,0)] (interpolation = 'uniform')\n"
        "texCoord2f[] primvars:st = [(0,0),(1,0.25)] (interpolation = 'faceVarying')\n"
        "int[] primvars:st:indices = [1,0,0,0,0,0,0,0]\n}\n"
        "def Mesh 'D' {\n" QUADS
        "def GeomSubset 'S' {\nint[] indices = [1]\nrel material:binding = </M>\n}\n}\n"
        "def Material 'M' {\ntoken outputs:surface.connect = </M/S.outputs:surface>\n"
        "def Shader 'S' {\ntoken info:id = 'UsdPreviewSurface'\nfloat inputs:metallic = 1\n}\n}\n"
        "def Mesh 'Bare' {\npoint3f[] points = [(0,0,0)]\nint[] faceVertexCounts = [0]\n}\n"
        "def 'Bad' (references = </A>) {\nint[] faceVertexIndices = [0,1,2,3,1,4,5,9]\n}\n");
    const vela_primitive *left = mesh_at(scene, "/L/A")->primitives,
                         *rich = mesh_at(scene, "/L/C")->primitives;
    assert_true(left->vertex_count == 6 && left->index_count == 12 && left->indices[1] == 2);
    assert_vec3(left->normals[0], 0, 0, -1);
    assert_ptr_equal(left->positions, mesh_at(scene, "/L/B")->primitives->positions);
    assert_true(!material_at(scene, "/L/A") && material_at(scene, "/L/B")->base_color.y == 0);
    assert_true(rich->vertex_count == 8 && rich->colors[0].x == 1 && rich->colors[7].y == 1);
    assert_true(rich->uvs[0][0].y == 0.75f && rich->uvs[0][1].y == 1);
    const vela_mesh *split = mesh_at(scene, "/L/D");
    assert_true(split->primitive_count == 2 && split->primitives[1].bounds.min.x == 1);
    assert_near(vela_asset_material(test->assets, split->primitives[1].material)->metallic, 1);
    assert_false(component(scene, at(scene, "/L/Bare"), "vela.mesh"));
    assert_false(component(scene, at(scene, "/L/Bad"), "vela.mesh"));
    assert_non_null(strstr(test->warning, "/Bad: its mesh is left out: one of faceVertexIndices"));
    vela_scene_destroy(scene);
}

/* Where a direction of a dome's panorama points in the world. */
static vela_vec3 on_dome(vela_scene *scene, const char *path, vela_vec3 way)
{
    const vela_dome *dome = component(scene, at(scene, path), "vela.dome");
    assert_non_null(dome);
    vela_affine world = vela_node_world(scene, at(scene, path));
    return vela_affine_direction(&world, vela_quat_rotate(dome->turn, way));
}

static void dome_lights_are_skies_and_survive_a_save(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "a.png", 10);
    vela_scene *scene = spawn(
        test,
        "(upAxis = 'Z')\n"
        "def DomeLight 'Old' {\nasset texture:file = @a.png@\nfloat inputs:exposure = 1\n"
        "color3f inputs:color = (1, 0.5, 0)\nfloat inputs:intensity = 3\n}\n"
        "def DomeLight_1 'New' {}\n"
        "def DomeLight_1 'Own' {\ntoken poleAxis = 'Y'\nfloat3 vela:dome:color = (7, 7, 7)\n}\n"
        "def DomeLight 'Ball' {\nasset inputs:texture:file = @a.png@\n"
        "token inputs:texture:format = 'mirroredBall'\n}\n");
    assert_non_null(strstr(test->warning, "/Ball: its texture is mirroredBall"));
    for (int saved = 0; saved < 2; saved++) {
        const vela_dome *old = component(scene, at(scene, "/L/Old"), "vela.dome");
        assert_vec3(on_dome(scene, "/L/Old", (vela_vec3){0, 1, 0}), 0, 0, -1);
        assert_vec3(old->color, 6, 3, 0);
        assert_int_equal(old->panorama.id, fixture_load(test, "/a.png").id);
        assert_vec3(on_dome(scene, "/L/New", (vela_vec3){0, 1, 0}), 0, 1, 0);
        assert_vec3(on_dome(scene, "/L/New", (vela_vec3){0, 0, -1}), 0, 0, 1);
        assert_vec3(on_dome(scene, "/L/Own", (vela_vec3){0, 1, 0}), 0, 0, -1);
        const vela_dome *own = component(scene, at(scene, "/L/Own"), "vela.dome");
        assert_true(own->color.x == 7 && !own->panorama.id);
        assert_null(component(scene, at(scene, "/L/Ball"), "vela.dome"));

        const char *file = fixture_path(test, ".save.usda");
        OK(vela_scene_save(scene, (vela_node){0}, file, &test->error));
        vela_graph_clear(vela_scene_graph(scene));
        OK(vela_scene_load(scene, file, (vela_node){0}, &test->error));
    }
    vela_scene_destroy(scene);
}

static void channels_of_several_images_are_gathered(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "a.png", 10);
    fixture_write_png(test, "b.png", 200);
    vela_scene *scene = spawn(
        test,
        "def Cube 'C' {\nrel material:binding = </M>\n}\n"
        "def Material 'M' {\ntoken outputs:surface.connect = </M/S.outputs:surface>\n"
        "def Shader 'S' {\ntoken info:id = 'UsdPreviewSurface'\n"
        "color3f inputs:diffuseColor.connect = </M/A.outputs:rgb>\n"
        "float inputs:roughness.connect = </M/A.outputs:r>\nfloat inputs:metallic.connect = "
        "</M/B.outputs:r>\n}\n"
        "def Shader 'A' {\ntoken info:id = 'UsdUVTexture'\nasset inputs:file = @.\\a.png@\n}\n"
        "def Shader 'B' {\ntoken info:id = 'UsdUVTexture'\nasset inputs:file = @b.png@\n}\n}\n");
    const vela_texture_slot *slots = material_at(scene, "/L/C")->slots;
    assert_int_equal(slots[VELA_SLOT_BASE_COLOR].texture.id, fixture_load(test, "/a.png").id);
    const uint8_t *pixel =
        vela_asset_texture(test->assets, slots[VELA_SLOT_METALLIC_ROUGHNESS].texture)->pixels;
    assert_true(pixel[1] == 10 && pixel[2] == 200);
    vela_scene_destroy(scene);
}

static void axes_instances_lenses_and_time(void **state)
{
    fixture *test = *state;
    vela_scene *scene = spawn(
        test, "(upAxis = 'Z'\nmetersPerUnit = 0.5\ntimeCodesPerSecond = 10)\n"
              "def PointInstancer 'P' {\nrel prototypes = </P/C>\nint[] protoIndices = [0,0,0]\n"
              "point3f[] positions = [(0,0,0),(0,0,10),(99,0,0)]\nint64[] invisibleIds = [2]\n"
              "def Cylinder 'C' {\ndouble height = 4\n}\n}\n"
              "def Camera 'Eye' {\nfloat focalLength = 10\nfloat verticalAperture = 20\n}\n"
              "def SphereLight 'Spot' {\nfloat inputs:intensity = 16\nbool inputs:normalize = 1\n"
              "float inputs:shaping:cone:angle = 45\ntoken visibility = 'invisible'\n}\n"
              "def Scope 'S' {\ndef Xform 'Wheel' {\nfloat xformOp:rotateZ.timeSamples = {0: 0, "
              "80: 720}\n"
              "uniform token[] xformOpOrder = ['xformOp:rotateZ']\n}\n}\n");
    vela_scene_measure measure = vela_node_measure(scene, at(scene, "/L/P"));
    assert_vec3(measure.bounds.min, -0.5f, -1, -0.5f);
    assert_vec3(measure.bounds.max, 0.5f, 6, 0.5f);
    assert_near(
        ((vela_camera *)component(scene, at(scene, "/L/Eye"), "vela.camera"))->field_of_view,
        VELA_PI / 2);
    const vela_light *spot = component(scene, at(scene, "/L/Spot"), "vela.light");
    assert_true(spot->type == VELA_LIGHT_SPOT && spot->intensity == 1 &&
                !vela_node_is_enabled(scene, at(scene, "/L/Spot")));
    OK(vela_animation_play(scene, at(scene, "/L"), &(vela_play_desc){"timeline", .time = 1},
                           &test->error));
    vela_scene_animate(scene, NULL, 0);
    assert_vec3(vela_quat_rotate(vela_node_transform(scene, at(scene, "/L/S/Wheel")).rotation,
                                 (vela_vec3){1, 0, 0}),
                0, 1, 0);
    vela_scene_destroy(scene);
}

#define FLEET(points, more)                                                                        \
    "def 'A' (references = @ship.gltf@) {\nover 'Hull_x2E_001' {\nint "                            \
    "userProperties:health:lives = 5\n"                                                            \
    "rel userProperties:health:friends = [</B>, </A>]\nfloat userProperties:health:points "        \
    "= " points "\n" more "over 'Gun' {\ndouble3 xformOp:translate = (0,2,0)\n}\n}\n}\n"           \
    "def 'B' (references = @ship.gltf@) {\nstring userProperties:health:title = 'far too "         \
    "long'\n}\n"

static void models_are_overridden_and_cooked(void **state)
{
    fixture *test = *state;
    write_ship(test);
    write_layer(test, "level.usda",
                FLEET("9", "asset userProperties:health:badge = @ship.gltf#mesh/Hull@\n"));
    for (int shipped = 0; shipped < 2; shipped++) {
        vela_scene *scene = spawn(test, NULL);
        const health *own = health_at(scene, "/L/A/Hull.001");
        assert_true(own->points == 9 && own->lives == 5 &&
                    health_at(scene, "/L/B/Hull.001")->points == 7);
        assert_true(own->friends[0].id == at(scene, "/L/B").id &&
                    own->friends[1].id == at(scene, "/L/A").id);
        assert_int_equal(own->badge.id, fixture_load(test, "/ship.gltf#mesh/Hull").id);
        assert_ptr_equal(mesh_at(scene, "/L/B/Hull.001"),
                         vela_asset_mesh(test->assets, own->badge));
        assert_vec3(vela_node_world_position(scene, at(scene, "/L/A/Hull.001/Gun")), 0, 2, 0);
        assert_string_equal(vela_node_extra_text(scene, at(scene, "/L/B/Hull.001"), "note", ""),
                            "hi");
        assert_near(vela_node_extra_number(scene, at(scene, "/L/B/Hull.001"), "sizes", 1, 0), 2);
        int notes = 0;
        const char *name;
        for (uint32_t i = 0; (name = vela_node_extra_at(scene, at(scene, "/L/B/Hull.001"), i).name);
             i++)
            notes += strcmp(name, "note") == 0;
        assert_int_equal(notes, 1);
        assert_string_equal(vela_node_extra_text(scene, at(scene, "/L/B"), "health.title", ""),
                            "far too long");
        assert_non_null(strstr(test->warning, "too long for the field"));
        assert_aims(test, scene, at(scene, "/L/B"));
        vela_scene_destroy(scene);
        if (!shipped)
            ship_it(test);
    }
}

static void a_reload_keeps_what_the_game_changed(void **state)
{
    fixture *test = *state;
    write_ship(test);
    vela_scene *scene = spawn(test, FLEET("9", "bool userProperties:enemy = 1\n"));
    vela_node hull = at(scene, "/L/A/Hull.001");
    assert_non_null(component(scene, hull, "enemy"));
    health_at(scene, "/L/A/Hull.001")->lives = 1;
    write_layer(test, "level.usda", FLEET("4", "uint64 userProperties:health:seed = 8\n"));
    vela_asset level = fixture_load(test, "/level.usda");
    OK(vela_asset_reload(test->assets, level, &test->error) &&
       vela_asset_wait(test->assets, level, &test->error));
    OK(vela_assets_update(test->assets, &test->error));
    const health *now = component(scene, hull, "health");
    assert_true(now->points == 4 && now->lives == 1 && now->seed == 8 &&
                !component(scene, hull, "enemy"));
    assert_aims(test, scene, at(scene, "/L/A"));
    vela_scene_destroy(scene);
}

/* From the third on they come from a mould. The first, which does not, is the model. */
static void later_spawns_equal_the_first(void **state)
{
    fixture *test = *state;
    write_ship(test);
    write_layer(test, "level.usda",
                FLEET("9", "def Camera 'Eye' {}\ndef '_n1_' {}\n") "def 'A_n2_' {}\n");
    vela_asset level = fixture_load(test, "/level.usda");
    vela_scene *scene = open_level(test);
    vela_graph *graph = vela_scene_graph(scene);
    vela_node tops[4] = {0};
    uint64_t random = 5;
    for (int round = 0; round < 600; round++) {
        if (round % 250 == 0)
            vela_graph_clear(graph);
        uint32_t which = round % 250 ? 1 + random_below(&random, 3) : 0;
        if (round % 5 == 0)
            vela_node_destroy(scene, tops[which], NULL);
        vela_node top = tops[which] = vela_node_create(scene, NULL, NULL), b = top;
        OK(vela_scene_spawn(scene, level, top, &test->error) &&
           (round % 3 || vela_scene_update(scene, NULL, &test->error)));
        for (vela_node a = tops[0]; (a = vela_vertex_next_within(graph, tops[0], a)).id;) {
            b = vela_vertex_next_within(graph, top, b);
            const char *name = vela_vertex_name(graph, a);
            assert_string_equal(vela_vertex_name(graph, b), name);
            assert_affine_near(vela_node_world(scene, b), vela_node_world(scene, a), 1e-6f);
            assert_int_equal(!component(scene, a, "vela.mesh"), !component(scene, b, "vela.mesh"));
            assert_int_equal(!component(scene, a, "vela.camera"),
                             !component(scene, b, "vela.camera"));
            assert_int_equal(vela_graph_find(graph, vela_vertex_parent(graph, a), name).id == a.id,
                             vela_graph_find(graph, vela_vertex_parent(graph, b), name).id == b.id);
        }
        assert_false(vela_vertex_next_within(graph, top, b).id);
    }
    vela_scene_destroy(scene);
}

static void an_import_that_runs_out_of_memory_fails(void **state)
{
    fixture *test = *state;
    write_ship(test);
    write_layer(test, "level.usda", FLEET("9", "def Mesh 'M' {\n" QUADS "}\n"));
    vela_asset level = {0};
    for (long step = 1; !level.id; step++) {
        test->memory.fail_at = test->memory.allocations + step;
        if (!(level = vela_asset_load(test->assets, "/level.usda", &test->error)).id)
            assert_error(test->error, VELA_ERROR_MEMORY, "");
    }
    test->memory.fail_at = 0;
    assert_int_equal(vela_asset_prefab(test->assets, level)->node_count, 9);
}

static void faults_are_named(void **state)
{
    fixture *test = *state;
    write_layer(test, "bad.usda", "def 'A' {\n  float = \n}");
    assert_refused(test, vela_asset_load(test->assets, "/bad.usda", &test->error),
                   VELA_ERROR_FORMAT, "/bad.usda:3:9: ");
    write_layer(test, "ring.usda",
                "def PointInstancer 'P' {\nrel prototypes = </P>\nint[] protoIndices = "
                "[0]\npoint3f[] positions = [(0,0,0)]\n}");
    assert_refused(test, vela_asset_load(test->assets, "/ring.usda", &test->error),
                   VELA_ERROR_CYCLE, "its own prototype");
    vela_scene *scene = spawn(test, "def 'A' (references = @gone.usda@) {}\ndef Sphere 'B' {}");
    assert_true(strstr(test->warning, "gone.usda") && mesh_at(scene, "/L/B"));
    vela_scene_destroy(scene);
}

static void a_link_to_the_root_folder_is_a_fault(void **state)
{
    fixture *test = *state;
    vela_scene *scene = spawn(test, "def 'A' (references = @/@) {}\ndef Sphere 'B' {}");
    assert_true(strstr(test->warning, "references /") && mesh_at(scene, "/L/B"));
    vela_scene_destroy(scene);
}

static void a_missing_file_is_logged_but_fails_a_cook(void **state)
{
    fixture *test = *state;
    vela_scene *scene = spawn(test, "def 'A' {\nasset vela:emitter:texture = @gone.png@\n}");
    assert_non_null(strstr(test->warning, "gone.png"));
    vela_scene_destroy(scene);
    vela_cook_desc desc = {fixture_path(test, ".game.pack")};
    vela_cook_counts counts;
    assert_false(vela_cook(test->assets, &desc, &counts, &test->error));
    assert_int_equal(counts.failed, 1);
    fixture_write_png(test, "gone.png", 10);
    ship_it(test);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(meshes_take_primvars_subsets_and_orientation),
        fixture_test(dome_lights_are_skies_and_survive_a_save),
        fixture_test(channels_of_several_images_are_gathered),
        fixture_test(axes_instances_lenses_and_time),
        fixture_test(models_are_overridden_and_cooked),
        fixture_test(a_reload_keeps_what_the_game_changed),
        fixture_test(later_spawns_equal_the_first),
        fixture_test(an_import_that_runs_out_of_memory_fails),
        fixture_test(faults_are_named),
        fixture_test(a_link_to_the_root_folder_is_a_fault),
        fixture_test(a_missing_file_is_logged_but_fails_a_cook),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
