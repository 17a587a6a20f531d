/* Turns the wiring of a list's modules into the pins of its files. */
#include "render/shader_graph/graph.h"

#include "render/shader/shader.h"

typedef struct wiring {
    const vela_shader_graph *graph;
    const vela_shader_list *list;
    vela_arena *arena;
    vela_shader_node *nodes;
    uint32_t firsts[VELA_MAX_SHADER_NODES + 1]; /* Each node's first module. */
    vela_module *modules;                       /* As rewired. */
    vela_module_survey *found;
} wiring;

static const vela_module *original_of(const wiring *self, uint32_t node, uint32_t module)
{
    return self->list->entries[node].program->modules.items[module - self->firsts[node]];
}

static bool add_defines(vela_program *to, const vela_program *from)
{
    for (uint32_t i = 0; i < from->defines.count; i++)
        if (!vela_array_push(&to->arena.allocator, &to->defines, from->defines.items[i]))
            return false;
    return true;
}

static bool add_modules(wiring *self, uint32_t node, vela_program *program)
{
    const vela_shader_entry *entry = &self->list->entries[node];
    for (uint32_t at = self->firsts[node]; at < self->firsts[node + 1]; at++) {
        const vela_module *original = original_of(self, node, at);
        self->modules[at] = *original;
        for (uint32_t i = 0; i < entry->wire_count; i++)
            vela_module_rewire(&self->modules[at], original, at, entry->wires[i].own,
                               entry->wires[i].value);
        if (!vela_array_push(&program->arena.allocator, &program->modules, &self->modules[at]))
            return false;
    }
    return !entry->program || add_defines(program, entry->program);
}

static bool survey(wiring *self)
{
    const vela_shader_list *list = self->list;
    for (uint32_t node = 0; node < list->count; node++) {
        const vela_program *own = list->entries[node].program;
        uint32_t first = self->firsts[node], count = own ? own->modules.count : 0;
        /* Reading the whole file reports that there are too many. */
        self->firsts[node + 1] = first + (first + count <= VELA_MOST_MODULES ? count : 0);
    }
    uint32_t total = self->firsts[list->count];
    self->modules = vela_arena_allocate(self->arena, total + 1, sizeof *self->modules);
    self->found = vela_arena_allocate_zeroed(self->arena, total + 1, sizeof *self->found);
    const vela_shader_graph *graph = self->graph;
    vela_program program = {{self->arena->allocator}, graph->name, .kind = graph->whole.kind};
    bool ok = self->modules && self->found && add_defines(&program, &graph->whole);
    for (uint32_t node = 0; ok && node < list->count; node++)
        ok = add_modules(self, node, &program);
    ok = ok && vela_shader_survey(&program, self->found, NULL);
    vela_program_free(&program);
    return ok;
}

static uint32_t node_of(const wiring *self, int32_t source)
{
    uint32_t node = 0;
    while (source >= 0 && self->firsts[node + 1] <= (uint32_t)source)
        node++;
    return node;
}

static void add_pin(vela_shader_node *node, vela_shader_pin *pins, vela_shader_pin pin)
{
    for (uint32_t i = 0; i < node->pin_count; i++)
        if (pins[i].is_output == pin.is_output && !strcmp(pins[i].name, pin.name))
            return;
    pins[node->pin_count++] = pin;
}

static vela_shader_pin input_from(const wiring *self, vela_shader_pin pin, int32_t source)
{
    pin.is_wired = !pin.is_zero && source != VELA_FROM_NOTHING;
    pin.from.node = node_of(self, source);
    return pin;
}

/* An input that the file supplies itself is no pin, nor is one that only a spare module lacks. */
static void add_ports(const wiring *self, uint32_t node, uint32_t module, bool outputs,
                      vela_shader_pin *pins)
{
    const vela_module *original = original_of(self, node, module);
    const vela_module_survey *found = &self->found[module];
    for (uint32_t i = 0; found->is_on && i < original->port_count; i++) {
        const vela_port *own = &original->ports[i], *wired = &self->modules[module].ports[i];
        vela_shader_pin pin = {own->name, own->type, wired->name, outputs,
                               .is_zero = !wired->in && !wired->out};
        if (outputs ? !wired->out : !own->in)
            continue;
        if (!outputs)
            pin = input_from(self, pin, found->sources[i]);
        bool is_spare =
            !pin.is_wired && !pin.is_zero && !found->is_used && self->nodes[node].is_used;
        if (outputs || !(is_spare || (pin.is_wired && pin.from.node == node)))
            add_pin(&self->nodes[node], pins, pin);
    }
}

