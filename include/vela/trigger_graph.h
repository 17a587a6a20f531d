/* Trigger graphs: reading, editing, saving and exporting them (docs/triggers.md).
 *
 * A graph is always well wired, as an edit that would spoil it is refused, with the node and the
 * pin. Each graph is for one thread at a time. A stale node is refused as in graph.h. */
#ifndef VELA_TRIGGER_GRAPH_H
#define VELA_TRIGGER_GRAPH_H

#include <stdio.h>
#include <vela/graphviz.h>
#include <vela/trigger.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_TRIGGER_NODES 2048    /* In one graph. */
#define VELA_MAX_TRIGGER_VARIABLES 256 /* In one graph. */
#define VELA_MAX_TRIGGER_PINS 32       /* Of a kind, with its state. */
/* A name is ASCII letters, digits and single underscores between them, and starts with a letter. */
#define VELA_MAX_TRIGGER_NAME 63

typedef struct vela_trigger_graph vela_trigger_graph; /* Nodes, wires and variables. */

typedef struct vela_trigger_graph_desc {
    /* The file to read, and beside which its includes lie. Default: an empty graph. */
    const char *path;
    const void *bytes; /* If not NULL, they are read in place of the file. */
    size_t size;
    const char *kinds; /* Optional: more kinds, as the text of a .kinds file. */
    /* Optional: reads an include, in place of the disk. The bytes must last until it is next
     * called, and `user` as long as includes are added. */
    const void *(*read)(void *user, const char *path, size_t *size, vela_error *error);
    void *user;
    vela_allocator allocator;
} vela_trigger_graph_desc;

/* The caller owns the graph. `desc` may be NULL. A fault is named by file, line, node and pin. */
vela_trigger_graph *vela_trigger_graph_create(const vela_trigger_graph_desc *desc,
                                              vela_error *error);
/* NULL is ignored. */
void vela_trigger_graph_destroy(vela_trigger_graph *graph);

/* The graph as a file. What has not been edited is as it was read; an edited node or variable keeps
 * the comment above it. The graph owns the text, until it next gives any. Fails if memory is short,
 * and on a graph too large to be read again. */
const char *vela_trigger_graph_text(vela_trigger_graph *graph, size_t *size, vela_error *error);
/* Writes that text to a temporary file, and renames it. Unless `overwrite` is set, it fails with
 * VELA_ERROR_EXISTS if the file holds anything but what the graph last read or saved. The paths of
 * includes are written as they are. */
bool vela_trigger_graph_save(vela_trigger_graph *graph, const char *path, bool overwrite,
                             vela_error *error);

/* Kinds */

typedef struct vela_trigger_pin {
    const char *name;
    vela_trigger_type type;
    bool is_output;
    vela_trigger_value initial; /* What an input has, until it is set or wired. */
} vela_trigger_pin;

typedef struct vela_trigger_kind {
    const char *name, *group, *help;
    const vela_trigger_pin *pins; /* Inputs, then outputs. */
    uint32_t pin_count;
} vela_trigger_kind;

/* NULL from the last on. The graph owns kinds. A variable brings "get NAME" and "set NAME". */
const vela_trigger_kind *vela_trigger_kind_at(const vela_trigger_graph *graph, uint32_t position);
/* Adds the kinds of a .kinds file, by its path from the graph's, which the graph then records. */
bool vela_trigger_include(vela_trigger_graph *graph, const char *path, vela_error *error);
/* NULL from the last on. */
const char *vela_trigger_include_at(const vela_trigger_graph *graph, uint32_t position);
typedef struct vela_trigger_key_text {
    char text[24];
} vela_trigger_key_text;

/* As files spell them; NULL or empty for what has no name. Any thread. */
const char *vela_trigger_type_name(vela_trigger_type type);
vela_trigger_key_text vela_trigger_key_name(vela_key key);

/* With few digits if they read back the same, and a decimal point whatever the locale. */
#define VELA_TRIGGER_NUMBER_SIZE 32
void vela_trigger_format_number(char text[VELA_TRIGGER_NUMBER_SIZE], double number, bool is_float);

typedef struct vela_trigger_signature {
    char name[VELA_MAX_TRIGGER_NAME + 1];
    bool is_action;           /* It changes something. */
    vela_trigger_type result; /* VELA_TRIGGER_FLOW for none. */
    vela_trigger_type arguments[VELA_MAX_TRIGGER_ARGUMENTS];
    uint32_t argument_count;
} vela_trigger_signature;

