#include "tests/assets/usd/compose/stages.h"

static layer_texts level = {{
    "(\n    subLayers = [@1.usda@ (offset = 10)]\n)\n",
    "def \"W\" { def \"A\" (references = @2.usda@) {}\n def \"B\" (payload = @2.usda@) {}\n"
    "def \"I\" (references = @2.usda@; instanceable = true) {} }",
    "(defaultPrim = \"Car\")\ndef \"Car\" (variantSets = \"paint\"; variants = { string paint = "
    "\"red\" }) { def \"Wheel\" (payload = @3.usda@</T>) { float size = 1 }\n"
    "variantSet \"paint\" = { \"red\" { int hue = 1 } \"blue\" { int hue = 2\n def \"Fin\" {} } } "
    "}",
    "def \"T\" { def \"Tyre\" {} }",
}};

static vela_usd_value number(const double *value)
{
    return vela_usd_single(VELA_USD_DOUBLE, value);
}

static void assert_text(const vela_usd_layer *layer, const char *expected)
{
    vela_text text = print_layer(layer);
    assert_string_equal(text.bytes, expected);
    vela_text_free(&text);
}

static void an_override_reverts_without_trace(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(&level);
    vela_text before = print_layer(vela_stage_target(stage));
    vela_prim wheel = prim_at(stage, "/W/A/Wheel");
    assert_true(vela_prim_set(stage, wheel, "size", VELA_DEFAULT_TIME, number(&(double){2}), NULL));
    vela_property size = vela_prim_property(stage, wheel, "size");
    assert_true(size.value.type == VELA_USD_FLOAT && size.value.floats[0] == 2);
    assert_ptr_equal(size.source.layer, vela_stage_local_layer(stage, 0));
    assert_true(number_at(stage, "/W/B/Wheel", "size", 0) == 1);
    assert_true(vela_prim_revert(stage, wheel, "size", NULL));
    assert_true(number_at(stage, "/W/A/Wheel", "size", 0) == 1);
    assert_text(vela_stage_target(stage), before.bytes);

    vela_error error;
    assert_false(vela_prim_set(stage, wheel, "size", VELA_DEFAULT_TIME,
                               vela_usd_single(VELA_USD_STRING, &(const char *){"big"}), &error));
    assert_false(vela_prim_set(stage, prim_at(stage, "/W/I/Wheel"), "size", VELA_DEFAULT_TIME,
                               number(&(double){2}), &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "</W/I/Wheel> is inside an instance");
    assert_text(vela_stage_target(stage), before.bytes);
    vela_text_free(&before);
    vela_stage_destroy(stage);
}

static void edits_are_mapped_into_their_target(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(&level);
    vela_prim wheel = prim_at(stage, "/W/A/Wheel");
    vela_error error;
    assert_true(vela_stage_set_target(stage, layer_numbered(stage, 2), NULL, NULL));
    assert_true(vela_prim_set(stage, wheel, "size", 15, number(&(double){3}), NULL));
    assert_true(vela_prim_property(stage, wheel, "size").samples.samples[0].time == 5);
    assert_true(number_at(stage, "/W/I/Wheel", "size", 15) == 3);

    assert_true(vela_prim_set_targets(stage, wheel, "body", &(const char *){"/W/A"}, 1, NULL));
    vela_usd_value paths;
    assert_true(vela_prim_targets(stage, prim_at(stage, "/W/B/Wheel"), "body", &paths, NULL));
    assert_string_equal(paths.texts[0], "/W/B");
    assert_false(vela_prim_set_targets(stage, wheel, "body", &(const char *){"/W/B"}, 1, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "outside");
    assert_false(vela_prim_override(stage, prim_at(stage, "/W"), &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "takes no opinions");

    assert_true(vela_stage_set_target(stage, layer_numbered(stage, 2), "/Car{paint=red}", NULL));
    assert_true(vela_stage_define(stage, "/W/A/Flame", "Mesh", NULL).id);
    assert_true(vela_usd_spec_find(layer_numbered(stage, 2), "/Car{paint=red}Flame"));
    assert_string_equal(vela_prim_describe(stage, prim_at(stage, "/W/B/Flame")).type_name, "Mesh");
    assert_true(vela_stage_set_target(stage, layer_numbered(stage, 2), "/Car{paint=blue}", NULL));
    assert_false(vela_stage_define(stage, "/W/A/Wave", NULL, &error).id);
    assert_false(vela_usd_spec_find(layer_numbered(stage, 2), "/Car{paint=blue}Wave"));
    vela_stage_destroy(stage);
}

static void variants_switch(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(&level);
    vela_prim car = prim_at(stage, "/W/A");
    vela_usd_value value;
    assert_true(vela_prim_variants(stage, car, "paint", &value, NULL));
    assert_true(value.count == 2 && strcmp(value.texts[0], "blue") == 0);
    vela_error error;
    assert_false(vela_prim_select(stage, car, "paint", "green", &error));
    assert_error(error, VELA_ERROR_NOT_FOUND, "{paint=green}");
    assert_true(vela_prim_select(stage, car, "paint", "blue", NULL));
    assert_true(number_at(stage, "/W/A", "hue", 0) == 2 && prim_at(stage, "/W/A/Fin").id);
    assert_true(vela_prim_variant_sets(stage, car, &value, NULL));
    assert_string_equal(vela_usd_text(vela_usd_lookup(value, "paint"), 0, ""), "blue");
    assert_true(vela_prim_select(stage, car, "paint", NULL, NULL));
    assert_false(vela_stage_find(stage, "/W/A/Fin").id);
    assert_false(vela_usd_spec_first_child(vela_stage_target(stage), VELA_USD_ROOT));
    vela_stage_destroy(stage);
}

static void payloads_load_one_by_one(void **state)
{
    (void)state;
    vela_stage *stage = try_stage(&level, (vela_stage_desc){.unloaded = true}, NULL);
    assert_null(layer_numbered(stage, 3));
    vela_prim_info info = vela_prim_describe(stage, prim_at(stage, "/W/B"));
    assert_true(info.has_payload && !info.is_loaded && !info.is_present);
    assert_true(vela_prim_load(stage, prim_at(stage, "/W/B"), true, NULL));
    prim_at(stage, "/W/B/Wheel/Tyre");
    assert_false(vela_stage_find(stage, "/W/A/Wheel/Tyre").id);
    assert_true(vela_prim_load(stage, prim_at(stage, "/W/B/Wheel"), false, NULL));
    assert_false(vela_stage_find(stage, "/W/B/Wheel/Tyre").id);
    assert_true(vela_prim_load(stage, vela_stage_root(stage), true, NULL));
    assert_true(prim_at(stage, "/W/B/Wheel/Tyre").id && prim_at(stage, "/W/A/Wheel/Tyre").id);
    assert_true(vela_stage_mute(stage, layer_numbered(stage, 3), true, NULL));
    assert_false(vela_stage_find(stage, "/W/B/Wheel/Tyre").id);
    vela_stage_destroy(stage);
}

static void count_changes(void *user, vela_stage *stage, const vela_stage_change *changes,
                          uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        ((int *)user)[changes[i].kind]++;
    assert_false(vela_stage_update(stage, NULL));
}

static void notices_name_only_what_changed(void **state)
{
    (void)state;
    vela_stage *stage = open_stage(&level);
    int counts[VELA_PROPERTY_CHANGED + 1] = {0};
    assert_true(vela_stage_listen(stage, count_changes, counts, NULL));
    assert_true(vela_stage_set_target(stage, layer_numbered(stage, 2), NULL, NULL));
    vela_prim wheel = prim_at(stage, "/W/A/Wheel");
    assert_true(vela_prim_set(stage, wheel, "size", VELA_DEFAULT_TIME, number(&(double){2}), NULL));
    assert_memory_equal(counts, ((int[]){0, 0, 0, 0, 3}), sizeof counts);
    assert_true(vela_prim_revert(stage, wheel, NULL, NULL));
    assert_memory_equal(counts, ((int[]){0, 6, 0, 0, 3}), sizeof counts);
    vela_stage_stop_listening(stage, count_changes, counts);
    assert_true(vela_stage_define(stage, "/W/A/Door", NULL, NULL).id);
    assert_int_equal(counts[VELA_PRIM_ADDED], 0);
    vela_stage_destroy(stage);
}

static bool take_step(vela_stage *stage, int step, vela_error *error)
{
    vela_prim car = vela_stage_find(stage, "/W/A");
    switch (step) {
    case 0:
        return vela_prim_select(stage, car, "paint", "blue", error);
    case 1:
        return vela_stage_define(stage, "/W/New/Deep", "Xform", error).id;
    case 2:
        return vela_prim_add_link(stage, vela_stage_find(stage, "/W/New"), VELA_ARC_REFERENCE,
                                  (vela_usd_arc){"2.usda", "/Car/Wheel"}, error);
    case 3:
        return vela_prim_load(stage, car, false, error);
    default:
        return vela_stage_reload(stage, "2.usda", error);
    }
}

static void running_out_of_memory_changes_nothing(void **state)
{
    (void)state;
    for (long fail_at = 1;; fail_at++) {
        test_memory memory = {.fail_at = fail_at};
        vela_error error;
        vela_stage *stage = try_stage(&level, (vela_stage_desc){test_allocator(&memory)}, &error);
        bool done = stage;
        for (int step = 0; done && step < 5; step++) {
            memory.fail_at = 0;
            long spent = memory.allocations;
            vela_text before = describe_stage(stage), text = print_layer(vela_stage_target(stage));
            memory.allocations = spent;
            memory.fail_at = fail_at;
            done = take_step(stage, step, &error);
            if (!done) {
                assert_true(vela_stage_update(stage, NULL));
                assert_stage(stage, before.bytes);
                assert_text(vela_stage_target(stage), text.bytes);
            }
            vela_text_free(&before);
            vela_text_free(&text);
        }
        if (!done)
            assert_error(error, VELA_ERROR_MEMORY, "memory");
        vela_stage_destroy(stage);
        assert_int_equal(memory.live_blocks, 0);
        if (!test_memory_failed(&memory))
            break;
    }
}

static void add_changes(void *total, vela_stage *stage, const vela_stage_change *changes,
                        uint32_t count)
{
    (void)stage, (void)changes;
    *(uint32_t *)total += count;
}

static void setting_overrides_every_frame_allocates_nothing(void **state)
{
    (void)state;
    test_memory memory = {0};
    vela_stage *stage =
        try_stage(&level, (vela_stage_desc){.allocator = test_allocator(&memory)}, NULL);
    vela_prim wheel = prim_at(stage, "/W/A/Wheel");
    assert_true(vela_prim_set(stage, wheel, "once", VELA_DEFAULT_TIME, number(&(double){7}), NULL));
    vela_usd_value once = vela_prim_get(stage, wheel, "once");
    long settled = 0;
    uint32_t heard = 0;
    assert_true(vela_stage_listen(stage, add_changes, &heard, NULL));
    for (int frame = 0; frame < 6000; frame++) {
        settled = frame == 2000 ? memory.allocations : settled;
        vela_usd_value value = number(&(double){frame});
        assert_true(vela_prim_set(stage, wheel, "size", VELA_DEFAULT_TIME, value, NULL));
        assert_true(vela_prim_set(stage, wheel, "spin", frame % 8, value, NULL));
        assert_false(vela_prim_select(stage, wheel, "none", "such", NULL));
    }
    assert_int_equal(memory.allocations, settled);
    assert_int_equal(heard, 2 * 6000);
    assert_true(once.doubles[0] == 7 && number_at(stage, "/W/A/Wheel", "spin", 2) == 5994);
    vela_stage_destroy(stage);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_override_reverts_without_trace),
        cmocka_unit_test(edits_are_mapped_into_their_target),
        cmocka_unit_test(variants_switch),
        cmocka_unit_test(payloads_load_one_by_one),
        cmocka_unit_test(notices_name_only_what_changed),
        cmocka_unit_test(setting_overrides_every_frame_allocates_nothing),
        cmocka_unit_test(running_out_of_memory_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
