#include "assets/identity/sidecar.h"
#include "assets/identity/disk.h"
#include "base/containers/hash.h"

#include <strings.h>
#include <yaml.h>

enum {
    VERSION = 1,
    MOST_BYTES = 64 << 20, /* Unity's for a large sprite sheet reach a few megabytes. */
    MOST_DEPTH = 64,
    MOST_SETTINGS = 1024,
};

typedef struct reader {
    vela_source source;
    yaml_parser_t parser;
    yaml_event_t event;
    vela_sidecar sidecar;
    size_t line;                  /* Of the fault, from one. */
    size_t guid_line;             /* Zero until one is seen. */
    char guid[40];                /* As it is spelled. */
    size_t settings_line, indent; /* Of the last setting, or else the line of "vela". */
    const char *sought;           /* The name of a setting, whose place is then noted: */
    yaml_mark_t key_start, value_start, value_end;
    bool has_settings, in_settings, from_unity;
    vela_error *error;
} reader;

/* The number of the first line past `after` that starts with `start`, or zero. */
static size_t find_line(vela_source source, const char *start, size_t after)
{
    const char *text = (const char *)source.bytes, *end = text + source.size;
    if (source.size >= 3 && memcmp(text, "\xef\xbb\xbf", 3) == 0)
        text += 3;
    for (size_t line = 1, length = strlen(start); (size_t)(end - text) >= length; line++, text++) {
        if (line > after && memcmp(text, start, length) == 0)
            return line;
        if (!(text = memchr(text, '\n', (size_t)(end - text))))
            break;
    }
    return 0;
}

static bool next(reader *in)
{
    yaml_event_delete(&in->event);
    if (yaml_parser_parse(&in->parser, &in->event)) {
        in->line = in->event.start_mark.line + 1;
        return true;
    }
    if (in->parser.error == YAML_MEMORY_ERROR)
        return vela_fail_memory(in->error);
    in->line = in->parser.problem_mark.line + 1;
    if (in->parser.error == YAML_READER_ERROR)
        for (size_t i = 0; i < VELA_MIN(in->parser.problem_offset, in->source.size); i++)
            in->line += in->source.bytes[i] == '\n';
    return vela_fail(in->error, VELA_ERROR_FORMAT, "it is not valid YAML: %s", in->parser.problem);
}

/* NULL unless the event is text without a zero in it. */
static const char *scalar(const reader *in)
{
    if (in->event.type != YAML_SCALAR_EVENT)
        return NULL;
    const char *text = (const char *)in->event.data.scalar.value;
    return strlen(text) == in->event.data.scalar.length ? text : NULL;
}

static bool is(const reader *in, const char *text)
{
    return scalar(in) && strcasecmp(scalar(in), text) == 0;
}

/* Passes over the value that starts at the current event. */
static bool skip(reader *in)
{
    for (int depth = 0;;) {
        yaml_event_type_t type = in->event.type;
        depth += type == YAML_MAPPING_START_EVENT || type == YAML_SEQUENCE_START_EVENT;
        depth -= type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT;
        if (depth > MOST_DEPTH)
            return vela_fail(in->error, VELA_ERROR_LIMIT, "it nests more than %d deep", MOST_DEPTH);
        if (depth == 0)
            return true;
        if (!next(in))
            return false;
    }
}

static bool read_guid(reader *in)
{
    if (in->guid_line)
        return vela_fail(in->error, VELA_ERROR_FORMAT, "there is a guid on line %zu already",
                         in->guid_line);
    if (!next(in))
        return false;
    const char *text = scalar(in);
    if (!text || !vela_uuid_parse(text, &in->sidecar.uuid) || vela_uuid_is_null(in->sidecar.uuid))
        return vela_fail(in->error, VELA_ERROR_FORMAT,
                         "the guid must be 32 hex digits that are not all zero, not \"%.60s\"",
                         text ? text : "");
    snprintf(in->guid, sizeof in->guid, "%s", text);
    in->guid_line = in->line;
    return true;
}

static bool read_version(reader *in)
{
    if (!next(in))
        return false;
    char *end = NULL;
    long version = scalar(in) ? strtol(scalar(in), &end, 10) : 0;
    if (version < 1 || *end)
        return vela_fail(in->error, VELA_ERROR_FORMAT, "the version must be a whole number");
    return version <= VERSION ||
           vela_fail(in->error, VELA_ERROR_UNSUPPORTED,
                     "version %s is from a newer Vela; this one reads %d", scalar(in), VERSION);
}

