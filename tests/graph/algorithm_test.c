/* Each algorithm against all-pairs distances worked out by brute force, on random graphs, for each
 * storage and each kind of link. */
#include "graph/graph.h"
#include "tests/graph/fixture.h"

#include <math.h>

enum {
    COUNT = 40
};

typedef struct sample {
    vela_graph *graph;
    vela_follow follow;
    vela_vertex vertices[COUNT];
    int number_of[COUNT * 2 + 1]; /* By index. */
    double link[COUNT][COUNT];    /* The cheapest link that is followed, or INFINITY. */
    double cost[COUNT][COUNT], hops[COUNT][COUNT];
    int entered[COUNT], left[COUNT], depth[COUNT], clock;
} sample;

static int number_of(const sample *s, vela_vertex vertex)
{
    return s->number_of[vela_vertex_index(vertex)];
}

static void note_link(sample *s, int from, int to, double cost)
{
    double *link = s->follow.backwards ? &s->link[to][from] : &s->link[from][to];
    *link = fmin(*link, cost);
}

static void solve_all_pairs(sample *s)
{
    for (int i = 0; i < COUNT * COUNT; i++) {
        int from = i / COUNT, to = i % COUNT;
        s->cost[from][to] = from == to ? 0 : s->link[from][to];
        s->hops[from][to] = from == to ? 0 : isinf(s->link[from][to]) ? INFINITY : 1;
    }
    for (int via = 0; via < COUNT; via++) {
        for (int i = 0; i < COUNT * COUNT; i++) {
            int from = i / COUNT, to = i % COUNT;
            s->cost[from][to] = fmin(s->cost[from][to], s->cost[from][via] + s->cost[via][to]);
            s->hops[from][to] = fmin(s->hops[from][to], s->hops[from][via] + s->hops[via][to]);
        }
    }
}

static void build(sample *s, uint64_t seed, vela_allocator allocator)
{
    uint64_t random = seed;
    *s = (sample){.follow = {seed % 5 == 0, seed / 2 % 2, seed / 4 % 2 ? 5 : 0}};
    s->graph = vela_graph_create(
        &(vela_graph_desc){VELA_TRAIT_OWNERSHIP, true, false, sizeof(double), allocator}, NULL);
    for (int i = 0; i < COUNT * COUNT; i++)
        s->link[i / COUNT][i % COUNT] = INFINITY;
    vela_vertex hole = add(s->graph, TOP, NULL);
    for (int i = 0; i < COUNT; i++) {
        int parent = (int)random_below(&random, (uint32_t)i + 1) - 1;
        s->vertices[i] = add(s->graph, parent < 0 ? TOP : s->vertices[parent], NULL);
        s->number_of[vela_vertex_index(s->vertices[i])] = i;
        if (s->follow.ownership && parent >= 0)
            note_link(s, parent, i, 1);
    }
    assert_true(vela_vertex_remove(s->graph, hole, NULL));
    for (uint32_t i = 0, edges = random_below(&random, COUNT * 3); i < edges; i++) {
        uint32_t from = random_below(&random, COUNT), to = random_below(&random, COUNT);
        uint32_t kind = random_below(&random, 3);
        double cost = random_below(&random, 9);
        if (seed % 3 == 0 && from >= to)
            continue;
        assert_true(vela_edge_add(s->graph, s->vertices[from], s->vertices[to], kind, &cost, NULL));
        if (!s->follow.ownership && (!s->follow.kinds || s->follow.kinds >> kind & 1))
            note_link(s, (int)from, (int)to, cost);
    }
    if (seed % 2)
        assert_true(vela_graph_freeze(s->graph, NULL));
    solve_all_pairs(s);
}

static vela_visit note_entry(void *user, vela_vertex vertex, uint32_t depth)
{
    sample *s = user;
    assert_int_equal(s->entered[number_of(s, vertex)], 0);
    s->entered[number_of(s, vertex)] = ++s->clock;
    s->depth[number_of(s, vertex)] = (int)depth;
    return VELA_VISIT_CONTINUE;
}

static void note_exit(void *user, vela_vertex vertex)
{
    sample *s = user;
    s->left[number_of(s, vertex)] = ++s->clock;
}

