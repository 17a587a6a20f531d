/* The graph itself, its variables and its nodes. */
#include "trigger/graph/graph.h"

#include <math.h>
#include <stdlib.h>
#include <vela/path.h>

#include "assets/identity/disk.h"

static void free_entry(void *user, void *value)
{
    vela_trigger_graph *graph = user;
    vela_node_entry *entry = *(vela_node_entry **)value;
    if (!entry)
        return;
    for (uint32_t pin = 0; pin < entry->kind->shown.pin_count; pin++)
        if (entry->owned_texts >> pin & 1)
            vela_free(&graph->allocator, (char *)entry->values[pin].text);
    vela_free(&graph->allocator, entry->note);
    vela_free(&graph->allocator, entry);
}

static bool make_structure(vela_trigger_graph *graph, vela_error *error)
{
    vela_graph_desc desc = {.traits = VELA_TRAITS_TREE | VELA_TRAIT_COMPONENT,
                            .in_edges = true,
                            .edge_data_size = sizeof(vela_trigger_wire),
                            .allocator = graph->allocator};
    vela_component_desc entry = {.name = "trigger node",
                                 .size = sizeof(vela_node_entry *),
                                 .storage = VELA_STORAGE_DENSE,
                                 .destroy = free_entry,
                                 .user = graph};
    return (graph->structure = vela_graph_create(&desc, error)) &&
           (graph->entry = vela_component_register(graph->structure, &entry, error)).id;
}

static bool keep_text(vela_trigger_graph *graph, const char **text, vela_error *error)
{
    return !*text || (*text = vela_arena_copy_text(&graph->arena, *text, strlen(*text))) ||
           vela_fail_memory(error);
}

static bool read_source(vela_trigger_graph *graph, const vela_trigger_graph_desc *desc,
                        vela_error *error)
{
    if (desc->bytes)
        return vela_trigger_read(graph, desc->bytes, desc->size, error);
    vela_source file = {0};
    bool ok = !desc->path || (vela_disk_read(&graph->allocator, desc->path,
                                             VELA_YAML_MOST_BYTES + 1, &file, error) &&
                              vela_trigger_read(graph, file.bytes, file.size, error));
    vela_free(&graph->allocator, (void *)file.bytes);
    return ok;
}

vela_trigger_graph *vela_trigger_graph_create(const vela_trigger_graph_desc *desc,
                                              vela_error *error)
{
    const vela_trigger_graph_desc given = desc ? *desc : (vela_trigger_graph_desc){0};
    vela_trigger_graph *graph = vela_allocate_zeroed(&given.allocator, 1, sizeof *graph);
    if (!graph) {
        vela_fail_memory(error);
        return NULL;
    }
    graph->allocator = graph->arena.allocator = graph->given.allocator = given.allocator;
    graph->desc = given;
    graph->desc.bytes = NULL;
    if (keep_text(graph, &graph->desc.path, error) && keep_text(graph, &graph->desc.kinds, error) &&
        make_structure(graph, error) && vela_trigger_add_builtins(graph, error) &&
        (!given.kinds || vela_trigger_add_kinds(graph, given.kinds, strlen(given.kinds), error) ||
         vela_error_prefix(error, "the kinds given")) &&
        (read_source(graph, &given, error) ||
         (given.path && vela_error_prefix(error, "%s", given.path))))
        return graph;
    vela_trigger_graph_destroy(graph);
    return NULL;
}

void vela_trigger_graph_destroy(vela_trigger_graph *graph)
{
    if (!graph)
        return;
    vela_allocator allocator = graph->allocator;
    vela_graph_destroy(graph->structure);
    vela_array_free(&allocator, &graph->kinds);
    vela_array_free(&allocator, &graph->functions);
    vela_array_free(&allocator, &graph->variables);
    vela_array_free(&allocator, &graph->includes);
    vela_text_free(&graph->given);
    vela_arena_free(&graph->arena);
    vela_free(&allocator, graph);
}

const vela_graph *vela_trigger_graph_structure(const vela_trigger_graph *graph)
{
    return graph->structure;
}

/* Variables */

const vela_trigger_variable *vela_trigger_variable_at(const vela_trigger_graph *graph,
                                                      uint32_t position)
{
    return position < graph->variables.count ? &graph->variables.items[position]->shown : NULL;
}

static vela_variable_entry *find_variable(const vela_trigger_graph *graph, const char *name)
{
    for (uint32_t i = 0; name && i < graph->variables.count; i++)
        if (!strcmp(graph->variables.items[i]->shown.name, name))
            return graph->variables.items[i];
    return NULL;
}

