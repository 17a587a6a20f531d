/* Triangles that all turn as the polygon does, and have its area, cover it exactly. */
#include "assets/usd/schema/read/polygon.h"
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

static void a_concave_polygon_needs_its_budget(void **state)
{
    (void)state;
    const vela_vec3 arrow[] = {{0, 0, 0}, {2, 1, 0}, {0, 2, 0}, {1, 1, 0}};
    vela_polygon polygon = {arrow, (int32_t[]){0, 1, 2, 3}, 4, (vela_polygon_corner[4]){{0}}};
    assert_false(vela_polygon_cut(&polygon, (uint32_t[6]){0}, &(uint64_t){0}));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_stars_are_covered),
        cmocka_unit_test(a_concave_polygon_needs_its_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
