/* Components of any type, through their field descriptions. Only described bytes cross. */
#include "script/bindings/bindings.h"

#define BUILT_IN "vela." /* Starts the names of the engine's own. Scripts may leave it out. */
#define MAX_FIELDS 64
#define MAX_SIZE 65536

const vela_component_desc *vela_binding_component(const vela_script_call *call, double number,
                                                  vela_component *component, vela_error *error)
{
    *component = vela_component_at(GRAPH, script_whole(number));
    if (!component->id)
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is no such component");
    return component->id ? vela_component_describe(GRAPH, *component) : NULL;
}

bool vela_binding_may_write(const vela_script_call *call, vela_component component,
                            vela_error *error)
{
    const vela_component_desc *desc = vela_component_describe(GRAPH, component);
    if (!desc->field_count && strncmp(desc->name, BUILT_IN, strlen(BUILT_IN)) == 0)
        return script_fail(error, VELA_ERROR_ARGUMENT, "'%s' is only to be read", desc->name);
    return !desc->size || desc->field_count ||
           script_fail(error, VELA_ERROR_ARGUMENT, "'%s' describes no fields", desc->name);
}

static size_t field_size(const vela_field *field)
{
    return vela_field_type_size(field->type) * (field->count ? field->count : 1);
}

static void copy_fields(const vela_component_desc *desc, char *to, const char *from)
{
    for (const vela_field *field = desc->fields; field < desc->fields + desc->field_count; field++)
        memcpy(to + field->offset, from + field->offset, field_size(field));
}

/* The result is its number, its size and its number of fields; or -1. */
BINDING(find)
{
    vela_component wanted = vela_component_find(GRAPH, ARGUMENT(0, text));
    if (!wanted.id) {
        char name[64];
        snprintf(name, sizeof name, BUILT_IN "%s", ARGUMENT(0, text));
        wanted = vela_component_find(GRAPH, name);
    }
    call->result.vec3.x = -1;
    for (uint32_t i = 0; wanted.id; i++) {
        if (vela_component_at(GRAPH, i).id == wanted.id) {
            const vela_component_desc *desc = vela_component_describe(GRAPH, wanted);
            call->result.vec3 = (vela_vec3){i, desc->size, desc->field_count};
            break;
        }
    }
    return true;
}

/* Fills in the field's type, offset and count, and returns its name. */
BINDING(describe_field)
{
    vela_component component;
    const vela_component_desc *desc =
        vela_binding_component(call, ARGUMENT(0, number), &component, error);
    uint32_t position = script_whole(ARGUMENT(1, number));
    if (!desc || position >= desc->field_count)
        return script_fail(error, VELA_ERROR_NOT_FOUND, "there is no such field");
    const vela_field *field = &desc->fields[position];
    uint32_t shape[] = {field->type, (uint32_t)field->offset, field->count ? field->count : 1};
    call->result.text = field->name;
    return vela_binding_fill(&call->arguments[2], shape, sizeof shape, error);
}

/* Takes the name, the fields' names with a newline after each, the type, offset and count of each,
 * and the initial value. */
BINDING(define)
{
    uint32_t shapes[MAX_FIELDS][3];
    vela_field fields[MAX_FIELDS];
    vela_component_desc desc = {.name = ARGUMENT(0, text),
                                .size = ARGUMENT(3, bytes).size,
                                .initial = ARGUMENT(3, bytes).size ? ARGUMENT(3, bytes).data : NULL,
                                .fields = fields};
    if (ARGUMENT(2, bytes).size > sizeof shapes || desc.size > MAX_SIZE)
        return script_fail(error, VELA_ERROR_LIMIT, "a component may have %d fields and %d bytes",
                           MAX_FIELDS, MAX_SIZE);
    memcpy(shapes, ARGUMENT(2, bytes).data, ARGUMENT(2, bytes).size);
    char *name = (char *)ARGUMENT(1, text); /* The call's own copy. */
    for (size_t i = 0; i < ARGUMENT(2, bytes).size / sizeof shapes[0]; i++) {
        fields[desc.field_count++] = (vela_field){name, shapes[i][0], shapes[i][1], shapes[i][2]};
        name += strcspn(name, "\n");
        if (*name)
            *name++ = 0;
    }
    return vela_component_register(GRAPH, &desc, error).id;
}

static const vela_component_desc *take(const vela_script_call *call, vela_component *component,
                                       vela_error *error)
{
    const vela_component_desc *desc =
        vela_binding_component(call, ARGUMENT(1, number), component, error);
    if (!desc || ARGUMENT(2, bytes).size == desc->size)
        return desc;
    vela_error_set(error, VELA_ERROR_ARGUMENT, "'%s' has %zu bytes", desc->name, desc->size);
    return NULL;
}

/* Whether the node holds it. If not, the bytes are those of the initial value. */
BINDING(read_value)
{
    vela_component component;
    const vela_component_desc *desc = take(call, &component, error);
    if (!desc)
        return false;
    const void *value = vela_component_get(GRAPH, ARGUMENT(0, node), component);
    call->result.boolean = value;
    if (value || desc->initial)
        copy_fields(desc, ARGUMENT(2, bytes).data, value ? value : desc->initial);
    else
        memset(ARGUMENT(2, bytes).data, 0, desc->size);
    return true;
}

BINDING(write_value)
{
    vela_component component;
    const vela_component_desc *desc = take(call, &component, error);
    if (!desc || !vela_binding_may_write(call, component, error))
        return false;
    void *value = vela_component_edit(GRAPH, ARGUMENT(0, node), component);
    if (!value)
        value = vela_component_set(GRAPH, ARGUMENT(0, node), component, NULL, error);
    if (value)
        copy_fields(desc, value, ARGUMENT(2, bytes).data);
    return value;
}

/* As write_value, for a node that holds the component, so that nothing moves. */
BINDING(edit_value)
{
    vela_component component = vela_component_at(GRAPH, script_whole(ARGUMENT(1, number)));
    return vela_component_get(GRAPH, ARGUMENT(0, node), component)
               ? write_value(call, error)
               : script_fail(error, VELA_ERROR_NOT_FOUND, "the node does not hold the component");
}

BINDING(remove_value)
{
    vela_component component;
    return vela_binding_component(call, ARGUMENT(1, number), &component, error) &&
           vela_binding_may_write(call, component, error) &&
           vela_component_remove(GRAPH, ARGUMENT(0, node), component, error);
}

static const vela_script_function FUNCTIONS[] = {
    {"find(text): vec3", find, VELA_CALL_IN_PLACE},
    {"field(number, number, bytes): text", describe_field, VELA_CALL_IN_PLACE},
    {"defineComponent(text, text, bytes, bytes)", define},
    {"get(node, number, bytes): boolean", read_value, VELA_CALL_IN_PLACE},
    {"add(node, number, bytes)", write_value},
    {"set(node, number, bytes)", edit_value, VELA_CALL_IN_PLACE},
    {"remove(node, number)", remove_value},
};

const vela_script_module vela_component_bindings = MODULE("vela/components", FUNCTIONS);
