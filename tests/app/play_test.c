#include "tests/support/test.h"

#include <math.h>
#include <unistd.h>
#include <vela/vela.h>

#include "base/containers/hash.h"

typedef struct game {
    vela_node hero;
    uint32_t steps, frames, step_presses, frame_presses, key_presses, letters, system_presses;
    float motion, look, worst_lag;
    uint64_t history; /* A hash of all that the updates saw. */
    bool pauses;
    const vela_input *fixed_input;
} game;

static void remember(game *state, const void *bytes, size_t size)
{
    state->history = state->history * 31 + vela_hash_bytes(bytes, size);
}

static void fixed_update(const vela_frame *frame, void *user)
{
    game *state = user;
    assert_int_equal(frame->index, state->steps);
    assert_true(frame->dt == 1.0f / 60);
    assert_true(vela_node_world_position(frame->scene, state->hero).x == (float)state->steps++);
    vela_node_translate(frame->scene, state->hero, (vela_vec3){1, 0, 0});
    state->step_presses += vela_action_pressed(frame->input, "jump");
    state->key_presses += vela_key_pressed(frame->input, VELA_KEY_SPACE);
    state->motion += vela_mouse_motion(frame->input).x;
    state->look += vela_action_axis(frame->input, "look") * frame->dt;
    uint32_t count;
    const vela_input_event *events = vela_input_events(frame->input, &count);
    for (uint32_t i = 0; i < count; i++)
        state->letters += (uint32_t)strlen(events[i].text);
    if (state->pauses)
        vela_app_set_time_scale(frame->app, 0, frame->error);
}

static void update(const vela_frame *frame, void *user)
{
    game *state = user;
    state->frames++;
    state->frame_presses += vela_action_pressed(frame->input, "jump");
    float shown = vela_node_world_position(frame->scene, state->hero).x;
    state->worst_lag =
        fmaxf(state->worst_lag, fabsf(shown - fmaxf((float)frame->time * 60 - 1, 0)));

    const vela_input *input = frame->input;
    vela_vec2 seen[] = {{frame->dt, shown},
                        {(float)frame->width, vela_gamepad_trigger(input, 2, VELA_SIDE_RIGHT)},
                        vela_action_vector(input, "look"),
                        vela_mouse_position(input),
                        vela_mouse_drag(input, VELA_MOUSE_LEFT),
                        vela_mouse_wheel(input)};
    remember(state, seen, sizeof seen);
    uint32_t count;
    const vela_input_event *events = vela_input_events(input, &count);
    for (const vela_input_event *event = events; event < events + count; event++) {
        uint32_t facts[] = {event->kind, event->code,   event->gamepad,         event->modifiers,
                            event->down, event->repeat, (uint32_t)event->letter};
        remember(state, facts, sizeof facts);
        remember(state, event->text, strlen(event->text));
    }
}

static vela_app *create(vela_app_desc desc, game *state)
{
    vela_error error = {0};
    desc.width = desc.height = 16;
    desc.headless = desc.draw_last_only = true;
    desc.fixed_update = fixed_update;
    vela_app *app = vela_app_create_bare(&desc, &error);
    assert_string_equal(error.message, "");
    vela_app_view(app)->no_sky = true;
    *state = (game){.hero = vela_node_create(vela_app_scene(app), NULL, NULL),
                    .fixed_input = vela_app_fixed_input(app)};
    assert_true(vela_action_add(vela_app_input(app), "jump", "Space", NULL));
    assert_true(vela_action_add(vela_app_input(app), "look", "Mouse, Right Stick", NULL));
    return app;
}

static void play(vela_app *app, game *state, uint32_t frames)
{
    vela_error error = {0};
    while (frames--)
        vela_app_step(app, update, state, &error);
    assert_string_equal(error.message, "");
}

static void tap(vela_app *app)
{
    vela_input_inject_key(vela_app_input(app), VELA_KEY_SPACE, true);
    vela_input_inject_key(vela_app_input(app), VELA_KEY_SPACE, false);
}

static void count_presses(const vela_run *run, float dt, void *user)
{
    (void)run, (void)dt;
    game *state = user;
    state->system_presses += vela_action_pressed(state->fixed_input, "jump");
}

