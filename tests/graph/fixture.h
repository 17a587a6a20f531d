/* Short ways to build a graph in a test. Each asserts that it worked. */
#ifndef VELA_TESTS_GRAPH_FIXTURE_H
#define VELA_TESTS_GRAPH_FIXTURE_H

#include "tests/support/test.h"

#include <vela/algorithm.h>
#include <vela/edits.h>
#include <vela/path.h>

#define TOP ((vela_vertex){0})
#define assert_same(a, b) assert_int_equal((a).id, (b).id)

enum {
    EVERY_TRAIT = VELA_TRAIT_POLYMORPHIC * 2 - 1
};

static inline int open_graph(void **state)
{
    *state = vela_graph_create(&(vela_graph_desc){EVERY_TRAIT, .in_edges = true}, NULL);
    return *state == NULL;
}

static inline int close_graph(void **state)
{
    vela_graph_destroy(*state);
    return 0;
}

/* A test whose state is a graph with every trait. */
#define graph_test(name) cmocka_unit_test_setup_teardown(name, open_graph, close_graph)

static inline vela_vertex add(vela_graph *graph, vela_vertex parent, const char *name)
{
    vela_vertex vertex = vela_vertex_add(graph, &(vela_vertex_desc){name, parent}, NULL);
    assert_true(vertex.id);
    return vertex;
}

static inline vela_component define(vela_graph *graph, vela_component_desc desc)
{
    vela_component component = vela_component_register(graph, &desc, NULL);
    assert_true(component.id);
    return component;
}

static inline void set_int(vela_graph *graph, vela_vertex vertex, vela_component component,
                           int value)
{
    assert_non_null(vela_component_set(graph, vertex, component, &value, NULL));
}

/* Zero if the vertex has none. */
static inline int get_int(const vela_graph *graph, vela_vertex vertex, vela_component component)
{
    const int *value = vela_component_get(graph, vertex, component);
    return value ? *value : 0;
}

#endif
