/* Triangles that all turn as the polygon does, and have its area, cover it exactly. */
#include "assets/usd/schema/polygon/polygon.h"
#include "tests/support/transforms.h"

static void random_stars_are_covered(void **state)
{
    (void)state;
    enum {
        MOST = 40
    };
    uint64_t random = 2;
    for (int round = 0; round < 2000; round++) {
        vela_vec3 points[MOST];
        int32_t indices[MOST];
        vela_polygon_corner corners[MOST];
        uint32_t triangles[3 * MOST], count = 3 + random_below(&random, MOST - 3);
        vela_quat turn = random_transform(&random).rotation;
        for (uint32_t i = 0; i < count; i++) {
            float angle = 2 * VELA_PI * (float)i / (float)count,
                  reach = random_between(&random, 0.1f, 1);
            points[i] =
                vela_quat_rotate(turn, (vela_vec3){reach * cosf(angle), reach * sinf(angle), 0});
            indices[i] = (int32_t)i;
        }
        vela_polygon polygon = {points, indices, count, corners};
        assert_true(vela_polygon_cut(&polygon, triangles, &(uint64_t){UINT32_MAX}));
        float area = 0;
        for (const uint32_t *at = triangles; at < triangles + 3 * (count - 2); at += 3)
            area +=
                vela_vec3_length(vela_vec3_cross(vela_vec3_subtract(points[at[1]], points[at[0]]),
                                                 vela_vec3_subtract(points[at[2]], points[at[0]])));
        assert_true(fabsf(area - vela_vec3_length(vela_polygon_normal(&polygon))) < 1e-4f);
    }
}

typedef enum shape {
    COMB,
    SPIRAL,
    SIEVE,  /* Square holes, each joined to the outline by a slit of no width. */
    STAIRS, /* With corners in the middle of its sides. */
    SHAPES
} shape;

/* On whole numbers, so that areas are exact. Returns the count, which is at most `size` * 8 + 4. */
static uint32_t outline(shape kind, int size, vela_vec3 *points)
{
    uint32_t count = 0;
#define AT(x, y) (points[count++] = (vela_vec3){(float)(x), (float)(y), 0})
    for (int i = 0; i < size; i++) {
        int x = 4 * i, reach = 4 * i + 4;
        if (kind == COMB)
            AT(x, 0), AT(x, -9 - i % 7), AT(x + 2, -9 - i % 5), AT(x + 2, 0);
        if (kind == SIEVE)
            AT(x, 0), AT(x + 1, 1), AT(x + 1, 2), AT(x + 2, 2), AT(x + 2, 1), AT(x + 1, 1),
                AT(x, 0);
        if (kind == STAIRS)
            AT(x, -x), AT(x, -x - 2), AT(x, -x - 4), AT(x + 2, -x - 4);
        if (kind == SPIRAL)
            AT(reach, 0), AT(0, reach + 1), AT(-reach - 2, 0), AT(0, -reach - 3);
    }
    for (uint32_t i = kind == SPIRAL ? count : 0; i--;)
        AT(points[i].x - (points[i].x > 0) + (points[i].x < 0),
           points[i].y - (points[i].y > 0) + (points[i].y < 0));
    if (kind != SPIRAL)
        AT(4 * size, kind == STAIRS ? -4 * size : 0), AT(4 * size, 5), AT(-1, 5), AT(-1, 0);
    return count;
}

static double twice_area(vela_vec3 a, vela_vec3 b, vela_vec3 c)
{
    return (double)(b.x - a.x) * (c.y - a.y) - (double)(b.y - a.y) * (c.x - a.x);
}

