/* Reads .kinds files: node kinds, and the declarations of functions. */
#include "trigger/export/language.h"

const vela_trigger_kind *vela_trigger_kind_at(const vela_trigger_graph *graph, uint32_t position)
{
    return position < graph->kinds.count ? &graph->kinds.items[position]->shown : NULL;
}

const vela_kind_entry *vela_trigger_find_kind(const vela_trigger_graph *graph, const char *name)
{
    for (uint32_t i = 0; i < graph->kinds.count; i++)
        if (!strcmp(graph->kinds.items[i]->shown.name, name))
            return graph->kinds.items[i];
    return NULL;
}

static bool take(const char **at, const char *mark)
{
    *at += strspn(*at, " ");
    bool found = !strncmp(*at, mark, strlen(mark));
    *at += found ? strlen(mark) : 0;
    return found;
}

static bool take_type(const char **at, vela_trigger_type *type)
{
    for (*type = VELA_TRIGGER_BOOLEAN; vela_trigger_type_name(*type); ++*type)
        if (take(at, vela_trigger_type_name(*type)))
            return true;
    return false;
}

static bool parse_signature(const char *at, vela_trigger_signature *signature)
{
    signature->is_action = take(&at, "action ");
    size_t length = strspn(at, VELA_NAME_CHARACTERS);
    if (length > VELA_MAX_TRIGGER_NAME)
        return false;
    memcpy(signature->name, at, length);
    at += length;
    if (!vela_trigger_check_name(signature->name, NULL) || !take(&at, "("))
        return false;
    for (uint32_t *count = &signature->argument_count; !take(&at, ")"); ++*count)
        if (*count == VELA_MAX_TRIGGER_ARGUMENTS || (*count && !take(&at, ",")) ||
            !take_type(&at, &signature->arguments[*count]))
            return false;
    if (!take(&at, ":"))
        signature->is_action = true;
    else if (!take_type(&at, &signature->result))
        return false;
    return !at[strspn(at, " ")];
}

bool vela_trigger_signature_parse(const char *declaration, vela_trigger_signature *signature,
                                  vela_error *error)
{
    vela_trigger_signature parsed = {0};
    if (!declaration || !parse_signature(declaration, &parsed))
        return vela_fail(error, VELA_ERROR_ARGUMENT,
                         "'%s' is not a declaration such as \"action hit(node, number): boolean\", "
                         "with up to %d arguments",
                         declaration ? declaration : "", VELA_MAX_TRIGGER_ARGUMENTS);
    *signature = parsed;
    return true;
}

static bool add_function(vela_trigger_graph *graph, const char *declaration, vela_error *error)
{
    vela_trigger_signature signature;
    if (!vela_trigger_signature_parse(declaration, &signature, error))
        return false;
    if (vela_trigger_find_function(graph, signature.name) ||
        vela_trigger_is_reserved(signature.name))
        return vela_fail(error, VELA_ERROR_EXISTS, "the name '%s' is taken", signature.name);
    return vela_array_push(&graph->allocator, &graph->functions, signature) ||
           vela_fail_memory(error);
}

static bool read_slots(vela_kind_entry *kind, vela_trigger_pin *pins, const vela_yaml *top,
                       const char *key, vela_error *error)
{
    const vela_yaml *map = vela_yaml_get(top, key);
    if (!vela_yaml_expect(map, VELA_YAML_MAP, error))
        return false;
    for (const vela_yaml *at = map ? map->first : NULL; at; at = at->next) {
        if (kind->slot_count == VELA_MAX_TRIGGER_PINS)
            return vela_yaml_fail(at, error, "a kind may have %d pins, with its state",
                                  VELA_MAX_TRIGGER_PINS);
        if (!vela_trigger_check_name(at->key, error))
            return vela_error_prefix(error, "line %u", at->line);
        bool is_taken = vela_trigger_is_reserved(at->key);
        for (uint32_t i = 0; i < kind->slot_count; i++)
            is_taken |= !strcmp(pins[i].name, at->key);
        if (is_taken)
            return vela_yaml_fail(at, error, "the name '%s' is taken", at->key);
        vela_trigger_pin *pin = &pins[kind->slot_count++];
        *pin = (vela_trigger_pin){at->key, .is_output = strcmp(key, "inputs") != 0};
        if (!vela_trigger_read_typed(at, &pin->type, &pin->initial, error))
            return false;
        if (pin->type == VELA_TRIGGER_FLOW && !strcmp(key, "state"))
            return vela_yaml_fail(at, error, "state cannot be a flow");
        kind->is_pure &= pin->type != VELA_TRIGGER_FLOW && strcmp(key, "state") != 0;
    }
    return true;
}

