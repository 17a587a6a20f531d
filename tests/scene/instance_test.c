/* Nodes whose assets are loading, reloaded or released. */
#include "tests/assets/loading/notes.h"

#include <vela/path.h>
#include <vela/scene.h>
#include <vela/shapes.h>

/* `nodes` is JSON with ' for ". Mesh 0 is "A" and mesh 1 is "B". */
static void save_model(notes *test, const char *nodes)
{
    char text[2048];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'nodes':[%s],'buffers':[{'uri':'m.bin','byteLength':36}],"
             "'bufferViews':[{'buffer':0,'byteLength':36}],"
             "'accessors':[{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'}],"
             "'cameras':[{'type':'perspective','perspective':{'yfov':1,'znear':1}}],"
             "'meshes':[{'name':'A','primitives':[{'attributes':{'POSITION':0}}]},"
             "{'name':'B','primitives':[{'attributes':{'POSITION':0}}]}]}",
             nodes);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    fixture_write(test->files, "m.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0}, 36);
    save(test, "m.gltf", "%s", text);
}

static void reload_model(notes *test, const char *nodes)
{
    vela_asset model = vela_asset_find(test->assets, "/m.gltf", NULL);
    save_model(test, nodes);
    assert_true(vela_asset_reload(test->assets, model, NULL));
    assert_true(vela_asset_wait(test->assets, model, NULL));
}

static vela_scene *open_scene(notes *test)
{
    vela_scene_desc desc = {test->assets, test_allocator(&test->files->memory)};
    vela_scene *scene = vela_scene_create(&desc, NULL);
    assert_non_null(scene);
    return scene;
}

static vela_node create(vela_scene *scene, vela_node_desc desc)
{
    vela_node node = vela_node_create(scene, &desc, NULL);
    assert_true(node.id);
    return node;
}

static vela_node at(const vela_scene *scene, const char *path)
{
    vela_node node = vela_scene_find(scene, path);
    if (!node.id)
        fail_msg("there is no %s", path);
    return node;
}

static const vela_mesh_instance *mesh_at(const vela_scene *scene, const char *path)
{
    return vela_component_get(vela_scene_graph(scene), at(scene, path),
                              vela_scene_builtins(scene)->mesh);
}

static void a_node_gets_its_prefab_when_that_has_loaded(void **state)
{
    notes *test = *state;
    vela_scene *scene = open_scene(test);
    vela_graph *graph = vela_scene_graph(scene);
    save(test, "m.gltf", "{");
    vela_asset model = request(test, "/m.gltf", 0);
    assert_false(vela_node_create(scene, &(vela_node_desc){.mesh = model}, NULL).id);
    vela_node ship = create(scene, (vela_node_desc){"Ship", .prefab = model});
    assert_int_equal(vela_node_prefab(scene, ship).id, model.id);
    assert_true(vela_asset_release(test->assets, model, NULL));
    assert_int_equal(vela_graph_vertex_count(graph), 1);
    finish_loading(test);
    assert_int_equal(mesh_at(scene, "/Ship/Placeholder")->mesh.id, model.id);
    assert_true(vela_vertex_clone(graph, ship, (vela_node){0}, NULL).id);

    reload_model(test, "{'name':'Hull','mesh':0}");
    assert_int_equal(vela_graph_vertex_count(graph), 4);
    assert_false(vela_scene_find(scene, "/Ship/Hull").id);
    frame(test);
    assert_non_null(mesh_at(scene, "/Ship/Hull"));
    assert_non_null(mesh_at(scene, "/Ship[1]/Hull"));
    assert_int_equal(vela_graph_vertex_count(graph), 4);
    vela_scene_destroy(scene);
    assert_state(test, model, VELA_UNLOADED);
}

