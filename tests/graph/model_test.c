/* The graph against a naive model, under random edits. */
#include "tests/graph/model.h"

static void every_valid_trait_set_agrees_with_the_model(void **state)
{
    (void)state;
    int valid_sets = 0;
    for (uint32_t traits = 0; traits <= EVERY_TRAIT; traits++) {
        model m;
        vela_graph_desc desc = {traits, .in_edges = valid_sets % 2, .acyclic = valid_sets / 2 % 2};
        bool valid =
            !(traits & VELA_TRAIT_ADDRESSABLE) || (traits & VELA_TRAITS_TREE) == VELA_TRAITS_TREE;
        assert_int_equal(model_open(&m, desc, traits), valid);
        valid_sets += valid;
        for (int step = 0; valid && step < 1500; step++) {
            model_edit(&m);
            if (step % 25 == 0)
                model_check(&m);
        }
        vela_graph_destroy(m.graph);
    }
    assert_int_equal(valid_sets, 40);
}

static void each_allocation_can_fail_and_change_nothing(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 3; seed++) {
        test_memory memory = {0};
        do {
            memory = (test_memory){.fail_at = memory.fail_at + 1};
            model m;
            vela_graph_desc desc = {EVERY_TRAIT, .in_edges = seed != 1, .acyclic = seed != 2,
                                    .allocator = test_allocator(&memory)};
            if (model_open(&m, desc, seed)) {
                for (int step = 0; step < 300 && !test_memory_failed(&memory); step++)
                    model_edit(&m);
                assert_int_equal(m.memory_failures, test_memory_failed(&memory));
                model_check(&m);
                for (int step = 0; step < 20 && m.memory_failures; step++)
                    model_edit(&m);
                model_check(&m);
            }
            vela_graph_destroy(m.graph);
            assert_int_equal(memory.live_blocks, 0);
        } while (test_memory_failed(&memory));
        assert_true(memory.fail_at > 100);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_valid_trait_set_agrees_with_the_model),
        cmocka_unit_test(each_allocation_can_fail_and_change_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