/* Whether a kind has to give code for the pin. */
static bool takes_code(const vela_kind_entry *kind, const vela_trigger_pin *pin)
{
    return kind->is_pure ? pin->is_output : !pin->is_output && pin->type == VELA_TRIGGER_FLOW;
}

static uint32_t code_position(const vela_kind_entry *kind, const char *key)
{
    for (uint32_t i = 0; i < kind->shown.pin_count; i++)
        if (takes_code(kind, &kind->shown.pins[i]) && !strcmp(kind->shown.pins[i].name, key))
            return i;
    if (!kind->is_pure && !strcmp(key, "start"))
        return VELA_CODE_START;
    return !kind->is_pure && !strcmp(key, "tick") ? VELA_CODE_TICK : VELA_CODE_COUNT;
}

static bool read_code(vela_trigger_graph *graph, vela_kind_entry *kind, const vela_yaml *top,
                      vela_error *error)
{
    const vela_yaml *map = vela_yaml_get(top, "code");
    if (!vela_yaml_expect(map, VELA_YAML_MAP, error))
        return false;
    for (const vela_yaml *at = map ? map->first : NULL; at; at = at->next) {
        uint32_t position = code_position(kind, at->key);
        if (position == VELA_CODE_COUNT)
            return vela_yaml_fail(at, error, "'%s' is not %s", at->key,
                                  kind->is_pure ? "an output" : "a flow input, start or tick");
        if (!vela_yaml_text(at, &kind->code[position].source, error))
            return false;
        if (!vela_trigger_check_code(graph, kind, position, error))
            return vela_error_prefix(error, "line %u: the code for '%s'", at->line, at->key);
    }
    for (uint32_t i = 0; i < kind->shown.pin_count; i++)
        if (takes_code(kind, &kind->shown.pins[i]) && !kind->code[i].source)
            return vela_yaml_fail(top, error, "there is no code for '%s'",
                                  kind->shown.pins[i].name);
    return true;
}

static bool add_kind(vela_trigger_graph *graph, const vela_kind_entry *kind, vela_error *error)
{
    vela_kind_entry *copy = vela_arena_copy(&graph->arena, kind, 1, sizeof *kind);
    return (copy &&
            (copy->shown.pins = vela_arena_copy(&graph->arena, kind->shown.pins, kind->slot_count,
                                                sizeof(vela_trigger_pin))) &&
            vela_array_push(&graph->allocator, &graph->kinds, copy)) ||
           vela_fail_memory(error);
}

static bool read_kind(vela_trigger_graph *graph, const vela_yaml *top, vela_error *error)
{
    if (!vela_trigger_check_name(top->key, error))
        return vela_error_prefix(error, "line %u", top->key_line);
    if (vela_trigger_find_kind(graph, top->key))
        return vela_yaml_fail(top, error, "there is such a kind already");
    vela_trigger_pin pins[VELA_MAX_TRIGGER_PINS];
    vela_kind_entry kind = {{top->key, "game", "", pins}, .is_pure = true};
    if (!vela_yaml_check_keys(top, "group help inputs outputs state code", error) ||
        !vela_yaml_text(vela_yaml_get(top, "group"), &kind.shown.group, error) ||
        !vela_yaml_text(vela_yaml_get(top, "help"), &kind.shown.help, error) ||
        !read_slots(&kind, pins, top, "inputs", error) ||
        !read_slots(&kind, pins, top, "outputs", error))
        return false;
    kind.shown.pin_count = kind.slot_count;
    const vela_yaml *code = vela_yaml_get(top, "code");
    kind.is_pure &= !vela_yaml_get(code, "start") && !vela_yaml_get(code, "tick");
    return read_slots(&kind, pins, top, "state", error) && read_code(graph, &kind, top, error) &&
           add_kind(graph, &kind, error);
}

