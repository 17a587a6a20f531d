/* Numbers, against the C library. */
#include "assets/usd/text/number.h"
#include "tests/support/test.h"

#include <math.h>
#include <stdio.h>

static void assert_reads_as_strtod(const char *text)
{
    double read = 0, expected = strtod(text, NULL);
    assert_ptr_equal(vela_usd_scan_number(text, &read), text + strlen(text));
    if (read != expected || signbit(read) != signbit(expected))
        fail_msg("%s gave %.17g", text, read);
}

static void numbers_are_read_exactly(void **state)
{
    (void)state;
    const char *hard[] = {"-0",
                          "5.",
                          "-.5",
                          "9007199254740993",
                          "4503599627370497.5",
                          "1e400",
                          "-1e-400",
                          "4.9e-324",
                          "1e99999999999999999999",
                          "0e50",
                          "18446744073709551616",
                          "-inf",
                          "0.00000000000000000000000000000000000001"};
    for (size_t i = 0; i < VELA_COUNT_OF(hard); i++)
        assert_reads_as_strtod(hard[i]);
    uint64_t random = 1;
    for (int round = 0; round < 300000; round++) {
        char text[64], *at = text;
        uint32_t count = 1 + random_below(&random, 22), point = random_below(&random, count + 3);
        at = stpcpy(at, round % 2 ? "-" : "");
        for (uint32_t i = 0; i < count; i++)
            at += sprintf(at, "%s%u", i == point ? "." : "", random_below(&random, 10));
        if (round % 3 == 0)
            sprintf(at, "e%+d", (int)random_below(&random, 740) - 370);
        assert_reads_as_strtod(text);
    }
    const char *wrong[] = {"", "-", ".", "+1", "1e", "1e+", "e5"};
    for (size_t i = 0; i < VELA_COUNT_OF(wrong); i++)
        assert_null(vela_usd_scan_number(wrong[i], &(double){0}));
}

static double narrow(double number, vela_usd_type scalar)
{
    return scalar == VELA_USD_DOUBLE  ? number
           : scalar == VELA_USD_FLOAT ? (float)number
                                      : vela_usd_round_half((float)number);
}

static void assert_shortest(double number, vela_usd_type scalar)
{
    char text[VELA_USD_NUMBER_ROOM], shorter[320];
    *vela_usd_print_real(text, number, scalar) = 0;
    if (narrow(strtod(text, NULL), scalar) != number)
        fail_msg("%.17g was written as %s", number, text);
    int digits = 0;
    for (const char *at = text + strspn(text, "-0."); *at && *at != 'e'; at++)
        digits += *at != '.';
    /* A whole number is no shorter for ending in zeros. */
    snprintf(shorter, sizeof shorter, "%.*g", VELA_MAX(digits - 1, 1), number);
    if (digits > 1 && strpbrk(text, ".e") && narrow(strtod(shorter, NULL), scalar) == number)
        fail_msg("%s would do for %s", shorter, text);
}

static void numbers_are_written_as_shortly_as_reads_back(void **state)
{
    (void)state;
    uint64_t random = 2;
    for (int round = 0; round < 30000; round++) {
        double any, size = pow(10, (int)random_below(&random, 26) - 9);
        memcpy(&any, &(uint64_t){random_bits(&random)}, sizeof any);
        double numbers[] = {any, random_between(&random, -1, 1) * size,
                            random_below(&random, 99999) / size};
        for (size_t i = 0; i < VELA_COUNT_OF(numbers) && isfinite(any); i++) {
            assert_shortest(numbers[i], VELA_USD_DOUBLE);
            assert_shortest(narrow(numbers[i], VELA_USD_FLOAT), VELA_USD_FLOAT);
            assert_shortest(narrow(numbers[i], VELA_USD_HALF), VELA_USD_HALF);
        }
    }
}

static void halves_round_to_even(void **state)
{
    (void)state;
    const float pairs[][2] = {
        {2049, 2048},  {2051, 2052},           {65519, 65504},          {65520, INFINITY},
        {0x1p-25f, 0}, {0x1.8p-24f, 0x1p-23f}, {0.1f, 0.0999755859375f}};
    for (size_t i = 0; i < VELA_COUNT_OF(pairs); i++)
        assert_true(vela_usd_round_half(pairs[i][0]) == pairs[i][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_read_exactly),
        cmocka_unit_test(numbers_are_written_as_shortly_as_reads_back),
        cmocka_unit_test(halves_round_to_even),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
