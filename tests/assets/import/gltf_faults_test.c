#include "tests/assets/import/models.h"

#include <ctype.h>

typedef struct fault {
    const char *json;
    vela_error_code code;
    const char *words;
} fault;

#define MESH(members) "'meshes':[{'primitives':[{" members "}]}]"
#define IMAGE(uri) "'textures':[{'source':0}],'images':[{'uri':'" uri "'}]"
#define CLIP(sampler)                                                                              \
    "'nodes':[{}],'animations':[{'samplers':[{" sampler "}],"                                      \
    "'channels':[{'sampler':0,'target':{'node':0,'path':'scale'}}]}]"

static void inconsistent_models_name_the_place_and_the_cause(void **state)
{
    static const fault faults[] = {
        {MESH("'attributes':{'POSITION':0},'indices':1"), VELA_ERROR_FORMAT,
         "/m.glb: meshes[0]: primitive 0: index 2 is 3, which is out of range"},
        {MESH("'attributes':{'POSITION':70}"), VELA_ERROR_FORMAT,
         "meshes[0].primitives[0].attributes.POSITION: index 70 is out of range"},
        {MESH("'attributes':{'POSITION':1}"), VELA_ERROR_FORMAT,
         "accessors[1]: its elements have 1"},
        {MESH("'attributes':{'POSITION':0},'indices':2"), VELA_ERROR_FORMAT, "unsigned integers"},
        {MESH("'attributes':{'POSITION':0,'NORMAL':3}"), VELA_ERROR_FORMAT,
         "there are 3 positions"},
        {MESH("'attributes':{'POSITION':3}"), VELA_ERROR_LIMIT, "accessors[3]: it expands"},
        {MESH("'attributes':{'POSITION':4}"), VELA_ERROR_FORMAT, "sparse index 3 is out of range"},
        {MESH("'attributes':{'POSITION':0},'mode':7"), VELA_ERROR_FORMAT, "7 is not a mode"},
        {MESH("'attributes':{'POSITION':0,'JOINTS_0':5}"), VELA_ERROR_FORMAT, "WEIGHTS_0"},
        {MESH("'attributes':{'POSITION':0,'JOINTS_0':5,'WEIGHTS_0':5}") ",'skins':[{'joints':[0]}],"
                                                                        "'nodes':[{'mesh':0,'skin':"
                                                                        "0}]",
         VELA_ERROR_FORMAT, "nodes[0]: its mesh uses joint 1"},
        {"'nodes':[{'children':[1]},{'children':[0]}]", VELA_ERROR_CYCLE,
         "nodes[0]: the nodes form"},
        {"'nodes':[{'children':[1]},{'children':[1]}]", VELA_ERROR_FORMAT, "close a cycle"},
        {"'nodes':[{'children':[2]},{'children':[2]},{}]", VELA_ERROR_FORMAT, "already a child"},
        {"'nodes':[{'children':[1]},{}],'scenes':[{'nodes':[1]}]", VELA_ERROR_FORMAT, "not a root"},
        {"'nodes':[{}],'scenes':[{'nodes':[0,0]}]", VELA_ERROR_FORMAT,
         "nodes[1]: node 0 is listed"},
        {"'scenes':[{}],'scene':1", VELA_ERROR_FORMAT, "scene: index 1 is out of range"},
        {"'nodes':[{'mesh':-1}]", VELA_ERROR_FORMAT, "mesh: -1 is not a whole number"},
        {"'nodes':[{'scale':[1,1]}]", VELA_ERROR_FORMAT, "scale: it must have 3 numbers"},
        {"'nodes':[{'scale':[1,1e999,1]}]", VELA_ERROR_FORMAT, "scale[1]: the number is too large"},
        {"'nodes':{}", VELA_ERROR_FORMAT, "nodes: it must be an array, not an object"},
        {CLIP("'input':2,'output':0"), VELA_ERROR_FORMAT, "animations[0]: track 0: key 2 comes"},
        {CLIP("'input':1,'output':0,'interpolation':'CUBICSPLINE'"), VELA_ERROR_FORMAT, "3 keys"},
        {"'extensionsRequired':['KHR_materials_unlit','X_new']", VELA_ERROR_UNSUPPORTED,
         "support \"X_new\""},
        {IMAGE("gone%20.png"), VELA_ERROR_NOT_FOUND, "images[0].uri: gone .png: no such file"},
        {IMAGE("https://example.invalid/a.png"), VELA_ERROR_UNSUPPORTED, "\"https\" URIs"},
        {IMAGE("C:/a.png"), VELA_ERROR_UNSUPPORTED, "a drive or a host"},
        {IMAGE("a%00.png"), VELA_ERROR_FORMAT, "zero byte"},
        {IMAGE("data:image/png;base64,?"), VELA_ERROR_FORMAT, "not valid base64"},
        {IMAGE("data:image/png;base64,AAAA"), VELA_ERROR_FORMAT, "not a PNG, JPEG"},
    };
    fixture *test = *state;
    for (const fault *next = faults; next < faults + VELA_COUNT_OF(faults); next++) {
        model build = {0};
        model_triangle(&build);
        model_array(&build, UINT8, "SCALAR", (uint8_t[]){0, 1, 3}, 3);
        model_floats(&build, "SCALAR", 0, 2, 1);
        model_accessor(&build, "'componentType':5126,'type':'VEC3','count':4000000000");
        model_accessor(&build,
                       "'componentType':5126,'type':'VEC3','count':3,'sparse':{'count':3,'values':"
                       "{'bufferView':0},'indices':{'bufferView':1,'componentType':5121}}");
        model_array(&build, UINT8, "VEC4", (uint8_t[12]){1}, 12);
        assert_null(model_load(test, &build, next->json));
        assert_error(test->error, next->code, next->words);
    }
}

