#include "tests/assets/import/draco_encoder.h"
#include "tests/assets/import/models.h"

#include <meshoptimizer.h>

static const vela_primitive *try_primitive(fixture *test, model *build, const char *members)
{
    char json[1024];
    snprintf(json, sizeof json, "'nodes':[{'mesh':0}],'meshes':[{'primitives':[{%s}]}]", members);
    const vela_prefab *prefab = model_load(test, build, json);
    return prefab ? vela_asset_mesh(test->assets, prefab->nodes[0].mesh)->primitives : NULL;
}

static const vela_primitive *load_primitive(fixture *test, model *build, const char *members)
{
    const vela_primitive *primitive = try_primitive(test, build, members);
    if (!primitive)
        fail_msg("%s", test->error.message);
    assert_non_null(primitive);
    return primitive;
}

typedef struct component {
    int code, size;
    float lowest, highest;
} component;

/* Writes a random component, and returns what it stands for. */
static float put_random(uint64_t *seed, component type, bool normalized, uint8_t *out)
{
    float value = floorf(random_between(seed, type.lowest, type.highest + 0.9f));
    int32_t whole = (int32_t)value;
    memcpy(out, type.code == FLOAT ? (void *)&value : &whole, (size_t)type.size);
    return normalized ? fmaxf(value / type.highest, -1) : value;
}

static void every_accessor_form_gives_its_values(void **state)
{
    static const component types[] = {{INT8, 1, -128, 127},      {UINT8, 1, 0, 255},
                                      {INT16, 2, -32768, 32767}, {UINT16, 2, 0, 65535},
                                      {UINT32, 4, 0, 1e6f},      {FLOAT, 4, -1e6f, 1e6f}};
    uint64_t seed = 1;
    for (int round = 0; round < 400; round++) {
        component type = types[random_below(&seed, 6)];
        bool normalized = type.size < 4 && random_below(&seed, 2), dense = random_below(&seed, 4);
        int count = 1 + (int)random_below(&seed, 90), offset = (int)random_below(&seed, 3) * 2;
        int size = 3 * type.size, stride = size + (int)random_below(&seed, 2) * 4;
        uint8_t bytes[1500] = {0}, replaced[1200], indices[400];
        float expected[270] = {0};
        for (int i = 0; dense && i < count * 3; i++)
            expected[i] = put_random(&seed, type, normalized,
                                     bytes + offset + i / 3 * stride + i % 3 * type.size);
        component index = types[1 + 2 * (round % 3) - (round % 3 == 2)];
        int changes = 0;
        for (int i = 0; round % 2 && i < count; i += 1 + (int)random_below(&seed, 9), changes++) {
            memcpy(indices + changes * index.size, &i, (size_t)index.size);
            for (int axis = 0; axis < 3; axis++)
                expected[i * 3 + axis] = put_random(&seed, type, normalized,
                                                    replaced + changes * size + axis * type.size);
        }
        model build = {0};
        char strided[32], sparse[160] = "";
        snprintf(strided, sizeof strided, ",'byteStride':%d", stride);
        model_view(&build, bytes, (size_t)offset + (count - 1) * stride + size, strided);
        model_view(&build, indices, (size_t)changes * index.size, "");
        model_view(&build, replaced, (size_t)changes * size, "");
        if (changes)
            snprintf(sparse, sizeof sparse,
                     ",'sparse':{'count':%d,'indices':{'bufferView':1,'componentType':%d},"
                     "'values':{'bufferView':2}}",
                     changes, index.code);
        model_accessor(&build,
                       "%s'byteOffset':%d,'componentType':%d,'normalized':%s,'type':'VEC3',"
                       "'count':%d%s",
                       dense ? "'bufferView':0," : "", offset, type.code,
                       normalized ? "true" : "false", count, sparse);
        const vela_primitive *points =
            load_primitive(*state, &build, "'mode':0,'attributes':{'POSITION':0}");
        assert_int_equal(points->vertex_count, count);
        assert_memory_equal(points->positions, expected, count * sizeof(vela_vec3));
    }
}

