/* Builds the tree from libyaml's events. */
#include "assets/yaml/yaml.h"

#include <yaml.h>

typedef struct reader {
    vela_arena *arena;
    const unsigned char *bytes;
    size_t size;
    yaml_parser_t parser;
    yaml_event_t event;
    vela_error *error;
} reader;

static bool advance(reader *in)
{
    yaml_event_delete(&in->event);
    if (yaml_parser_parse(&in->parser, &in->event))
        return true;
    if (in->parser.error == YAML_MEMORY_ERROR)
        return vela_fail_memory(in->error);
    size_t line = in->parser.problem_mark.line + 1;
    const char *hint =
        memmem(in->bytes, in->size, "\xc2\xa0", 2)
            ? " (the file has a no-break space, which YAML does not take for a space)"
            : "";
    if (in->parser.error == YAML_READER_ERROR)
        for (size_t i = 0; i < VELA_MIN(in->parser.problem_offset, in->size); i++)
            line += in->bytes[i] == '\n';
    return vela_fail(in->error, VELA_ERROR_FORMAT, "line %zu: it is not valid YAML: %s%s", line,
                     in->parser.problem, hint);
}

static vela_yaml *read_node(reader *in, const char *key, uint32_t depth);

static const char *read_key(reader *in, const vela_yaml *map, uint32_t depth)
{
    const vela_yaml *key = read_node(in, "a key", depth);
    if (!key || !vela_yaml_expect(key, VELA_YAML_TEXT, in->error))
        return NULL;
    if (map->count == VELA_YAML_MOST_KEYS) {
        vela_yaml_fail(key, in->error, "a mapping may have %d keys", VELA_YAML_MOST_KEYS);
        return NULL;
    }
    for (const vela_yaml *other = map->first; other; other = other->next) {
        if (!strcmp(other->key, key->text)) {
            vela_yaml_fail(key, in->error, "'%s' is on line %u already", key->text, other->line);
            return NULL;
        }
    }
    return key->text;
}

static bool read_children(reader *in, vela_yaml *parent, uint32_t depth)
{
    if (depth == VELA_YAML_MOST_DEPTH)
        return vela_yaml_fail(parent, in->error, "it nests more than %u deep", depth);
    for (const vela_yaml **link = &parent->first; advance(in); parent->count++) {
        if (in->event.type == YAML_MAPPING_END_EVENT || in->event.type == YAML_SEQUENCE_END_EVENT)
            return true;
        const char *key = parent->key;
        uint32_t line = (uint32_t)in->event.start_mark.line + 1;
        if (parent->kind == VELA_YAML_MAP &&
            !((key = read_key(in, parent, depth + 1)) && advance(in)))
            return false;
        vela_yaml *child = read_node(in, key, depth + 1);
        if (!child)
            return false;
        child->key_line = parent->kind == VELA_YAML_MAP ? line : 0;
        *link = child;
        link = &child->next;
    }
    return false;
}

static bool fill_node(reader *in, vela_yaml *node, uint32_t depth)
{
    if (in->event.type == YAML_ALIAS_EVENT)
        return vela_yaml_fail(node, in->error, "aliases are not read: write the value out");
    if (in->event.type != YAML_SCALAR_EVENT) {
        node->kind = in->event.type == YAML_MAPPING_START_EVENT ? VELA_YAML_MAP : VELA_YAML_LIST;
        return read_children(in, node, depth);
    }
    const char *text = (const char *)in->event.data.scalar.value;
    if (strlen(text) != in->event.data.scalar.length)
        return vela_yaml_fail(node, in->error, "the text holds a zero byte");
    node->text = vela_arena_copy_text(in->arena, text, strlen(text));
    return node->text || vela_fail_memory(in->error);
}

/* Reads the value that starts at the current event. */
static vela_yaml *read_node(reader *in, const char *key, uint32_t depth)
{
    yaml_mark_t first = in->event.start_mark, last = in->event.end_mark;
    vela_yaml start = {.line = (uint32_t)first.line + 1,
                       .column = (uint32_t)first.column,
                       .end_column = last.line == first.line ? (uint32_t)last.column : 0,
                       .key = key,
                       .text = ""};
    vela_yaml *node = vela_arena_copy(in->arena, &start, 1, sizeof start);
    return (node ? fill_node(in, node, depth) : vela_fail_memory(in->error)) ? node : NULL;
}

static bool read_document(reader *in, const vela_yaml **top)
{
    for (int event = 0; event < 2; event++) /* The starts of the stream and of the document. */
        if (!advance(in))
            return false;
    if (in->event.type == YAML_STREAM_END_EVENT)
        return vela_fail(in->error, VELA_ERROR_FORMAT, "line 1: the file is empty");
    if (!advance(in) || !(*top = read_node(in, "the file", 0)))
        return false;
    for (int event = 0; event < 2; event++) /* Their ends. */
        if (!advance(in))
            return false;
    return in->event.type == YAML_STREAM_END_EVENT ||
           vela_fail(in->error, VELA_ERROR_FORMAT, "line %zu: a second document starts here",
                     in->event.start_mark.line + 1);
}

static bool check_version(const vela_yaml *top, uint32_t newest, vela_error *error)
{
    const vela_yaml *node = vela_yaml_get(top, "version");
    uint32_t version = 0;
    if (!node)
        return vela_yaml_fail(top, error, "the file needs a line 'version: %u'", newest);
    return vela_yaml_integer(node, 1, UINT32_MAX, &version, error) &&
           (version <= newest ||
            vela_fail(error, VELA_ERROR_UNSUPPORTED,
                      "line %u: version %u is from a newer Vela; this one reads %u", node->line,
                      version, newest));
}

const vela_yaml *vela_yaml_parse(vela_arena *arena, const void *bytes, size_t size,
                                 uint32_t newest_version, vela_error *error)
{
    reader in = {arena, size ? bytes : "", size, .error = error};
    if (size > VELA_YAML_MOST_BYTES) {
        vela_error_set(error, VELA_ERROR_LIMIT, "it has %zu bytes, and the limit is %d", size,
                       VELA_YAML_MOST_BYTES);
        return NULL;
    }
    if (!yaml_parser_initialize(&in.parser)) {
        vela_fail_memory(error);
        return NULL;
    }
    yaml_parser_set_input_string(&in.parser, in.bytes, size);
    const vela_yaml *top = NULL;
    bool ok = read_document(&in, &top) && vela_yaml_expect(top, VELA_YAML_MAP, error) &&
              check_version(top, newest_version, error);
    yaml_event_delete(&in.event);
    yaml_parser_delete(&in.parser);
    return ok ? top : NULL;
}
