#include <vela/graph.h>

int main(void)
{
    vela_error error = {0};
    vela_graph *graph = vela_graph_create(&(vela_graph_desc){.traits = VELA_TRAITS_TREE}, &error);
    bool ok = graph && vela_vertex_add(graph, &(vela_vertex_desc){.name = "root"}, &error).id;
    vela_graph_destroy(graph);
    return ok ? 0 : vela_error_print(&error);
}
