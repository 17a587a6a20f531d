/* Assimp passes over indented lines and vertices such as "v .5 0 0" without a word, cuts names at a
 * space, gives faces the last material of a library, and drops a texture's options. */
#include "assets/import/converter/converter.h"
#include "assets/import/signature.h"

#include <assimp/material.h>
#include <ctype.h>
#include <iconv.h>
#include <stdlib.h>
#include <strings.h>

#define BLANKS " \t\f\v"

typedef struct lines {
    char *at;
    size_t number, next_number;
    char *keyword, *rest;
} lines;

static lines open_lines(blob text)
{
    if (vela_starts_with(text.bytes, text.size, "\xff\xfe") ||
        vela_starts_with(text.bytes, text.size, "\xfe\xff")) {
        size_t room = text.size * 2;
        char *start = allocate(room + 1, 1), *end = start;
        if (iconv(iconv_open("UTF-8", "UTF-16"), &text.bytes, &text.size, &end, &room) == SIZE_MAX)
            fail("the text is not valid UTF-16");
        text = (blob){start, (size_t)(end - start)};
    }
    if (strlen(text.bytes) + 1 < text.size)
        fail("it holds zero bytes, so it is not the text of an OBJ or an MTL file");
    return (lines){text.bytes + (vela_starts_with(text.bytes, text.size, "\xef\xbb\xbf") ? 3 : 0)};
}

/* Splits the next line in place, with those that backslashes join to it. */
static bool next_line(lines *in)
{
    if (!*in->at)
        return false;
    char *start = in->at, *end;
    in->number = in->next_number + 1;
    for (bool joined = true; joined; in->next_number++) {
        end = in->at + strcspn(in->at, "\r\n");
        in->at = end + (*end != 0) + (end[0] == '\r' && end[1] == '\n');
        joined = *end && end > start && end[-1] == '\\' && start[strspn(start, BLANKS)] != '#';
        if (joined)
            memset(end - 1, ' ', (size_t)(in->at - end) + 1);
    }
    while (end > start && (isspace((uint8_t)end[-1]) || end[-1] == '\x1a'))
        end--;
    *end = 0;
    in->keyword = start + strspn(start, BLANKS);
    end = in->keyword + strcspn(in->keyword, BLANKS);
    in->rest = end + strspn(end, BLANKS);
    *end = 0;
    return true;
}

static bool is(const lines *in, const char *keyword)
{
    return strcasecmp(in->keyword, keyword) == 0;
}

/* Appends at most `most` of the line's numbers, and returns how many it has. */
static int copy_numbers(const lines *in, int most, const char *file, vela_text *out)
{
    int count = 0;
    for (const char *at = in->rest; *at && *at != '#'; at += strspn(at, BLANKS), count++) {
        size_t length = strcspn(at, BLANKS "#");
        if (strspn(at, "0123456789+-.,eE") < length)
            fail("%sline %zu: \"%.*s\" is not a number", file, in->number, (int)length, at);
        if (count < most) {
            vela_text_append(out, *at == '.' ? " 0" : " ");
            vela_text_append_bytes(out, at, length);
        }
        at += length;
    }
    return count;
}

static void tidy_vertex(const lines *in, vela_text *out)
{
    bool position = is(in, "v"), uv = is(in, "vt");
    vela_text_append(out, position ? "v" : uv ? "vt" : "vn");
    int count = copy_numbers(in, position ? 6 : 3, "", out);
    if (count < (uv ? 1 : 3) || (position && count == 5))
        fail("line %zu: \"%s\" cannot have %d numbers", in->number, in->keyword, count);
    vela_text_append(out, count == 1 ? " 0\n" : "\n");
}

