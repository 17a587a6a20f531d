/* Native modules, and the declarations of their functions. */
#include <ctype.h>

#include "script/host/host.h"

static const char *const TYPE_NAMES[SCRIPT_TYPE_COUNT] = {
    "", "number", "boolean", "node", "asset", "vec3", "vec4", "text", "json", "bytes"};

static uint32_t word_length(const char *text)
{
    uint32_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

static bool take(const char **text, char symbol)
{
    *text += strspn(*text, " ");
    if (**text != symbol)
        return false;
    *text += symbol != 0;
    return true;
}

static uint8_t take_type(const char **text)
{
    *text += strspn(*text, " ");
    uint32_t length = word_length(*text);
    for (int type = SCRIPT_NUMBER; type < SCRIPT_TYPE_COUNT; type++) {
        if (strlen(TYPE_NAMES[type]) == length && memcmp(TYPE_NAMES[type], *text, length) == 0) {
            *text += length;
            return (uint8_t)type;
        }
    }
    return SCRIPT_NOTHING;
}

static bool parse(const char *text, script_native *native)
{
    native->name_length = word_length(text);
    text += native->name_length;
    if (!native->name_length || !take(&text, '('))
        return false;
    while (!take(&text, ')')) {
        if (native->parameter_count == VELA_MAX_SCRIPT_ARGUMENTS ||
            (native->parameter_count && !take(&text, ',')))
            return false;
        native->parameters[native->parameter_count] = take_type(&text);
        if (!native->parameters[native->parameter_count++])
            return false;
    }
    if (take(&text, ':')) {
        native->result = take_type(&text);
        if (!native->result)
            return false;
    }
    return take(&text, 0);
}

static bool declare(const vela_script_module *module, uint32_t number, script_native *natives,
                    vela_error *error)
{
    for (uint32_t i = 0; i < module->function_count; i++) {
        const vela_script_function *function = &module->functions[i];
        natives[i] = (script_native){function, number};
        if (!function->declaration || !function->run || function->calling > VELA_CALL_BY_MESSAGE)
            return script_fail(error, VELA_ERROR_ARGUMENT,
                               "function %u needs a declaration, code and a way of calling", i);
        if (!parse(function->declaration, &natives[i]))
            return script_fail(error, VELA_ERROR_ARGUMENT,
                               "'%s' is not a declaration such as 'damage(node, number): boolean', "
                               "with up to %d of number, boolean, node, asset, vec3, vec4, text, "
                               "json and bytes",
                               function->declaration, VELA_MAX_SCRIPT_ARGUMENTS);
        for (uint32_t j = 0; j < i; j++)
            if (natives[j].name_length == natives[i].name_length &&
                !memcmp(module->functions[j].declaration, function->declaration,
                        natives[i].name_length))
                return script_fail(error, VELA_ERROR_EXISTS, "'%s' repeats a name",
                                   function->declaration);
    }
    return true;
}

bool vela_scripts_add_module(vela_scripts *scripts, const vela_script_module *module,
                             vela_error *error)
{
    if (!module || !module->name || !module->name[0] ||
        (module->function_count && !module->functions))
        return script_fail(error, VELA_ERROR_ARGUMENT, "a module needs a name and its functions");
    uint32_t count;
    const vela_script_module *modules = vela_scripts_modules(scripts, &count);
    for (uint32_t i = 0; i < count; i++)
        if (strcmp(modules[i].name, module->name) == 0)
            return script_fail(error, VELA_ERROR_EXISTS, "there is a module '%s' already",
                               module->name);

    size_t before = scripts->natives.size;
    script_native *natives = vela_scripts_extend(scripts, &scripts->natives,
                                                 module->function_count * sizeof *natives, error);
    vela_script_module *kept =
        natives && declare(module, count, natives, error)
            ? vela_scripts_extend(scripts, &scripts->modules, sizeof *kept, error)
            : NULL;
    if (!kept) {
        scripts->natives.size = before;
        return vela_error_prefix(error, "module '%s'", module->name);
    }
    *kept = *module;
    return true;
}

const script_native *vela_scripts_native(const vela_scripts *scripts, double number)
{
    size_t count = scripts->natives.size / sizeof(script_native);
    const script_native *natives = scripts->natives.bytes;
    return number >= 0 && number < (double)count ? &natives[(size_t)number] : NULL;
}

JSValueRef vela_scripts_describe(vela_scripts *scripts, double number)
{
    JSContextRef context = scripts->context;
    const script_native *native = vela_scripts_native(scripts, number);
    if (!native)
        return JSValueMakeUndefined(context);
    uint32_t count;
    JSObjectRef list = JSObjectMakeArray(context, 0, NULL, NULL);
    const char *module = vela_scripts_modules(scripts, &count)[native->module].name;
    bool by_message = native->function->calling == VELA_CALL_BY_MESSAGE;
    JSObjectSetPropertyAtIndex(context, list, 0, vela_engine_text(context, module), NULL);
    JSObjectSetPropertyAtIndex(context, list, 1,
                               vela_engine_text(context, native->function->declaration), NULL);
    JSObjectSetPropertyAtIndex(context, list, 2, JSValueMakeBoolean(context, by_message), NULL);
    JSObjectSetPropertyAtIndex(context, list, 3, JSValueMakeNumber(context, native->result), NULL);
    for (uint32_t i = 0; i < native->parameter_count; i++)
        JSObjectSetPropertyAtIndex(context, list, 4 + i,
                                   JSValueMakeNumber(context, native->parameters[i]), NULL);
    return list;
}
