#include "tests/script/game.h"

static void fixed_updates_follow_the_steps(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){.with_app = true});
    game_evaluate(game, "var seen = {steps: 0, time: 0, jumps: 0, keys: 0, frames: 0}");
    vela_node node = game_run(game, "runner",
                              "import {input} from 'vela';"
                              "const jump = input.action('jump', 'Space');"
                              "export default {update() { seen.frames++; },"
                              "fixedUpdate(self, dt) { seen.steps++; seen.time += dt;"
                              "  seen.jumps += jump.pressed; seen.keys += input.pressed('Space');"
                              "  self.node.position = {x: seen.steps, y: 0, z: 0}; }}");
    const char *all = "[seen.frames, seen.steps, seen.time.toFixed(3), seen.jumps, seen.keys] + ''";
    game_step(game, 1);
    vela_input_inject_key(vela_app_input(game->app), VELA_KEY_SPACE, true);
    game_step(game, 2);
    assert_evaluates(game, all, "3,12,0.200,1,1");

    /* A step and a half: the node is shown half way through the 13th. */
    game_evaluate(game, "vela.app.timeScale = 0.25");
    game_step(game, 1);
    assert_float_equal(vela_node_world_position(game->scene, node).x, 12.5f, 1e-3f);
    assert_evaluates(game, "vela.app.timeScale = 0; vela.app.timeScale", "0");
    game_step(game, 2);
    assert_evaluates(game, all, "6,13,0.217,1,1");
    assert_throws(game, "vela.app.timeScale = -1", "time scale");

    game_evaluate(game, "vela.app.timeScale = 1");
    assert_true(vela_node_destroy(game->scene, node, NULL));
    game_step(game, 2);
    assert_evaluates(game, all, "6,13,0.217,1,1");
    assert_logged(game, "");
    game_destroy(game);
}

static void an_endless_fixed_update_stops_only_its_script(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){.time_limit = 0.2});
    game_evaluate(game, "var steps = 0");
    game_run(game, "endless", "export default {fixedUpdate() { for (;;); }}");
    game_run(game, "counter", "export default {fixedUpdate() { steps++; }}");
    game_step(game, 4);
    assert_holds(game->log, "endless loop");
    assert_evaluates(game, "steps", "3");
    game_destroy(game);
}

static void the_window_changes_on_the_apps_thread(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){.with_app = true});
    assert_evaluates(
        game, "vela.input.captureMouse(true); vela.app.fullscreen = true; vela.app.fullscreen",
        "true");
    assert_false(vela_app_is_fullscreen(game->app) || vela_app_is_mouse_captured(game->app));
    game_step(game, 1);
    assert_true(vela_app_is_fullscreen(game->app) && vela_app_is_mouse_captured(game->app));
    game_destroy(game);
}

static void values_and_bindings_are_saved(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){.with_app = true});
    assert_evaluates(game, "var {saves, input} = vela; saves.read('slot')", "undefined");
    assert_evaluates(game, "saves.write('slot', {name: 'Zoë\\0'}); saves.read('slot').name.length",
                     "4");
    assert_true(vela_app_write_save(game->app, "slot", "\xef\xbb\xbf[7]\r\n", 8, NULL));
    assert_evaluates(game, "saves.read('slot')[0]", "7");
    assert_true(vela_app_write_save(game->app, "slot", "{", 1, NULL));
    assert_throws(game, "saves.read('slot')", "'slot' is damaged");
    assert_evaluates(game, "saves.remove('slot'); saves.read('slot')", "undefined");
    assert_throws(game, "saves.read('a/b')", "no name for a save");
    assert_evaluates(
        game,
        "var jump = input.action('jump', 'Space'); jump.bindings = 'J';"
        "input.saveBindings(); jump.bindings = 'K'; input.loadBindings(); jump.bindings",
        "J");
    game_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fixed_updates_follow_the_steps),
        cmocka_unit_test(an_endless_fixed_update_stops_only_its_script),
        cmocka_unit_test(the_window_changes_on_the_apps_thread),
        cmocka_unit_test(values_and_bindings_are_saved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
