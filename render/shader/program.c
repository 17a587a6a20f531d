/* Finds a program's files, and makes their text ready for the scanner. */
#include "render/shader/builtin.h"
#include "render/shader/scanner.h"

#include <stdarg.h>
#include <stdio.h>

bool vela_fail_at(vela_source_line at, vela_error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return vela_fail(error, VELA_ERROR_FORMAT, "%s:%u: %s", at.file->shown, at.line, cause);
}

void vela_program_free(vela_program *program)
{
    const vela_allocator *allocator = &program->arena.allocator;
    for (uint32_t i = 0; i < program->files.count; i++) {
        vela_array_free(allocator, &program->files.items[i]->marks);
        vela_array_free(allocator, &program->files.items[i]->modules);
    }
    vela_array_free(allocator, &program->defines);
    vela_array_free(allocator, &program->files);
    vela_array_free(allocator, &program->declarations);
    vela_array_free(allocator, &program->extensions);
    vela_array_free(allocator, &program->modules);
    vela_arena_free(&program->arena);
    *program = (vela_program){0};
}

/* Adds a step to a path of `length` bytes that is empty or ends with a slash. */
static size_t add_step(char *path, size_t length, const char *step, size_t size)
{
    if (!size || (size == 1 && step[0] == '.'))
        return length;
    size_t last = length ? length - 1 : 0;
    while (last && path[last - 1] != '/')
        last--;
    if (size == 2 && !strncmp(step, "..", 2) && length > 1 && strncmp(path + last, "../", 3) != 0)
        return last;
    memcpy(path + length, step, size);
    path[length + size] = '/';
    return length + size + 1;
}

const char *vela_program_resolve(vela_program *program, const char *from, const char *path,
                                 vela_error *error)
{
    char *name = vela_arena_allocate(&program->arena, strlen(from) + strlen(path) + 2, 1);
    if (!name) {
        vela_fail_memory(error);
        return NULL;
    }
    const char *slash = strrchr(from, '/');
    size_t length = slash && !vela_is_builtin(path) ? (size_t)(slash + 1 - from) : 0;
    memcpy(name, from, length);
    if (path[0] == '/' || path[0] == '\\')
        name[0] = '/', length = 1;
    for (size_t size; *path; path += size + (path[size] != 0)) {
        size = strcspn(path, "/\\");
        length = add_step(name, length, path, size);
    }
    name[length ? length - 1 : 0] = 0;
    return name;
}

const char *vela_program_show(vela_program *program, const char *name, vela_error *error)
{
    return vela_program_resolve(program, program->folder, name, error);
}

bool vela_program_read_file(const vela_program *program, const char *name, const char **text,
                            size_t *size, vela_error *error)
{
    if (!vela_is_builtin(name))
        return program->read(program->reader, name, text, size, error);
    return vela_shader_files_read((void *)vela_builtin_files, name + strlen("vela/"), text, size,
                                  NULL) ||
           vela_fail(error, VELA_ERROR_NOT_FOUND, "no file named %s comes with Vela", name);
}

/* Drops a byte order mark, and ends every line with LF. */
static void copy_lines(char *to, const char *text, size_t size)
{
    const char *end = text + size;
    if (size >= 3 && !memcmp(text, "\xef\xbb\xbf", 3))
        text += 3;
    for (; text < end; text++)
        if (*text != '\r' || text + 1 == end || text[1] != '\n')
            *to++ = (char)(*text == '\r' ? '\n' : *text);
    memcpy(to, "\n", 2);
}

/* Where the quoted name of a file ends, which may hold any character; or else `at`. */
static char *name_end(char *at)
{
    char *start = at + strspn(at, " \t");
    return *start == '"' || *start == '<' ? start + 1 + strcspn(start + 1, "\">\n") : at;
}

/* Drivers differ on what they accept in a comment, so none sees any. Outside one, they would not
 * say what is wrong with a character that they do not know. */