static void tidy_element(const lines *in, size_t vertex_count, vela_text *out)
{
    size_t length = strcspn(in->rest, "#");
    if (strspn(in->rest, "0123456789-/" BLANKS) < length)
        fail("line %zu: \"%s\" is not a list of indices", in->number, in->rest);
    for (const char *at = in->rest; at < in->rest + length; at += strspn(at, BLANKS)) {
        long index = strtol(at, NULL, 10);
        if (!index || index < -(long)vertex_count)
            fail("line %zu: there is no vertex %ld", in->number, index);
        at += strcspn(at, BLANKS);
    }
    vela_text_append_bytes(out, (char[]){(char)tolower(in->keyword[0]), ' '}, 2);
    vela_text_append_bytes(out, in->rest, length);
    vela_text_append(out, "\n");
}

/* Copies a statement of numbers under the spelling that Assimp knows. */
static void tidy_factor(const lines *in, const char *file, vela_text *out)
{
    static const char *const keywords[] = {"Kd", "Ks", "Ke", "Ns", "Pr", "Pm", "d", "Tr", "illum"};
    for (size_t i = 0; i < VELA_COUNT_OF(keywords); i++) {
        if (!is(in, keywords[i]) || isalpha((uint8_t)in->rest[0]) || strstr(in->rest, "-halo"))
            continue;
        vela_text_append(out, keywords[i]);
        int wanted = keywords[i][0] == 'K' ? 3 : 1; /* One number is a grey. */
        for (int count = 0, got = 1; count < wanted && got; count += got)
            got = copy_numbers(in, wanted - count, file, out);
        vela_text_append(out, "\n");
    }
}

static void tidy_library(converter *model, const char *path, blob text, vela_text *out)
{
    const char *file = formatted("%s: ", path);
    if (file_name(path) > path)
        push(&model->folders, formatted("%.*s", (int)(file_name(path) - path), path));
    model->has_library = true;
    bool started = false, has_opacity = false;
    for (lines in = open_lines(text); next_line(&in);) {
        model->from_blender |= is(&in, "#") && strncmp(in.rest, "Blender", 7) == 0;
        if (is(&in, "newmtl")) {
            vela_text_printf(out, "newmtl %s\nillum 2\n", in.rest);
            started = true;
            has_opacity = false;
        } else if (!started || (is(&in, "Tr") && has_opacity)) {
            continue;
        } else if (!strncasecmp(in.keyword, "map_", 4) || is(&in, "bump") || is(&in, "norm")) {
            /* The mark makes Assimp take the options for part of the name. */
            if (in.rest[0])
                vela_text_printf(out, "%c%s @%s\n", tolower(in.keyword[0]), in.keyword + 1,
                                 in.rest);
        } else {
            has_opacity |= is(&in, "d");
            tidy_factor(&in, file, out);
        }
    }
}

static const char *unquoted(const char *text)
{
    size_t length = strlen(text);
    bool quoted = length > 1 && text[0] == '"' && strchr(text + 1, '"') == text + length - 1;
    return quoted ? formatted("%.*s", (int)length - 2, text + 1) : text;
}

static bool add_library(converter *model, const char *reference, blob *reply, vela_text *out)
{
    const char *path = find_file(model, VELA_MESSAGE_READ, unquoted(reference), reply);
    if (path)
        tidy_library(model, path, *reply, out);
    return path;
}

/* One name with spaces in it, or several names; or the pair of files has been renamed. */
static void add_libraries(converter *model, const char *names, vela_text *out)
{
    blob cause, reply;
    if (add_library(model, names, &cause, out))
        return;
    bool found = false;
    char *place, *copy = formatted("%s", names);
    for (char *name; strpbrk(names, BLANKS) && (name = strtok_r(copy, BLANKS, &place)); copy = NULL)
        found |= add_library(model, name, &reply, out);
    if (!found && !add_library(model, formatted("%s.mtl", model->stem), &reply, out))
        warn("a material library is left out: %s", cause.bytes);
}

