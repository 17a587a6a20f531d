#include "render/cull/kernel.h"

#include "tests/support/test.h"

#include <math.h>

enum {
    COUNT = 1000
};

/* Looks along -Z through a right angle, from 1 to 9 metres, as cglm would. */
static const vela_mat4 perspective = {
    {{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, -1.25f, -1}, {0, 0, -2.25f, 0}}};

/* Positive if some corner is inside each side of clip space. */
static float margin_by_corners(const vela_mat4 *matrix, vela_box box)
{
    float least = INFINITY;
    for (int side = 0; side < 6; side++) {
        float most = -INFINITY;
        for (int corner = 0; corner < 8; corner++) {
            float point[] = {corner & 1 ? box.max.x : box.min.x, corner & 2 ? box.max.y : box.min.y,
                             corner & 4 ? box.max.z : box.min.z, 1};
            float inside = 0;
            for (int i = 0; i < 4; i++)
                inside +=
                    point[i] * (matrix->m[i][3] + matrix->m[i][side / 2] * (side & 1 ? -1 : 1));
            most = fmaxf(most, inside);
        }
        least = fminf(least, most);
    }
    return least;
}

static vela_vec3 random_point(uint64_t *random, float low, float high)
{
    float x = random_between(random, low, high), y = random_between(random, low, high);
    return (vela_vec3){x, y, random_between(random, low, high)};
}

/* Boxes too close to call are drawn again. */
static void make_boxes(uint64_t *random, const vela_mat4 *matrix, vela_box_block *blocks,
                       bool *seen)
{
    for (uint32_t i = 0; i < COUNT;) {
        vela_vec3 corner = random_point(random, -9, 5);
        vela_box box = {corner, vela_vec3_add(corner, random_point(random, 0, 4))};
        float margin = margin_by_corners(matrix, box);
        vela_box_blocks_set(blocks, i, box);
        seen[i] = margin > 0;
        i += fabsf(margin) > 1e-3f;
    }
}

static void check_range(vela_cull_kernel *kernel, const vela_frustum *frustum,
                        const vela_box_block *blocks, const bool *seen, uint32_t first,
                        uint32_t end)
{
    uint32_t *visible = malloc((end - first) * sizeof *visible + 1), expected = 0;
    assert_non_null(visible);
    uint32_t count = kernel(frustum, blocks, first, end, visible);
    for (uint32_t i = first; i < end; i++)
        if (seen[i])
            assert_int_equal(visible[expected++], i);
    assert_int_equal(count, expected);
    free(visible);
}

static void each_kernel_agrees_with_projecting_the_corners(void **state)
{
    (void)state;
    uint64_t random = 7;
    vela_box_block blocks[COUNT / VELA_BLOCK_BOXES + 1] = {0};
    bool seen[COUNT] = {0};
    for (int round = 0; round < 40; round++) {
        vela_transform pose = vela_transform_identity();
        pose.position = random_point(&random, -2, 2);
        pose.rotation = vela_quat_axis_angle(random_point(&random, -1, 1), (float)round);
        vela_affine affine = vela_affine_from_transform(&pose);
        vela_mat4 view = vela_mat4_from_affine(&affine);
        vela_mat4 matrix = vela_mat4_multiply(&perspective, &view);
        vela_frustum frustum = vela_frustum_from_matrix(&matrix, VELA_DEPTH_MINUS_ONE_TO_ONE);
        make_boxes(&random, &matrix, blocks, seen);

        uint32_t first = random_below(&random, COUNT - 40);
        check_range(vela_cull_boxes, &frustum, blocks, seen, 0, COUNT);
        for (vela_simd_level level = 0; level <= vela_simd_best(); level++) {
            vela_cull_kernel *kernel = VELA_KERNEL_FOR(vela_cull, level);
            check_range(kernel, &frustum, blocks, seen, first, first + round);
            check_range(kernel, &frustum, blocks, seen, first / 4, COUNT - round);
        }
    }
}

static void a_reversed_frustum_sees_any_distance_but_no_broken_box(void **state)
{
    (void)state;
    const vela_mat4 reversed = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0, -1}, {0, 0, 1, 0}}};
    vela_frustum frustum = vela_frustum_from_matrix(&reversed, VELA_DEPTH_ZERO_TO_ONE);
    const vela_box boxes[] = {{{0, 0, -1e30f}, {1, 1, -1e29f}}, {{0, 0, -0.9f}, {0, 0, 5}},
                              {{0, 0, -1.1f}, {0, 0, -1.1f}},   {{0, NAN, -3}, {1, 1, -2}},
                              {{0, 0, -INFINITY}, {1, 1, -2}},  {{1, 0, -3}, {0, 1, -2}}};
    const bool seen[] = {true, false, true, false, false, false};
    vela_box_block block = {0};
    for (uint32_t i = 0; i < VELA_COUNT_OF(boxes); i++)
        vela_box_blocks_set(&block, i, boxes[i]);
    for (vela_simd_level level = 0; level <= vela_simd_best(); level++)
        check_range(VELA_KERNEL_FOR(vela_cull, level), &frustum, &block, seen, 0,
                    VELA_COUNT_OF(boxes));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_kernel_agrees_with_projecting_the_corners),
        cmocka_unit_test(a_reversed_frustum_sees_any_distance_but_no_broken_box),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