static void at_any_frame_rate_motion_is_even_and_each_press_arrives_once(void **unused)
{
    (void)unused;
    const uint32_t rates[] = {7, 20, 60, 144, 500};
    for (size_t i = 0; i < VELA_COUNT_OF(rates); i++) {
        game state;
        vela_app *app = create((vela_app_desc){.frame_dt = 1.0f / (float)rates[i]}, &state);
        vela_scene *scene = vela_app_scene(app);
        vela_component tag =
            vela_component_register(vela_scene_graph(scene), &(vela_component_desc){"tag"}, NULL);
        vela_component_set(vela_scene_graph(scene), state.hero, tag, NULL, NULL);
        vela_system_desc counter = {.terms = {{tag}}, .run = count_presses, &state, .fixed = true};
        assert_non_null(vela_system_add(scene, &counter, NULL));
        for (int second = 0; second < 4; second++) {
            tap(app);
            vela_input_inject_text(vela_app_input(app), "abc");
            vela_input_inject_motion(vela_app_input(app), (vela_vec2){0}, (vela_vec2){250, 0});
            play(app, &state, rates[i]);
        }
        assert_int_equal(state.steps, 240);
        assert_int_equal(state.step_presses, 4);
        assert_int_equal(state.system_presses, 4);
        assert_int_equal(state.key_presses, 4);
        assert_int_equal(state.frame_presses, 4);
        assert_int_equal(state.letters, 12);
        assert_float_equal(state.motion, 1000, 0);
        assert_float_equal(state.look, 1, 1e-5);
        assert_true(state.worst_lag < 1e-3f);
        vela_app_destroy(app);
    }
}

static void a_pause_stops_the_steps_and_keeps_its_presses_from_them(void **unused)
{
    (void)unused;
    game state;
    vela_app *app = create((vela_app_desc){.frame_dt = 0.1f}, &state);
    state.pauses = true;
    play(app, &state, 2);
    tap(app);
    play(app, &state, 1);
    assert_int_equal(state.steps, 1);

    state.pauses = false;
    assert_true(vela_app_set_time_scale(app, 0.5f, NULL));
    play(app, &state, 10);
    assert_int_equal(state.steps, 31);
    assert_int_equal(state.step_presses, 0);
    assert_int_equal(state.frame_presses, 1);
    assert_false(vela_app_set_time_scale(app, -1, NULL));
    assert_false(vela_app_set_time_scale(app, NAN, NULL));
    assert_float_equal(vela_app_time_scale(app), 0.5f, 0);
    vela_app_destroy(app);
}

static void a_stall_owes_few_steps(void **unused)
{
    (void)unused;
    game state;
    vela_app *app = create((vela_app_desc){0}, &state);
    play(app, &state, 1);
    usleep(200000);
    play(app, &state, 1);
    assert_int_equal(state.steps, 6);
    vela_app_destroy(app);
}

static void draw_and_misname(const vela_frame *frame, void *user)
{
    vela_canvas *canvas = vela_renderer_canvas(vela_app_renderer(frame->app), frame->error);
    vela_draw_box(canvas, &(vela_canvas_box){{0, 0, 8, 8}, {1, 1, 1, 1}});
    if (((game *)user)->frames)
        vela_action_held(frame->input, "jmup");
}

