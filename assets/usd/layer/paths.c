#include "assets/usd/layer/value.h"

vela_usd_path vela_usd_path_append(vela_usd_names *names, vela_usd_path parent, vela_usd_kind kind,
                                   vela_usd_token name)
{
    if (!parent || name == VELA_USD_NO_TOKEN)
        return 0;
    kind = vela_usd_is_property(kind) ? VELA_USD_ATTRIBUTE : kind;
    uint32_t hash = vela_usd_child_hash(parent, name);
    vela_hash_probe probe = vela_hash_index_probe(&names->path_index, hash);
    for (vela_usd_path path; (path = vela_hash_index_next(&names->path_index, &probe));) {
        const vela_usd_step *step = vela_usd_path_step(names, path);
        if (step->parent == parent && step->name == name && step->kind == kind)
            return path;
    }
    vela_usd_step above = *vela_usd_path_step(names, parent);
    vela_usd_step step = {parent, name, (uint16_t)(above.depth + 1), (uint8_t)kind,
                          above.has_variants || kind >= VELA_USD_VARIANT_SET};
    if (!vela_hash_index_reserve(&names->allocator, &names->path_index, 1) ||
        !vela_array_push(&names->allocator, &names->steps, step))
        return 0;
    vela_hash_index_insert(&names->path_index, hash, names->steps.count - 1);
    return names->steps.count - 1;
}

typedef struct path_reader {
    vela_usd_names *names;
    const char *at, *end;
    vela_usd_path path; /* Zero once memory is short. */
} path_reader;

static bool take(path_reader *reader, char wanted)
{
    bool found = reader->at < reader->end && *reader->at == wanted;
    reader->at += found;
    return found;
}

static bool take_name(path_reader *reader, vela_usd_kind kind)
{
    size_t left = (size_t)(reader->end - reader->at);
    size_t length = vela_usd_name_length(reader->at, kind);
    /* In "/A.b[/C].d", which only old files have, all after the first dot is one name. */
    if (kind == VELA_USD_ATTRIBUTE && length && length < left && reader->at[length] == '[')
        length = strcspn(reader->at, ">\r\n");
    length = VELA_MIN(length, left);
    if (length)
        reader->path = vela_usd_path_append(reader->names, reader->path, kind,
                                            vela_usd_intern(reader->names, reader->at, length));
    reader->at += length;
    return length;
}

static bool take_selections(path_reader *reader)
{
    while (take(reader, '{')) {
        if (!take_name(reader, VELA_USD_VARIANT_SET) || !take(reader, '='))
            return false;
        bool has_variant = take_name(reader, VELA_USD_VARIANT);
        if (!take(reader, '}') || (!has_variant && reader->at < reader->end))
            return false;
    }
    return true;
}

static bool take_steps(path_reader *reader)
{
    while (reader->end - reader->at >= 2 && memcmp(reader->at, "..", 2) == 0) {
        if (reader->path == VELA_USD_ROOT_PATH)
            return false;
        reader->path = vela_usd_path_step(reader->names, reader->path)->parent;
        reader->at += 2;
        if (reader->at < reader->end && !take(reader, '/'))
            return false;
    }
    if (reader->end - reader->at == 1 && take(reader, '.'))
        return true;
    while (reader->at < reader->end && reader->path) {
        if (take(reader, '.'))
            return reader->path != VELA_USD_ROOT_PATH && take_name(reader, VELA_USD_ATTRIBUTE) &&
                   reader->at == reader->end;
        if (vela_usd_path_step(reader->names, reader->path)->depth > VELA_USD_MOST_DEPTH ||
            !take_name(reader, VELA_USD_PRIM) || !take_selections(reader))
            return false;
        if (take(reader, '/') && (reader->at == reader->end || *reader->at == '.'))
            return false;
    }
    return true;
}

vela_usd_path vela_usd_path_parse(vela_usd_names *names, const char *text, size_t length,
                                  vela_usd_path anchor, vela_error *error)
{
    path_reader reader = {names, text, text + length, anchor};
    int shown = (int)VELA_MIN(length, 200);
    if (take(&reader, '/'))
        reader.path = VELA_USD_ROOT_PATH;
    if (!length || !reader.path)
        vela_error_set(error, VELA_ERROR_ARGUMENT, "the path <%.*s> must start with /", shown,
                       text);
    else if (!take_steps(&reader))
        vela_error_set(error, VELA_ERROR_ARGUMENT, "<%.*s> is not a valid path", shown, text);
    else if (!reader.path)
        vela_fail_memory(error);
    else
        return reader.path;
    return 0;
}

