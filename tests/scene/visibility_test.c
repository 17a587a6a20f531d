#include "tests/scene/fixture.h"

enum {
    COUNT = 200
};

typedef struct settings {
    bool disabled;
    uint32_t layers;
    uint32_t as_drawn; /* What a renderer that follows changes believes. */
} settings;

static uint32_t expected_layers(const vela_graph *graph, const settings *model, vela_node node)
{
    uint32_t layers = 0;
    for (; node.id; node = vela_vertex_parent(graph, node)) {
        if (model[vela_vertex_index(node)].disabled)
            return 0;
        layers = layers ? layers : model[vela_vertex_index(node)].layers;
    }
    return layers ? layers : VELA_LAYER_DEFAULT;
}

static void edit_at_random(vela_scene *scene, settings *model, vela_asset mesh, uint64_t *random)
{
    vela_graph *graph = vela_scene_graph(scene);
    vela_node node = vela_graph_vertex_at(graph, random_below(random, COUNT));
    vela_node other = vela_graph_vertex_at(graph, random_below(random, COUNT));
    settings *own = &model[vela_vertex_index(node)];
    uint32_t choice = random_below(random, 30);
    if (!node.id && vela_graph_vertex_count(graph) < COUNT - 1) {
        node = create(scene, (vela_node_desc){.parent = other, .mesh = mesh});
        model[vela_vertex_index(node)] = (settings){0};
    } else if (node.id && choice < 10) {
        own->disabled = choice < 2;
        assert_true(vela_node_set_enabled(scene, node, !own->disabled, NULL));
    } else if (node.id && choice < 20) {
        own->layers = choice < 15 ? 0 : choice;
        assert_true(vela_node_set_layers(scene, node, own->layers, NULL));
    } else if (choice < 29) {
        vela_vertex_move(graph, node, other, TOP, NULL);
    } else {
        vela_node_destroy(scene, node, NULL);
    }
}

static void inherited_state_agrees_with_a_walk_up_the_tree(void **state)
{
    vela_scene *scene = *state;
    vela_graph *graph = vela_scene_graph(scene);
    const vela_scene_components *builtin = vela_scene_builtins(scene);
    vela_query *changed =
        vela_query_create(graph, &(vela_query_desc){{{builtin->mesh, .changed = true}}}, NULL);
    vela_asset mesh = create_triangle(scene);
    settings model[COUNT] = {0};
    uint64_t random = 1;
    for (int step = 0; step < 3000; step++) {
        edit_at_random(scene, model, mesh, &random);
        bool updated = random_below(&random, 5) == 0;
        if (updated) {
            update(scene);
            for (vela_run run = vela_query_begin(changed); vela_run_next(&run);)
                for (uint32_t i = 0; i < run.count; i++)
                    model[vela_vertex_index(run.vertices[i])].as_drawn =
                        vela_node_visible_layers(scene, run.vertices[i]);
        }
        for (vela_node node = TOP; (node = vela_vertex_next_within(graph, TOP, node)).id;) {
            uint32_t layers = expected_layers(graph, model, node);
            assert_int_equal(vela_node_visible_layers(scene, node), layers);
            assert_int_equal(vela_node_is_enabled(scene, node), layers != 0);
            if (updated) {
                assert_int_equal(model[vela_vertex_index(node)].as_drawn, layers);
                assert_int_equal(vela_component_get(graph, node, builtin->disabled) != NULL,
                                 !layers);
            }
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {scene_test(inherited_state_agrees_with_a_walk_up_the_tree)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
