/* Starting, updating, reloading and stopping scripts, and what happens when they go wrong. */
#include <unistd.h>

#include "tests/script/game.h"

#define COUNTER(step, more)                                                                        \
    "import { defineScript } from 'vela';\n"                                                       \
    "export default defineScript({\n"                                                              \
    "  state: () => ({ count: 0, " more " }),\n"                                                   \
    "  start(self) { console.log('start', self.node.name); },\n"                                   \
    "  reload(self) { console.log('reload', self.state); },\n"                                     \
    "  update(self) { console.log(self.node.name, (self.state.count += " step ")); },\n"           \
    "  destroy(self) { console.log('destroy', self.node.alive); },\n"                              \
    "});\n"

static void scripts_follow_their_nodes(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){0});
    vela_node a = game_run(game, "a", COUNTER("1", ""));
    game_step(game, 2);
    assert_logged(game, "start a\na 1\na 2\n");

    vela_node b = vela_vertex_clone(game->graph, a, (vela_node){0}, NULL);
    vela_vertex_rename(game->graph, b, "b", NULL);
    vela_node_set_enabled(game->scene, b, false, NULL);
    game_step(game, 1);
    assert_logged(game, "a 3\n");
    vela_node_set_enabled(game->scene, b, true, NULL);
    vela_node_set_enabled(game->scene, a, false, NULL);
    vela_scene_update(game->scene, NULL, NULL);
    game_step(game, 1);
    assert_logged(game, "start b\nb 1\n");

    vela_component_remove(game->graph, a, vela_scripts_component(game->scripts), NULL);
    vela_node_destroy(game->scene, b, NULL);
    game_attach(game, "c", "/a.ts"); /* It takes b's index. */
    game_step(game, 1);
    assert_logged(game, "destroy true\ndestroy false\nstart c\nc 1\n");

    vela_scripts_destroy(game->scripts);
    assert_logged(game, "destroy true\n");
    game->scripts = NULL;
    game_destroy(game);
}

static void a_node_destroyed_by_a_script_is_not_updated(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){.workers = VELA_NO_WORKERS});
    game_run(game, "killer",
             "import { scene, time } from 'vela';\n"
             "export default { update() { if (time.frame === 2) scene.find('/a')!.destroy(); } };");
    game_step(game, 1);
    game_run(game, "a", COUNTER("1", ""));
    game_step(game, 3);
    assert_logged(game, "start a\na 1\ndestroy false\n");
    game_destroy(game);
}

static void a_reload_keeps_state_and_a_bad_one_keeps_the_script(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){0});
    game_run(game, "a", COUNTER("1", "mode: 1"));
    game_step(game, 2);
    game->log[0] = 0;
    game_edit(game, "a.ts", COUNTER("10", "mode: 'x', lives: 3"), "/a.ts");
    game_step(game, 1);
    assert_logged(game, "reload {count: 2, mode: \"x\", lives: 3}\na 12\n");

    game_edit(game, "a.ts", "const a = 1;\nconst b = ;\n", "/a.ts");
    game_step(game, 1);
    assert_holds(game->log, "a 22\n");
    assert_holds(vela_scripts_errors(game->scripts), "a.ts:2:11");

    game_edit(game, "a.ts", "setInterval(() => console.log('left'), 0);\nthrow new Error('top');",
              "/a.ts");
    game->log[0] = 0;
    game_step(game, 2);
    assert_logged(game, "/a.ts: Error: top\n    at /a.ts:2:11\na 32\na 42\n");

    game_edit(game, "a.ts", COUNTER("100", ""), "/a.ts");
    game_step(game, 1);
    assert_holds(game->log, "a 142\n");
    assert_string_equal(vela_scripts_errors(game->scripts), "");
    game_destroy(game);
}

