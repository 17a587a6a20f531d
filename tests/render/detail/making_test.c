/* What levels and clusters hold, and how they come from files and packs. */
#include "assets/detail/check.h"
#include "assets/detail/detail.h"
#include "render/detail/choice.h"
#include "tests/assets/cook/cooking.h"
#include "tests/render/detail/models.h"

static vela_vec3 corner(const vela_primitive *primitive, uint32_t index)
{
    uint32_t own = primitive->index_count;
    return primitive->positions[index < own ? primitive->indices[index]
                                            : primitive->detail.indices[index - own]];
}

static vela_vec3 facing(const vela_primitive *primitive, uint32_t first)
{
    vela_vec3 origin = corner(primitive, first);
    return vela_vec3_cross(vela_vec3_subtract(corner(primitive, first + 1), origin),
                           vela_vec3_subtract(corner(primitive, first + 2), origin));
}

/* Equal for the same triangles in any order. */
static double volume(const vela_primitive *primitive, uint32_t first)
{
    double sum = 0;
    for (uint32_t at = first; at < first + primitive->index_count; at += 3)
        sum += vela_vec3_dot(corner(primitive, at), facing(primitive, at));
    return sum;
}

static void clusters_hold_their_triangles_and_never_hide_a_front(void **state)
{
    (void)state;
    uint64_t seed = 8;
    for (int reorder = 0; reorder < 2; reorder++) {
        vela_mesh *ball = model_create(MODEL_PLAIN, 70);
        vela_arena arena = {0};
        vela_primitive primitive = *ball->primitives;
        assert_true(vela_detail_make(&arena, &primitive, 0, reorder, NULL));
        assert_true(vela_detail_check(&primitive, NULL));
        const vela_cluster *clusters = primitive.detail.clusters;
        uint32_t count = primitive.detail.cluster_count, hidden = 0;
        assert_in_range(count, 39, 60);
        assert_int_equal(clusters->first_index, reorder ? 0 : primitive.index_count);
        assert_near(volume(&primitive, clusters->first_index), volume(ball->primitives, 0));
        for (uint32_t trial = 0; trial < 20 * count; trial++) {
            const vela_cluster *cluster = &clusters[trial % count];
            vela_vec3 eye;
            eye.x = random_between(&seed, -4, 4);
            eye.y = random_between(&seed, -4, 4);
            eye.z = random_between(&seed, -4, 4);
            bool away = vela_cluster_faces_away(cluster, eye);
            hidden += away;
            for (uint32_t i = 0, at = cluster->first_index; i < cluster->index_count; i++, at++) {
                vela_vec3 point = corner(&primitive, at);
                assert_true(vela_vec3_length(vela_vec3_subtract(point, cluster->center)) <
                            cluster->radius + 1e-5f);
                assert_true(!away || i % 3 ||
                            vela_vec3_dot(facing(&primitive, at), vela_vec3_subtract(eye, point)) <
                                1e-9f);
            }
        }
        assert_true(hidden > 2 * count);
        vela_arena_free(&arena);
        free(ball);
    }
}

static bool has_vertex(const vela_primitive *primitive, uint32_t number, uint32_t vertex)
{
    vela_level level = primitive->detail.levels[number];
    bool found = false;
    for (uint32_t i = 0; i < level.index_count; i++)
        found |=
            primitive->detail.indices[level.first_index - primitive->index_count + i] == vertex;
    return found;
}

/* No sample would hit it. */
static void one_odd_vertex_counts(void **state)
{
    (void)state;
    vela_mesh *sheet = model_create(MODEL_COLORED, 100);
    vela_vec4 *colors = (vela_vec4 *)sheet->primitives->colors;
    for (uint32_t i = 0; i < sheet->primitives->vertex_count; i++)
        colors[i] = (vela_vec4){0, 0, 0, 1};
    vela_arena arena = {0};
    vela_primitive even = *sheet->primitives, odd = even;
    assert_true(vela_detail_make(&arena, &even, 0, false, NULL));
    assert_true(even.detail.levels[1].error < 1e-4f);
    uint32_t vertex = 4321;
    while (has_vertex(&even, 1, vertex))
        vertex++;
    colors[vertex].x = 1;
    assert_true(vela_detail_make(&arena, &odd, 0, false, NULL));
    assert_true(odd.detail.level_count > 1);
    for (uint32_t level = 1; level < odd.detail.level_count; level++)
        assert_true(has_vertex(&odd, level, vertex) || odd.detail.levels[level].error > 2e-3f);
    vela_arena_free(&arena);
    free(sheet);
}

static void damaged_detail_is_refused(void **state)
{
    (void)state;
    vela_mesh *ball = model_create(MODEL_PLAIN, 70);
    vela_arena arena = {0};
    vela_primitive primitive = *ball->primitives;
    assert_true(vela_detail_make(&arena, &primitive, 0, true, NULL));
    vela_detail *detail = &primitive.detail;
    const uint32_t *numbers[] = {&detail->indices[5],
                                 &detail->levels[1].first_index,
                                 &detail->levels[2].index_count,
                                 &detail->level_count,
                                 &detail->clusters[3].first_index,
                                 &detail->clusters[detail->cluster_count - 1].index_count};
    for (size_t i = 0; i < VELA_COUNT_OF(numbers); i++) {
        vela_error error = {0};
        *(uint32_t *)numbers[i] += 3000000;
        assert_false(vela_detail_check(&primitive, &error));
        assert_error(error, VELA_ERROR_ARGUMENT, "levels of detail");
        *(uint32_t *)numbers[i] -= 3000000;
    }
    assert_true(vela_detail_check(&primitive, NULL));
    vela_arena_free(&arena);
    free(ball);
}

