/* What a link to a layer's mesh or material means once the layer has changed. */
#include "tests/scene/usd/level.h"

#include <vela/import.h>

#define CUBE(name, size, more) "def Cube '" name "' {\ndouble size = " #size "\n" more "}\n"
#define MESH(name, x, more)                                                                        \
    "def Mesh '" name "' {\npoint3f[] points = [(0,0,0),(" #x ",0,0),(0,1,0),(0,0,1)]\n"           \
    "int[] faceVertexCounts = [3,3]\nint[] faceVertexIndices = [0,1,2,0,2,3]\n" more "}\n"
#define GROUP(name, body) "def Xform '" name "' {\n" body "}\n"
#define RED(red) "color3f[] primvars:displayColor = [(" #red ",0,0)]\n"
#define BIND(path) "rel material:binding = <" path ">\n"
#define PAINT(name, red)                                                                           \
    "def Material '" name "' {\ntoken outputs:surface.connect = <S.outputs:surface>\n"             \
    "def Shader 'S' {\nuniform token info:id = 'UsdPreviewSurface'\n"                              \
    "color3f inputs:diffuseColor = (" #red ",0,0)\ntoken outputs:surface\n}\n}\n"
#define SUBSET(path) "def GeomSubset 'Side' {\nint[] indices = [0,1]\n" BIND(path) "}\n"
#define PLACE(name, file, body) "def '" name "' (references = @" file "@</Top>) {\n" body "}\n"
#define DOG(name, body) PLACE(name, "dog.usda", body)
#define TREE(name, season)                                                                         \
    "def '" name "' (references = @tree.usda@</Top>\nvariants = {string season = '" season         \
    "'}) {}\n"
#define GROWN(size) "over 'Body' {\ndouble size = " #size "\n}\n"
#define DYED(red) "over 'Fur' {\nover 'S' {\ncolor3f inputs:diffuseColor = (" #red ",0,0)\n}\n}\n"
#define CAR(name, top, body)                                                                       \
    "def '" name "' (references = @car.usda@</Top>\nvariants = {string look = '" top "'}) {\n"     \
    "over 'Body' (variants = {string look = '" body "'}) {}\n}\n"

typedef struct change {
    const char *before, *after, *node;
    float reach, red; /* What the node shows, when a save of `before` is loaded over `after`. */
} change;

