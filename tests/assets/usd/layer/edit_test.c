/* Edits and undoing. The model of a layer is what its own text reads back as. */
#include "assets/usd/layer/layer.h"
#include "tests/assets/usd/layer/layers.h"

#define PICK(random, array) (array)[random_below(random, VELA_COUNT_OF(array))]

static vela_usd_spec any_spec(const vela_usd_layer *layer, uint64_t *random)
{
    vela_usd_spec spec = 0;
    for (int tries = 0; tries < 8 && !vela_usd_spec_describe(layer, spec).name; tries++)
        spec = random_below(random, layer->specs.count + 1);
    return spec;
}

/* Most of these are wrong in some way. */
static bool edit_at_random(vela_usd_layer *layer, uint64_t *random, vela_error *error)
{
    const char *names[] = {"A", "B", "Light", "size", "x:y", "1st", "a b", "def"};
    const char *types[] = {"", "Mesh", "double", "half", "string", "asset[]", "float3"};
    const char *keys[] = {"default",      "default",     "targets",   "connect", "references",
                          "payload",      "subLayers",   "inherits",  "kind",    "active",
                          "variants",     "customData",  "odd",       "comment", "apiSchemas",
                          "nameChildren", "timeSamples", "permission"};
    const char *paths[] = {"/World", "/World/Light", "/A{v=x}B", "/Base.size"};
    const vela_usd_arc arcs[] = {{"./a.usda", .scale = 2}, {.prim = "/World/Light"}};
    const vela_usd_value values[] = {
        NO_VALUE,
        {VELA_USD_BLOCK},
        DOUBLE(random_between(random, -9, 9)),
        STRING(PICK(random, names)),
        vela_usd_array(VELA_USD_PATH, paths, random_below(random, 4)),
        vela_usd_array(VELA_USD_ARC, arcs, random_below(random, 3)),
        vela_usd_array(VELA_USD_ASSET, paths, random_below(random, 3)),
        vela_usd_array(VELA_USD_SAMPLES, (vela_usd_sample[]){{2, DOUBLE(1)}, {1, DOUBLE(2)}},
                       random_below(random, 3))};
    vela_usd_value value = PICK(random, values);
    vela_usd_spec spec = any_spec(layer, random), other = any_spec(layer, random);
    vela_usd_spec_desc desc = {random_below(random, 5),  PICK(random, names),
                               PICK(random, types),      random_below(random, 3),
                               !random_below(random, 3), !random_below(random, 3)};
    switch (random_below(random, 24)) {
    case 0:
        return vela_usd_spec_remove(layer, spec, error);
    case 1:
        return vela_usd_spec_ensure(layer, PICK(random, paths), error);
    case 2:
        return vela_usd_spec_copy(layer, other, desc.name, layer, spec, error);
    case 3:
        return vela_usd_spec_move(layer, spec, vela_usd_spec_parent(layer, other), other, error);
    case 4:
        return vela_usd_spec_move(layer, spec, other, 0, error);
    case 5:
        return vela_usd_spec_set_entry(layer, spec, PICK(random, keys), desc.name, value, error);
    case 6:
        return vela_usd_spec_set_sample(layer, spec, random_below(random, 3), value, error);
    case 7:
        return vela_usd_spec_set_attribute(layer, spec, desc.name, value, error);
    case 8:
        desc.type_name = vela_usd_spec_describe(layer, spec).type_name;
        desc.kind = vela_usd_spec_describe(layer, spec).kind;
        return vela_usd_spec_change(layer, spec, &desc, error);
    case 9:
    case 10:
        return vela_usd_spec_create(layer, spec, &desc, error);
    default:
        return vela_usd_spec_set(layer, spec, PICK(random, keys),
                                 random_below(random, 2) * random_below(random, 6), value, error);
    }
}