static bool read_setting(reader *in)
{
    vela_text *settings = &in->sidecar.settings;
    const char *key = scalar(in);
    if (!key || !key[0])
        return vela_fail(in->error, VELA_ERROR_FORMAT, "the name of a setting must be text");
    if (vela_settings_get(settings->bytes, key))
        return vela_fail(in->error, VELA_ERROR_FORMAT, "%.60s is set twice", key);
    vela_text_append_bytes(settings, key, strlen(key) + 1);
    bool is_sought = in->sought && strcmp(key, in->sought) == 0;
    if (is_sought)
        in->key_start = in->event.start_mark;
    if (!next(in))
        return false;
    if (is_sought) {
        in->value_start = in->event.start_mark;
        in->value_end = in->event.end_mark;
    }
    const char *value = scalar(in);
    if (!value)
        return vela_fail(in->error, VELA_ERROR_FORMAT,
                         "a setting must be one value, not a list, a mapping or an alias");
    vela_text_append_bytes(settings, value, strlen(value) + 1);
    return !settings->failed || vela_fail_memory(in->error);
}

static bool read_settings(reader *in)
{
    if (in->has_settings)
        return vela_fail(in->error, VELA_ERROR_FORMAT, "there is a second \"vela\" key");
    in->has_settings = true;
    in->settings_line = in->line;
    if (!next(in))
        return false;
    if (in->event.type != YAML_MAPPING_START_EVENT)
        return is(in, "") ||
               vela_fail(in->error, VELA_ERROR_FORMAT, "\"vela\" must hold \"name: value\" lines");
    for (int count = 0; next(in); count++) {
        if (in->event.type == YAML_MAPPING_END_EVENT)
            return true;
        if (count > MOST_SETTINGS)
            return vela_fail(in->error, VELA_ERROR_LIMIT, "there are more than %d settings",
                             MOST_SETTINGS);
        in->indent = in->event.start_mark.column;
        in->settings_line = in->line;
        if (!(is(in, "version") ? read_version(in) : read_setting(in)))
            return false;
    }
    return false;
}

/* Unity writes things that are not YAML, such as empty keys, among its own settings. They do no
 * harm once all that matters here has been read. */
static bool is_unitys_fault(const reader *in)
{
    return in->from_unity && in->guid_line && in->parser.error != YAML_NO_ERROR &&
           in->parser.error != YAML_MEMORY_ERROR && !in->in_settings &&
           in->line > in->guid_line + 1 && !find_line(in->source, "vela:", in->line - 1) &&
           !find_line(in->source, "guid:", in->line - 1);
}

static bool read_mapping(reader *in)
{
    while (next(in)) {
        if (in->event.type == YAML_MAPPING_END_EVENT)
            return true;
        in->from_unity |= is(in, "fileFormatVersion");
        in->in_settings = is(in, "vela");
        if (!(in->in_settings  ? read_settings(in)
              : is(in, "guid") ? read_guid(in)
                               : skip(in) && next(in) && skip(in)))
            break;
    }
    return false;
}

static bool read_stream(reader *in)
{
    while (next(in)) {
        yaml_event_type_t type = in->event.type;
        if (type == YAML_STREAM_END_EVENT)
            return true;
        if (type == YAML_MAPPING_START_EVENT && !read_mapping(in))
            return is_unitys_fault(in);
        if (type == YAML_SEQUENCE_START_EVENT || (type == YAML_SCALAR_EVENT && !is(in, "")))
            return vela_fail(in->error, VELA_ERROR_FORMAT, "expected a line such as \"guid: ...\"");
    }
    return false;
}

static bool parse(reader *in)
{
    static const char *const markers[] = {"<<<<<<<", "=======", ">>>>>>>"};
    for (size_t i = 0; i < VELA_COUNT_OF(markers); i++)
        if ((in->line = find_line(in->source, markers[i], 0)))
            return vela_fail(in->error, VELA_ERROR_FORMAT,
                             "there is a merge conflict; keep one side and remove the markers");
    if (!yaml_parser_initialize(&in->parser))
        return vela_fail_memory(in->error);
    yaml_parser_set_input_string(&in->parser, in->source.bytes, in->source.size);
    bool ok = read_stream(in);
    yaml_event_delete(&in->event);
    yaml_parser_delete(&in->parser);
    return ok;
}