static const change CHANGES[] = {
    /* The first of two equals is removed, renamed or edited; the second is edited. */
    {MESH("A", 1, "") MESH("B", 1, ""), MESH("B", 1, ""), "/B", 1, 1},
    {CUBE("A", 2, "") CUBE("B", 2, ""), CUBE("Z", 2, "") CUBE("B", 2, ""), "/B", 1, 1},
    {MESH("A", 1, "") MESH("B", 1, ""), MESH("A", 5, "") MESH("B", 1, ""), "/B", 1, 1},
    {MESH("A", 1, "") MESH("B", 1, ""), MESH("A", 1, "") MESH("B", 5, ""), "/B", 5, 1},
    /* Its colour or material is. */
    {CUBE("A", 2, RED(0.5)) CUBE("B", 2, RED(0.5)), CUBE("A", 2, RED(0.1)) CUBE("B", 2, RED(0.5)),
     "/B", 1, 0.5f},
    {CUBE("A", 2, RED(0.1)) CUBE("B", 2, ""), CUBE("A", 2, "") CUBE("B", 2, ""), "/B", 1, 1},
    {PAINT("P", 0.5) PAINT("Q", 0.5) MESH("A", 1, BIND("/P")) MESH("B", 2, BIND("/Q")),
     PAINT("P", 0.1) PAINT("Q", 0.5) MESH("A", 1, BIND("/P")) MESH("B", 2, BIND("/Q")), "/B", 2,
     0.5f},
    {PAINT("P", 0.5) PAINT("Q", 0.5) MESH("A", 1, SUBSET("/P")) MESH("B", 1, SUBSET("/Q")),
     PAINT("P", 0.1) PAINT("Q", 0.5) MESH("A", 1, SUBSET("/P")) MESH("B", 1, SUBSET("/Q")), "/B", 1,
     0.5f},
    /* A namesake goes. */
    {GROUP("G", CUBE("A", 2, "")) GROUP("H", CUBE("A", 4, "")), GROUP("H", CUBE("A", 4, "")),
     "/H/A", 2, 1},
    {PLACE("A", "dog.usda", "") PLACE("B", "big/dog.usda", ""), PLACE("B", "big/dog.usda", ""),
     "/B/Body", 4, 1},
    /* Another placement of the prefab has overrides, a binding or another variant. */
    {DOG("A", GROWN(6)) DOG("B", ""), DOG("B", "") DOG("A", GROWN(6)), "/B/Body", 1, 0.5f},
    {DOG("A", "") DOG("B", GROWN(6)), DOG("C", GROWN(8)) DOG("B", GROWN(6)), "/B/Body", 3, 0.5f},
    {DOG("A", "") DOG("B", ""), DOG("A", DYED(0.1)) DOG("B", ""), "/B/Body", 1, 0.5f},
    {DOG("A", "") DOG("B", DYED(0.2)), DOG("A", DYED(0.1)) DOG("B", DYED(0.2)), "/B/Body", 1, 0.2f},
    {TREE("A", "summer") TREE("B", "summer"),
     PAINT("P", 0.1) GROUP("G", BIND("/P") TREE("A", "summer")) TREE("B", "summer"), "/B/Body", 1,
     1},
    {TREE("A", "summer") TREE("B", "autumn"), TREE("C", "autumn") TREE("A", "summer"), "/B/Body", 1,
     0.25f},
    /* Two files or two variant sets have one name. */
    {DOG("A", "") PLACE("B", "dog.usd", ""), PLACE("B", "dog.usd", "") DOG("A", ""), "/B/Body", 5,
     1},
    {CAR("A", "fancy", "plain") CAR("B", "plain", "fancy"),
     CAR("B", "plain", "fancy") CAR("A", "fancy", "plain"), "/B/Body", 4, 1},
    /* A file's name seems to hold a mark. */
    {PLACE("B", "a|b.usda", GROWN(6)), PLACE("B", "a|b.usda", ""), "/B/Body", 2, 1},
    /* It gains a second override, or loses one of two. */
    {DOG("A", "") DOG("B", GROWN(6)), DOG("A", "") DOG("B", GROWN(6) DYED(0.1)), "/B/Body", 3,
     0.1f},
    {DOG("A", "") DOG("B", GROWN(6) DYED(0.1)), DOG("A", "") DOG("B", GROWN(6)), "/B/Body", 3,
     0.5f},
    /* It loses its override, while another has one. */
    {DOG("A", GROWN(8)) DOG("B", GROWN(6)), DOG("A", GROWN(8)) DOG("B", ""), "/B/Body", 1, 0.5f},
    /* No placement is plain any more, and one is plainer than the first. */
    {DOG("B", ""), DOG("A", GROWN(8) DYED(0.1)) DOG("B", GROWN(6)), "/B/Body", 3, 0.5f},
    /* The only placement gains an override, or loses one. */
    {DOG("A", ""), DOG("A", GROWN(6)), "/A/Body", 3, 0.5f},
    {DOG("A", GROWN(6)), DOG("A", ""), "/A/Body", 1, 0.5f},
};

