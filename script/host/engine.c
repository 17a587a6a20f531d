/* JavaScriptCore: the context, the few functions that the runtime is given, and the time limit. */
#include <jsc/jsc.h>

#include "script/bindings/bindings.h"
#include "script/embedded.h"

#define MAX_STOPS 64 /* In one frame. */
#define MAX_REPRIEVES 20
#define REPRIEVE_SECONDS 0.001

/* Exported, but in no header that is installed. */
typedef bool JSShouldTerminateCallback(JSContextRef context, void *user);
void JSContextGroupSetExecutionTimeLimit(JSContextGroupRef group, double seconds,
                                         JSShouldTerminateCallback *callback, void *user);
void JSGlobalContextSetUnhandledRejectionCallback(JSGlobalContextRef context, JSObjectRef function,
                                                  JSValueRef *exception);

void JSLock(JSContextRef context);
void JSUnlock(JSContextRef context);
void drain_microtasks(JSContextGroupRef machine) __asm__("_ZN3JSC2VM15drainMicrotasksEv");

static JSStringRef make_string(const char *text)
{
    if (g_utf8_validate(text, -1, NULL))
        return JSStringCreateWithUTF8CString(text);
    char *valid = g_utf8_make_valid(text, -1);
    JSStringRef string = JSStringCreateWithUTF8CString(valid);
    g_free(valid);
    return string;
}

JSValueRef vela_engine_text(JSContextRef context, const char *text)
{
    if (!text)
        return JSValueMakeNull(context);
    JSStringRef string = make_string(text);
    JSValueRef value = JSValueMakeString(context, string);
    JSStringRelease(string);
    return value;
}

static JSObjectRef get_object(JSContextRef context, JSObjectRef from, const char *name)
{
    JSValueRef value =
        JSObjectGetPropertyForKey(context, from, vela_engine_text(context, name), NULL);
    return JSValueToObject(context, value, NULL);
}

static void set(JSContextRef context, JSObjectRef object, const char *name, JSValueRef value)
{
    JSObjectSetPropertyForKey(context, object, vela_engine_text(context, name), value, 0, NULL);
}

static JSValueRef run_text(JSContextRef context, const char *code, JSStringRef name,
                           JSValueRef *exception)
{
    JSStringRef string = make_string(code);
    JSValueRef value = JSEvaluateScript(context, string, NULL, name, 1, exception);
    JSStringRelease(string);
    return value;
}

/* The functions of `Host` in runtime/host.ts. Each is an object that points to the scripts. */

static JSValueRef or_throw(JSContextRef context, JSValueRef value, const vela_error *error,
                           JSValueRef *exception)
{
    if (!value) {
        JSValueRef message = vela_engine_text(context, error->message);
        *exception = JSObjectMakeError(context, 1, &message, NULL);
    }
    return value;
}

#define HOST_FUNCTION(name)                                                                        \
    static JSValueRef name(                                                                        \
        JSContextRef context, JSObjectRef function, __attribute__((unused)) JSObjectRef self,      \
        __attribute__((unused)) size_t count,                                                      \
        __attribute__((unused)) const JSValueRef arguments[], JSValueRef *exception)

HOST_FUNCTION(invoke)
{
    vela_error error;
    error.message[0] = 0;
    JSValueRef value = vela_call_invoke(JSObjectGetPrivate(function), count, arguments, &error);
    return or_throw(context, value, &error, exception);
}

HOST_FUNCTION(describe)
{
    double number = count ? JSValueToNumber(context, arguments[0], exception) : 0;
    return vela_scripts_describe(JSObjectGetPrivate(function), number);
}

HOST_FUNCTION(next_run)
{
    vela_error error;
    return or_throw(context, vela_loop_next(JSObjectGetPrivate(function), &error), &error,
                    exception);
}

/* Left to itself, JavaScriptCore runs promises' callbacks after our call has returned, each with a
 * time limit of its own, so that `for (;;) await 0` would never be stopped. */
