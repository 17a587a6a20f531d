#include "tests/support/test.h"

#include <math.h>
#include <unistd.h>

#include "app/actions/actions.h"
#include "app/replay/recording.h"

typedef struct player {
    vela_input input;
    vela_actions actions;
    char file[32];
} player;

static int set_up(void **state)
{
    player *made = *state = calloc(1, sizeof *made);
    assert_non_null(made);
    made->input.actions = &made->actions;
    made->input.seconds = 0.01f;
    snprintf(made->file, sizeof made->file, "/tmp/vela-bindings-XXXXXX");
    close(mkstemp(made->file));
    assert_true(vela_action_add(&made->input, "jump", "Space, mouseleft, Gamepad South", NULL));
    assert_true(vela_action_add(&made->input, "move", "W/A/S/D, Left Stick", NULL));
    return 0;
}

static int tear_down(void **state)
{
    unlink(((player *)*state)->file);
    free(*state);
    return 0;
}

static void advance(vela_input *input)
{
    vela_input_advance(input);
    vela_actions_update(input);
}

static void key(vela_input *input, vela_key which, bool down)
{
    vela_input_inject_key(input, which, down);
    advance(input);
}

static void tilt(vela_input *input, vela_gamepad_side side, float x, float y)
{
    vela_input_inject_stick(input, 1, side, (vela_vec2){x, y});
    advance(input);
}

static void assert_vector(const vela_input *input, const char *name, float x, float y)
{
    assert_float_equal(vela_action_vector(input, name).x, x, 1e-5);
    assert_float_equal(vela_action_vector(input, name).y, y, 1e-5);
}

/* Each frame changes or taps one control, and the model follows them event by event. */
static void several_controls_act_as_one_button(void **state)
{
    vela_input *input = *state;
    uint64_t seed = 5;
    uint32_t down = 0;
    for (int frame = 0; frame < 5000; frame++) {
        uint32_t control = random_below(&seed, 4);
        bool pressed = false, released = false;
        for (uint32_t events = random_below(&seed, 4); events--;) {
            uint32_t before = down;
            down ^= 1u << control;
            pressed |= down && !before;
            released |= before && !down;
            if (control == 0)
                vela_input_inject_key(input, VELA_KEY_SPACE, down & 1);
            else if (control == 1)
                vela_input_inject_mouse_button(input, VELA_MOUSE_LEFT, down & 2);
            else
                vela_input_inject_gamepad_button(input, control, VELA_GAMEPAD_SOUTH,
                                                 down >> control & 1);
        }
        advance(input);
        assert_int_equal(vela_action_held(input, "jump"), down != 0);
        assert_int_equal(vela_action_pressed(input, "jump"), pressed);
        assert_int_equal(vela_action_released(input, "jump"), released);
    }
}

static void vectors_and_axes_come_from_any_device(void **state)
{
    vela_input *input = *state;
    key(input, VELA_KEY_W, true);
    assert_vector(input, "move", 0, -1);
    key(input, VELA_KEY_D, true);
    tilt(input, VELA_SIDE_LEFT, -0.6f, 0);
    assert_vector(input, "move", sqrtf(0.5f), -sqrtf(0.5f));
    key(input, VELA_KEY_W, false);
    key(input, VELA_KEY_A, true);
    assert_vector(input, "move", -0.5f, 0);
    assert_true(vela_action_set_gamepad(input, "move", 0, NULL));
    advance(input);
    assert_vector(input, "move", 0, 0);

    assert_true(vela_action_add(input, "zoom", "Wheel Down/Wheel Up, Q/Right Trigger", NULL));
    vela_input_inject_wheel(input, (vela_vec2){0, -2});
    advance(input);
    assert_vector(input, "zoom", -20, 0);
    assert_true(vela_action_pressed(input, "zoom") && !vela_action_held(input, "zoom"));
    const float pulls[] = {0.45f, 0.5f, 0.45f, 0.39f};
    for (int i = 0; i < 4; i++) {
        vela_input_inject_trigger(input, 0, VELA_SIDE_RIGHT, pulls[i]);
        advance(input);
        assert_vector(input, "zoom", pulls[i], 0);
        assert_int_equal(vela_action_held(input, "zoom"), i == 1 || i == 2);
    }
}

