#include "tests/graph/fixture.h"

enum {
    VERTICES = 700,
    DENSE = 2,
    COMPONENTS = 6,
    QUERIES = 12
};

/* Random queries, overlapping in every way, against a record of what each has yet to see. */
typedef struct world {
    vela_graph *graph;
    vela_component components[COMPONENTS]; /* The first DENSE of them are dense. */
    vela_vertex vertices[VERTICES];
    vela_query_desc descs[QUERIES];
    vela_query *queries[QUERIES];
    uint8_t unseen[QUERIES][VERTICES]; /* A bit for each component. */
    uint64_t random;
} world;

static void note_change(world *w, int vertex, unsigned components, int except_query)
{
    for (int query = 0; query < QUERIES; query++)
        if (query != except_query)
            w->unseen[query][vertex] |= (uint8_t)components;
}

static int number_of(const world *w, vela_component component)
{
    int number = 0;
    while (w->components[number].id != component.id)
        number++;
    return number;
}

static void replace_query(world *w, int query)
{
    vela_query_destroy(w->queries[query]);
    vela_query_desc *desc = &w->descs[query];
    *desc = (vela_query_desc){.ungrouped = random_below(&w->random, 4) == 0};
    for (int i = 0, count = 0; i < COMPONENTS; i++) {
        vela_access access = VELA_READ + (vela_access)random_below(&w->random, i < DENSE ? 2 : 3);
        bool changed = access != VELA_WITHOUT && random_below(&w->random, 5) == 0;
        if (random_below(&w->random, 5) < 2)
            desc->terms[count++] = (vela_term){w->components[i], access, changed};
    }
    w->queries[query] = vela_query_create(w->graph, desc, NULL);
    assert_non_null(w->queries[query]);
    memset(w->unseen[query], 0xff, VERTICES);
}

/* A vertex that gains or loses a component counts as changed for the queries that this lets it
 * into. */
static void note_membership(world *w, int vertex, int which, bool gains)
{
    if ((vela_component_get(w->graph, w->vertices[vertex], w->components[which]) != NULL) ==
            gains ||
        which < DENSE)
        return;
    for (int query = 0; query < QUERIES; query++)
        for (const vela_term *term = w->descs[query].terms; term->component.id; term++)
            if (number_of(w, term->component) == which && (term->access != VELA_WITHOUT) == gains)
                w->unseen[query][vertex] = 0xff;
}

static void replace_vertex(world *w, int vertex)
{
    vela_vertex_remove(w->graph, w->vertices[vertex], NULL);
    w->vertices[vertex] = vela_vertex_add(w->graph, &(vela_vertex_desc){.uuid = {1, vertex}}, NULL);
    for (int query = 0; query < QUERIES; query++)
        w->unseen[query][vertex] = (1 << DENSE) - 1;
}

static void edit_at_random(world *w)
{
    int vertex = (int)random_below(&w->random, VERTICES);
    int which = (int)random_below(&w->random, COMPONENTS);
    uint32_t choice = random_below(&w->random, 20);
    /* Neighbours are edited together, so that there are runs to find. */
    for (int end = vertex + (int)random_below(&w->random, 30); vertex < VELA_MIN(end, VERTICES);
         vertex++) {
        vela_vertex handle = w->vertices[vertex];
        if (choice < 10) {
            note_membership(w, vertex, which, true);
            set_int(w->graph, handle, w->components[which], vertex);
            note_change(w, vertex, 1u << which, -1);
        } else if (choice < 12 && vela_component_edit(w->graph, handle, w->components[which])) {
            note_change(w, vertex, 1u << which, -1);
        } else if (choice < 17) {
            note_membership(w, vertex, which, false);
            vela_component_remove(w->graph, handle, w->components[which], NULL);
        } else if (choice == 17) {
            replace_vertex(w, vertex);
        } else {
            assert_true(vela_vertex_move(w->graph, handle, TOP, TOP, NULL));
        }
    }
    if (choice == 19)
        assert_true(vela_graph_sort(w->graph, NULL));
}

static bool should_match(const world *w, int query, int vertex)
{
    bool watches = false, changed = false;
    for (const vela_term *term = w->descs[query].terms; term->component.id; term++) {
        bool holds = vela_component_get(w->graph, w->vertices[vertex], term->component);
        if (holds == (term->access == VELA_WITHOUT))
            return false;
        watches |= term->changed;
        changed |= term->changed && w->unseen[query][vertex] >> number_of(w, term->component) & 1;
    }
    return changed || !watches;
}

