#include "tests/support/test.h"

#include "app/input.h"

static void a_tap_within_one_frame_is_not_lost(void **state)
{
    (void)state;
    vela_input input = {0};
    vela_input_inject_key(&input, VELA_KEY_SPACE, true);
    vela_input_inject_key(&input, VELA_KEY_SPACE, false);
    assert_false(vela_key_pressed(&input, VELA_KEY_SPACE));
    vela_input_advance(&input);
    assert_true(vela_key_pressed(&input, VELA_KEY_SPACE));
    assert_true(vela_key_released(&input, VELA_KEY_SPACE));
    assert_false(vela_key_held(&input, VELA_KEY_SPACE));
}

static void random_events_agree_with_a_model(void **state)
{
    (void)state;
    vela_input input = {0};
    uint64_t random = 1;
    bool held[2] = {0};
    for (int frame = 0; frame < 1000; frame++) {
        bool pressed[2] = {0}, released[2] = {0};
        for (uint32_t events = random_below(&random, 4); events > 0; events--) {
            uint32_t which = random_below(&random, 2);
            bool down = random_below(&random, 2);
            vela_input_inject_key(&input, VELA_KEY_A + which, down);
            vela_input_inject_button(&input, which, down);
            pressed[which] |= down && !held[which];
            released[which] |= !down && held[which];
            held[which] = down;
        }
        vela_input_advance(&input);
        for (int i = 0; i < 2; i++) {
            assert_int_equal(vela_key_held(&input, VELA_KEY_A + i), held[i]);
            assert_int_equal(vela_key_pressed(&input, VELA_KEY_A + i), pressed[i]);
            assert_int_equal(vela_key_released(&input, VELA_KEY_A + i), released[i]);
            assert_int_equal(vela_mouse_held(&input, i), held[i]);
            assert_int_equal(vela_mouse_pressed(&input, i), pressed[i]);
            assert_int_equal(vela_mouse_released(&input, i), released[i]);
        }
        assert_float_equal(vela_key_axis(&input, VELA_KEY_A, VELA_KEY_B), (held[1] - held[0]), 0);
    }
}

static void motion_adds_up_and_a_drag_is_the_part_with_the_button_down(void **state)
{
    (void)state;
    vela_input input = {0};
    vela_input_inject_motion(&input, (vela_vec2){100, 50}, (vela_vec2){100, 50});
    vela_input_inject_button(&input, VELA_MOUSE_LEFT, true);
    vela_input_inject_motion(&input, (vela_vec2){107, 48}, (vela_vec2){7, -2});
    vela_input_inject_button(&input, VELA_MOUSE_LEFT, false);
    vela_input_inject_wheel(&input, (vela_vec2){0, 1});
    vela_input_inject_wheel(&input, (vela_vec2){0, 0.5f});
    vela_input_advance(&input);
    assert_float_equal(vela_mouse_motion(&input).x, 107, 0);
    assert_float_equal(vela_mouse_drag(&input, VELA_MOUSE_LEFT).y, -2, 0);
    assert_float_equal(vela_mouse_drag(&input, VELA_MOUSE_RIGHT).y, 0, 0);
    assert_float_equal(vela_mouse_wheel(&input).y, 1.5f, 0);

    vela_input_advance(&input);
    assert_float_equal(vela_mouse_position(&input).x, 107, 0);
    assert_float_equal(vela_mouse_motion(&input).x, 0, 0);
    assert_float_equal(vela_mouse_drag(&input, VELA_MOUSE_LEFT).y, 0, 0);
    assert_float_equal(vela_mouse_wheel(&input).y, 0, 0);
}

static void unknown_keys_and_buttons_are_never_down(void **state)
{
    (void)state;
    vela_input input = {0};
    vela_input_inject_key(&input, VELA_KEY_COUNT, true);
    vela_input_inject_button(&input, (vela_mouse_button)-1, true);
    vela_input_advance(&input);
    assert_false(vela_key_held(&input, VELA_KEY_COUNT));
    assert_false(vela_mouse_held(&input, (vela_mouse_button)-1));
    assert_false(vela_mouse_held(&input, VELA_MOUSE_LEFT));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tap_within_one_frame_is_not_lost),
        cmocka_unit_test(random_events_agree_with_a_model),
        cmocka_unit_test(motion_adds_up_and_a_drag_is_the_part_with_the_button_down),
        cmocka_unit_test(unknown_keys_and_buttons_are_never_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