HOST_FUNCTION(run_promises)
{
    (void)function, (void)exception;
    JSValueRef nothing = JSValueMakeUndefined(context);
    JSLock(context);
    drain_microtasks(JSContextGetGroup(context));
    JSUnlock(context);
    return nothing;
}

/* Like `eval`, but stack traces give the code a name. */
HOST_FUNCTION(run_named)
{
    (void)function;
    if (count < 2 || !JSValueIsString(context, arguments[0]) ||
        !JSValueIsString(context, arguments[1]))
        return JSValueMakeUndefined(context);
    JSStringRef code = JSValueToStringCopy(context, arguments[0], NULL);
    JSStringRef name = JSValueToStringCopy(context, arguments[1], NULL);
    JSValueRef value = JSEvaluateScript(context, code, NULL, name, 1, exception);
    JSStringRelease(code);
    JSStringRelease(name);
    return value;
}

static JSObjectRef make_host(vela_scripts *scripts)
{
    static const struct {
        const char *name;
        JSObjectCallAsFunctionCallback call;
    } functions[] = {{"invoke", invoke},
                     {"describe", describe},
                     {"nextRun", next_run},
                     {"run", run_named},
                     {"runPromises", run_promises}};
    JSContextRef context = scripts->context;
    JSObjectRef host = JSObjectMake(context, NULL, NULL);
    for (size_t i = 0; i < SCRIPT_COUNT_OF(functions); i++) {
        JSClassRef class = JSClassCreate(&(JSClassDefinition){.callAsFunction = functions[i].call});
        set(context, host, functions[i].name, JSObjectMake(context, class, scripts));
        JSClassRelease(class);
    }
    set(context, host, "slots",
        JSObjectMakeArrayBufferWithBytesNoCopy(context, scripts->slots, sizeof scripts->slots, NULL,
                                               NULL, NULL));
    return host;
}

static bool on_time_limit(JSContextRef context, void *user);

static void limit_time(vela_scripts *scripts, double seconds)
{
    JSContextGroupSetExecutionTimeLimit(JSContextGetGroup(scripts->context), seconds, on_time_limit,
                                        scripts);
}

static bool is_in_script(JSContextRef context, JSObjectRef place)
{
    char stack[1024] = "";
    JSStringRef string = JSValueToStringCopy(context, get_object(context, place, "stack"), NULL);
    if (string) {
        JSStringGetUTF8CString(string, stack, sizeof stack);
        JSStringRelease(string);
    }
    return strstr(stack, "@script:");
}

/* Time may run out between one promise's callback and the next, where there is no script to name.
 * It then gets a little more, a few times, in the hope of catching it in one. */
static bool on_time_limit(JSContextRef context, void *user)
{
    vela_scripts *scripts = user;
    if (scripts->stopped_at)
        return true;
    JSObjectRef place = JSObjectMakeError(context, 0, NULL, NULL);
    if (!is_in_script(context, place) && scripts->reprieves++ < MAX_REPRIEVES) {
        limit_time(scripts, REPRIEVE_SECONDS);
        return false;
    }
    JSValueProtect(context, scripts->stopped_at = place);
    return true;
}

static JSObjectRef hold(JSContextRef context, JSObjectRef from, const char *name)
{
    JSObjectRef object = get_object(context, from, name);
    JSValueProtect(context, object);
    return object;
}

/* Otherwise compiled code is stopped by making it fault, which a game's crash handler would take
 * for a crash. JavaScriptCore's options are the process's, and fixed by its first context. */
static void choose_options(void)
{
    jsc_options_set_boolean("usePollingTraps", TRUE);
}

