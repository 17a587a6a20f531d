/* Reads declarations of uniforms and buffers, each of which may start with its rate. */
#include "render/shader/scanner.h"

#include "assets/yaml/yaml.h"

enum {
    MOST_ITEMS = 1024
};

typedef struct qualifiers {
    vela_rate rate;
    char *rate_start, *rate_end;
    bool buffer, has_binding, has_location;
} qualifiers;

static bool take_layout(vela_scanner *in, qualifiers *found)
{
    if (!vela_take_keyword(in, "layout") || !vela_take_sign(in, '('))
        return false;
    const char *start = in->at;
    vela_skip_past(in, ')');
    size_t length = (size_t)(in->at - start);
    found->has_binding |= memmem(start, length, "binding", strlen("binding")) != NULL;
    found->has_location |= memmem(start, length, "location", strlen("location")) != NULL;
    return true;
}

static bool take_qualifier(vela_scanner *in, qualifiers *found)
{
    static const char *const others[] = {"readonly", "writeonly", "restrict", "coherent",
                                         "volatile", "highp",     "mediump",  "lowp"};
    for (vela_rate rate = 0; rate < VELA_RATE_COUNT && !found->rate_start; rate++) {
        if (vela_take_keyword(in, vela_rate_name(rate))) {
            found->rate = rate;
            found->rate_end = in->at;
            found->rate_start = in->at - strlen(vela_rate_name(rate));
            return true;
        }
    }
    for (size_t i = 0; i < VELA_COUNT_OF(others); i++)
        if (vela_take_keyword(in, others[i]))
            return true;
    return take_layout(in, found);
}

/* False if the statement is of another sort. */
static bool take_qualifiers(vela_scanner *in, qualifiers *found)
{
    for (bool declares = false;;) {
        if (!declares) {
            found->buffer = vela_take_keyword(in, "buffer");
            declares = found->buffer || vela_take_keyword(in, "uniform");
        }
        if (!take_qualifier(in, found))
            return declares;
    }
}

static bool take_number(vela_scanner *in, float *number)
{
    bool truth = vela_take_keyword(in, "true");
    if (truth || vela_take_keyword(in, "false")) {
        *number = truth;
        return true;
    }
    char digits[64] = "";
    size_t length = strspn(in->at, "+-.0123456789eE");
    memcpy(digits, in->at, VELA_MIN(length, sizeof digits - 1));
    in->at += length + strspn(in->at + length, "fFuU");
    return vela_yaml_float(&(vela_yaml){.key = "", .text = digits}, number, NULL);
}

/* One number fills a vector, or the diagonal of a matrix. */
static bool take_initial(vela_scanner *in, const vela_uniform *value, float *numbers)
{
    uint32_t count = 0, all = value->rows * value->columns;
    if (!vela_take_keyword(in, value->type))
        return all == 1 && take_number(in, numbers);
    if (!vela_take_sign(in, '('))
        return false;
    do {
        if (count == all || !take_number(in, &numbers[count++]))
            return false;
    } while (vela_take_sign(in, ','));
    for (uint32_t i = 1; count == 1 && i < all; i++)
        if (value->columns == 1 || i / value->rows == i % value->rows)
            numbers[i] = numbers[0];
    return (count == 1 || count == all) && vela_take_sign(in, ')');
}

/* Either `float[](1.0, 2.0)`, with or without the length, or `{1.0, 2.0}`. */
static bool take_initial_items(vela_scanner *in, vela_uniform *value)
{
    bool braces = vela_take_sign(in, '{');
    if (!braces && !(vela_take_keyword(in, value->type) && vela_take_sign(in, '[')))
        return false;
    float length = 0;
    if (!braces && !vela_take_sign(in, ']') &&
        !(take_number(in, &length) && length == (float)value->items && vela_take_sign(in, ']')))
        return false;
    if (!braces && !vela_take_sign(in, '('))
        return false;
    for (size_t i = 0; i < value->items; i++)
        if ((i && !vela_take_sign(in, ',')) ||
            !take_initial(in, value, &value->initial[i * value->rows * value->columns]))
            return false;
    return vela_take_sign(in, braces ? '}' : ')');
}

static bool scan_default(vela_scanner *in, vela_uniform *value)
{
    if (!value->items)
        return take_initial(in, value, value->initial) ||
               vela_expected(in, "a default of plain numbers, such as 0.5 or vec3(1.0, 0.5, 0.0)");
    if (value->items * value->rows * value->columns > VELA_COUNT_OF(value->initial))
        return vela_fail_at(vela_scanner_location(in), in->error,
                            "a default may have %zu numbers: make '%s' const, or set it as a value",
                            VELA_COUNT_OF(value->initial), value->name);
    return take_initial_items(in, value) ||
           vela_expected(in, "a default of plain numbers for each item, such as float[](0.5, 1.0)");
}

static bool is_zero(const float *numbers, size_t count)
{
    while (count && numbers[count - 1] == 0)
        count--;
    return !count;
}

