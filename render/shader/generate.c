/* Writes a stage: a preamble of defines, attributes and blocks, and then the user's text. For a
 * graph, main calls the modules in order, and each value is a variable named as its ports are. */
#include "render/shader/scanner.h"
#include "render/shader/shader.h"

#include <vela/edge.h>

enum {
    LONGEST_SOURCE = 8 << 20
};

typedef VELA_ARRAY(const char *) names;

typedef struct writer {
    const vela_shader *shader;
    const vela_program *program;
    const vela_block *blocks[VELA_RATE_COUNT]; /* NULL where the program has none. */
    vela_shader_stage stage;
    vela_stage_source *source;
    vela_text *text, body; /* The body is that of main. */
    size_t counted;        /* Bytes of the text whose line ends are in `lines`. */
    uint32_t lines;
    bool included[VELA_MOST_SHADER_FILES]; /* For sure, or being included now. */
    names variables, varyings;
} writer;

/* Starts a line, and notes where it and those after it come from. */
static void come_from(writer *w, vela_source_line from)
{
    if (w->text->length && w->text->bytes[w->text->length - 1] != '\n')
        vela_text_append(w->text, "\n");
    while (w->counted < w->text->length)
        w->lines += w->text->bytes[w->counted++] == '\n';
    vela_line_origin origin = {w->lines + 1, from};
    w->text->failed |= !vela_array_push(&w->text->allocator, &w->source->origins, origin);
}

static void make_up(writer *w, const char *text)
{
    come_from(w, (vela_source_line){0});
    vela_text_append(w->text, text);
}

/* Copies the start of a passage, up to `end`, and leaves the rest of it. */
static void copy_until(writer *w, vela_passage *passage, const char *end)
{
    come_from(w, passage->from);
    vela_text_append_bytes(w->text, passage->start, (size_t)(end - passage->start));
    while (passage->start < end)
        passage->from.line += *passage->start++ == '\n';
}

static void write_passage(writer *w, vela_passage passage, bool conditional);

/* Only the driver knows whether an #if holds, so within one it is the driver that sees to it that a
 * file comes once. */
static void include_file(writer *w, const vela_glsl *file, bool conditional)
{
    if (w->included[file->number] || w->text->length > LONGEST_SOURCE)
        return;
    w->included[file->number] = true;
    make_up(w, "");
    vela_text_printf(w->text, "#ifndef VELA_FILE_%u\n#define VELA_FILE_%u\n", file->number,
                     file->number);
    write_passage(w, file->shared, conditional);
    make_up(w, "#endif\n");
    w->included[file->number] = !conditional;
}

static void write_passage(writer *w, vela_passage passage, bool conditional)
{
    const vela_glsl *file = passage.from.file;
    for (uint32_t i = 0; i < file->marks.count; i++) {
        const vela_mark *mark = &file->marks.items[i];
        if (mark->passage.start < passage.start || mark->passage.start >= passage.end)
            continue;
        copy_until(w, &passage, mark->passage.start);
        if (mark->included) {
            include_file(w, mark->included, conditional || mark->conditional);
            passage.start = mark->passage.end;
            continue;
        }
        const vela_uniform *uniform = &w->program->declarations.items[mark->uniform].uniform;
        make_up(w, "");
        vela_text_printf(w->text, "#ifndef VELA_UNIFORM_%u\n#define VELA_UNIFORM_%u\n",
                         mark->uniform, mark->uniform);
        vela_text_printf(w->text, "layout(binding = %u)\n",
                         vela_block_find(w->blocks[uniform->rate], uniform)->binding);
        copy_until(w, &passage, mark->passage.end);
        make_up(w, "#endif\n");
    }
    copy_until(w, &passage, passage.end);
}