static bool read_file(vela_trigger_graph *graph, const vela_yaml *top, vela_error *error)
{
    const vela_yaml *functions = vela_yaml_get(top, "functions");
    const vela_yaml *kinds = vela_yaml_get(top, "kinds");
    if (!vela_yaml_check_keys(top, "version functions kinds", error) ||
        !vela_yaml_expect(functions, VELA_YAML_LIST, error) ||
        !vela_yaml_expect(kinds, VELA_YAML_MAP, error))
        return false;
    for (const vela_yaml *at = functions ? functions->first : NULL; at; at = at->next) {
        if (at->kind != VELA_YAML_TEXT)
            return vela_yaml_fail(at, error, "put the declaration in quotes");
        if (!add_function(graph, at->text, error))
            return vela_error_prefix(error, "line %u", at->line);
    }
    for (const vela_yaml *at = kinds ? kinds->first : NULL; at; at = at->next)
        if (!read_kind(graph, at, error))
            return vela_error_prefix(error, "kind '%s'", at->key);
    return true;
}

bool vela_trigger_add_kinds(vela_trigger_graph *graph, const void *bytes, size_t size,
                            vela_error *error)
{
    uint32_t kinds = graph->kinds.count, functions = graph->functions.count;
    const vela_yaml *top = vela_yaml_parse(&graph->arena, bytes, size, VELA_TRIGGER_VERSION, error);
    if (top && read_file(graph, top, error))
        return true;
    graph->kinds.count = kinds;
    graph->functions.count = functions;
    return false;
}

bool vela_trigger_add_builtins(vela_trigger_graph *graph, vela_error *error)
{
    uint32_t count;
    const vela_trigger_native *natives = vela_trigger_builtins(&count);
    for (uint32_t i = 0; i < count; i++)
        if (!add_function(graph, natives[i].declaration, error))
            return false;
    return vela_trigger_add_kinds(graph, vela_trigger_builtin_kinds,
                                  strlen(vela_trigger_builtin_kinds), error);
}

static bool add_accessor(vela_trigger_graph *graph, vela_kind_entry *kind, vela_error *error)
{
    char name[sizeof "get " + VELA_MAX_TRIGGER_NAME];
    int length = snprintf(name, sizeof name, "%s %s", kind->shown.name, kind->variable->shown.name);
    kind->slot_count = kind->shown.pin_count + 1;
    if (!(kind->shown.name = vela_arena_copy_text(&graph->arena, name, length)))
        return vela_fail_memory(error);
    return vela_trigger_check_code(graph, kind, 0, error) && add_kind(graph, kind, error);
}

bool vela_trigger_add_variable_kinds(vela_trigger_graph *graph, const vela_variable_entry *variable,
                                     vela_error *error)
{
    vela_trigger_type type = variable->shown.type;
    const vela_trigger_pin get_pins[] = {{"value", type, true}, {"variable", type, true}};
    const vela_trigger_pin set_pins[] = {{"in"},
                                         {"value", type, false, vela_trigger_default(type)},
                                         {"next", .is_output = true},
                                         {"variable", type, true}};
    vela_kind_entry get = {{"get", "variables", "The variable as it is now.", get_pins, 1},
                           .is_pure = true,
                           .variable = variable,
                           .code = {{"variable"}}};
    vela_kind_entry set = {{"set", "variables", "Changes the variable.", set_pins, 3},
                           .variable = variable,
                           .code = {{"variable = value; next();"}}};
    uint32_t count = graph->kinds.count;
    if (add_accessor(graph, &get, error) && add_accessor(graph, &set, error))
        return true;
    graph->kinds.count = count;
    return false;
}
