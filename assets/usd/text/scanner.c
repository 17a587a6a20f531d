#include "assets/usd/text/scanner.h"

#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

bool vela_usd_scan_blame(vela_usd_scanner *self, const char *at)
{
    if (!self->error || self->error->code == VELA_ERROR_MEMORY)
        return false;
    size_t line = 1, column = 1;
    for (const char *next = self->layer->source; next < at; next++) {
        bool ends_line = *next == '\n' || (*next == '\r' && next[1] != '\n');
        line += ends_line;
        column = ends_line ? 1 : column + ((*next & 0xc0) != 0x80);
    }
    if (self->error->code == VELA_ERROR_ARGUMENT)
        self->error->code = VELA_ERROR_FORMAT;
    return vela_error_prefix(self->error, "%s:%zu:%zu", vela_usd_layer_name(self->layer), line,
                             column);
}

bool vela_usd_scan_fail(vela_usd_scanner *self, const char *at, const char *format, ...)
{
    char cause[400];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    vela_error_set(self->error, VELA_ERROR_FORMAT, "%s", cause);
    return vela_usd_scan_blame(self, at);
}

bool vela_usd_scan_expected(vela_usd_scanner *self, const char *what)
{
    static const struct {
        const char *start, *found;
    } usual[] = {
        {"\n", "the end of the line"},       {"\r", "the end of the line"},
        {"/*", "a comment that never ends"}, {"<<<<<<<", "the marker of a merge conflict"},
        {"\xc2\xa0", "a no-break space"},    {"\xe2\x80\x9c", "a curly quote"},
    };
    const char *at = vela_usd_skip(self->at, false), *found = *at ? NULL : "the end of the file";
    for (size_t i = 0; i < VELA_COUNT_OF(usual); i++)
        if (strncmp(at, usual[i].start, strlen(usual[i].start)) == 0)
            found = usual[i].found;
    if (found)
        return vela_usd_scan_fail(self, at, "expected %s, but found %s", what, found);
    if ((unsigned char)*at < ' ')
        return vela_usd_scan_fail(self, at, "expected %s, but found the control character 0x%02x",
                                  what, *at);
    int length = 0;
    do
        length += vela_character_length(at + length);
    while (length < 24 && (unsigned char)at[length] > ' ');
    return vela_usd_scan_fail(self, at, "expected %s, but found '%.*s'", what, length, at);
}

const char *vela_usd_skip_comment(const char *at)
{
    if (*at == '#' || (*at == '/' && at[1] == '/'))
        return at + strcspn(at, "\r\n");
    const char *end = *at == '/' && at[1] == '*' ? strstr(at + 2, "*/") : NULL;
    return end ? end + 2 : at;
}

/* What lies between the marks of a string or an asset path. */
typedef struct quoted {
    vela_usd_word inside;
    const char *end; /* NULL if it is not closed. */
    bool is_plain;   /* It stands for itself. */
} quoted;

static quoted find_quoted(const char *at)
{
    char mark = *at;
    size_t marks = at[1] == mark && at[2] == mark ? 3 : 1;
    bool spans_lines = marks == 3 && mark != '@', is_plain = true;
    const char *start = at + marks;
    for (at = start; *at != mark || (marks == 3 && (at[1] != mark || at[2] != mark)); at++) {
        if (VELA_LIKELY(*at > '\r' && *at != '\\'))
            continue;
        if (!*at || (!spans_lines && vela_usd_is_line_end(*at)))
            return (quoted){0};
        if (mark != '@') {
            is_plain &= *at != '\\' && *at != '\r';
            at += *at == '\\' && (at[1] == mark || at[1] == '\\');
        } else if (marks == 3 && strncmp(at, "\\@@@", 4) == 0) {
            is_plain = false;
            at += 3;
        }
    }
    /* The last three of up to five signs close an asset path. */
    for (int more = 0; mark == '@' && marks == 3 && more < 2 && at[3] == '@'; more++)
        at++;
    return (quoted){{start, (size_t)(at - start)}, at + marks, is_plain};
}

/* `*at` follows a backslash. */
static char unescape(const char **at, const char *end)
{
    static const char letters[] = "abfnrtv", meanings[] = "\a\b\f\n\r\t\v";
    bool is_hex = **at == 'x';
    if (!is_hex && (**at < '0' || **at > '7')) {
        char plain = *(*at)++;
        const char *letter = strchr(letters, plain);
        return (char)(letter ? meanings[letter - letters] : plain);
    }
    unsigned code = 0, base = is_hex ? 16 : 8;
    const char *last = VELA_MIN(*at + 3, end);
    for (*at += is_hex; *at < last && isxdigit((unsigned char)**at); ++*at) {
        unsigned digit = (unsigned)(**at <= '9' ? **at - '0' : (**at | 32) - 'a' + 10);
        if (digit >= base)
            break;
        code = code * base + digit;
    }
    return (char)code;
}

