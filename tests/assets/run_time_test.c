#include "tests/assets/fixture.h"

#include <vela/edge.h>

static vela_asset create_primitive(fixture *test, vela_primitive primitive)
{
    return vela_mesh_create(test->assets, &(vela_mesh){&primitive, 1}, &test->error);
}

static vela_asset create_texture(fixture *test)
{
    vela_texture texture = {1, 1, VELA_PIXELS_RGBA8, "abcd"};
    return vela_texture_create(test->assets, &texture, &test->error);
}

static vela_material textured(vela_asset texture)
{
    vela_material material = vela_material_default();
    material.slots[VELA_SLOT_BASE_COLOR].texture = texture;
    material.slots[VELA_SLOT_EMISSIVE].texture = texture;
    return material;
}

static void meshes_are_copied_and_bound_the_vertices_in_use(void **state)
{
    fixture *test = *state;
    static vela_vec3 positions[5000];
    static uint32_t indices[6000];
    uint64_t seed = 1;
    for (int round = 0; round < 20; round++) {
        for (size_t i = 0; i < VELA_COUNT_OF(positions); i++)
            positions[i] = (vela_vec3){random_between(&seed, -9, 9), random_between(&seed, 1, 9),
                                       random_between(&seed, -9, -1)};
        uint32_t count = 3 + 3 * random_below(&seed, 2000);
        vela_box expected = vela_box_empty();
        for (uint32_t i = 0; i < count; i++)
            expected =
                vela_box_add_point(expected, positions[indices[i] = random_below(&seed, 5000)]);
        vela_primitive given = {
            .vertex_count = 5000, .index_count = count, .indices = indices, .positions = positions};
        const vela_mesh *mesh = vela_asset_mesh(test->assets, create_primitive(test, given));
        assert_non_null(mesh);
        assert_memory_equal(&mesh->bounds, &expected, sizeof expected);
        assert_ptr_not_equal(mesh->primitives->positions, positions);
        assert_memory_equal(mesh->primitives->positions, positions, sizeof positions);
    }
}

static void bad_content_is_refused(void **state)
{
    fixture *test = *state;
    vela_vec3 positions[4] = {[3] = {0, NAN, 0}};
    vela_primitive good = {.vertex_count = 3, .positions = positions}, bad = good;
    bad.indices = (uint32_t[]){0, 1, 3};
    bad.index_count = 3;
    assert_refused(test, create_primitive(test, bad), VELA_ERROR_ARGUMENT, "index 2 is 3");
    bad.vertex_count = 4;
    assert_refused(test, create_primitive(test, bad), VELA_ERROR_ARGUMENT, "not a finite");
    bad.index_count = 2;
    assert_refused(test, create_primitive(test, bad), VELA_ERROR_ARGUMENT, "multiple of 3");
    bad = good, bad.influence_count = 4;
    assert_refused(test, create_primitive(test, bad), VELA_ERROR_ARGUMENT, "together");
    bad = good, bad.material = create_texture(test);
    assert_refused(test, create_primitive(test, bad), VELA_ERROR_HANDLE, "material");

    vela_texture huge = {VELA_MAX_TEXTURE_SIDE + 1, 1, VELA_PIXELS_RGBA8, ""};
    assert_refused(test, vela_texture_create(test->assets, &huge, &test->error), VELA_ERROR_LIMIT,
                   "16385x1");
    vela_material material = vela_material_default();
    material.slots[1].uv_set = VELA_UV_SETS;
    assert_refused(test, vela_material_create(test->assets, &material, &test->error),
                   VELA_ERROR_ARGUMENT, "slot 1");
    assert_int_equal(vela_graph_vertex_count(vela_assets_graph(test->assets)), 1);
}

static void replacing_keeps_the_handle_and_moves_the_edges(void **state)
{
    fixture *test = *state;
    vela_assets *assets = test->assets;
    vela_asset first = create_texture(test), second = create_texture(test);
    vela_material content = textured(first);
    vela_asset material = vela_material_create(assets, &content, NULL);
    uint64_t own = vela_asset_revision(assets, material), all = vela_assets_revision(assets);
    assert_int_equal(vela_graph_edge_count(vela_assets_graph(assets)), 1);
    assert_false(vela_asset_unload(assets, first, &test->error));
    assert_error(test->error, VELA_ERROR_ARGUMENT, "used by a material");

    content = textured(second);
    assert_false(vela_material_replace(assets, first, &content, NULL));
    assert_true(vela_material_replace(assets, material, &content, NULL));
    assert_true(vela_asset_revision(assets, material) > own && vela_assets_revision(assets) > all);
    assert_int_equal(vela_asset_material(assets, material)->slots[0].texture.id, second.id);
    assert_true(
        vela_material_replace(assets, material, vela_asset_material(assets, material), NULL));
    assert_false(vela_asset_unload(assets, second, NULL));

    all = vela_assets_revision(assets);
    assert_true(vela_asset_unload(assets, first, NULL));
    assert_true(vela_assets_revision(assets) > all);
    assert_null(vela_asset_texture(assets, first));
    assert_int_equal(vela_asset_revision(assets, first), 0);
    assert_false(vela_asset_unload(assets, first, &test->error));
    assert_error(test->error, VELA_ERROR_HANDLE, "stale");
    assert_null(vela_asset_mesh(assets, material));
}

static void a_replacement_that_runs_out_of_memory_changes_nothing(void **state)
{
    fixture *test = *state;
    vela_asset texture = create_texture(test);
    vela_material plain = vela_material_default(), content = textured(texture);
    vela_asset material = vela_material_create(test->assets, &plain, NULL);
    uint64_t revision = vela_assets_revision(test->assets);
    for (long spare = 1;; spare++) {
        test->memory.fail_at = test->memory.allocations + spare;
        if (vela_material_replace(test->assets, material, &content, &test->error))
            break;
        assert_int_equal(test->error.code, VELA_ERROR_MEMORY);
        assert_int_equal(vela_assets_revision(test->assets), revision);
        assert_int_equal(vela_graph_edge_count(vela_assets_graph(test->assets)), 0);
        assert_false(vela_asset_material(test->assets, material)->slots[0].texture.id);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(meshes_are_copied_and_bound_the_vertices_in_use),
        fixture_test(bad_content_is_refused),
        fixture_test(replacing_keeps_the_handle_and_moves_the_edges),
        fixture_test(a_replacement_that_runs_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
