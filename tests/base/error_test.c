#include "tests/support/test.h"

#include <vela/log.h>

#include <stdio.h>

static void context_goes_before_the_cause(void **state)
{
    (void)state;
    vela_error error = {0};
    assert_false(vela_error_set(&error, VELA_ERROR_FORMAT, "index %d is out of range", 9));
    assert_false(vela_error_prefix(&error, "%s", "100%s.glb"));
    assert_int_equal(error.code, VELA_ERROR_FORMAT);
    assert_string_equal(error.message, "100%s.glb: index 9 is out of range");
    assert_false(vela_error_set(NULL, VELA_ERROR_IO, "nobody is listening"));
}

static void a_long_message_keeps_its_cause_and_whole_characters(void **state)
{
    (void)state;
    for (int shift = 0; shift < 3; shift++) {
        char path[3001] = "";
        for (size_t at = 0; at < 3000; at += 3)
            memcpy(path + at, "船", 4);
        vela_error error = {0};
        vela_error_set(&error, VELA_ERROR_IO, "%.*sno such file", shift, "  ");
        vela_error_prefix(&error, "%.*s%s", shift, "//", path);
        assert_error(error, VELA_ERROR_IO, "船...船");
        assert_error(error, VELA_ERROR_IO, "no such file");
    }
}

static void a_message_is_utf8_whatever_it_quotes(void **state)
{
    (void)state;
    vela_error error = {0};
    vela_error_set(&error, VELA_ERROR_FORMAT, "'%s' and '%.2s', in %s", "caf\xe9", "船", "船");
    assert_string_equal(error.message, "'caf?' and '?"
                                       "?', in 船");
}

static void keep_message(void *user, vela_log_level level, const char *message)
{
    snprintf(user, 64, "%d %s", level, message);
}

static void the_logger_gets_the_formatted_message(void **state)
{
    (void)state;
    char kept[64];
    vela_log(&(vela_logger){keep_message, kept}, VELA_LOG_WARNING, "%d left", 3);
    assert_string_equal(kept, "1 3 left");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(context_goes_before_the_cause),
        cmocka_unit_test(a_long_message_keeps_its_cause_and_whole_characters),
        cmocka_unit_test(a_message_is_utf8_whatever_it_quotes),
        cmocka_unit_test(the_logger_gets_the_formatted_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
