/* Runs trigger graphs that were exported to C (docs/triggers.md), and holds the functions that both
 * exports call. A vela_triggers is for one thread at a time, which has the scene to itself. */
#ifndef VELA_TRIGGER_H
#define VELA_TRIGGER_H

#include <vela/input.h>
#include <vela/log.h>
#include <vela/scene.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_TRIGGER_TEXT 255      /* Bytes of a text value. */
#define VELA_MAX_TRIGGER_ARGUMENTS 8   /* Of a function of the game's. */
#define VELA_MAX_TRIGGER_STEPS 1000000 /* Nodes entered and turns of loops, for each frame. */
#define VELA_MAX_TRIGGER_MESSAGES 4096 /* Sent between two steps. */

typedef enum vela_trigger_type {
    VELA_TRIGGER_FLOW, /* No value: the order in which things happen. */
    VELA_TRIGGER_BOOLEAN,
    VELA_TRIGGER_NUMBER,
    VELA_TRIGGER_TEXT,
    VELA_TRIGGER_VEC3,
    VELA_TRIGGER_NODE, /* Of the scene. In a graph it is `text`: a path from the graph's owner. */
    VELA_TRIGGER_KEY,  /* A vela_key, as `number`. */
} vela_trigger_type;

typedef union vela_trigger_value {
    vela_vec3 vec3;
    bool boolean;
    double number;
    const char *text; /* UTF-8. */
    vela_node node;
} vela_trigger_value;

typedef struct vela_triggers vela_triggers; /* The trigger programs that run in one scene. */

typedef struct vela_trigger_message {
    const char *name;
    double value;
    vela_node from, to; /* Either may be null. With no `to`, every graph hears it. */
} vela_trigger_message;

/* Optional: hears each message, at the start of the step that delivers it. */
typedef struct vela_trigger_listener {
    void (*hear)(void *user, const vela_trigger_message *message);
    void *user;
} vela_trigger_listener;

typedef struct vela_triggers_desc {
    vela_scene *scene; /* Borrowed. */
    void *user;        /* For your functions. */
    vela_trigger_listener listener;
    uint64_t seed; /* Of the kind `random`. */
    vela_allocator allocator;
    vela_logger logger; /* Gets `log` and faults. Default: standard error, all levels. */
} vela_triggers_desc;

/* The caller owns them. Fails without a scene. */
vela_triggers *vela_triggers_create(const vela_triggers_desc *desc, vela_error *error);
/* NULL is ignored. Not within a step. */
void vela_triggers_destroy(vela_triggers *triggers);

/* What `vela trigger FILE --c` defines. */
typedef struct vela_trigger_program vela_trigger_program;

/* Runs the program for the node from the next step on, until the node is destroyed. Fails on a
 * stale handle, and if the node has the program already. */
bool vela_triggers_attach(vela_triggers *triggers, vela_node node,
                          const vela_trigger_program *program, vela_error *error);
/* False if the node does not have the program. */
bool vela_triggers_detach(vela_triggers *triggers, vela_node node,
                          const vela_trigger_program *program);

/* Delivers messages, then runs the programs of enabled nodes in the order attached. `input` may be
 * NULL. A program's fault is logged and stops it for good; returns how many this step stopped. A
 * call from within a step does nothing. */
uint32_t vela_triggers_step(vela_triggers *triggers, const vela_input *input, float dt);

/* Copies a message, for the next step. Fails past VELA_MAX_TRIGGER_MESSAGES, and on a name longer
 * than VELA_MAX_TRIGGER_TEXT. */
bool vela_triggers_send(vela_triggers *triggers, const vela_trigger_message *message,
                        vela_error *error);

/* Where an attached program keeps a variable, to read or write: a bool, double, vela_trigger_text,
 * vela_vec3, vela_node or (for a key) double. NULL if it has none of that name and type. It lasts
 * while the program is attached. */
void *vela_triggers_variable(const vela_triggers *triggers, vela_node node,
                             const vela_trigger_program *program, const char *name,
                             vela_trigger_type type);

/* Functions */

/* What a function is told. It lasts for the call. */
typedef struct vela_trigger_context {
    vela_triggers *triggers;
    vela_scene *scene;
    const vela_input *input; /* May be NULL. */
    void *user;
} vela_trigger_context;

/* Arguments are as declared; vectors are finite, and a node may be null or stale. A text result
 * must outlive the return, and is copied at once. Returning false stops the graph that called. */
typedef bool vela_trigger_function(const vela_trigger_context *context,
                                   const vela_trigger_value *arguments, vela_trigger_value *result,
                                   vela_error *error);

typedef struct vela_trigger_native {
    const char *declaration; /* As in a .kinds file: "action damage(node, number): boolean". */
    vela_trigger_function *run;
} vela_trigger_native;

/* Those that every graph may call. Any thread. */
const vela_trigger_native *vela_trigger_builtins(uint32_t *count);
/* For calling functions from elsewhere. The triggers own it. */
const vela_trigger_context *vela_triggers_context(const vela_triggers *triggers);

/* What exported C is written in. Games need none of the rest but vela_trigger_text. */

/* A text value: UTF-8, ending with a zero. */
typedef struct vela_trigger_text {
    char bytes[VELA_MAX_TRIGGER_TEXT + 1];
} vela_trigger_text;

/* One program's turn in a step. */
typedef struct vela_trigger_run {
    const vela_trigger_context *context;
    vela_node self;
    double dt;
    uint32_t steps_left;
    bool stopped;
    vela_error *error;
} vela_trigger_run;

typedef struct vela_trigger_field {
    const char *name; /* NULL ends a list. */
    vela_trigger_type type;
    size_t offset;
} vela_trigger_field;

/* A graph as code. Each running copy has `state_size` bytes, which hold its variables. */
struct vela_trigger_program {
    const char *name;
    const void *initial_state;
    size_t state_size;
    const vela_trigger_field *variables;
    void (*update)(vela_trigger_run *run, void *state);
};

/* Stops the run as endless, unless it has stopped. `at` names the graph's node. Returns false. */
bool vela_trigger_exhaust(vela_trigger_run *run, const char *at);

/* Counts a step. False once the run has stopped. */
static inline bool vela_trigger_proceed(vela_trigger_run *run, const char *at)
{
    if (!run->steps_left)
        return vela_trigger_exhaust(run, at);
    run->steps_left--;
    return true;
}

/* Stops the run if the vector holds an infinity or NaN. */
void vela_trigger_require_finite(vela_trigger_run *run, const char *at, vela_vec3 vector);
/* These give zero or "" once the run has stopped, and stop it if the function fails. */
vela_trigger_value vela_trigger_call(vela_trigger_run *run, const char *at,
                                     vela_trigger_function *function,
                                     const vela_trigger_value *arguments);
vela_trigger_text vela_trigger_call_for_text(vela_trigger_run *run, const char *at,
                                             vela_trigger_function *function,
                                             const vela_trigger_value *arguments);

/* Fails on text that is NULL, is not UTF-8, or is past VELA_MAX_TRIGGER_TEXT. Any thread. */
bool vela_trigger_check_text(const char *text, vela_error *error);

VELA_END_DECLARATIONS

#endif
