/* Edits. Wires follow from names and order, so an edit tries orders until it has the one wanted. */
#include "render/shader_graph/graph.h"

#include <math.h>

/* Gives NULL. */
#define refuse(error, code, ...) (vela_error_set(error, code, __VA_ARGS__), (const char *)NULL)

static void move_entry(vela_shader_list *list, uint32_t from, uint32_t to)
{
    vela_shader_entry *entries = list->entries, moved = entries[from];
    if (from < to)
        memmove(entries + from, entries + from + 1, (to - from) * sizeof moved);
    else
        memmove(entries + to + 1, entries + to, (from - to) * sizeof moved);
    entries[to] = moved;
}

static uint32_t count_faults(const vela_shader_node *nodes, uint32_t count)
{
    uint32_t faults = 0;
    for (uint32_t i = 0; i < count; i++)
        faults += nodes[i].fault != NULL;
    return faults;
}

static uint32_t count_open_inputs(const vela_shader_node *node)
{
    uint32_t open = 0;
    for (const vela_shader_pin *pin = node->pins; pin < node->pins + node->pin_count; pin++)
        open += !pin->is_output && !pin->is_wired;
    return open;
}

static bool check_finite(const float *numbers, uint32_t count, vela_error *error)
{
    for (uint32_t i = 0; i < count; i++)
        if (!isfinite(numbers[i]))
            return vela_fail(error, VELA_ERROR_ARGUMENT, "a number is not finite");
    return true;
}

static bool is_listed(const vela_shader_list *list, const vela_program *program)
{
    for (uint32_t i = 1; i + 1 < list->count; i++) {
        const vela_program *other = list->entries[i].program;
        for (uint32_t a = 0; other && a < other->modules.count; a++)
            for (uint32_t b = 0; b < program->modules.count; b++)
                if (!strcmp(other->modules.items[a]->passage.from.file->name,
                            program->modules.items[b]->passage.from.file->name))
                    return true;
    }
    return false;
}

/* The entry before the output is moved to where it does least harm, and most good. */
static bool find_best_place(const vela_shader_graph *graph, vela_shader_list *list,
                            vela_error *error)
{
    uint32_t added = list->count - 2, best = added, least = UINT32_MAX;
    vela_arena arena = {graph->arena.allocator};
    bool ok = true;
    for (uint32_t place = 1; ok && least && place <= added; place++) {
        vela_shader_node nodes[VELA_MAX_SHADER_NODES];
        vela_shader_list trial = *list;
        move_entry(&trial, added, place);
        vela_arena_reset(&arena);
        if (!(ok = vela_shader_list_wire(graph, &trial, &arena, nodes, error)))
            break;
        uint32_t harm = count_open_inputs(&nodes[place]) << 16 |
                        (nodes[list->count - 1].fault ? 1u << 15 : 0) |
                        (nodes[place].is_used ? 0 : 1u << 14) | count_faults(nodes, list->count);
        if (harm < least || (harm == least && !nodes[place].is_used)) {
            least = harm;
            best = place;
        }
    }
    vela_arena_free(&arena);
    move_entry(list, added, best);
    return ok;
}

const char *vela_shader_graph_add(vela_shader_graph *graph, const char *file, vela_vec2 position,
                                  vela_error *error)
{
    vela_shader_list list = graph->list;
    vela_shader_entry entry = {file, position, true};
    if (list.count == VELA_MAX_SHADER_NODES)
        return refuse(error, VELA_ERROR_LIMIT, "a graph may have %d nodes", VELA_MAX_SHADER_NODES);
    if (!check_finite((float[]){position.x, position.y}, 2, error) ||
        !vela_shader_entry_read(graph, &entry, error))
        return NULL;
    if (entry.fault)
        return refuse(error, VELA_ERROR_FORMAT, "%s", entry.fault);
    if (is_listed(&list, entry.program))
        return refuse(error, VELA_ERROR_EXISTS, "the graph has modules of %s already", file);
    list.entries[list.count] = list.entries[list.count - 1];
    list.entries[list.count++ - 1] = entry;
    return find_best_place(graph, &list, error) ? vela_shader_graph_write(graph, &list, NULL, error)
                                                : NULL;
}

const char *vela_shader_graph_remove(vela_shader_graph *graph, uint64_t nodes, vela_error *error)
{
    vela_shader_list list = {0};
    for (uint32_t i = 0; i < graph->list.count; i++)
        if (!(nodes >> i & 1) || !graph->list.entries[i].file)
            list.entries[list.count++] = graph->list.entries[i];
    return list.count > 2 ? vela_shader_graph_write(graph, &list, NULL, error)
                          : refuse(error, VELA_ERROR_ARGUMENT, "a graph needs one file of modules");
}

const char *vela_shader_graph_place(vela_shader_graph *graph, const vela_vec2 *positions,
                                    vela_error *error)
{
    vela_shader_list list = graph->list;
    for (uint32_t i = 0; i < list.count; i++) {
        if (!check_finite((float[]){positions[i].x, positions[i].y}, 2, error))
            return NULL;
        list.entries[i].position = positions[i];
        list.entries[i].is_placed = true;
    }
    return vela_shader_graph_write(graph, &list, NULL, error);
}

