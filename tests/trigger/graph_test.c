/* Reading, editing and saving. */
#include <math.h>
#include <unistd.h>
#include <vela/edge.h>
#include <vela/path.h>

#include "tests/support/test.h"
#include "tests/trigger/random_graph.h"

static vela_trigger_graph *read_text(const char *text, const char *kinds, vela_error *error)
{
    vela_trigger_graph_desc desc = {.bytes = text, .size = strlen(text), .kinds = kinds};
    return vela_trigger_graph_create(&desc, error);
}

static vela_vertex named(const vela_trigger_graph *graph, const char *name)
{
    return vela_graph_find(vela_trigger_graph_structure(graph), (vela_vertex){0}, name);
}

static void keys_are_named_after_their_constants(void **state)
{
    (void)state;
    static const char *const keys[][2] = {{"left_bracket", "VELA_KEY_LEFT_BRACKET"},
                                          {"F12", "VELA_KEY_F12"},
                                          {"print_screen", "VELA_KEY_PRINT_SCREEN"},
                                          {"pad_period", "VELA_KEY_PAD_PERIOD"}};
    for (size_t i = 0; i < VELA_COUNT_OF(keys); i++) {
        char text[256];
        snprintf(text, sizeof text,
                 "version: 1\nnodes:\n  a: {kind: on_key, set: {key: %s}, then: {pressed: b}}\n"
                 "  b: {kind: log}\n",
                 keys[i][0]);
        vela_trigger_graph *graph = read_text(text, NULL, NULL);
        assert_non_null(graph);
        assert_non_null(strstr(vela_trigger_export(graph, VELA_TRIGGER_C, "a", NULL), keys[i][1]));
        vela_trigger_graph_destroy(graph);
    }
    assert_string_equal(vela_trigger_key_name(VELA_KEY_PAD_0).text, "pad_0");
    assert_string_equal(vela_trigger_key_name(VELA_KEY_COUNT).text, "");
}

static void bad_wiring_is_refused_with_node_and_pin(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"a: {kind: log, from: {text: sum}}",
         "line 5: node 'a', pin 'text': its type is text, but that of sum.result is number"},
        {"a: {kind: log, from: {txet: sum}}",
         "node 'a', pin 'txet': the kind 'log' has no such pin; it has: in text next"},
        {"a: {kind: add, from: {a: sum.total}}", "node 'sum', pin 'total'"},
        {"a: {kind: add, from: {a: nobody.result}}",
         "node 'a', pin 'a': there is no node 'nobody'"},
        {"a: {kind: add, from: {a: sum.b}}", "node 'sum', pin 'b': it is an input"},
        {"a: {kind: add, from: {a: [sum, sum]}}", "node 'a', pin 'a': it takes one wire"},
        {"a: {kind: add, from: {a: a}}",
         "node 'a', pin 'a': a wire to a.result would close a circle"},
        {"a: {kind: log, then: {next: b}}\n  b: {kind: log, then: {next: a}}",
         "node 'b', pin 'next': a wire to a.in would close a circle; put a 'delay'"},
        {"a: {kind: log, then: {next: wait}}",
         "node 'a', pin 'next': 'wait' does not have just one flow input"},
        {"a: {kind: log, then: {next: sum.a}}", "node 'a', pin 'next': its type is flow"},
        {"a: {kind: add, set: {a: '1,5'}}",
         "node 'a', pin 'a': line 5: a is '1,5', but must be a number"},
        {"a: {kind: add, set: {result: 1}}", "node 'a', pin 'result': an output cannot be set"},
        {"a: {kind: on_key, set: {key: any}}", "node 'a', pin 'key': line 5: 'any' is not a key"},
        {"a: {kind: log, set: {text: \"a\\0b\"}}", "line 5: the text holds a zero byte"},
        {"a: {kind: get score}", "node 'a': there is no kind 'get score'"},
        {"a: {at: [1, 2]}", "node 'a': line 5: it needs a 'kind'"},
        {"a__b: {kind: add}", "'a__b' is not a name"},
        {"sum: {kind: add}", "'sum' is on line 3 already"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "version: 1\nnodes:\n  sum: {kind: add}\n  wait: {kind: delay}\n  %s\n",
                 cases[i][0]);
        vela_error error = {0};
        assert_null(read_text(text, NULL, &error));
        assert_error(error, error.code, cases[i][1]);
    }
    vela_error error = {0};
    assert_null(read_text("version: 2\n", NULL, &error));
    assert_error(error, VELA_ERROR_UNSUPPORTED, "newer");
}