/* What looks like a space to the eye, but not to YAML, whose own message would not say so. */
static const char *hint(vela_source source)
{
    if (memmem(source.bytes, source.size, "\xc2\xa0", 2))
        return " (the file has a no-break space in it)";
    return find_line(source, "\t", 0) ? " (a line is indented with a tab)" : "";
}

bool vela_sidecar_read(const vela_allocator *allocator, const char *path, const char *shown,
                       vela_sidecar *sidecar, vela_error *error)
{
    vela_error cause;
    reader in = {.sidecar.settings.allocator = *allocator, .error = &cause};
    if (!vela_disk_read(allocator, path, MOST_BYTES, &in.source, &cause))
        return vela_fail(error, cause.code, "%s: %s", shown, cause.message);
    bool ok = parse(&in);
    const char *suspect = !ok && cause.code == VELA_ERROR_FORMAT ? hint(in.source) : "";
    vela_free(allocator, (void *)in.source.bytes);
    if (ok && in.guid_line) {
        *sidecar = in.sidecar;
        return true;
    }
    vela_text_free(&in.sidecar.settings);
    if (ok)
        return vela_fail(error, VELA_ERROR_FORMAT,
                         "%s:1: there is no guid; restore it, or run 'vela assets repair'", shown);
    return vela_fail(error, cause.code, "%s:%zu: %s%s", shown, in.line, cause.message, suspect);
}

/* A mark counts lines and characters, from zero. Past the last line is the end. */
static const char *place_of(const reader *in, yaml_mark_t mark)
{
    const char *at = (const char *)in->source.bytes, *end = at + in->source.size;
    for (size_t line = 0; at < end && line < mark.line; at++)
        line += *at == '\n' || (*at == '\r' && (at + 1 == end || at[1] != '\n'));
    for (size_t column = 0; at < end && column < mark.column; column++)
        while (++at < end && (*at & 0xc0) == 0x80)
            continue;
    return at;
}

static const char *line_end_of(const reader *in)
{
    return memmem(in->source.bytes, in->source.size, "\r\n", 2) ? "\r\n" : "\n";
}

static bool rewrite(vela_text *text, const reader *in, const char *digits)
{
    const char *start = (const char *)in->source.bytes, *end = start + in->source.size;
    if (!in->guid_line) {
        const char *line_end = line_end_of(in);
        vela_text_append_bytes(text, start, in->source.size);
        vela_text_printf(text, "%sguid: %s%s", start == end || end[-1] == '\n' ? "" : line_end,
                         digits, line_end);
        return true;
    }
    const char *at = place_of(in, (yaml_mark_t){.line = in->guid_line - 1});
    if (!(at = memmem(at, (size_t)(end - at), in->guid, strlen(in->guid))))
        return false;
    vela_text_append_bytes(text, start, (size_t)(at - start));
    vela_text_append(text, digits);
    at += strlen(in->guid);
    vela_text_append_bytes(text, at, (size_t)(end - at));
    return true;
}

static bool has_uuid(const vela_text *text, vela_uuid uuid)
{
    reader in = {.source = {(const uint8_t *)text->bytes, text->length},
                 .sidecar.settings.allocator = text->allocator};
    bool ok = parse(&in) && vela_uuid_equal(in.sidecar.uuid, uuid);
    vela_text_free(&in.sidecar.settings);
    return ok;
}

bool vela_sidecar_compose(vela_text *text, const char *model, vela_uuid had, vela_uuid uuid,
                          vela_error *error)
{
    vela_uuid_text guid = vela_uuid_format(uuid);
    if (!model) {
        vela_text_printf(text, "guid: %s\nvela:\n  version: %d\n", guid.digits, VERSION);
        return !text->failed || vela_fail_memory(error);
    }
    reader in = {.sidecar.settings.allocator = text->allocator, .error = error};
    if (!vela_disk_read(&text->allocator, model, MOST_BYTES, &in.source, error))
        return false;
    bool ok = parse(&in) && (vela_uuid_equal(in.sidecar.uuid, had) ||
                             vela_fail(error, VELA_ERROR_EXISTS, "its guid has just changed"));
    if (ok && !(rewrite(text, &in, guid.digits) && !text->failed && has_uuid(text, uuid)))
        ok = text->failed ? vela_fail_memory(error)
                          : vela_fail(error, VELA_ERROR_UNSUPPORTED,
                                      "only a plain \"guid:\" line in UTF-8 can be changed");
    vela_text_free(&in.sidecar.settings);
    vela_free(&text->allocator, (void *)in.source.bytes);
    return ok;
}

