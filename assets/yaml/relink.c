/* Replaces the paths among a YAML file's values, and no other byte. */
#include "assets/yaml/yaml.h"
#include "base/containers/text.h"

#include <ctype.h>

typedef struct editor {
    vela_relink *relink;
    const char *copied, *at, *end;
    uint32_t line, column; /* Of `at`. */
    vela_text output;
} editor;

static size_t length_of_line_break(const char *at, const char *end)
{
    static const char *const breaks[] = {"\r\n",     "\n",           "\r",
                                         "\xc2\x85", "\xe2\x80\xa8", "\xe2\x80\xa9"};
    for (size_t i = 0; i < VELA_COUNT_OF(breaks); i++)
        if ((size_t)(end - at) >= strlen(breaks[i]) && !memcmp(at, breaks[i], strlen(breaks[i])))
            return strlen(breaks[i]);
    return 0;
}

/* libyaml counts characters, not bytes. */
static const char *seek(editor *self, uint32_t line, uint32_t column)
{
    while (self->at < self->end && (self->line < line || self->column < column)) {
        size_t length = length_of_line_break(self->at, self->end);
        self->line += length != 0;
        self->column = length ? 0 : self->column + 1;
        self->at += length ? length : 1;
        while (self->at < self->end && (*self->at & 0xc0) == 0x80)
            self->at++;
    }
    return self->at;
}

static bool needs_quotes(const char *path)
{
    for (const char *at = path; *at; at++)
        if (!isalnum((unsigned char)*at) && !(*at & 0x80) && !strchr("._/ +-", *at))
            return true;
    return *path == ' ' || *path == '-' || path[strlen(path) - 1] == ' ';
}

void vela_yaml_write_path(vela_text *output, const char *path, bool quoted)
{
    quoted = quoted || needs_quotes(path);
    vela_text_append(output, quoted ? "\"" : "");
    for (; *path; path++)
        if ((unsigned char)*path < ' ')
            vela_text_printf(output, "\\x%02x", (unsigned)*path);
        else
            vela_text_printf(output, "%s%c", *path == '"' ? "\\" : "", *path);
    vela_text_append(output, quoted ? "\"" : "");
}

static void visit(editor *self, const vela_yaml *node)
{
    for (const vela_yaml *child = node->first; child; child = child->next)
        visit(self, child);
    const char *path =
        *node->text && node->end_column ? vela_relink_path(self->relink, node->text) : NULL;
    if (!path)
        return;
    const char *start = seek(self, node->line, node->column);
    vela_text_append_bytes(&self->output, self->copied, (size_t)(start - self->copied));
    vela_yaml_write_path(&self->output, path, *start == '"' || *start == '\'');
    self->copied = seek(self, node->line, node->end_column);
}

bool vela_yaml_relink(void *user, vela_relink *relink, const vela_source *file, vela_error *error)
{
    (void)user;
    const char *bytes = (const char *)file->bytes;
    vela_arena arena = {.allocator = *vela_relink_allocator(relink)};
    editor self = {relink, bytes, bytes, bytes + file->size, 1, .output = {arena.allocator}};
    vela_error cause;
    const vela_yaml *top = vela_yaml_parse(&arena, bytes, file->size, UINT32_MAX, &cause);
    /* One importer may read other files too, as that of effects reads shaders. */
    bool ok = top || cause.code != VELA_ERROR_MEMORY || vela_fail_memory(error);
    if (top && memchr(bytes, 0, file->size)) {
        ok = vela_fail(error, VELA_ERROR_UNSUPPORTED, "it is UTF-16: save it as UTF-8");
    } else if (top) {
        self.at += memcmp(bytes, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;
        visit(&self, top);
        vela_text_append_bytes(&self.output, self.copied, (size_t)(self.end - self.copied));
        /* A name need not be text that YAML can hold. */
        ok = self.output.failed ? vela_fail_memory(error)
                                : vela_yaml_parse(&arena, self.output.bytes, self.output.length,
                                                  UINT32_MAX, error) != NULL;
        vela_relink_write(relink, self.output.bytes, self.output.length);
    }
    vela_text_free(&self.output);
    vela_arena_free(&arena);
    return ok;
}