static void write_defines(writer *w)
{
    static const char *const stages[] = {"VERTEX", "FRAGMENT", "COMPUTE"};
    vela_text_printf(w->text, "#define VELA_%s 1\n", stages[w->stage]);
    for (const char *const *feature = w->shader->features; *feature; feature++)
        vela_text_printf(w->text, "#define %s 1\n", *feature);
    for (uint32_t i = 0; i < w->program->defines.count; i++) {
        const vela_define *define = &w->program->defines.items[i];
        vela_text_printf(w->text, "#undef %s\n#define %s %s\n", define->name, define->name,
                         define->value);
    }
}

static void write_value(writer *w, const vela_uniform *value)
{
    vela_text_printf(w->text, "%s %s", value->type, value->name);
    if (value->items)
        vela_text_printf(w->text, "[%u]", value->items);
}

/* Offsets are spelled out, so a program names only its own values of a block that many share. */
static void write_uniform_block(writer *w, vela_rate rate)
{
    const vela_block *block = w->blocks[rate];
    bool opened = false;
    for (uint32_t i = 0; i < block->entries.count; i++) {
        const vela_block_entry *entry = &block->entries.items[i];
        const vela_declaration *own = vela_program_declaration(w->program, entry->uniform.name);
        if (entry->uniform.kind != VELA_UNIFORM_VALUE || !own || own->uniform.rate != rate ||
            vela_block_find(block, &own->uniform) != entry)
            continue;
        if (!opened)
            vela_text_printf(w->text, "layout(std140, binding = %u) uniform vela_%s_block {\n",
                             block->binding, vela_rate_name(rate));
        opened = true;
        come_from(w, own->at);
        vela_text_printf(w->text, "    layout(offset = %u) ", entry->placement.offset);
        write_value(w, &entry->uniform);
        vela_text_append(w->text, ";\n");
    }
    make_up(w, opened ? "};\n" : "");
}

/* Each value is copied to a global of its name, and the driver drops those that go unread. */
static void write_material(writer *w)
{
    const vela_block *block = w->blocks[VELA_RATE_MATERIAL];
    bool vertex = w->stage == VELA_STAGE_VERTEX;
    vela_text_printf(w->text, "flat %s uint vela_row;\n", vertex ? "out" : "in");
    if (!block->size)
        return;
    vela_text_append(w->text, "struct vela_material_row {\n");
    const vela_block_entry *end = block->entries.items + block->entries.count;
    for (const vela_block_entry *entry = block->entries.items; entry < end; entry++) {
        if (entry->uniform.kind == VELA_UNIFORM_VALUE) {
            come_from(w, vela_program_declaration(w->program, entry->uniform.name)->at);
            write_value(w, &entry->uniform);
            vela_text_append(w->text, ";\n");
        }
    }
    make_up(w, "};\n");
    vela_text_printf(w->text,
                     "layout(std430, binding = %u) restrict readonly buffer vela_material_block {\n"
                     "    vela_material_row vela_rows[];\n};\n",
                     block->binding);
    for (const vela_block_entry *entry = block->entries.items; entry < end; entry++) {
        if (entry->uniform.kind == VELA_UNIFORM_VALUE) {
            write_value(w, &entry->uniform);
            vela_text_printf(w->text, " = vela_rows[%s].%s;\n",
                             vertex ? "vela_instance.y" : "vela_row", entry->uniform.name);
        }
    }
}

/* A channel that a mesh lacks reads as (0, 0, 0, 1), which is no default for a colour. */
static void write_attributes(writer *w)
{
    bool colored = vela_shader_defines(w->shader, "COLORS", strlen("COLORS"));
    for (const vela_attribute *at = vela_attributes; at->name; at++) {
        if (!colored && !strcmp(at->name, "color"))
            vela_text_append(w->text, "const vec4 vela_color = vec4(1.0);\n");
        else
            vela_text_printf(w->text, "layout(location = %u) in %s vela_%s;\n", at->location,
                             at->type, at->name);
    }
}

