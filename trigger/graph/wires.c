/* Pins, and the rules for joining them. */
#include "trigger/graph/graph.h"

static const vela_trigger_pin *pin_at(const vela_trigger_graph *graph, vela_pin_place place)
{
    return &vela_trigger_entry(graph, place.node, NULL)->kind->shown.pins[place.pin];
}

bool vela_trigger_blame(const vela_trigger_graph *graph, vela_pin_place place, vela_error *error)
{
    return vela_error_prefix(error, "node '%s', pin '%s'",
                             vela_vertex_name(graph->structure, place.node),
                             pin_at(graph, place)->name);
}

bool vela_trigger_find_pin(const vela_trigger_graph *graph, vela_vertex node, const char *name,
                           uint32_t *pin, vela_error *error)
{
    const vela_node_entry *entry = vela_trigger_entry(graph, node, error);
    if (!entry)
        return false;
    const vela_trigger_kind *kind = &entry->kind->shown;
    for (*pin = 0; name && *pin < kind->pin_count; ++*pin)
        if (!strcmp(kind->pins[*pin].name, name))
            return true;
    char names[VELA_MAX_TRIGGER_PINS * (VELA_MAX_TRIGGER_NAME + 1) + 1] = "";
    for (size_t i = 0, length = 0; i < kind->pin_count; i++)
        length += snprintf(names + length, sizeof names - length, " %s", kind->pins[i].name);
    return vela_fail(error, VELA_ERROR_NOT_FOUND,
                     "node '%s', pin '%s': the kind '%s' has no such pin; it has:%s",
                     vela_vertex_name(graph->structure, node), name ? name : "", kind->name, names);
}

static vela_edge wires_beside(const vela_trigger_graph *graph, vela_pin_place place)
{
    return vela_edges(graph->structure, place.node,
                      pin_at(graph, place)->is_output ? VELA_OUT : VELA_IN);
}

/* Inputs and outputs are numbered together, so a wire of a node to itself is not mistaken. */
static bool touches(const vela_edge *edge, vela_pin_place place)
{
    const vela_trigger_wire *wire = edge->data;
    return (edge->from.id == place.node.id && wire->from_pin == place.pin) ||
           (edge->to.id == place.node.id && wire->to_pin == place.pin);
}

vela_pin_place vela_trigger_follow(const vela_trigger_graph *graph, vela_pin_place place)
{
    for (vela_edge edge = wires_beside(graph, place); vela_edge_next(&edge);) {
        const vela_trigger_wire *wire = edge.data;
        if (touches(&edge, place))
            return (vela_pin_place){edge.neighbour,
                                    edge.kind == VELA_TRIGGER_FLOW ? wire->to_pin : wire->from_pin};
    }
    return (vela_pin_place){0};
}

/* Whether running the code at `place` (a flow input or a value output) comes to the pin `goal`. A
 * flow that goes on in a later frame is fired by `tick`, which no wire leads to, and the outputs of
 * a node with flow are stored: so neither is followed. */
static bool reaches(vela_trigger_graph *graph, vela_pin_place place, vela_pin_place goal)
{
    vela_node_entry *entry = vela_trigger_entry(graph, place.node, NULL);
    if (entry->search != graph->search)
        entry->searched_pins = 0;
    entry->search = graph->search;
    if (entry->searched_pins >> place.pin & 1)
        return false;
    entry->searched_pins |= 1u << place.pin;

    const vela_trigger_pin *pins = entry->kind->shown.pins;
    for (uint32_t uses = entry->kind->code[place.pin].uses; uses; uses &= uses - 1) {
        vela_pin_place used = {place.node, (uint32_t)__builtin_ctz(uses)};
        if (pins[used.pin].is_output == pins[place.pin].is_output)
            continue;
        if (used.node.id == goal.node.id && used.pin == goal.pin)
            return true;
        vela_pin_place next = vela_trigger_follow(graph, used);
        if (next.node.id && reaches(graph, next, goal))
            return true;
    }
    return false;
}

/* `holder` is the end that takes only one wire. */
static bool check_wire(vela_trigger_graph *graph, vela_pin_place holder, vela_pin_place other,
                       vela_error *error)
{
    const vela_trigger_pin *own = pin_at(graph, holder), *far = pin_at(graph, other);
    const char *far_node = vela_vertex_name(graph->structure, other.node);
    bool is_flow = own->type == VELA_TRIGGER_FLOW;
    if (own->type != far->type)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "its type is %s, but that of %s.%s is %s",
                         vela_trigger_type_name(own->type), far_node, far->name,
                         vela_trigger_type_name(far->type));
    vela_pin_place taken = vela_trigger_follow(graph, holder);
    if (taken.node.id)
        return vela_fail(error, VELA_ERROR_EXISTS, "it is wired to %s.%s already%s",
                         vela_vertex_name(graph->structure, taken.node), pin_at(graph, taken)->name,
                         is_flow ? "; a 'sequence' leads to several" : "");
    graph->search++;
    return !reaches(graph, other, holder) ||
           vela_fail(error, VELA_ERROR_CYCLE, "a wire to %s.%s would close a circle; %s", far_node,
                     far->name,
                     is_flow ? "put a 'delay' in it, or use 'for' or 'while'"
                             : "keep the value in a variable");
}

static bool find_end(const vela_trigger_graph *graph, vela_pin_place *place, const char *name,
                     bool is_output, vela_error *error)
{
    if (!vela_trigger_find_pin(graph, place->node, name, &place->pin, error))
        return false;
    if (pin_at(graph, *place)->is_output == is_output)
        return true;
    vela_error_set(error, VELA_ERROR_ARGUMENT, "it is an %s, and a wire cannot %s there",
                   is_output ? "input" : "output", is_output ? "start" : "end");
    return vela_trigger_blame(graph, *place, error);
}

bool vela_trigger_connect(vela_trigger_graph *graph, vela_vertex from, const char *output,
                          vela_vertex to, const char *input, vela_error *error)
{
    vela_pin_place start = {from}, end = {to};
    if (!find_end(graph, &start, output, true, error) ||
        !find_end(graph, &end, input, false, error))
        return false;
    vela_trigger_type type = pin_at(graph, start)->type;
    vela_pin_place holder = type == VELA_TRIGGER_FLOW ? start : end;
    if (!check_wire(graph, holder, type == VELA_TRIGGER_FLOW ? end : start, error))
        return vela_trigger_blame(graph, holder, error);
    return vela_edge_add(graph->structure, from, to, type, &(vela_trigger_wire){start.pin, end.pin},
                         error);
}

bool vela_trigger_disconnect(vela_trigger_graph *graph, vela_vertex node, const char *pin,
                             vela_error *error)
{
    vela_pin_place place = {node};
    if (!vela_trigger_find_pin(graph, node, pin, &place.pin, error))
        return false;
    for (vela_edge edge = wires_beside(graph, place); vela_edge_next(&edge);)
        if (touches(&edge, place) && !vela_edge_remove_current(graph->structure, &edge, error))
            return false;
    return true;
}