static vela_variable_entry *add_variable(vela_trigger_graph *graph,
                                         const vela_trigger_variable *variable, vela_error *error)
{
    if (graph->variables.count == VELA_MAX_TRIGGER_VARIABLES) {
        vela_error_set(error, VELA_ERROR_LIMIT, "a graph may have %d variables",
                       VELA_MAX_TRIGGER_VARIABLES);
        return NULL;
    }
    vela_variable_entry *entry = vela_arena_allocate_zeroed(&graph->arena, 1, sizeof *entry);
    if (!entry ||
        !vela_array_reserve(&graph->allocator, &graph->variables, graph->variables.count + 1)) {
        vela_fail_memory(error);
        return NULL;
    }
    entry->shown = *variable;
    if (!keep_text(graph, &entry->shown.name, error) ||
        !vela_trigger_add_variable_kinds(graph, entry, error))
        return NULL;
    return graph->variables.items[graph->variables.count++] = entry;
}

bool vela_trigger_variable_set(vela_trigger_graph *graph, const vela_trigger_variable *variable,
                               vela_error *error)
{
    if (!vela_trigger_check_name(variable->name, error))
        return false;
    if (!vela_trigger_check_value(variable->type, variable->initial, error))
        return vela_error_prefix(error, "variable '%s'", variable->name);
    vela_variable_entry *entry = find_variable(graph, variable->name);
    if (entry && entry->shown.type != variable->type)
        return vela_fail(error, VELA_ERROR_EXISTS, "variable '%s' is of the type %s already",
                         variable->name, vela_trigger_type_name(entry->shown.type));
    if (!entry && !(entry = add_variable(graph, variable, error)))
        return false;
    vela_trigger_value initial = variable->initial;
    if (vela_trigger_holds_text(variable->type))
        initial.text = memmove(entry->text.bytes, initial.text, strlen(initial.text) + 1);
    entry->shown.initial = initial;
    return true;
}

bool vela_trigger_variable_remove(vela_trigger_graph *graph, const char *name, vela_error *error)
{
    vela_variable_entry *variable = find_variable(graph, name);
    if (!variable)
        return vela_fail(error, VELA_ERROR_NOT_FOUND, "there is no variable '%s'",
                         name ? name : "");
    VELA_EACH_TRIGGER_NODE(graph, node)
    {
        if (vela_trigger_entry(graph, node, NULL)->kind->variable == variable)
            return vela_fail(error, VELA_ERROR_ARGUMENT, "node '%s' uses the variable '%s'",
                             vela_vertex_name(graph->structure, node), name);
    }
    for (uint32_t i = graph->kinds.count; i--;)
        if (graph->kinds.items[i]->variable == variable)
            vela_array_remove(&graph->kinds, i);
    vela_array_remove_value(&graph->variables, variable);
    return true;
}

/* Nodes */

vela_node_entry *vela_trigger_entry(const vela_trigger_graph *graph, vela_vertex node,
                                    vela_error *error)
{
    vela_node_entry *const *entry = vela_component_get(graph->structure, node, graph->entry);
    if (!entry)
        vela_error_set(error, VELA_ERROR_HANDLE, "the graph has no such node");
    return entry ? *entry : NULL;
}

const vela_trigger_node *vela_trigger_node_describe(const vela_trigger_graph *graph,
                                                    vela_vertex node)
{
    const vela_node_entry *entry = vela_trigger_entry(graph, node, NULL);
    return entry ? &entry->shown : NULL;
}

static bool check_free_name(const vela_trigger_graph *graph, const char *name, vela_vertex owner,
                            vela_error *error)
{
    if (!vela_trigger_check_name(name, error))
        return false;
    vela_vertex holder = vela_graph_find(graph->structure, (vela_vertex){0}, name);
    return !holder.id || holder.id == owner.id ||
           vela_fail(error, VELA_ERROR_EXISTS, "there is a node '%s' already", name);
}

static void make_name(const vela_trigger_graph *graph, const char *kind, char *name, size_t size)
{
    int length = snprintf(name, size, "%.56s", kind);
    char *space = strchr(name, ' ');
    if (space)
        *space = '_';
    length -= name[length - 1] == '_';
    name[length] = 0;
    for (int number = 2; !check_free_name(graph, name, (vela_vertex){0}, NULL); number++)
        snprintf(name + length, size - length, "_%d", number);
}

