#include "tests/support/transforms.h"

static const float CLOSE = 1e-5f;

static void rotations_are_right_handed(void **state)
{
    (void)state;
    vela_quat about_y = vela_quat_axis_angle((vela_vec3){0, 5, 0}, vela_radians(90));
    vela_quat about_z = vela_quat_axis_angle((vela_vec3){0, 0, 1}, vela_radians(90));
    assert_vec3_near(vela_quat_rotate(about_y, (vela_vec3){1, 0, 0}), (vela_vec3){0, 0, -1}, CLOSE);
    assert_vec3_near(vela_quat_rotate(vela_quat_multiply(about_y, about_z), (vela_vec3){0, 1, 0}),
                     (vela_vec3){0, 0, 1}, CLOSE);
}

static void slerp_takes_the_short_way_even_between_nearly_opposite_signs(void **state)
{
    (void)state;
    const float angles[] = {1, 0.001f};
    for (size_t i = 0; i < VELA_COUNT_OF(angles); i++) {
        vela_quat to = vela_quat_axis_angle((vela_vec3){0, 0, 1}, angles[i]);
        vela_quat half =
            vela_quat_slerp(vela_quat_identity(), (vela_quat){0, 0, -to.z, -to.w}, 0.5f);
        assert_vec3_near(vela_quat_rotate(half, (vela_vec3){1, 0, 0}),
                         (vela_vec3){cosf(angles[i] / 2), sinf(angles[i] / 2), 0}, 1e-3f);
    }
}

static void looking_points_minus_z_and_keeps_the_horizon_level(void **state)
{
    (void)state;
    uint64_t random = 1;
    for (int i = 0; i < 100; i++) {
        vela_vec3 direction = i < 2 ? (vela_vec3){0, i ? 3 : -3, 0} : random_vec3(&random, -1, 1);
        vela_quat look = vela_quat_look(direction, (vela_vec3){0, 1, 0});
        assert_vec3_near(vela_quat_rotate(look, (vela_vec3){0, 0, -1}),
                         vela_vec3_normalize(direction), CLOSE);
        assert_float_equal(vela_quat_rotate(look, (vela_vec3){1, 0, 0}).y, 0, CLOSE);
        assert_true(vela_quat_rotate(look, (vela_vec3){0, 1, 0}).y > -CLOSE);
    }
}

static void a_matrix_scales_then_rotates_then_moves(void **state)
{
    (void)state;
    uint64_t random = 2;
    for (int i = 0; i < 100; i++) {
        vela_transform t = random_transform(&random);
        vela_vec3 p = random_vec3(&random, -1, 1);
        vela_vec3 scaled = {p.x * t.scale.x, p.y * t.scale.y, p.z * t.scale.z};
        vela_affine matrix = vela_affine_from_transform(&t), inverse;
        assert_vec3_near(vela_affine_point(&matrix, p),
                         vela_vec3_add(vela_quat_rotate(t.rotation, scaled), t.position), CLOSE);
        assert_true(vela_affine_invert(&matrix, &inverse));
        assert_affine_near(vela_affine_multiply(&inverse, &matrix), vela_affine_identity(), CLOSE);
        vela_mat4 wide = vela_mat4_from_affine(&matrix), square = vela_mat4_multiply(&wide, &wide);
        assert_affine_near(vela_affine_from_mat4(&square), vela_affine_multiply(&matrix, &matrix),
                           CLOSE);
    }
}

static void decomposing_survives_mirrors_and_flattened_axes(void **state)
{
    (void)state;
    uint64_t random = 3;
    for (int i = 0; i < 400; i++) {
        vela_transform t = random_transform(&random), found;
        t.scale = (vela_vec3){i & 1 ? t.scale.x : 0, i & 2 ? t.scale.y : 0, i & 4 ? t.scale.z : 0};
        vela_affine matrix = vela_affine_from_transform(&t);
        assert_true(vela_affine_to_transform(&matrix, &found));
        assert_affine_near(vela_affine_from_transform(&found), matrix, CLOSE);
        vela_transform turn = random_transform(&random);
        vela_affine turned = vela_affine_from_transform(&turn);
        matrix = vela_affine_multiply(&matrix, &turned);
        assert_int_equal(vela_affine_invert(&matrix, &matrix), i % 8 == 7);
    }
    vela_affine sheared = {{{1, 0.5f, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
    assert_false(vela_affine_to_transform(&sheared, &(vela_transform){0}));
}

static void a_transformed_box_is_that_of_its_corners(void **state)
{
    (void)state;
    uint64_t random = 4;
    vela_transform t = random_transform(&random);
    vela_affine matrix = vela_affine_from_transform(&t);
    vela_box corners = vela_box_empty();
    assert_true(vela_box_is_empty(vela_box_transform(corners, &matrix)));
    for (int i = 0; i < 8; i++)
        corners = vela_box_add_point(
            corners,
            vela_affine_point(&matrix, (vela_vec3){i & 1 ? 1 : -2, i & 2 ? 3 : 0, i & 4 ? 5 : 4}));
    vela_box box = vela_box_transform((vela_box){{-2, 0, 4}, {1, 3, 5}}, &matrix);
    assert_vec3_near(box.min, corners.min, CLOSE);
    assert_vec3_near(box.max, corners.max, CLOSE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rotations_are_right_handed),
        cmocka_unit_test(slerp_takes_the_short_way_even_between_nearly_opposite_signs),
        cmocka_unit_test(looking_points_minus_z_and_keeps_the_horizon_level),
        cmocka_unit_test(a_matrix_scales_then_rotates_then_moves),
        cmocka_unit_test(decomposing_survives_mirrors_and_flattened_axes),
        cmocka_unit_test(a_transformed_box_is_that_of_its_corners),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
