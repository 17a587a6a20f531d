/* What a layer's text looks like after edits. */
#include "tests/assets/usd/layer/layers.h"

static void a_new_layer_is_written_in_the_usual_form(void **state)
{
    (void)state;
    vela_usd_layer *layer = vela_usd_layer_create(NULL, NULL);
    layers_assert_text(layer, "#usda 1.0\n");
    vela_usd_spec ship = vela_usd_spec_create(
        layer, VELA_USD_ROOT, &(vela_usd_spec_desc){VELA_USD_PRIM, "Ship", "Xform", VELA_USD_DEF},
        NULL);
    vela_usd_spec at = vela_usd_spec_set_attribute(
        layer, ship, "at", vela_usd_single(VELA_USD_FLOAT3, (float[]){0.1f, -0.0f, 3e20f}), NULL);
    assert_true(vela_usd_spec_set(layer, VELA_USD_ROOT, "defaultPrim", 0, STRING("Ship"), NULL));
    assert_true(vela_usd_spec_set(
        layer, ship, "references", VELA_USD_PREPEND,
        vela_usd_single(VELA_USD_ARC, &(vela_usd_arc){"./hull.glb", .offset = 5}), NULL));
    assert_true(vela_usd_spec_set_sample(layer, at, 24,
                                         vela_usd_single(VELA_USD_INT3, (int[]){1, 2, 3}), NULL));
    assert_true(vela_usd_spec_set_sample(layer, at, 0.5, (vela_usd_value){VELA_USD_BLOCK}, NULL));
    assert_true(vela_usd_spec_ensure(layer, "/Ship{paint=red}Gun", NULL));
    layers_assert_text(layer, "#usda 1.0\n(\n    defaultPrim = \"Ship\"\n)\n\n"
                              "def Xform \"Ship\" (\n"
                              "    prepend references = @./hull.glb@ (offset = 5)\n)\n{\n"
                              "    float3 at = (0.1, -0, 3e20)\n"
                              "    float3 at.timeSamples = {\n"
                              "        0.5: None,\n        24: (1, 2, 3),\n    }\n\n"
                              "    variantSet \"paint\" = {\n        \"red\" {\n"
                              "            over \"Gun\"\n            {\n            }\n"
                              "        }\n    }\n}\n");
    vela_usd_layer_destroy(layer);
}

static void an_edit_changes_only_its_own_lines(void **state)
{
    (void)state;
#define BEFORE                                                                                     \
    "#usda 1.0\n\n# Level one.\ndef \"A\" (\n\tkind = 'group' # Why.\n)\n{\n\tfloat a = "          \
    "1.500\n\n\t# Speed.\n"
#define AFTER "\tdef \"B\" {  int  c=1  }\n"
    vela_usd_layer *layer =
        layers_parse(BEFORE "\tfloat b = 1 # m/s\n\t// Gone.\n\tint gone\n" AFTER "\t# End.\n}");
    vela_usd_spec a = vela_usd_spec_find(layer, "/A");
    assert_true(vela_usd_spec_set_attribute(layer, a, "b", DOUBLE(2.5), NULL));
    assert_true(vela_usd_spec_set_attribute(layer, a, "a", DOUBLE(1.5), NULL));
    assert_true(vela_usd_spec_set_attribute(layer, a, "new", DOUBLE(7), NULL));
    assert_true(vela_usd_spec_remove(layer, vela_usd_spec_find(layer, "/A.gone"), NULL));
    layers_assert_text(layer,
                       BEFORE "\tfloat b = 2.5 # m/s\n" AFTER "\tdouble new = 7\n\t# End.\n}\n");
    vela_usd_layer_destroy(layer);
}

static void comments_and_the_unknown_outlast_a_rewrite(void **state)
{
    (void)state;
    vela_usd_layer *layer = layers_parse(layers_sample), *copy = layers_copy(layer);
    layers_assert_text(layer, layers_sample);
    layers_touch(layer, VELA_USD_ROOT);
    layers_assert_round_trip(layer);
    layers_assert_round_trip(copy);
    const char *kept[] = {
        "# Above",    "# Beside",  "studio = [1, (2", "relocates",   "// Before", "rootPrims",
        "/* Opening", "weight",    "# Closing",       "# Brace",     "# A size",  "# Metres",
        "post curve", "w(1), {2}", "nameChildren",    "// One line", "# Last",    "# The end"};
    char *text = layers_print(layer), *at = text;
    for (size_t i = 0; i < VELA_COUNT_OF(kept); i++)
        assert_non_null(at = strstr(at, kept[i]));
    free(text);
    vela_usd_layer_destroy(layer);
    vela_usd_layer_destroy(copy);
}

static void any_text_stays_text(void **state)
{
    (void)state;
    static const char letters[] = "\"'\\@@@\n\r\t#{}<>a1\x01\xc3\xa9\xff";
    uint64_t random = 9;
    vela_usd_layer *layer = vela_usd_layer_create(NULL, NULL);
    int assets = 0;
    for (int round = 0; round < 3000; round++) {
        char path[16], text[10] = "";
        for (uint32_t i = random_below(&random, sizeof text); i > 0; i--)
            text[i - 1] = letters[random_below(&random, round % 2 ? 6 : sizeof letters - 1)];
        snprintf(path, sizeof path, "/P%d", round);
        vela_usd_spec prim = vela_usd_spec_ensure(layer, path, NULL);
        assert_true(vela_usd_spec_set_entry(layer, prim, "customData", text, STRING(text), NULL));
        assert_true(vela_usd_spec_set(layer, prim, "comment", 0, STRING(text), NULL));
        assets += vela_usd_spec_set_attribute(
                      layer, prim, "a", vela_usd_single(VELA_USD_ASSET, &(const char *){text}),
                      NULL) != 0;
        vela_usd_spec_set(layer, prim, "relocates", 0,
                          vela_usd_single(VELA_USD_UNKNOWN, &(const char *){text}), NULL);
    }
    assert_true(assets > 1000);
    layers_assert_round_trip(layer);
    vela_usd_layer_destroy(layer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_new_layer_is_written_in_the_usual_form),
        cmocka_unit_test(an_edit_changes_only_its_own_lines),
        cmocka_unit_test(comments_and_the_unknown_outlast_a_rewrite),
        cmocka_unit_test(any_text_stays_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
