/* Saving, and binary layers. */
#include "tests/assets/usd/layer/layers.h"

#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>

static vela_usd_layer *open_edited(fixture *test)
{
    fixture_write(test, "a.usda", layers_sample, strlen(layers_sample));
    vela_usd_layer *layer = vela_usd_layer_open(NULL, fixture_path(test, "a.usda"), NULL);
    assert_true(vela_usd_spec_ensure(layer, "/New", NULL));
    return layer;
}

static void assert_file(fixture *test, const char *name, const char *expected)
{
    vela_usd_layer *layer = vela_usd_layer_open(NULL, fixture_path(test, name), NULL);
    assert_non_null(layer);
    layers_assert_text(layer, expected);
    vela_usd_layer_destroy(layer);
}

static void saving_never_loses_another_writers_work(void **state)
{
    fixture *test = *state;
    vela_usd_layer *layer = open_edited(test);
    char *text = layers_print(layer);
    for (int twice = 0; twice < 2; twice++) {
        assert_true(vela_usd_layer_save(layer, NULL, NULL));
        assert_false(vela_usd_layer_is_edited(layer) || vela_usd_layer_is_outdated(layer));
        assert_file(test, "a.usda", text);
    }
    fixture_write(test, "a.usda", "#usda 1.0", 9);
    assert_true(vela_usd_layer_is_outdated(layer));
    assert_false(vela_usd_layer_save(layer, NULL, &test->error));
    assert_error(test->error, VELA_ERROR_EXISTS, "a.usda: someone else has changed the file");
    assert_true(
        vela_usd_layer_save(layer, &(vela_usd_save_desc){fixture_path(test, "b.usda")}, NULL));
    assert_string_equal(vela_usd_layer_file(layer), test->path);
    assert_false(vela_usd_layer_save(layer, &(vela_usd_save_desc){fixture_path(test, "a.usda")},
                                     &test->error));
    assert_error(test->error, VELA_ERROR_EXISTS, "there is such a file already");
    assert_file(test, "a.usda", "#usda 1.0");
    assert_true(vela_usd_layer_save(layer, &(vela_usd_save_desc){test->path, true}, NULL));
    assert_file(test, "a.usda", text);
    free(text);
    vela_usd_layer_destroy(layer);
}

static void a_failed_save_leaves_the_old_file(void **state)
{
    fixture *test = *state;
    vela_usd_layer *layer = open_edited(test);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_FSIZE, &usual), 0);
    signal(SIGXFSZ, SIG_IGN);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, usual.rlim_max}), 0);
    bool saved = vela_usd_layer_save(layer, NULL, NULL);
    assert_int_equal(setrlimit(RLIMIT_FSIZE, &usual), 0);
    assert_false(saved);
    assert_int_equal(chmod(fixture_path(test, "a.usda"), 0444), 0);
    assert_false(vela_usd_layer_save(layer, NULL, &test->error));
    assert_error(test->error, VELA_ERROR_IO, "read-only");
    assert_false(vela_usd_layer_save(layer, &(vela_usd_save_desc){fixture_path(test, "a.usdc")},
                                     &test->error));
    assert_error(test->error, VELA_ERROR_UNSUPPORTED, "only text");
    assert_true(vela_usd_layer_is_edited(layer));
    assert_file(test, "a.usda", layers_sample);
    vela_usd_layer_destroy(layer);
}

/* With a stand-in for usdcat, or with none if `script` is NULL. */
static vela_usd_layer *open_binary(fixture *test, const char *script)
{
    if (script) {
        fixture_write(test, "bin/usdcat", script, strlen(script));
        assert_int_equal(chmod(fixture_path(test, "bin/usdcat"), 0755), 0);
    }
    const char *now = getenv("PATH");
    char *usual = strdup(now ? now : "");
    setenv("PATH", fixture_path(test, "bin"), true);
    vela_usd_layer *layer = vela_usd_layer_open(NULL, fixture_path(test, "b.usd"), &test->error);
    setenv("PATH", usual, true);
    free(usual);
    return layer;
}

static void binary_layers_go_through_usdcat(void **state)
{
    fixture *test = *state;
    fixture_write(test, "b.usd", "PXR-USDC crate\n", 15);
    assert_null(open_binary(test, NULL));
    assert_error(test->error, VELA_ERROR_UNSUPPORTED, "b.usd: a binary USD file needs usdcat");
    assert_null(open_binary(test, "#!/bin/sh\necho '#usda 1.0'; echo 'bad crate' >&2; exit 1"));
    assert_error(test->error, VELA_ERROR_FORMAT, "usdcat cannot read it: bad crate");
    vela_usd_layer *layer =
        open_binary(test, "#!/bin/sh\nread a b <\"$1\"; echo '#usda 1.0'; echo \"def '$b' {}\"");
    assert_true(layer && vela_usd_spec_find(layer, "/crate"));
    assert_false(vela_usd_layer_save(layer, NULL, &test->error));
    assert_error(test->error, VELA_ERROR_UNSUPPORTED, "save it as a .usda");
    vela_usd_layer_destroy(layer);
}

static void a_package_of_several_layers_is_flattened(void **state)
{
    fixture *test = *state;
    char package[2][36] = {"PK\3\4"};
    package[0][26] = 6; /* The length of the name. */
    memcpy(package[0] + 30, "a.usda", 6);
    memcpy(package[1], package[0], sizeof package[0]);
    fixture_write(test, "b.usd", package, sizeof package);
    vela_usd_layer *layer = open_binary(
        test, "#!/bin/sh\necho '#usda 1.0'; echo \"('$2'; t = [@$1[a.png]@, @$1[b/c.png]@])\"");
    layers_assert_text(layer, "#usda 1.0\n('--flatten'; t = [@./a.png@, @./b/c.png@])\n");
    vela_usd_layer_destroy(layer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        fixture_test(saving_never_loses_another_writers_work),
        fixture_test(a_failed_save_leaves_the_old_file),
        fixture_test(binary_layers_go_through_usdcat),
        fixture_test(a_package_of_several_layers_is_flattened),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