static bool check_searches(sample *s, vela_error *error)
{
    const vela_visitor visitor = {note_entry, note_exit, s};
    for (int run = 0; run < 4; run++) {
        bool deep = run % 2, whole = run / 2;
        memset(s->entered, 0, sizeof s->entered);
        if (!(deep ? vela_graph_depth_first : vela_graph_breadth_first)(
                s->graph, whole ? TOP : s->vertices[3], &s->follow, &visitor, error))
            return false;
        for (int i = 0; i < COUNT; i++) {
            assert_int_equal(s->entered[i] != 0, whole || !isinf(s->hops[3][i]));
            if (s->entered[i] && !deep && !whole)
                assert_int_equal(s->depth[i], s->hops[3][i]);
            /* Depth-first, whatever a vertex links to has been entered before it is left. */
            for (int to = 0; deep && s->entered[i] && to < COUNT; to++)
                assert_true(isinf(s->link[i][to]) || s->entered[to] < s->left[i]);
        }
    }
    for (int to = 0; to < COUNT; to += 7) {
        bool reaches;
        if (!vela_graph_reaches(s->graph, s->vertices[1], s->vertices[to], &s->follow, &reaches,
                                error))
            return false;
        assert_int_equal(reaches, !isinf(s->hops[1][to]));
    }
    return true;
}

static bool check_orders(sample *s, vela_error *error)
{
    uint32_t numbers[COUNT + 2], count, highest = 0;
    if (!vela_graph_strong_components(s->graph, &s->follow, numbers, &count, error))
        return false;
    bool cyclic = false;
    for (int i = 0; i < COUNT * COUNT; i++) {
        int a = i / COUNT, b = i % COUNT;
        uint32_t of_a = numbers[vela_vertex_index(s->vertices[a])];
        uint32_t of_b = numbers[vela_vertex_index(s->vertices[b])];
        assert_int_equal(of_a == of_b, !isinf(s->hops[a][b] + s->hops[b][a]));
        assert_true(isinf(s->link[a][b]) || of_b <= of_a);
        cyclic |= !isinf(s->link[a][b] + s->hops[b][a]);
        highest = VELA_MAX(highest, of_a);
    }
    assert_int_equal(count, highest + 1);

    vela_vertex order[COUNT];
    bool ordered = vela_graph_topological_order(s->graph, &s->follow, order, error);
    if (!ordered && error->code == VELA_ERROR_MEMORY)
        return false;
    assert_int_equal(ordered, !cyclic);
    for (int i = 0; ordered && i < COUNT * COUNT; i++)
        if (i / COUNT > i % COUNT)
            assert_true(
                isinf(s->hops[number_of(s, order[i / COUNT])][number_of(s, order[i % COUNT])]));
    return true;
}

static double cost_in_data(void *user, const vela_edge *edge)
{
    (void)user;
    return edge->data ? *(double *)edge->data : 1;
}

/* Never too high, but too uneven for a vertex to be settled the first time that it is reached. */
static double uneven_estimate(void *user, vela_vertex vertex)
{
    const sample *s = user;
    double exact = s->cost[number_of(s, vertex)][COUNT - 1];
    return number_of(s, vertex) % 2 && !isinf(exact) ? exact : 0;
}

static bool check_routes(sample *s, vela_error *error)
{
    double costs[COUNT + 2];
    vela_route_desc desc = {s->follow, cost_in_data, uneven_estimate, s};
    if (!vela_graph_shortest_costs(s->graph, s->vertices[0], &desc, costs, error))
        return false;
    for (int from = 0; from < COUNT; from += 3) {
        assert_true(costs[vela_vertex_index(s->vertices[from])] == s->cost[0][from]);
        vela_route route;
        if (!vela_graph_shortest_path(s->graph, s->vertices[from], s->vertices[COUNT - 1], &desc,
                                      &route, error)) {
            if (error->code == VELA_ERROR_MEMORY)
                return false;
            assert_error(*error, VELA_ERROR_NOT_FOUND, "no route");
            assert_true(isinf(s->cost[from][COUNT - 1]));
            continue;
        }
        double total = 0;
        for (uint32_t i = 1; i < route.count; i++)
            total += s->link[number_of(s, route.vertices[i - 1])][number_of(s, route.vertices[i])];
        assert_same(route.vertices[0], s->vertices[from]);
        assert_same(route.vertices[route.count - 1], s->vertices[COUNT - 1]);
        assert_true(total == route.cost && total == s->cost[from][COUNT - 1]);
        vela_route_free(s->graph, &route);
    }
    return true;
}

