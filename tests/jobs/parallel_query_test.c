#include <vela/edits.h>

#include "tests/jobs/support.h"

enum {
    VERTICES = 60000
};

/* Doubles each number, and queues a vertex for every seventh. */
static void visit(void *user, const vela_run *run)
{
    uint32_t *numbers = run->columns[0];
    for (uint32_t i = 0; i < run->count; i++) {
        if (numbers[i] % 7 == 0)
            vela_edits_set(run->edits, vela_edits_add_vertex(run->edits, NULL),
                           *(const vela_component *)user, &numbers[i]);
        numbers[i] *= 2;
    }
}

static void edits_apply_in_the_order_of_a_serial_loop(void **state)
{
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){.traits = VELA_TRAIT_COMPONENT}, NULL);
    vela_component number = vela_component_register(
        graph, &(vela_component_desc){"number", sizeof(uint32_t), VELA_STORAGE_DENSE}, NULL);
    for (uint32_t i = 0; i < VERTICES; i++)
        assert_non_null(
            vela_component_set(graph, vela_vertex_add(graph, NULL, NULL), number, &i, NULL));
    vela_query *query = vela_query_create(graph, &(vela_query_desc){{{number, VELA_WRITE}}}, NULL);
    vela_edits *edits = vela_edits_create(graph, NULL);
    assert_true(vela_query_begin_parts(query) > 1);
    vela_parallel_query(*state, query, edits, visit, &number);
    assert_true(vela_edits_apply(edits, NULL));

    assert_int_equal(vela_graph_vertex_count(graph), VERTICES + (VERTICES + 6) / 7);
    for (uint32_t i = 0; i < vela_graph_vertex_count(graph); i++) {
        const uint32_t *value =
            vela_component_get(graph, vela_graph_vertex_at(graph, i + 1), number);
        assert_int_equal(*value, i < VERTICES ? 2 * i : 7 * (i - VERTICES));
    }
    vela_edits_destroy(edits);
    vela_graph_destroy(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {test_with_pools(edits_apply_in_the_order_of_a_serial_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
