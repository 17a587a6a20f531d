/* Any name becomes an identifier that a layer takes, and comes back. */
#include "assets/usd/schema/naming.h"
#include "tests/support/test.h"

#include <vela/usd_layer.h>

static void random_names_come_back(void **state)
{
    (void)state;
    static const char *const pieces[] = {"_", "x", "n",  "2",    "E", "_x2E_", "_n2_", ".",
                                         " ", "é", "门", "\xff", "😀", "a",     ":"};
    vela_usd_layer *layer = vela_usd_layer_create(NULL, NULL);
    uint64_t random = 1;
    for (int round = 0; round < 20000; round++) {
        vela_text name = {0}, identifier = {0}, back = {0};
        vela_text_restart(&name);
        for (uint32_t left = random_below(&random, 7); left--;)
            vela_text_append(&name, pieces[random_below(&random, VELA_COUNT_OF(pieces))]);
        uint32_t repeat = random_below(&random, 3) * random_below(&random, 20);
        vela_name_encode(&identifier, name.bytes, name.length, repeat);
        assert_int_equal(vela_name_decode(&back, identifier.bytes, identifier.length), repeat);
        assert_string_equal(back.bytes, name.bytes);
        assert_true(vela_usd_spec_child(layer, VELA_USD_ROOT, VELA_USD_PRIM, identifier.bytes) ||
                    vela_usd_spec_create(layer, VELA_USD_ROOT,
                                         &(vela_usd_spec_desc){.name = identifier.bytes}, NULL));
        vela_text_free(&name);
        vela_text_free(&identifier);
        vela_text_free(&back);
    }
    vela_usd_layer_destroy(layer);
}

static void the_rule_is_fixed_and_leaves_other_tools_names(void **state)
{
    (void)state;
    static const char *const pairs[][2] = {
        {"Cube.001", "Cube_x2E_001"}, {"Cube_001", "Cube_001"},   {"Tür", "Tür"},
        {"1st", "_x31_st"},           {"tile_x41_", "tile_x41_"}, {"row_n1_", "row_n1_"}};
    for (size_t i = 0; i < VELA_COUNT_OF(pairs); i++) {
        vela_text name = {0};
        assert_int_equal(vela_name_decode(&name, pairs[i][1], strlen(pairs[i][1])), 0);
        assert_string_equal(name.bytes, pairs[i][0]);
        vela_text_free(&name);
    }
}

typedef struct numbers {
    uint32_t taken, gap; /* All below `taken` are, but for `gap`. */
    uint32_t tries, last;
} numbers;

static bool is_taken(void *user, uint32_t number)
{
    numbers *all = user;
    all->tries++;
    all->last = number;
    return number < all->taken && number != all->gap;
}

static void a_free_number_is_found_in_few_tries(void **state)
{
    (void)state;
    for (uint32_t taken = 0; taken < 200; taken++) {
        for (uint32_t gap = 0; gap <= taken; gap++) {
            numbers all = {taken, gap};
            uint32_t found = vela_name_find_free(is_taken, &all);
            assert_true((found == taken || found == gap) && found == all.last);
            assert_in_range(all.tries, 1, 18);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_free_number_is_found_in_few_tries),
        cmocka_unit_test(random_names_come_back),
        cmocka_unit_test(the_rule_is_fixed_and_leaves_other_tools_names),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
