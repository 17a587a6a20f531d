#include "tests/support/test.h"

#include <SDL.h>
#include <math.h>
#include <vela/action.h>

#include "app/input/gamepads.h"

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
            vela_input_inject_mouse_button(&input, which, down);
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
    vela_input_inject_mouse_button(&input, VELA_MOUSE_LEFT, true);
    vela_input_inject_motion(&input, (vela_vec2){107, 48}, (vela_vec2){7, -2});
    vela_input_inject_mouse_button(&input, VELA_MOUSE_LEFT, false);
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
    vela_input_inject_mouse_button(&input, (vela_mouse_button)-1, true);
    vela_input_advance(&input);
    assert_false(vela_key_held(&input, VELA_KEY_COUNT));
    assert_false(vela_mouse_held(&input, (vela_mouse_button)-1));
    assert_false(vela_mouse_held(&input, VELA_MOUSE_LEFT));
}

static void events_keep_their_order_modifiers_and_text(void **state)
{
    (void)state;
    vela_input input = {0};
    vela_input_inject_key(&input, VELA_KEY_RIGHT_SHIFT, true);
    vela_input_inject_key(&input, VELA_KEY_Z, true);
    vela_input_inject_key(&input, VELA_KEY_Z, true);
    vela_input_inject_key(&input, VELA_KEY_RIGHT_SHIFT, false);
    vela_input_inject_composition(&input, "ni", 2);
    vela_input_inject_text(&input, "你");
    vela_input_inject_motion(&input, (vela_vec2){3, 4}, (vela_vec2){0});
    vela_input_inject_mouse_button(&input, VELA_MOUSE_RIGHT, true);
    vela_input_advance(&input);
    vela_input_inject_text(&input, "for the next frame");

    uint32_t count;
    const vela_input_event *events = vela_input_events(&input, &count);
    assert_int_equal(count, 7);
    assert_true(events[1].letter == 'z' && !events[1].repeat && events[2].repeat);
    assert_int_equal(events[2].modifiers, VELA_MODIFIER_SHIFT);
    assert_true(events[4].kind == VELA_INPUT_COMPOSITION && events[4].code == 2);
    assert_string_equal(events[4].text, "ni");
    assert_string_equal(events[5].text, "你");
    assert_true(events[6].position.y == 4 && !events[6].modifiers && !events[6].text[0]);
    vela_input_advance(&input);
    vela_input_events(&input, &count);
    assert_int_equal(count, 1);
}

static void a_full_frame_refuses_text_and_loses_no_key(void **state)
{
    (void)state;
    vela_input input = {0};
    char text[VELA_MAX_INPUT_TEXT + 1] = {0};
    memset(text, 'x', VELA_MAX_INPUT_TEXT);
    assert_false(vela_input_inject_text(&input, text));
    assert_true(vela_input_inject_text(&input, text + 1));
    assert_false(vela_input_inject_text(&input, ""));
    for (int i = 0; i < VELA_MAX_INPUT_EVENTS; i++)
        vela_input_inject_key(&input, VELA_KEY_A, true);
    vela_input_inject_key(&input, VELA_KEY_B, true);
    vela_input_advance(&input);
    assert_true(vela_key_pressed(&input, VELA_KEY_B));
    assert_true(vela_input_inject_text(&input, "room again"));
}

static void sticks_have_a_round_dead_zone_and_reach(void **state)
{
    (void)state;
    vela_input input = {0};
    const float tilts[] = {0.19f, 0.6f, 1.4f, NAN}, lengths[] = {0, 0.5f, 1, 0};
    for (int i = 0; i < 4; i++) {
        vela_vec2 tilt = {0.6f * tilts[i], -0.8f * tilts[i]};
        vela_input_inject_stick(&input, 3, VELA_SIDE_RIGHT, tilt);
        vela_input_advance(&input);
        vela_vec2 stick = vela_gamepad_stick(&input, 3, VELA_SIDE_RIGHT);
        assert_true(hypotf(stick.x - 0.6f * lengths[i], stick.y + 0.8f * lengths[i]) < 1e-6f);
    }
    vela_input_inject_gamepad_button(&input, VELA_MAX_GAMEPADS, VELA_GAMEPAD_SOUTH, true);
    vela_input_advance(&input);
    assert_false(vela_gamepad_held(&input, VELA_MAX_GAMEPADS, VELA_GAMEPAD_SOUTH));
}

