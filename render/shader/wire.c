#include "render/shader/shader.h"

#include "render/flow_graph.h"

#include <string.h>
#include <vela/path.h>

typedef struct producer {
    vela_vertex vertex;
    const char *type;
    vela_shader_stage stage;
    const vela_module *module; /* NULL for an attribute. */
} producer;

static const vela_allocator *allocator_of(const vela_shader *shader)
{
    return &shader->program->arena.allocator;
}

static bool is_named(const char *word, const char *name, size_t length)
{
    return !strncmp(word, name, length) && !word[length];
}

bool vela_shader_defines(const vela_shader *shader, const char *name, size_t length)
{
    for (const char *const *feature = shader->features; *feature; feature++)
        if (is_named(*feature, name, length))
            return true;
    for (uint32_t i = 0; i < shader->program->defines.count; i++)
        if (is_named(shader->program->defines.items[i].name, name, length))
            return true;
    return false;
}

static bool conditions_hold(const vela_shader *shader, const char *conditions)
{
    for (size_t length; *(conditions += strspn(conditions, " \t")); conditions += length) {
        bool negated = *conditions == '!';
        conditions += negated;
        length = strcspn(conditions, " \t");
        if (vela_shader_defines(shader, conditions, length) == negated)
            return false;
    }
    return true;
}

static bool make_graph(vela_shader *shader, vela_error *error)
{
    vela_component_desc module = {"module", sizeof(vela_module *), VELA_STORAGE_KIND};
    vela_component_desc attribute = {"attribute", sizeof(vela_attribute), VELA_STORAGE_KIND};
    return (shader->graph =
                vela_flow_graph_create(sizeof(uint32_t), *allocator_of(shader), error)) &&
           (shader->module_kind = vela_component_register(shader->graph, &module, error)).id &&
           (shader->attribute_kind = vela_component_register(shader->graph, &attribute, error)).id;
}

static bool add_attributes(vela_shader *shader, vela_error *error)
{
    bool has_mesh = shader->program->kind == VELA_PROGRAM_SURFACE;
    for (const vela_attribute *at = vela_attributes; has_mesh && at->name; at++) {
        vela_vertex_desc desc = {at->name, .kind = shader->attribute_kind, .value = at};
        if (!vela_vertex_add(shader->graph, &desc, error).id)
            return false;
    }
    return true;
}

static bool add_modules(vela_shader *shader, vela_error *error)
{
    for (uint32_t i = 0; i < shader->program->modules.count; i++) {
        const vela_module *module = shader->program->modules.items[i];
        if (!conditions_hold(shader, module->conditions))
            continue;
        vela_vertex_desc desc = {module->name, .kind = shader->module_kind, .value = &module};
        vela_vertex vertex = vela_vertex_add(shader->graph, &desc, error);
        if (!vertex.id)
            return false;
        if (!vela_array_push(allocator_of(shader), &shader->modules, vertex))
            return vela_fail_memory(error);
    }
    return true;
}

/* The last of the first `end` modules that writes `name` in a stage. */
static producer last_writer(const vela_shader *shader, vela_shader_stage stage, uint32_t end,
                            const char *name)
{
    while (end--) {
        const vela_module *module = vela_shader_module(shader, end);
        for (uint32_t i = 0; module->stage == stage && i < module->port_count; i++)
            if (module->ports[i].out && !strcmp(module->ports[i].name, name))
                return (producer){shader->modules.items[end], module->ports[i].type, stage, module};
    }
    return (producer){0};
}

static producer find_producer(const vela_shader *shader, uint32_t position, const char *name)
{
    vela_shader_stage stage = vela_shader_module(shader, position)->stage;
    producer found = last_writer(shader, stage, position, name);
    if (!found.vertex.id && stage == VELA_STAGE_FRAGMENT)
        found = last_writer(shader, VELA_STAGE_VERTEX, shader->modules.count, name);
    if (found.vertex.id)
        return found;
    vela_vertex named = vela_vertex_find_child(shader->graph, (vela_vertex){0}, name, strlen(name));
    const vela_attribute *attribute =
        vela_component_get(shader->graph, named, shader->attribute_kind);
    return attribute ? (producer){named, attribute->type, VELA_STAGE_VERTEX} : (producer){0};
}