static void check_runs(world *w, int query, vela_run run, int *visits)
{
    const vela_term *terms = w->descs[query].terms;
    while (vela_run_next(&run)) {
        for (uint32_t i = 0; i < run.count; i++) {
            int vertex = (int)vela_vertex_uuid(w->graph, run.vertices[i]).low;
            visits[vertex]++;
            for (int t = 0; terms[t].component.id; t++) {
                assert_ptr_equal(run.columns[t] ? (int *)run.columns[t] + i : NULL,
                                 vela_component_get(w->graph, run.vertices[i], terms[t].component));
                if (terms[t].access == VELA_WRITE)
                    note_change(w, vertex, 1u << number_of(w, terms[t].component), query);
            }
        }
    }
}

static int check_query(world *w, int query)
{
    int visits[VERTICES] = {0}, matches = 0;
    if (random_below(&w->random, 2)) {
        check_runs(w, query, vela_query_begin(w->queries[query]), visits);
    } else {
        for (uint32_t part = vela_query_begin_parts(w->queries[query]); part-- > 0;)
            check_runs(w, query, vela_query_part(w->queries[query], part), visits);
    }
    for (int vertex = 0; vertex < VERTICES; vertex++) {
        assert_int_equal(visits[vertex], should_match(w, query, vertex));
        matches += visits[vertex];
    }
    memset(w->unseen[query], 0, VERTICES);
    return matches;
}

static void random_queries_visit_exactly_what_matches(void **state)
{
    world w = {.graph = *state};
    for (int i = 0; i < COMPONENTS; i++)
        w.components[i] = define(
            w.graph, (vela_component_desc){(const char[]){(char)('a' + i), 0}, sizeof(int),
                                           i < DENSE ? VELA_STORAGE_DENSE : VELA_STORAGE_SPARSE});
    for (int vertex = 0; vertex < VERTICES; vertex++)
        replace_vertex(&w, vertex);
    int matches = 0;
    for (int step = 0; step < 4000; step++) {
        int query = step % QUERIES;
        if (!w.queries[query] || random_below(&w.random, 10) == 0)
            replace_query(&w, query);
        edit_at_random(&w);
        matches += check_query(&w, query);
    }
    assert_true(matches > 100000);
}

static void queries_that_cannot_work_are_refused(void **state)
{
    vela_graph *graph = *state;
    vela_component dense = define(graph, (vela_component_desc){"dense", 4, VELA_STORAGE_DENSE});
    vela_error error = {0};
    assert_null(vela_query_create(graph, &(vela_query_desc){{{dense}, {dense}}}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "twice");
    assert_null(vela_query_create(graph, &(vela_query_desc){{{dense, VELA_WITHOUT}}}, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "nothing can match");
    vela_component missing = vela_component_find(graph, "misspelt");
    assert_null(
        vela_query_create(graph, &(vela_query_desc){{{dense}, {missing, VELA_READ}}}, &error));
    assert_error(error, VELA_ERROR_HANDLE, "term 1");
}

static void sorting_brings_sparse_components_into_step_with_dense_ones(void **state)
{
    vela_graph *graph = *state;
    vela_component dense = define(graph, (vela_component_desc){"dense", 4, VELA_STORAGE_DENSE});
    vela_component a = define(graph, (vela_component_desc){"a", 4}),
                   b = define(graph, (vela_component_desc){"b", 4});
    vela_query *query = vela_query_create(graph, &(vela_query_desc){{{dense}, {a}, {b}}}, NULL);
    uint64_t random = 1;
    for (uint32_t i = 0; i < 5000; i++) {
        vela_vertex vertex =
            add(graph, vela_graph_vertex_at(graph, random_below(&random, i + 1)), NULL);
        set_int(graph, vertex, a, 1);
        set_int(graph, vertex, b, 2);
    }
    assert_true(vela_graph_sort(graph, NULL));
    vela_run run = vela_query_begin(query);
    assert_true(vela_run_next(&run));
    assert_int_equal(run.count, 5000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        graph_test(random_queries_visit_exactly_what_matches),
        graph_test(sorting_brings_sparse_components_into_step_with_dense_ones),
        graph_test(queries_that_cannot_work_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