static bool add_pins(const wiring *self, uint32_t position)
{
    vela_shader_node *node = &self->nodes[position];
    uint32_t first = self->firsts[position], end = self->firsts[position + 1];
    vela_shader_pin *pins = vela_arena_allocate(
        self->arena, (size_t)2 * VELA_MOST_PORTS * (end - first + 1), sizeof *pins);
    if (!(node->pins = pins))
        return false;
    for (uint32_t module = first; module < end; module++) {
        node->is_used |= self->found[module].is_used;
        if (!node->fault && self->found[module].fault.code)
            node->fault = self->found[module].fault.message;
    }
    for (int outputs = 0; outputs < 2; outputs++)
        for (uint32_t module = first; module < end; module++)
            add_ports(self, position, module, outputs, pins);
    if (position == 0 && self->graph->whole.kind == VELA_PROGRAM_SURFACE)
        for (const vela_attribute *at = vela_attributes; at->name; at++)
            add_pin(node, pins, (vela_shader_pin){at->name, at->type, at->name, true});
    for (int i = 0; position == self->list->count - 1 && i < 2; i++) {
        const char *name = i ? vela_output_names[0] : "clip_position";
        add_pin(
            node, pins,
            input_from(self, (vela_shader_pin){name, "vec4", name}, self->found[end].sources[i]));
    }
    return true;
}

static void find_source_pins(const wiring *self, const vela_shader_node *node)
{
    vela_shader_pin *pins = (vela_shader_pin *)node->pins;
    for (vela_shader_pin *pin = pins; pin < pins + node->pin_count; pin++) {
        const vela_shader_node *from = &self->nodes[pin->from.node];
        for (uint32_t i = 0; pin->is_wired && i < from->pin_count; i++)
            if (from->pins[i].is_output && !strcmp(from->pins[i].value, pin->value))
                pin->from.pin = i;
    }
}

static bool add_parameters(const wiring *self, uint32_t position)
{
    const vela_program *program = self->list->entries[position].program;
    uint32_t most = program ? program->declarations.count : 0;
    vela_shader_node *node = &self->nodes[position];
    vela_shader_parameter *all = vela_arena_allocate(self->arena, most + 1, sizeof *all);
    for (uint32_t i = 0; all && i < most; i++) {
        const vela_uniform *uniform = &program->declarations.items[i].uniform;
        if (uniform->kind != VELA_UNIFORM_VALUE || uniform->items ||
            !strncmp(uniform->name, "vela_", strlen("vela_")))
            continue;
        const vela_yaml *set =
            vela_yaml_get(vela_yaml_get(self->graph->top, "values"), uniform->name);
        vela_shader_parameter *parameter = &all[node->parameter_count++];
        *parameter = (vela_shader_parameter){uniform->name, uniform->type,
                                             .count = uniform->rows * uniform->columns, set};
        memcpy(parameter->numbers, uniform->initial, sizeof uniform->initial);
        if (set)
            vela_read_numbers(set, parameter->count, parameter->numbers, &(uint32_t){0}, NULL);
    }
    return (node->parameters = all);
}

bool vela_shader_list_wire(const vela_shader_graph *graph, const vela_shader_list *list,
                           vela_arena *arena, vela_shader_node *nodes, vela_error *error)
{
    wiring self = {graph, list, arena, nodes};
    if (!survey(&self))
        return vela_fail_memory(error);
    bool has_unread = false;
    for (uint32_t i = 0; i < list->count; i++) {
        const vela_shader_entry *entry = &list->entries[i];
        nodes[i] = (vela_shader_node){entry->file, entry->fault, entry->position, entry->is_placed,
                                      !entry->file};
        has_unread |= entry->fault != NULL;
        if (!add_pins(&self, i) || !add_parameters(&self, i))
            return vela_fail_memory(error);
    }
    for (uint32_t i = 0; i < list->count; i++)
        find_source_pins(&self, &nodes[i]);
    const vela_error *whole = graph->fault.code && !has_unread
                                  ? &graph->fault
                                  : &self.found[self.firsts[list->count]].fault;
    nodes[list->count - 1].fault = whole->code ? whole->message : NULL;
    return true;
}