static const vela_shader_pin *pin_at(const vela_shader_graph *graph, vela_shader_place place,
                                     bool is_output, vela_error *error)
{
    const vela_shader_node *node =
        place.node < graph->list.count ? &graph->nodes[place.node] : NULL;
    if (node && place.pin < node->pin_count && node->pins[place.pin].is_output == is_output)
        return &node->pins[place.pin];
    vela_error_set(error, VELA_ERROR_ARGUMENT, "there is no such %s",
                   is_output ? "output" : "input");
    return NULL;
}

static bool set_wire(vela_shader_graph *graph, vela_shader_entry *entry, vela_entry_wire wire,
                     vela_error *error)
{
    if (!entry->file)
        return !strcmp(wire.own, wire.value) ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "the output takes the value called %s",
                         wire.own);
    vela_entry_wire *wires = vela_arena_allocate(&graph->arena, entry->wire_count + 1, sizeof wire);
    if (!wires)
        return vela_fail_memory(error);
    uint32_t count = 0;
    for (uint32_t i = 0; i < entry->wire_count; i++)
        if (strcmp(entry->wires[i].own, wire.own) != 0)
            wires[count++] = entry->wires[i];
    if (strcmp(wire.own, wire.value) != 0)
        wires[count++] = wire;
    entry->wires = wires;
    entry->wire_count = count;
    return true;
}

static bool leads_from(const vela_shader_node *node, const char *input, uint32_t source)
{
    for (const vela_shader_pin *pin = node->pins; pin < node->pins + node->pin_count; pin++)
        if (!pin->is_output && !strcmp(pin->name, input))
            return pin->is_wired && pin->from.node == source;
    return false;
}

static uint32_t place_after_move(uint32_t place, uint32_t from, uint32_t to)
{
    return place == from ? to
                         : place - (place > from && place <= to) + (place < from && place >= to);
}

const char *vela_shader_graph_connect(vela_shader_graph *graph, vela_shader_place from,
                                      vela_shader_place to, vela_error *error)
{
    const vela_shader_pin *output = pin_at(graph, from, true, error);
    const vela_shader_pin *input = output ? pin_at(graph, to, false, error) : NULL;
    if (!input)
        return NULL;
    if (from.node == to.node)
        return refuse(error, VELA_ERROR_CYCLE, "a node cannot feed itself");
    if (strcmp(output->type, input->type) != 0)
        return refuse(error, VELA_ERROR_ARGUMENT, "%s is a %s, but %s is a %s", output->name,
                      output->type, input->name, input->type);
    vela_shader_list list = graph->list;
    if (!set_wire(graph, &list.entries[to.node], (vela_entry_wire){input->name, output->value},
                  error))
        return NULL;
    /* As they are; the taker just after the giver; and the giver just before the taker. */
    const uint32_t moves[][2] = {{1, 1},
                                 {to.node, from.node + (from.node < to.node)},
                                 {from.node, to.node - (from.node < to.node)}};
    const char *text = NULL;
    bool ok = true;
    vela_arena arena = {graph->arena.allocator};
    for (uint32_t i = 0; ok && !text && i < VELA_COUNT_OF(moves); i++) {
        uint32_t was = moves[i][0], now = moves[i][1];
        if (!list.entries[was].file)
            continue;
        vela_shader_node nodes[VELA_MAX_SHADER_NODES];
        vela_shader_list trial = list;
        move_entry(&trial, was, now);
        ok = vela_shader_list_wire(graph, &trial, &arena, nodes, error);
        if (ok && count_faults(nodes, list.count) <= count_faults(graph->nodes, list.count) &&
            leads_from(&nodes[place_after_move(to.node, was, now)], input->name,
                       place_after_move(from.node, was, now)))
            ok = (text = vela_shader_graph_write(graph, &trial, NULL, error));
    }
    vela_arena_free(&arena);
    if (ok && !text)
        return refuse(error, VELA_ERROR_CYCLE,
                      "%s cannot lead to %s: an input takes the last value of its name, and no "
                      "order of the two nodes gives that without a fault",
                      output->name, input->name);
    return text;
}

const char *vela_shader_graph_disconnect(vela_shader_graph *graph, vela_shader_place input,
                                         vela_error *error)
{
    const vela_shader_pin *pin = pin_at(graph, input, false, error);
    vela_shader_list list = graph->list;
    return pin && set_wire(graph, &list.entries[input.node],
                           (vela_entry_wire){pin->name, VELA_NO_VALUE}, error)
               ? vela_shader_graph_write(graph, &list, NULL, error)
               : NULL;
}

const char *vela_shader_graph_set(vela_shader_graph *graph, const char *parameter,
                                  const float *numbers, vela_error *error)
{
    for (const vela_shader_node *node = graph->nodes; node < graph->nodes + graph->list.count;
         node++) {
        for (uint32_t i = 0; i < node->parameter_count; i++) {
            vela_shader_parameter changed = node->parameters[i];
            if (strcmp(changed.name, parameter) != 0)
                continue;
            changed.count = numbers ? changed.count : 0;
            for (uint32_t number = 0; number < changed.count; number++)
                changed.numbers[number] = numbers[number];
            return check_finite(changed.numbers, changed.count, error)
                       ? vela_shader_graph_write(graph, &graph->list, &changed, error)
                       : NULL;
        }
    }
    return refuse(error, VELA_ERROR_NOT_FOUND, "no node has a parameter '%s'", parameter);
}
