#include "tests/graph/fixture.h"

#include "graph/graph.h"

#include <stdio.h>
#include <vela/jobs.h>
#include <vela/sort.h>

static void build_world(vela_graph *graph)
{
    vela_vertex world = add(graph, TOP, "World"), ship = add(graph, world, "Ship");
    add(graph, add(graph, ship, "Gun"), "Muzzle");
    add(graph, ship, "Turret");
    add(graph, add(graph, world, "Station"), "Gun");
    add(graph, world, "Café");
}

static const char *path_of(const vela_graph *graph, vela_vertex vertex)
{
    static char path[256];
    vela_vertex_path(graph, vertex, path, sizeof path);
    return path;
}

static void absolute_and_relative_paths(void **state)
{
    vela_graph *graph = *state;
    build_world(graph);
    vela_vertex gun = vela_graph_find(graph, TOP, "/World/Ship/Gun");
    const char *const cases[][2] = {
        {"Muzzle", "/World/Ship/Gun/Muzzle"},
        {"../Turret", "/World/Ship/Turret"},
        {".", "/World/Ship/Gun"},
        {"", "/World/Ship/Gun"},
        {"//World/./Station//Gun/", "/World/Station/Gun"},
        {"../../../World/Café", "/World/Café"},
        {"../../../../World", ""},
        {"/", ""},
        {"/world", ""},
        {"Missing/..", ""},
        {"/World[1]", ""},
        {"/World[99999999999999999999]", ""},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++)
        assert_string_equal(path_of(graph, vela_graph_find(graph, gun, cases[i][0])), cases[i][1]);
}

static void renaming_and_moving_keep_lookups_right(void **state)
{
    vela_graph *graph = *state;
    build_world(graph);
    vela_vertex muzzle = vela_graph_find(graph, TOP, "/World/Ship/Gun/Muzzle");
    vela_vertex ship = vela_graph_find(graph, TOP, "/World/Ship");
    assert_true(vela_vertex_rename(graph, ship, "Wreck", NULL));
    assert_true(
        vela_vertex_move(graph, ship, vela_graph_find(graph, ship, "../Station"), TOP, NULL));
    assert_int_equal(vela_graph_find(graph, TOP, "/World/Ship/Gun/Muzzle").id, 0);
    assert_same(vela_graph_find(graph, TOP, "/World/Station/Wreck/Gun/Muzzle"), muzzle);
}

static void of_equal_names_the_first_is_found_and_the_rest_are_numbered(void **state)
{
    vela_graph *graph = *state;
    vela_vertex first = add(graph, TOP, "Wheel"), nameless = add(graph, TOP, NULL);
    vela_vertex second = add(graph, TOP, "Wheel"), literal = add(graph, TOP, "Wheel[1]");
    assert_same(vela_graph_find(graph, TOP, "Wheel"), first);
    assert_string_equal(path_of(graph, second), "/Wheel[1]");
    assert_string_equal(path_of(graph, literal), "/Wheel\\[1]");
    assert_string_equal(path_of(graph, nameless), "/[0]");
    assert_true(vela_vertex_remove(graph, first, NULL));
    assert_same(vela_graph_find(graph, TOP, "Wheel"), second);
}

static uint32_t draw(uint32_t *draws, uint32_t limit)
{
    return vela_hash_integer(++*draws) % limit;
}

static void check_path(vela_graph *graph, vela_vertex vertex)
{
    const char *name = vela_vertex_name(graph, vertex);
    int ordinal = 0;
    for (vela_vertex at = vertex; (at = vela_vertex_previous_sibling(graph, at)).id;)
        ordinal += !strcmp(vela_vertex_name(graph, at), name);
    char path[32];
    sprintf(path, ordinal || !*name ? "/%s/%s[%d]" : "/%s/%s",
            vela_vertex_name(graph, vela_vertex_parent(graph, vertex)), name, ordinal);
    assert_same(vela_graph_find(graph, TOP, path), vertex);
    assert_string_equal(path_of(graph, vertex), path);
}

/* A few names are common, and many are rare. */
static const char *draw_name(uint32_t *draws, char name[16])
{
    static const char *const common[] = {"", "a", "a", "b"};
    sprintf(name, "r%u", draw(draws, 100));
    return draw(draws, 4) ? common[draw(draws, 4)] : name;
}