static void a_version_is_undone_when_it_is_replaced(void **state)
{
    (void)state;
#define VERSION(number)                                                                            \
    "import { keep, on, onDispose } from 'vela';\n"                                                \
    "const shared = keep('shared', () => ({ loads: 0 }));\n"                                       \
    "shared.loads++;\n"                                                                            \
    "setInterval(() => console.log('tick " number "', shared.loads), 100);\n"                      \
    "on('ping', (value) => console.log('ping " number "', value));\n"                              \
    "onDispose(() => console.log('gone " number "'));\n"
    test_game *game = game_create((test_game_desc){0});
    vela_node node = game_run(game, "a", VERSION("1"));
    game_step(game, 1);
    game_edit(game, "a.ts", VERSION("2"), "/a.ts");
    game_step(game, 1);
    assert_true(vela_scripts_emit(game->scripts, "ping", "[1, \"é\"]", NULL));
    game_step(game, 1);
    assert_logged(game, "tick 1 1\ngone 1\ntick 2 2\nping 2 [1, \"é\"]\n");
    vela_node_destroy(game->scene, node, NULL);
    game_step(game, 3);
    assert_logged(game, "tick 2 2\ngone 2\n");
    game_destroy(game);
}

/* A stack shows a script's place only while its source map is kept. */
static void only_the_last_few_scripts_to_go_keep_their_maps(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){0});
    for (int i = 0; i < 9; i++) {
        char name[16];
        snprintf(name, sizeof name, "s%d", i);
        vela_node node = game_run(game, name,
                                  "import { onDispose } from 'vela';\n"
                                  "(globalThis.errors ||= []).push(new Error());\n"
                                  "onDispose(() => {});\n");
        game_step(game, 1);
        vela_node_destroy(game->scene, node, NULL);
        game_step(game, 2);
    }
    game_evaluate(game, "console.log(errors[0], errors[1])");
    assert_holds(game->log, "/s1.ts:2");
    assert_null(strstr(game->log, "/s0.ts"));
    game_destroy(game);
}

static void step_until(test_game *game, const char *words)
{
    for (int i = 0; i < 3000 && !strstr(game->log, words); i++) {
        usleep(10000);
        game_step(game, 1);
    }
    assert_holds(game->log, words);
    game->log[0] = 0;
}

static void imported_files_are_watched(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){.watch = true, .workers = VELA_NO_WORKERS});
    game_write(game, "lib/word.ts", "export const word = 'one';");
    game_run(game, "a", "import { word } from './lib/word'; console.log(word);");
    step_until(game, "one");
    game_write(game, "lib/word.ts", "export { word } from './later';");
    step_until(game, "lib/word.ts:1:22: Could not resolve");
    game_write(game, "lib/later.ts", "export const word = ;");
    step_until(game, "lib/later.ts:1:21");
    game_write(game, "lib/later.ts", "export const word = 'two';");
    step_until(game, "two");
    game_destroy(game);
}

static void an_error_names_its_place_and_stops_only_its_script(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){0});
    game_write(game, "lib/hurt.ts",
               "\xef\xbb\xbfinterface Unused {}\r\n\r\n"
               "export function hurt(): void {\r\n"
               "  const é = '😀'; throw new Error('ouch ' + é);\r\n"
               "}\r\n");
    game_write(game, "enemies/bad.ts",
               "import { hurt } from '../lib/hurt';\n"
               "export default { update() {\n  hurt();\n} };");
    game_attach(game, "bad", "/enemies/bad.ts");
    game_step(game, 1);
    const char *expected = "/enemies/bad.ts on /bad: Error: ouch 😀\n"
                           "    at hurt (/lib/hurt.ts:4:29)\n"
                           "    at update (/enemies/bad.ts:3:3)";
    assert_string_equal(vela_scripts_errors(game->scripts), expected);
    assert_holds(game->log, expected);
    game->log[0] = 0;
    game_run(game, "a", COUNTER("1", ""));
    game_step(game, 2);
    assert_logged(game, "start a\na 1\na 2\n");

    game_run(game, "late",
             "export default { async start() {\n await null;\n throw new RangeError('late'); } };");
    game_step(game, 1);
    assert_holds(game->log, "/late.ts: RangeError: late\n    at start (/late.ts:3:");
    game_destroy(game);
}

