#include "tests/support/test.h"

#include <vela/uuid.h>

static void every_spelling_reads_the_same(void **state)
{
    (void)state;
    const char *spellings[] = {"0123456789abcdef00112233445566ff",
                               "0123456789ABCDEF00112233445566FF",
                               "01234567-89ab-CDEF-0011-2233445566ff"};
    for (size_t i = 0; i < VELA_COUNT_OF(spellings); i++) {
        vela_uuid id;
        assert_true(vela_uuid_parse(spellings[i], &id));
        assert_int_equal(id.high, 0x0123456789abcdef);
        assert_string_equal(vela_uuid_format(id).digits, spellings[0]);
    }
}

static void other_text_is_refused(void **state)
{
    (void)state;
    const char *wrong[] = {
        "", "0123456789abcdef00112233445566f", "0123456789abcdef00112233445566fg",
        "0123456-789ab-cdef-0011-2233445566ff", "0123456789abcdef00112233445566ff0000"};
    for (size_t i = 0; i < VELA_COUNT_OF(wrong); i++)
        assert_false(vela_uuid_parse(wrong[i], &(vela_uuid){0}));
}

/* Users store derived ids, so this value may never change. */
static void derived_ids_are_fixed_and_distinct(void **state)
{
    (void)state;
    vela_uuid door = vela_uuid_derive((vela_uuid){1, 2}, "mesh/Door");
    assert_string_equal(vela_uuid_format(door).digits, "1f51c2598d01b0f32ccc07c75d2e3dd3");
    assert_false(vela_uuid_equal(door, vela_uuid_derive((vela_uuid){2, 1}, "mesh/Door")));
    assert_false(vela_uuid_equal(door, vela_uuid_derive((vela_uuid){1, 2}, "mesh/door")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_spelling_reads_the_same),
        cmocka_unit_test(other_text_is_refused),
        cmocka_unit_test(derived_ids_are_fixed_and_distinct),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