static void listening_takes_the_next_control_and_does_not_act_on_it(void **state)
{
    vela_input *input = *state;
    key(input, VELA_KEY_ENTER, true);
    tilt(input, VELA_SIDE_RIGHT, 1, 0);
    assert_true(vela_action_listen(input, "move", 0, NULL));
    vela_input_inject_motion(input, (vela_vec2){0}, (vela_vec2){500, 0});
    advance(input);
    assert_true(vela_actions_are_listening(input));
    key(input, VELA_KEY_SPACE, true);
    assert_false(vela_actions_are_listening(input));
    assert_string_equal(vela_action_bindings(input, "move").text, "Space/A/S/D, Left Stick");
    assert_string_equal(vela_action_conflict(input, "move", 0), "jump");
    assert_null(vela_action_conflict(input, "move", 1));
    for (int frame = 0; frame < 2; frame++, advance(input))
        assert_false(vela_action_held(input, "jump") || vela_action_pressed(input, "move"));
    key(input, VELA_KEY_SPACE, false);
    key(input, VELA_KEY_SPACE, true);
    assert_vector(input, "move", 0, -1);

    assert_true(vela_action_listen(input, "move", 4, NULL));
    key(input, VELA_KEY_X, true);
    tilt(input, VELA_SIDE_RIGHT, 0, 0);
    tilt(input, VELA_SIDE_RIGHT, 0, 1);
    assert_string_equal(vela_action_prompt(input, "move").text, "Right Stick");
    assert_true(vela_action_listen(input, "jump", 3, NULL));
    tilt(input, VELA_SIDE_LEFT, -1, 0);
    assert_string_equal(vela_action_label(input, "jump", 3).text, "Left Stick Left");
    assert_true(vela_action_listen(input, "jump", 4, NULL));
    key(input, VELA_KEY_ESCAPE, true);
    assert_false(vela_actions_are_listening(input));
    assert_int_equal(vela_action_slot_count(input, "jump"), 4);
    assert_false(vela_action_listen(input, "jump", 5, NULL));
}

static void every_control_has_a_name_of_its_own(void **state)
{
    (void)state;
    for (uint32_t control = 1; control < VELA_CONTROL_COUNT; control++) {
        vela_control_name name = vela_name_control(control);
        assert_int_equal(vela_find_control(name.text, strlen(name.text)), control);
    }
    assert_string_equal(vela_name_control(VELA_KEY_UP).text, "Up");
    assert_string_equal(vela_name_control(VELA_KEY_PAD_PERIOD).text, "Pad Period");
    assert_string_equal(vela_name_control(VELA_CONTROL_TRIGGERS - 1).text, "Gamepad Right");
}

static void bad_bindings_change_nothing(void **state)
{
    vela_input *input = *state;
    const char *cases[][2] = {{"Spcae", "'Spcae'"},
                              {"A/B/C", "up/left/down/right"},
                              {"A/", "''"},
                              {"A,,B", "''"},
                              {"Mouse/A", "stand alone"}};
    vela_error error;
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        assert_false(vela_action_bind(input, "move", cases[i][0], &error));
        assert_error(error, VELA_ERROR_FORMAT, cases[i][1]);
    }
    assert_false(vela_action_add(input, "move", "A,B,C,D,E,F,G,H,I,J,K,L,M,N,O,P,Q", &error));
    assert_error(error, VELA_ERROR_LIMIT, "16");
    assert_false(vela_action_add(input, "a \"b", "A", NULL));
    assert_string_equal(vela_action_bindings(input, "move").text, "W/A/S/D, Left Stick");
    for (int i = 2; i <= VELA_MAX_ACTIONS; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        assert_int_equal(vela_action_add(input, name, "", NULL), i < VELA_MAX_ACTIONS);
    }
}