/* Reads a function's declaration, or fails on a faulty one. Any thread. */
bool vela_trigger_signature_parse(const char *declaration, vela_trigger_signature *signature,
                                  vela_error *error);

/* Variables */

/* A value that lasts between frames. Each running copy of the graph has its own. */
typedef struct vela_trigger_variable {
    const char *name;
    vela_trigger_type type;
    vela_trigger_value initial;
} vela_trigger_variable;

/* NULL from the last on. It lasts until that variable is next set or removed. */
const vela_trigger_variable *vela_trigger_variable_at(const vela_trigger_graph *graph,
                                                      uint32_t position);
/* Adds a copy, or gives a variable a new initial value. Fails on a change of type. */
bool vela_trigger_variable_set(vela_trigger_graph *graph, const vela_trigger_variable *variable,
                               vela_error *error);
/* Fails, naming a node, while any uses it. */
bool vela_trigger_variable_remove(vela_trigger_graph *graph, const char *name, vela_error *error);

/* Nodes */

/* Only to read. Its top-level vertices are the nodes, with their names, in the order of the file.
 * Its edges are the wires: their kind is a vela_trigger_type, and their data a vela_trigger_wire.
 */
const vela_graph *vela_trigger_graph_structure(const vela_trigger_graph *graph);

typedef struct vela_trigger_wire {
    uint32_t from_pin, to_pin; /* Positions in each kind's `pins`. */
} vela_trigger_wire;

typedef struct vela_trigger_node {
    const vela_trigger_kind *kind;
    const vela_trigger_value *values; /* By pin. An input has its own while it is not wired. */
    vela_vec2 position;               /* In an editor, */
    bool is_placed;                   /* if it has been given one. */
    const char *note;                 /* A comment in the exports, or "". */
} vela_trigger_node;

/* NULL for a stale node. It lasts until the node is next edited. */
const vela_trigger_node *vela_trigger_node_describe(const vela_trigger_graph *graph,
                                                    vela_vertex node);
/* A NULL `name` makes one from the kind's. Fails on an unknown kind, a name that is taken or
 * ill-formed, and past VELA_MAX_TRIGGER_NODES. */
vela_vertex vela_trigger_node_add(vela_trigger_graph *graph, const char *kind, const char *name,
                                  vela_error *error);
/* Its wires go with it. */
bool vela_trigger_node_remove(vela_trigger_graph *graph, vela_vertex node, vela_error *error);
bool vela_trigger_node_rename(vela_trigger_graph *graph, vela_vertex node, const char *name,
                              vela_error *error);
/* These copy what they are given. They fail on numbers that are not finite as floats, and on text
 * that is not UTF-8 or, for a value, is past VELA_MAX_TRIGGER_TEXT. */
bool vela_trigger_node_move(vela_trigger_graph *graph, vela_vertex node, vela_vec2 position,
                            vela_error *error);
bool vela_trigger_node_set_note(vela_trigger_graph *graph, vela_vertex node, const char *note,
                                vela_error *error);
bool vela_trigger_node_set(vela_trigger_graph *graph, vela_vertex node, const char *input,
                           vela_trigger_value value, vela_error *error);

/* Wires */

/* Joins an output to an input of the same type. A flow output leads to one input, and a value input
 * comes from one output: a second wire fails with VELA_ERROR_EXISTS. A wire that closes a circle
 * within one frame fails with VELA_ERROR_CYCLE. */
bool vela_trigger_connect(vela_trigger_graph *graph, vela_vertex from, const char *output,
                          vela_vertex to, const char *input, vela_error *error);
/* Removes every wire at a pin. Fails only if there is no such node or pin. */
bool vela_trigger_disconnect(vela_trigger_graph *graph, vela_vertex node, const char *pin,
                             vela_error *error);

/* Exporting */

typedef enum vela_trigger_language {
    VELA_TRIGGER_C,          /* Defines `const vela_trigger_program NAME_trigger`. */
    VELA_TRIGGER_JAVASCRIPT, /* A script, in CommonJS. */
} vela_trigger_language;

/* The graph owns the code, until it next gives any text. Fails on an ill-formed name, and past
 * 16 MB of code. */
const char *vela_trigger_export(vela_trigger_graph *graph, vela_trigger_language language,
                                const char *name, vela_error *error);
/* Changes whenever the same files would export to other code, for caches. Any thread. */
uint32_t vela_trigger_export_version(void);
/* Shows the nodes, each with its values and where its pins lead. Fails if the viewer does. */
bool vela_trigger_graph_show(const vela_trigger_graph *graph, vela_graph_viewer viewer,
                             vela_error *error);

VELA_END_DECLARATIONS

#endif