/* Returns the steps taken for each corner. */
static uint64_t check_cover(shape kind, int size)
{
    size_t most = (size_t)size * 8 + 4;
    vela_vec3 *points = calloc(most, sizeof *points);
    int32_t *indices = calloc(most, sizeof *indices);
    vela_polygon_corner *corners = calloc(most, sizeof *corners);
    uint32_t *triangles = calloc(3 * most, sizeof *triangles), count = outline(kind, size, points);
    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        indices[i] = (int32_t)i;
        area += twice_area(points[0], points[i], points[(i + 1) % count]);
    }
    uint64_t budget = UINT32_MAX;
    assert_true(
        vela_polygon_cut(&(vela_polygon){points, indices, count, corners}, triangles, &budget));
    for (const uint32_t *at = triangles; at < triangles + 3 * (count - 2); at += 3)
        area -= fabs(twice_area(points[at[0]], points[at[1]], points[at[2]]));
    assert_true(area == 0);
    free(points), free(indices), free(corners), free(triangles);
    return (UINT32_MAX - budget) / count;
}

static void awkward_shapes_are_covered_in_few_steps(void **state)
{
    (void)state;
    for (shape kind = 0; kind < SHAPES; kind++) {
        for (int size = 1; size < 40; size++)
            check_cover(kind, size);
        assert_in_range(check_cover(kind, 2000), 1, 400);
    }
}

static void a_scribble_still_gives_triangles_of_its_corners(void **state)
{
    (void)state;
    enum {
        COUNT = 60
    };
    uint64_t random = 5;
    for (int round = 0; round < 300; round++) {
        vela_vec3 points[COUNT];
        int32_t indices[COUNT];
        vela_polygon_corner corners[COUNT];
        uint32_t triangles[3 * (COUNT - 2)];
        uint64_t used = 0;
        for (int i = 0; i < COUNT; i++) {
            points[i] =
                (vela_vec3){(float)random_below(&random, 6), (float)random_below(&random, 6)};
            indices[i] = i;
        }
        points[7].x = round % 3 ? 0 : round % 2 ? NAN : INFINITY;
        assert_true(vela_polygon_cut(&(vela_polygon){points, indices, COUNT, corners}, triangles,
                                     &(uint64_t){UINT32_MAX}));
        for (size_t i = 0; i < VELA_COUNT_OF(triangles); i++)
            used |= UINT64_C(1) << triangles[i];
        assert_int_equal(used, (UINT64_C(1) << COUNT) - 1);
    }
}

static void a_concave_polygon_needs_its_budget(void **state)
{
    (void)state;
    const vela_vec3 arrow[] = {{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}};
    vela_polygon_corner corners[4];
    vela_polygon polygon = {arrow, (int32_t[]){0, 1, 2, 3}, 4, corners};
    assert_false(vela_polygon_cut(&polygon, (uint32_t[6]){0}, &(uint64_t){0}));
}

/* Corners that lie on one another do not turn, and so can hide that the outline does. */
static void doubled_corners_change_nothing(void **state)
{
    (void)state;
    enum {
        CORNERS = 8
    };
    const vela_vec3 u[CORNERS] = {{0, 0}, {3, 0}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}};
    for (uint32_t doubled = 0; doubled < 1 << CORNERS; doubled++) {
        int32_t indices[2 * CORNERS];
        vela_polygon_corner corners[2 * CORNERS];
        uint32_t triangles[6 * CORNERS], count = 0;
        for (int32_t i = 0; i < CORNERS; i++)
            for (uint32_t copy = 0; copy <= (doubled >> i & 1); copy++)
                indices[count++] = i;
        assert_true(vela_polygon_cut(&(vela_polygon){u, indices, count, corners}, triangles,
                                     &(uint64_t){UINT32_MAX}));
        double area = 0;
        for (const uint32_t *at = triangles; at < triangles + 3 * (count - 2); at += 3)
            area += fabs(twice_area(u[indices[at[0]]], u[indices[at[1]]], u[indices[at[2]]]));
        assert_int_equal((int)area, 14);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_stars_are_covered),
        cmocka_unit_test(awkward_shapes_are_covered_in_few_steps),
        cmocka_unit_test(a_scribble_still_gives_triangles_of_its_corners),
        cmocka_unit_test(a_concave_polygon_needs_its_budget),
        cmocka_unit_test(doubled_corners_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