static void random_edits_are_written_and_undone_exactly(void **state)
{
    (void)state;
    enum {
        STEPS = 40
    };
    for (uint64_t seed = 0; seed < 40; seed++) {
        uint64_t random = seed;
        vela_usd_layer *layer = layers_parse(seed % 4 ? layers_sample : "#usda 1.0");
        vela_usd_mark marks[STEPS];
        char *texts[STEPS];
        for (int step = 0; step < STEPS; step++) {
            marks[step] = vela_usd_layer_mark(layer);
            texts[step] = layers_print(layer);
            while (vela_usd_layer_mark(layer) == marks[step]) {
                vela_error error = {0};
                if (!edit_at_random(layer, &random, &error))
                    assert_true(error.code && vela_usd_layer_mark(layer) == marks[step]);
            }
            layers_assert_round_trip(layer);
        }
        for (int round = 0; round < STEPS; round++) {
            uint32_t step = random_below(&random, STEPS);
            assert_true(vela_usd_layer_restore(layer, marks[step], NULL));
            assert_int_equal(vela_usd_layer_is_edited(layer), step > 0);
            layers_assert_text(layer, texts[step]);
        }
        assert_true(vela_usd_layer_restore(layer, marks[STEPS / 2], NULL));
        vela_usd_layer_end_marks(layer);
        layers_assert_text(layer, texts[STEPS / 2]);
        assert_false(vela_usd_layer_restore(layer, marks[0], NULL));
        for (int step = 0; step < STEPS; step++)
            free(texts[step]);
        vela_usd_layer_destroy(layer);
    }
}

/* The model is a layer in a batch that does not end, which frees and merges nothing. */
static void reusing_memory_changes_no_text(void **state)
{
    (void)state;
    enum {
        MARKS = 3
    };
    for (uint64_t seed = 0; seed < 8; seed++) {
        vela_usd_layer *layers[] = {layers_parse(layers_sample), layers_parse(layers_sample)};
        vela_usd_mark marks[2][MARKS];
        vela_usd_batch_begin(layers[1]);
        for (int i = 0; i < 2; i++) {
            uint64_t random = seed;
            for (int step = 0; step < 100 * MARKS; step++) {
                if (seed % 2 && step % 100 == 0)
                    marks[i][step / 100] = vela_usd_layer_mark(layers[i]);
                edit_at_random(layers[i], &random, NULL);
                for (int again = step % 10 ? 0 : 400; again--;)
                    assert_true(vela_usd_spec_set(layers[i], VELA_USD_ROOT,
                                                  again % 2 ? "one" : "other", 0,
                                                  DOUBLE(again + step), NULL));
            }
        }
        assert_true(layers[0]->pages.size < layers[1]->pages.size);
        assert_true(layers[0]->history.count < layers[1]->history.count);
        for (int mark = seed % 2 ? MARKS : 0; mark >= 0; mark--) {
            for (int i = 0; seed % 2 && mark < MARKS && i < 2; i++)
                assert_true(vela_usd_layer_restore(layers[i], marks[i][mark], NULL));
            char *expected = layers_print(layers[1]);
            layers_assert_text(layers[0], expected);
            free(expected);
        }
        assert_true(seed % 2 == 0 || !vela_usd_record_of(layers[0], VELA_USD_ROOT)->edits);
        vela_usd_layer_destroy(layers[0]);
        vela_usd_layer_destroy(layers[1]);
    }
}

static void an_edit_that_lacks_memory_changes_nothing(void **state)
{
    (void)state;
    test_memory memory = {0};
    uint64_t random = 77;
    int failures = 0;
    for (int round = 0; round < 20; round++) {
        vela_usd_layer *layer =
            vela_usd_layer_parse(&(vela_usd_layer_desc){test_allocator(&memory)}, layers_sample,
                                 strlen(layers_sample), NULL);
        vela_usd_layer_mark(layer);
        char *before = layers_print(layer);
        for (int step = 0; step < 400; step++) {
            vela_error error = {0};
            memory.fail_at = step % 3 ? memory.allocations + step % 3 : 0;
            bool ok = edit_at_random(layer, &random, &error);
            memory.fail_at = 0;
            failures += error.code == VELA_ERROR_MEMORY;
            if (error.code == VELA_ERROR_MEMORY)
                layers_assert_text(layer, before);
            if (ok) {
                free(before);
                before = layers_print(layer);
            }
        }
        free(before);
        vela_usd_layer_destroy(layer);
    }
    assert_true(failures > 20);
    assert_int_equal(memory.live_blocks, 0);
}

static void an_edit_after_undoing_ends_what_lay_ahead(void **state)
{
    (void)state;
    vela_error error = {0};
    vela_usd_layer *layer = vela_usd_layer_create(NULL, NULL);
    vela_usd_mark start = vela_usd_layer_mark(layer);
    vela_usd_spec first = vela_usd_spec_ensure(layer, "/A/B", NULL);
    vela_usd_mark ahead = vela_usd_layer_mark(layer);
    assert_true(vela_usd_layer_restore(layer, start, NULL));
    assert_int_not_equal(vela_usd_spec_ensure(layer, "/A/B", NULL), first);
    assert_null(vela_usd_spec_describe(layer, first).name);
    assert_false(vela_usd_layer_restore(layer, ahead, &error));
    assert_error(error, VELA_ERROR_HANDLE, "no longer in its history");
    assert_false(vela_usd_layer_restore(layer, 0, NULL));
    vela_usd_layer_destroy(layer);
}