static void write_prefabs(fixture *test)
{
    write_layer(test, "dog.usda",
                GROUP("Top", PAINT("Fur", 0.5) CUBE("Body", 2, BIND("/Top/Fur"))));
    write_layer(test, "big/dog.usda", GROUP("Top", CUBE("Body", 8, "")));
    write_layer(test, "a|b.usda", GROUP("Top", CUBE("Head", 1, "") CUBE("Body", 4, "")));
    write_layer(test, "dog.usd", GROUP("Top", CUBE("Body", 10, "")));
    write_layer(test, "car.usda",
                "def Xform 'Top' (variantSets = 'look') {\n"
                "def Cube 'Body' (variantSets = 'look') {\n"
                "variantSet 'look' = {\n'plain' {}\n'fancy' {\ndouble size = 8\n}\n}\n}\n"
                "variantSet 'look' = {\n'plain' {}\n'fancy' {\n" GROWN(12) "}\n}\n}\n");
    write_layer(test, "tree.usda",
                "def Xform 'Top' (variantSets = 'season') {\ndef Cube 'Body' {}\n"
                "variantSet 'season' = {\n'summer' {}\n"
                "'autumn' {\nover 'Body' {\n" RED(0.25) "}\n}\n}\n}\n");
}

/* A new run of the game. */
static vela_scene *release(fixture *test, const char *level, bool is_cooked)
{
    write_layer(test, "level.usda", level);
    vela_assets_destroy(test->assets);
    OK((test->assets = vela_assets_create(
            &(vela_assets_desc){fixture_path(test, ""), .allocator = test_allocator(&test->memory)},
            &test->error)) &&
       vela_default_importers_register(test->assets, &test->error));
    if (is_cooked)
        ship_it(test);
    return open_level(test);
}

static vela_scene *play(fixture *test, const char *level, bool is_cooked)
{
    vela_scene *scene = release(test, level, is_cooked);
    OK(vela_scene_spawn(scene, fixture_load(test, "/level.usda"), (vela_node){0}, &test->error));
    return scene;
}

static bool shows(vela_scene *scene, const change *wanted)
{
    const vela_mesh_instance *drawn = component(scene, at(scene, wanted->node), "vela.mesh");
    if (!drawn || !mesh_at(scene, wanted->node))
        return false;
    const vela_material *material = material_at(scene, wanted->node);
    return mesh_at(scene, wanted->node)->bounds.max.x == wanted->reach &&
           (material ? material->base_color.x : 1) == wanted->red;
}

static void a_save_shows_each_prim_whatever_became_of_the_others(void **state)
{
    fixture *test = *state;
    write_prefabs(test);
    int wrong = 0;
    for (size_t i = 0; i < 2 * sizeof CHANGES / sizeof *CHANGES; i++) {
        vela_scene *scene = play(test, CHANGES[i / 2].before, i % 2);
        OK(vela_scene_save(scene, (vela_node){0}, fixture_path(test, ".save.usda"), &test->error));
        vela_scene_destroy(scene);
        scene = release(test, CHANGES[i / 2].after, i % 2);
        OK(vela_scene_load(scene, fixture_path(test, ".save.usda"), (vela_node){0}, &test->error));
        if (!shows(scene, &CHANGES[i / 2])) {
            print_message("change %zu is wrong from %s\n", i / 2, i % 2 ? "a pack" : "sources");
            wrong++;
        }
        vela_scene_destroy(scene);
    }
    assert_int_equal(wrong, 0);
}

static void spawned_nodes_follow_a_reload_as_a_save_does(void **state)
{
    fixture *test = *state;
    write_prefabs(test);
    for (size_t i = 0; i < sizeof CHANGES / sizeof *CHANGES; i++) {
        vela_scene *scene = play(test, CHANGES[i].before, false);
        vela_asset level = fixture_load(test, "/level.usda");
        write_layer(test, "level.usda", CHANGES[i].after);
        for (int round = 0; round < 2; round++) {
            OK(vela_asset_reload(test->assets, level, &test->error) &&
               vela_asset_wait(test->assets, level, &test->error));
            if (!shows(scene, &CHANGES[i]))
                fail_msg("change %zu is wrong after reload %d", i, round);
        }
        vela_scene_destroy(scene);
    }
}