static void the_columns_of_small_matrices_are_padded(void **state)
{
    fixture *test = *state;
    model build = {0};
    model_floats(&build, "VEC3", 0, 0, 0);
    model_view(&build, (uint8_t[]){1, 2, 9, 9, 3, 4, 9, 9}, 8, "");
    model_accessor(&build, "'bufferView':1,'componentType':5121,'type':'MAT2','count':1");
    const vela_primitive *point =
        load_primitive(test, &build, "'mode':0,'attributes':{'POSITION':0,'COLOR_0':1}");
    assert_memory_equal(point->colors, ((float[]){1, 2, 3, 4}), 16);
}

static void every_mode_becomes_a_list(void **state)
{
    static const char *const lists[] = {"01234", "0123",      "0112233440", "01122334",
                                        "012",   "012132234", "120230340"};
    static const int codes[] = {0, UINT8, UINT16, UINT32};
    for (int mode = 0; mode < 7; mode++) {
        for (int kind = 0; kind < 4; kind++) {
            model build = {0};
            uint8_t reversed[20] = {0};
            size_t size = (size_t)1 << kind >> 1;
            for (size_t i = 0; i < 5; i++)
                reversed[i * size] = (uint8_t)(4 - i);
            model_floats(&build, "VEC3", [14] = 0);
            if (kind)
                model_array(&build, codes[kind], "SCALAR", reversed, 5 * size);
            char json[80];
            snprintf(json, sizeof json, "'mode':%d,'attributes':{'POSITION':0}%s", mode,
                     kind ? ",'indices':1" : "");
            const vela_primitive *list = load_primitive(*state, &build, json);
            assert_int_equal(list->topology, mode > 3 ? VELA_TRIANGLES
                                             : mode   ? VELA_LINES
                                                      : VELA_POINTS);
            assert_int_equal(list->index_count, strlen(lists[mode]));
            for (uint32_t i = 0; i < list->index_count; i++)
                assert_int_equal(list->indices ? list->indices[i] : i,
                                 kind ? '4' - lists[mode][i] : lists[mode][i] - '0');
        }
    }
}

static void indices_reach_past_sixteen_bits(void **state)
{
    static vela_vec3 positions[70000];
    positions[69999].z = 5;
    model build = {0};
    model_array(&build, FLOAT, "VEC3", positions, sizeof positions);
    model_array(&build, UINT32, "SCALAR", (uint32_t[]){0, 65535, 69999}, 12);
    assert_vec3(
        load_primitive(*state, &build, "'attributes':{'POSITION':0},'indices':1")->bounds.max, 0, 0,
        5);
}

static void attributes_and_joint_sets_arrive(void **state)
{
    fixture *test = *state;
    model build = {0};
    model_floats(&build, "VEC3", 0.25f, 0.5f, 1);
    model_floats(&build, "VEC2", 3, 4);
    model_array(&build, UINT8, "VEC4", (uint8_t[]){1, 2, 3, 99}, 4);
    model_array(&build, UINT16, "VEC4", (uint16_t[]){500, 6, 7, 8}, 8);
    model_floats(&build, "VEC4", 0.5f, 0.25f, 0.25f, 0);
    const vela_primitive *point = load_primitive(
        test, &build,
        "'mode':0,'attributes':{'POSITION':0,'COLOR_0':0,'TEXCOORD_1':1,'TANGENT':4,'_OWN':1,"
        "'JOINTS_0':2,'WEIGHTS_0':4,'JOINTS_1':3,'WEIGHTS_1':4},'targets':[{},{'POSITION':0}]");
    assert_memory_equal(point->colors, ((float[]){0.25f, 0.5f, 1, 1}), 16);
    assert_true(!point->uvs[0] && point->uvs[1]->y == 4 && !point->normals && !point->tangents);
    assert_int_equal(point->influence_count, 8);
    assert_memory_equal(point->joints, ((uint16_t[]){1, 2, 3, 0, 500, 6, 7, 0}), 16);
    assert_near(point->weights[4], 0.5f);
    assert_true(!point->targets[0].positions && point->targets[1].positions->z == 1);
    assert_near(vela_asset_material(test->assets, point->material)->metallic, 1);
}

