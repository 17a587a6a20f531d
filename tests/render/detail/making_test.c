/* What levels and clusters hold, and how they come from files and packs. */
#include "assets/detail/check.h"
#include "assets/detail/detail.h"
#include "assets/detail/distant/hull.h"
#include "assets/detail/judging/sketch.h"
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

/* As in cull_entries.comp, for an `eye` in the mesh's own space. */
static bool faces_away(const vela_cluster *cluster, vela_vec3 eye)
{
    vela_vec3 to = vela_vec3_subtract(cluster->center, eye);
    return vela_vec3_dot(to, cluster->axis) >
           cluster->cutoff * vela_vec3_length(to) + cluster->radius;
}

static void clusters_hold_their_triangles_and_never_hide_a_front(void **state)
{
    (void)state;
    uint64_t seed = 8;
    for (int reorder = 0; reorder < 2; reorder++) {
        vela_mesh *ball = model_create(MODEL_PLAIN, 70);
        vela_arena arena = {0};
        vela_primitive primitive = *ball->primitives;
        assert_true(vela_detail_make(&arena, &primitive, 0, reorder));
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
            bool away = faces_away(cluster, eye);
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
    for (uint32_t i = 0; !level.first_vertex && i < level.index_count; i++)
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
    assert_true(vela_detail_make(&arena, &even, 0, false));
    assert_true(even.detail.levels[1].error < 1e-4f);
    uint32_t vertex = 4321;
    while (has_vertex(&even, 1, vertex))
        vertex++;
    colors[vertex].x = 1;
    assert_true(vela_detail_make(&arena, &odd, 0, false));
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
    assert_true(vela_detail_make(&arena, &primitive, 0, true));
    vela_detail *detail = &primitive.detail;
    const vela_level *last = &detail->levels[detail->level_count - 1];
    const uint32_t *numbers[] = {&detail->indices[5],
                                 &detail->levels[1].first_index,
                                 &detail->levels[2].index_count,
                                 &detail->level_count,
                                 &last->first_vertex,
                                 &last->first_shape_index,
                                 &detail->indices[last->first_index - primitive.index_count],
                                 &detail->distant->influence_count,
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

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

/* A number for each triangle that goes by its corners' places, in order. Returns its vertices. */
static uint32_t sign_triangles(const vela_primitive *primitive, vela_level level, uint32_t first,
                               float *signs)
{
    const vela_primitive *vertices = level.first_vertex ? primitive->detail.distant : primitive;
    const uint32_t *indices =
        first ? primitive->detail.indices + (first - primitive->index_count) : primitive->indices;
    bool *used = calloc(vertices->vertex_count, sizeof *used);
    uint32_t count = 0;
    memset(signs, 0, level.index_count / 3 * sizeof *signs);
    for (uint32_t i = 0; i < level.index_count; i++) {
        vela_vec3 at = vertices->positions[indices[i]];
        assert_true(fabsf(at.x) <= 0.5f && fabsf(at.y) <= 0.5f && fabsf(at.z) <= 0.5f);
        signs[i / 3] += at.x + 3 * at.y + 7 * at.z;
        count += !used[indices[i]];
        used[indices[i]] = true;
    }
    qsort(signs, level.index_count / 3, sizeof *signs, compare_floats);
    free(used);
    return count;
}

static void hard_edges_get_coarse_levels_and_welded_shapes(void **state)
{
    (void)state;
    vela_mesh *ball = model_create(MODEL_FACETED, 16);
    vela_arena arena = {0};
    vela_primitive primitive = *ball->primitives;
    assert_true(vela_detail_make(&arena, &primitive, 0, false));
    assert_true(vela_detail_check(&primitive, NULL));
    const vela_detail *detail = &primitive.detail;
    assert_in_range(detail->levels[detail->level_count - 1].index_count, 3,
                    primitive.index_count / 8);
    assert_true(detail->levels->first_shape_index);
    for (const vela_level *at = detail->levels; at < detail->levels + detail->level_count; at++) {
        float drawn[512], cast[512];
        uint32_t vertices = sign_triangles(&primitive, *at, at->first_index, drawn);
        if (!at->first_shape_index)
            continue;
        assert_true(sign_triangles(&primitive, *at, at->first_shape_index, cast) < vertices);
        for (uint32_t i = 0; i < at->index_count / 3; i++)
            assert_true(fabsf(drawn[i] - cast[i]) < 1e-5f);
    }
    /* No triangle may run across the palette, and no vertex show a colour that was not there. */
    for (uint32_t i = 0; i < detail->distant->vertex_count; i++)
        assert_true(detail->distant->uvs[0][i].x == 0.06f || detail->distant->uvs[0][i].x == 0.44f);
    vela_arena_free(&arena);
    free(ball);
}

/* Fitting pushes a ball's vertices outwards, and skinned objects are culled by joint. */
static void fitted_vertices_stay_within_their_joints_bounds(void **state)
{
    (void)state;
    vela_mesh *ball = model_create(MODEL_PLAIN, 16);
    vela_primitive primitive = *ball->primitives;
    uint16_t joints[17 * 17][4] = {0};
    vela_vec4 weights[17 * 17];
    vela_box boxes[] = {vela_box_empty(), vela_box_empty()};
    for (uint32_t i = 0; i < primitive.vertex_count; i++) {
        int joint = joints[i][0] = primitive.positions[i].y > 0.3f;
        weights[i] = (vela_vec4){1};
        boxes[joint] = vela_box_add_point(boxes[joint], primitive.positions[i]);
    }
    primitive.influence_count = 4;
    primitive.joints = joints[0];
    primitive.weights = &weights->x;
    vela_arena arena = {0};
    assert_true(vela_detail_make(&arena, &primitive, 0, false));
    const vela_primitive *distant = primitive.detail.distant;
    assert_non_null(distant);
    for (size_t i = 0; i < distant->vertex_count; i++) {
        const vela_box *box = &boxes[distant->joints[4 * i]];
        vela_box grown = vela_box_add_point(*box, distant->positions[i]);
        assert_memory_equal(&grown, box, sizeof grown);
    }
    vela_arena_free(&arena);
    free(ball);
}

static void a_hull_reaches_as_far_as_its_mesh(void **state)
{
    (void)state;
    vela_mesh *ball = model_create(MODEL_PLAIN, 16), *knot = model_create_knot();
    const vela_primitive *full = ball->primitives, *tied = knot->primitives;
    assert_true(vela_is_convex(full->positions, full->indices, full->index_count));
    assert_false(vela_is_convex(tied->positions, tied->indices, tied->index_count));
    vela_arena arena = {0};
    vela_hull *hull = vela_hull_create(&arena, full->positions, full->indices, full->index_count);
    vela_vec3 points[24];
    uint32_t corners[VELA_MOST_HULL_CORNERS];
    for (size_t i = 0; i < 24; i++)
        points[i] = full->positions[18 + 11 * i];
    uint32_t count = vela_hull_fit(hull, points, 24, corners);
    assert_int_equal(count, 3 * (2 * 24 - 4));
    assert_true(vela_is_convex(points, corners, count));
    vela_spiral spiral = vela_spiral_start(100);
    float gaps = 0;
    for (int i = 0; i < 100; i++) {
        vela_vec3 way = vela_spiral_next(&spiral);
        float wanted = 0, reach = 0;
        for (uint32_t at = 0; at < full->vertex_count; at++)
            wanted = fmaxf(wanted, vela_vec3_dot(full->positions[at], way));
        for (uint32_t at = 0; at < count; at++)
            reach = fmaxf(reach, vela_vec3_dot(points[corners[at]], way));
        gaps += fabsf(reach - wanted);
    }
    assert_true(gaps / 100 < 0.015f);
    vela_arena_free(&arena);
    free(ball);
    free(knot);
}

/* Scraps, slivers, repeats and tangles, of any size. Many fall to fewer triangles than were asked.
 */
static void any_tangle_gives_sound_levels(void **state)
{
    (void)state;
    uint64_t seed = 8;
    for (int trial = 0; trial < 60; trial++) {
        vela_vec3 positions[150];
        vela_vec2 uvs[150];
        uint32_t indices[180], count = 3 * (20 + random_below(&seed, 40));
        uint32_t vertices = 3 + random_below(&seed, trial % 2 ? 12 : 147);
        float size = (float[]){1, 1, 1, 1e-25f, 1e25f, 1e-4f, 3e38f}[trial % 7];
        for (uint32_t i = 0; i < vertices; i++) {
            positions[i].x = size * (float)random_below(&seed, 5) / 5;
            positions[i].y = size * random_between(&seed, -1, 1) * (trial % 5 ? 1 : 1e-6f);
            positions[i].z = trial % 3 ? size * random_between(&seed, -1, 1) : 0;
            uvs[i] = (vela_vec2){trial % 11 ? random_between(&seed, 0, 0.05f) : NAN};
        }
        for (uint32_t i = 0; i < count; i++)
            indices[i] = random_below(&seed, vertices);
        vela_arena arena = {0};
        vela_primitive primitive = {
            .vertex_count = vertices, count, indices, positions, .uvs = {uvs}};
        assert_true(vela_detail_make(&arena, &primitive, 0, false));
        assert_true(vela_detail_check(&primitive, NULL));
        vela_arena_free(&arena);
    }
}

/* The height of a triangle over a pixel, if it is there by a clear margin, or else -INFINITY. */
static float height_over(const vela_vec3 *three, float x, float y, float margin)
{
    float parts[3], whole = 0, height = 0;
    for (int i = 0; i < 3; i++) {
        vela_vec3 a = three[(i + 1) % 3], b = three[(i + 2) % 3];
        whole += parts[i] = (a.x - x) * (b.y - y) - (a.y - y) * (b.x - x);
    }
    for (int i = 0; i < 3; i++)
        height += parts[i] / whole > margin ? parts[i] / whole * three[i].z : -INFINITY;
    return height;
}

static void sketches_show_the_nearest_triangle(void **state)
{
    (void)state;
    uint64_t seed = 8;
    vela_sketch_pixel pixels[20 * 16];
    uint32_t indices[12], shown = 0;
    for (int trial = 0; trial < 100; trial++) {
        vela_vec3 points[12];
        for (uint32_t i = 0; i < 12; i++)
            for (int axis = 0; axis < 3; axis++)
                ((float *)points)[3 * (indices[i] = i) + axis] = random_between(&seed, -8, 28);
        vela_sketch_draw(&(vela_sketch){20, 16, pixels}, points, indices, 12);
        for (int i = 0; i < 20 * 16; i++) {
            int row = i / 20;
            float x = (float)(i % 20), y = (float)row, least = -INFINITY, most = -INFINITY;
            for (int first = 0; first < 12; first += 3) {
                least = fmaxf(least, height_over(points + first, x, y, 1e-3f));
                most = fmaxf(most, height_over(points + first, x, y, -1e-3f));
            }
            vela_vec3 at = {x, y, -INFINITY};
            if (pixels[i].spot.corners)
                at = vela_spot_blend(points, 3, &pixels[i].spot);
            shown += isfinite(at.z);
            assert_true(at.z >= least - 0.05f && at.z <= most + 0.05f);
            assert_true(fabsf(at.x - x) + fabsf(at.y - y) < 0.05f);
        }
    }
    assert_true(shown > 5000);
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
        assert_int_equal(primitive->detail.distant != NULL, !off);
        assert_int_equal(primitive->detail.grains[VELA_FINISH_PLAIN][3] > 0, !off);
        vela_assets_destroy(packed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clusters_hold_their_triangles_and_never_hide_a_front),
        cmocka_unit_test(one_odd_vertex_counts),
        cmocka_unit_test(damaged_detail_is_refused),
        cmocka_unit_test(hard_edges_get_coarse_levels_and_welded_shapes),
        cmocka_unit_test(fitted_vertices_stay_within_their_joints_bounds),
        cmocka_unit_test(a_hull_reaches_as_far_as_its_mesh),
        cmocka_unit_test(any_tangle_gives_sound_levels),
        cmocka_unit_test(sketches_show_the_nearest_triangle),
        fixture_test(files_bring_their_own_levels),
        fixture_test(cooking_stores_detail_unless_told_not_to),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
