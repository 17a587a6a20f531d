/* Gameplay in JavaScript or TypeScript (docs/scripting.md). Link Vela::script, which is built where
 * JavaScriptCore is found.
 *
 * Scripts run on a thread of their own, the lane "scripts", while they have the scene and the
 * assets to themselves. Unless a comment says otherwise, call these functions from the thread that
 * made the scripts, between frames or in a frame's update. */
#ifndef VELA_SCRIPT_H
#define VELA_SCRIPT_H

#include <vela/app.h>
#include <vela/importer.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_NODE_SCRIPTS 4      /* Attached to one node. */
#define VELA_MAX_SCRIPT_ARGUMENTS 12 /* In a script's call of a C function. */

typedef struct vela_scripts vela_scripts; /* The scripts that run in one app. */

/* Zero gives the default for each field. */
typedef struct vela_scripts_desc {
    vela_app *app; /* Its frames run the scripts, after its update and before its systems. */
    /* In place of an app, for a server or a test, which then calls vela_scripts_step. Scripts have
     * no input or renderer. The scene needs assets. Both are borrowed. */
    vela_scene *scene;
    vela_jobs *jobs;
    double time_limit; /* Seconds of CPU after which a script is stopped as endless. Default: 2. */
    bool hide_errors;  /* Log errors without drawing them over the picture. */
    vela_allocator allocator; /* JavaScriptCore uses its own memory. */
    vela_logger logger;       /* Gets `console` and errors. Default: standard error, all levels. */
} vela_scripts_desc;

/* An app owns its scripts; otherwise the caller does. Make no more than one for a scene. */
vela_scripts *vela_scripts_create(const vela_scripts_desc *desc, vela_error *error);
/* The same without the importer, for a game that reads only packs. */
vela_scripts *vela_scripts_create_bare(const vela_scripts_desc *desc, vela_error *error);
/* Runs each script's `destroy`, and waits for calls by message. Not within a frame. Ignores NULL.
 */
void vela_scripts_destroy(vela_scripts *scripts);

/* Without an app: runs the scripts once, fixed updates first. Call vela_assets_update before it,
 * and vela_scene_step after. An error in a script is logged, and is not this call's. */
bool vela_scripts_step(vela_scripts *scripts, float dt, vela_error *error);

/* The component "script". Those of its assets that are not null run on the node. */
typedef struct vela_node_scripts {
    vela_asset source[VELA_MAX_NODE_SCRIPTS];
} vela_node_scripts;

/* The component whose values are vela_node_scripts. */
vela_component vela_scripts_component(const vela_scripts *scripts);
/* Adds a script, which may still be loading, to that component, unless it is there already. Fails
 * on a stale handle, on an asset of another type, and past VELA_MAX_NODE_SCRIPTS. */
bool vela_scripts_attach(vela_scripts *scripts, vela_node node, vela_asset script,
                         vela_error *error);

/* The console: runs JavaScript in the global scope, where `vela` is the API, and returns its value
 * as console.log would show it. The scripts own the text until the next call. Fails if it throws.
 */
const char *vela_scripts_evaluate(vela_scripts *scripts, const char *code, vela_error *error);
/* The errors that are on screen, with their stacks; "" if none. It lasts until scripts next run. */
const char *vela_scripts_errors(const vela_scripts *scripts);

/* Calls the handlers that scripts gave to `on(name, ...)`, when they next run, with the value of
 * `json`, which may be NULL. Both are copied. Any thread. Fails only if memory is short. */
bool vela_scripts_emit(vela_scripts *scripts, const char *name, const char *json,
                       vela_error *error);

/* Native modules: C functions that scripts reach through `nativeModule(name)`. */

/* Each member is named as its type is in a declaration. */
typedef union vela_script_value {
    double number;
    bool boolean;
    vela_node node; /* Null for `null`. As an argument it is otherwise alive, unless by message. */
    vela_asset asset; /* Null for `null`. */
    vela_vec3 vec3;
    vela_vec4 vec4;
    const char *text; /* UTF-8. As a result, NULL gives `null`. */
    const char *json; /* Any value, as JSON. As a result, NULL gives `null`. */
    struct {
        void *data;
        size_t size;
    } bytes; /* Any typed array, which a direct call may write to. As a result, a Uint8Array. */
} vela_script_value;

/* It and its arguments last for the call. */
typedef struct vela_script_call {
    vela_scripts *scripts;
    void *user;
    vela_script_value arguments[VELA_MAX_SCRIPT_ARGUMENTS];
    vela_script_value result; /* What it points to is copied after the function has returned. */
} vela_script_call;

/* Memory for a result, which lasts until that has been copied. NULL if memory is short. */
void *vela_script_allocate(vela_script_call *call, size_t size, vela_error *error);

/* Returning false throws the error in the script, or rejects its promise. */
typedef bool vela_script_native_function(vela_script_call *call, vela_error *error);

typedef enum vela_script_calling {
    /* At once, on the scripts' lane. It may change the scene, so it is refused in a query's loop.
     */
    VELA_CALL_DIRECT,
    /* The same, but it makes no structural change (component.h), so loops may call it too. */
    VELA_CALL_IN_PLACE,
    /* As a job, with copies of its arguments, while frames go on: it must leave the scene alone.
     * The script gets a promise. */
    VELA_CALL_BY_MESSAGE,
} vela_script_calling;

typedef struct vela_script_function {
    const char *declaration; /* As "damage(node, number): boolean" or "beep()". */
    vela_script_native_function *run;
    vela_script_calling calling;
} vela_script_function;

/* It is copied, but what it points to is borrowed for the life of the scripts. */
typedef struct vela_script_module {
    const char *name;
    const vela_script_function *functions;
    uint32_t function_count;
    void *user;
    vela_lane *lane; /* Where calls by message run, in order. Default: anywhere in the pool. */
    /* Optional: called in each of an app's frames on its thread, just before and after the scripts.
     * Filling `frame->error` fails the frame. */
    vela_update_function *before, *after;
    void (*destroy)(void *user); /* Optional: called once the scripts have stopped. */
} vela_script_module;

/* Fails on a name that is taken and on a faulty declaration, and then does not call `destroy`. */
bool vela_scripts_add_module(vela_scripts *scripts, const vela_script_module *module,
                             vela_error *error);

/* Scripts as assets */

/* The content of the asset type "script". An importer of your own may make it too. */
typedef struct vela_script {
    const char *code; /* CommonJS: it sees `module`, `exports` and `require`, which gives "vela". */
    /* Optional, from a source map: its `mappings`, and its `sources` with a newline after each. */
    const char *mappings, *sources;
} vela_script;

/* Registers that type if need be, which is all that a pack needs. Fails as registering does. */
vela_asset_type vela_script_type_register(vela_assets *assets, vela_error *error);
/* Lets `assets` read .ts, .tsx, .js, .jsx and .mjs files, which it bundles by running `esbuild`.
 * vela_scripts_create does this for you. It may be called again. */
bool vela_script_importer_register(vela_assets *assets, vela_error *error);
/* Writes the TypeScript package "vela" into a folder, made if need be, for editors and type
 * checkers to read. Any thread. Fails if a write does. */
bool vela_script_write_package(const char *folder, vela_error *error);

VELA_END_DECLARATIONS

#endif