static void steady_frames_allocate_nothing_and_a_wrong_name_fails_one(void **unused)
{
    (void)unused;
    game state;
    test_memory memory = {0};
    vela_app *app =
        create((vela_app_desc){.frame_dt = 0.01f, .allocator = test_allocator(&memory)}, &state);
    long settled = 0;
    for (int frame = 0; frame < 500; frame++) {
        assert_true(vela_app_step(app, draw_and_misname, &state, NULL));
        settled = frame < 10 ? memory.allocations : settled;
    }
    assert_int_equal(memory.allocations, settled);

    vela_error error = {0};
    state.frames = 1;
    assert_false(vela_app_step(app, draw_and_misname, &state, &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "'jmup'");
    play(app, &state, 1);
    vela_app_destroy(app);
    assert_int_equal(memory.live_blocks, 0);
}

static void inject_anything(vela_app *app, uint64_t *seed)
{
    vela_input *input = vela_app_input(app);
    vela_vec2 amount = {random_between(seed, -1, 1), random_between(seed, -1e-6f, 1e-6f)};
    bool down = random_below(seed, 2);
    uint32_t gamepad = random_below(seed, 3);
    switch (random_below(seed, 11)) {
    case 0:
        vela_input_inject_key(input, random_below(seed, VELA_KEY_COUNT), down);
        break;
    case 1:
        vela_input_inject_mouse_button(input, random_below(seed, VELA_MOUSE_BUTTON_COUNT), down);
        break;
    case 2:
        vela_input_inject_motion(input, (vela_vec2){amount.x * 999, down ? NAN : 1e30f}, amount);
        break;
    case 3:
        vela_input_inject_wheel(input, amount);
        break;
    case 4:
        vela_input_inject_text(input, down ? "\"é%41\" # \r\n\t" : "");
        break;
    case 5:
        vela_input_inject_composition(input, "にほ", gamepad);
        break;
    case 6:
        vela_input_inject_gamepad(input, gamepad, down);
        break;
    case 7:
        vela_input_inject_gamepad_button(input, gamepad, random_below(seed, 15), down);
        break;
    case 8:
        vela_input_inject_stick(input, gamepad, down, amount);
        break;
    case 9:
        vela_input_inject_trigger(input, gamepad, down, amount.x);
        break;
    default:
        vela_app_resize(app, 8 + random_below(seed, 8), 16, NULL);
    }
}

static void a_replay_repeats_a_run_by_the_clock_to_the_bit(void **unused)
{
    (void)unused;
    char file[] = "/tmp/vela-replay-XXXXXX";
    close(mkstemp(file));
    game first, second;
    uint64_t seed = 11;
    vela_app *app = create((vela_app_desc){.record = file}, &first);
    for (int frame = 0; frame < 1500; frame++) {
        for (uint32_t count = random_below(&seed, 6); count--;)
            inject_anything(app, &seed);
        play(app, &first, 1);
    }
    vela_app_destroy(app);

    app = create((vela_app_desc){.replay = file, .workers = 3}, &second);
    tap(app);
    vela_error error;
    assert_null(vela_app_read_pixels(app, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "--headless");
    assert_true(vela_app_run(app, update, &second, NULL));
    assert_int_equal(second.frames, 1500);
    assert_int_equal(second.steps, first.steps);
    assert_int_equal(second.history, first.history);
    assert_non_null(vela_app_read_pixels(app, NULL));
    vela_app_destroy(app);
    unlink(file);
}

static void saves_stay_in_the_folder_of_their_game(void **unused)
{
    (void)unused;
    char home[] = "/tmp/vela-saves-test-XXXXXX", expected[200];
    assert_non_null(mkdtemp(home));
    setenv("XDG_DATA_HOME", home, true);
    game state;
    vela_error error = {0};
    vela_app *app = create((vela_app_desc){.title = "../Mé game"}, &state);
    assert_false(vela_app_has_save(app, "slot"));
    assert_null(vela_app_read_save(app, "slot", NULL, &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "slot");
    assert_true(vela_app_write_save(app, "slot", "a long one", 10, NULL));
    assert_true(vela_app_write_save(app, "slot", "new", 3, NULL));
    size_t size;
    assert_memory_equal(vela_app_read_save(app, "slot", &size, NULL), "new", 3);
    assert_int_equal(size, 3);
    snprintf(expected, sizeof expected, "%s/_._Mé game/slot", home);
    assert_string_equal(vela_app_save_path(app, "slot", NULL), expected);
    assert_false(vela_app_write_save(app, "../slot", "", 0, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "no name for a save");

    char file[200], temporary[4200];
    snprintf(file, sizeof file, "%s/run.input", home);
    vela_app *recording = create((vela_app_desc){.title = "../Mé game", .record = file}, &state);
    assert_false(vela_app_has_save(recording, "slot"));
    assert_true(vela_app_write_save(recording, "slot", "test", 4, NULL));
    snprintf(temporary, sizeof temporary, "%s", vela_app_save_path(recording, "slot", NULL));
    assert_int_equal(access(temporary, F_OK), 0);
    vela_app_destroy(recording);
    assert_int_not_equal(access(temporary, F_OK), 0);

    assert_memory_equal(vela_app_read_save(app, "slot", NULL, NULL), "new", 3);
    assert_true(vela_app_remove_save(app, "slot", NULL) && vela_app_remove_save(app, "slot", NULL));
    vela_app_destroy(app);
    *strrchr(expected, '/') = 0;
    assert_int_equal(unlink(file) | rmdir(expected) | rmdir(home), 0);
}

static void arguments_change_a_description_or_are_refused(void **unused)
{
    (void)unused;
    vela_app_desc desc = {0};
    char *good[] = {"game", "--size", "64x32", "--headless", "--replay", "a b", "--frames", "9"};
    assert_true(vela_app_read_arguments(&desc, VELA_COUNT_OF(good), good, NULL));
    assert_true(desc.width == 64 && desc.height == 32 && desc.headless && desc.frame_limit == 9);
    assert_string_equal(desc.replay, "a b");
    char *bad[][2] = {{"--size", "64"},  {"--size", "1x1x"}, {"--frames", "-1"},
                      {"--frames", "0"}, {"--record", ""},   {"--hlep", ""}};
    for (size_t i = 0; i < VELA_COUNT_OF(bad); i++) {
        vela_error error = {0};
        char *arguments[] = {"game", "--fullscreen", bad[i][0], bad[i][1]};
        assert_false(vela_app_read_arguments(&desc, *bad[i][1] ? 4 : 3, arguments, &error));
        assert_error(error, VELA_ERROR_ARGUMENT, bad[i][0]);
        assert_false(desc.fullscreen);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_any_frame_rate_motion_is_even_and_each_press_arrives_once),
        cmocka_unit_test(a_pause_stops_the_steps_and_keeps_its_presses_from_them),
        cmocka_unit_test(a_stall_owes_few_steps),
        cmocka_unit_test(steady_frames_allocate_nothing_and_a_wrong_name_fails_one),
        cmocka_unit_test(a_replay_repeats_a_run_by_the_clock_to_the_bit),
        cmocka_unit_test(saves_stay_in_the_folder_of_their_game),
        cmocka_unit_test(arguments_change_a_description_or_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
