#include "tests/graph/fixture.h"

#include "graph/identity/names.h"

#include <stdio.h>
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

/* Few edits lie between many lookups, so that those start from one another. */
static void ordinals_are_right_in_any_order_and_between_edits(void **state)
{
    enum {
        COUNT = 120
    };
    static const char *const names[] = {"", "a", "a", "b", "c"};
    vela_graph *graph = *state;
    vela_vertex parents[] = {add(graph, TOP, "p"), add(graph, TOP, "q")}, all[COUNT];
    uint32_t draws = 0;
    for (int i = 0; i < COUNT; i++)
        all[i] = add(graph, parents[draw(&draws, 2)], names[draw(&draws, 5)]);
    for (int round = 0; round < 20000; round++) {
        vela_vertex *vertex = &all[draw(&draws, COUNT)], other = all[draw(&draws, COUNT)];
        uint32_t edit = draw(&draws, 20);
        if (edit == 0)
            assert_true(vela_vertex_rename(graph, *vertex, names[draw(&draws, 5)], NULL));
        if (edit == 1)
            assert_true(
                vela_vertex_move(graph, *vertex, vela_vertex_parent(graph, other), other, NULL));
        if (edit == 2 && vela_vertex_remove(graph, *vertex, NULL))
            *vertex = add(graph, parents[draw(&draws, 2)], names[draw(&draws, 5)]);

        other = all[draw(&draws, COUNT)];
        const char *name = vela_vertex_name(graph, other);
        int ordinal = 0;
        for (vela_vertex at = other; (at = vela_vertex_previous_sibling(graph, at)).id;)
            ordinal += !strcmp(vela_vertex_name(graph, at), name);
        char path[32];
        sprintf(path, ordinal || !*name ? "/%s/%s[%d]" : "/%s/%s",
                vela_vertex_name(graph, vela_vertex_parent(graph, other)), name, ordinal);
        if (draw(&draws, 2))
            assert_same(vela_graph_find(graph, TOP, path), other);
        else
            assert_string_equal(path_of(graph, other), path);
        if (edit == 3)
            assert_int_equal(vela_graph_find(graph, TOP, "/p/a[120]").id, 0);
    }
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
        graph_test(ordinals_are_right_in_any_order_and_between_edits),
        graph_test(a_path_is_cut_to_fit_and_reports_its_length),
        graph_test(a_name_may_be_longer_than_a_page_and_may_be_passed_back_in),
        graph_test(names_with_equal_hashes_are_told_apart),
        graph_test(globs_match_once_each_in_tree_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
