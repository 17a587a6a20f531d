#include "tests/support/test.h"

#include <vela/sort.h>

static int by_key_then_payload(const void *a, const void *b)
{
    const vela_sort_item *left = a, *right = b;
    if (left->key != right->key)
        return left->key < right->key ? -1 : 1;
    return left->payload < right->payload ? -1 : 1;
}

static uint64_t key_of_shape(int shape, uint64_t *random, size_t i)
{
    uint64_t bits = random_bits(random);
    const uint64_t shapes[] = {
        bits,
        bits & 0x8000f00000ff0001, /* Fields with gaps, as in a render queue. */
        bits >> (bits % 64),       /* Crowded towards zero. */
        42,
        i,
        ~i,
    };
    return shapes[shape];
}

static void agrees_with_a_stable_comparison_sort(void **state)
{
    (void)state;
    const size_t sizes[] = {0, 1, 2, 24, 25, 33, 100, 1000, 5000, 70000};
    uint64_t random = 1;
    for (size_t size = 0; size < VELA_COUNT_OF(sizes); size++) {
        for (int shape = 0; shape < 6; shape++) {
            size_t count = sizes[size], bytes = count * sizeof(vela_sort_item) + 1;
            vela_sort_item *items = malloc(bytes), *scratch = malloc(bytes), *model = malloc(bytes);
            for (size_t i = 0; i < count; i++)
                items[i] = model[i] = (vela_sort_item){key_of_shape(shape, &random, i), i};
            vela_sort(items, scratch, count);
            qsort(model, count, sizeof *model, by_key_then_payload);
            assert_memory_equal(items, model, bytes - 1);
            free(items);
            free(scratch);
            free(model);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(agrees_with_a_stable_comparison_sort)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