static void a_reload_is_merged_with_what_the_game_changed(void **state)
{
    notes *test = *state;
    vela_scene *scene = open_scene(test);
    vela_graph *graph = vela_scene_graph(scene);
    save_model(test, "{'name':'Hull','mesh':0,'children':[1,2,3,4,5]},{'name':'Wheel'},"
                     "{'name':'Wheel','camera':0},{'name':'Mast','translation':[0,5,0]},"
                     "{'name':'Flag'},{'name':'Door','mesh':0}");
    vela_asset model = vela_asset_load(test->assets, "/m.gltf", NULL);
    vela_node untouched = create(scene, (vela_node_desc){"Other", .prefab = model});
    create(scene, (vela_node_desc){"Ship", .prefab = model});
    vela_node hull = at(scene, "/Ship/Hull"), wheel = at(scene, "/Ship/Hull/Wheel[1]");
    vela_node sailor = create(scene, (vela_node_desc){"Sailor", at(scene, "/Ship/Hull/Mast")});
    vela_node_set_position(scene, hull, (vela_vec3){7, 0, 0});
    vela_node_destroy(scene, at(scene, "/Ship/Hull/Flag"), NULL);
    vela_material plain = vela_material_default();
    vela_asset paint = vela_material_create(test->assets, &plain, NULL);
    ((vela_mesh_instance *)vela_component_edit(graph, hull, vela_scene_builtins(scene)->mesh))
        ->material = paint;

    reload_model(test, "{'name':'Passing'}"); /* No update comes between the two. */
    reload_model(test, "{'name':'Gun','children':[1]},{'name':'Barrel','mesh':0},"
                       "{'name':'Hull','mesh':1,'translation':[1,1,1],'scale':[2,2,2],"
                       "'children':[3,4,5,7]},{'name':'Wheel'},{'name':'Wheel','mesh':0},"
                       "{'name':'Flag','children':[6]},{'name':'Star'},{'name':'Door'}");
    frame(test);
    assert_int_equal(at(scene, "/Ship/Hull").id, hull.id);
    assert_vec3(vela_node_transform(scene, hull).position, 7, 0, 0);
    assert_vec3(vela_node_transform(scene, hull).scale, 2, 2, 2);
    assert_vec3(vela_node_transform(scene, at(scene, "/Other/Hull")).position, 1, 1, 1);
    assert_int_equal(mesh_at(scene, "/Ship/Hull")->mesh.id,
                     vela_asset_find(test->assets, "/m.gltf#mesh/B", NULL).id);
    assert_int_equal(mesh_at(scene, "/Ship/Hull")->material.id, paint.id);
    assert_int_equal(at(scene, "/Ship/Hull/Wheel[1]").id, wheel.id);
    assert_non_null(mesh_at(scene, "/Ship/Hull/Wheel[1]"));
    assert_null(vela_component_get(graph, wheel, vela_scene_builtins(scene)->camera));
    assert_null(mesh_at(scene, "/Ship/Hull/Door"));
    assert_non_null(mesh_at(scene, "/Ship/Gun/Barrel"));
    assert_false(vela_scene_find(scene, "/Ship/Hull/Mast").id);
    assert_int_equal(at(scene, "/Ship/Hull/Sailor").id, sailor.id);
    assert_vec3(vela_node_transform(scene, sailor).position, 0, 5, 0);
    assert_false(vela_scene_find(scene, "/Ship/Hull/Flag").id);
    assert_true(vela_graph_find(graph, untouched, "Hull/Flag/Star").id);
    assert_int_equal(vela_graph_vertex_count(graph), 9 + 8);
    vela_scene_destroy(scene);
}

