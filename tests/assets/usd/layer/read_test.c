/* The syntax, and what is said of text that breaks it. */
#include "base/containers/text.h"
#include "tests/assets/usd/layer/layers.h"

static void assert_has_the_sample(const vela_usd_layer *layer)
{
    assert_string_equal(layers_get(layer, "/", "comment").texts[0], "A bare comment");
    const vela_usd_arc *sublayers = layers_get(layer, "/", "subLayers").arcs;
    assert_true(sublayers[0].offset == 2 && sublayers[0].scale == 0.5 && sublayers[1].scale == 1);
    assert_string_equal(sublayers[1].asset, "b\\c.usda");
    vela_usd_value inner = vela_usd_lookup(layers_get(layer, "/", "customLayerData"), "two words");
    assert_string_equal(vela_usd_text(vela_usd_lookup(inner, "t"), 0, ""), "x");
    assert_string_equal(layers_get(layer, "/", "studio").texts[0], "[1, (2, \"]\"), <x>]");

    vela_usd_spec world = vela_usd_spec_find(layer, "/World");
    vela_usd_value references = vela_usd_spec_get(layer, world, "references", VELA_USD_PREPEND);
    assert_string_equal(references.arcs[0].prim, "/Door");
    assert_true(vela_usd_lookup(references.arcs[0].custom_data, "b").bools[0]);
    assert_string_equal(references.arcs[1].asset, "");
    assert_string_equal(vela_usd_spec_get(layer, world, "payload", VELA_USD_DELETE).arcs[0].asset,
                        "odd@name@@@.usda");
    assert_string_equal(layers_get(layer, "/World", "inherits").texts[0], "/Base");
    assert_true(layers_get(layer, "/World", "specializes").is_array);
    assert_true(layers_get(layer, "/World", "inactiveIds").int64s[0] == 9007199254740993);
    assert_true(layers_get(layer, "/World", "weight").doubles[0] == 0.25);

    vela_usd_spec_desc size =
        vela_usd_spec_describe(layer, vela_usd_spec_find(layer, "/World.size"));
    assert_true(size.is_custom && size.is_uniform && size.kind == VELA_USD_ATTRIBUTE);
    assert_string_equal(layers_get(layer, "/World.size", "doc").texts[0], "two\nlines");
    const float *tint = layers_get(layer, "/World.tint", "default").floats;
    assert_true(tint[0] == 0.0999755859375f && tint[1] == -INFINITY && tint[2] == INFINITY);
    assert_true(layers_get(layer, "/World.m", "default").doubles[2] == 3);
    vela_usd_value turn = layers_get(layer, "/World.turn", "timeSamples");
    assert_true(turn.count == 2 && turn.samples[0].value.floats[0] == 1);
    assert_int_equal(turn.samples[1].value.type, VELA_USD_BLOCK);
    assert_true(layers_get(layer, "/World.big", "default").uint64s[0] == UINT64_MAX);
    assert_string_equal(layers_get(layer, "/World.text", "default").texts[0], "tab\t\"AA\\ é");
    assert_string_equal(vela_usd_spec_get(layer, vela_usd_spec_find(layer, "/World.inputs:color"),
                                          "connect", VELA_USD_PREPEND)
                            .texts[0],
                        "/World/Light.outputs:color");
    assert_string_equal(layers_get(layer, "/World{paint=red}Light.up", "targets").texts[0],
                        "/World");
    assert_int_equal(layers_get(layer, "/World.strange", "default").type, VELA_USD_UNKNOWN);
    assert_true(layers_get(layer, "/World/Light.def", "default").floats[0] == 2);
    assert_true(vela_usd_spec_find(layer, "/World{paint=2-tone}") &&
                vela_usd_spec_find(layer, "/Äpfel"));
}