bool vela_engine_start(void *user, vela_error *error)
{
    static const char *const entries[SCRIPT_ENTRY_COUNT] = {"begin",    "beginStep", "work",
                                                            "settle",   "event",     "recover",
                                                            "evaluate", "shutDown",  "rejected"};
    vela_scripts *scripts = user;
    static uv_once_t once = UV_ONCE_INIT;
    uv_once(&once, choose_options);
    JSGlobalContextRef context = scripts->context = JSGlobalContextCreate(NULL);
    JSGlobalContextSetInspectable(context, false);
    /* Before any code is compiled, which then has the checks that the limit needs. */
    limit_time(scripts, 60);
    JSObjectRef host = make_host(scripts);
    set(context, JSContextGetGlobalObject(context), "velaHost", host);

    JSValueRef exception = NULL;
    JSStringRef name = make_string("vela:runtime");
    run_text(context, vela_embedded_runtime[0].text, name, &exception);
    JSStringRelease(name);
    if (exception) {
        char cause[500];
        JSStringRef string = JSValueToStringCopy(context, exception, NULL);
        JSStringGetUTF8CString(string, cause, sizeof cause);
        JSStringRelease(string);
        return script_fail(error, VELA_ERROR_UNSUPPORTED, "the script runtime: %s", cause);
    }
    for (int i = 0; i < SCRIPT_ENTRY_COUNT; i++)
        scripts->entries[i] = hold(context, host, entries[i]);
    scripts->detach = hold(context, host, "detach");
    JSGlobalContextSetUnhandledRejectionCallback(context, scripts->entries[SCRIPT_REJECTED], NULL);
    limit_time(scripts, scripts->desc.time_limit);
    return true;
}

bool vela_engine_stop(void *user, vela_error *error)
{
    (void)error;
    vela_scripts *scripts = user;
    if (scripts->detach) {
        vela_engine_enter(scripts, SCRIPT_SHUT_DOWN, 0, NULL);
        vela_engine_work(scripts);
        for (int i = 0; i < SCRIPT_ENTRY_COUNT; i++)
            JSValueUnprotect(scripts->context, scripts->entries[i]);
        JSValueUnprotect(scripts->context, scripts->detach);
    }
    JSGlobalContextRelease(scripts->context);
    scripts->context = NULL;
    return true;
}

static JSValueRef call(vela_scripts *scripts, script_entry entry, size_t count,
                       const JSValueRef *arguments)
{
    JSContextRef context = scripts->context;
    JSValueRef exception = NULL;
    JSValueRef value = JSObjectCallAsFunction(context, scripts->entries[entry], NULL, count,
                                              arguments, &exception);
    if (exception && !scripts->stopped_at)
        JSObjectCallAsFunction(context, scripts->entries[SCRIPT_REJECTED], NULL, 2,
                               (JSValueRef[]){exception, exception}, NULL);
    if (scripts->reprieves)
        limit_time(scripts, scripts->desc.time_limit);
    scripts->reprieves = 0;
    /* A script that is stopped runs no `finally`, so its loop may be open. */
    while (scripts->is_looping && !vela_loop_end(scripts))
        continue;
    return value;
}

JSValueRef vela_engine_enter(vela_scripts *scripts, script_entry entry, size_t count,
                             const JSValueRef *arguments)
{
    JSValueRef value = call(scripts, entry, count, arguments);
    if (!scripts->stopped_at)
        return value;
    JSValueRef report[] = {scripts->stopped_at,
                           JSValueMakeNumber(scripts->context, scripts->desc.time_limit)};
    call(scripts, SCRIPT_RECOVER, 2, report);
    JSValueUnprotect(scripts->context, scripts->stopped_at);
    scripts->stopped_at = NULL;
    return NULL;
}

void vela_engine_work(vela_scripts *scripts)
{
    /* The runtime drops each piece of work before it runs it, so every attempt gets further. The
     * bound is for a runtime that a script has broken, as by replacing a built-in function. */
    for (int stops = 0; stops < MAX_STOPS; stops++)
        if (vela_engine_enter(scripts, SCRIPT_WORK, 0, NULL))
            return;
}
