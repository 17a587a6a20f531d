#include <vela/graphviz.h>

#include "trigger/graph/graph.h"

static void describe(void *user, vela_vertex node, char *text, size_t size)
{
    const vela_trigger_graph *graph = user;
    const vela_trigger_node *shown = vela_trigger_node_describe(graph, node);
    vela_text out = {.allocator = graph->allocator};
    vela_text_printf(&out, "(%s)", shown->kind->name);
    for (uint32_t i = 0; i < shown->kind->pin_count; i++) {
        const vela_trigger_pin *pin = &shown->kind->pins[i];
        if (!vela_pin_holds_wire(pin))
            continue;
        vela_pin_place far = vela_trigger_follow(graph, (vela_pin_place){node, i});
        if (far.node.id) {
            vela_text_printf(&out, "\n%s %s %s.%s", pin->name, pin->is_output ? "→" : "←",
                             vela_vertex_name(graph->structure, far.node),
                             vela_trigger_node_describe(graph, far.node)->kind->pins[far.pin].name);
        } else if (!pin->is_output) {
            vela_text_printf(&out, "\n%s = ", pin->name);
            vela_trigger_write_value(&out, pin->type, shown->values[i]);
        }
    }
    snprintf(text, size, "%s", out.failed ? shown->kind->name : out.bytes);
    vela_text_free(&out);
}

bool vela_trigger_graph_show(const vela_trigger_graph *graph, vela_graph_viewer viewer,
                             vela_error *error)
{
    const char *types[VELA_TRIGGER_KEY + 1];
    for (vela_trigger_type type = 0; type < VELA_COUNT_OF(types); type++)
        types[type] = vela_trigger_type_name(type);
    vela_graph_legend legend = {"trigger", describe, (void *)graph, types, VELA_COUNT_OF(types)};
    return vela_graph_show(graph->structure, &legend, viewer, error);
}