static void every_form_is_read(void **state)
{
    (void)state;
    vela_usd_layer *layer = layers_parse(layers_sample);
    assert_has_the_sample(layer);
    const char *paths[] = {"/", "/World{paint=}", "/World{paint=red}", "/World{paint=red}Light.up"};
    for (size_t i = 0; i < VELA_COUNT_OF(paths); i++)
        for (size_t size = 1; size < 30; size++) {
            char text[30];
            assert_int_equal(
                vela_usd_spec_path(layer, vela_usd_spec_find(layer, paths[i]), text, size),
                strlen(paths[i]));
            assert_int_equal(strlen(text), VELA_MIN(size - 1, strlen(paths[i])));
            assert_memory_equal(text, paths[i], strlen(text));
        }
    const char *wrong[] = {"",        "World",        "/World/",
                           "//World", "/World{paint", "/World{paint=red",
                           "/World.", "/World=}"};
    for (size_t i = 0; i < VELA_COUNT_OF(wrong); i++)
        assert_false(vela_usd_spec_find(layer, wrong[i]));
    vela_usd_layer_destroy(layer);
}

static void files_from_windows_mean_the_same(void **state)
{
    (void)state;
    vela_text text = {0};
    vela_text_append(&text, "\xef\xbb\xbf");
    for (const char *at = layers_sample; *at; at++)
        vela_text_append_bytes(&text, *at == '\n' ? "\r\n" : at, *at == '\n' ? 2 : 1);
    vela_usd_layer *layer = layers_parse(text.bytes);
    assert_has_the_sample(layer);
    layers_assert_text(layer, text.bytes + 3);
    layers_touch(layer, VELA_USD_ROOT);
    char *written = layers_print(layer);
    for (const char *at = written; (at = strchr(at, '\n')); at++)
        assert_int_equal(at[-1], '\r');
    free(written);
    vela_usd_layer_destroy(layer);
    vela_text_free(&text);
}

static void assert_refuses(const char *text, size_t size, vela_error_code code, const char *words)
{
    vela_error error = {0};
    assert_null(vela_usd_layer_parse(&(vela_usd_layer_desc){.name = "a.usda"}, text, size, &error));
    assert_error(error, code, words);
    assert_null(vela_usd_layer_parse(NULL, text, size, NULL));
}

static void errors_give_the_place_and_the_cause(void **state)
{
    (void)state;
    const char *bodies[][2] = {
        {"float é = x", "a.usda:3:11: expected a number, but found 'x'"},
        {"float3 a = (1, 2)", ":3:17: expected a tuple of exactly 3 items"},
        {"float2 a = (1, 2, 3)", ":3:19: expected a tuple of exactly 2 items"},
        {"int[] a = [1 2]", ":3:14: expected ',' or ']'"},
        {"int a = 3000000000", "3000000000 does not fit in the type int"},
        {"uint64 a = -1", "-1 does not fit"},
        {"int64 a = 9223372036854775808", "does not fit"},
        {"float a = 1,5", ":3:12: expected the end of the statement"},
        {"float a =", "found the end of the line"},
        {"string a = \"open", ":3:12: this string is not closed"},
        {"string a = \xe2\x80\x9c", "a curly quote"},
        {"string a = \"caf\xe9\"", ":3:16: the byte 0xe9 is not text in UTF-8"},
        {"float a\ndouble a", ":4:8: 'a' was declared before as float"},
        {"def \"Cube.001\" {}", ":3:5: USD allows no prim to be named \"Cube.001\""},
        {"def \"B\" {}\nover \"B\" {}", ":4:6: there is a prim \"B\" here already"},
        {"def \"B\" {", ":2:5: the file ends before the '}' of this prim"},
        {"rel a = <../../B>", "<../../B> is not a valid path"},
        {"rel a = [</B>, </B>]", "items 1 and 2 of the list are the same"},
        {"rel a = </B{x=y}>", "may not select a variant"},
        {"def \"B\" (references = @b@<B>) {}", "must start with /"},
        {"def \"B\" (inherits = </A.b>) {}", "must be the path of a prim"},
        {"def \"B\" (prepend kind = \"x\") {}", "kind is not a list"},
        {"def \"B\" (customData = { a = 1 }) {}", "an entry starts with its type"},
        {"def \"B\" (odd = [1, (2]) {}", "a bracket or a quote in this value is not closed"},
        {"float a.timeSamples = { nan: 1 }", "not a number"},
        {"<<<<<<< HEAD",
         ":3:1: expected a prim, a property or '}', but found the marker of a merge"},
        {"/* open", "a comment that never ends"},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(bodies); i++) {
        char text[200];
        int size = snprintf(text, sizeof text, "#usda 1.0\r\ndef \"A\" {\n%s\n}\n", bodies[i][0]);
        assert_refuses(text, (size_t)size, VELA_ERROR_FORMAT, bodies[i][1]);
    }
    assert_refuses("", 0, VELA_ERROR_FORMAT, "a.usda:1:1: the file is empty");
    assert_refuses("\xff\xfe#\0u\0", 6, VELA_ERROR_FORMAT, "UTF-16");
    assert_refuses("#usda 2.0", 9, VELA_ERROR_FORMAT, "only version 1");
    assert_refuses("#usda 1.0\n\0def", 14, VELA_ERROR_FORMAT, ":2:1: the byte 0x00");
    assert_refuses("version https://", 16, VELA_ERROR_FORMAT, "git lfs pull");
    assert_refuses("", (size_t)2 << 30, VELA_ERROR_LIMIT, "2 GiB");
}

