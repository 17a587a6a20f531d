#include "tests/support/test.h"

#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "base/containers/bitset.h"
#include "base/containers/hash_index.h"
#include "base/containers/text.h"

static bool holds(const vela_hash_index *index, uint32_t hash, uint32_t value)
{
    vela_hash_probe probe = vela_hash_index_probe(index, hash);
    for (uint32_t found; (found = vela_hash_index_next(index, &probe));)
        if (found == value)
            return true;
    return false;
}

static void hash_index_agrees_with_a_flag_for_each_value(void **state)
{
    (void)state;
    enum {
        VALUES = 3000
    };
    /* Few distinct hashes make long collisions; hashes near the top make probes wrap round. */
    const uint32_t spreads[] = {7, 500, UINT32_MAX};
    for (size_t spread = 0; spread < VELA_COUNT_OF(spreads); spread++) {
        const vela_allocator allocator = {0};
        vela_hash_index index = {0};
        uint32_t hashes[VALUES], count = 0;
        bool present[VALUES] = {0};
        uint64_t random = spread;
        for (uint32_t i = 0; i < VALUES; i++)
            hashes[i] = ~random_below(&random, spreads[spread]);
        for (int step = 0; step < 20000; step++) {
            uint32_t value = 1 + random_below(&random, VALUES - 1);
            assert_int_equal(holds(&index, hashes[value], value), present[value]);
            assert_int_equal(vela_hash_index_remove(&index, hashes[value], value), present[value]);
            present[value] = !present[value];
            count += present[value] ? 1 : UINT32_MAX;
            if (present[value]) {
                assert_true(vela_hash_index_reserve(&allocator, &index, 1));
                vela_hash_index_insert(&index, hashes[value], value);
            }
            assert_int_equal(index.count, count);
        }
        vela_hash_index_free(&allocator, &index);
    }
}

static void bit_ranges_agree_with_single_bits(void **state)
{
    (void)state;
    uint64_t words[4] = {0}, random = 1;
    bool model[256] = {0};
    for (int step = 0; step < 5000; step++) {
        uint32_t first = random_below(&random, 256);
        uint32_t end = first + random_below(&random, 257 - first), expected = first;
        bool value = random_below(&random, 2);
        while (expected < end && model[expected] != value)
            expected++;
        assert_int_equal(vela_bits_find(words, value, first, end), expected);
        for (uint32_t bit = first; bit < VELA_MIN(end, first + 70); bit++)
            vela_bits_assign(words, bit, model[bit] = value);
    }
}

static void bits_survive_a_trip_through_bytes(void **state)
{
    (void)state;
    uint64_t random = 2;
    for (int i = 0; i < 1000; i++) {
        uint8_t bytes[64] = {0};
        uint64_t a = random_bits(&random), b = random_bits(&random);
        vela_bits_add_to_bytes(bytes, a);
        vela_bits_add_to_bytes(bytes, b);
        assert_int_equal(vela_bits_from_bytes(bytes), a | b);
        assert_int_equal(bytes[i % 64], ((a | b) >> i % 64 & 1) << 7);
    }
}

static void values_of_every_size_are_copied_exactly(void **state)
{
    (void)state;
    for (size_t size = 0; size < 100; size++) {
        uint8_t from[100], to[101] = {0};
        for (size_t i = 0; i < sizeof from; i++)
            from[i] = (uint8_t)(i + 1);
        vela_copy_value(to, from, size);
        assert_memory_equal(to, from, size);
        assert_int_equal(to[size], 0);
    }
}

static void a_large_block_keeps_its_contents_as_it_grows(void **state)
{
    (void)state;
    const vela_allocator allocator = {0};
    vela_indices numbers = {0};
    for (uint32_t i = 0; i < 3000000; i++)
        assert_true(vela_array_push(&allocator, &numbers, i));
    vela_array_remove_value(&numbers, 5);
    for (uint32_t i = 0; i < numbers.count; i += 997)
        assert_int_equal(numbers.items[i], i + (i >= 5));
    vela_array_free(&allocator, &numbers);
    assert_null(vela_allocate(&allocator, SIZE_MAX / 2, 3));
}

static void a_reused_arena_stops_allocating(void **state)
{
    (void)state;
    test_memory memory = {0};
    vela_arena arena = {.allocator = test_allocator(&memory)};
    long settled = 0;
    for (int round = 0; round < 20; round++) {
        for (size_t i = 0; i < 3000; i++) {
            char *block = vela_arena_allocate_zeroed(&arena, i == 7 ? 700000 : 900 + i % 50, 1);
            assert_non_null(block);
            assert_int_equal((uintptr_t)block % 16, 0);
        }
        vela_arena_reset(&arena);
        settled = round == 5 ? memory.allocations : settled;
    }
    assert_int_equal(memory.allocations, settled);
    vela_arena_free(&arena);
    assert_int_equal(memory.live_blocks, 0);
}

static void text_remembers_that_memory_ran_out(void **state)
{
    (void)state;
    test_memory memory = {.fail_at = 2};
    vela_text text = {.allocator = test_allocator(&memory)};
    vela_text_printf(&text, "%d apples", 12);
    vela_text_append(&text, "!");
    assert_string_equal(text.bytes, "12 apples!");
    vela_text_printf(&text, "%100s", "");
    vela_text_append(&text, "?");
    assert_true(text.failed);
    assert_string_equal(text.bytes, "12 apples!");
    vela_text_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hash_index_agrees_with_a_flag_for_each_value),
        cmocka_unit_test(bit_ranges_agree_with_single_bits),
        cmocka_unit_test(bits_survive_a_trip_through_bytes),
        cmocka_unit_test(values_of_every_size_are_copied_exactly),
        cmocka_unit_test(a_large_block_keeps_its_contents_as_it_grows),
        cmocka_unit_test(a_reused_arena_stops_allocating),
        cmocka_unit_test(text_remembers_that_memory_ran_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
