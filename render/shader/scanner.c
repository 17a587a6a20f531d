#include "render/shader/scanner.h"

bool vela_is_word(const char *text, size_t length)
{
    for (size_t i = 0; i < length; i++)
        if (!vela_is_word_letter(text[i]))
            return false;
    return length && length < sizeof(vela_word) && text[0] > '9';
}

void vela_blank(char *start, const char *end)
{
    for (; start < end; start++)
        if (*start != '\n')
            *start = ' ';
}

void vela_skip_space(vela_scanner *in)
{
    for (; *in->at && strchr(" \t\n\v\f", *in->at); in->at++)
        in->line += *in->at == '\n';
}

bool vela_take_sign(vela_scanner *in, char sign)
{
    vela_skip_space(in);
    bool found = *in->at == sign;
    in->at += found;
    return found;
}

static size_t next_word_length(vela_scanner *in)
{
    size_t length = 0;
    for (vela_skip_space(in); vela_is_word_letter(in->at[length]);)
        length++;
    return length;
}

bool vela_take_keyword(vela_scanner *in, const char *keyword)
{
    size_t length = next_word_length(in);
    bool found = length == strlen(keyword) && !memcmp(in->at, keyword, length);
    in->at += found ? length : 0;
    return found;
}

bool vela_take_word(vela_scanner *in, vela_word word)
{
    size_t length = next_word_length(in);
    if (!vela_is_word(in->at, length))
        return false;
    memset(word, 0, sizeof(vela_word));
    memcpy(word, in->at, length);
    in->at += length;
    return true;
}

bool vela_skip_past(vela_scanner *in, char sign)
{
    for (int depth = 0; *in->at; in->at++) {
        if (*in->at == sign && depth <= 0) {
            in->at++;
            return true;
        }
        depth += (*in->at == '(' || *in->at == '{') - (*in->at == ')' || *in->at == '}');
        in->line += *in->at == '\n';
    }
    return false;
}

bool vela_expected(const vela_scanner *in, const char *what)
{
    return vela_fail_at(vela_scanner_location(in), in->error, "expected %s", what);
}

static bool scan_include(vela_scanner *in, vela_passage directive)
{
    char closing = vela_take_sign(in, '"') ? '"' : vela_take_sign(in, '<') ? '>' : 0;
    const char *end = closing ? strchr(in->at, closing) : NULL;
    if (!end || end >= directive.end)
        return vela_fail_at(directive.from, in->error, "expected a file's name in quotes");
    vela_program *program = in->program;
    const char *path = vela_arena_copy_text(&program->arena, in->at, (size_t)(end - in->at));
    const char *name = path ? vela_program_resolve(program, in->file->name, path, NULL) : NULL;
    if (!name)
        return vela_fail_memory(in->error);
    vela_mark mark = {directive, vela_program_add_glsl(program, name, in->error),
                      in->open_conditions > 0};
    if (!mark.included)
        return vela_error_prefix(in->error, "%s:%u", in->file->shown, directive.from.line);
    return vela_array_push(&program->arena.allocator, &in->file->marks, mark) ||
           vela_fail_memory(in->error);
}

/* It moves to the top, as it must come before all that is generated. */
static bool hoist_extension(vela_scanner *in, vela_passage directive)
{
    size_t length = (size_t)(directive.end - directive.start);
    char *copy = vela_arena_copy_text(&in->program->arena, directive.start, length);
    vela_blank((char *)directive.start, directive.end);
    return (copy && vela_array_push(&in->program->arena.allocator, &in->program->extensions,
                                    ((vela_passage){directive.from, copy, copy + length}))) ||
           vela_fail_memory(in->error);
}

static vela_passage *last_passage(vela_glsl *file)
{
    return file->modules.count ? &file->modules.items[file->modules.count - 1].passage
                               : &file->shared;
}

static bool act_on_directive(vela_scanner *in, vela_passage directive)
{
    if (vela_take_keyword(in, "include"))
        return scan_include(in, directive);
    if (vela_take_keyword(in, "extension"))
        return hoist_extension(in, directive);
    if (vela_take_keyword(in, "pragma") && vela_take_keyword(in, "module")) {
        last_passage(in->file)->end = directive.start;
        return vela_scan_module(in, directive.end);
    }
    if (vela_take_keyword(in, "version") || vela_take_keyword(in, "line"))
        vela_blank((char *)directive.start, directive.end);
    else if (vela_take_keyword(in, "endif"))
        in->open_conditions -= in->open_conditions > 0;
    else
        in->open_conditions += !strncmp(in->at, "if", 2);
    return true;
}

static bool scan_directive(vela_scanner *in)
{
    vela_passage directive = {vela_scanner_location(in), in->at++};
    char *end = strchr(in->at, '\n');
    uint32_t last_line = in->line;
    for (; end[-1] == '\\' && end[1]; last_line++)
        end = strchr(end + 1, '\n');
    directive.end = end;
    bool ok = act_on_directive(in, directive);
    in->at = end;
    in->line = last_line;
    return ok;
}

static bool scan_statement(vela_scanner *in)
{
    vela_glsl *file = in->file;
    if (file->modules.count && vela_take_keyword(in, "void"))
        return vela_scan_function(in, &file->modules.items[file->modules.count - 1]);
    return vela_scan_declaration(in);
}

bool vela_scan(vela_program *program, vela_glsl *file, vela_error *error)
{
    vela_scanner in = {program, file, file->text, 1, .error = error};
    file->shared = (vela_passage){{file, 1}, file->text};
    int depth = 0;
    for (bool starts_statement = true; vela_skip_space(&in), *in.at;) {
        const char *before = in.at;
        if (!(*in.at == '#' ? scan_directive(&in) : !starts_statement || scan_statement(&in)))
            return false;
        if (in.at != before)
            continue;
        char letter = *in.at++;
        depth = VELA_MAX(depth + (letter == '{') - (letter == '}'), 0);
        starts_statement = !depth && (letter == ';' || letter == '}');
    }
    last_passage(file)->end = in.at;
    return true;
}
