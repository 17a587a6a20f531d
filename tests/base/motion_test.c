#include <vela/motion.h>

#include "tests/support/transforms.h"

static void moving_stops_exactly_on_the_goal(void **state)
{
    (void)state;
    const vela_vec3 goal = {3.1f, -4, 12};
    vela_vec3 point = {0.1f, 0, 0}; /* 13 metres away. */
    float value = 7;
    for (int i = 1; i <= 6; i++) {
        point = vela_vec3_move_towards(point, goal, 2);
        value = vela_move_towards(value, -6, 2);
        assert_float_equal(vela_vec3_distance(point, goal), 13 - 2 * i, 1e-4f);
        assert_float_equal(value, 7 - 2 * i, 0);
    }
    point = vela_vec3_move_towards(point, goal, 2);
    assert_vec3_near(point, goal, 0);
    assert_vec3_near(vela_vec3_move_towards(goal, goal, 0), goal, 0);
    assert_true(vela_move_towards(value, -6, 2) == -6);
}

static void turning_takes_the_short_way(void **state)
{
    (void)state;
    for (int from = -700; from <= 700; from += 37)
        for (int gap = -175; gap <= 175; gap += 25) {
            float turned =
                vela_turn_towards(vela_radians(from), vela_radians(from + gap + 720), 0.5f);
            float expected = vela_radians(from) + fmaxf(-0.5f, fminf(0.5f, vela_radians(gap)));
            assert_true(fabsf(turned) <= VELA_PI);
            assert_float_equal(sinf(turned), sinf(expected), 1e-4f);
            assert_float_equal(cosf(turned), cosf(expected), 1e-4f);
        }
}

static void smoothing_is_the_same_at_any_frame_rate(void **state)
{
    (void)state;
    for (int rate = 1; rate < 300; rate += 23) {
        float value = 8;
        for (int frame = 0; frame < rate; frame++)
            value = vela_lerp(value, 0, vela_smoothing(0.5f, 1.0f / rate));
        assert_float_equal(value, 2, 1e-3f);
    }
    assert_true(vela_smoothing(0, 0) == 1);
    assert_true(vela_smoothing(1, 0) == 0);
    assert_true(vela_clamp(NAN, 2, 3) == 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(moving_stops_exactly_on_the_goal),
        cmocka_unit_test(turning_takes_the_short_way),
        cmocka_unit_test(smoothing_is_the_same_at_any_frame_rate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
