/* Lets exported JavaScript call the functions that exported C does. A native call knows only its
 * module, so each function has one, "trigger/NAME". A node travels as its handle in hexadecimal, as
 * a graph may hold one that has been destroyed. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <vela/script_trigger.h>
#include <vela/trigger_graph.h>

typedef struct binding {
    const vela_trigger_context *context;
    vela_trigger_function *run;
    vela_trigger_signature signature;
    vela_script_function function;
    char module[sizeof "trigger/" + VELA_MAX_TRIGGER_NAME];
    char declaration[sizeof "run(): boolean" + VELA_MAX_TRIGGER_ARGUMENTS * sizeof "boolean,"];
} binding;

typedef struct bridge {
    vela_scripts *scripts;
    vela_triggers *triggers;
    vela_triggers_desc desc;
    binding bindings[];
} bridge;

static bool give_node(vela_script_call *call, vela_node node, vela_error *error)
{
    const size_t size = 2 * sizeof node.id + 1;
    char *text = vela_script_allocate(call, size, error);
    if (text)
        snprintf(text, size, "%" PRIx64, node.id);
    call->result.text = text;
    return text;
}

static bool take_argument(vela_trigger_type type, vela_script_value given,
                          vela_trigger_value *value, vela_error *error)
{
    switch (type) {
    case VELA_TRIGGER_BOOLEAN:
        value->boolean = given.boolean;
        return true;
    case VELA_TRIGGER_TEXT:
        value->text = given.text;
        return vela_trigger_check_text(given.text, error);
    case VELA_TRIGGER_VEC3:
        value->vec3 = given.vec3;
        return true;
    case VELA_TRIGGER_NODE:
        value->node.id = strtoull(given.text, NULL, 16);
        return true;
    default:
        value->number = given.number;
        return type != VELA_TRIGGER_KEY || (given.number >= 0 && given.number < VELA_KEY_COUNT) ||
               vela_error_set(error, VELA_ERROR_ARGUMENT, "there is no such key");
    }
}

static bool call_function(vela_script_call *call, vela_error *error)
{
    const binding *bound = call->user;
    vela_trigger_value arguments[VELA_MAX_TRIGGER_ARGUMENTS] = {0}, result = {0};
    for (uint32_t i = 0; i < bound->signature.argument_count; i++)
        if (!take_argument(bound->signature.arguments[i], call->arguments[i], &arguments[i], error))
            return false;
    if (!bound->run(bound->context, arguments, &result, error))
        return false;
    switch (bound->signature.result) {
    case VELA_TRIGGER_BOOLEAN:
        call->result.boolean = result.boolean;
        return true;
    case VELA_TRIGGER_TEXT:
        call->result.text = result.text;
        return vela_trigger_check_text(result.text, error);
    case VELA_TRIGGER_VEC3:
        call->result.vec3 = result.vec3;
        return true;
    case VELA_TRIGGER_NODE:
        return give_node(call, result.node, error);
    default:
        call->result.number = result.number;
        return true;
    }
}

static const char *script_type(vela_trigger_type type)
{
    return type == VELA_TRIGGER_NODE  ? "text"
           : type == VELA_TRIGGER_KEY ? "number"
                                      : vela_trigger_type_name(type);
}

static bool describe(binding *bound, const vela_trigger_native *native, vela_error *error)
{
    const vela_trigger_signature *signature = &bound->signature;
    if (!vela_trigger_signature_parse(native->declaration, &bound->signature, error))
        return false;
    snprintf(bound->module, sizeof bound->module, "trigger/%s", signature->name);
    char *end = stpcpy(bound->declaration, "run(");
    for (uint32_t i = 0; i < signature->argument_count; i++)
        end = stpcpy(stpcpy(end, i ? "," : ""), script_type(signature->arguments[i]));
    end = stpcpy(end, ")");
    if (signature->result)
        stpcpy(stpcpy(end, ": "), script_type(signature->result));
    bound->run = native->run;
    bound->function = (vela_script_function){bound->declaration, call_function};
    return native->run ||
           vela_error_set(error, VELA_ERROR_ARGUMENT, "'%s' has no code", signature->name);
}

static bool describe_all(binding *bindings, const vela_trigger_native *own, uint32_t total,
                         vela_error *error)
{
    uint32_t count;
    const vela_trigger_native *builtins = vela_trigger_builtins(&count);
    for (uint32_t i = 0; i < total; i++) {
        if (!describe(&bindings[i], i < count ? &builtins[i] : &own[i - count], error))
            return false;
        for (uint32_t other = 0; other < i; other++)
            if (!strcmp(bindings[other].module, bindings[i].module))
                return vela_error_set(error, VELA_ERROR_EXISTS, "there is a function '%s' already",
                                      bindings[i].signature.name);
    }
    return true;
}

static bool identify(vela_script_call *call, vela_error *error)
{
    return give_node(call, call->arguments[0].node, error);
}

static bool send(vela_script_call *call, vela_error *error)
{
    const bridge *self = call->user;
    const vela_script_value *in = call->arguments;
    vela_trigger_message message = {in[0].text, in[1].number, .to = in[2].node};
    return vela_triggers_send(self->triggers, &message, error);
}

static void hear(void *user, const vela_trigger_message *message)
{
    const bridge *self = user;
    char json[VELA_TRIGGER_NUMBER_SIZE];
    vela_trigger_format_number(json, message->value, false);
    vela_error error;
    if (!vela_scripts_emit(self->scripts, message->name, isfinite(message->value) ? json : NULL,
                           &error))
        vela_log(&self->desc.logger, VELA_LOG_ERROR, "message '%s': %s", message->name,
                 error.message);
    if (self->desc.listener.hear)
        self->desc.listener.hear(self->desc.listener.user, message);
}

static void step(const vela_frame *frame, void *user)
{
    const bridge *self = user;
    vela_triggers_step(self->triggers, frame->input, frame->dt);
}

static void destroy(void *user)
{
    bridge *self = user;
    vela_allocator allocator = self->desc.allocator;
    vela_triggers_destroy(self->triggers);
    if (allocator.reallocate)
        allocator.reallocate(allocator.user, self, 0);
    else
        free(self);
}

vela_triggers *vela_scripts_add_triggers(vela_scripts *scripts, const vela_triggers_desc *desc,
                                         const vela_trigger_native *functions, uint32_t count,
                                         vela_error *error)
{
    static const vela_script_function own[] = {
        {"identify(node): text", identify, VELA_CALL_IN_PLACE},
        {"send(text, number, node)", send, VELA_CALL_IN_PLACE}};
    uint32_t total;
    vela_trigger_builtins(&total);
    total += count;
    size_t size = sizeof(bridge) + total * sizeof(binding);
    vela_triggers_desc heard = desc ? *desc : (vela_triggers_desc){0};
    const vela_allocator *allocator = &heard.allocator;
    bridge *self =
        allocator->reallocate ? allocator->reallocate(allocator->user, NULL, size) : malloc(size);
    if (!self) {
        vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
        return NULL;
    }
    *self = (bridge){scripts, NULL, heard};
    heard.listener = (vela_trigger_listener){hear, self};
    vela_script_module module = {
        "trigger", own, sizeof own / sizeof *own, self, .before = step, .destroy = destroy};
    if (!describe_all(self->bindings, functions, total, error) ||
        !(self->triggers = vela_triggers_create(&heard, error)) ||
        !vela_scripts_add_module(scripts, &module, error)) {
        destroy(self);
        return NULL;
    }
    for (binding *bound = self->bindings; bound < self->bindings + total; bound++) {
        bound->context = vela_triggers_context(self->triggers);
        module = (vela_script_module){bound->module, &bound->function, 1, bound};
        if (!vela_scripts_add_module(scripts, &module, error))
            return NULL;
    }
    return self->triggers;
}