static void faulty_kinds_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"out = word;", "this is of the type text, and number is needed"},
        {"amount = 1;", "only outputs, state and 'let' names"},
        {"out = random() + 1;", "an action must stand alone"},
        {"system(word);", "there is no function or flow output 'system'"},
        {"out = globalThis;", "'globalThis' is not known"},
        {"if (amount) next();", "and boolean is needed"},
        {"if (true) { let a = 1; } out = a;", "'a' is not known"},
        {"let amount = 1;", "the name 'amount' is taken"},
        {"next()", "';' is missing, at the end"},
        {"while (true) { next();", "at the end"},
        {"log(\"open);", "text ends with a quote"},
        {"out = 1.2.3;", "the number is ill-formed"},
        {"out = (((((((((((((((((((((((((((((((((1)))))))))))))))))))))))))))))))));",
         "nests more than"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        char kinds[512];
        snprintf(kinds, sizeof kinds,
                 "version: 1\nkinds:\n  own:\n    inputs: {in: flow, amount: number, word: text}\n"
                 "    outputs: {next: flow, out: number}\n    code:\n      in: |\n        %s\n",
                 cases[i][0]);
        vela_error error = {0};
        assert_null(read_text("version: 1\n", kinds, &error));
        assert_error(error, VELA_ERROR_FORMAT, "kind 'own': line 7: the code for 'in'");
        assert_error(error, VELA_ERROR_FORMAT, cases[i][1]);
    }
}

