#include "trigger/graph/literal.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

#include "app/input/key_names.h"

vela_trigger_key_text vela_trigger_key_name(vela_key key)
{
    vela_trigger_key_text name = {""};
    const char *words = vela_name_key(key);
    for (size_t i = 0; words && words[i]; i++)
        name.text[i] = (char)(words[i] == ' ' ? '_' : words[i] | 0x20); /* Digits have that bit. */
    return name;
}

const char *vela_trigger_type_name(vela_trigger_type type)
{
    static const char *const names[] = {"flow", "boolean", "number", "text", "vec3", "node", "key"};
    return (unsigned)type < VELA_COUNT_OF(names) ? names[type] : NULL;
}

bool vela_trigger_check_name(const char *name, vela_error *error)
{
    size_t length = name ? strlen(name) : 0;
    if (length && length <= VELA_MAX_TRIGGER_NAME && !strchr("0123456789_", name[0]) &&
        strspn(name, VELA_NAME_CHARACTERS) == length && name[length - 1] != '_' &&
        !strstr(name, "__"))
        return true;
    return vela_fail(error, VELA_ERROR_ARGUMENT,
                     "'%.80s' is not a name: use up to %d ASCII letters, digits and single "
                     "underscores between them, starting with a letter",
                     length ? name : "", VELA_MAX_TRIGGER_NAME);
}

bool vela_trigger_check_utf8(const char *text, vela_error *error)
{
    if (!text)
        return vela_fail(error, VELA_ERROR_ARGUMENT, "the text is NULL");
    for (int length; *text; text += length)
        if (!(length = vela_character_length(text)))
            return vela_fail(error, VELA_ERROR_ARGUMENT, "the text is not UTF-8");
    return true;
}

bool vela_trigger_check_text(const char *text, vela_error *error)
{
    return vela_trigger_check_utf8(text, error) &&
           (strlen(text) <= VELA_MAX_TRIGGER_TEXT ||
            vela_fail(error, VELA_ERROR_LIMIT, "the text has %zu bytes, and the limit is %d",
                      strlen(text), VELA_MAX_TRIGGER_TEXT));
}

vela_trigger_value vela_trigger_default(vela_trigger_type type)
{
    if (vela_trigger_holds_text(type))
        return (vela_trigger_value){.text = type == VELA_TRIGGER_NODE ? "." : ""};
    return type == VELA_TRIGGER_KEY ? (vela_trigger_value){.number = VELA_KEY_SPACE}
                                    : (vela_trigger_value){0};
}

bool vela_trigger_check_value(vela_trigger_type type, vela_trigger_value value, vela_error *error)
{
    switch (type) {
    case VELA_TRIGGER_BOOLEAN:
        return true;
    case VELA_TRIGGER_NUMBER:
        return fabs(value.number) <= FLT_MAX ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "the number is not finite as a float");
    case VELA_TRIGGER_VEC3:
        return (isfinite(value.vec3.x) && isfinite(value.vec3.y) && isfinite(value.vec3.z)) ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "the vector is not finite");
    case VELA_TRIGGER_TEXT:
    case VELA_TRIGGER_NODE:
        return vela_trigger_check_text(value.text, error);
    case VELA_TRIGGER_KEY:
        return (value.number >= 0 && value.number < VELA_KEY_COUNT &&
                value.number == floor(value.number) && vela_name_key((vela_key)value.number)) ||
               vela_fail(error, VELA_ERROR_ARGUMENT, "there is no such key");
    default:
        return vela_fail(error, VELA_ERROR_ARGUMENT, "a flow has no value");
    }
}

bool vela_trigger_same_value(vela_trigger_type type, vela_trigger_value a, vela_trigger_value b)
{
    if (vela_trigger_holds_text(type))
        return !strcmp(a.text, b.text);
    if (type == VELA_TRIGGER_VEC3)
        return a.vec3.x == b.vec3.x && a.vec3.y == b.vec3.y && a.vec3.z == b.vec3.z;
    return type == VELA_TRIGGER_BOOLEAN ? a.boolean == b.boolean : a.number == b.number;
}

static bool read_key(const vela_yaml *node, double *key, vela_error *error)
{
    for (int i = 0; i < VELA_KEY_COUNT; i++) {
        if (vela_name_key(i) && !strcasecmp(vela_trigger_key_name(i).text, node->text)) {
            *key = i;
            return true;
        }
    }
    return vela_yaml_fail(node, error, "'%s' is not a key such as w, space, left or left_shift",
                          node->text);
}