/* The first mesh is a ball, and the second and third are two and one of its triangles. */
static const vela_prefab *load_with_nodes(fixture *test, const char *nodes)
{
    vela_mesh *ball = model_create(MODEL_PLAIN, 70);
    const vela_primitive *from = ball->primitives;
    model build = {0};
    model_array(&build, FLOAT, "VEC3", from->positions, from->vertex_count * sizeof(vela_vec3));
    const uint32_t counts[] = {from->index_count, 6, 3};
    for (int i = 0; i < 3; i++)
        model_array(&build, UINT32, "SCALAR", from->indices, counts[i] * sizeof(uint32_t));
    free(ball);
    char members[1024];
    snprintf(members, sizeof members,
             "'meshes':[{'name':'ball','primitives':[{'attributes':{'POSITION':0},'indices':1}]},"
             "{'primitives':[{'attributes':{'POSITION':0},'indices':2}]},"
             "{'primitives':[{'attributes':{'POSITION':0},'indices':3}]}],%s",
             nodes);
    return model_load(test, &build, members);
}

static void check_three_levels(const vela_mesh *mesh)
{
    assert_int_equal(mesh->primitive_count, 1);
    assert_int_equal(mesh->coarse_count, 2);
    for (uint32_t level = 1; level < 3; level++) {
        assert_int_equal(mesh->primitives[level].level, level);
        assert_int_equal(mesh->primitives[level].index_count, 9 - 3 * level);
        assert_true(mesh->level_errors[level] > mesh->level_errors[level - 1]);
    }
}

static void files_bring_their_own_levels(void **state)
{
    fixture *test = *state;
    const vela_prefab *prefab = load_with_nodes(
        test, "'extensionsRequired':['MSFT_lod'],'scenes':[{'nodes':[0,1,2]}],'nodes':["
              "{'mesh':0,'extensions':{'MSFT_lod':{'ids':[3,4]}}},"
              "{'mesh':0,'extensions':{'MSFT_lod':{'ids':[3,4]}}},"
              "{'mesh':0,'extensions':{'MSFT_lod':{'ids':[5]}}},"
              "{'mesh':1},{'mesh':2},{'mesh':1,'scale':[2,2,2]}]");
    check_three_levels(vela_asset_mesh(test->assets, prefab->nodes[0].mesh));
    assert_int_equal(prefab->nodes[0].mesh.id, prefab->nodes[1].mesh.id);
    assert_int_equal(vela_asset_mesh(test->assets, prefab->nodes[2].mesh)->coarse_count, 0);

    prefab = load_with_nodes(
        test, "'nodes':[{'name':'a_LOD2','mesh':2},{'name':'a_LOD0','mesh':0},"
              "{'name':'a_LOD1','mesh':1},{'name':'b_LOD0','mesh':0},"
              "{'name':'b_LOD1','mesh':1,'translation':[3,0,0]},{'name':'c_LOD1','mesh':1}]");
    check_three_levels(vela_asset_mesh(test->assets, prefab->nodes[1].mesh));
    for (uint32_t i = 0; i < 6; i++)
        assert_int_equal(!prefab->nodes[i].mesh.id, i == 0 || i == 2);

    cook_into(test, PACK);
    vela_assets *packed = open_pack(test, PACK);
    prefab = vela_asset_prefab(packed, must_load(packed, "/m.glb"));
    check_three_levels(vela_asset_mesh(packed, prefab->nodes[1].mesh));
    vela_assets_destroy(packed);
}

static void cooking_stores_detail_unless_told_not_to(void **state)
{
    fixture *test = *state;
    const vela_prefab *prefab = load_with_nodes(test, "'nodes':[{'mesh':0}]");
    assert_int_equal(
        vela_asset_mesh(test->assets, prefab->nodes->mesh)->primitives->detail.level_count, 0);
    for (int off = 0; off < 2; off++) {
        write_sidecar(test, "m.glb", 1, off ? "levels: false" : "");
        cook_into(test, PACK);
        vela_assets *packed = open_pack(test, PACK);
        prefab = vela_asset_prefab(packed, must_load(packed, "/m.glb"));
        const vela_primitive *primitive = vela_asset_mesh(packed, prefab->nodes->mesh)->primitives;
        assert_int_equal(primitive->full_detail, off);
        assert_int_equal(primitive->detail.level_count > 3, !off);
        assert_int_equal(primitive->detail.cluster_count > 0, !off);
        vela_assets_destroy(packed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clusters_hold_their_triangles_and_never_hide_a_front),
        cmocka_unit_test(one_odd_vertex_counts),
        cmocka_unit_test(damaged_detail_is_refused),
        fixture_test(files_bring_their_own_levels),
        fixture_test(cooking_stores_detail_unless_told_not_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
