/* Expressions. C leaves the order of operands open, so none may have an effect: an action is called
 * only as a whole statement, or as the whole of what is assigned. */
#include <stdarg.h>

#include "trigger/export/parser.h"

enum {
    CHOICE,
    EITHER,
    BOTH,
    COMPARISON,
    SUM,
    PRODUCT,
    UNARY,
    PRIMARY
};

enum {
    LONGEST_EXPRESSION = 1 << 16
};

/* Functions that give the same bits in both languages, and so need no call into the engine. */
static const struct {
    const char *name, *c;
} exact[] = {{"abs", "fabs"}, {"ceil", "ceil"}, {"floor", "floor"}, {"sqrt", "sqrt"}};

bool vela_trigger_is_reserved(const char *name)
{
    static const char *const words[] = {"if",   "else", "while", "let",   "true",  "false",
                                        "self", "dt",   "time",  "frame", "start", "tick",
                                        "vec3", "abs",  "ceil",  "floor", "sqrt"};
    for (size_t i = 0; i < VELA_COUNT_OF(words); i++)
        if (!strcmp(words[i], name))
            return true;
    return false;
}

const vela_trigger_signature *vela_trigger_find_function(const vela_trigger_graph *graph,
                                                         const char *name)
{
    for (uint32_t i = 0; i < graph->functions.count; i++)
        if (!strcmp(graph->functions.items[i].name, name))
            return &graph->functions.items[i];
    return NULL;
}

