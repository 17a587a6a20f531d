/* A call from a script to C.
 *
 * Each conversion through JavaScriptCore's API takes its lock, so numbers, handles and vectors come
 * in the slots, which the script writes as typed arrays. Only texts and bytes come as values. */
#include "script/host/host.h"

#define FUNCTION_SLOT VELA_MAX_SCRIPT_ARGUMENTS

_Static_assert(sizeof(vela_script_value) == 16, "runtime/native.ts lays the slots out");

typedef struct script_block {
    struct script_block *next;
    _Alignas(16) char bytes[];
} script_block;

void *vela_script_allocate(vela_script_call *call, size_t size, vela_error *error)
{
    script_call *whole = (script_call *)call;
    if (size <= sizeof whole->room - whole->used) {
        char *bytes = whole->room + whole->used;
        whole->used += (size + 15) & ~(size_t)15;
        return bytes;
    }
    size = size < SIZE_MAX / 2 ? size : SIZE_MAX / 2;
    script_block *block = vela_scripts_allocate(call->scripts, sizeof *block + size, error);
    if (!block)
        return NULL;
    block->next = whole->blocks;
    whole->blocks = block;
    return block->bytes;
}

void vela_call_begin(script_call *call, vela_scripts *scripts, void *user)
{
    call->public.scripts = scripts;
    call->public.user = user;
    memset(&call->public.result, 0, sizeof call->public.result);
    call->blocks = NULL;
    call->used = 0;
}

void vela_call_end(script_call *call)
{
    while (call->blocks) {
        script_block *block = call->blocks;
        call->blocks = block->next;
        vela_scripts_free(call->public.scripts, block);
    }
}

static bool take_text(script_call *call, JSValueRef object, const char **text, vela_error *error)
{
    JSContextRef context = call->public.scripts->context;
    if (!object || !JSValueIsString(context, object))
        return script_fail(error, VELA_ERROR_ARGUMENT, "expected a string");
    JSStringRef string = JSValueToStringCopy(context, object, NULL);
    size_t size = JSStringGetMaximumUTF8CStringSize(string);
    char *bytes = vela_script_allocate(&call->public, size, error);
    if (bytes)
        JSStringGetUTF8CString(string, bytes, size);
    JSStringRelease(string);
    *text = bytes;
    return bytes;
}

static bool take_bytes(script_call *call, JSValueRef object, bool copy, vela_script_value *value,
                       vela_error *error)
{
    void *bytes;
    if (!object || !vela_view_bytes(call->public.scripts, object, &bytes, &value->bytes.size))
        return script_fail(error, VELA_ERROR_ARGUMENT, "expected a typed array");
    bool is_empty = !value->bytes.size;
    value->bytes.data =
        copy || is_empty ? vela_script_allocate(&call->public, value->bytes.size, error) : bytes;
    if (copy && !is_empty && value->bytes.data)
        memcpy(value->bytes.data, bytes, value->bytes.size);
    return value->bytes.data;
}

bool vela_call_take_arguments(script_call *call, const script_native *native, size_t count,
                              const JSValueRef *objects, vela_error *error)
{
    vela_scripts *scripts = call->public.scripts;
    bool by_message = native->function->calling == VELA_CALL_BY_MESSAGE;
    for (uint32_t i = 0, taken = 0; i < native->parameter_count; i++) {
        vela_script_value *value = &call->public.arguments[i];
        script_type type = native->parameters[i];
        if (type >= SCRIPT_TEXT) {
            JSValueRef object = taken < count ? objects[taken++] : NULL;
            if (type == SCRIPT_BYTES ? !take_bytes(call, object, by_message, value, error)
                                     : !take_text(call, object, &value->text, error))
                return false;
            continue;
        }
        *value = scripts->slots[i];
        if (type == SCRIPT_BOOLEAN)
            value->boolean = scripts->slots[i].number != 0;
        if (type == SCRIPT_NODE && value->node.id &&
            !vela_vertex_exists(scripts->graph, value->node))
            return script_fail(error, VELA_ERROR_HANDLE, "the node has been destroyed");
    }
    return true;
}

JSValueRef vela_call_give_result(const script_call *call, script_type type, vela_error *error)
{
    vela_scripts *scripts = call->public.scripts;
    JSContextRef context = scripts->context;
    const vela_script_value *result = &call->public.result;
    if (type == SCRIPT_TEXT || type == SCRIPT_JSON)
        return vela_engine_text(context, result->text);
    if (type == SCRIPT_BYTES) {
        JSObjectRef array =
            JSObjectMakeTypedArray(context, kJSTypedArrayTypeUint8Array, result->bytes.size, NULL);
        if (!array)
            vela_error_set(error, VELA_ERROR_MEMORY, "out of memory");
        else if (result->bytes.size)
            memcpy(JSObjectGetTypedArrayBytesPtr(context, array, NULL), result->bytes.data,
                   result->bytes.size);
        return array;
    }
    scripts->slots[0] = *result;
    if (type == SCRIPT_BOOLEAN)
        scripts->slots[0].number = result->boolean;
    return JSValueMakeUndefined(context);
}

JSValueRef vela_call_invoke(vela_scripts *scripts, size_t count, const JSValueRef *objects,
                            vela_error *error)
{
    double header[2]; /* The function, and for a message its ticket. */
    memcpy(header, &scripts->slots[FUNCTION_SLOT], sizeof header);
    const script_native *found = vela_scripts_native(scripts, header[0]);
    if (!found) {
        vela_error_set(error, VELA_ERROR_NOT_FOUND, "there is no such native function");
        return NULL;
    }
    script_native native = *found; /* The function may add a module, which moves the list. */
    uint32_t module_count;
    script_call call;
    vela_call_begin(&call, scripts,
                    vela_scripts_modules(scripts, &module_count)[native.module].user);

    JSValueRef value = NULL;
    if (native.function->calling == VELA_CALL_BY_MESSAGE) {
        if (vela_messages_send(scripts, &native, header[1], count, objects, error))
            value = JSValueMakeUndefined(scripts->context);
    } else if (native.function->calling == VELA_CALL_DIRECT && scripts->is_looping) {
        vela_error_set(error, VELA_ERROR_ARGUMENT,
                       "this may move the columns that a query is looping over: call it after "
                       "the loop");
    } else if (vela_call_take_arguments(&call, &native, count, objects, error) &&
               native.function->run(&call.public, error)) {
        value = vela_call_give_result(&call, native.result, error);
    }
    vela_call_end(&call);
    if (!value)
        vela_error_prefix(error, "%.*s", (int)native.name_length, native.function->declaration);
    return value;
}