/* Assimp makes up a grey material for such a name, without a word. */
static void warn_of_undefined(const char *text, const char *library)
{
    vela_text named = {0};
    for (const char *at = text; (at = strstr(at, "\nusemtl "));) {
        at += strlen("\nusemtl ");
        int length = (int)strcspn(at, "\n");
        char *line = formatted("newmtl %.*s\n", length, at);
        if (!strstr(library, line) && !strstr(blob_of(&named).bytes, line) &&
            strcmp(line, "newmtl " AI_DEFAULT_MATERIAL_NAME "\n") != 0) {
            warn("the material \"%.*s\" is in none of its libraries", length, at);
            vela_text_append(&named, line);
        }
        free(line);
    }
}

blob tidy_obj(converter *model, blob text, blob *library)
{
    vela_text out = {0}, materials = {0};
    vela_text_append(&out, "mtllib " OBJ_LIBRARY "\nusemtl " AI_DEFAULT_MATERIAL_NAME "\n");
    const char *group = UNNAMED, *last_libraries = "";
    size_t vertex_count = 0;
    bool has_objects = false;
    for (lines in = open_lines(text); next_line(&in);) {
        if (is(&in, "v") || is(&in, "vt") || is(&in, "vn")) {
            vertex_count += is(&in, "v");
            tidy_vertex(&in, &out);
        } else if (is(&in, "f") || is(&in, "l") || is(&in, "p")) {
            if (group)
                vela_text_printf(&out, "g %s\n", group);
            group = NULL;
            tidy_element(&in, vertex_count, &out);
        } else if (is(&in, "o") || (is(&in, "g") && !has_objects)) {
            has_objects |= is(&in, "o");
            group = in.rest[0] ? in.rest : UNNAMED;
        } else if (is(&in, "usemtl")) {
            vela_text_printf(&out, "usemtl %s\n", in.rest[0] ? in.rest : AI_DEFAULT_MATERIAL_NAME);
        } else if (is(&in, "mtllib") && in.rest[0] && strcmp(in.rest, last_libraries) != 0) {
            add_libraries(model, last_libraries = in.rest, &materials);
        } else if (is(&in, "s")) {
            model->smooth |= strcasecmp(in.rest, "off") != 0 && strcmp(in.rest, "0") != 0;
        } else if (is(&in, "cstype")) {
            warn("line %zu: a free-form curve or surface is left out", in.number);
        }
    }
    if (!vertex_count)
        fail("it has no vertices");
    vela_text_append(&materials, "# Assimp refuses a file of only a few bytes.\n");
    *library = blob_of(&materials);
    if (model->has_library)
        warn_of_undefined(blob_of(&out).bytes, library->bytes);
    return blob_of(&out);
}

static const char *next_word(const char *at)
{
    at += strcspn(at, BLANKS);
    return at + strspn(at, BLANKS);
}

obj_map read_obj_map(const char *statement)
{
    obj_map map = {.scale = {1, 1}, .bump = 1};
    const char *at = statement + 1;
    while (*at == '-' && *next_word(at)) {
        const char *option = formatted("%.*s", (int)strcspn(at, BLANKS), at);
        const char *first = at = next_word(at);
        float numbers[3];
        int count = 0;
        for (char *end; count < 3; count++, at = next_word(at)) {
            numbers[count] = strtof(at, &end);
            if (end == at || !isspace((uint8_t)*end))
                break;
        }
        at = count ? at : next_word(at); /* A word, such as "on". */
        size_t pair = (size_t)VELA_MIN(count, 2) * sizeof(float);
        if (strcmp(option, "-s") == 0 || strcmp(option, "-o") == 0)
            memcpy(option[1] == 's' ? &map.scale : &map.offset, numbers, pair);
        else if (strcmp(option, "-bm") == 0 && count)
            map.bump = numbers[0];
        else if (strcmp(option, "-clamp") == 0)
            map.clamp = strncmp(first, "on", 2) == 0;
    }
    map.reference = unquoted(at);
    return map;
}