static SDL_Joystick *plug_in(vela_gamepads *gamepads)
{
    int index = SDL_JoystickAttachVirtual(SDL_JOYSTICK_TYPE_GAMECONTROLLER, SDL_CONTROLLER_AXIS_MAX,
                                          VELA_GAMEPAD_BUTTON_COUNT, 0);
    assert_true(index >= 0);
    vela_gamepads_poll(gamepads);
    return SDL_JoystickOpen(index);
}

static void poll_gamepads(vela_gamepads *gamepads)
{
    SDL_PumpEvents();
    vela_gamepads_poll(gamepads);
    vela_input_advance(gamepads->input);
}

/* Returns the first free number, after any real ones. */
static uint32_t open_gamepads(vela_gamepads *gamepads, vela_input *input)
{
    vela_gamepads_open(gamepads, input, &(vela_logger){0});
    uint32_t first = 0;
    for (poll_gamepads(gamepads); vela_gamepad_connected(input, first);)
        first++;
    return first;
}

static void gamepads_keep_their_numbers_as_others_come_and_go(void **state)
{
    (void)state;
    vela_input input = {0};
    vela_gamepads gamepads = {0};
    uint32_t first = open_gamepads(&gamepads, &input);
    int first_index = SDL_NumJoysticks();
    SDL_Joystick *one = plug_in(&gamepads), *two = plug_in(&gamepads);
    SDL_JoystickSetVirtualButton(one, SDL_CONTROLLER_BUTTON_DPAD_LEFT, 1);
    SDL_JoystickSetVirtualButton(two, SDL_CONTROLLER_BUTTON_Y, 1);
    SDL_JoystickSetVirtualAxis(two, SDL_CONTROLLER_AXIS_RIGHTY, SDL_JOYSTICK_AXIS_MIN);
    SDL_JoystickSetVirtualAxis(two, SDL_CONTROLLER_AXIS_TRIGGERLEFT, SDL_JOYSTICK_AXIS_MAX);
    poll_gamepads(&gamepads);
    assert_true(vela_gamepad_pressed(&input, first, VELA_GAMEPAD_LEFT));
    assert_true(vela_gamepad_pressed(&input, first + 1, VELA_GAMEPAD_NORTH));
    assert_float_equal(vela_gamepad_stick(&input, first + 1, VELA_SIDE_RIGHT).y, -1, 1e-4);
    assert_float_equal(vela_gamepad_trigger(&input, first + 1, VELA_SIDE_LEFT), 1, 1e-4);

    SDL_JoystickDetachVirtual(first_index);
    poll_gamepads(&gamepads);
    assert_false(vela_gamepad_connected(&input, first));
    assert_true(vela_gamepad_released(&input, first, VELA_GAMEPAD_LEFT));
    assert_true(vela_gamepad_held(&input, first + 1, VELA_GAMEPAD_NORTH));

    plug_in(&gamepads);
    poll_gamepads(&gamepads);
    assert_true(vela_gamepad_connected(&input, first));
    assert_false(vela_gamepad_connected(&input, first + 2));
    vela_gamepads_close(&gamepads);
    SDL_Quit();
}

typedef struct motors {
    Uint16 low, high;
} motors;

static int run_motors(void *user, Uint16 low, Uint16 high)
{
    *(motors *)user = (motors){low, high};
    return 0;
}

static int plug_in_with_motors(motors *own)
{
    return SDL_JoystickAttachVirtualEx(&(SDL_VirtualJoystickDesc){
        SDL_VIRTUAL_JOYSTICK_DESC_VERSION, SDL_JOYSTICK_TYPE_GAMECONTROLLER,
        SDL_CONTROLLER_AXIS_MAX, VELA_GAMEPAD_BUTTON_COUNT, .userdata = own, .Rumble = run_motors});
}

#define assert_motors(own, slow, fast) assert_true((own).low == (slow) && (own).high == (fast))

