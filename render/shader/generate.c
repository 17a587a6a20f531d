/* Writes a stage as its modules' text, and a main function that calls them in order. Each value is
 * a variable of main, named as its ports are. */
#include "render/shader/shader.h"

#include <string.h>
#include <vela/edge.h>

typedef VELA_ARRAY(const char *) names;

typedef struct writer {
    const vela_shader_library *library;
    vela_text *source;
    vela_text body; /* Of main. */
    names files, variables, varyings;
} writer;

static writer start_source(const vela_shader_library *library, vela_text *source)
{
    vela_text_append(source, "#version 450 core\n");
    return (writer){library, source, {.allocator = source->allocator}};
}

static bool finish_source(writer *w, bool ok, vela_error *error)
{
    if (ok && (w->source->failed || w->body.failed))
        ok = vela_fail_memory(error);
    vela_text_free(&w->body);
    vela_array_free(&w->source->allocator, &w->files);
    vela_array_free(&w->source->allocator, &w->variables);
    vela_array_free(&w->source->allocator, &w->varyings);
    return ok;
}

static bool first_use(writer *w, names *used, const char *name)
{
    for (uint32_t i = 0; i < used->count; i++)
        if (!strcmp(used->items[i], name))
            return false;
    bool remembered = vela_array_push(&w->source->allocator, used, name);
    w->source->failed |= !remembered;
    return remembered;
}

static bool include_file(writer *w, const char *name, vela_error *error);

static bool append_with_includes(writer *w, const char *text, const char *end, vela_error *error)
{
    static const char directive[] = "#include \"";
    for (const char *found; (found = strstr(text, directive)) && found < end;) {
        vela_text_append_bytes(w->source, text, (size_t)(found - text));
        const char *start = found + strlen(directive);
        vela_word name;
        snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "\"\n"), start);
        if (!include_file(w, name, error))
            return false;
        text = start + strcspn(start, "\n");
    }
    vela_text_append_bytes(w->source, text, (size_t)(end - text));
    return true;
}

static bool include_file(writer *w, const char *name, vela_error *error)
{
    const vela_shader_file *file = vela_shader_find_file(w->library, name, error);
    return file && (!first_use(w, &w->files, file->name) ||
                    append_with_includes(w, file->text, file->text + strlen(file->text), error));
}

/* Declares one end of a varying, unless that is done. */
static bool declare_varying(writer *w, const char *direction, const vela_port *port)
{
    if (!first_use(w, &w->varyings, port->name))
        return false;
    bool integer = port->type[0] == 'i' || port->type[0] == 'u';
    vela_text_printf(w->source, "%s%s %s varying_%s;\n", integer ? "flat " : "", direction,
                     port->type, port->name);
    return true;
}

static void read_attribute(writer *w, const vela_attribute *attribute)
{
    if (!first_use(w, &w->variables, attribute->name))
        return;
    vela_text_printf(w->source, "layout(location = %u) in %s attribute_%s;\n", attribute->location,
                     attribute->type, attribute->name);
    vela_text_printf(&w->body, "    %s %s = attribute_%s;\n", attribute->type, attribute->name,
                     attribute->name);
}

/* Writes this stage's end of each wire into a module. */
static void connect_inputs(writer *w, const vela_shader *shader, uint32_t position,
                           vela_stage stage)
{
    const vela_module *module = vela_shader_module(shader, position);
    vela_edge wire = vela_edges(shader->graph, shader->modules.items[position], VELA_IN);
    while (vela_edge_next(&wire)) {
        const vela_port *port = &module->ports[*(const uint32_t *)wire.data];
        const vela_attribute *attribute =
            vela_component_get(shader->graph, wire.from, shader->attribute_kind);
        if (attribute && stage == VELA_STAGE_VERTEX)
            read_attribute(w, attribute);
        if (wire.kind != VELA_WIRE_VARYING)
            continue;
        if (stage == VELA_STAGE_VERTEX && declare_varying(w, "out", port))
            vela_text_printf(&w->body, "    varying_%s = %s;\n", port->name, port->name);
        if (stage == VELA_STAGE_FRAGMENT && declare_varying(w, "in", port) &&
            first_use(w, &w->variables, port->name))
            vela_text_printf(&w->body, "    %s %s = varying_%s;\n", port->type, port->name,
                             port->name);
    }
}

static void call_module(writer *w, const vela_module *module)
{
    const vela_port *end = module->ports + module->port_count;
    for (const vela_port *port = module->ports; port < end; port++)
        if (first_use(w, &w->variables, port->name))
            vela_text_printf(&w->body, "    %s %s;\n", port->type, port->name);
    vela_text_printf(&w->body, "    %s(", module->name);
    for (const vela_port *port = module->ports; port < end; port++)
        vela_text_printf(&w->body, "%s%s", port->name, port + 1 < end ? ", " : ");\n");
}

static bool write_modules(writer *w, const vela_shader *shader, vela_stage stage, vela_error *error)
{
    for (uint32_t i = 0; i < shader->modules.count; i++) {
        const vela_module *module = vela_shader_module(shader, i);
        if (module->stage != stage)
            continue;
        if (!append_with_includes(w, module->text, module->end, error))
            return false;
        connect_inputs(w, shader, i, stage);
        call_module(w, module);
    }
    for (uint32_t i = 0; stage == VELA_STAGE_VERTEX && i < shader->modules.count; i++)
        if (vela_shader_module(shader, i)->stage == VELA_STAGE_FRAGMENT)
            connect_inputs(w, shader, i, stage);
    return true;
}

bool vela_shader_generate(const vela_shader *shader, vela_stage stage, vela_text *source,
                          vela_error *error)
{
    writer w = start_source(shader->desc.library, source);
    for (uint32_t bit = 0; w.library->feature_names[bit]; bit++)
        if (shader->desc.features >> bit & 1)
            vela_text_printf(source, "#define %s\n", w.library->feature_names[bit]);
    if (stage == VELA_STAGE_FRAGMENT)
        vela_text_append(source, "layout(location = 0) out vec4 target_color;\n");
    bool ok = write_modules(&w, shader, stage, error);
    if (w.body.bytes)
        vela_text_printf(source, "\nvoid main()\n{\n%s    %s;\n}\n", w.body.bytes,
                         stage == VELA_STAGE_VERTEX ? "gl_Position = clip_position"
                                                    : "target_color = fragment_color");
    return finish_source(&w, ok, error);
}

bool vela_shader_expand(const vela_shader_library *library, const char *name, vela_text *source,
                        vela_error *error)
{
    writer w = start_source(library, source);
    return finish_source(&w, include_file(&w, name, error), error);
}
