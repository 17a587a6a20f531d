/* ArrayBuffers over the engine's memory.
 *
 * A view is detached before its memory can move, which leaves every typed array on it empty. Two
 * things would defeat that. A script could transfer the memory to a buffer that we do not know of,
 * so the runtime takes `transfer` away from scripts, and hands it to us. And asking JavaScriptCore
 * for a buffer's address pins it for good, so we never ask for that of a view. */
#include "script/host/host.h"

JSValueRef vela_view_make(vela_scripts *scripts, void *bytes, size_t size)
{
    JSObjectRef buffer =
        JSObjectMakeArrayBufferWithBytesNoCopy(scripts->context, bytes, size, NULL, NULL, NULL);
    JSValueProtect(scripts->context, buffer);
    scripts->views[scripts->view_count++] = (script_view){buffer, bytes};
    return buffer;
}

bool vela_views_detach(vela_scripts *scripts)
{
    JSContextRef context = scripts->context;
    JSValueRef no_bytes = JSValueMakeNumber(context, 0);
    for (; scripts->view_count; scripts->view_count--) {
        JSObjectRef buffer = scripts->views[scripts->view_count - 1].buffer;
        if (JSObjectGetArrayBufferByteLength(context, buffer, NULL) &&
            !JSObjectCallAsFunction(context, scripts->detach, buffer, 1, &no_bytes, NULL))
            return false;
        JSValueUnprotect(context, buffer);
    }
    return true;
}

bool vela_view_bytes(vela_scripts *scripts, JSValueRef array, void **bytes, size_t *size)
{
    JSContextRef context = scripts->context;
    JSTypedArrayType type = JSValueGetTypedArrayType(context, array, NULL);
    if (type == kJSTypedArrayTypeNone || type == kJSTypedArrayTypeArrayBuffer)
        return false;
    JSObjectRef object = (JSObjectRef)array;
    *size = JSObjectGetTypedArrayByteLength(context, object, NULL);
    if (!*size)
        return true;
    char *start = NULL;
    for (uint32_t i = 0; i < scripts->view_count; i++)
        if (scripts->views[i].buffer == JSObjectGetTypedArrayBuffer(context, object, NULL))
            start = scripts->views[i].bytes;
    if (!start)
        start = JSObjectGetTypedArrayBytesPtr(context, object, NULL);
    *bytes = start ? start + JSObjectGetTypedArrayByteOffset(context, object, NULL) : NULL;
    return start;
}
