/* Native modules, loops over columns, and running out of memory. */
#include <unistd.h>

#include "tests/script/game.h"

static bool describe(vela_script_call *call, vela_error *error)
{
    const vela_script_value *given = call->arguments;
    char *text = vela_script_allocate(call, 4000, error);
    snprintf(text, 4000, "%g %d %d %g %s %s", given[0].number, given[1].boolean, !!given[2].node.id,
             given[3].vec3.z, given[4].text, given[5].json);
    call->result.text = text;
    return true;
}

static bool twice(vela_script_call *call, vela_error *error)
{
    float *numbers = call->arguments[0].bytes.data;
    if (!call->arguments[0].bytes.size)
        return vela_error_set(error, VELA_ERROR_ARGUMENT, "nothing to double");
    for (size_t i = 0; i < call->arguments[0].bytes.size / sizeof(float); i++)
        numbers[i] *= 2;
    call->result = call->arguments[0];
    return true;
}

static bool which_lane(vela_script_call *call, vela_error *error)
{
    (void)error;
    test_game *game = call->user;
    call->result.json = "[]";
    if (vela_lane_is_current(vela_lane_find(game->jobs, "scripts")))
        call->result.json = "[\"scripts\"]";
    return true;
}

static const vela_script_function FUNCTIONS[] = {
    {"describe(number, boolean, node, vec3, text, json): text", describe},
    {"twice(bytes)", twice, VELA_CALL_IN_PLACE},
    {"twiceLater(bytes): bytes", twice, VELA_CALL_BY_MESSAGE},
    {"lane(): json", which_lane},
    {"laneLater(): json", which_lane, VELA_CALL_BY_MESSAGE},
};

static test_game *game_with_module(int workers)
{
    test_game *game = game_create((test_game_desc){.workers = workers});
    vela_script_module module = {"test", FUNCTIONS, VELA_COUNT_OF(FUNCTIONS), game};
    assert_true(vela_scripts_add_module(game->scripts, &module, NULL));
    assert_evaluates(game, "var test = vela.nativeModule('test'), {scene, vec3} = vela",
                     "undefined");
    return game;
}

static void direct_calls_check_and_carry_their_arguments(void **state)
{
    (void)state;
    test_game *game = game_with_module(0);
    assert_evaluates(
        game, "test.describe(1.5, true, scene.create(), vec3(0, 0, 2), 'é\\ud800', {a: [1]})",
        "1.5 1 1 2 é\xef\xbf\xbd {\"a\":[1]}");
    assert_evaluates(game, "test.describe(0, false, null, vec3(), 'x'.repeat(3000)).length",
                     "3013");
    assert_evaluates(
        game,
        "var all = Float32Array.of(1, 2, 3); test.twice(all.subarray(1, 2)); [all, test.lane()]",
        "[[1, 4, 3], [\"scripts\"]]");
    assert_throws(game, "test.describe('1')", "describe: expected a");
    assert_throws(game, "test.twice([1])", "expected a typed array");
    assert_throws(game, "test.twice(new Float32Array())", "twice: nothing to double");
    assert_throws(game, "vela.nativeModule('tset')", "no native module 'tset'");

    static const char *const faulty[] = {"",      "f",     "f(float)",    "f(number,)",
                                         "f(): ", "f() x", "f(node node)"};
    for (size_t i = 0; i < VELA_COUNT_OF(faulty); i++) {
        vela_script_module module = {"other", &(vela_script_function){faulty[i], twice}, 1};
        assert_false(vela_scripts_add_module(game->scripts, &module, &game->error));
        assert_error(game->error, VELA_ERROR_ARGUMENT, "is not a declaration");
    }
    assert_false(
        vela_scripts_add_module(game->scripts, &(vela_script_module){"test"}, &game->error));
    assert_error(game->error, VELA_ERROR_EXISTS, "'test'");
    game_destroy(game);
}

static void calls_by_message_give_promises(void **state)
{
    (void)state;
    for (int workers = VELA_NO_WORKERS; workers <= 3; workers += 4) {
        test_game *game = game_with_module(workers);
        assert_evaluates(game,
                         "var all = Float32Array.of(1, 2), got; Promise.all(["
                         "  test.twiceLater(all).then((bytes) => new Float32Array(bytes.buffer)), "
                         "test.laneLater().then((names) => names.length),"
                         "  test.twiceLater(new Float32Array()).catch((error) => error.message)"
                         "]).then((values) => got = values); all[0] = 9; got",
                         "undefined");
        for (int i = 0; i < 5000 && strcmp(game_evaluate(game, "got"), "undefined") == 0; i++) {
            usleep(1000);
            game_step(game, 1);
        }
        /* With no workers, any thread that waits may do the work, the scripts' own included. */
        if (workers != VELA_NO_WORKERS)
            assert_evaluates(game, "got[1]", "0");
        assert_evaluates(game, "[got.toSpliced(1, 1), all]",
                         "[[[2, 4], \"twiceLater: nothing to double\"], [9, 2]]");
        assert_evaluates(game, "for (let i = 0; i < 50; i++) test.laneLater(); 1", "1");
        game_destroy(game); /* With those under way. */
    }
}

