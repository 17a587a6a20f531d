#include "assets/bounds.h"
#include "tests/support/test.h"

#include <math.h>

/* The plain way, one index at a time. */
static vela_bounds_result model_bounds(const vela_primitive *primitive, vela_box *bounds)
{
    bool finite = true;
    *bounds = vela_box_empty();
    for (uint32_t i = 0; i < primitive->index_count; i++) {
        uint32_t index = primitive->indices ? primitive->indices[i] : i;
        if (index >= primitive->vertex_count)
            return VELA_BOUNDS_BAD_INDEX;
        vela_vec3 point = primitive->positions[index];
        finite &= isfinite(point.x) && isfinite(point.y) && isfinite(point.z);
        *bounds = vela_box_add_point(*bounds, point);
    }
    return finite ? VELA_BOUNDS_FOUND : VELA_BOUNDS_NOT_FINITE;
}

static void every_variant_agrees_with_the_model(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int round = 0; round < 600; round++) {
        uint32_t vertices = 1 + random_below(&seed, 2000), count = 1 + random_below(&seed, 2000);
        float *numbers = malloc(vertices * 3 * sizeof *numbers);
        uint32_t *indices = malloc(count * sizeof *indices);
        assert_true(numbers && indices);
        for (uint32_t i = 0; i < vertices * 3; i++)
            numbers[i] = random_between(&seed, -1e30f, 1e30f);
        for (uint32_t i = 0; i < count; i++)
            indices[i] = random_below(&seed, vertices);
        if (round % 3 == 0)
            numbers[random_below(&seed, vertices * 3)] = round % 2 ? NAN : -INFINITY;
        if (round % 7 == 0)
            indices[random_below(&seed, count)] = round % 2 ? vertices : UINT32_MAX;
        vela_primitive primitive = {.vertex_count = vertices,
                                    .index_count = round % 5 ? count : vertices,
                                    .indices = round % 5 ? indices : NULL,
                                    .positions = (vela_vec3 *)numbers};
        vela_box expected, found;
        vela_bounds_result result = model_bounds(&primitive, &expected);
        for (vela_simd_level level = 0; level <= vela_simd_best(); level++) {
            assert_int_equal(VELA_KERNEL_FOR(vela_find_bounds, level)(&primitive, &found), result);
            if (result == VELA_BOUNDS_FOUND)
                assert_memory_equal(&found, &expected, sizeof found);
        }
        free(numbers);
        free(indices);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(every_variant_agrees_with_the_model)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