#define FILE_WITH(buffer, view, accessor)                                                          \
    "{'asset':{'version':'2.0'},'buffers':[{'byteLength':36" buffer "}],"                          \
    "'bufferViews':[{'buffer':0,'byteLength':36" view "}],"                                        \
    "'accessors':[{'bufferView':0,'componentType':5126,'type':'VEC3','count':3" accessor           \
    "}]," MESH("'attributes':{'POSITION':0}") "}"

static void damaged_files_name_the_cause(void **state)
{
    static const fault faults[] = {
        {"", VELA_ERROR_FORMAT, "/m.gltf: the file is empty"},
        {"[]", VELA_ERROR_FORMAT, "not an object"},
        {"{}", VELA_ERROR_FORMAT, "\"asset\" is missing"},
        {"{\n'a':1,\n  }", VELA_ERROR_FORMAT, "line 3, column"},
        {"{'a':[1,", VELA_ERROR_FORMAT, "cut short"},
        {"\xff\xfe{", VELA_ERROR_FORMAT, "UTF-16"},
        {"version https://git-lfs.github.com/spec/v1", VELA_ERROR_FORMAT, "Git LFS"},
        {"{'asset':{'version':'1.0'}}", VELA_ERROR_UNSUPPORTED, "needs glTF 1.0"},
        {"{'asset':{'version':'2.1','minVersion':'2.1'}}", VELA_ERROR_UNSUPPORTED, "minVersion"},
        {FILE_WITH(",'uri':'gone.bin'", "", ""), VELA_ERROR_NOT_FOUND, "uri: gone.bin: no such"},
        {FILE_WITH(",'uri':'short.bin'", "", ""), VELA_ERROR_FORMAT, "short.bin: the file is cut"},
        {FILE_WITH(",'uri':'data:,abc'", "", ""), VELA_ERROR_FORMAT, "3 of its 36 bytes"},
        {FILE_WITH("", "", ""), VELA_ERROR_FORMAT, "buffers[0]: it has no \"uri\""},
        {FILE_WITH("", ",'byteOffset':4", ""), VELA_ERROR_FORMAT, "bufferViews[0]: it is out of"},
        {FILE_WITH("", ",'byteStride':8", ""), VELA_ERROR_FORMAT, "byteStride is 8"},
        {FILE_WITH("", "", ",'byteOffset':4"), VELA_ERROR_FORMAT, "accessors[0]: it is out of"},
    };
    fixture *test = *state;
    fixture_write(test, "short.bin", "abc", 3);
    for (const fault *next = faults; next < faults + VELA_COUNT_OF(faults); next++) {
        model_write_json(test, "m.gltf", next->json);
        assert_refused(test, vela_asset_load(test->assets, "/m.gltf", &test->error), next->code,
                       next->words);
    }
    char deep[1000];
    fixture_write(test, "m.gltf", memset(deep, '[', sizeof deep), sizeof deep);
    assert_refused(test, vela_asset_load(test->assets, "/m.gltf", &test->error), VELA_ERROR_LIMIT,
                   "nested");
}