/* Starts with `count` children of two parents, and ends with twice as many. */
static void edit_and_check_paths(vela_graph *graph, uint32_t count, int rounds)
{
    vela_vertex parents[] = {add(graph, TOP, "p"), add(graph, TOP, "q")};
    vela_vertex *all = calloc(2 * (size_t)count, sizeof *all);
    uint32_t draws = 0, most = 2 * count;
    char name[16];
    for (uint32_t i = 0; i < count; i++)
        all[i] = add(graph, parents[draw(&draws, 2)], draw_name(&draws, name));
    for (int round = 0; round < rounds; round++) {
        vela_vertex *vertex = &all[draw(&draws, count)], other = all[draw(&draws, count)];
        vela_vertex parent = vela_vertex_parent(graph, other);
        uint32_t edit = draw(&draws, 8);
        if (edit == 0)
            assert_true(vela_vertex_rename(graph, *vertex, draw_name(&draws, name), NULL));
        if (edit == 1 || edit == 2)
            assert_true(vela_vertex_move(graph, *vertex, parent, edit == 1 ? other : TOP, NULL));
        if (edit == 3 && vela_vertex_remove(graph, *vertex, NULL))
            *vertex = add(graph, parent, draw_name(&draws, name));
        if (edit == 4 && count < most) {
            all[count] = add(graph, parent, draw_name(&draws, name));
            assert_true(vela_vertex_move(graph, all[count++], parent, other, NULL));
        }
        if (edit == 5) {
            assert_int_equal(vela_graph_find(graph, TOP, "/p/a[4294967295]").id, 0);
            assert_int_equal(vela_graph_find(graph, TOP, "/p/[5000]").id, 0);
        }
        check_path(graph, draw(&draws, 2) ? *vertex : all[draw(&draws, count)]);
    }
    assert_true(vela_vertex_remove(graph, parents[0], NULL));
    assert_true(vela_vertex_remove(graph, parents[1], NULL));
    free(all);
}

static void ordinals_are_right_between_edits_and_only_crowds_are_indexed(void **state)
{
    vela_graph *graph = *state;
    edit_and_check_paths(graph, 30, 5000);
    assert_null(graph->namesakes.lineups.places);
    edit_and_check_paths(graph, 400, 6000);
    assert_non_null(graph->namesakes.lineups.places);
    edit_and_check_paths(graph, 400, 1000); /* In the slots of the last. */
    vela_graph_clear(graph);
    edit_and_check_paths(graph, 400, 1000);
}

static void long_walks_stop_once_they_have_paid_for_an_index(void **state)
{
    (void)state;
    enum {
        COUNT = 2000
    };
    test_memory memory = {0};
    vela_graph *graph = vela_graph_create(
        &(vela_graph_desc){EVERY_TRAIT, .allocator = test_allocator(&memory)}, NULL);
    vela_vertex parent = add(graph, TOP, "p"), all[COUNT];
    for (int i = 0; i < COUNT; i++)
        all[i] = add(graph, parent, NULL);
    for (int i = 0; i < 40; i++) { /* With no memory for it, walking goes on. */
        memory.fail_at = memory.allocations + 1;
        assert_same(vela_graph_find(graph, TOP, "/p/[1999]"), all[COUNT - 1]);
    }
    assert_true(test_memory_failed(&memory));
    memory.fail_at = 0;
    for (int i = 0; i < COUNT; i++) {
        char name[16];
        sprintf(name, "n%d", i % (COUNT / 2));
        assert_true(vela_vertex_rename(graph, all[i], name, NULL));
    }
    for (int i = 0; i < COUNT; i += 7)
        check_path(graph, all[i]);
    assert_in_range(graph->namesakes.lineups.steps_walked, 1, 45 * COUNT);
    vela_graph_destroy(graph);
    assert_int_equal(memory.live_blocks, 0);
}

static void find_by_own_paths(void *user, uint32_t first, uint32_t end)
{
    const vela_graph *graph = user;
    for (uint32_t i = first; i < end; i++) {
        vela_vertex vertex = vela_graph_vertices(graph)[i];
        char path[32];
        vela_vertex_path(graph, vertex, path, sizeof path);
        assert_same(vela_graph_find(graph, TOP, path), vertex);
    }
}

static void threads_share_the_index_of_namesakes(void **state)
{
    vela_graph *graph = *state;
    vela_jobs *jobs = vela_jobs_create(&(vela_jobs_desc){.workers = 3}, NULL);
    for (uint32_t round = 1; round <= 3; round++) {
        for (int i = 0; i < 1000; i++)
            add(graph, TOP, i % 2 ? "a" : NULL);
        vela_parallel_for(jobs, round * 1000, 16, find_by_own_paths, graph);
    }
    assert_non_null(graph->namesakes.lineups.places);
    vela_jobs_destroy(jobs);
}

static void a_path_is_cut_to_fit_and_reports_its_length(void **state)
{
    vela_graph *graph = *state;
    vela_vertex leaf = add(graph, add(graph, TOP, "a/b"), "leaf");
    char path[7];
    assert_int_equal(vela_vertex_path(graph, leaf, NULL, 0), 10);
    assert_int_equal(vela_vertex_path(graph, leaf, path, sizeof path), 10);
    assert_string_equal(path, "/a\\/b/");
}