vela_expression vela_code_fail(vela_code_parser *in, const char *format, ...)
{
    char cause[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    in->at += strspn(in->at, " \t\n");
    if (!in->failed)
        vela_error_set(in->error, VELA_ERROR_FORMAT,
                       *in->at ? "%s, before '%.*s'" : "%s, at the end", cause,
                       (int)strcspn(in->at, "\n"), in->at);
    in->failed = true;
    in->at = "";
    return (vela_expression){""};
}

bool vela_code_take(vela_code_parser *in, const char *mark)
{
    in->at += strspn(in->at, " \t\n");
    size_t length = strlen(mark);
    if (strncmp(in->at, mark, length) != 0 ||
        (strspn(mark, VELA_NAME_CHARACTERS) && strspn(in->at, VELA_NAME_CHARACTERS) != length))
        return false;
    in->at += length;
    return true;
}

void vela_code_expect(vela_code_parser *in, const char *mark)
{
    if (!vela_code_take(in, mark))
        vela_code_fail(in, "'%s' is missing", mark);
}

vela_code_name vela_code_take_name(vela_code_parser *in)
{
    vela_code_name name = {""};
    in->at += strspn(in->at, " \t\n");
    size_t length = strspn(in->at, VELA_NAME_CHARACTERS);
    if (length < sizeof name.text)
        memcpy(name.text, in->at, length);
    if (vela_trigger_check_name(name.text, NULL))
        in->at += length;
    else
        vela_code_fail(in, "a name or a value is missing");
    return name;
}

void vela_code_descend(vela_code_parser *in)
{
    if (++in->depth > VELA_CODE_MOST_DEPTH)
        vela_code_fail(in, "it nests more than %d deep", VELA_CODE_MOST_DEPTH);
}

static uint32_t find_slot(const vela_kind_entry *kind, const char *name)
{
    uint32_t slot = 0;
    while (slot < kind->slot_count && strcmp(kind->shown.pins[slot].name, name) != 0)
        slot++;
    return slot;
}

static uint32_t find_local(const vela_code_parser *in, const char *name)
{
    uint32_t local = 0;
    while (local < in->local_count && strcmp(in->locals[local].name.text, name) != 0)
        local++;
    return local;
}

bool vela_code_knows(const vela_code_parser *in, const char *name)
{
    return vela_trigger_is_reserved(name) || find_local(in, name) < in->local_count ||
           find_slot(in->piece->kind, name) < in->piece->kind->slot_count;
}

/* Its text, in brackets if it binds less tightly than `binding`. */
static const char *operand(vela_code_parser *in, vela_expression value, vela_trigger_type type,
                           int binding)
{
    if (value.is_action)
        vela_code_fail(in, "an action must stand alone, or be all that is assigned");
    else if (value.type != type || type == VELA_TRIGGER_FLOW)
        vela_code_fail(in, "this is of the type %s, and %s is needed",
                       vela_trigger_type_name(value.type),
                       type ? vela_trigger_type_name(type) : "a value");
    else if (strlen(value.text) > LONGEST_EXPRESSION)
        vela_code_fail(in, "the expression is too long");
    return value.binding < binding ? vela_spell(in->dialect, "(%s)", value.text) : value.text;
}

const char *vela_code_value(vela_code_parser *in, vela_trigger_type type)
{
    return operand(in, vela_code_expression(in), type, CHOICE);
}

static vela_expression literal(vela_code_parser *in, vela_trigger_type type,
                               vela_trigger_value value)
{
    return (vela_expression){vela_spell_value(in->dialect, type, value, NULL), type, PRIMARY};
}

static vela_expression parse_number(vela_code_parser *in)
{
    size_t length = strspn(in->at, "0123456789.");
    if (in->at[length] == 'e')
        length += 1 + (in->at[length + 1] == '-');
    length += strspn(in->at + length, VELA_NAME_CHARACTERS);
    vela_yaml text = {.key = "", .text = vela_spell(in->dialect, "%.*s", (int)length, in->at)};
    vela_trigger_value value = {0};
    if (!vela_yaml_number(&text, &value.number, NULL))
        return vela_code_fail(in, "the number is ill-formed");
    in->at += length;
    return literal(in, VELA_TRIGGER_NUMBER, value);
}

static vela_expression parse_text(vela_code_parser *in)
{
    vela_trigger_text text = {""};
    for (size_t length = 0; *in->at != '"'; in->at++) {
        bool is_escape = *in->at == '\\';
        in->at += is_escape;
        if (!*in->at || length == VELA_MAX_TRIGGER_TEXT || (is_escape && !strchr("n\"\\", *in->at)))
            return vela_code_fail(in,
                                  "text ends with a quote within %d bytes, and its escapes are "
                                  "\\n, \\\" and \\\\",
                                  VELA_MAX_TRIGGER_TEXT);
        text.bytes[length++] = is_escape && *in->at == 'n' ? '\n' : *in->at;
    }
    in->at++;
    return literal(in, VELA_TRIGGER_TEXT, (vela_trigger_value){.text = text.bytes});
}

/* Reads up to the closing bracket, and puts a comma before each argument. */
static const char *parse_arguments(vela_code_parser *in, const vela_trigger_type *types,
                                   uint32_t count)
{
    const char *text = "";
    for (uint32_t i = 0; i < count; i++) {
        if (i)
            vela_code_expect(in, ",");
        text = vela_spell(in->dialect, "%s, %s", text, vela_code_value(in, types[i]));
    }
    vela_code_expect(in, ")");
    return text;
}

static vela_expression parse_call(vela_code_parser *in, const char *name)
{
    static const vela_trigger_type numbers[] = {VELA_TRIGGER_NUMBER, VELA_TRIGGER_NUMBER,
                                                VELA_TRIGGER_NUMBER};
    vela_dialect *dialect = in->dialect;
    if (!strcmp(name, "vec3")) {
        const char *items = parse_arguments(in, numbers, 3);
        return (vela_expression){vela_spell(dialect, dialect->is_c ? "(vela_vec3){%s}" : "vec3(%s)",
                                            items + strspn(items, ", ")),
                                 VELA_TRIGGER_VEC3, PRIMARY};
    }
    for (size_t i = 0; i < VELA_COUNT_OF(exact); i++) {
        if (!strcmp(name, exact[i].name)) {
            const char *item = parse_arguments(in, numbers, 1);
            return (vela_expression){vela_spell(dialect, dialect->is_c ? "%s(%s)" : "Math.%s(%s)",
                                                dialect->is_c ? exact[i].c : name,
                                                item + strspn(item, ", ")),
                                     VELA_TRIGGER_NUMBER, PRIMARY};
        }
    }
    const vela_trigger_signature *function = vela_trigger_find_function(dialect->graph, name);
    if (!function)
        return vela_code_fail(in, "there is no function or flow output '%s'", name);
    const char *arguments = parse_arguments(in, function->arguments, function->argument_count);
    return (vela_expression){vela_spell_call(dialect, function, in->piece->node, arguments),
                             function->result, PRIMARY, function->is_action};
}

static vela_expression parse_slot(vela_code_parser *in, uint32_t slot)
{
    vela_translation *piece = in->piece;
    const vela_trigger_pin *pin = &piece->kind->shown.pins[slot];
    bool is_pin = slot < piece->kind->shown.pin_count;
    if (pin->type == VELA_TRIGGER_FLOW || (piece->kind->is_pure && is_pin && pin->is_output))
        return vela_code_fail(in, "'%s' has no value here", pin->name);
    if (!pin->is_output) {
        piece->uses |= 1u << slot;
        in->inputs_read++;
    }
    return (vela_expression){piece->spellings[slot] ? piece->spellings[slot] : pin->name, pin->type,
                             PRIMARY, .is_storage = pin->is_output};
}

static vela_expression parse_name(vela_code_parser *in)
{
    vela_dialect *dialect = in->dialect;
    vela_code_name word = vela_code_take_name(in);
    const char *name = word.text;
    if (vela_code_take(in, "("))
        return parse_call(in, name);
    if (!strcmp(name, "true") || !strcmp(name, "false"))
        return literal(in, VELA_TRIGGER_BOOLEAN, (vela_trigger_value){.boolean = name[0] == 't'});
    if (!strcmp(name, "self"))
        return literal(in, VELA_TRIGGER_NODE, vela_trigger_default(VELA_TRIGGER_NODE));
    if (!strcmp(name, "dt") || !strcmp(name, "time") || !strcmp(name, "frame"))
        return (vela_expression){
            vela_spell(dialect, "%s%s%s", name[0] == 'd' ? "run" : "state", dialect->dot, name),
            VELA_TRIGGER_NUMBER, PRIMARY};
    uint32_t local = find_local(in, name), slot = find_slot(in->piece->kind, name);
    if (local < in->local_count)
        return (vela_expression){vela_spell(dialect, "my_%s", name), in->locals[local].type,
                                 PRIMARY, .is_storage = true};
    return slot < in->piece->kind->slot_count ? parse_slot(in, slot)
                                              : vela_code_fail(in, "'%s' is not known", name);
}

static vela_expression parse_primary(vela_code_parser *in)
{
    vela_expression value;
    if (vela_code_take(in, "(")) {
        value = vela_code_expression(in);
        vela_code_expect(in, ")");
    } else if (vela_code_take(in, "\"")) {
        value = parse_text(in);
    } else {
        value = *in->at >= '0' && *in->at <= '9' ? parse_number(in) : parse_name(in);
    }
    if (!vela_code_take(in, "."))
        return value;
    const char *vector = operand(in, value, VELA_TRIGGER_VEC3, PRIMARY);
    for (const char *axis = "x\0y\0z\0"; *axis; axis += 2)
        if (vela_code_take(in, axis))
            return (vela_expression){vela_spell(in->dialect,
                                                in->dialect->is_c ? "(double)%s.%s" : "%s.%s",
                                                vector, axis),
                                     VELA_TRIGGER_NUMBER, UNARY};
    return vela_code_fail(in, "a vec3 has x, y and z");
}

static vela_expression parse_unary(vela_code_parser *in)
{
    bool is_not = vela_code_take(in, "!");
    if (!is_not && !vela_code_take(in, "-"))
        return parse_primary(in);
    vela_trigger_type type = is_not ? VELA_TRIGGER_BOOLEAN : VELA_TRIGGER_NUMBER;
    const char *text = operand(in, parse_primary(in), type, PRIMARY);
    return (vela_expression){vela_spell(in->dialect, is_not ? "!%s" : "-%s", text), type, UNARY};
}

static vela_expression equality(vela_code_parser *in, vela_expression left, const char *mark,
                                vela_expression right)
{
    if (left.type == VELA_TRIGGER_VEC3)
        return vela_code_fail(in, "compare vectors by x, y and z");
    int binding = left.type == VELA_TRIGGER_NUMBER ? SUM : PRIMARY;
    const char *a = operand(in, left, left.type, binding),
               *b = operand(in, right, left.type, binding);
    vela_dialect *dialect = in->dialect;
    const char *text;
    if (!dialect->is_c)
        text = vela_spell(dialect, "%s %s= %s", a, mark, b);
    else if (left.type == VELA_TRIGGER_TEXT)
        text = vela_spell(dialect, "strcmp(%s.bytes, %s.bytes) %s 0", a, b, mark);
    else if (left.type == VELA_TRIGGER_NODE) /* Compilers warn if `a` and `b` are the same. */
        text = vela_spell(dialect, "(%s.id ^ %s.id) %s 0", a, b, mark);
    else
        text = vela_spell(dialect, "%s %s %s", a, mark, b);
    return (vela_expression){text, VELA_TRIGGER_BOOLEAN, COMPARISON};
}

static vela_expression combine(vela_code_parser *in, vela_expression left, const char *mark,
                               vela_expression right, int binding)
{
    if (mark[0] == '=' || mark[0] == '!')
        return equality(in, left, mark, right);
    vela_trigger_type type = binding < COMPARISON ? VELA_TRIGGER_BOOLEAN : VELA_TRIGGER_NUMBER;
    /* Compilers ask for brackets round && within ||. */
    int tighter = VELA_MAX(binding + 1, COMPARISON);
    const char *a = operand(in, left, type, left.binding == binding ? binding : tighter);
    const char *b = operand(in, right, type, tighter);
    return (vela_expression){mark[0] == '%' && in->dialect->is_c
                                 ? vela_spell(in->dialect, "fmod(%s, %s)", a, b)
                                 : vela_spell(in->dialect, "%s %s %s", a, mark, b),
                             binding == COMPARISON ? VELA_TRIGGER_BOOLEAN : type, binding};
}

static vela_expression parse_binary(vela_code_parser *in, int binding)
{
    static const char *const marks[UNARY][7] = {[EITHER] = {"||"},
                                                [BOTH] = {"&&"},
                                                [COMPARISON] = {"==", "!=", "<=", ">=", "<", ">"},
                                                [SUM] = {"+", "-"},
                                                [PRODUCT] = {"*", "/", "%"}};
    if (binding == UNARY)
        return parse_unary(in);
    vela_expression left = parse_binary(in, binding + 1);
    for (const char *const *mark = marks[binding]; *mark;) {
        if (!vela_code_take(in, *mark)) {
            mark++;
            continue;
        }
        left = combine(in, left, *mark, parse_binary(in, binding + 1), binding);
        mark = marks[binding];
    }
    return left;
}

vela_expression vela_code_expression(vela_code_parser *in)
{
    vela_code_descend(in);
    vela_expression value = parse_binary(in, EITHER);
    if (vela_code_take(in, "?")) {
        const char *condition = operand(in, value, VELA_TRIGGER_BOOLEAN, EITHER);
        vela_expression chosen = vela_code_expression(in);
        const char *yes = operand(in, chosen, chosen.type, EITHER);
        vela_code_expect(in, ":");
        const char *no = vela_code_value(in, chosen.type);
        value = (vela_expression){vela_spell(in->dialect, "%s ? %s : %s", condition, yes, no),
                                  chosen.type, CHOICE};
    }
    in->depth--;
    return value;
}