static void a_material_is_a_part_whatever_binds_it(void **state)
{
    fixture *test = *state;
    for (int is_cooked = 0; is_cooked < 2; is_cooked++) {
        vela_scene_destroy(release(test,
                                   PAINT("Idle", 0.25) PAINT("Leaf", 0.5)
                                       CUBE("A", 2, BIND("/Leaf") "bool doubleSided = 1\n"),
                                   is_cooked));
        vela_asset idle = fixture_load(test, "/level.usda#material/Idle");
        vela_asset leaf = fixture_load(test, "/level.usda#material/Leaf");
        assert_near(vela_asset_material(test->assets, idle)->base_color.x, 0.25);
        assert_false(vela_asset_material(test->assets, leaf)->double_sided);
    }
}

static void equal_parts_share_their_content(void **state)
{
    fixture *test = *state;
    write_prefabs(test);
    for (int is_cooked = 0; is_cooked < 2; is_cooked++) {
        vela_scene *scene =
            play(test,
                 MESH("A", 1, RED(0.5)) MESH("B", 1, RED(0.5)) MESH("C", 1, RED(0.1)) DOG("D", "")
                     DOG("E", "") TREE("F", "autumn") TREE("G", "autumn"),
                 is_cooked);
        assert_ptr_equal(mesh_at(scene, "/A")->primitives->positions,
                         mesh_at(scene, "/C")->primitives->positions);
        assert_ptr_equal(material_at(scene, "/A"), material_at(scene, "/B"));
        assert_near(material_at(scene, "/C")->base_color.x, 0.1);
        static const char *const parts[][2] = {
            {"/B", "/level.usda#mesh/B"},
            {"/D/Body", "/level.usda#mesh/dog.usda/Top/Body"},
            {"/E/Body", "/level.usda#mesh/dog.usda/Top/Body"},
            {"/F/Body", "/level.usda#mesh/tree.usda/Top/Body|season=autumn"},
            {"/G/Body", "/level.usda#mesh/tree.usda/Top/Body|season=autumn"}};
        for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
            const vela_mesh_instance *drawn = component(scene, at(scene, parts[i][0]), "vela.mesh");
            assert_int_equal(drawn->mesh.id, fixture_load(test, parts[i][1]).id);
        }
        vela_scene_destroy(scene);
    }
}

/* The mesh's own binding has no faces left, and is equal to its subset's. */
static void a_twin_has_the_materials_of_its_own_subsets(void **state)
{
    fixture *test = *state;
    vela_scene *scene = play(test,
                             PAINT("P", 0.5) PAINT("Q", 0.5) MESH("A", 1, BIND("/P") SUBSET("/Q"))
                                 MESH("B", 1, BIND("/P") SUBSET("/Q")),
                             false);
    assert_int_equal(mesh_at(scene, "/B")->primitives->material.id,
                     fixture_load(test, "/level.usda#material/Q").id);
    vela_scene_destroy(scene);
}

static void naming_and_sharing_fail_when_memory_runs_out(void **state)
{
    fixture *test = *state;
    write_prefabs(test);
    write_layer(test, "level.usda",
                MESH("A", 1, RED(0.5)) MESH("B", 1, RED(0.5)) DOG("C", DYED(0.1))
                    TREE("D", "autumn"));
    vela_asset level = {0};
    for (long step = 1; !level.id; step++) {
        test->memory.fail_at = test->memory.allocations + step;
        if (!(level = vela_asset_load(test->assets, "/level.usda", &test->error)).id)
            assert_error(test->error, VELA_ERROR_MEMORY, "");
    }
    test->memory.fail_at = 0;
    fixture_load(test, "/level.usda#mesh/dog.usda/Top/Body|level.usda/C/Fur/S");
    fixture_load(test, "/level.usda#material/tree.usda/Top/Body");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(a_save_shows_each_prim_whatever_became_of_the_others),
        fixture_test(spawned_nodes_follow_a_reload_as_a_save_does),
        fixture_test(a_material_is_a_part_whatever_binds_it),
        fixture_test(equal_parts_share_their_content),
        fixture_test(a_twin_has_the_materials_of_its_own_subsets),
        fixture_test(naming_and_sharing_fail_when_memory_runs_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
