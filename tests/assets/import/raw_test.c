#include "tests/assets/fixture.h"

static void raw_files_load_as_they_are(void **state)
{
    fixture *test = *state;
    assert_true(vela_raw_importer_register(test->assets, "lua wav", NULL));
    fixture_write(test, "a.WAV", "a\0\r\n", 4);
    fixture_write(test, "empty.txt", "", 0);
    const vela_raw *raw = vela_asset_raw(test->assets, fixture_load(test, "/a.WAV"));
    assert_int_equal(raw->size, 4);
    assert_memory_equal(raw->bytes, "a\0\r\n", 5);
    raw = vela_asset_raw(test->assets, fixture_load(test, "/empty.txt"));
    assert_true(raw->size == 0 && raw->bytes[0] == 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {fixture_test(raw_files_load_as_they_are)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