static void limits_are_kept(void **state)
{
    (void)state;
    const char *floods[][3] = {{"", "def \"A%d\" {", "prims nest past the limit of 256"},
                               {"(d = {", "dictionary d%d = {", "dictionaries nest past"},
                               {"(", "key%d = 1\n", "the limit of 256 fields"}};
    for (size_t i = 0; i < VELA_COUNT_OF(floods); i++) {
        vela_text text = {0};
        vela_text_printf(&text, "#usda 1.0\n%s", floods[i][0]);
        for (int level = 0; level < 10000; level++) {
            const char *mark = strchr(floods[i][1], '%');
            vela_text_printf(&text, "%.*s%d%s", (int)(mark - floods[i][1]), floods[i][1], level,
                             mark + 2);
        }
        assert_refuses(text.bytes, text.length, VELA_ERROR_LIMIT, floods[i][2]);
        vela_text_free(&text);
    }
}

static void damaged_text_is_refused_or_survives_writing(void **state)
{
    (void)state;
    static const char marks[] = " \n\r;,.:=()[]{}<>@\"'#/*\\-0eN";
    uint64_t random = 5;
    int accepted = 0;
    for (int round = 0; round < 6000; round++) {
        char *text = strdup(layers_sample);
        size_t size = strlen(text), at = random_below(&random, (uint32_t)size);
        if (round % 8 == 0)
            size = at;
        else if (round % 2)
            text[at] = marks[random_below(&random, sizeof marks - 1)];
        else
            memmove(text + at, text + at + 1, size-- - at);
        vela_error error = {0};
        vela_usd_layer *layer = vela_usd_layer_parse(NULL, text, size, &error);
        if (layer) {
            accepted++;
            layers_touch(layer, VELA_USD_ROOT);
            layers_assert_round_trip(layer);
        } else {
            assert_error(error, VELA_ERROR_FORMAT, "(layer):");
        }
        vela_usd_layer_destroy(layer);
        free(text);
    }
    assert_in_range(accepted, 500, 5500);
}

static void reading_survives_a_lack_of_memory(void **state)
{
    (void)state;
    for (long fail_at = 1, done = false; !done; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_error error = {0};
        vela_usd_layer *layer =
            vela_usd_layer_parse(&(vela_usd_layer_desc){test_allocator(&memory)}, layers_sample,
                                 strlen(layers_sample), &error);
        done = !test_memory_failed(&memory);
        assert_int_equal(error.code, done ? VELA_OK : VELA_ERROR_MEMORY);
        vela_usd_layer_destroy(layer);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_form_is_read),
        cmocka_unit_test(files_from_windows_mean_the_same),
        cmocka_unit_test(errors_give_the_place_and_the_cause),
        cmocka_unit_test(limits_are_kept),
        cmocka_unit_test(damaged_text_is_refused_or_survives_writing),
        cmocka_unit_test(reading_survives_a_lack_of_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