static void write_preamble(writer *w)
{
    make_up(w, "#version 450 core\n");
    for (uint32_t i = 0; i < w->program->extensions.count; i++) {
        vela_passage extension = w->program->extensions.items[i];
        copy_until(w, &extension, extension.end);
    }
    make_up(w, "");
    write_defines(w);
    write_uniform_block(w, VELA_RATE_FRAME);
    write_uniform_block(w, VELA_RATE_PASS);
    if (w->program->kind != VELA_PROGRAM_SURFACE)
        return;
    /* Its variants must agree on depth to the last bit, for a pre-pass. */
    if (w->stage == VELA_STAGE_VERTEX && !vela_program_mentions(w->program, "gl_PerVertex"))
        vela_text_append(w->text, "invariant gl_Position;\n");
    if (w->stage == VELA_STAGE_VERTEX)
        write_attributes(w);
    write_material(w);
}

static bool first_use(writer *w, names *used, const char *name)
{
    for (uint32_t i = 0; i < used->count; i++)
        if (!strcmp(used->items[i], name))
            return false;
    bool remembered = vela_array_push(&w->text->allocator, used, name);
    w->text->failed |= !remembered;
    return remembered;
}

/* Declares one end of a varying, unless that is done. */
static bool declare_varying(writer *w, const vela_module *module, const vela_port *port)
{
    if (!first_use(w, &w->varyings, port->name))
        return false;
    bool integer = port->type[0] == 'i' || port->type[0] == 'u';
    /* With several samples, a pixel's centre may lie far outside a small triangle, where its
     * colours would run wild and sparkle. The others need even steps for their derivatives. */
    const char *kind = integer ? "flat " : !strcmp(port->name, "color") ? "centroid " : "";
    come_from(w, module->function);
    vela_text_printf(w->text, "%s%s %s varying_%s;\n", kind,
                     w->stage == VELA_STAGE_VERTEX ? "out" : "in", port->type, port->name);
    return true;
}

/* Writes this stage's end of each wire into a module. */
static void connect_inputs(writer *w, uint32_t position)
{
    const vela_shader *shader = w->shader;
    const vela_module *module = vela_shader_module(shader, position);
    bool vertex = w->stage == VELA_STAGE_VERTEX;
    vela_edge wire = vela_edges(shader->graph, shader->modules.items[position], VELA_IN);
    while (vela_edge_next(&wire)) {
        const vela_port *port = &module->ports[*(const uint32_t *)wire.data];
        if (vertex && vela_component_get(shader->graph, wire.from, shader->attribute_kind) &&
            first_use(w, &w->variables, port->name))
            vela_text_printf(&w->body, "    %s %s = vela_%s;\n", port->type, port->name,
                             port->name);
        if (wire.kind != VELA_WIRE_VARYING || !declare_varying(w, module, port))
            continue;
        if (vertex)
            vela_text_printf(&w->body, "    varying_%s = %s;\n", port->name, port->name);
        else if (first_use(w, &w->variables, port->name))
            vela_text_printf(&w->body, "    %s %s = varying_%s;\n", port->type, port->name,
                             port->name);
    }
}

static void call_module(writer *w, const vela_module *module)
{
    include_file(w, module->passage.from.file, false);
    /* The function goes by another name, so that a value may have the same one. */
    make_up(w, "");
    vela_text_printf(w->text, "#define %s(", module->name);
    for (int pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < module->port_count; i++)
            vela_text_printf(w->text, "%sp%u", i ? ", " : "", i);
        vela_text_printf(w->text, pass ? ")\n" : ") module_%s(", module->name);
    }
    write_passage(w, module->passage, false);
    make_up(w, "");
    vela_text_printf(w->text, "#undef %s\n", module->name);

    const vela_port *end = module->ports + module->port_count;
    for (const vela_port *port = module->ports; port < end; port++)
        if (!port->in && !port->out)
            vela_text_printf(&w->body, "    %s %s = %s(0);\n", port->type, port->name, port->type);
        else if (first_use(w, &w->variables, port->name))
            vela_text_printf(&w->body, "    %s %s;\n", port->type, port->name);
    vela_text_printf(&w->body, "    module_%s(", module->name);
    for (const vela_port *port = module->ports; port < end; port++)
        vela_text_printf(&w->body, "%s%s", port->name, port + 1 < end ? ", " : ");\n");
}

