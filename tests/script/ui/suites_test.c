/* Runs the suites that are written in TypeScript. They act as the user through the module "driver",
 * which suites/driver.ts describes, and log what fails. */
#include "tests/script/ui/ui_game.h"

#include <vela/png.h>

static struct {
    test_game *game;
    test_memory memory;
    char log[sizeof((test_game *)0)->log];
    const vela_texture *picture;
    bool finished;
} run;

static bool inject(vela_script_call *call, vela_error *error)
{
    const char *what = call->arguments[0].text, *text = call->arguments[3].text;
    vela_vec2 pair = {(float)call->arguments[1].number, (float)call->arguments[2].number};
    uint32_t code = pair.x > 0 ? (uint32_t)pair.x : 0;
    vela_input *input = vela_app_input(run.game->app);
    if (strcmp(what, "key") == 0)
        vela_input_inject_key(input, code, pair.y > 0);
    else if (strcmp(what, "button") == 0)
        vela_input_inject_mouse_button(input, VELA_MOUSE_LEFT, pair.y > 0);
    else if (strcmp(what, "motion") == 0)
        vela_input_inject_motion(input, pair, (vela_vec2){0});
    else if (strcmp(what, "wheel") == 0)
        vela_input_inject_wheel(input, pair);
    else if (strcmp(what, "gamepad") == 0)
        vela_input_inject_gamepad_button(input, 1, code, pair.y > 0);
    else if (strcmp(what, "stick") == 0)
        vela_input_inject_stick(input, 1, strcmp(text, "right") == 0, pair);
    else if (strcmp(what, "text") == 0)
        return vela_input_inject_text(input, text);
    else if (strcmp(what, "composition") == 0)
        return vela_input_inject_composition(input, text, code);
    else if (strcmp(what, "clipboard") == 0)
        return vela_app_set_clipboard(run.game->app, text, error);
    else
        return vela_app_resize(run.game->app, code, (uint32_t)pair.y, error);
    return true;
}

static bool get_picture(vela_script_call *call, vela_error *error)
{
    (void)error;
    call->result.bytes.data = (void *)run.picture->pixels;
    call->result.bytes.size = (size_t)4 * run.picture->width * run.picture->height;
    return true;
}

static bool get_clipboard(vela_script_call *call, vela_error *error)
{
    return (call->result.text = vela_app_clipboard(run.game->app, error));
}

static bool take_log(vela_script_call *call, vela_error *error)
{
    (void)error;
    pthread_mutex_lock(&run.game->lock);
    call->result.text = memcpy(run.log, run.game->log, sizeof run.log);
    run.game->log[0] = 0;
    pthread_mutex_unlock(&run.game->lock);
    return true;
}

static bool finish(vela_script_call *call, vela_error *error)
{
    (void)call, (void)error;
    run.finished = true;
    return true;
}

static int set_up(void **state)
{
    static const vela_script_function functions[] = {{"inject(text, number, number, text)", inject},
                                                     {"picture(): bytes", get_picture},
                                                     {"clipboard(): text", get_clipboard},
                                                     {"log(): text", take_log},
                                                     {"finish()", finish}};
    (void)state;
    run.game = ui_game_create(SOURCE_FOLDER "/tests/script/ui/suites", NULL, &run.memory);
    const uint8_t halves[] = {255, 0, 0, 255, 0, 0, 255, 255};
    vela_texture flag = {.width = 2, .height = 1, .pixels = halves};
    char path[128];
    snprintf(path, sizeof path, "%s/flag.png", run.game->folder);
    assert_true(vela_texture_write_png(&flag, path, NULL));
    snprintf(path, sizeof path, "%s/chinese.ttc", run.game->folder);
    ui_game_copy(CHINESE_FONT, path);
    game_write(run.game, "note.txt", "note");

    assert_true(vela_app_resize(run.game->app, 240, 160, NULL));
    vela_script_module driver = {"driver", functions, VELA_COUNT_OF(functions)};
    assert_true(vela_scripts_add_module(run.game->scripts, &driver, NULL));
    vela_camera black = {.clear = VELA_CLEAR_COLOR, .no_post = true};
    vela_node_create(run.game->scene, &(vela_node_desc){.camera = &black}, NULL);
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    game_destroy(run.game);
    assert_int_equal(run.memory.live_blocks, 0);
    return 0;
}

static void step(void)
{
    game_step(run.game, 1);
    run.picture = vela_app_read_pixels(run.game->app, NULL);
}

static void run_suite(const char *script)
{
    run.finished = false;
    run.game->log[0] = 0;
    step();
    vela_node node = game_attach(run.game, "suite", script);
    for (int frame = 0; frame < 500 && !run.finished; frame++)
        step();
    assert_true(vela_node_destroy(run.game->scene, node, NULL));
    assert_logged(run.game, "");
    assert_true(run.finished);
}

#define SUITE(name)                                                                                \
    static void name(void **state)                                                                 \
    {                                                                                              \
        (void)state;                                                                               \
        run_suite("/" #name ".tsx");                                                               \
    }

SUITE(drawing)
SUITE(updates)
SUITE(pressing)
SUITE(editing)
SUITE(mistakes)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(drawing), cmocka_unit_test(updates),  cmocka_unit_test(pressing),
        cmocka_unit_test(editing), cmocka_unit_test(mistakes),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