static bool check_all(sample *s, vela_error *error)
{
    return check_searches(s, error) && check_orders(s, error) && check_routes(s, error);
}

static void every_algorithm_agrees_with_brute_force(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 240; seed++) {
        sample s;
        build(&s, seed, (vela_allocator){0});
        assert_true(check_all(&s, &(vela_error){0}));
        vela_graph_destroy(s.graph);
    }
}

static void each_allocation_can_fail(void **state)
{
    (void)state;
    test_memory memory = {0};
    sample s;
    build(&s, 2, test_allocator(&memory));
    long live = memory.live_blocks;
    for (long turn = 1;; turn++) {
        vela_error error = {0};
        memory.fail_at = memory.allocations + turn;
        bool ok = check_all(&s, &error);
        assert_int_equal(ok, !test_memory_failed(&memory));
        assert_int_equal(memory.live_blocks, live);
        if (ok)
            break;
        assert_int_equal(error.code, VELA_ERROR_MEMORY);
    }
    vela_graph_destroy(s.graph);
}

typedef struct initials {
    const vela_graph *graph;
    char seen[8];
} initials;

static vela_visit steer_by_name(void *user, vela_vertex vertex, uint32_t depth)
{
    (void)depth;
    initials *walk = user;
    char initial = *vela_vertex_name(walk->graph, vertex);
    walk->seen[strlen(walk->seen)] = initial;
    return initial == 's'   ? VELA_VISIT_SKIP
           : initial == 'x' ? VELA_VISIT_STOP
                            : VELA_VISIT_CONTINUE;
}

static void a_visitor_can_skip_and_stop(void **state)
{
    vela_graph *graph = *state;
    vela_vertex root = add(graph, TOP, "root");
    add(graph, add(graph, root, "skip"), "hidden");
    add(graph, add(graph, root, "a"), "x");
    add(graph, add(graph, root, "b"), "late");
    for (int deep = 0; deep < 2; deep++) {
        initials walk = {graph};
        assert_true((deep ? vela_graph_depth_first : vela_graph_breadth_first)(
            graph, root, &(vela_follow){.ownership = true},
            &(vela_visitor){steer_by_name, .user = &walk}, NULL));
        assert_string_equal(walk.seen, deep ? "rsax" : "rsabx");
    }
}

static void cycles_are_listed_by_name(void **state)
{
    (void)state;
    for (int acyclic = 0; acyclic < 2; acyclic++) {
        vela_graph *graph =
            vela_graph_create(&(vela_graph_desc){VELA_TRAIT_NAMED, .acyclic = acyclic}, NULL);
        vela_vertex v[5];
        for (int i = 0; i < 5; i++)
            v[i] = add(graph, TOP, (const char[]){(char)('a' + i), 0});
        for (int i = 0; i < 4; i++)
            assert_true(vela_edge_add(graph, v[i], v[i + 1], 0, NULL, NULL));
        vela_error error = {0};
        assert_int_equal(vela_edge_add(graph, v[3], v[1], 0, NULL, &error), !acyclic);
        assert_int_equal(vela_graph_topological_order(graph, NULL, v, &error), acyclic);
        assert_error(error, VELA_ERROR_CYCLE, "b -> c");
        assert_error(error, VELA_ERROR_CYCLE, "c -> d");
        assert_error(error, VELA_ERROR_CYCLE, "d -> b");
        assert_null(strstr(error.message, "a -> "));
        assert_null(strstr(error.message, "-> e"));
        vela_graph_destroy(graph);
    }
}

