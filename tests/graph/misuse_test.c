/* Bad handles, bad descriptions, and shapes that would break a recursive or quadratic graph. */
#include "tests/graph/fixture.h"

#include "graph/graph.h"

#define assert_refused(call)                                                                       \
    do {                                                                                           \
        error = (vela_error){0};                                                                   \
        assert_false(call);                                                                        \
        assert_int_equal(error.code, VELA_ERROR_HANDLE);                                           \
    } while (0)

static void assert_refused_everywhere(vela_graph *graph, vela_vertex bad, vela_vertex good,
                                      vela_component component)
{
    vela_error error;
    assert_refused(vela_vertex_add(graph, &(vela_vertex_desc){.parent = bad}, &error).id);
    assert_refused(vela_vertices_add(graph, &(vela_vertices_desc){1, bad}, &error));
    assert_refused(vela_vertex_remove(graph, bad, &error));
    assert_refused(vela_vertex_clone(graph, bad, TOP, &error).id);
    assert_refused(vela_vertex_clone(graph, good, bad, &error).id);
    assert_refused(vela_vertex_rename(graph, bad, "x", &error));
    assert_refused(vela_vertex_move(graph, bad, TOP, TOP, &error));
    assert_refused(vela_vertex_move(graph, good, bad, TOP, &error));
    assert_refused(vela_vertex_move(graph, good, TOP, bad, &error));
    assert_refused(vela_vertex_set_uuid(graph, bad, (vela_uuid){1, 1}, &error));
    assert_refused(vela_component_set(graph, bad, component, NULL, &error));
    assert_refused(
        vela_component_set_many(graph, (vela_vertex[]){good, bad}, 2, component, NULL, &error));
    assert_refused(vela_component_remove(graph, bad, component, &error));
    assert_refused(vela_edge_add(graph, good, bad, 0, NULL, &error));
    assert_refused(vela_edge_remove(graph, bad, good, 0, &error));
    assert_refused(vela_graph_depth_first(graph, bad, NULL, NULL, &error));
    assert_refused(vela_graph_shortest_path(graph, bad, good, NULL, &(vela_route){0}, &error));
    assert_null(vela_vertex_name(graph, bad));
    assert_null(vela_component_get(graph, bad, component));
    assert_false(vela_vertex_first_child(graph, bad).id || vela_graph_find(graph, bad, "/Good").id);
    assert_int_equal(vela_graph_vertex_count(graph), 1);
    assert_int_equal(get_int(graph, good, component), 5);
}

static void stale_and_foreign_handles_are_refused(void **state)
{
    vela_graph *graph = *state, *other = vela_graph_create(&(vela_graph_desc){EVERY_TRAIT}, NULL);
    vela_component component = define(graph, (vela_component_desc){"value", sizeof(int)});
    vela_vertex stale = add(graph, TOP, NULL);
    assert_true(vela_vertex_remove(graph, stale, NULL));
    vela_vertex good = add(graph, TOP, "Good"), foreign = add(other, TOP, "Good");
    assert_int_equal(vela_vertex_index(stale), vela_vertex_index(good));
    assert_int_equal(vela_vertex_index(foreign), vela_vertex_index(good));
    set_int(graph, good, component, 5);
    assert_refused_everywhere(graph, stale, good, component);
    assert_refused_everywhere(graph, foreign, good, component);
    assert_refused_everywhere(graph, (vela_vertex){UINT64_MAX}, good, component);

    vela_error error;
    define(other, (vela_component_desc){"value", sizeof(int)});
    assert_refused(vela_component_set(other, foreign, component, NULL, &error));
    vela_graph_destroy(other);
}

static void a_slot_is_retired_before_its_generations_come_round(void **state)
{
    vela_graph *graph = *state;
    vela_vertex first = add(graph, TOP, NULL);
    assert_true(vela_vertex_remove(graph, first, NULL));
    graph->slots[vela_vertex_index(first)].generation = graph->salt - 1;
    assert_true(vela_vertex_remove(graph, add(graph, TOP, NULL), NULL));
    for (int i = 0; i < 200; i++)
        assert_int_not_equal(vela_vertex_index(add(graph, TOP, NULL)), vela_vertex_index(first));
    assert_false(vela_vertex_exists(graph, first));
}