/* An input with no producer is left open, as its module may yet drop out. */
static bool wire_port(vela_shader *shader, uint32_t position, uint32_t number, vela_error *error)
{
    const vela_module *module = vela_shader_module(shader, position);
    const vela_port *port = &module->ports[number];
    vela_uniform numbers = {0};
    if (!port->in && !port->out) {
        memcpy(numbers.type, port->type, sizeof numbers.type);
        return vela_uniform_read_type(&numbers) ||
               vela_fail_at(module->function, error, "%s needs its %s, which has no zero",
                            module->name, port->type);
    }
    producer from = port->in ? find_producer(shader, position, port->name)
                             : last_writer(shader, module->stage, position, port->name);
    if (!from.vertex.id)
        return true;
    char other[sizeof error->message / 2] = "the mesh";
    if (from.module)
        snprintf(other, sizeof other, "%s (%s:%u)", from.module->name,
                 from.module->function.file->shown, from.module->function.line);
    if (!port->in)
        return vela_fail_at(module->function, error,
                            "'%s' has two producers, %s and %s; to change it, take it as inout",
                            port->name, module->name, other);
    if (strcmp(from.type, port->type) != 0)
        return vela_fail_at(module->function, error, "%s takes '%s' as %s, but %s gives %s",
                            module->name, port->name, port->type, other, from.type);
    vela_wire_kind kind = from.stage == module->stage ? VELA_WIRE_VALUE : VELA_WIRE_VARYING;
    return vela_edge_add(shader->graph, from.vertex, shader->modules.items[position], kind, &number,
                         error);
}

const char *const vela_output_names[] = {"fragment_color", "fragment_color1", "fragment_color2",
                                         "fragment_color3"};

static bool fail_unproduced(const vela_shader *shader, const char *name, vela_error *error)
{
    return vela_fail(error, VELA_ERROR_FORMAT, "%s: no module produces '%s'", shader->program->name,
                     name);
}

static bool drop_unused(vela_shader *shader, vela_error *error)
{
    vela_vertex sinks[1 + VELA_SHADER_OUTPUTS + VELA_MOST_MODULES];
    uint32_t count = 0, end = shader->modules.count;
    if (!(sinks[count++] = last_writer(shader, VELA_STAGE_VERTEX, end, "clip_position").vertex).id)
        return fail_unproduced(shader, "clip_position", error);
    for (uint32_t i = 0; !shader->depth_only && i < VELA_SHADER_OUTPUTS; i++) {
        producer output = last_writer(shader, VELA_STAGE_FRAGMENT, end, vela_output_names[i]);
        if (!i && !output.vertex.id)
            return fail_unproduced(shader, vela_output_names[i], error);
        if ((shader->output_types[i] = output.type))
            sinks[count++] = output.vertex;
    }
    for (uint32_t i = 0; i < end; i++) {
        const vela_module *module = vela_shader_module(shader, i);
        if (module->stage == VELA_STAGE_FRAGMENT && vela_passage_affects_depth(module->passage))
            sinks[count++] = shader->modules.items[i];
    }
    if (!vela_flow_graph_prune(allocator_of(shader), shader->graph, sinks, count, error))
        return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < shader->modules.count; i++)
        if (vela_vertex_exists(shader->graph, shader->modules.items[i]))
            shader->modules.items[kept++] = shader->modules.items[i];
    shader->modules.count = kept;
    return true;
}

static bool check_input(vela_shader *shader, uint32_t position, uint32_t number, vela_error *error)
{
    const vela_module *module = vela_shader_module(shader, position);
    const vela_port *port = &module->ports[number];
    if (port->in && !find_producer(shader, position, port->name).vertex.id)
        return vela_fail_at(module->function, error, "nothing before %s produces '%s'",
                            module->name, port->name);
    return true;
}

static bool for_each_port(vela_shader *shader,
                          bool (*visit)(vela_shader *, uint32_t, uint32_t, vela_error *),
                          vela_error *error)
{
    for (uint32_t position = 0; position < shader->modules.count; position++)
        for (uint32_t port = 0; port < vela_shader_module(shader, position)->port_count; port++)
            if (!visit(shader, position, port, error))
                return false;
    return true;
}

static bool start(vela_shader *shader, const vela_program *program, const char *const *features,
                  vela_error *error)
{
    *shader = (vela_shader){program, features};
    shader->depth_only = vela_shader_defines(shader, "DEPTH_ONLY", strlen("DEPTH_ONLY"));
    return make_graph(shader, error) &&
           (!program->modules.count ||
            (add_attributes(shader, error) && add_modules(shader, error)));
}