static void a_copy_leads_into_itself(void **state)
{
    (void)state;
    vela_usd_layer *layer = layers_parse(layers_sample), *other = vela_usd_layer_create(NULL, NULL);
    assert_true(vela_usd_spec_copy(other, vela_usd_spec_ensure(other, "/Top", NULL), "Twin", layer,
                                   vela_usd_spec_find(layer, "/World"), NULL));
    vela_usd_layer_destroy(layer);
    vela_usd_value lights = vela_usd_spec_get(other, vela_usd_spec_find(other, "/Top/Twin.lights"),
                                              "targets", VELA_USD_DELETE);
    assert_string_equal(lights.texts[0], "/Top/Twin/Light");
    assert_string_equal(lights.texts[1], "/Base");
    vela_usd_layer_destroy(other);
}

static void watchers_hear_of_edits_and_of_undoing(void **state)
{
    (void)state;
    vela_usd_layer *layer = layers_parse(layers_sample);
    vela_usd_spec light = vela_usd_spec_find(layer, "/World/Light"),
                  world = vela_usd_spec_parent(layer, light);
    vela_usd_mark start = vela_usd_layer_mark(layer);
    layer->watchers++;
    assert_true(vela_usd_spec_set(layer, light, "active", 0, DOUBLE(0), NULL));
    assert_true(vela_usd_spec_move(layer, light, VELA_USD_ROOT, 0, NULL));
    assert_true(vela_usd_layer_restore(layer, start, NULL));
    const vela_usd_spec parents[] = {world, world, VELA_USD_ROOT, VELA_USD_ROOT, world, world};
    assert_int_equal(layer->changes.count, VELA_COUNT_OF(parents));
    for (uint32_t i = 0; i < layer->changes.count; i++) {
        assert_int_equal(layer->changes.items[i].parent, parents[i]);
        assert_int_equal(layer->changes.items[i].key, i % 5 ? 0 : VELA_USD_KEY_ACTIVE);
    }
    vela_usd_layer_destroy(layer);
}

static void wrong_edits_are_named(void **state)
{
    (void)state;
    vela_error error = {0};
    vela_usd_layer *layer = layers_parse(layers_sample);
    vela_usd_spec world = vela_usd_spec_find(layer, "/World"), deepest = world;
    assert_false(vela_usd_spec_set_attribute(layer, world, "tint", DOUBLE(1), &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "</World.tint>: default: it takes half3, not double");
    assert_false(vela_usd_spec_set_attribute(layer, world, "u", DOUBLE(256), &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "256 does not fit in the type uchar");
    assert_false(
        vela_usd_spec_create(layer, world, &(vela_usd_spec_desc){.name = "Cube.001"}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "no prim to be named \"Cube.001\"");
    assert_false(
        vela_usd_spec_create(layer, world, &(vela_usd_spec_desc){.name = "Light"}, &error));
    assert_error(error, VELA_ERROR_EXISTS, "\"Light\" already");
    assert_false(
        vela_usd_spec_move(layer, world, vela_usd_spec_find(layer, "/World/Light"), 0, &error));
    assert_error(error, VELA_ERROR_CYCLE, "into itself");
    assert_false(vela_usd_spec_set(layer, world, "scale", 0, DOUBLE(1), &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "does not allow such a key");
    assert_false(vela_usd_layer_is_edited(layer));
    while (deepest)
        deepest = vela_usd_spec_create(layer, deepest, &(vela_usd_spec_desc){.name = "A"}, &error);
    assert_error(error, VELA_ERROR_LIMIT, "the limit of 256");
    layers_assert_round_trip(layer);
    vela_usd_layer_destroy(layer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_edits_are_written_and_undone_exactly),
        cmocka_unit_test(reusing_memory_changes_no_text),
        cmocka_unit_test(an_edit_that_lacks_memory_changes_nothing),
        cmocka_unit_test(an_edit_after_undoing_ends_what_lay_ahead),
        cmocka_unit_test(a_copy_leads_into_itself),
        cmocka_unit_test(watchers_hear_of_edits_and_of_undoing),
        cmocka_unit_test(wrong_edits_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