static void an_asset_lasts_while_any_component_names_it(void **state)
{
    notes *test = *state;
    vela_scene *scene = open_scene(test), *other = open_scene(test);
    vela_graph *graph = vela_scene_graph(other);
    vela_asset box = vela_mesh_box(test->assets, 1, 1, 1, NULL);
    vela_node first = create(scene, (vela_node_desc){"First", .mesh = box});
    assert_false(vela_asset_unload(test->assets, box, &test->error));
    assert_error(test->error, VELA_ERROR_ARGUMENT, "the node 'First'");
    assert_true(vela_asset_release(test->assets, box, NULL));
    frame(test);
    vela_node copy = vela_vertex_clone(vela_scene_graph(scene), first, (vela_node){0}, NULL);
    vela_node_destroy(scene, first, NULL);
    frame(test);
    assert_state(test, box, VELA_READY);

    vela_field field = {"meshes", VELA_FIELD_ASSET, 0, 2};
    vela_component_desc desc = {"spares", 2 * sizeof box, .fields = &field, .field_count = 1};
    vela_component spares = vela_component_register(graph, &desc, NULL);
    vela_asset *held = vela_component_set(graph, create(other, (vela_node_desc){0}), spares,
                                          (vela_asset[]){{0}, box}, NULL);
    vela_node_destroy(scene, copy, NULL);
    frame(test);
    long allocations = test->files->memory.allocations;
    frame(test);
    assert_int_equal(test->files->memory.allocations, allocations);
    assert_state(test, box, VELA_READY);
    held[1] = (vela_asset){0};
    frame(test);
    assert_false(vela_vertex_exists(vela_assets_graph(test->assets), (vela_vertex){box.id}));
    vela_scene_destroy(other);
    vela_scene_destroy(scene);
}

static void a_failed_load_is_tried_again_without_an_update(void **state)
{
    notes *test = *state;
    vela_scene *scene = open_scene(test);
    save(test, "a.note", "1 >b.note");
    save(test, "b.note", "bad");
    assert_false(vela_asset_load(test->assets, "/a.note", NULL).id);
    assert_int_equal(test->imports, 2);
    save(test, "b.note", "2");
    vela_asset a = vela_asset_load(test->assets, "/a.note", NULL);
    assert_int_equal(value_of(test, link_of(test, a, 0)), 2);
    vela_scene_destroy(scene);
}

static void a_reload_survives_running_out_of_memory(void **state)
{
    notes *test = *state;
    test_memory *memory = &test->files->memory;
    for (long spare = 1, failed = true; failed; spare++) {
        notes_reopen(test, NO_POOL);
        vela_scene *scene = open_scene(test);
        save_model(test, "{'name':'Hull','mesh':0},{'name':'Mast'}");
        vela_asset model = vela_asset_load(test->assets, "/m.gltf", NULL);
        create(scene, (vela_node_desc){"Ship", .prefab = model});
        save_model(test, "{'name':'Hull','mesh':1},{'name':'Eye','camera':0}");
        memory->fail_at = memory->allocations + spare;
        vela_asset_reload(test->assets, model, NULL);
        if (!vela_assets_update(test->assets, &test->error))
            assert_int_equal(test->error.code, VELA_ERROR_MEMORY);
        failed = test_memory_failed(memory);
        frame(test);
        assert_false(vela_scene_find(scene, "/Ship/Eye[1]").id);
        assert_true(failed || vela_scene_find(scene, "/Ship/Eye").id);
        vela_scene_destroy(scene);
    }
}

static void what_is_released_at_once_is_freed_over_several_updates(void **state)
{
    (void)state;
    vela_assets *assets = vela_assets_create(NULL, NULL);
    vela_scene *scene = vela_scene_create(&(vela_scene_desc){assets}, NULL);
    vela_asset textures[150];
    for (size_t i = 0; i < VELA_COUNT_OF(textures); i++) {
        textures[i] = vela_texture_create(assets, &(vela_texture){1, 1, .pixels = "rgba"}, NULL);
        assert_true(vela_asset_release(assets, textures[i], NULL));
    }
    vela_assets_set_budget(assets, 0);
    for (int update = 1; update <= 3; update++) {
        assert_true(vela_assets_update(assets, NULL));
        int freed = 0;
        for (size_t i = 0; i < VELA_COUNT_OF(textures); i++)
            freed += !vela_asset_texture(assets, textures[i]);
        assert_int_equal(freed, VELA_MIN(64 * update, 150));
    }
    vela_scene_destroy(scene);
    vela_assets_destroy(assets);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_released_at_once_is_freed_over_several_updates),
        notes_test(a_node_gets_its_prefab_when_that_has_loaded),
        notes_test(a_reload_is_merged_with_what_the_game_changed),
        notes_test(an_asset_lasts_while_any_component_names_it),
        notes_test(a_failed_load_is_tried_again_without_an_update),
        notes_test(a_reload_survives_running_out_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
