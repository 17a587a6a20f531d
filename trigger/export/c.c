/* What surrounds the nodes' functions in C. */
#include "trigger/export/export.h"

static void write_state(vela_export *parts, vela_text *out)
{
    vela_dialect *dialect = &parts->dialect;
    const vela_export_field *first = parts->fields.items;
    vela_text_append(out, "\ntypedef struct graph_state {\n    double time, frame;\n");
    for (uint32_t i = 0; i < parts->fields.count; i++)
        vela_text_printf(out, "    %s %s;\n", vela_spell_type(dialect, first[i].type),
                         first[i].name);
    vela_text_append(out, "} graph_state;\n\nstatic const graph_state initial_state = {\n"
                          "    .time = 0.0,\n");
    for (uint32_t i = 0; i < parts->fields.count; i++)
        if (first[i].type != VELA_TRIGGER_NODE)
            vela_text_printf(
                out, "    .%s = %s,\n", first[i].name,
                vela_spell_initializer(dialect, first[i].type, first[i].initial, NULL));
    vela_text_append(out, "};\n\nstatic const vela_trigger_field variables[] = {\n");
    static const char *const types[] = {"", "BOOLEAN", "NUMBER", "TEXT", "VEC3", "NODE", "KEY"};
    for (uint32_t i = 0; i < parts->fields.count && first[i].variable; i++)
        vela_text_printf(out, "    {\"%s\", VELA_TRIGGER_%s, offsetof(graph_state, %s)},\n",
                         first[i].variable, types[first[i].type], first[i].name);
    vela_text_append(out, "    {0},\n};\n");
}

static const char *member_for(vela_trigger_type type)
{
    return vela_trigger_type_name(type == VELA_TRIGGER_KEY ? VELA_TRIGGER_NUMBER : type);
}

/* Gives a function its C types. */
static void write_caller(vela_export *parts, vela_text *out, const vela_trigger_signature *function,
                         const char *prefix)
{
    vela_dialect *dialect = &parts->dialect;
    vela_text_printf(out, "\nvela_trigger_function %s%s;\n", prefix, function->name);
    vela_text_printf(out, "static %s call_%s(vela_trigger_run *run, const char *at",
                     vela_spell_type(dialect, function->result), function->name);
    for (uint32_t i = 0; i < function->argument_count; i++)
        vela_text_printf(out, ", %s %c", vela_spell_type(dialect, function->arguments[i]), 'a' + i);
    vela_text_append(out, ")\n{\n");
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (function->arguments[i] == VELA_TRIGGER_VEC3)
            vela_text_printf(out, "    vela_trigger_require_finite(run, at, %c);\n", 'a' + i);
    vela_text_append(out, "    const vela_trigger_value arguments[] = {");
    for (uint32_t i = 0; i < function->argument_count; i++)
        vela_text_printf(out, "%s{.%s = %c%s}", i ? ", " : "", member_for(function->arguments[i]),
                         'a' + i, function->arguments[i] == VELA_TRIGGER_TEXT ? ".bytes" : "");
    bool is_text = function->result == VELA_TRIGGER_TEXT;
    vela_text_printf(out, "%s};\n    %svela_trigger_call%s(run, at, %s%s, arguments)",
                     function->argument_count ? "" : "{.number = 0}",
                     function->result ? "return " : "", is_text ? "_for_text" : "", prefix,
                     function->name);
    if (function->result && !is_text)
        vela_text_printf(out, ".%s", member_for(function->result));
    vela_text_append(out, ";\n}\n");
}

void vela_export_frame_c(vela_export *parts, vela_text *out)
{
    vela_dialect *dialect = &parts->dialect;
    /* These come first, as they may call a function. */
    vela_text finds = {.allocator = out->allocator};
    vela_text_append(&finds, "");
    for (uint32_t i = 0; i < parts->fields.count; i++) {
        const vela_export_field *field = &parts->fields.items[i];
        if (field->type == VELA_TRIGGER_NODE)
            vela_text_printf(&finds, "        if (!state->%s.id)\n            state->%s = %s;\n",
                             field->name, field->name,
                             vela_spell_value(dialect, field->type, field->initial, field->name));
    }

    vela_text_printf(out,
                     "// Exported from the trigger graph \"%s\". Edit that, and not this.\n"
                     "// Compile it with -ffp-contract=off, to compute just what its script does.\n"
                     "#include <math.h>\n#include <string.h>\n#include <vela/trigger.h>\n",
                     parts->name);
    write_state(parts, out);
    uint32_t builtins;
    vela_trigger_builtins(&builtins);
    for (uint32_t i = 0; i < dialect->graph->functions.count; i++)
        if (dialect->called[i])
            write_caller(parts, out, &dialect->graph->functions.items[i],
                         i < builtins ? "vela_trigger_builtin_" : "trigger_");
    vela_text_printf(out,
                     "\n%s%s\nstatic void update(vela_trigger_run *run, void *memory)\n{\n"
                     "    graph_state *state = memory;\n"
                     "    state->time += run->dt;\n"
                     "    state->frame += 1.0;\n"
                     "    if (state->frame == 1.0) {\n%s%s    }\n%s}\n\n",
                     parts->prototypes.bytes, parts->functions.bytes,
                     finds.failed ? "" : finds.bytes, parts->starts.bytes, parts->ticks.bytes);
    vela_text_printf(out,
                     "extern const vela_trigger_program %s_trigger;\n"
                     "const vela_trigger_program %s_trigger = {\n"
                     "    \"%s\", &initial_state, sizeof initial_state, variables, update};\n",
                     parts->name, parts->name, parts->name);
    out->failed |= finds.failed;
    vela_text_free(&finds);
}