static void write_graph(writer *w)
{
    bool vertex = w->stage == VELA_STAGE_VERTEX;
    for (uint32_t i = 0; i < w->shader->modules.count; i++) {
        if (vela_shader_module(w->shader, i)->stage == w->stage) {
            connect_inputs(w, i);
            call_module(w, vela_shader_module(w->shader, i));
        }
    }
    for (uint32_t i = 0; vertex && i < w->shader->modules.count; i++)
        if (vela_shader_module(w->shader, i)->stage == VELA_STAGE_FRAGMENT)
            connect_inputs(w, i);
    make_up(w, "");
    vela_text_append(&w->body, vertex ? "    gl_Position = clip_position;\n" : "\n");
    for (uint32_t i = 0; !vertex && i < VELA_SHADER_OUTPUTS; i++) {
        if (!w->shader->output_types[i])
            continue;
        vela_text_printf(w->text, "layout(location = %u) out %s vela_result%u;\n", i,
                         w->shader->output_types[i], i);
        vela_text_printf(&w->body, "    vela_result%u = %s;\n", i, vela_output_names[i]);
    }
}

/* NVIDIA links a stage that has none, such as a file that is half saved, and draws nothing. */
static bool mentions_main(const char *text)
{
    for (const char *at = text; (at = strstr(at, "main")); at++)
        if ((at == text || !vela_is_word_letter(at[-1])) && !vela_is_word_letter(at[4]))
            return true;
    return false;
}

static void write_stage(writer *w)
{
    bool passes_row = w->program->kind == VELA_PROGRAM_SURFACE && w->stage == VELA_STAGE_VERTEX;
    write_preamble(w);
    if (w->program->modules.count) {
        write_graph(w);
    } else if (w->shader->depth_only && w->stage == VELA_STAGE_FRAGMENT &&
               !vela_passage_affects_depth(w->program->stages[w->stage]->shared)) {
        vela_text_append(&w->body, "\n");
    } else {
        include_file(w, w->program->preambles[w->stage], false);
        make_up(w, passes_row ? "#define main vela_main\n" : "");
        size_t start = w->text->length;
        include_file(w, w->program->stages[w->stage], false);
        w->source->lacks_main = !w->text->failed && !mentions_main(w->text->bytes + start);
        if (!passes_row)
            return;
        make_up(w, "#undef main\n");
        vela_text_append(&w->body, "    vela_main();\n");
    }
    if (passes_row)
        vela_text_append(&w->body, "    vela_row = vela_instance.y;\n");
    if (!w->body.failed)
        vela_text_printf(w->text, "void main()\n{\n%s}\n", w->body.bytes);
}

bool vela_shader_generate(const vela_shader *shader, const vela_signature *signature,
                          vela_vertex place, vela_shader_stage stage, vela_stage_source *source,
                          vela_error *error)
{
    const vela_program *program = shader->program;
    if (program->modules.count ? stage == VELA_STAGE_COMPUTE : !program->stages[stage])
        return true;
    writer w = {shader, program, .stage = stage, source, &source->text, {source->text.allocator}};
    for (vela_rate rate = 0; rate < VELA_RATE_COUNT; rate++)
        w.blocks[rate] = vela_signature_block_above(signature, place, rate);
    write_stage(&w);
    bool failed = w.text->failed || w.body.failed;
    vela_text_free(&w.body);
    vela_array_free(&w.text->allocator, &w.variables);
    vela_array_free(&w.text->allocator, &w.varyings);
    if (w.text->length > LONGEST_SOURCE)
        return vela_fail(error, VELA_ERROR_LIMIT, "%s: its includes expand to more than %d bytes",
                         program->name, LONGEST_SOURCE);
    return !failed || vela_fail_memory(error);
}

void vela_stage_source_free(vela_stage_source *source)
{
    vela_array_free(&source->text.allocator, &source->origins);
    vela_text_free(&source->text);
}