static void endless_loops_are_stopped_and_named(void **state)
{
    (void)state;
    static const char *const loops[] = {
        "\nfor (;;) {}",
        "export default { start() {\n for (;;) try { for (;;) {} } catch {} } };",
        "export default { update() {\n for (let i = 0; ; i++) Math.sin(i); } };",
        "setTimeout(() => {\n for (;;) {} });",
        "Promise.resolve().then(() => {\n for (;;) {} });",
        ("import { scene } from 'vela'; export default { update() {"
         " scene.query({ transform: 'write' }).each(() => {\n for (;;) {} }); } };"),
        "(async () => {\n for (;;) await null; })();",
    };
    test_game *game = game_create((test_game_desc){.time_limit = 0.2});
    game_run(game, "a",
             "export default { update() { globalThis.frames = (globalThis.frames ?? 0) + 1; } };");
    game_step(game, 1);
    for (size_t i = 0; i < VELA_COUNT_OF(loops); i++) {
        char name[16], place[32];
        snprintf(name, sizeof name, "loop%zu", i);
        snprintf(place, sizeof place, "/%s.ts", name);
        game_run(game, name, loops[i]);
        game_step(game, 3);
        assert_holds(game->log, "stopped after 0.2 seconds, as an endless loop");
        assert_holds(game->log, place);
        assert_null(strstr(strstr(game->log, "endless"), "stopped"));
        game->log[0] = 0;
    }
    assert_evaluates(game, "frames", "22");
    assert_throws(game, "for (;;) {}", "stopped after 0.2 seconds");
    assert_throws(game, "(function f() { f(); return 1; })()", "Maximum call stack");
    assert_evaluates(game, "vela.scene.create({name: 'after'})", "Node(/after)");
    game_destroy(game);
}

static void an_endless_script_on_many_nodes_is_stopped_twice(void **state)
{
    (void)state;
    static const char *const scripts[] = {
        "export default { update() { entered++; for (;;) {} } };",
        "export default { start() { entered++; for (;;) {} } };",
        "export default { start(self) { self.every(0, () => { entered++; for (;;) {} }); } };",
    };
    for (size_t i = 0; i < VELA_COUNT_OF(scripts); i++) {
        test_game *game = game_create((test_game_desc){.watch = true, .time_limit = 0.2});
        assert_evaluates(game, "var entered = 0, updated = 0; 0", "0");
        game_write(game, "many.ts", scripts[i]);
        for (int node = 0; node < 10; node++)
            game_attach(game, "early", "/many.ts");
        game_step(game, 3);
        game_attach(game, "late", "/many.ts");
        game_step(game, 3);
        assert_evaluates(game, "entered", "2");
        game_edit(game, "many.ts", "export default { update() { updated++; } };", "/many.ts");
        game_step(game, 1);
        assert_evaluates(game, "updated = 0", "0");
        game_step(game, 1);
        assert_evaluates(game, "updated", "11");
        game_destroy(game);
    }
}

static void timers_fire_in_order_of_game_time(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){0});
    game_step(game, 1);
    assert_evaluates(game,
                     "var seed = 7, fired = [], model = [];"
                     "var next = (n) => (seed = (seed * 48271) % 2147483647) % n;"
                     "for (let i = 0; i < 500; i++) {"
                     "  const delay = next(20) * 100;"
                     "  const id = setTimeout(() => fired.push([vela.time.frame, i]), delay);"
                     "  if (next(3)) clearTimeout(id); else model.push([delay, i]);"
                     "}"
                     "model = model.sort((a, b) => a[0] - b[0]).map(([delay, i]) => "
                     "[Math.max(delay / 100, 1), i]);"
                     "model.length > 100",
                     "true");
    game_step(game, 21);
    assert_evaluates(game, "JSON.stringify(fired) === JSON.stringify(model)", "true");

    vela_node node = game_run(game, "a",
                              "export default { async start(self) {\n"
                              "  self.every(0.2, () => console.log('every'));\n"
                              "  await self.wait(0.3); console.log('waited');\n"
                              "  await self.wait(0.5); console.log('too late');\n"
                              "} };");
    game_step(game, 5);
    vela_node_destroy(game->scene, node, NULL);
    game_step(game, 9);
    assert_logged(game, "every\nwaited\nevery\n");
    game_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scripts_follow_their_nodes),
        cmocka_unit_test(a_node_destroyed_by_a_script_is_not_updated),
        cmocka_unit_test(a_reload_keeps_state_and_a_bad_one_keeps_the_script),
        cmocka_unit_test(a_version_is_undone_when_it_is_replaced),
        cmocka_unit_test(only_the_last_few_scripts_to_go_keep_their_maps),
        cmocka_unit_test(imported_files_are_watched),
        cmocka_unit_test(an_error_names_its_place_and_stops_only_its_script),
        cmocka_unit_test(timers_fire_in_order_of_game_time),
        cmocka_unit_test(endless_loops_are_stopped_and_named),
        cmocka_unit_test(an_endless_script_on_many_nodes_is_stopped_twice),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