static void a_large_acyclic_graph_refuses_just_the_edges_that_close_cycles(void **state)
{
    (void)state;
    enum {
        LENGTH = 600
    };
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){.acyclic = true}, NULL);
    vela_vertex v[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        v[LENGTH - 1 - i] = vela_vertex_add(graph, NULL, NULL);
    for (int i = 0; i < LENGTH; i += 2)
        assert_true(vela_edge_add(graph, v[i], v[i + 1], 0, NULL, NULL));
    for (int i = LENGTH - 2; i > 0; i -= 2)
        assert_true(i % 100 == 0 || vela_edge_add(graph, v[i - 1], v[i], 0, NULL, NULL));
    for (uint32_t i = 0; i < 2000; i++) {
        vela_vertex from = v[i * 7919 % LENGTH], to = v[(i * i * 31 + 17) % 599];
        bool closes;
        assert_true(vela_graph_reaches(graph, to, from, NULL, &closes, NULL));
        assert_int_equal(vela_edge_add(graph, from, to, 0, NULL, NULL), !closes);
    }
    vela_graph_destroy(graph);
}

static void assert_edges_rise(const vela_graph *graph)
{
    const vela_rank *ranks = graph->edges.ranks;
    for (uint32_t i = 0; i < vela_graph_vertex_count(graph); i++)
        for (vela_edge edge = vela_edges(graph, vela_graph_vertices(graph)[i], VELA_OUT);
             vela_edge_next(&edge);)
            assert_true(ranks[vela_vertex_index(edge.from)].rank <
                        ranks[vela_vertex_index(edge.to)].rank);
}

/* Each vertex goes between the last two, so the room there is halved until none is left. */
static void an_acyclic_graph_makes_room_where_ranks_are_crowded(void **state)
{
    (void)state;
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){.acyclic = true}, NULL);
    vela_vertex ends[] = {add(graph, TOP, NULL), add(graph, TOP, NULL)};
    uint64_t random = 3;
    for (int i = 0; i < 600; i++) {
        vela_vertex middle = add(graph, TOP, NULL);
        assert_true(vela_edge_add(graph, ends[0], middle, 0, NULL, NULL));
        assert_true(vela_edge_add(graph, middle, ends[1], 0, NULL, NULL));
        assert_false(vela_edge_add(graph, ends[1], ends[0], 0, NULL, NULL));
        assert_edges_rise(graph);
        ends[random_below(&random, 2)] = middle;
    }
    vela_graph_destroy(graph);
}

/* Counts the ranks that change, as a measure of the work. */
static void shuffled_edges_of_a_long_band_move_few_vertices(void **state)
{
    (void)state;
    enum {
        LENGTH = 2000,
        EDGES = 4 * LENGTH,
        WIDTH = 20
    };
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){.acyclic = true}, NULL);
    static vela_vertex v[LENGTH + WIDTH];
    static double ranks[LENGTH + WIDTH + 1];
    for (int i = LENGTH + WIDTH; i--;)
        v[i] = add(graph, TOP, NULL);
    uint64_t random = 4, moves = 0;
    for (int i = 0; i < EDGES; i++) {
        uint32_t from = random_below(&random, LENGTH), to = from + 1 + random_below(&random, WIDTH);
        assert_true(vela_edge_add(graph, v[from], v[to], 0, NULL, NULL));
        for (size_t slot = 1; slot < VELA_COUNT_OF(ranks); slot++) {
            moves += ranks[slot] != graph->edges.ranks[slot].rank;
            ranks[slot] = graph->edges.ranks[slot].rank;
        }
    }
    assert_edges_rise(graph);
    assert_in_range(moves, 1, 5 * EDGES);
    vela_graph_destroy(graph);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_agrees_with_brute_force),
        cmocka_unit_test(a_large_acyclic_graph_refuses_just_the_edges_that_close_cycles),
        cmocka_unit_test(an_acyclic_graph_makes_room_where_ranks_are_crowded),
        cmocka_unit_test(shuffled_edges_of_a_long_band_move_few_vertices),
        cmocka_unit_test(each_allocation_can_fail),
        graph_test(a_visitor_can_skip_and_stop),
        cmocka_unit_test(cycles_are_listed_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
