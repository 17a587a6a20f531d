#include "render/shader/module.h"

#include <ctype.h>
#include <string.h>

static const char marker[] = "#pragma module ";

const char *vela_module_find(const char *text)
{
    return strstr(text, marker);
}

static bool take_sign(const char **at, char sign)
{
    *at += strspn(*at, " \t\r\n");
    bool found = **at == sign;
    *at += found;
    return found;
}

static bool take_word(const char **at, vela_word word)
{
    *at += strspn(*at, " \t\r\n");
    size_t length = 0;
    while (isalnum((unsigned char)(*at)[length]) || (*at)[length] == '_')
        length++;
    if (!length || length > VELA_LONGEST_WORD)
        return false;
    memcpy(word, *at, length);
    word[length] = 0;
    *at += length;
    return true;
}

/* Each of these returns NULL, or what it expected at `*at`. */

static const char *parse_conditions(const char **at, const char *const *feature_names,
                                    vela_module *module)
{
    vela_word word;
    if (!take_word(at, word) || (strcmp(word, "vertex") != 0 && strcmp(word, "fragment") != 0))
        return "'vertex' or 'fragment'";
    module->stage = strcmp(word, "vertex") == 0 ? VELA_STAGE_VERTEX : VELA_STAGE_FRAGMENT;
    while (*(*at += strspn(*at, " \t\r")) != '\n') {
        uint32_t *features = take_sign(at, '!') ? &module->excluded : &module->required, bit = 0;
        bool named = take_word(at, word);
        while (named && feature_names[bit] && strcmp(feature_names[bit], word) != 0)
            bit++;
        if (!named || !feature_names[bit])
            return "the name of a feature";
        *features |= 1u << bit;
    }
    return NULL;
}

static const char *parse_port(const char **at, vela_port *port)
{
    vela_word direction = "";
    take_word(at, direction);
    bool both = !strcmp(direction, "inout");
    port->in = both || !strcmp(direction, "in");
    port->out = both || !strcmp(direction, "out");
    if (!port->in && !port->out)
        return "'in', 'out' or 'inout'";
    return take_word(at, port->type) && take_word(at, port->name) ? NULL : "a type and a name";
}

static const char *parse_function(const char **at, vela_module *module)
{
    const char *line = strstr(*at, "\nvoid ");
    if (!line || line >= module->end)
        return "a void function";
    *at = line + strlen("\nvoid ");
    if (!take_word(at, module->name) || !take_sign(at, '('))
        return "a function's name and '('";
    do {
        if (module->port_count == VELA_MOST_PORTS)
            return "at most 12 parameters";
        const char *expected = parse_port(at, &module->ports[module->port_count++]);
        if (expected)
            return expected;
    } while (take_sign(at, ','));
    return take_sign(at, ')') ? NULL : "',' or ')'";
}

bool vela_module_parse(const vela_shader_file *file, const char *start,
                       const char *const *feature_names, vela_module *module, vela_error *error)
{
    const char *at = start + strlen(marker), *next = vela_module_find(at);
    *module = (vela_module){.end = next ? next : at + strlen(at)};
    const char *expected = parse_conditions(&at, feature_names, module);
    module->text = at;
    if (!expected && !(expected = parse_function(&at, module)))
        return true;

    int line = 1;
    for (const char *letter = file->text; letter < at; letter++)
        line += *letter == '\n';
    return vela_fail(error, VELA_ERROR_FORMAT, "%s:%d: expected %s", file->name, line, expected);
}