static bool add_node(vela_trigger_graph *graph, const char *kind_name, const char *name,
                     vela_vertex *node, vela_error *error)
{
    const vela_kind_entry *kind = vela_trigger_find_kind(graph, kind_name);
    if (!kind)
        return vela_fail(error, VELA_ERROR_NOT_FOUND,
                         "there is no kind '%s' among the built-in ones, the includes, or 'get' "
                         "and 'set' with a variable",
                         kind_name);
    if (vela_graph_vertex_count(graph->structure) == VELA_MAX_TRIGGER_NODES)
        return vela_fail(error, VELA_ERROR_LIMIT, "a graph may have %d nodes",
                         VELA_MAX_TRIGGER_NODES);
    char made[VELA_MAX_TRIGGER_NAME + 1];
    if (!name)
        make_name(graph, kind_name, made, sizeof made);
    else if (!check_free_name(graph, name, (vela_vertex){0}, error))
        return false;

    vela_node_entry *entry = vela_allocate_zeroed(
        &graph->allocator, 1, sizeof *entry + kind->shown.pin_count * sizeof *entry->values);
    if (!entry)
        return vela_fail_memory(error);
    entry->kind = kind;
    entry->shown = (vela_trigger_node){&kind->shown, entry->values, .note = ""};
    for (uint32_t pin = 0; pin < kind->shown.pin_count; pin++)
        entry->values[pin] = kind->shown.pins[pin].initial;
    *node =
        vela_vertex_add(graph->structure, &(vela_vertex_desc){.name = name ? name : made}, error);
    if (node->id)
        *(vela_node_entry **)vela_component_edit(graph->structure, *node, graph->entry) = entry;
    else
        vela_free(&graph->allocator, entry);
    return node->id;
}

vela_vertex vela_trigger_node_add(vela_trigger_graph *graph, const char *kind, const char *name,
                                  vela_error *error)
{
    vela_vertex node = {0};
    add_node(graph, kind ? kind : "", name, &node, error);
    return node;
}

bool vela_trigger_node_remove(vela_trigger_graph *graph, vela_vertex node, vela_error *error)
{
    return vela_vertex_remove(graph->structure, node, error);
}

bool vela_trigger_node_rename(vela_trigger_graph *graph, vela_vertex node, const char *name,
                              vela_error *error)
{
    return check_free_name(graph, name, node, error) &&
           vela_vertex_rename(graph->structure, node, name, error);
}

bool vela_trigger_node_move(vela_trigger_graph *graph, vela_vertex node, vela_vec2 position,
                            vela_error *error)
{
    vela_node_entry *entry = vela_trigger_entry(graph, node, error);
    if (!entry)
        return false;
    if (!isfinite(position.x) || !isfinite(position.y))
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the position is not finite");
    entry->shown.position = position;
    entry->shown.is_placed = true;
    return true;
}

bool vela_trigger_node_set_note(vela_trigger_graph *graph, vela_vertex node, const char *note,
                                vela_error *error)
{
    vela_node_entry *entry = vela_trigger_entry(graph, node, error);
    if (!entry || !vela_trigger_check_utf8(note, error))
        return false;
    char *copy = vela_copy_string(&graph->allocator, note);
    if (!copy)
        return vela_fail_memory(error);
    vela_free(&graph->allocator, entry->note);
    entry->shown.note = entry->note = copy;
    return true;
}

bool vela_trigger_node_set(vela_trigger_graph *graph, vela_vertex node, const char *input,
                           vela_trigger_value value, vela_error *error)
{
    uint32_t position;
    if (!vela_trigger_find_pin(graph, node, input, &position, error))
        return false;
    vela_node_entry *entry = vela_trigger_entry(graph, node, NULL);
    const vela_trigger_pin *pin = &entry->kind->shown.pins[position];
    if (pin->is_output)
        vela_error_set(error, VELA_ERROR_ARGUMENT, "an output cannot be set");
    if (pin->is_output || !vela_trigger_check_value(pin->type, value, error))
        return vela_trigger_blame(graph, (vela_pin_place){node, position}, error);
    if (vela_trigger_holds_text(pin->type)) {
        if (!(value.text = vela_copy_string(&graph->allocator, value.text)))
            return vela_fail_memory(error);
        if (entry->owned_texts >> position & 1)
            vela_free(&graph->allocator, (char *)entry->values[position].text);
        entry->owned_texts |= 1u << position;
    }
    entry->values[position] = value;
    return true;
}