static bool blank_comments(vela_glsl *file, vela_error *error)
{
    uint32_t line = 1;
    for (char *at = file->text; *at; line += *at++ == '\n') {
        if (!strncmp(at, "\xc2\xa0", 2)) /* A no-break space, as copying from a web page leaves. */
            vela_blank(at, at + 2);
        if ((unsigned char)*at > '~')
            return vela_fail_at((vela_source_line){file, line}, error,
                                "outside comments, GLSL has only ASCII characters");
        if (!strncmp(at, "include", strlen("include")) &&
            !vela_is_word_letter(at[strlen("include")]))
            at = name_end(at + strlen("include")) - 1;
        if (at[0] != '/' || (at[1] != '/' && at[1] != '*'))
            continue;
        const char *end = at[1] == '/' ? strchr(at, '\n') : strstr(at + 2, "*/");
        if (!end)
            return vela_fail_at((vela_source_line){file, line}, error, "this comment never ends");
        vela_blank(at, end + (at[1] == '*' ? 2 : 0));
    }
    return true;
}

static bool load_text(vela_program *program, vela_glsl *file, vela_error *error)
{
    const char *text;
    size_t size;
    if (!vela_program_read_file(program, file->name, &text, &size, error))
        return false;
    if (size > VELA_MOST_SHADER_BYTES)
        return vela_fail(error, VELA_ERROR_LIMIT, "%s has %zu bytes, and the limit is %d",
                         file->shown, size, VELA_MOST_SHADER_BYTES);

    if (!(file->text = vela_arena_allocate(&program->arena, size + 2, 1)))
        return vela_fail_memory(error);
    copy_lines(file->text, size ? text : "", size);
    return blank_comments(file, error);
}

const vela_glsl *vela_program_add_glsl(vela_program *program, const char *name, vela_error *error)
{
    for (uint32_t i = 0; i < program->files.count; i++)
        if (!strcmp(program->files.items[i]->name, name))
            return program->files.items[i];
    if (program->files.count == VELA_MOST_SHADER_FILES) {
        vela_error_set(error, VELA_ERROR_LIMIT, "a program may have %d files",
                       VELA_MOST_SHADER_FILES);
        return NULL;
    }
    vela_glsl start = {name, vela_program_show(program, name, error), program->files.count};
    vela_glsl *file = vela_arena_copy(&program->arena, &start, 1, sizeof start);
    if (!start.shown || !file ||
        !vela_array_push(&program->arena.allocator, &program->files, file)) {
        vela_fail_memory(error);
        return NULL;
    }
    return load_text(program, file, error) && vela_scan(program, file, error) ? file : NULL;
}

static const char *find_word(const char *text, const char *word)
{
    for (const char *at = text; (at = strstr(at, word)); at++)
        if ((at == text || !vela_is_word_letter(at[-1])) && !vela_is_word_letter(at[strlen(word)]))
            return at;
    return NULL;
}

static bool passage_has_word(vela_passage passage, const char *word)
{
    const char *at = find_word(passage.start, word);
    return at && at < passage.end;
}

static bool affects_depth(vela_passage passage, bool *seen)
{
    const vela_glsl *file = passage.from.file;
    for (uint32_t i = 0; i < file->marks.count; i++) {
        const vela_mark *mark = &file->marks.items[i];
        if (!mark->included || seen[mark->included->number] ||
            mark->passage.start < passage.start || mark->passage.start >= passage.end)
            continue;
        seen[mark->included->number] = true;
        if (affects_depth(mark->included->shared, seen))
            return true;
    }
    return passage_has_word(passage, "discard") || passage_has_word(passage, "gl_FragDepth");
}

bool vela_passage_affects_depth(vela_passage passage)
{
    return affects_depth(passage, (bool[VELA_MOST_SHADER_FILES]){0});
}

bool vela_program_mentions(const vela_program *program, const char *word)
{
    for (uint32_t i = 0; i < program->modules.count; i++)
        if (find_word(program->modules.items[i]->conditions, word))
            return true;
    for (uint32_t i = 0; i < program->files.count; i++)
        if (find_word(program->files.items[i]->text, word))
            return true;
    return false;
}

vela_declaration *vela_program_declaration(const vela_program *program, const char *name)
{
    for (uint32_t i = 0; i < program->declarations.count; i++)
        if (!strcmp(program->declarations.items[i].uniform.name, name))
            return &program->declarations.items[i];
    return NULL;
}
