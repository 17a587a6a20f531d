/* The graph alone: a crafting tree with paths, a component, and edges that cannot form a cycle. */
#include <stdio.h>
#include <vela/algorithm.h>
#include <vela/path.h>
#include <vela/query.h>

enum {
    NEEDED_FOR
};

static bool add_item(vela_graph *graph, const char *folder, const char *name, vela_component price,
                     int coins, vela_error *error)
{
    vela_vertex_desc desc = {.name = name,
                             .parent = vela_graph_find(graph, (vela_vertex){0}, folder)};
    vela_vertex item = vela_vertex_add(graph, &desc, error);
    return item.id && vela_component_set(graph, item, price, &coins, error);
}

static bool need(vela_graph *graph, const char *part, const char *product, vela_error *error)
{
    const vela_vertex top = {0};
    return vela_edge_add(graph, vela_graph_find(graph, top, part),
                         vela_graph_find(graph, top, product), NEEDED_FOR, NULL, error);
}

static bool craft(vela_graph *graph, vela_error *error)
{
    vela_component price = vela_component_register(
        graph, &(vela_component_desc){.name = "price", .size = sizeof(int)}, error);
    if (!price.id || !vela_vertex_add(graph, &(vela_vertex_desc){.name = "Tools"}, error).id ||
        !add_item(graph, "/Tools", "Axe", price, 30, error) ||
        !add_item(graph, "/", "Plank", price, 4, error) ||
        !add_item(graph, "/", "Log", price, 1, error) || !need(graph, "/Log", "/Plank", error) ||
        !need(graph, "/Plank", "/Tools/Axe", error))
        return false;

    vela_error refusal;
    if (!need(graph, "/Tools/Axe", "/Log", &refusal))
        printf("refused: %s\n", refusal.message);

    vela_vertex order[4];
    if (!vela_graph_topological_order(graph, NULL, order, error))
        return false;
    for (int i = 0; i < 4; i++)
        if (vela_component_get(graph, order[i], price))
            printf("make %s\n", vela_vertex_name(graph, order[i]));

    vela_query *priced = vela_query_create(graph, &(vela_query_desc){.terms = {{price}}}, error);
    if (!priced)
        return false;
    int total = 0;
    for (vela_run run = vela_query_begin(priced); vela_run_next(&run);) {
        const int *coins = run.columns[0];
        for (uint32_t i = 0; i < run.count; i++)
            total += coins[i];
    }
    printf("one of each costs %d\n", total);
    return true;
}

int main(void)
{
    vela_error error = {0};
    vela_graph *graph = vela_graph_create(
        &(vela_graph_desc){.traits = VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT, .acyclic = true},
        &error);
    bool ok = graph && craft(graph, &error);
    vela_graph_destroy(graph);
    return ok ? 0 : vela_error_print(&error);
}
