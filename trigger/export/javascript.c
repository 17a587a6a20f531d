/* What surrounds the nodes' functions in JavaScript. script/trigger/ is the other side of its
 * calls.
 */
#include "trigger/export/export.h"

/* A scene's node is its handle as a string, which compares by value and outlives the node. */
static const char head[] =
    "\"use strict\";\n"
    "const { nativeModule } = require(\"vela\");\n"
    "\n"
    "const vec3 = (x, y, z) => ({ x: Math.fround(x), y: Math.fround(y), z: Math.fround(z) });\n"
    "\n"
    "function stop(at, cause) {\n"
    "    throw new Error(`node '${at}': ${cause}`);\n"
    "}\n"
    "\n"
    "function proceed(run, at) {\n"
    "    if (run.stepsLeft-- === 0)\n"
    "        stop(at, \"stopped as endless, after %d steps in a frame\");\n"
    "    return true;\n"
    "}\n";

static void write_caller(vela_export *parts, vela_text *out, const vela_trigger_signature *function)
{
    const char *name = function->name, *arguments = "";
    for (uint32_t i = 0; i < function->argument_count; i++)
        arguments = vela_spell(&parts->dialect, "%s, %c", arguments, 'a' + i);
    vela_text_printf(out,
                     "\nconst native_%s = nativeModule(\"trigger/%s\").run;\n"
                     "function call_%s(run, at%s) {\n",
                     name, name, name, arguments);
    for (uint32_t i = 0; i < function->argument_count; i++)
        if (function->arguments[i] == VELA_TRIGGER_VEC3)
            vela_text_printf(out,
                             "    if (!Number.isFinite(%c.x + %c.y + %c.z))\n"
                             "        stop(at, \"the vector is not finite\");\n",
                             'a' + i, 'a' + i, 'a' + i);
    vela_text_printf(out,
                     "    try {\n        return native_%s(%s);\n    } catch (error) {\n"
                     "        stop(at, error.message.replace(/^run: /, \"\"));\n    }\n}\n",
                     name, arguments + strspn(arguments, ", "));
}

void vela_export_frame_javascript(vela_export *parts, vela_text *out)
{
    vela_dialect *dialect = &parts->dialect;
    vela_text fields = {.allocator = out->allocator}, finds = fields;
    vela_text_append(&fields, "");
    vela_text_append(&finds, "");
    for (uint32_t i = 0; i < parts->fields.count; i++) {
        const vela_export_field *field = &parts->fields.items[i];
        const char *value = vela_spell_value(dialect, field->type, field->initial, field->name);
        bool is_node = field->type == VELA_TRIGGER_NODE;
        vela_text_printf(&fields, "        %s: %s,\n", field->name, is_node ? "\"\"" : value);
        if (is_node) /* In any frame, as a reload may bring a new one. */
            vela_text_printf(&finds, "        state.%s ||= %s;\n", field->name, value);
    }

    vela_text_printf(out, "// Exported from the trigger graph \"%s\". Edit that, and not this.\n",
                     parts->name);
    vela_text_printf(out, head, VELA_MAX_TRIGGER_STEPS);
    for (uint32_t i = 0; i < dialect->graph->functions.count; i++)
        if (dialect->called[i])
            write_caller(parts, out, &dialect->graph->functions.items[i]);
    out->failed |= fields.failed || finds.failed;
    if (!out->failed)
        vela_text_printf(out,
                         "%s\nfunction update(run, state) {\n"
                         "    state.time += run.dt;\n"
                         "    state.frame += 1;\n"
                         "    if (state.frame === 1) {\n%s    }\n%s}\n\n"
                         "exports.default = {\n"
                         "    state: () => ({\n        time: 0,\n        frame: 0,\n        self: "
                         "\"\",\n%s    }),\n"
                         "    update({ node, state }, dt) {\n"
                         "        state.self ||= nativeModule(\"trigger\").identify(node);\n"
                         "        const run = { self: state.self, dt, stepsLeft: %d };\n%s"
                         "        update(run, state);\n"
                         "    },\n};\n",
                         parts->functions.bytes, parts->starts.bytes, parts->ticks.bytes,
                         fields.bytes, VELA_MAX_TRIGGER_STEPS, finds.bytes);
    vela_text_free(&fields);
    vela_text_free(&finds);
}
