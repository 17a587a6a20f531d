/* Reads a module's first line, and the ports of its function. */
#include "render/shader/scanner.h"

#include <stdio.h>

static bool check_conditions(const vela_scanner *in, const char *conditions)
{
    for (size_t length; *(conditions += strspn(conditions, " \t")); conditions += length) {
        conditions += *conditions == '!';
        length = strcspn(conditions, " \t");
        if (!vela_is_word(conditions, length))
            return vela_expected(in, "conditions such as COLORS or !UNLIT");
    }
    return true;
}

bool vela_scan_module(vela_scanner *in, const char *end)
{
    vela_source_line at = vela_scanner_location(in);
    vela_module module = {.passage = {at, end}};
    bool vertex = vela_take_keyword(in, "vertex");
    if (!(vertex || vela_take_keyword(in, "fragment")) || in->at > end)
        return vela_fail_at(at, in->error, "expected 'vertex' or 'fragment'");
    module.stage = vertex ? VELA_STAGE_VERTEX : VELA_STAGE_FRAGMENT;
    if (in->file->modules.count == VELA_MOST_MODULES)
        return vela_fail_at(at, in->error, "a program may have %d modules", VELA_MOST_MODULES);
    vela_arena *arena = &in->program->arena;
    module.conditions = vela_arena_copy_text(arena, in->at, (size_t)(end - in->at));
    if (!module.conditions || !vela_array_push(&arena->allocator, &in->file->modules, module))
        return vela_fail_memory(in->error);
    return check_conditions(in, module.conditions);
}

static bool take_port(vela_scanner *in, vela_port *port)
{
    vela_take_keyword(in, "const");
    bool both = vela_take_keyword(in, "inout");
    port->out = both || vela_take_keyword(in, "out");
    port->in = both || !port->out;
    vela_take_keyword(in, "in");
    return vela_take_word(in, port->type) && vela_take_word(in, port->name);
}

/* A function that cannot be a module's is no fault until it turns out to be the last. */
bool vela_scan_function(vela_scanner *in, vela_module *module)
{
    module->function = vela_scanner_location(in);
    module->port_count = 0;
    if (!vela_take_word(in, module->name) || !vela_take_sign(in, '('))
        return vela_expected(in, "a function's name and '('");
    uint32_t count = 0;
    bool plain;
    do
        plain = count < VELA_MOST_PORTS && take_port(in, &module->ports[count++]);
    while (plain && vela_take_sign(in, ','));
    if (plain && vela_take_sign(in, ')'))
        module->port_count = count;
    return true;
}

bool vela_module_rewire(vela_module *copy, const vela_module *original, uint32_t position,
                        const char *own, const char *value)
{
    bool found = false;
    for (uint32_t i = 0; i < original->port_count; i++) {
        vela_port *port = &copy->ports[i];
        if (strcmp(original->ports[i].name, own) != 0)
            continue;
        found = true;
        if (strcmp(value, VELA_NO_VALUE) != 0) {
            snprintf(port->name, sizeof port->name, "%s", value);
        } else {
            snprintf(port->name, sizeof port->name, "vela_zero_%u_%u", position, i);
            port->in = port->out = false;
        }
    }
    return found;
}