static void a_name_may_be_longer_than_a_page_and_may_be_passed_back_in(void **state)
{
    vela_graph *graph = *state;
    enum {
        LENGTH = 200000
    };
    char *name = calloc(LENGTH + 1, 1);
    memset(name, 'n', LENGTH);
    vela_vertex vertex = add(graph, TOP, name);
    assert_same(vela_graph_find(graph, TOP, name), vertex);
    for (int i = 1; i < 20; i++)
        assert_true(vela_vertex_rename(graph, vertex, vela_vertex_name(graph, vertex) + 1, NULL));
    assert_string_equal(vela_vertex_name(graph, vertex), name + 19);
    name[18] = '\\';
    assert_same(vela_graph_find(graph, TOP, name + 18), vertex);
    free(name);
}

static void names_with_equal_hashes_are_told_apart(void **state)
{
    enum {
        TRIES = 300000
    };
    vela_graph *graph = *state;
    vela_sort_item *hashes = calloc(2 * TRIES, sizeof *hashes);
    char names[2][32];
    for (uint32_t i = 0; i < TRIES; i++)
        hashes[i] =
            (vela_sort_item){vela_name_hash(names[0], (size_t)sprintf(names[0], "n%u", i)), i};
    vela_sort(hashes, hashes + TRIES, TRIES);
    uint32_t twin = 1;
    while (hashes[twin].key != hashes[twin - 1].key)
        assert_true(++twin < TRIES);
    for (uint32_t i = 0; i < 2; i++)
        sprintf(names[i], "n%u", (unsigned)hashes[twin - i].payload);
    free(hashes);

    vela_vertex first = add(graph, TOP, names[0]);
    assert_int_equal(vela_graph_find(graph, TOP, names[1]).id, 0);
    vela_vertex second = add(graph, TOP, names[1]), leaf = add(graph, second, "leaf");
    assert_string_equal(vela_vertex_name(graph, second), names[1]);
    assert_same(vela_graph_find(graph, TOP, names[0]), first);
    assert_same(vela_graph_find(graph, TOP, path_of(graph, leaf)), leaf);
}

typedef struct matches {
    const vela_graph *graph;
    char names[256];
} matches;

static bool note_match(void *user, vela_vertex vertex)
{
    matches *found = user;
    size_t length = strlen(found->names);
    const char *name = vela_vertex_name(found->graph, vertex);
    snprintf(found->names + length, sizeof found->names - length, "%s ", name);
    return strcmp(name, "stop") != 0;
}

static void globs_match_once_each_in_tree_order(void **state)
{
    vela_graph *graph = *state;
    build_world(graph);
    vela_vertex extra = add(graph, TOP, "Extra");
    add(graph, extra, "a*b");
    add(graph, extra, "stop");
    add(graph, extra, "axb");
    const char *const cases[][2] = {
        {"/World/*", "Ship Station Café "},
        {"/World/S*/Gun", "Gun Gun "},
        {"/**/Gun", "Gun Gun "},
        {"/**/**/*u*e*/**", "Muzzle Turret "},
        {"/World/Ship/**", "Ship Gun Muzzle Turret "},
        {"/World/Caf?", "Café "},
        {"/World/Caf??", ""},
        {"a*b", "a*b axb "},
        {"a\\*b", "a*b "},
        {"*", "a*b stop "},
        {"../World/Station", "Station "},
    };
    for (size_t i = 0; i < VELA_COUNT_OF(cases); i++) {
        matches found = {graph};
        assert_true(vela_graph_glob(graph, extra, cases[i][0], note_match, &found, NULL));
        assert_string_equal(found.names, cases[i][1]);
    }
    vela_error error = {0};
    assert_false(vela_graph_glob(graph, extra, "*/..", note_match, NULL, &error));
    assert_error(error, VELA_ERROR_ARGUMENT, "may only lead");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        graph_test(absolute_and_relative_paths),
        graph_test(renaming_and_moving_keep_lookups_right),
        graph_test(of_equal_names_the_first_is_found_and_the_rest_are_numbered),
        graph_test(ordinals_are_right_between_edits_and_only_crowds_are_indexed),
        cmocka_unit_test(long_walks_stop_once_they_have_paid_for_an_index),
        graph_test(threads_share_the_index_of_namesakes),
        graph_test(a_path_is_cut_to_fit_and_reports_its_length),
        graph_test(a_name_may_be_longer_than_a_page_and_may_be_passed_back_in),
        graph_test(names_with_equal_hashes_are_told_apart),
        graph_test(globs_match_once_each_in_tree_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