/* Follows all that a renderer would, for the sanitizers to watch. */
static void use_prefab(const vela_assets *assets, const vela_prefab *prefab)
{
    for (uint32_t node = 0; node < prefab->node_count; node++) {
        const vela_mesh *mesh = vela_asset_mesh(assets, prefab->nodes[node].mesh);
        const vela_skin *skin = vela_asset_skin(assets, prefab->nodes[node].skin);
        for (uint32_t at = 0; mesh && at < mesh->primitive_count; at++) {
            const vela_primitive *shape = &mesh->primitives[at];
            for (uint32_t i = 0; i < shape->index_count; i++)
                assert_true(isfinite(shape->positions[shape->indices ? shape->indices[i] : i].z));
            for (uint32_t i = 0; skin && i < shape->vertex_count * shape->influence_count; i++)
                assert_true(shape->joints[i] < skin->joint_count &&
                            skin->joints[shape->joints[i]] < prefab->node_count);
        }
    }
    for (uint32_t at = 0; at < prefab->clip_count; at++) {
        const vela_clip *clip = vela_asset_clip(assets, prefab->clips[at]);
        for (uint32_t i = 0; i < clip->track_count; i++)
            assert_true(clip->tracks[i].node < prefab->node_count);
    }
}

static bool loads(fixture *test, const char *bytes, size_t size)
{
    fixture_write(test, "m.glb", bytes, size);
    vela_asset asset = vela_asset_load(test->assets, "/m.glb", &test->error);
    if (!asset.id) {
        assert_memory_equal(test->error.message, "/m.glb: ", 8);
        return false;
    }
    use_prefab(test->assets, vela_asset_prefab(test->assets, asset));
    return vela_asset_unload(test->assets, asset, NULL);
}

static void truncations_and_mutations_load_or_fail_cleanly(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "side.png", 1);
    vela_text file = model_of_everything();
    char bytes[8192];
    assert_true(file.length < sizeof bytes);
    for (uint32_t size = 0; size < file.length; size += size < 32 ? 1 : 13) {
        assert_false(loads(test, file.bytes, size));
        memcpy(bytes, file.bytes, file.length);
        memcpy(bytes + 8, &size, sizeof size); /* A header that agrees with the cut. */
        assert_false(loads(test, bytes, size));
    }
    uint64_t seed = 1;
    int loaded = 0;
    for (int round = 0; round < 3000; round++) {
        memcpy(bytes, file.bytes, file.length);
        for (int changes = 1 + round % 3; changes--;) {
            char *at = &bytes[random_below(&seed, (uint32_t)file.length)];
            while (round % 4 && !isdigit((unsigned char)*at)) /* These keep the JSON valid. */
                at = &bytes[random_below(&seed, (uint32_t)file.length)];
            *at = (char)(round % 4 ? '0' + random_below(&seed, 10) : random_bits(&seed));
        }
        loaded += loads(test, bytes, file.length);
    }
    assert_in_range(loaded, 200, 2800);
    vela_text_free(&file);
}

static void running_out_of_memory_loads_nothing(void **state)
{
    fixture *test = *state;
    fixture_write_png(test, "side.png", 1);
    vela_text file = model_of_everything();
    fixture_write(test, "m.glb", file.bytes, file.length);
    vela_text_free(&file);
    for (long spare = 1;; spare++) {
        fixture_reopen(test, NULL);
        test->memory.fail_at = test->memory.allocations + spare;
        if (vela_asset_load(test->assets, "/m.glb", &test->error).id) {
            assert_false(test_memory_failed(&test->memory));
            break;
        }
        assert_error(test->error, VELA_ERROR_MEMORY, "memory");
        const vela_graph *graph = vela_assets_graph(test->assets);
        for (uint32_t i = 0; i < vela_graph_vertex_count(graph); i++) {
            vela_asset asset = {vela_graph_vertices(graph)[i].id};
            assert_int_equal(vela_asset_revision(test->assets, asset), 0);
        }
        use_prefab(test->assets, vela_asset_prefab(test->assets, fixture_load(test, "/m.glb")));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(inconsistent_models_name_the_place_and_the_cause),
        fixture_test(damaged_files_name_the_cause),
        fixture_test(truncations_and_mutations_load_or_fail_cleanly),
        fixture_test(running_out_of_memory_loads_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