static char *decode(vela_arena *arena, quoted from, bool is_asset)
{
    char *text = vela_arena_copy_text(arena, from.inside.text, from.inside.length);
    if (!text || from.is_plain)
        return text;
    char *to = text;
    for (const char *at = from.inside.text, *end = at + from.inside.length; at < end;) {
        char next = *at++;
        if (is_asset ? next == '\\' && strncmp(at, "@@@", 3) == 0 : next == '\r' && *at == '\n')
            continue;
        if (next == '\\' && !is_asset && at < end)
            *to++ = unescape(&at, end);
        else
            *to++ = (char)(next == '\r' ? '\n' : next);
    }
    *to = 0;
    return text;
}

char *vela_usd_unquote(vela_arena *arena, const char *at)
{
    return decode(arena, find_quoted(at), *at == '@');
}

bool vela_usd_scan_string(vela_usd_scanner *self, vela_usd_type type, const char **text)
{
    if (*self->at != '"' && *self->at != '\'')
        return vela_usd_scan_expected(self, "a string in quotes");
    quoted found = find_quoted(self->at);
    if (!found.end)
        return vela_usd_scan_fail(self, self->at, "this string is not closed");
    self->at = found.end;
    if (type != VELA_USD_TOKEN || !found.is_plain) {
        if (!(*text = decode(&self->layer->arena, found, false)))
            return vela_fail_memory(self->error);
        if (type != VELA_USD_TOKEN)
            return true;
        found.inside = (vela_usd_word){*text, strlen(*text)};
    }
    vela_usd_token token;
    if (!vela_usd_scan_intern(self, found.inside, &token))
        return false;
    *text = vela_usd_token_text(self->layer->names, token);
    return true;
}

bool vela_usd_scan_asset(vela_usd_scanner *self, const char **text)
{
    if (*self->at != '@')
        return vela_usd_scan_expected(self, "an asset path between @ signs");
    quoted found = find_quoted(self->at);
    if (!found.end)
        return vela_usd_scan_fail(self, self->at, "this asset path is not closed");
    self->at = found.end;
    return (*text = decode(&self->layer->arena, found, true)) || vela_fail_memory(self->error);
}

bool vela_usd_scan_path(vela_usd_scanner *self, bool is_arc, bool only_prims, const char **text)
{
    vela_usd_names *names = self->layer->names;
    const char *start = self->at + 1;
    if (*self->at != '<')
        return vela_usd_scan_expected(self, "a path between < and >");
    size_t length = strcspn(start, ">\r\n");
    if (start[length] != '>')
        return vela_usd_scan_fail(self, self->at, "this path is not closed");
    self->at = start + length + 1;
    vela_usd_path anchor = 0;
    if (*start != '/' && !is_arc &&
        !(anchor =
              vela_usd_path_strip_variants(names, vela_usd_path_of_spec(self->layer, self->prim))))
        return vela_fail_memory(self->error);
    *text = is_arc && !length
                ? vela_usd_token_text(names, 0)
                : vela_usd_path_store(names, start, length, anchor, only_prims, self->error);
    return *text || vela_usd_scan_blame(self, start - 1);
}

const char *vela_usd_pass_piece(const char *at)
{
    if (*at == '"' || *at == '\'' || *at == '@')
        return find_quoted(at).end;
    if (*at == '<') {
        at += strcspn(at, ">\r\n");
        return *at == '>' ? at + 1 : NULL;
    }
    const char *end = vela_usd_skip_comment(at);
    return end > at ? end : *at == '/' && at[1] == '*' ? NULL : at + 1;
}

/* NULL if a bracket or a quote is not closed. */
static const char *find_unknown_end(const char *start)
{
    char closers[VELA_USD_MOST_DEPTH];
    size_t depth = 0;
    const char *end = start;
    while (end) {
        const char *at = vela_usd_skip(end, depth);
        if (!depth && (strchr("\r\n;,)]}", *at) || (*at == '(' && at > start)))
            return end;
        if (*at == '(' || *at == '[' || *at == '{') {
            if (depth == sizeof closers)
                return NULL;
            closers[depth++] = (char)(*at == '(' ? ')' : *at + 2);
        } else if (depth && strchr(")]}", *at) && *at != closers[--depth]) {
            return NULL;
        }
        end = vela_usd_pass_piece(at);
    }
    return NULL;
}

bool vela_usd_is_one_value(const char *text)
{
    for (const char *at = text; *at; at += vela_character_length(at))
        if (!vela_character_length(at))
            return false;
    const char *end = find_unknown_end(text);
    return end && end > text && !*end && vela_usd_skip(text, false) == text;
}

bool vela_usd_scan_unknown(vela_usd_scanner *self, vela_usd_value *value)
{
    const char *start = vela_usd_skip(self->at, false), *end = find_unknown_end(start);
    if (!end)
        return vela_usd_scan_fail(self, start, "a bracket or a quote in this value is not closed");
    self->at = end;
    const char **text = vela_arena_allocate(&self->layer->arena, 1, sizeof *text);
    if (!text || !(*text = vela_arena_copy_text(&self->layer->arena, start, (size_t)(end - start))))
        return vela_fail_memory(self->error);
    *value = vela_usd_single(VELA_USD_UNKNOWN, text);
    return true;
}
