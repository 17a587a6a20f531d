#include "tests/assets/usd/compose/stages.h"

#include <limits.h>

static void assert_fault(layer_texts *files, vela_error_code code, const char *words)
{
    vela_stage *stage = open_stage(files);
    uint32_t count;
    const vela_stage_fault *faults = vela_stage_faults(stage, &count);
    assert_int_equal(count, 1);
    assert_error(faults[0], code, words);
    prim_at(stage, "/A");
    vela_stage_destroy(stage);
}

static void faults_name_their_chain(void **state)
{
    (void)state;
    assert_fault(TEXTS("def \"A\" (references = @1.usda@</B>) {}\n"
                       "def \"Twin\" (references = @1.usda@</B>) {}",
                       "def \"B\" { def \"C\" (payload = @.\\x\\..\\2.usda@) {} }"),
                 VELA_ERROR_NOT_FOUND,
                 "0.usda</A/C> references 1.usda</B/C> has the payload 2.usda: no such file");
    assert_fault(TEXTS("def \"A\" (references = @1.usda@</B>) {}",
                       "def \"B\" (references = @0.usda@</A>) {}"),
                 VELA_ERROR_CYCLE, "1.usda</B> references 0.usda</A> references 1.usda</B>: ");
    assert_fault(TEXTS("(subLayers = [@1.usda@])", "(subLayers = [@0.usda@])\ndef \"A\" {}"),
                 VELA_ERROR_CYCLE, "0.usda has the sublayer 1.usda has the sublayer 0.usda: ");
    assert_fault(TEXTS("def \"A\" (references = @1.usda@</B>) {}",
                       "(subLayers = [@2.usda@])\ndef \"B\" {}", "def def"),
                 VELA_ERROR_FORMAT, "1.usda has the sublayer 2.usda: 2.usda:2:");
    assert_fault(TEXTS("def \"A\" (references = </B>) {}"), VELA_ERROR_NOT_FOUND, "no such prim");
    assert_fault(TEXTS("def \"A\" (references = @1.usda@) {}", ""), VELA_ERROR_NOT_FOUND,
                 "defaultPrim");
    assert_fault(TEXTS("def \"A\" (references = </B> (scale = -1)) {}\ndef \"B\" {}"),
                 VELA_ERROR_FORMAT, "time scale");
}

static void a_link_that_is_too_long_leads_nowhere(void **state)
{
    (void)state;
    char text[6000];
    snprintf(text, sizeof text, "def \"A\" (references = @./%05000d/1.usda@</B>) {}", 9);
    vela_stage *stage = open_stage(TEXTS(text, "def \"B\" {}"));
    char path[8];
    assert_true(vela_stage_resolve(stage, layer_numbered(stage, 0), strchr(text, '.'), path,
                                   sizeof path) >= PATH_MAX);
    assert_true(strlen(vela_stage_layer_at(stage, 1).path) >= PATH_MAX);
    vela_stage_destroy(stage);
}

/* Found at random: each holds another, though no single prim's arcs make a cycle. */
static void an_instance_that_contains_itself_is_cut_short(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(
        TEXTS("def \"A\" { over \"C\" (references = [@1.usda@</A>, @1.usda@</C>]) {} }\n"
              "def \"C\" (references = [@2.usda@</A>, </D>]) {}\n"
              "def \"D\" { over \"B\" { class \"B\" (references = @1.usda@</A>) {} } }\n",
              "def \"A\" { def \"A\" (payload = @2.usda@</A>) {} }\n",
              "def \"A\" (specializes = </C>; instanceable = true) {}\n"));
    uint32_t count, found = 0;
    const vela_stage_fault *faults = vela_stage_faults(stage, &count);
    for (uint32_t i = 0; i < count; i++)
        found += strstr(faults[i].message, "this instance contains itself") != NULL;
    assert_true(found);
    vela_stage_destroy(stage);
}

static void features_are_refused_by_name(void **state)
{
    (void)state;
    assert_fault(TEXTS("(relocates = { </A/B>: </A/C> })\ndef \"A\" {}"), VELA_ERROR_UNSUPPORTED,
                 "relocates");
    assert_fault(TEXTS("def \"A\" (clips = { dictionary default = {} }) {}"),
                 VELA_ERROR_UNSUPPORTED, "value clips");
    assert_fault(TEXTS("def \"A\" (references = @`${FILE}`@) {}"), VELA_ERROR_UNSUPPORTED,
                 "expression");
    assert_fault(TEXTS("def \"A\" (variantSets = \"v\"; variants = { string v = \"`${V}`\" }) {}"),
                 VELA_ERROR_UNSUPPORTED, "expression");
}

