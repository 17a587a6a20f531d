/* A .trigger file as a script: reloading, packs, input, and messages to and from TypeScript. */
#include <vela/script_trigger.h>

#include "tests/script/game.h"

static const char counter[] = "version: 1\n"
                              "include: [own.kinds]\n"
                              "variables: {count: number}\n"
                              "nodes:\n"
                              "  update: {kind: on_update, then: {next: store}}\n"
                              "  count: {kind: get count}\n"
                              "  more: {kind: grow, from: {a: count}}\n"
                              "  store: {kind: set count, from: {value: more}, then: {next: say}}\n"
                              "  text: {kind: number_text, from: {value: count}}\n"
                              "  say: {kind: log, from: {text: text}}\n";

#define KINDS(code)                                                                                \
    "version: 1\nkinds:\n  grow: {inputs: {a: number}, outputs: {b: number}, code: {b: " code "}}" \
    "\n"

static test_game *open_game(test_game_desc desc)
{
    test_game *game = game_create(desc);
    vela_triggers_desc triggers = {game->scene, .logger = game_logger(game)};
    assert_non_null(vela_scripts_add_triggers(game->scripts, &triggers, NULL, 0, NULL));
    assert_null(vela_scripts_add_triggers(game->scripts, &triggers, NULL, 0, NULL));
    assert_true(desc.pack || vela_trigger_importer_register(game->assets, NULL));
    return game;
}

static void a_reload_keeps_variables_and_a_fault_keeps_the_graph(void **state)
{
    (void)state;
    test_game *game = open_game((test_game_desc){.watch = true});
    game_write(game, "own.kinds", KINDS("a + 1"));
    game_write(game, "counter.trigger", counter);
    game_attach(game, "Counter", "/counter.trigger");
    game_step(game, 2);
    assert_logged(game, "1\n2\n");
    game_edit(game, "own.kinds", KINDS("a * 10"), "/counter.trigger");
    game_step(game, 1);
    assert_logged(game, "20\n");
    game_edit(game, "counter.trigger",
              "version: 1\nnodes:\n  say: {kind: log, from: {text: say.next}}\n",
              "/counter.trigger");
    game_step(game, 1);
    assert_holds(game->log, "200\n");
    assert_holds(vela_scripts_errors(game->scripts), "line 3: node 'say', pin 'next'");
    game_destroy(game);
}

static void a_graph_runs_from_a_pack(void **state)
{
    (void)state;
    test_game *source = open_game((test_game_desc){0});
    game_write(source, "own.kinds", KINDS("a + 3"));
    game_write(source, "counter.trigger", counter);
    char pack[128];
    snprintf(pack, sizeof pack, "%s/game.pack", source->top);
    assert_true(vela_cook(source->assets, &(vela_cook_desc){pack}, NULL, NULL));
    test_game *game = open_game((test_game_desc){.pack = pack});
    game_attach(game, "Counter", "/counter.trigger");
    game_step(game, 2);
    assert_logged(game, "3\n6\n");
    game_destroy(game);
    game_destroy(source);
}

static void graphs_and_scripts_hear_each_other(void **state)
{
    (void)state;
    test_game *game = open_game((test_game_desc){.with_app = true});
    game_write(game, "bell.trigger",
               "version: 1\nnodes:\n"
               "  key: {kind: on_key, set: {key: e}, then: {pressed: ring}}\n"
               "  ring: {kind: send, set: {name: rang, value: 1.5}}\n"
               "  answer: {kind: on_message, set: {name: answered}, then: {next: say}}\n"
               "  text: {kind: number_text, from: {value: answer.value}}\n"
               "  say: {kind: log, from: {text: text}}\n");
    game_attach(game, "Bell", "/bell.trigger");
    game_evaluate(
        game, "vela.on('rang', (n) => vela.nativeModule('trigger').send('answered', n * 3, null))");
    game_step(game, 3);
    assert_logged(game, "");
    vela_input_inject_key(vela_app_input(game->app), VELA_KEY_E, true);
    game_step(game, 4);
    assert_logged(game, "4.5\n");
    game_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_reload_keeps_variables_and_a_fault_keeps_the_graph),
        cmocka_unit_test(a_graph_runs_from_a_pack),
        cmocka_unit_test(graphs_and_scripts_hear_each_other),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
