/* Reads the nodes of the tree as the types that a format expects. */
#include "assets/yaml/yaml.h"

#include <float.h>
#include <locale.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool vela_yaml_fail(const vela_yaml *node, vela_error *error, const char *format, ...)
{
    char cause[sizeof error->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    return vela_fail(error, VELA_ERROR_FORMAT, "line %u: %s", node->line, cause);
}

const vela_yaml *vela_yaml_get(const vela_yaml *map, const char *key)
{
    for (const vela_yaml *at = map && map->kind == VELA_YAML_MAP ? map->first : NULL; at;
         at = at->next)
        if (!strcmp(at->key, key))
            return at->kind == VELA_YAML_TEXT && !at->text[0] ? NULL : at;
    return NULL;
}

bool vela_yaml_expect(const vela_yaml *node, vela_yaml_kind kind, vela_error *error)
{
    static const char *const kinds[] = {"a single value", "a list", "a mapping of keys to values"};
    return !node || node->kind == kind ||
           vela_yaml_fail(node, error, "%s must be %s", node->key, kinds[kind]);
}

static bool find_word(const char *words, const char *word,
                      int (*compare)(const char *, const char *, size_t), uint32_t *position)
{
    for (uint32_t i = 0; *words; i++, words += *words == ' ') {
        size_t length = strcspn(words, " ");
        if (!compare(words, word, length) && !word[length]) {
            *position = i;
            return true;
        }
        words += length;
    }
    return false;
}

bool vela_yaml_check_keys(const vela_yaml *map, const char *keys, vela_error *error)
{
    if (!vela_yaml_expect(map, VELA_YAML_MAP, error))
        return false;
    for (const vela_yaml *at = map ? map->first : NULL; at; at = at->next)
        if (!find_word(keys, at->key, strncmp, &(uint32_t){0}))
            return vela_yaml_fail(at, error, "'%s' is not a key here; these are: %s", at->key,
                                  keys);
    return true;
}

bool vela_yaml_text(const vela_yaml *node, const char **text, vela_error *error)
{
    if (!vela_yaml_expect(node, VELA_YAML_TEXT, error))
        return false;
    if (node)
        *text = node->text;
    return true;
}

bool vela_yaml_choice(const vela_yaml *node, const char *words, uint32_t *position,
                      vela_error *error)
{
    return !node || (vela_yaml_expect(node, VELA_YAML_TEXT, error) &&
                     (find_word(words, node->text, strncasecmp, position) ||
                      vela_yaml_fail(node, error, "%s is '%s', but must be one of: %s", node->key,
                                     node->text, words)));
}

bool vela_yaml_bool(const vela_yaml *node, bool *value, vela_error *error)
{
    uint32_t position = *value;
    if (!vela_yaml_choice(node, "false true no yes off on", &position, error))
        return false;
    *value = position % 2;
    return true;
}

bool vela_yaml_number(const vela_yaml *node, double *value, vela_error *error)
{
    if (!node || !vela_yaml_expect(node, VELA_YAML_TEXT, error))
        return !node;
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return vela_fail_memory(error);
    char *end;
    double number = strtod_l(node->text, &end, plain);
    freelocale(plain);
    if (end == node->text || *end || !(fabs(number) <= FLT_MAX))
        return vela_yaml_fail(node, error, "%s is '%s', but must be a number such as 0.5",
                              node->key, node->text);
    *value = number;
    return true;
}

bool vela_yaml_float(const vela_yaml *node, float *value, vela_error *error)
{
    double number = 0;
    if (!vela_yaml_number(node, &number, error))
        return false;
    if (node)
        *value = (float)number;
    return true;
}

bool vela_yaml_integer(const vela_yaml *node, uint32_t least, uint32_t most, uint32_t *value,
                       vela_error *error)
{
    double number = 0;
    if (!node)
        return true;
    if (!vela_yaml_number(node, &number, NULL) || number < least || number > most ||
        number != floor(number))
        return vela_yaml_fail(node, error, "%s is '%s', but must be a whole number from %u to %u",
                              node->key, node->text, least, most);
    *value = (uint32_t)number;
    return true;
}

bool vela_yaml_floats(const vela_yaml *node, uint32_t least, uint32_t most, float *values,
                      vela_error *error)
{
    if (!node || (node->kind == VELA_YAML_TEXT && least == 1))
        return vela_yaml_float(node, values, error);
    if (node->kind != VELA_YAML_LIST || node->count < least || node->count > most)
        return least == most
                   ? vela_yaml_fail(node, error, "%s must be a list of %u numbers", node->key, most)
                   : vela_yaml_fail(node, error, "%s must be a list of %u to %u numbers", node->key,
                                    least, most);
    for (const vela_yaml *item = node->first; item; item = item->next)
        if (!vela_yaml_float(item, values++, error))
            return false;
    return true;
}
