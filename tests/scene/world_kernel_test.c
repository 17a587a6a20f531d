#include "tests/support/transforms.h"

#include "base/containers/bitset.h"
#include "scene/world_kernel.h"

enum {
    ROWS = 64 * 30
};

static void every_instruction_set_computes_the_chosen_rows_and_no_others(void **state)
{
    (void)state;
    static vela_transform transforms[ROWS];
    static vela_affine worlds[ROWS], expected[ROWS];
    static uint32_t parents[ROWS];
    uint64_t random = 1;
    for (uint32_t round = 0; round < 8 * (vela_simd_best() + 1); round++) {
        uint64_t rows[ROWS / 64] = {0};
        transforms[0] = vela_transform_identity();
        worlds[0] = expected[0] = vela_affine_identity();
        for (uint32_t row = 1; row < ROWS; row++) {
            parents[row] = row - 1 - random_below(&random, row % 10 ? 1 : row);
            transforms[row] = random_transform(&random);
            worlds[row] = expected[row] = vela_affine_from_transform(&transforms[row - 1]);
            if (row % 50 == 0) /* Neither need be of length one. */
                transforms[row].rotation = row % 100 ? (vela_quat){0, 2, 0, 1} : (vela_quat){0};
            if (random_below(&random, 1u << round % 8) == 0) {
                vela_affine local = vela_affine_from_transform(&transforms[row]);
                expected[row] = vela_affine_multiply(&expected[parents[row]], &local);
                vela_bits_set(rows, row);
            }
        }
        vela_world_columns columns = {transforms, parents, worlds};
        VELA_KERNEL_FOR(vela_compute_worlds, round / 8)(&columns, rows, 0, ROWS / 64);
        for (uint32_t row = 0; row < ROWS; row++)
            assert_affine_near(worlds[row], expected[row], 1e-4f);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_instruction_set_computes_the_chosen_rows_and_no_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
