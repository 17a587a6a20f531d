#include "render/content/ranges.h"

#include "tests/support/test.h"

enum {
    SLOTS = 40,
    UNITS = 2000
};

static uint32_t first_fit(const bool *used, uint32_t count)
{
    uint32_t first = 0;
    for (uint32_t at = 0; at < first + count; at++)
        first = used[at] ? at + 1 : first;
    return first;
}

static void ranges_match_a_map_of_every_unit(void **state)
{
    (void)state;
    test_memory memory = {0};
    vela_allocator allocator = test_allocator(&memory);
    vela_ranges ranges = {0};
    vela_range held[SLOTS] = {0};
    bool used[UNITS] = {0};
    uint64_t random = 5;
    for (int step = 0; step < 5000; step++) {
        vela_range *range = &held[random_below(&random, SLOTS)];
        if (range->count) {
            vela_ranges_release(&ranges, *range);
            memset(used + range->first, false, range->count);
            *range = (vela_range){0};
            continue;
        }
        uint32_t count = 1 + random_below(&random, 20);
        assert_true(vela_ranges_take(&allocator, &ranges, count, range, NULL));
        assert_int_equal(range->first, first_fit(used, count));
        memset(used + range->first, true, count);
    }
    for (int i = 0; i < SLOTS; i++)
        vela_ranges_release(&ranges, held[i]);
    assert_int_equal(ranges.end + ranges.holes.count, 0);

    vela_error error = {0};
    assert_false(vela_ranges_take(&allocator, &ranges, UINT64_C(1) << 31, held, &error));
    assert_error(error, VELA_ERROR_LIMIT, "8 GiB");
    vela_array_free(&allocator, &ranges.holes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(ranges_match_a_map_of_every_unit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
