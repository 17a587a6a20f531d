/* The inbox: answers to calls by message, and events from C. Any thread adds to it, and the lane
 * empties it once a frame. */
#include "script/host/host.h"

typedef struct script_message {
    struct script_message *next;
    vela_script_native_function *run; /* NULL for an event. */
    script_type result;
    double ticket;
    vela_error error;
    script_call call; /* An event's name and value are its first two arguments. */
} script_message;

static script_message *create(vela_scripts *scripts, void *user, vela_error *error)
{
    script_message *message = vela_scripts_allocate(scripts, sizeof *message, error);
    if (message) {
        memset(message, 0, offsetof(script_message, call));
        vela_call_begin(&message->call, scripts, user);
    }
    return message;
}

static void destroy(script_message *message)
{
    vela_call_end(&message->call);
    vela_scripts_free(message->call.public.scripts, message);
}

static void post(script_message *message)
{
    vela_scripts *scripts = message->call.public.scripts;
    uv_mutex_lock(&scripts->inbox_lock);
    *scripts->inbox_end = message;
    scripts->inbox_end = &message->next;
    uv_mutex_unlock(&scripts->inbox_lock);
}

static script_message *take_all(vela_scripts *scripts)
{
    uv_mutex_lock(&scripts->inbox_lock);
    script_message *first = scripts->inbox;
    scripts->inbox = NULL;
    scripts->inbox_end = &scripts->inbox;
    uv_mutex_unlock(&scripts->inbox_lock);
    return first;
}

/* Replaces a pointer with one to a copy that the message owns. */
static bool own_bytes(script_message *message, void **bytes, size_t size, vela_error *error)
{
    if (!*bytes)
        return true;
    void *copy = vela_script_allocate(&message->call.public, size, error);
    *bytes = copy ? memcpy(copy, *bytes, size) : NULL;
    return copy;
}

static bool own_text(script_message *message, vela_script_value *value, vela_error *error)
{
    return own_bytes(message, &value->bytes.data, value->text ? strlen(value->text) + 1 : 0, error);
}

bool vela_scripts_emit(vela_scripts *scripts, const char *name, const char *json, vela_error *error)
{
    script_message *message = create(scripts, NULL, error);
    if (!message)
        return false;
    vela_script_value *arguments = message->call.public.arguments;
    arguments[0].text = name ? name : "";
    arguments[1].json = json;
    if (!own_text(message, &arguments[0], error) || !own_text(message, &arguments[1], error)) {
        destroy(message);
        return false;
    }
    post(message);
    return true;
}

static bool own_result(script_message *message, vela_error *error)
{
    vela_script_value *result = &message->call.public.result;
    if (message->result == SCRIPT_BYTES)
        return own_bytes(message, &result->bytes.data, result->bytes.size, error);
    return message->result < SCRIPT_TEXT || own_text(message, result, error);
}

/* A failure is the promise's, and not the scope's. */
static bool handle(void *user, vela_error *error)
{
    (void)error;
    script_message *message = user;
    if (message->run(&message->call.public, &message->error) &&
        own_result(message, &message->error))
        message->error.code = VELA_OK;
    else if (!message->error.code)
        vela_error_set(&message->error, VELA_ERROR_ARGUMENT, "it failed without saying why");
    post(message);
    return true;
}

bool vela_messages_send(vela_scripts *scripts, const script_native *native, double ticket,
                        size_t count, const JSValueRef *objects, vela_error *error)
{
    uint32_t module_count;
    const vela_script_module *module =
        &vela_scripts_modules(scripts, &module_count)[native->module];
    script_message *message = create(scripts, module->user, error);
    if (!message)
        return false;
    message->run = native->function->run;
    message->result = native->result;
    message->ticket = ticket;
    vela_job job = vela_job_call(native->function->declaration, handle, message);
    if (vela_call_take_arguments(&message->call, native, count, objects, error) &&
        vela_scope_start(scripts->scope, VELA_ON(module->lane, job), error))
        return true;
    destroy(message);
    return false;
}

static void deliver(vela_scripts *scripts, script_message *message)
{
    JSContextRef context = scripts->context;
    if (!message->run) {
        const vela_script_value *event = message->call.public.arguments;
        JSValueRef name = vela_engine_text(context, event[0].text);
        JSValueProtect(context, name);
        vela_engine_enter(scripts, SCRIPT_EVENT, 2,
                          (JSValueRef[]){name, vela_engine_text(context, event[1].json)});
        JSValueUnprotect(context, name);
        return;
    }
    JSValueRef value = message->error.code ? NULL
                                           : vela_call_give_result(&message->call, message->result,
                                                                   &message->error);
    JSValueRef answer[] = {JSValueMakeNumber(context, message->ticket),
                           JSValueMakeBoolean(context, value),
                           value ? value : vela_engine_text(context, message->error.message)};
    vela_engine_enter(scripts, SCRIPT_SETTLE, 3, answer);
}

void vela_messages_deliver(vela_scripts *scripts)
{
    /* With no workers, jobs advance only during a wait. */
    if (!vela_jobs_worker_count(scripts->desc.jobs) && !vela_scope_is_idle(scripts->scope))
        vela_scope_wait(scripts->scope, NULL);
    for (script_message *message = take_all(scripts), *next; message; message = next) {
        next = message->next;
        deliver(scripts, message);
        destroy(message);
    }
}

void vela_messages_discard(vela_scripts *scripts)
{
    for (script_message *message = take_all(scripts), *next; message; message = next) {
        next = message->next;
        destroy(message);
    }
}
