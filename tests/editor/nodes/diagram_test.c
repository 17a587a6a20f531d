#include "tests/editor/ui/user.h"

#include "editor_stub/nodes/live.h"

static vela_graph *random_graph(unsigned *seed, uint32_t count, uint32_t edges)
{
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){VELA_TRAITS_TREE}, NULL);
    for (uint32_t i = 0; i < count; i++) {
        char name[32];
        snprintf(name, sizeof name, "v%u", i);
        vela_vertex parent = vela_graph_vertex_at(graph, (uint32_t)rand_r(seed) % (i / 3 + 1));
        assert_true(vela_vertex_add(graph, &(vela_vertex_desc){name, parent}, NULL).id);
    }
    for (const vela_vertex *all = vela_graph_vertices(graph); edges--;)
        assert_true(vela_edge_add(graph, all[(uint32_t)rand_r(seed) % count],
                                  all[(uint32_t)rand_r(seed) % count], 0, NULL, NULL));
    return graph;
}

static uint32_t count_crossings(const vela_diagram *diagram)
{
    const vela_card *cards = diagram->cards.items;
    const vela_wire *end = diagram->wires.items + diagram->wires.count;
    uint32_t count = 0;
    for (const vela_wire *a = diagram->wires.items; a < end; a++)
        for (const vela_wire *b = a + 1; b < end; b++)
            count += cards[a->from].rect.x == cards[b->from].rect.x &&
                     (cards[a->from].rect.y - cards[b->from].rect.y) *
                             (cards[a->to].rect.y - cards[b->to].rect.y) <
                         0;
    return count;
}

static void cards_never_overlap_and_trees_have_no_crossings(void **state)
{
    (void)state;
    unsigned seed = 7;
    for (uint32_t round = 0; round < 60; round++) {
        uint32_t count = 1 + (uint32_t)rand_r(&seed) % VELA_MOST_WHOLE, edges = round % 3 * count;
        vela_graph *graph = random_graph(&seed, count, edges);
        vela_diagram diagram = {0};
        vela_diagram_copy_graph(&diagram, graph, &(vela_graph_legend){0}, 0, NULL);
        assert_int_equal(diagram.cards.count, count);
        for (uint32_t a = 0; a < count; a++) {
            edges += vela_vertex_parent(graph, vela_graph_vertices(graph)[a]).id != 0;
            for (uint32_t b = 0; b < a; b++)
                assert_false(
                    vela_rects_meet(diagram.cards.items[a].rect, diagram.cards.items[b].rect));
        }
        assert_int_equal(diagram.wires.count, edges);
        if (round % 3 == 0)
            assert_int_equal(count_crossings(&diagram), 0);
        vela_diagram_free(&diagram);
        vela_graph_destroy(graph);
    }
}

static void a_large_graph_shows_what_is_round_the_focus(void **state)
{
    (void)state;
    unsigned seed = 8;
    vela_graph *graph = random_graph(&seed, 100000, 50000);
    for (int round = 0; round < 20; round++) {
        vela_vertex focus = vela_graph_vertices(graph)[rand_r(&seed) % 100000];
        vela_diagram diagram = {0};
        vela_diagram_copy_graph(&diagram, graph, &(vela_graph_legend){0}, vela_vertex_index(focus),
                                NULL);
        assert_in_range(diagram.cards.count, 2, VELA_MOST_WHOLE);
        const vela_vertex near[] = {focus, vela_vertex_parent(graph, focus),
                                    vela_vertex_first_child(graph, focus)};
        for (int i = 0; i < 3; i++)
            assert_true(!near[i].id ||
                        vela_diagram_find(&diagram, vela_vertex_index(near[i])) != VELA_NO_ITEM);
        for (vela_edge edge = vela_edges(graph, focus, VELA_BOTH); vela_edge_next(&edge);)
            assert_int_not_equal(vela_diagram_find(&diagram, vela_vertex_index(edge.neighbour)),
                                 VELA_NO_ITEM);
        vela_diagram_free(&diagram);
    }
    vela_graph_destroy(graph);
}

static void every_live_graph_shows_and_tasks_have_times(void **state)
{
    user *self = *state;
    user_write(self, "main.usda", "#usda 1.0\ndef Cube \"Crate\" {}\n");
    user_launch(self);
    uint32_t kinds = 0;
    for (; vela_live_graph_kind(kinds); kinds++) {
        vela_live_graph live = {vela_live_graph_kind(kinds)};
        vela_diagram_view view = {0};
        vela_search search = {0};
        vela_live_graph_update(&live, self->app, &view, &search);
        user_wait(self, 1);
        vela_live_graph_update(&live, self->app, &view, &search);
        assert_string_equal(live.failure.message, "");
        assert_true(view.diagram.cards.count);
        bool has_time = false;
        for (uint32_t i = 0; i < view.diagram.cards.count; i++)
            has_time |=
                strstr(vela_diagram_text(&view.diagram, view.diagram.cards.items[i].caption),
                       " ms") != NULL;
        assert_int_equal(has_time, !strcmp(live.kind, "task"));
        vela_view_free(&view);
    }
    assert_int_equal(kinds, 12);
    for (int i = 0; i < 400; i++) {
        char name[32];
        snprintf(name, sizeof name, "Tree%d", i);
        vela_node_create(vela_app_scene(self->app), &(vela_node_desc){name}, NULL);
    }
    user_click(self, "Graphs");
    user_click(self, "Find in the graph");
    assert_false(user_sees(self, "card Tree377"));
    user_type(self, "tree377");
    user_click(self, "Tree377");
    user_find(self, "card Tree377");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(cards_never_overlap_and_trees_have_no_crossings),
        cmocka_unit_test(a_large_graph_shows_what_is_round_the_focus),
        user_test(every_live_graph_shows_and_tasks_have_times)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
