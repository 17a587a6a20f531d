/* The host: JavaScriptCore on a lane, and the calls between it and C.
 *
 * C keeps what must hold whatever a script does: handles, memory and time. The rest, such as the
 * life of scripts, timers and source maps, is TypeScript, in script/package/runtime/. */
#ifndef VELA_SCRIPT_HOST_HOST_H
#define VELA_SCRIPT_HOST_HOST_H

#include <JavaScriptCore/JavaScript.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>
#include <vela/async.h>
#include <vela/canvas.h>
#include <vela/script.h>

#define SCRIPT_COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
/* vela_error_set as an expression that analysers can see is false. */
#define script_fail(error, ...) (vela_error_set(error, __VA_ARGS__), false)

/* In the order of `Type` in runtime/native.ts. */
typedef enum script_type {
    SCRIPT_NOTHING,
    SCRIPT_NUMBER,
    SCRIPT_BOOLEAN,
    SCRIPT_NODE,
    SCRIPT_ASSET,
    SCRIPT_VEC3,
    SCRIPT_VEC4,
    /* From here on, values travel as JavaScript's own rather than in the slots. */
    SCRIPT_TEXT,
    SCRIPT_JSON,
    SCRIPT_BYTES,
    SCRIPT_TYPE_COUNT,
} script_type;

typedef struct script_native {
    const vela_script_function *function;
    uint32_t module, name_length, parameter_count;
    uint8_t parameters[VELA_MAX_SCRIPT_ARGUMENTS], result;
} script_native;

/* Memory that grows and is kept, so that a steady frame allocates nothing. */
typedef struct script_buffer {
    void *bytes;
    size_t size, capacity;
} script_buffer;

/* What C calls in runtime/main.ts. */
typedef enum script_entry {
    SCRIPT_BEGIN,
    SCRIPT_BEGIN_STEP,
    SCRIPT_WORK,
    SCRIPT_SETTLE,
    SCRIPT_EVENT,
    SCRIPT_RECOVER,
    SCRIPT_EVALUATE,
    SCRIPT_SHUT_DOWN,
    SCRIPT_REJECTED,
    SCRIPT_ENTRY_COUNT,
} script_entry;

typedef struct script_view {
    JSObjectRef buffer;
    char *bytes;
} script_view;

/* A change to the window. Only the app's thread may make it, so it waits for the scripts to end. */
typedef struct script_wish {
    bool is_made, value;
} script_wish;

struct vela_scripts {
    vela_scripts_desc desc; /* With its defaults, and an app's scene and pool. */
    vela_graph *graph;
    vela_assets *assets;
    vela_asset_type type;
    vela_component component;
    vela_lane *lane;
    const vela_frame *frame; /* For the tasks of that frame alone. */
    vela_renderer *renderer; /* NULL without an app. */
    vela_canvas *overlay;
    float dt;
    bool wants_steps, is_stepping; /* Some script has a fixedUpdate; those are running. */
    script_wish fullscreen, mouse_captured;

    JSGlobalContextRef context;
    JSObjectRef entries[SCRIPT_ENTRY_COUNT], detach;
    JSObjectRef stopped_at; /* An Error with the stack of a script that has run out of time. */
    uint32_t reprieves;
    /* Shared with JavaScript: the arguments of a call, then which function it is for. The result
     * goes in the first. */
    vela_script_value slots[VELA_MAX_SCRIPT_ARGUMENTS + 1];
    script_buffer modules, natives;
    script_buffer errors, answer; /* Texts. */

    vela_scope *scope; /* Of calls by message. */
    uv_mutex_t inbox_lock;
    struct script_message *inbox, **inbox_end;

    script_view views[VELA_MAX_TERMS]; /* Over the columns of a query's run. */
    uint32_t view_count;
    struct script_loop *loop;
    bool is_looping;
};

/* scripts.c */

void *vela_scripts_allocate(vela_scripts *scripts, size_t size, vela_error *error);
void vela_scripts_free(vela_scripts *scripts, void *block);
/* Adds `size` bytes, unwritten, to the end of a buffer, and returns them. */
void *vela_scripts_extend(vela_scripts *scripts, script_buffer *buffer, size_t size,
                          vela_error *error);
bool vela_scripts_keep_text(vela_scripts *scripts, script_buffer *buffer, const char *text,
                            vela_error *error);
/* Runs a function on the lane, and waits for it. */
bool vela_scripts_on_lane(vela_scripts *scripts, vela_task_function *run, void *user,
                          vela_error *error);

/* frame.c */

vela_task vela_scripts_schedule(void *user, const vela_frame *frame, vela_task_graph *tasks,
                                vela_task after, vela_error *error);
bool vela_scripts_want_steps(void *user);
void vela_scripts_fixed_update(const vela_frame *frame, void *user);

/* engine.c. All that follows is for the lane. */

bool vela_engine_start(void *user, vela_error *error);
bool vela_engine_stop(void *user, vela_error *error);
/* Calls into the runtime, under the time limit. NULL if that ran out, which has been reported. */
JSValueRef vela_engine_enter(vela_scripts *scripts, script_entry entry, size_t count,
                             const JSValueRef *arguments);
/* Runs what the runtime has queued, going on after each script that has to be stopped. */
void vela_engine_work(vela_scripts *scripts);
/* `null` for NULL. Bytes that are not UTF-8 become U+FFFD. */
JSValueRef vela_engine_text(JSContextRef context, const char *text);

/* calls.c */

typedef struct script_call {
    vela_script_call public;
    struct script_block *blocks;
    size_t used;
    _Alignas(16) char room[1024];
} script_call;

/* Calls the function that the slots name. */
JSValueRef vela_call_invoke(vela_scripts *scripts, size_t count, const JSValueRef *objects,
                            vela_error *error);
void vela_call_begin(script_call *call, vela_scripts *scripts, void *user);
bool vela_call_take_arguments(script_call *call, const script_native *native, size_t count,
                              const JSValueRef *objects, vela_error *error);
JSValueRef vela_call_give_result(const script_call *call, script_type type, vela_error *error);
void vela_call_end(script_call *call);

/* modules.c */

static inline vela_script_module *vela_scripts_modules(const vela_scripts *scripts, uint32_t *count)
{
    *count = (uint32_t)(scripts->modules.size / sizeof(vela_script_module));
    return scripts->modules.bytes;
}

/* NULL from the last on. */
const script_native *vela_scripts_native(const vela_scripts *scripts, double number);
/* What runtime/native.ts needs to call a function, or `undefined`. */
JSValueRef vela_scripts_describe(vela_scripts *scripts, double number);

/* messages.c */

/* Starts a call by message. Its answer carries the `ticket`. */
bool vela_messages_send(vela_scripts *scripts, const script_native *native, double ticket,
                        size_t count, const JSValueRef *objects, vela_error *error);
void vela_messages_deliver(vela_scripts *scripts);
void vela_messages_discard(vela_scripts *scripts);

/* views.c */

/* An ArrayBuffer over the engine's memory, until vela_views_detach. */
JSValueRef vela_view_make(vela_scripts *scripts, void *bytes, size_t size);
/* Empties every view. False if the script ran out of time first: the memory must then stay. */
bool vela_views_detach(vela_scripts *scripts);
/* The bytes of a typed array. False for anything else. */
bool vela_view_bytes(vela_scripts *scripts, JSValueRef array, void **bytes, size_t *size);

#endif
