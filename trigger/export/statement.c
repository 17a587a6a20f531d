/* Statements, and whole pieces of a kind's code. */
#include "trigger/export/parser.h"

static void write_line(vela_code_parser *in, vela_text *out, const char *text, int length)
{
    vela_text_printf(out, "%*s%.*s\n", 4 * (int)in->depth, "", length, text);
}

#define WRITE_LINE(in, out, ...) write_line(in, out, vela_spell((in)->dialect, __VA_ARGS__), -1)

static void parse_statement(vela_code_parser *in, vela_text *out);

/* One statement, or several in braces. `last` is lines to put after them. */
static void parse_body(vela_code_parser *in, vela_text *out, const char *last)
{
    uint32_t outer_locals = in->local_count;
    vela_code_descend(in);
    if (!vela_code_take(in, "{"))
        parse_statement(in, out);
    else
        while (!in->failed && !vela_code_take(in, "}"))
            parse_statement(in, out);
    for (; last && *last; last = strchr(last, '\n') + 1)
        write_line(in, out, last, (int)strcspn(last, "\n"));
    in->depth--;
    in->local_count = outer_locals;
}

static const char *parse_condition(vela_code_parser *in)
{
    vela_code_expect(in, "(");
    const char *condition = vela_code_value(in, VELA_TRIGGER_BOOLEAN);
    vela_code_expect(in, ")");
    return condition;
}

static void parse_if(vela_code_parser *in, vela_text *out)
{
    WRITE_LINE(in, out, "if (%s) {", parse_condition(in));
    parse_body(in, out, NULL);
    while (vela_code_take(in, "else")) {
        bool is_last = !vela_code_take(in, "if");
        if (is_last)
            WRITE_LINE(in, out, "} else {");
        else
            WRITE_LINE(in, out, "} else if (%s) {", parse_condition(in));
        parse_body(in, out, NULL);
        if (is_last)
            break;
    }
    WRITE_LINE(in, out, "}");
}

static void parse_while(vela_code_parser *in, vela_text *out)
{
    uint32_t inputs_before = in->inputs_read;
    const char *condition = parse_condition(in);
    WRITE_LINE(in, out,
               strpbrk(condition, "|?") ? "while ((%s) && %s(run, \"%s\")) {"
                                        : "while (%s && %s(run, \"%s\")) {",
               condition, in->dialect->is_c ? "vela_trigger_proceed" : "proceed", in->piece->node);
    parse_body(in, out, in->inputs_read > inputs_before ? in->piece->reread : NULL);
    WRITE_LINE(in, out, "}");
}

static void parse_let(vela_code_parser *in, vela_text *out)
{
    vela_code_name name = vela_code_take_name(in);
    if (vela_code_knows(in, name.text))
        vela_code_fail(in, "the name '%s' is taken", name.text);
    vela_code_expect(in, "=");
    vela_expression value = vela_code_expression(in);
    if (value.type == VELA_TRIGGER_FLOW || in->local_count == VELA_CODE_MOST_LOCALS) {
        vela_code_fail(in, "'let' needs a value, and there may be %d at once",
                       VELA_CODE_MOST_LOCALS);
        return;
    }
    in->locals[in->local_count].name = name;
    in->locals[in->local_count++].type = value.type;
    WRITE_LINE(in, out, "%s my_%s = %s;", vela_spell_type(in->dialect, value.type), name.text,
               value.text);
}

static bool parse_firing(vela_code_parser *in, vela_text *out)
{
    vela_translation *piece = in->piece;
    for (uint32_t i = 0; i < piece->kind->shown.pin_count; i++) {
        const vela_trigger_pin *pin = &piece->kind->shown.pins[i];
        if (pin->type != VELA_TRIGGER_FLOW || !pin->is_output || !vela_code_take(in, pin->name))
            continue;
        vela_code_expect(in, "(");
        vela_code_expect(in, ")");
        piece->uses |= 1u << i;
        if (piece->spellings[i])
            WRITE_LINE(in, out, "%s(run, state);", piece->spellings[i]);
        return true;
    }
    return false;
}

static void parse_effect(vela_code_parser *in, vela_text *out)
{
    vela_expression target = vela_code_expression(in);
    if (target.is_action) {
        WRITE_LINE(in, out, "%s;", target.text);
        return;
    }
    if (!target.is_storage)
        vela_code_fail(in, "only outputs, state and 'let' names can be assigned to");
    vela_code_expect(in, "=");
    vela_expression value = vela_code_expression(in);
    if (value.type != target.type)
        vela_code_fail(in, "this is of the type %s, and %s is needed",
                       vela_trigger_type_name(value.type), vela_trigger_type_name(target.type));
    WRITE_LINE(in, out, "%s = %s;", target.text, value.text);
}

static void parse_statement(vela_code_parser *in, vela_text *out)
{
    if (vela_code_take(in, "if")) {
        parse_if(in, out);
    } else if (vela_code_take(in, "while")) {
        parse_while(in, out);
    } else {
        if (vela_code_take(in, "let"))
            parse_let(in, out);
        else if (!parse_firing(in, out))
            parse_effect(in, out);
        vela_code_expect(in, ";");
    }
}

static bool at_end(vela_code_parser *in)
{
    return !in->at[strspn(in->at, " \t\n")];
}

bool vela_trigger_translate(vela_dialect *dialect, vela_translation *piece, vela_text *out,
                            vela_error *error)
{
    const vela_kind_entry *kind = piece->kind;
    vela_code_parser in = {dialect, piece, kind->code[piece->position].source, 1, .error = error};
    if (kind->is_pure)
        vela_text_append(out, vela_code_value(&in, kind->shown.pins[piece->position].type));
    while (!kind->is_pure && !at_end(&in))
        parse_statement(&in, out);
    if (!at_end(&in))
        vela_code_fail(&in, "the expression should have ended");
    return dialect->failed || out->failed ? vela_fail_memory(error) : !in.failed;
}

bool vela_trigger_check_code(const vela_trigger_graph *graph, vela_kind_entry *kind,
                             uint32_t position, vela_error *error)
{
    if (strlen(kind->code[position].source) > VELA_CODE_MOST_BYTES)
        return vela_fail(error, VELA_ERROR_LIMIT, "it may have %d bytes", VELA_CODE_MOST_BYTES);
    vela_dialect dialect = {graph, .dot = ".", .scratch = {graph->allocator}};
    vela_translation piece = {kind, position, ""};
    vela_text out = {.allocator = graph->allocator};
    bool ok = vela_trigger_translate(&dialect, &piece, &out, error);
    kind->code[position].uses = piece.uses;
    vela_text_free(&out);
    vela_arena_free(&dialect.scratch);
    return ok;
}