static void rumble_reaches_the_chosen_motors_and_ends(void **state)
{
    (void)state;
    vela_input input = {0};
    vela_gamepads gamepads = {0};
    uint32_t first = open_gamepads(&gamepads, &input);
    motors one = {0}, two = {0};
    plug_in_with_motors(&one);
    plug_in_with_motors(&two);
    poll_gamepads(&gamepads);

    vela_gamepads_rumble(&gamepads, first + 1, 1, 0.25f, 60);
    assert_motors(one, 0, 0);
    assert_motors(two, UINT16_MAX, UINT16_MAX / 4);
    vela_gamepads_rumble(&gamepads, VELA_ANY_GAMEPAD, NAN, 7, INFINITY);
    assert_motors(one, 0, UINT16_MAX);
    assert_motors(two, 0, UINT16_MAX);
    vela_gamepads_rumble(&gamepads, first, 1, 1, 0);
    assert_motors(one, 0, 0);

    vela_gamepads_rumble(&gamepads, first, 1, 1, 0.002f);
    assert_motors(one, UINT16_MAX, UINT16_MAX);
    SDL_Delay(10);
    poll_gamepads(&gamepads);
    assert_motors(one, 0, 0);
    assert_motors(two, 0, UINT16_MAX);
    vela_gamepads_close(&gamepads);
    assert_motors(two, 0, 0);
    SDL_Quit();
}

static void every_button_and_axis_arrives_from_a_gamepad_that_was_there_first(void **state)
{
    (void)state;
    assert_int_equal(SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER), 0);
    SDL_Joystick *device = SDL_JoystickOpen(plug_in_with_motors(&(motors){0}));
    vela_input input = {0};
    vela_gamepads gamepads = {0};
    uint32_t last = open_gamepads(&gamepads, &input) - 1;
    for (int turn = 1; turn <= VELA_GAMEPAD_BUTTON_COUNT; turn++) {
        /* The guide button comes last, as SDL holds it down for a while. */
        int pressed = (SDL_CONTROLLER_BUTTON_GUIDE + turn) % VELA_GAMEPAD_BUTTON_COUNT;
        for (int i = 0; i < VELA_GAMEPAD_BUTTON_COUNT; i++)
            SDL_JoystickSetVirtualButton(device, i, i == pressed);
        poll_gamepads(&gamepads);
        for (int i = 0; i < VELA_GAMEPAD_BUTTON_COUNT; i++)
            assert_int_equal(vela_gamepad_held(&input, last, i), i == pressed);
    }
    for (int pushed = 0; pushed < SDL_CONTROLLER_AXIS_MAX; pushed++) {
        for (int i = 0; i < SDL_CONTROLLER_AXIS_MAX; i++) {
            Sint16 at_rest = i < SDL_CONTROLLER_AXIS_TRIGGERLEFT ? 0 : SDL_JOYSTICK_AXIS_MIN;
            SDL_JoystickSetVirtualAxis(device, i, i == pushed ? SDL_JOYSTICK_AXIS_MAX : at_rest);
        }
        poll_gamepads(&gamepads);
        vela_vec2 left = vela_gamepad_stick(&input, last, VELA_SIDE_LEFT),
                  right = vela_gamepad_stick(&input, last, VELA_SIDE_RIGHT);
        const float amounts[] = {left.x,
                                 left.y,
                                 right.x,
                                 right.y,
                                 vela_gamepad_trigger(&input, last, VELA_SIDE_LEFT),
                                 vela_gamepad_trigger(&input, last, VELA_SIDE_RIGHT)};
        for (int i = 0; i < SDL_CONTROLLER_AXIS_MAX; i++)
            assert_float_equal(amounts[i], i == pushed, 1e-4);
    }
    vela_gamepads_close(&gamepads);
    SDL_Quit();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tap_within_one_frame_is_not_lost),
        cmocka_unit_test(random_events_agree_with_a_model),
        cmocka_unit_test(motion_adds_up_and_a_drag_is_the_part_with_the_button_down),
        cmocka_unit_test(unknown_keys_and_buttons_are_never_down),
        cmocka_unit_test(events_keep_their_order_modifiers_and_text),
        cmocka_unit_test(a_full_frame_refuses_text_and_loses_no_key),
        cmocka_unit_test(sticks_have_a_round_dead_zone_and_reach),
        cmocka_unit_test(gamepads_keep_their_numbers_as_others_come_and_go),
        cmocka_unit_test(rumble_reaches_the_chosen_motors_and_ends),
        cmocka_unit_test(every_button_and_axis_arrives_from_a_gamepad_that_was_there_first),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