static void put(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    fclose(file);
}

static void a_file_holds_what_the_player_changed(void **state)
{
    vela_input *input = *state;
    const char *file = ((player *)*state)->file;
    assert_true(vela_actions_save(input, file, NULL) && vela_actions_load(input, file, NULL));
    assert_true(vela_action_bind(input, "jump", "Key 100, Comma/Slash", NULL));
    assert_true(vela_actions_save(input, file, NULL));
    assert_true(vela_action_bind(input, "jump", NULL, NULL));
    assert_true(vela_action_add(input, "move", "I/J/K/L", NULL));
    assert_true(vela_actions_load(input, file, NULL));
    assert_string_equal(vela_action_bindings(input, "jump").text, "Key 100, Comma/Slash");
    assert_string_equal(vela_action_bindings(input, "move").text, "I/J/K/L");

    vela_error error;
    put(file, "version: 1\nactions:\n  jump: X\n  move: nothing\n");
    assert_false(vela_actions_load(input, file, &error));
    assert_error(error, VELA_ERROR_FORMAT, "line 4");
    assert_int_equal(vela_action_slot_count(input, "jump"), 3);
    put(file, "\xef\xbb\xbfversion: 1\r\nactions:\r\n  gone: [1]\r\n  jump:\r\n");
    assert_true(vela_actions_load(input, file, NULL));
    assert_int_equal(vela_action_slot_count(input, "jump"), 0);
    unlink(file);
    assert_true(vela_actions_load(input, file, NULL));
    assert_string_equal(vela_action_prompt(input, "jump").text, "Space");
}

static void recordings_are_read_as_people_write_them(void **state)
{
    vela_input *input = *state;
    const char *text = "\xef\xbb\xbf# Hop.\r\nvela-input 1\r\n\r\n\tpress space # now\r\n"
                       "frames 2 0.5\r\npress GamepadStart 3";
    vela_replay replay = {0};
    assert_true(vela_replay_parse(&replay, text, strlen(text), NULL));
    for (int frame = 0; frame < 3; frame++) {
        assert_float_equal(vela_replay_next_frame(&replay, input).seconds, 0.5f, 0);
        advance(input);
        assert_int_equal(vela_action_pressed(input, "jump"), frame == 0);
        assert_int_equal(vela_gamepad_held(input, 3, VELA_GAMEPAD_START), frame == 2);
    }
    assert_false(vela_replay_is_playing(&replay));
    vela_replay_close(&replay);

    const char *bad[] = {"frames 0",   "frames 1 nan", "frames 1.5",      "press Mouse",
                         "press A AB", "plug 8",       "stick 0 up 0 0",  "size 1 99999",
                         "text \"a",   "text \"%ff\"", "mouse 1 2 3 4 5", "jump"};
    for (size_t i = 0; i < VELA_COUNT_OF(bad); i++) {
        char file[80];
        vela_error error = {0};
        replay = (vela_replay){0};
        int size = snprintf(file, sizeof file, "vela-input 1\n%s\nframes 1\n", bad[i]);
        assert_false(vela_replay_parse(&replay, file, (size_t)size, &error));
        assert_error(error, VELA_ERROR_FORMAT, "line 2: expected");
        vela_replay_close(&replay);
    }
}

#define player_test(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        player_test(several_controls_act_as_one_button),
        player_test(vectors_and_axes_come_from_any_device),
        player_test(listening_takes_the_next_control_and_does_not_act_on_it),
        player_test(every_control_has_a_name_of_its_own),
        player_test(bad_bindings_change_nothing),
        player_test(a_file_holds_what_the_player_changed),
        player_test(recordings_are_read_as_people_write_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