static size_t print_piece(const char *piece, char *text, size_t size, size_t at)
{
    size_t length = strlen(piece);
    if (at < size) {
        size_t fitting = VELA_MIN(length, size - at - 1);
        memcpy(text + at, piece, fitting);
        text[at + fitting] = 0;
    }
    return at + length;
}

size_t vela_usd_step_print(vela_usd_kind kind, const char *name, vela_usd_kind after, char *text,
                           size_t size, size_t at)
{
    static const char *const before[] = {"/", ".", ".", "{", ""};
    static const char *const behind[] = {"", "", "", "=}", "}"};
    /* A variant goes inside its set's braces, and only the root's path ends with a slash. */
    at -= kind == VELA_USD_VARIANT || at == 1;
    if (kind != VELA_USD_PRIM || after != VELA_USD_VARIANT)
        at = print_piece(before[kind], text, size, at);
    return print_piece(behind[kind], text, size, print_piece(name, text, size, at));
}

size_t vela_usd_path_print(const vela_usd_names *names, vela_usd_path path, char *text, size_t size)
{
    if (path <= VELA_USD_ROOT_PATH)
        return print_piece(path ? "/" : "", text, size, 0);
    const vela_usd_step *step = vela_usd_path_step(names, path);
    return vela_usd_step_print(step->kind, vela_usd_token_text(names, step->name),
                               vela_usd_path_step(names, step->parent)->kind, text, size,
                               vela_usd_path_print(names, step->parent, text, size));
}

const char *vela_usd_path_text(vela_usd_names *names, vela_usd_path path)
{
    char usual[512], *text = usual;
    size_t length = vela_usd_path_print(names, path, usual, sizeof usual);
    if (length >= sizeof usual) {
        if (!(text = vela_allocate(&names->allocator, length + 1, 1)))
            return NULL;
        vela_usd_path_print(names, path, text, length + 1);
    }
    vela_usd_token token = vela_usd_intern(names, text, length);
    if (text != usual)
        vela_free(&names->allocator, text);
    if (token == VELA_USD_NO_TOKEN)
        return NULL;
    const char *interned = vela_usd_token_text(names, token);
    ((vela_usd_path *)(void *)interned)[-2] = path;
    return interned;
}

const char *vela_usd_path_store(vela_usd_names *names, const char *text, size_t length,
                                vela_usd_path anchor, bool only_prims, vela_error *error)
{
    vela_usd_token known = vela_usd_token_find(names, text, length);
    const char *interned = known == VELA_USD_NO_TOKEN ? NULL : vela_usd_token_text(names, known);
    vela_usd_path path = interned ? vela_usd_path_of(interned) : 0;
    if (!path) {
        if (!(path = vela_usd_path_parse(names, text, length, anchor, error)))
            return NULL;
        interned = vela_usd_path_text(names, path);
    }
    const vela_usd_step *step = vela_usd_path_step(names, path);
    if (!interned)
        vela_fail_memory(error);
    else if (step->has_variants)
        vela_error_set(error, VELA_ERROR_ARGUMENT, "<%s> may not select a variant here", interned);
    else if (only_prims && (step->kind != VELA_USD_PRIM || !step->depth))
        vela_error_set(error, VELA_ERROR_ARGUMENT, "<%s> must be the path of a prim", interned);
    else
        return interned;
    return NULL;
}

bool vela_usd_path_has_prefix(const vela_usd_names *names, vela_usd_path path, vela_usd_path prefix)
{
    uint16_t depth = vela_usd_path_step(names, prefix)->depth;
    while (vela_usd_path_step(names, path)->depth > depth)
        path = vela_usd_path_step(names, path)->parent;
    return path == prefix;
}

vela_usd_path vela_usd_path_replace_prefix(vela_usd_names *names, vela_usd_path path,
                                           vela_usd_path from, vela_usd_path to)
{
    if (path == from || !path)
        return path ? to : 0;
    vela_usd_step step = *vela_usd_path_step(names, path);
    return vela_usd_path_append(names, vela_usd_path_replace_prefix(names, step.parent, from, to),
                                step.kind, step.name);
}

vela_usd_path vela_usd_path_strip_variants(vela_usd_names *names, vela_usd_path path)
{
    vela_usd_step step = *vela_usd_path_step(names, path);
    if (!step.has_variants)
        return path;
    vela_usd_path parent = vela_usd_path_strip_variants(names, step.parent);
    return step.kind >= VELA_USD_VARIANT_SET
               ? parent
               : vela_usd_path_append(names, parent, step.kind, step.name);
}
