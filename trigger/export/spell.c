/* Values, types and calls, in C and in JavaScript. */
#include <stdarg.h>

#include "trigger/export/language.h"

const char *vela_spell(vela_dialect *dialect, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *text = vela_arena_allocate(&dialect->scratch, size, 1);
    if (!text) {
        dialect->failed = true;
        return "";
    }
    va_start(arguments, format);
    vsnprintf(text, size, format, arguments);
    va_end(arguments);
    return text;
}

const char *vela_spell_type(const vela_dialect *dialect, vela_trigger_type type)
{
    static const char *const types[] = {"void",      "bool",      "double", "vela_trigger_text",
                                        "vela_vec3", "vela_node", "double"};
    return dialect->is_c ? types[type] : "let";
}

const char *vela_spell_call(vela_dialect *dialect, const vela_trigger_signature *function,
                            const char *at, const char *arguments)
{
    if (dialect->called)
        dialect->called[function - dialect->graph->functions.items] = true;
    return vela_spell(dialect, "call_%s(run, \"%s\"%s)", function->name, at, arguments);
}

static void write_literal(const vela_dialect *dialect, vela_text *out, vela_trigger_type type,
                          vela_trigger_value value)
{
    if (vela_trigger_holds_text(type)) {
        vela_trigger_write_quoted(out, value.text, dialect->is_c);
    } else if (type == VELA_TRIGGER_KEY && dialect->is_c) {
        vela_text_append(out, "VELA_KEY_");
        vela_trigger_key_text name = vela_trigger_key_name((vela_key)value.number);
        for (const char *at = name.text; *at; at++)
            vela_text_printf(out, "%c", *at >= 'a' ? *at - 'a' + 'A' : *at);
    } else {
        vela_trigger_write_value(out, type == VELA_TRIGGER_KEY ? VELA_TRIGGER_NUMBER : type, value);
    }
}

const char *vela_spell_initializer(vela_dialect *dialect, vela_trigger_type type,
                                   vela_trigger_value value, const char *at)
{
    vela_text out = {.allocator = dialect->scratch.allocator};
    write_literal(dialect, &out, type, value);
    dialect->failed |= out.failed;
    const char *text = vela_spell(dialect, "%s", out.failed ? "[]" : out.bytes);
    vela_text_free(&out);
    if (dialect->failed)
        return "";
    switch (type) {
    case VELA_TRIGGER_NUMBER:
        return vela_spell(dialect, value.number < 0 ? "(%s%s)" : "%s%s", text,
                          dialect->is_c && !strpbrk(text, ".e") ? ".0" : "");
    case VELA_TRIGGER_TEXT:
        return dialect->is_c ? vela_spell(dialect, "{%s}", text) : text;
    case VELA_TRIGGER_VEC3:
        return vela_spell(dialect, dialect->is_c ? "{%.*s}" : "vec3(%.*s)", (int)strlen(text) - 2,
                          text + 1);
    case VELA_TRIGGER_NODE:
        if (!strcmp(value.text, "."))
            return vela_spell(dialect, "run%sself", dialect->dot);
        return vela_spell_call(dialect, vela_trigger_find_function(dialect->graph, "find"), at,
                               vela_spell(dialect, ", run%sself, %s", dialect->dot,
                                          vela_spell_value(dialect, VELA_TRIGGER_TEXT, value, at)));
    default:
        return text;
    }
}

const char *vela_spell_value(vela_dialect *dialect, vela_trigger_type type,
                             vela_trigger_value value, const char *at)
{
    const char *text = vela_spell_initializer(dialect, type, value, at);
    return text[0] == '{' ? vela_spell(dialect, "(%s)%s", vela_spell_type(dialect, type), text)
                          : text;
}
