#include "tests/graph/fixture.h"

typedef struct target {
    vela_vertex vertex;
    int *live; /* Counts the values that have yet to be destroyed. */
} target;

static void destroy_target(void *user, void *value)
{
    (void)user;
    --*((target *)value)->live;
}

static vela_component define_target(vela_graph *graph)
{
    return define(graph, (vela_component_desc){"target", sizeof(target), .destroy = destroy_target,
                                               .fields = &(vela_field){"vertex", VELA_FIELD_VERTEX},
                                               .field_count = 1});
}

static bool rename_to_called(vela_vertex vertex, const void *data, vela_error *error)
{
    return vela_vertex_rename(*(vela_graph *const *)data, vertex, "Called", error);
}

static void nothing_happens_until_the_queue_is_applied(void **state)
{
    vela_graph *graph = *state;
    vela_component aim = define_target(graph), tag = define(graph, (vela_component_desc){"tag"});
    vela_vertex old = add(graph, TOP, "Old");
    vela_edits *edits = vela_edits_create(graph, NULL);
    int live = 1;
    char name[] = "Ship";
    vela_vertex ship = vela_edits_add_vertex(edits, &(vela_vertex_desc){name});
    vela_vertex gun = vela_edits_add_vertex(edits, &(vela_vertex_desc){"Gun", ship});
    name[0] = 0;
    vela_edits_set(edits, gun, tag, NULL);
    vela_edits_rename(edits, vela_edits_clone(edits, gun, ship), "Spare");
    vela_edits_remove_component(edits, gun, tag);
    vela_edits_set(edits, ship, aim, &(target){gun, &live});
    vela_edits_add_edge(edits, gun, old, 1, NULL);
    vela_edits_add_edge(edits, gun, old, 2, NULL);
    vela_edits_remove_edge(edits, gun, old, 1);
    vela_edits_remove_edge(edits, gun, old, 1);
    vela_edits_move(edits, old, ship, gun);
    vela_edits_call(edits, old, rename_to_called, &graph, sizeof graph);
    assert_false(vela_vertex_exists(graph, ship));
    assert_int_equal(vela_graph_vertex_count(graph), 1);

    assert_true(vela_edits_apply(edits, NULL));
    ship = vela_graph_find(graph, TOP, "/Ship");
    gun = vela_graph_find(graph, ship, "Gun");
    assert_same(vela_vertex_first_child(graph, ship), vela_graph_find(graph, ship, "Called"));
    assert_same(((const target *)vela_component_get(graph, ship, aim))->vertex, gun);
    assert_null(vela_component_get(graph, gun, tag));
    assert_non_null(vela_component_get(graph, vela_graph_find(graph, ship, "Spare"), tag));
    assert_true(vela_edge_exists(graph, gun, old, 2) && !vela_edge_exists(graph, gun, old, 1));
    assert_int_equal(live, 1);
    vela_edits_destroy(edits);
    vela_graph_clear(graph);
}

static void branches_apply_in_their_place_whenever_they_were_filled(void **state)
{
    vela_graph *graph = *state;
    vela_edits *edits = vela_edits_create(graph, NULL);
    vela_edits_add_vertex(edits, &(vela_vertex_desc){"a"});
    vela_edits *const *first = vela_edits_branch(edits, 2), *const *second =
                                                                vela_edits_branch(edits, 50);
    vela_edits_add_vertex(edits, &(vela_vertex_desc){"e"});
    vela_edits_add_vertex(second[49], &(vela_vertex_desc){"d"});
    vela_edits_add_vertex(first[1], &(vela_vertex_desc){"c"});
    vela_edits_add_vertex(first[0], &(vela_vertex_desc){"b"});
    assert_true(vela_edits_apply(edits, NULL));
    char names[6] = "";
    for (vela_vertex v = TOP; (v = vela_vertex_next_within(graph, TOP, v)).id;)
        names[strlen(names)] = *vela_vertex_name(graph, v);
    assert_string_equal(names, "abcde");
    vela_edits_destroy(edits);
}

static void edits_of_removed_vertices_are_dropped_and_mistakes_are_reported(void **state)
{
    vela_graph *graph = *state;
    vela_component aim = define_target(graph);
    vela_vertex doomed = add(graph, TOP, NULL), kept = add(graph, TOP, "Kept");
    vela_edits *edits = vela_edits_create(graph, NULL);
    int live = 1;
    vela_edits_remove_vertex(edits, doomed);
    vela_edits_remove_vertex(edits, doomed);
    vela_vertex orphan = vela_edits_add_vertex(edits, &(vela_vertex_desc){.parent = doomed});
    vela_edits_set(edits, vela_edits_add_vertex(edits, &(vela_vertex_desc){.parent = orphan}), aim,
                   &(target){.live = &live});
    assert_true(vela_edits_apply(edits, NULL));
    assert_int_equal(vela_graph_vertex_count(graph), 1);
    assert_int_equal(live, 0);

    vela_error error = {0};
    vela_edits_move(edits, kept, kept, TOP);
    vela_edits_rename(edits, kept, "Renamed");
    assert_false(vela_edits_apply(edits, &error));
    assert_error(error, VELA_ERROR_CYCLE, "/Kept");
    assert_string_equal(vela_vertex_name(graph, kept), "Renamed");

    vela_vertex box = add(graph, TOP, "Box");
    vela_edits_move(edits, kept, box, doomed);
    assert_true(vela_edits_apply(edits, NULL));
    assert_same(vela_vertex_parent(graph, kept), box);

    vela_graph *other = vela_graph_create(NULL, NULL);
    vela_edits_remove_vertex(edits, add(other, TOP, NULL));
    assert_false(vela_edits_apply(edits, NULL));
    vela_graph_destroy(other);

    vela_edits_remove_vertex(edits, orphan); /* A stand-in from before the last apply. */
    assert_false(vela_edits_apply(edits, &error));
    assert_int_equal(error.code, VELA_ERROR_HANDLE);
    vela_edits_destroy(edits);
}

static void running_out_of_memory_while_recording_applies_nothing(void **state)
{
    (void)state;
    for (long turn = 1, failed = true; failed; turn++) {
        test_memory memory = {0};
        vela_graph *graph = vela_graph_create(
            &(vela_graph_desc){EVERY_TRAIT, .allocator = test_allocator(&memory)}, NULL);
        vela_component aim = define_target(graph);
        vela_edits *edits = vela_edits_create(graph, NULL), *branch = *vela_edits_branch(edits, 1);
        int live = 40;
        memory.fail_at = memory.allocations + turn;
        for (int i = 0; i < 40; i++) {
            vela_edits *queue = i % 2 ? branch : edits;
            vela_edits_set(queue, vela_edits_add_vertex(queue, &(vela_vertex_desc){"name"}), aim,
                           &(target){.live = &live});
        }
        failed = test_memory_failed(&memory);
        memory.fail_at = 0;
        assert_int_equal(vela_edits_apply(edits, NULL), !failed);
        assert_int_equal(vela_graph_vertex_count(graph), failed ? 0 : 40);
        assert_int_equal(live, failed ? 0 : 40);
        vela_edits_destroy(edits);
        vela_graph_destroy(graph);
        assert_int_equal(memory.live_blocks, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        graph_test(nothing_happens_until_the_queue_is_applied),
        graph_test(branches_apply_in_their_place_whenever_they_were_filled),
        graph_test(edits_of_removed_vertices_are_dropped_and_mistakes_are_reported),
        cmocka_unit_test(running_out_of_memory_while_recording_applies_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
