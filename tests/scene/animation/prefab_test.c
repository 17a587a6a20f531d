/* The clips and skins of a model, as it loads, reloads and is cloned. */
#include "tests/assets/loading/notes.h"

#include <vela/animation.h>
#include <vela/path.h>
#include <vela/system.h>

/* A triangle, "Body", that is skinned to one of three nodes. "Run" takes another along X, by ten
 * metres in its one second. `nodes` is JSON with ' for ". */
static void save_model(notes *test, const char *file, const char *nodes, int joint, int moved)
{
    static const struct {
        float positions[9], weights[12], times[2], moves[6];
        uint16_t joints[12];
    } bytes = {{0, 0, 0, 1, 0, 0, 0, 1, 0}, {[0] = 1, [4] = 1, [8] = 1}, {0, 1}, {[3] = 10}};
    char text[2048];
    snprintf(text, sizeof text,
             "{'asset':{'version':'2.0'},'nodes':[%s,{'name':'Body','mesh':0,'skin':0}],"
             "'buffers':[{'uri':'m.bin','byteLength':140}],"
             "'bufferViews':[{'buffer':0,'byteLength':140}],'accessors':["
             "{'bufferView':0,'componentType':5126,'count':3,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':36,'componentType':5126,'count':3,'type':'VEC4'},"
             "{'bufferView':0,'byteOffset':84,'componentType':5126,'count':2,'type':'SCALAR'},"
             "{'bufferView':0,'byteOffset':92,'componentType':5126,'count':2,'type':'VEC3'},"
             "{'bufferView':0,'byteOffset':116,'componentType':5123,'count':3,'type':'VEC4'}],"
             "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'WEIGHTS_0':1,'JOINTS_0':4}}]}],"
             "'skins':[{'joints':[%d]}],'animations':[{'name':'Run','samplers':[{'input':2,"
             "'output':3}],'channels':[{'sampler':0,'target':{'node':%d,'path':'translation'}}]}]}",
             nodes, joint, moved);
    for (char *quote = text; (quote = strchr(quote, '\''));)
        *quote = '"';
    fixture_write(test->files, "m.bin", &bytes, sizeof bytes);
    save(test, file, "%s", text);
}

#define HIP_AND_HEAD "{'name':'Hip'},{'name':'Head'}"

static vela_scene *open_scene(notes *test)
{
    vela_scene_desc desc = {test->assets, test_allocator(&test->files->memory)};
    vela_scene *scene = vela_scene_create(&desc, NULL);
    assert_non_null(scene);
    return scene;
}

static float left_edge_after(vela_scene *scene, vela_node rig, float dt)
{
    assert_true(vela_scene_step(scene, NULL, dt, NULL));
    return vela_node_measure_posed(scene, rig).bounds.min.x;
}

static void it_plays_once_loaded_and_through_reloads(void **state)
{
    notes *test = *state;
    save_model(test, "m.gltf", HIP_AND_HEAD, 0, 0);
    vela_scene *scene = open_scene(test);
    vela_asset model = request(test, "/m.gltf", 0);
    vela_node rig = vela_node_create(scene, &(vela_node_desc){"A", .prefab = model}, NULL);
    vela_node wrong = vela_node_create(scene, &(vela_node_desc){"B", .prefab = model}, NULL);
    assert_true(vela_animation_play(scene, rig, &(vela_play_desc){"Run", .time = 0.2f}, NULL));
    assert_true(vela_animation_play(scene, wrong, &(vela_play_desc){"Walk"}, NULL));
    finish_loading(test);
    assert_non_null(strstr(test->logged, "no clip named 'Walk'; it has Run"));
    assert_near(left_edge_after(scene, rig, 0.1f), 2);
    assert_near(vela_node_measure(scene, rig).bounds.min.x, 0);

    /* The nodes change places, and both skin and clip go over to the head. */
    save_model(test, "m.gltf", "{'name':'Head'},{'name':'Hip','translation':[0,3,0]}", 0, 0);
    assert_true(vela_asset_reload(test->assets, model, NULL));
    finish_loading(test);
    assert_near(left_edge_after(scene, rig, 0.1f), 3);
    vela_vec3 hip = vela_node_world_position(scene, vela_scene_find(scene, "/A/Hip"));
    assert_true(hip.x == 0 && hip.y == 3);

    vela_node copy = vela_vertex_clone(vela_scene_graph(scene), rig, (vela_node){0}, NULL);
    assert_true(vela_animation_seek(scene, copy, "Run", 0.9f));
    assert_near(left_edge_after(scene, copy, 0.1f), 9);
    assert_near(left_edge_after(scene, rig, 0), 4);
    vela_scene_destroy(scene);
}

static void a_clip_is_retargeted_by_name(void **state)
{
    notes *test = *state;
    save_model(test, "m.gltf", HIP_AND_HEAD, 0, 1);
    save_model(test, "library.gltf", "{'name':'Tail'},{'name':'Hip'}", 0, 1);
    vela_scene *scene = open_scene(test);
    vela_asset model = vela_asset_load(test->assets, "/m.gltf", NULL);
    vela_asset library = vela_asset_load(test->assets, "/library.gltf", NULL);
    vela_asset run = vela_asset_load(test->assets, "/library.gltf#clip/Run", NULL);
    vela_play_desc play = {.clip = vela_clip_retarget(test->assets, run, library, model, NULL),
                           .time = 0.5f};
    /* With no node of its own, a model is played through its first. */
    assert_true(vela_scene_spawn(scene, model, (vela_node){0}, NULL));
    assert_true(vela_animation_play(scene, vela_scene_find(scene, "/Hip"), &play, NULL));
    assert_near(left_edge_after(scene, (vela_node){0}, 0), 5);

    vela_error error = {0};
    assert_false(vela_clip_retarget(test->assets, run, model, library, &error).id);
    assert_error(error, VELA_ERROR_NOT_FOUND, "namesake");
    vela_scene_destroy(scene);
}

static void any_allocation_may_fail(void **state)
{
    notes *test = *state;
    save_model(test, "m.gltf", HIP_AND_HEAD, 0, 0);
    vela_asset model = vela_asset_load(test->assets, "/m.gltf", NULL);
    for (long fail_at = 1, done = 0; !done; fail_at++) {
        test_memory memory = {0};
        vela_scene *scene =
            vela_scene_create(&(vela_scene_desc){test->assets, test_allocator(&memory)}, NULL);
        memory.fail_at = memory.allocations + fail_at;
        vela_error error = {0};
        vela_node rig = vela_node_create(scene, &(vela_node_desc){.prefab = model}, &error);
        done = rig.id && vela_animation_play(scene, rig, NULL, &error) &&
               vela_vertex_clone(vela_scene_graph(scene), rig, (vela_node){0}, &error).id;
        assert_int_equal(error.code, done ? VELA_OK : VELA_ERROR_MEMORY);
        vela_scene_destroy(scene);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        notes_test(it_plays_once_loaded_and_through_reloads),
        notes_test(a_clip_is_retargeted_by_name),
        notes_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