static void edits_are_checked(void **state)
{
    (void)state;
    vela_error error = {0};
    vela_trigger_graph *graph = vela_trigger_graph_create(NULL, &error);
    vela_vertex log = vela_trigger_node_add(graph, "log", NULL, &error);
    vela_vertex wait = vela_trigger_node_add(graph, "delay", NULL, &error);
    assert_true(vela_trigger_connect(graph, log, "next", wait, "in", &error));
    assert_true(vela_trigger_connect(graph, wait, "next", log, "in", &error));
    assert_false(vela_trigger_connect(graph, log, "next", wait, "cancel", &error));
    assert_error(error, VELA_ERROR_EXISTS, "node 'log', pin 'next': it is wired to delay.in");
    assert_true(vela_trigger_disconnect(graph, wait, "in", &error));
    assert_int_equal(vela_graph_edge_count(vela_trigger_graph_structure(graph)), 1);

    assert_false(
        vela_trigger_node_set(graph, wait, "seconds", (vela_trigger_value){.number = NAN}, &error));
    assert_false(
        vela_trigger_node_set(graph, log, "text", (vela_trigger_value){.text = "\xff"}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "not UTF-8");
    assert_true(vela_trigger_variable_set(
        graph, &(vela_trigger_variable){"score", VELA_TRIGGER_NUMBER}, &error));
    vela_vertex get = vela_trigger_node_add(graph, "get score", NULL, &error);
    assert_false(vela_trigger_variable_remove(graph, "score", &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "node 'get_score' uses");
    assert_true(vela_trigger_node_remove(graph, get, &error));
    assert_false(vela_trigger_node_move(graph, get, (vela_vec2){0}, &error));
    assert_int_equal(error.code, VELA_ERROR_HANDLE);
    assert_true(vela_trigger_variable_remove(graph, "score", &error));
    assert_false(vela_trigger_node_add(graph, "get score", NULL, &error).id);
    vela_trigger_graph_destroy(graph);
}

static void the_longest_chain_exports_and_no_longer(void **state)
{
    (void)state;
    vela_error error = {0};
    vela_trigger_graph *graph = vela_trigger_graph_create(NULL, &error);
    vela_vertex timer = vela_trigger_node_add(graph, "on_timer", NULL, &error), last = timer;
    for (int i = 1; i < VELA_MAX_TRIGGER_NODES; i++) {
        char name[16];
        snprintf(name, sizeof name, "n%d", i);
        /* Both inputs come from one node, so working each out anew would never end. */
        vela_vertex node = vela_trigger_node_add(graph, "add", name, &error);
        assert_true(
            vela_trigger_connect(graph, node, "result", last, i > 1 ? "a" : "seconds", &error));
        assert_true(i == 1 || vela_trigger_connect(graph, node, "result", last, "b", &error));
        last = node;
    }
    assert_false(vela_trigger_node_add(graph, "add", NULL, &error).id);
    assert_int_equal(error.code, VELA_ERROR_LIMIT);
    assert_false(vela_trigger_connect(graph, named(graph, "n1"), "result", last, "a", &error));
    assert_int_equal(error.code, VELA_ERROR_CYCLE);
    assert_in_range(strlen(vela_trigger_export(graph, VELA_TRIGGER_C, "chain", &error)), 1, 200000);
    vela_trigger_graph_destroy(graph);
}

static const char commented[] =
    "# A door.\nversion: 1\n\n"
    "variables:\n    opened: boolean  # So far.\n\n"
    "nodes:\n    # First\n    begin: {kind: on_start, then: {next: say}}  # Once.\n\n"
    "    # Second\n    say:\n        kind: log  # Aloud.\n"
    "        set: {text: hello}\n# The end.\n";

static void saving_keeps_what_was_not_edited(void **state)
{
    (void)state;
    vela_trigger_graph *graph = read_text(commented, NULL, NULL);
    assert_string_equal(vela_trigger_graph_text(graph, NULL, NULL), commented);
    assert_true(vela_trigger_node_move(graph, named(graph, "say"), (vela_vec2){0.1f, 2}, NULL));
    assert_true(vela_trigger_node_add(graph, "add", NULL, NULL).id);
    assert_string_equal(
        vela_trigger_graph_text(graph, NULL, NULL),
        "# A door.\nversion: 1\n\nvariables:\n    opened: boolean  # So far.\n\n"
        "nodes:\n    # First\n    begin: {kind: on_start, then: {next: say}}  # Once.\n\n"
        "    # Second\n    say:\n        kind: log\n        at: [0.1, 2]\n"
        "        set: {text: \"hello\"}\n    add:\n        kind: add\n# The end.\n");
    assert_true(vela_trigger_node_move(graph, named(graph, "say"), (vela_vec2){0}, NULL));
    vela_trigger_graph *again = read_text(vela_trigger_graph_text(graph, NULL, NULL), NULL, NULL);
    assert_true(vela_trigger_node_describe(again, named(again, "say"))->is_placed);
    assert_false(vela_trigger_node_describe(again, named(again, "begin"))->is_placed);
    vela_trigger_graph_destroy(again);
    vela_trigger_graph_destroy(graph);
}

/* Random edits give the same graph, seen through its export, after it is written and read. */
static void any_layout_survives_any_edits(void **state)
{
    (void)state;
    static const char *const layouts[] = {
        commented,
        "{version: 1, nodes: {a: {kind: add}, b: {kind: log}}}",
        /* NOLINTNEXTLINE(bugprone-suspicious-missing-comma): it is one long text. */
        "\xef\xbb\xbfnodes:\r\n  a:\r\n    kind: log\r\n    note: |\r\n      text\r\n      # "
        "too\r\n  b: {kind: add}\r\nversion: 1",
        "---\nversion: 1\nvariables: {}\nnodes: {a: {kind: add},\n  b: {kind: add}}\n...\n",
        "version: 1\rnodes:\r  a: {kind: add}\r  b: {kind: add}\r",
    };
    for (uint64_t seed = 0; seed < 30; seed++) {
        uint64_t random = seed;
        vela_error error = {0};
        vela_trigger_graph *graph = read_text(layouts[seed % VELA_COUNT_OF(layouts)], NULL, &error);
        for (int round = 0; round < 4; round++) {
            assert_non_null(graph);
            for (int i = 0; i < 50; i++)
                edit_at_random(graph, &random);
            vela_trigger_graph *read =
                read_text(vela_trigger_graph_text(graph, NULL, NULL), NULL, &error);
            if (!read)
                fail_msg("seed %d: %s", (int)seed, error.message);
            assert_string_equal(vela_trigger_export(read, VELA_TRIGGER_C, "a", NULL),
                                vela_trigger_export(graph, VELA_TRIGGER_C, "a", NULL));
            assert_int_equal(vela_graph_edge_count(vela_trigger_graph_structure(read)),
                             vela_graph_edge_count(vela_trigger_graph_structure(graph)));
            vela_trigger_graph_destroy(graph);
            graph = read;
        }
        vela_trigger_graph_destroy(graph);
    }
}

static void saving_spares_another_writers_changes(void **state)
{
    (void)state;
    char folder[] = "/tmp/vela-trigger-XXXXXX", path[64];
    snprintf(path, sizeof path, "%s/a.trigger", mkdtemp(folder));
    vela_error error = {0};
    vela_trigger_graph *first = read_text(commented, NULL, NULL);
    assert_true(vela_trigger_graph_save(first, path, false, &error));
    vela_trigger_graph *second =
        vela_trigger_graph_create(&(vela_trigger_graph_desc){path}, &error);
    for (int i = 0; i < 2; i++) {
        assert_true(vela_trigger_node_add(second, "add", NULL, &error).id);
        assert_true(vela_trigger_graph_save(second, path, false, &error));
    }
    assert_false(vela_trigger_graph_save(first, path, false, &error));
    assert_error(error, VELA_ERROR_EXISTS, "a.trigger");
    assert_true(vela_trigger_graph_save(first, path, true, &error));
    assert_false(vela_trigger_graph_save(second, path, false, &error));

    /* An include that has gone since costs no comments. */
    char kinds[64];
    snprintf(kinds, sizeof kinds, "%s/a.kinds", folder);
    FILE *file = fopen(kinds, "w");
    assert_true(file && fputs("version: 1\n", file) >= 0 && fclose(file) == 0);
    assert_true(vela_trigger_include(second, "a.kinds", &error));
    assert_int_equal(unlink(kinds), 0);
    assert_non_null(strstr(vela_trigger_graph_text(second, NULL, &error), "# Aloud."));
    vela_trigger_graph_destroy(first);
    vela_trigger_graph_destroy(second);
    assert_int_equal(unlink(path) + rmdir(folder), 0);
}

static void any_allocation_may_fail(void **state)
{
    (void)state;
    bool failed = true;
    for (long at = 1; failed; at += 1 + at / 400) {
        test_memory memory = {.fail_at = at};
        vela_error error = {0};
        vela_trigger_graph_desc desc = {EXAMPLE, .allocator = test_allocator(&memory)};
        vela_trigger_graph *graph = vela_trigger_graph_create(&desc, &error);
        bool ok = graph && vela_trigger_export(graph, VELA_TRIGGER_C, "a", &error) &&
                  vela_trigger_export(graph, VELA_TRIGGER_JAVASCRIPT, "a", &error) &&
                  vela_trigger_node_add(graph, "add", NULL, &error).id &&
                  vela_trigger_graph_text(graph, NULL, &error);
        failed = test_memory_failed(&memory);
        assert_true(ok || (failed && error.code == VELA_ERROR_MEMORY));
        vela_trigger_graph_destroy(graph);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(keys_are_named_after_their_constants),
        cmocka_unit_test(bad_wiring_is_refused_with_node_and_pin),
        cmocka_unit_test(faulty_kinds_are_refused),
        cmocka_unit_test(edits_are_checked),
        cmocka_unit_test(the_longest_chain_exports_and_no_longer),
        cmocka_unit_test(saving_keeps_what_was_not_edited),
        cmocka_unit_test(any_layout_survives_any_edits),
        cmocka_unit_test(saving_spares_another_writers_changes),
        cmocka_unit_test(any_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