bool vela_trigger_read_value(const vela_yaml *node, vela_trigger_type type,
                             vela_trigger_value *value, vela_error *error)
{
    *value = (vela_trigger_value){0};
    switch (type) {
    case VELA_TRIGGER_BOOLEAN:
        return vela_yaml_bool(node, &value->boolean, error);
    case VELA_TRIGGER_NUMBER:
        return vela_yaml_number(node, &value->number, error);
    case VELA_TRIGGER_VEC3: {
        float items[3] = {0};
        bool ok = vela_yaml_floats(node, 3, 3, items, error);
        value->vec3 = (vela_vec3){items[0], items[1], items[2]};
        return ok;
    }
    case VELA_TRIGGER_TEXT:
    case VELA_TRIGGER_NODE:
        return vela_yaml_text(node, &value->text, error) &&
               (vela_trigger_check_text(value->text, error) ||
                vela_error_prefix(error, "line %u", node->line));
    case VELA_TRIGGER_KEY:
        return read_key(node, &value->number, error);
    default:
        return vela_yaml_fail(node, error, "a flow has no value");
    }
}

bool vela_trigger_read_typed(const vela_yaml *node, vela_trigger_type *type,
                             vela_trigger_value *value, vela_error *error)
{
    bool has_value = node->kind == VELA_YAML_LIST && node->count == 2;
    if (!has_value && node->kind != VELA_YAML_TEXT)
        return vela_yaml_fail(node, error, "%s must be a type, or a type and a value: [number, 1]",
                              node->key);
    uint32_t position = 0;
    if (!vela_yaml_choice(has_value ? node->first : node, "flow boolean number text vec3 node key",
                          &position, error))
        return false;
    *type = (vela_trigger_type)position;
    *value = vela_trigger_default(*type);
    return !has_value || vela_trigger_read_value(node->first->next, *type, value, error);
}

void vela_trigger_format_number(char text[VELA_TRIGGER_NUMBER_SIZE], double number, bool is_float)
{
    _Static_assert(VELA_TRIGGER_NUMBER_SIZE == VELA_NUMBER_SIZE, "the sizes agree");
    vela_format_number(text, number, is_float);
}

void vela_trigger_write_number(vela_text *out, double number, bool is_float)
{
    char text[VELA_TRIGGER_NUMBER_SIZE];
    vela_trigger_format_number(text, number, is_float);
    vela_text_append(out, text);
}

/* Controls, line separators, marks that turn the direction of text, and what YAML forbids. */
static bool is_unprintable(uint32_t point)
{
    return point < ' ' || (point >= 0x7f && point <= 0xa0) || point == 0x61c ||
           (point >= 0x200b && point <= 0x200f) || (point >= 0x2028 && point <= 0x202e) ||
           (point >= 0x2060 && point <= 0x206f) || point == 0xfeff || point == 0xfffe ||
           point == 0xffff;
}

void vela_trigger_write_quoted(vela_text *out, const char *text, bool for_c)
{
    vela_text_append(out, "\"");
    for (const char *at = text; *at;) {
        int length = vela_character_length(at);
        uint32_t point = (unsigned char)*at & (length == 1 ? 0x7f : 0x7f >> length);
        for (int i = 1; i < length; i++)
            point = point << 6 | (at[i] & 0x3f);
        bool starts_trigraph = for_c && point == '?' && at > text && at[-1] == '?';
        if (point == '"' || point == '\\' || point == '\n' || starts_trigraph)
            vela_text_printf(out, "\\%c", point == '\n' ? 'n' : *at);
        else if (!is_unprintable(point))
            vela_text_append_bytes(out, at, length);
        else if (!for_c)
            vela_text_printf(out, "\\u%04x", point);
        else
            for (int i = 0; i < length; i++)
                vela_text_printf(out, "\\%03o", (unsigned char)at[i]);
        at += length;
    }
    vela_text_append(out, "\"");
}

void vela_trigger_write_value(vela_text *out, vela_trigger_type type, vela_trigger_value value)
{
    if (vela_trigger_holds_text(type)) {
        vela_trigger_write_quoted(out, value.text, false);
    } else if (type == VELA_TRIGGER_VEC3) {
        const float items[] = {value.vec3.x, value.vec3.y, value.vec3.z};
        for (int i = 0; i < 3; i++) {
            vela_text_append(out, i ? ", " : "[");
            vela_trigger_write_number(out, items[i], true);
        }
        vela_text_append(out, "]");
    } else if (type == VELA_TRIGGER_KEY) {
        vela_text_append(out, vela_trigger_key_name((vela_key)value.number).text);
    } else if (type == VELA_TRIGGER_BOOLEAN) {
        vela_text_append(out, value.boolean ? "true" : "false");
    } else {
        vela_trigger_write_number(out, value.number, false);
    }
}