/* Many files may declare a name, as long as they agree. Gives its position. */
static bool declare(vela_scanner *in, const vela_uniform *uniform, uint32_t *position)
{
    vela_program *program = in->program;
    vela_declaration *known = vela_program_declaration(program, uniform->name);
    vela_declaration fresh = {*uniform, vela_scanner_location(in)};
    *position =
        known ? (uint32_t)(known - program->declarations.items) : program->declarations.count;
    if (!known && *position == VELA_MOST_UNIFORMS)
        return vela_fail_at(fresh.at, in->error, "a program may have %u uniforms", *position);
    if (!known)
        return vela_array_push(&program->arena.allocator, &program->declarations, fresh) ||
               vela_fail_memory(in->error);

    vela_uniform *first = &known->uniform;
    if (first->kind != uniform->kind || first->rate != uniform->rate ||
        first->items != uniform->items ||
        (first->kind == VELA_UNIFORM_VALUE && strcmp(first->type, uniform->type) != 0))
        return vela_fail_at(fresh.at, in->error, "'%s' is a %s %s here, but a %s %s at %s:%u",
                            first->name, vela_rate_name(uniform->rate), uniform->type,
                            vela_rate_name(first->rate), first->type, known->at.file->shown,
                            known->at.line);
    if (is_zero(first->initial, VELA_COUNT_OF(first->initial)))
        memcpy(first->initial, uniform->initial, sizeof first->initial);
    return true;
}

static bool scan_value(vela_scanner *in, vela_uniform value)
{
    float items;
    if (!vela_take_word(in, value.name))
        return vela_expected(in, "a name of up to 47 letters, digits and '_'");
    if (vela_take_sign(in, '[')) {
        if (!take_number(in, &items) || items < 1 || items > MOST_ITEMS || !vela_take_sign(in, ']'))
            return vela_expected(in, "an array's length as a number from 1 to 1024");
        value.items = (uint32_t)items;
    }
    if (vela_take_sign(in, '=') && !scan_default(in, &value))
        return false;
    return declare(in, &value, &(uint32_t){0});
}

static bool scan_values(vela_scanner *in, vela_uniform value, char *start)
{
    if (!vela_uniform_read_type(&value))
        return vela_fail_at(vela_scanner_location(in), in->error,
                            "a uniform is a number, vector, matrix, sampler or image, not '%s'",
                            value.type);
    uint32_t line;
    do {
        line = in->line;
        if (!scan_value(in, value))
            return false;
    } while (vela_take_sign(in, ','));
    if (!vela_take_sign(in, ';'))
        return vela_fail_at((vela_source_line){in->file, line}, in->error, "expected ';'");
    vela_blank(start, in->at);
    return true;
}

static bool scan_bound(vela_scanner *in, vela_uniform *uniform, vela_passage statement)
{
    vela_mark mark = {statement};
    bool block = uniform->kind >= VELA_UNIFORM_BLOCK;
    if (block)
        memcpy(uniform->name, uniform->type, sizeof uniform->name);
    else if (!vela_take_word(in, uniform->name) || (vela_skip_space(in), *in->at != ';'))
        return vela_fail_at(statement.from, in->error,
                            "expected one name and ';', as each sampler or image is bound by name");
    if (!declare(in, uniform, &mark.uniform))
        return false;
    if (!vela_skip_past(in, ';'))
        return vela_fail_at(statement.from, in->error, "this block never ends with '};'");
    mark.passage.end = in->at;
    return vela_array_push(&in->program->arena.allocator, &in->file->marks, mark) ||
           vela_fail_memory(in->error);
}

static vela_uniform_kind kind_of(vela_scanner *in, const qualifiers *found, const char *type)
{
    vela_skip_space(in);
    if (*in->at == '{')
        return found->buffer ? VELA_UNIFORM_STORAGE : VELA_UNIFORM_BLOCK;
    return strstr(type, "sampler") ? VELA_UNIFORM_TEXTURE
           : strstr(type, "image") ? VELA_UNIFORM_IMAGE
                                   : VELA_UNIFORM_VALUE;
}

/* Only a surface has a material, which holds values and textures. */
static vela_rate default_rate(const vela_program *program, const vela_uniform *uniform)
{
    bool held = uniform->kind == VELA_UNIFORM_VALUE || !strcmp(uniform->type, "sampler2D");
    return held && program->kind == VELA_PROGRAM_SURFACE ? VELA_RATE_MATERIAL : VELA_RATE_PASS;
}

bool vela_scan_declaration(vela_scanner *in)
{
    vela_scanner start = *in;
    qualifiers found = {0};
    vela_uniform uniform = {0};
    if (!take_qualifiers(in, &found) || *in->at == ';') {
        *in = start;
        return true;
    }
    if (!vela_take_word(in, uniform.type))
        return vela_expected(in, "a type, or the name of a block");
    vela_source_line at = vela_scanner_location(&start);
    uniform.kind = kind_of(in, &found, uniform.type);
    uniform.rate = found.rate_start ? found.rate : default_rate(in->program, &uniform);
    if (found.has_binding)
        return vela_fail_at(at, in->error, "take 'binding' away: bindings are given out by name");
    if (uniform.rate >= VELA_RATE_MATERIAL && in->program->kind != VELA_PROGRAM_SURFACE)
        return vela_fail_at(at, in->error, "only a program for surfaces has %s uniforms",
                            vela_rate_name(uniform.rate));
    if (uniform.rate == VELA_RATE_MATERIAL && default_rate(in->program, &uniform) != uniform.rate)
        return vela_fail_at(at, in->error, "a material holds only values and sampler2D textures");
    vela_blank(found.rate_start, found.rate_end);
    if (uniform.kind != VELA_UNIFORM_VALUE)
        return scan_bound(in, &uniform, (vela_passage){at, start.at});
    /* One with a location is left as it is, for code that calls glUniform. */
    if (found.has_location)
        return vela_skip_past(in, ';') || vela_fail_at(at, in->error, "expected ';'");
    return scan_values(in, uniform, start.at);
}