#define NODES 6000

/* Stretches where every node matches alternate with ones where few do, for long and short runs. */
static void a_loop_does_what_c_would(void **state)
{
    (void)state;
    test_game *game = game_with_module(0);
    assert_evaluates(
        game,
        "void vela.defineComponent('velocity', {value: 'vec3'});"
        "var move = () => scene.query({transform: 'write', velocity: 'read'}).each((run) => {"
        "  const transforms = run.floats('transform'), velocities = run.floats('velocity');"
        "  for (let i = 0; i < run.count; i++) transforms[10 * i + 1] += velocities[3 * i + 1];"
        "  run.node(0).scale = run.node(0).scale;"
        "});",
        "undefined");
    vela_component velocity = vela_component_find(game->graph, "velocity");
    static vela_node nodes[NODES];
    static float speeds[NODES], heights[NODES];
    uint64_t random = 9;
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < NODES; i++) {
            nodes[i] = round ? nodes[i] : vela_node_create(game->scene, NULL, NULL);
            bool moves = (i / 1000 + round) % 3 == 0 || random_below(&random, 3) == 0;
            bool enabled = i % 1500 || random_below(&random, 2);
            vela_vec3 value = {0, (float)random_below(&random, 9)};
            speeds[i] = moves && enabled ? value.y : 0;
            vela_node_set_enabled(game->scene, nodes[i], enabled, NULL);
            if (moves)
                vela_component_set(game->graph, nodes[i], velocity, &value, NULL);
            else
                vela_component_remove(game->graph, nodes[i], velocity, NULL);
        }
        if (round % 2)
            vela_graph_sort(game->graph, NULL);
        game_step(game, 1);
        assert_evaluates(game, "move()", "undefined");
        game_step(game, 1);
        for (int i = 0; i < NODES; i++)
            assert_true(vela_node_world_position(game->scene, nodes[i]).y ==
                        (heights[i] += speeds[i]));
    }
    game_destroy(game);
}

static void a_kept_view_is_empty(void **state)
{
    (void)state;
    for (int count = 3; count <= 3000; count *= 1000) {
        test_game *game = game_with_module(0);
        for (int i = 0; i < count; i++)
            vela_node_create(game->scene, &(vela_node_desc){.position = {1}}, NULL);
        assert_evaluates(
            game,
            "var kept = [], runs = [], all = scene.query({transform: 'write'});"
            "all.each((run) => { const view = run.floats('transform'); test.twice(view.subarray(0, "
            "1));"
            "  kept.push(view, view.subarray(1), new Uint8Array(view.buffer)); runs.push(run); });"
            "try { all.each((run) => { kept.push(run.floats('transform')); throw 1; }); } catch {}"
            "for (let i = 0; i < 5000; i++) scene.create();"
            "for (const view of kept) view[0] = 7;"
            "[kept.length > 3, kept.every((view) => view.length === 0), "
            "scene.children[0].position.x]",
            "[true, true, 2]");
        assert_throws(game, "runs[0].node(0)", "the run is over");
        assert_throws(game, "all.each((run) => run.buffer('transform').transfer())",
                      "not a function");
        assert_throws(game, "all.each(() => scene.create())", "call it after the loop");
        assert_throws(game, "all.each(() => test.lane())", "call it after the loop");
        assert_throws(game, "all.each(() => all.each(() => {}))", "call it after the loop");
        assert_evaluates(game,
                         "all.each((run) => { for (let i = 0; i < run.count; i++) "
                         "run.node(i).destroy(); }); scene.children",
                         "[]");
        game_destroy(game);
    }
}

static void running_out_of_memory_is_an_error(void **state)
{
    (void)state;
    test_game *game = game_create((test_game_desc){0});
    vela_scripts_destroy(game->scripts);
    game->scripts = NULL;
    for (long fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_scripts_desc desc = {NULL, game->scene, game->jobs,
                                  .allocator = test_allocator(&memory)};
        vela_scripts *scripts = vela_scripts_create(&desc, &game->error);
        const char *code = "vela.scene.query({transform: 'read'}).nodes(); 'x'.repeat(2000)";
        bool done = scripts && vela_scripts_emit(scripts, "a", NULL, &game->error) &&
                    vela_scripts_evaluate(scripts, code, &game->error);
        if (!done)
            assert_holds(game->error.message, "out of memory");
        vela_scripts_destroy(scripts);
        assert_int_equal(memory.live_blocks, 0);
        assert_int_equal(done, !test_memory_failed(&memory));
        if (done)
            break;
    }
    game_destroy(game);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(direct_calls_check_and_carry_their_arguments),
        cmocka_unit_test(calls_by_message_give_promises),
        cmocka_unit_test(a_loop_does_what_c_would),
        cmocka_unit_test(a_kept_view_is_empty),
        cmocka_unit_test(running_out_of_memory_is_an_error),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