static void a_missing_layer_can_arrive_later(void **state)
{
    (void)state;
    layer_texts *files = TEXTS("def \"A\" (references = @1.usda@</B>) {}");
    vela_stage *stage = open_stage(files);
    vela_error error;
    assert_false(vela_stage_reload(stage, "1.usda", &error));
    files->texts[1] = "def \"B\" { def \"C\" {} }";
    assert_true(vela_stage_reload(stage, "./1.usda", &error));
    uint32_t count;
    vela_stage_faults(stage, &count);
    assert_int_equal(count, 0);

    vela_prim kept = prim_at(stage, "/A/C");
    files->texts[1] = "def \"B\" {";
    assert_false(vela_stage_reload(stage, "1.usda", &error));
    assert_error(error, VELA_ERROR_FORMAT, "1.usda:2:");
    files->texts[1] = "def \"B\" { def \"D\" {}\n def \"C\" {} }";
    assert_true(vela_stage_reload(stage, "1.usda", &error));
    assert_stage(stage, "/A: 0/A 1/B; /A/D: 1/B/D; /A/C: 1/B/C; ");
    assert_int_equal(prim_at(stage, "/A/C").id, kept.id);
    vela_stage_destroy(stage);
}

/* Twelve levels of ten children, each with an arc to the next level. */
static vela_text multiplying_layer(const char *arc)
{
    vela_text text = {0};
    for (int level = 0; level < 12; level++) {
        vela_text_printf(&text, "%s \"L%d\" {\n", level ? "class" : "def", level);
        for (int child = 0; child < 10; child++)
            vela_text_printf(&text, "def \"C%d\" (%s = </L%d>) {}\n", child, arc, level + 1);
        vela_text_append(&text, "}\n");
    }
    vela_text_append(&text, "class \"L12\" {}");
    return text;
}

static void assert_refused(layer_texts *files, uint32_t max_prims, const char *words)
{
    test_memory memory = {0};
    vela_error error;
    assert_null(try_stage(files, (vela_stage_desc){test_allocator(&memory), .max_prims = max_prims},
                          &error));
    assert_error(error, VELA_ERROR_LIMIT, words);
    assert_int_equal(memory.live_blocks, 0);
}

static void what_multiplies_is_refused(void **state)
{
    (void)state;
    const char *arcs[] = {"references", "payload", "inherits", "specializes"};
    for (size_t i = 0; i < VELA_COUNT_OF(arcs); i++) {
        vela_text text = multiplying_layer(arcs[i]);
        assert_refused(TEXTS(text.bytes), 0, "limit of 10000000 prims");
        vela_text_free(&text);
    }

    static char texts[3][MOST_TEXTS][160];
    layer_texts files[3] = {0};
    for (int i = 0; i < 40; i++) {
        snprintf(texts[0][i], sizeof texts[0][i], "(subLayers = [@%d.usda@, @./%d.usda@])", i + 1,
                 i + 1);
        snprintf(texts[1][i], sizeof texts[1][i],
                 "def \"A\" (references = [@%d.usda@</A>, @%d.usda@</A> (offset = 1)]) {}", i + 1,
                 i + 1);
        snprintf(texts[2][i], sizeof texts[2][i],
                 "def \"A\" { def \"B\" (references = @%d.usda@</A>) {}\n"
                 "def \"C\" (references = @%d.usda@</A>) {} }",
                 i + 1, i + 1);
        for (int kind = 0; kind < 3; kind++)
            files[kind].texts[i] = texts[kind][i];
    }
    vela_text chain = {0};
    for (int i = 0; i < 300; i++)
        vela_text_printf(&chain, "def \"P%d\" (references = </P%d>) {}\n", i, i + 1);
    assert_refused(TEXTS(chain.bytes), 0, "arcs one after another");
    vela_text_free(&chain);
    assert_refused(&files[0], 0, "sublayers");
    assert_refused(&files[1], 0, "arcs for one prim");
    assert_refused(&files[2], 0, "10000000 prims");
    assert_refused(TEXTS("def \"A\" { def \"B\" {}\n def \"C\" {} }"), 2, "limit of 2 prims");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faults_name_their_chain),
        cmocka_unit_test(a_link_that_is_too_long_leads_nowhere),
        cmocka_unit_test(an_instance_that_contains_itself_is_cut_short),
        cmocka_unit_test(features_are_refused_by_name),
        cmocka_unit_test(a_missing_layer_can_arrive_later),
        cmocka_unit_test(what_multiplies_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