static void wrong_descriptions_are_named(void **state)
{
    vela_error error = {0};
    assert_null(vela_graph_create(&(vela_graph_desc){VELA_TRAIT_ADDRESSABLE}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "needs VELA_TRAIT_NAMED and VELA_TRAIT_OWNERSHIP");
    assert_null(vela_graph_create(&(vela_graph_desc){1 << 9}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "0x200");

    vela_graph *plain = vela_graph_create(NULL, NULL);
    assert_false(vela_vertex_add(plain, &(vela_vertex_desc){"name"}, &error).id);
    assert_error(error, VELA_ERROR_ARGUMENT, "lacks VELA_TRAIT_NAMED");
    assert_false(
        vela_graph_depth_first(plain, TOP, &(vela_follow){.backwards = true}, NULL, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "in_edges");
    vela_graph_destroy(plain);

    assert_null(
        vela_vertices_add(*state, &(vela_vertices_desc){2, .parents = (int32_t[]){-1, 1}}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "not earlier");
    assert_null(vela_vertices_add(*state, &(vela_vertices_desc){UINT32_MAX}, &error));
    assert_error(error, VELA_ERROR_LIMIT, "at most");
    assert_int_equal(vela_graph_vertex_count(*state), 0);
}

static void unused_traits_take_no_tables(void **state)
{
    (void)state;
    uint32_t lazy = VELA_TRAIT_UUID | VELA_TRAIT_COMPONENT | VELA_TRAIT_POLYMORPHIC;
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){lazy, true, true, 64}, NULL);
    add(graph, TOP, NULL);
    assert_int_equal(graph->tables.count, 2); /* Slots and handles. */
    vela_graph_destroy(graph);
}

static bool count_match(void *user, vela_vertex vertex)
{
    (void)vertex;
    return ++*(uint32_t *)user;
}

static void a_chain_one_million_deep_works(void **state)
{
    (void)state;
    enum {
        DEPTH = 1000000
    };
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){EVERY_TRAIT, .acyclic = true}, NULL);
    vela_vertex top = add(graph, TOP, "n"), bottom = top;
    for (int i = 1; i < DEPTH; i++) {
        vela_vertex child = add(graph, bottom, "n");
        assert_true(vela_edge_add(graph, bottom, child, 0, NULL, NULL));
        bottom = child;
    }
    char *path = malloc(2 * DEPTH + 1);
    assert_int_equal(vela_vertex_path(graph, bottom, path, 2 * DEPTH + 1), 2 * DEPTH);
    assert_same(vela_graph_find(graph, TOP, path), bottom);
    free(path);

    vela_error error = {0};
    assert_false(vela_edge_add(graph, bottom, top, 0, NULL, &error));
    assert_error(error, VELA_ERROR_CYCLE, "999988 more");
    uint32_t count = 0, *numbers = malloc((DEPTH + 1) * sizeof *numbers);
    assert_true(vela_graph_glob(graph, TOP, "**/n", count_match, &count, NULL));
    assert_int_equal(count, DEPTH);
    assert_true(vela_graph_strong_components(graph, NULL, numbers, &count, NULL));
    assert_int_equal(count, DEPTH);
    free(numbers);
    assert_true(vela_graph_depth_first(graph, top, &(vela_follow){.ownership = true}, NULL, NULL));
    assert_true(vela_vertex_remove(graph, top, NULL));
    assert_int_equal(vela_graph_vertex_count(graph) + vela_graph_edge_count(graph), 0);
    vela_graph_destroy(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        graph_test(stale_and_foreign_handles_are_refused),
        graph_test(a_slot_is_retired_before_its_generations_come_round),
        graph_test(wrong_descriptions_are_named),
        cmocka_unit_test(unused_traits_take_no_tables),
        cmocka_unit_test(a_chain_one_million_deep_works),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
