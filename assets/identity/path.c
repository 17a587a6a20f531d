#include "assets/identity/path.h"

#include <fnmatch.h>
#include <stdarg.h>
#include <stdio.h>
#include <strings.h>
#include <utf8proc.h>

size_t vela_path_root_length(const char *path)
{
    size_t length = strlen(VELA_FILE_SYSTEM_ROOT);
    return strncmp(path, VELA_FILE_SYSTEM_ROOT, length) == 0 ? length : 0;
}

const char *vela_path_shown(const char *path)
{
    return path[0] ? path + vela_path_root_length(path) : "/";
}

static bool fail_too_long(vela_error *error)
{
    return vela_fail(error, VELA_ERROR_LIMIT, "the path is longer than %zu bytes",
                     sizeof(vela_path) - 1);
}

bool vela_path_format(vela_path *path, vela_error *error, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(path->text, sizeof path->text, format, arguments);
    va_end(arguments);
    return (size_t)length < sizeof path->text || fail_too_long(error);
}

bool vela_path_is_clean(const char *path)
{
    for (size_t length; *path == '/'; path += 1 + length) {
        length = strcspn(path + 1, "/");
        if (length <= 2 && strspn(path + 1, ".") == length)
            return false;
    }
    return !*path;
}

static bool append_name(vela_path *path, const char *name, size_t length, vela_error *error)
{
    if (length == 0 || (length == 1 && name[0] == '.'))
        return true;
    if (length == 2 && name[0] == '.' && name[1] == '.') {
        char *slash = strrchr(path->text, '/');
        if (slash)
            *slash = 0;
        return slash || vela_path_root_length(path->text) ||
               vela_fail(error, VELA_ERROR_NOT_FOUND, "the path leads out of the asset folder");
    }
    size_t used = strlen(path->text);
    if (used + length + 1 >= sizeof path->text)
        return fail_too_long(error);
    path->text[used++] = '/';
    memcpy(path->text + used, name, length);
    path->text[used + length] = 0;
    return true;
}

bool vela_path_append(vela_path *path, const char *steps, size_t length, vela_error *error)
{
    for (size_t start = 0, end; start < length; start = end + 1) {
        const char *slash = memchr(steps + start, '/', length - start);
        end = slash ? (size_t)(slash - steps) : length;
        if (!append_name(path, steps + start, end - start, error))
            return false;
    }
    return true;
}

void vela_path_append_relative(vela_text *text, const char *from, const char *to, bool dotted)
{
    size_t shared = 0;
    for (size_t i = 0; from[i] && from[i] == to[i]; i++)
        shared = from[i] == '/' ? i + 1 : shared;
    if (dotted && !strchr(from + shared, '/'))
        vela_text_append(text, "./");
    for (const char *at = from + shared; (at = strchr(at, '/')); at++)
        vela_text_append(text, "../");
    vela_text_append(text, to + shared);
}

bool vela_path_resolve(const char *from, const char *reference, vela_path *path, vela_error *error)
{
    vela_path steps;
    if (!vela_path_format(&steps, error, "%s", reference))
        return false;
    for (char *at = steps.text; (at = strchr(at, '\\'));)
        *at = '/';
    size_t kept =
        steps.text[0] == '/' ? vela_path_root_length(from) : (size_t)(strrchr(from, '/') - from);
    return vela_path_format(path, error, "%.*s", (int)kept, from) &&
           vela_path_append(path, steps.text, strlen(steps.text), error);
}

/* Text that is not UTF-8, or that would outgrow a path, has only its ASCII letters folded. */
static const char *map(const char *text, utf8proc_option_t options, vela_path *mapped)
{
    size_t length = 0;
    bool ascii = true;
    for (; text[length] && length < sizeof mapped->text - 1; length++) {
        char byte = text[length];
        bool folded = options & UTF8PROC_CASEFOLD && byte >= 'A' && byte <= 'Z';
        mapped->text[length] = folded ? (char)(byte - 'A' + 'a') : byte;
        ascii &= !(byte & 0x80);
    }
    mapped->text[length] = 0;
    if (ascii)
        return mapped->text;
    utf8proc_int32_t points[sizeof mapped->text];
    const utf8proc_ssize_t room = VELA_COUNT_OF(points) - 1;
    utf8proc_ssize_t count =
        utf8proc_decompose((const uint8_t *)text, (utf8proc_ssize_t)length, points, room, options);
    if (count >= 0 && count <= room && (count = utf8proc_reencode(points, count, options)) >= 0 &&
        count <= room)
        memcpy(mapped->text, points, (size_t)count + 1);
    return mapped->text;
}

const char *vela_path_key(const char *text, vela_path *key)
{
    return map(text, UTF8PROC_STABLE | UTF8PROC_COMPOSE | UTF8PROC_CASEFOLD, key);
}

bool vela_paths_match(const char *a, const char *b)
{
    vela_path first, second;
    return strcmp(vela_path_key(a, &first), vela_path_key(b, &second)) == 0;
}

const char *vela_path_normalize(const char *text, bool composed, vela_path *normal)
{
    return map(text, UTF8PROC_STABLE | (composed ? UTF8PROC_COMPOSE : UTF8PROC_DECOMPOSE), normal);
}

vela_uuid vela_path_uuid(const char *path)
{
    vela_path normal;
    return vela_uuid_derive((vela_uuid){0}, vela_path_normalize(path, true, &normal));
}

vela_uuid vela_uuid_next(vela_uuid taken)
{
    return vela_uuid_derive(taken, "");
}

bool vela_path_parse_uuid(const char *text, vela_uuid *uuid, const char **part)
{
    if (strncmp(text, VELA_UUID_SCHEME, strlen(VELA_UUID_SCHEME)) != 0)
        return false;
    text += strlen(VELA_UUID_SCHEME);
    size_t length = strcspn(text, "#");
    char digits[40];
    snprintf(digits, sizeof digits, "%.*s", (int)VELA_MIN(length, sizeof digits), text);
    *part = text[length] ? text + length + 1 : NULL;
    return vela_uuid_parse(digits, uuid);
}

static bool is_among(const char *name, const char *const *names)
{
    while (*names && strcasecmp(name, *names) != 0)
        names++;
    return *names != NULL;
}

bool vela_name_is_ignored(const char *name)
{
    static const char *const names[] = {"Thumbs.db", "desktop.ini",  "__MACOSX",
                                        "CVS",       "node_modules", NULL};
    static const char *const extensions[] = {".tmp", ".temp", ".bak",        ".orig", ".rej",
                                             ".swp", ".part", ".crdownload", NULL};
    size_t length = strlen(name);
    const char *dot = strrchr(name, '.');
    if (!length || name[0] == '.' || name[length - 1] == '~' || strncmp(name, "~$", 2) == 0 ||
        (name[0] == '#' && name[length - 1] == '#') || is_among(name, names))
        return true;
    return dot && (is_among(dot, extensions) || fnmatch(".blend[0-9@]*", dot, 0) == 0);
}

bool vela_name_is_sidecar(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && strcasecmp(dot, VELA_SIDECAR_SUFFIX) == 0;
}