static void append_value(vela_text *text, const char *value)
{
    size_t plain =
        strspn(value, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-");
    const char *quote = value[plain] || value[strspn(value, "-")] == 0 ? "'" : "";
    vela_text_append(text, quote);
    for (; *value; value++)
        vela_text_append_bytes(text, *value == '\'' ? "''" : value, *value == '\'' ? 2 : 1);
    vela_text_append(text, quote);
}

static void splice_setting(vela_text *text, const reader *in, const char *value)
{
    const char *start = (const char *)in->source.bytes, *end = start + in->source.size;
    const char *had = vela_settings_get(in->sidecar.settings.bytes, in->sought);
    const char *from = end, *to = end, *line_end = line_end_of(in);
    if (had) {
        from = place_of(in, value ? in->value_start : (yaml_mark_t){.line = in->key_start.line});
        to = place_of(in, value ? in->value_end : (yaml_mark_t){.line = in->value_end.line + 1});
    } else if (in->has_settings) {
        from = to = place_of(in, (yaml_mark_t){.line = in->settings_line});
    }
    vela_text_append_bytes(text, start, (size_t)(from - start));
    if (value && !had) {
        vela_text_append(text, from == start || from[-1] == '\n' ? "" : line_end);
        if (!in->has_settings)
            vela_text_printf(text, "vela:%s  version: %d%s", line_end, VERSION, line_end);
        vela_text_printf(text, "%*s%s: ", in->indent ? (int)in->indent : 2, "", in->sought);
    }
    if (value) {
        vela_text_append(text, had && from[-1] == ':' ? " " : "");
        append_value(text, value);
        vela_text_append(text, had ? "" : line_end);
    }
    vela_text_append_bytes(text, to, (size_t)(end - to));
}

static size_t setting_size(const char *key, const char *value)
{
    return value ? strlen(key) + strlen(value) + 2 : 0;
}

/* YAML has too many shapes to foresee, so the result is read back. */
static bool is_amended(const vela_text *text, const reader *old, const char *value)
{
    reader in = {.source = {(const uint8_t *)text->bytes, text->length},
                 .sidecar.settings.allocator = text->allocator};
    const char *key = old->sought, *had = vela_settings_get(old->sidecar.settings.bytes, key);
    bool ok = parse(&in) && vela_uuid_equal(in.sidecar.uuid, old->sidecar.uuid);
    const char *has = ok ? vela_settings_get(in.sidecar.settings.bytes, key) : NULL;
    ok = ok && (has && value ? strcmp(has, value) == 0 : has == value) &&
         in.sidecar.settings.length + setting_size(key, had) ==
             old->sidecar.settings.length + setting_size(key, value);
    vela_text_free(&in.sidecar.settings);
    return ok;
}

bool vela_sidecar_amend(vela_text *text, const char *model, const char *key, const char *value,
                        vela_error *error)
{
    reader in = {.sidecar.settings.allocator = text->allocator, .sought = key, .error = error};
    if (!vela_disk_read(&text->allocator, model, MOST_BYTES, &in.source, error))
        return false;
    bool ok = parse(&in);
    if (ok)
        splice_setting(text, &in, value);
    ok = ok && (!text->failed || vela_fail_memory(error)) &&
         (is_amended(text, &in, value) ||
          vela_fail(error, VELA_ERROR_UNSUPPORTED,
                    "only plain \"name: value\" lines in UTF-8 can be written"));
    vela_text_free(&in.sidecar.settings);
    vela_free(&text->allocator, (void *)in.source.bytes);
    return ok;
}

static const char *after(const char *text)
{
    return text + strlen(text) + 1;
}

const char *vela_settings_get(const char *settings, const char *key)
{
    for (const char *at = settings; at && *at; at = after(after(at)))
        if (strcmp(at, key) == 0)
            return after(at);
    return NULL;
}

size_t vela_settings_size(const char *settings)
{
    const char *at = settings;
    while (at && *at)
        at = after(after(at));
    return at ? (size_t)(at - settings) : 0;
}

uint64_t vela_settings_hash(const char *settings)
{
    uint64_t sum = 0;
    for (const char *at = settings, *end; at && *at; at = end) {
        end = after(after(at));
        sum += vela_hash_bytes(at, (size_t)(end - at));
    }
    return sum;
}