bool vela_shader_wire(vela_shader *shader, const vela_program *program, const char *const *features,
                      vela_error *error)
{
    return start(shader, program, features, error) &&
           (!program->modules.count ||
            (for_each_port(shader, wire_port, error) && drop_unused(shader, error) &&
             for_each_port(shader, check_input, error)));
}

const char *const vela_usual_features[] = {"NORMALS", "UV0", NULL};

static uint32_t position_in_program(const vela_shader *shader, const vela_module *module)
{
    uint32_t position = 0;
    while (shader->program->modules.items[position] != module)
        position++;
    return position;
}

static int32_t source_of(const vela_shader *shader, producer from)
{
    return from.module      ? (int32_t)position_in_program(shader, from.module)
           : from.vertex.id ? VELA_FROM_MESH
                            : VELA_FROM_NOTHING;
}

/* Before modules drop out it wires their ports, and afterwards it checks those of the rest. */
static bool survey_ports(vela_shader *shader, bool pruned, vela_module_survey *modules,
                         vela_error *error)
{
    for (uint32_t position = 0; position < shader->modules.count; position++) {
        const vela_module *module = vela_shader_module(shader, position);
        vela_module_survey *found = &modules[position_in_program(shader, module)];
        found->is_on = true;
        found->is_used = pruned;
        for (uint32_t port = 0; port < module->port_count; port++) {
            vela_error fault;
            if (!pruned)
                found->sources[port] =
                    source_of(shader, find_producer(shader, position, module->ports[port].name));
            if ((pruned ? check_input : wire_port)(shader, position, port, &fault))
                continue;
            if (fault.code == VELA_ERROR_MEMORY)
                return vela_fail_memory(error);
            if (!found->fault.code)
                found->fault = fault;
        }
    }
    return true;
}

bool vela_shader_survey(const vela_program *program, vela_module_survey *modules, vela_error *error)
{
    vela_shader shader;
    vela_module_survey *end = &modules[program->modules.count];
    bool ok = start(&shader, program, vela_usual_features, error) &&
              survey_ports(&shader, false, modules, error);
    if (ok) {
        uint32_t count = shader.modules.count;
        end->sources[0] =
            source_of(&shader, last_writer(&shader, VELA_STAGE_VERTEX, count, "clip_position"));
        end->sources[1] = source_of(
            &shader, last_writer(&shader, VELA_STAGE_FRAGMENT, count, vela_output_names[0]));
        drop_unused(&shader, &end->fault);
        ok = end->fault.code == VELA_ERROR_MEMORY ? vela_fail_memory(error)
             : end->fault.code                    ? true
                                                  : survey_ports(&shader, true, modules, error);
    }
    vela_shader_free(&shader);
    return ok;
}

void vela_shader_free(vela_shader *shader)
{
    vela_graph_destroy(shader->graph);
    vela_array_free(allocator_of(shader), &shader->modules);
}

static void describe(void *user, vela_vertex vertex, char *text, size_t size)
{
    const vela_shader *shader = user;
    const vela_module *const *held = vela_component_get(shader->graph, vertex, shader->module_kind);
    if (!held) {
        const vela_attribute *attribute =
            vela_component_get(shader->graph, vertex, shader->attribute_kind);
        snprintf(text, size, "%s at %u", attribute->type, attribute->location);
        return;
    }
    const vela_module *module = *held;
    size_t length =
        snprintf(text, size, "%s:%u, %s stage", module->function.file->shown, module->function.line,
                 module->stage == VELA_STAGE_VERTEX ? "vertex" : "fragment");
    for (const vela_port *port = module->ports;
         port < module->ports + module->port_count && length < size; port++)
        length += snprintf(text + length, size - length, "\n%s%s %s %s", port->in ? "in" : "",
                           port->out ? "out" : "", port->type, port->name);
}

bool vela_shader_show(const vela_shader *shader, vela_graph_viewer viewer, vela_error *error)
{
    static const char *const wires[] = {"", "varying"};
    vela_graph_legend legend = {"shader", describe, (void *)shader, wires, VELA_COUNT_OF(wires)};
    return vela_graph_show(shader->graph, &legend, viewer, error);
}