static void add_packed_view(model *build, const uint8_t *packed, size_t size, int count, int stride,
                            const char *how)
{
    vela_text_printf(
        &build->views,
        ",{'buffer':0,'byteLength':%d,'extensions':{'EXT_meshopt_compression':{"
        "'buffer':0,'byteOffset':%zu,'byteLength':%zu,'count':%d,'byteStride':%d,%s}}}",
        count * stride, build->binary.length, size, count, stride, how);
    vela_text_append_bytes(&build->binary, (const char *)packed, size);
}

static void meshopt_views_are_decoded(void **state)
{
    fixture *test = *state;
    const float positions[12] = {0, 0, 0, 1, 0, 0, 0, 2, 0, 0, 0, 4};
    const uint32_t indices[6] = {0, 1, 2, 2, 1, 3};
    uint8_t filtered[48], packed[400];
    meshopt_encodeFilterExp(filtered, 4, 12, 15, positions);
    meshopt_encodeIndexVersion(1);
    for (int round = 0; round < 3; round++) {
        model build = {0};
        size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 4, 12);
        add_packed_view(&build, packed, size, 4, 12, "'mode':'ATTRIBUTES','filter':'EXPONENTIAL'");
        size = (round ? meshopt_encodeIndexSequence
                      : meshopt_encodeIndexBuffer)(packed, sizeof packed, indices, 6);
        add_packed_view(&build, packed, size - (round == 2), 6, 2,
                        round ? "'mode':'INDICES'" : "'mode':'TRIANGLES'");
        model_accessor(&build, "'bufferView':0,'componentType':5126,'type':'VEC3','count':4");
        model_accessor(&build, "'bufferView':1,'componentType':5123,'type':'SCALAR','count':6");
        const vela_primitive *shape =
            try_primitive(test, &build, "'attributes':{'POSITION':0},'indices':1");
        if (round == 2) {
            assert_null(shape);
            assert_error(test->error, VELA_ERROR_FORMAT, "compression: the compressed data");
            continue;
        }
        assert_non_null(shape);
        assert_memory_equal(shape->positions, positions, sizeof positions);
        assert_memory_equal(shape->indices, indices, sizeof indices);
    }
}

static const vela_primitive *try_draco(fixture *test, const uint8_t *packed, size_t size)
{
    model build = {0};
    model_view(&build, packed, size, "");
    model_accessor(&build, "'componentType':5126,'type':'VEC3','count':4");
    model_accessor(&build, "'componentType':5121,'normalized':true,'type':'VEC3','count':4");
    return try_primitive(test, &build,
                         "'attributes':{'POSITION':0,'COLOR_0':1},'extensions':{"
                         "'KHR_draco_mesh_compression':{'bufferView':0,"
                         "'attributes':{'POSITION':0,'COLOR_0':1}}}");
}

static void draco_meshes_are_decoded(void **state)
{
    fixture *test = *state;
    const vela_vec3 corners[] = {{0, 0, 0}, {2, 0, 0}, {0, 2, 0}, {0, 2, 0}, {2, 0, 0}, {2, 2, 2}};
    uint8_t packed[2000];
    for (int sequential = 0; sequential < 2; sequential++) {
        size_t size = draco_encode(corners, 2, sequential, packed, sizeof packed);
        const vela_primitive *shape = try_draco(test, packed, size);
        assert_non_null(shape);
        assert_true(shape->index_count == 6 && shape->vertex_count == 4);
        assert_vec3(shape->bounds.max, 2, 2, 2);
        assert_memory_equal(&shape->colors[3], ((float[]){1, 0.2f, 0, 1}), 16);
        for (size_t cut = 0; cut < size; cut++)
            assert_null(try_draco(test, packed, cut));
    }
    const char boast[] = "DRACO\2\2\1\0\0\0\xff\xff\xff\x7f\xff\xff\xff\x7f";
    assert_null(try_draco(test, (const uint8_t *)boast, sizeof boast));
    assert_error(test->error, VELA_ERROR_LIMIT, "expands");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(every_accessor_form_gives_its_values),
        fixture_test(the_columns_of_small_matrices_are_padded),
        fixture_test(every_mode_becomes_a_list),
        fixture_test(indices_reach_past_sixteen_bits),
        fixture_test(attributes_and_joint_sets_arrive),
        fixture_test(meshopt_views_are_decoded),
        fixture_test(draco_meshes_are_decoded),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
