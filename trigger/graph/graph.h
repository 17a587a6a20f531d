/* The inside of a trigger graph. */
#ifndef VELA_TRIGGER_GRAPH_GRAPH_H
#define VELA_TRIGGER_GRAPH_GRAPH_H

#include <vela/edge.h>
#include <vela/trigger_graph.h>

#include "base/containers/array.h"
#include "trigger/graph/literal.h"

enum {
    VELA_TRIGGER_VERSION = 1,
    /* A kind's code is filed by pin, and then for the two moments that no wire leads to. */
    VELA_CODE_START = VELA_MAX_TRIGGER_PINS,
    VELA_CODE_TICK,
    VELA_CODE_COUNT,
};

/* How an entry stood in the file. Each text is whole lines, or NULL. */
typedef struct vela_kept_lines {
    const char *comment, *lines;
    const char *meaning; /* The entry as we would have written it then. */
} vela_kept_lines;

typedef struct vela_variable_entry {
    vela_trigger_variable shown;
    vela_trigger_text text; /* Where `initial` points, if it is text. */
    vela_kept_lines kept;
} vela_variable_entry;

typedef struct vela_kind_code {
    const char *source; /* Statements, or an expression for an output of a pure kind. */
    uint32_t uses;      /* Bits: the inputs that it reads, and the flow outputs that it fires. */
} vela_kind_code;

typedef struct vela_kind_entry {
    vela_trigger_kind shown;
    uint32_t slot_count; /* The pins, and after them the state. */
    bool is_pure;        /* It has no flow, and its outputs are worked out where they are needed. */
    const vela_variable_entry *variable; /* If not NULL, its one slot of state is that. */
    vela_kind_code code[VELA_CODE_COUNT];
} vela_kind_entry;

typedef struct vela_pin_place {
    vela_vertex node;
    uint32_t pin;
} vela_pin_place;

typedef struct vela_node_entry {
    vela_trigger_node shown;
    const vela_kind_entry *kind;
    vela_kept_lines kept;
    uint32_t search, searched_pins; /* The last search for a circle to come here, and where. */
    uint32_t owned_texts;           /* Bits: values whose text is to be freed. */
    char *note;
    vela_trigger_value values[];
} vela_node_entry;

typedef struct vela_include_entry {
    const char *path;
    const void *bytes; /* As they were read. */
    size_t size;
} vela_include_entry;

typedef enum vela_section {
    VELA_SECTION_VERSION,
    VELA_SECTION_INCLUDE,
    VELA_SECTION_VARIABLES,
    VELA_SECTION_NODES,
    VELA_SECTION_COUNT,
} vela_section;

struct vela_trigger_graph {
    vela_allocator allocator;
    vela_arena arena; /* Kinds, variables, and what is kept of the file. */
    vela_graph *structure;
    vela_component entry; /* A pointer to a vela_node_entry. */
    VELA_ARRAY(const vela_kind_entry *) kinds;
    VELA_ARRAY(vela_trigger_signature) functions; /* The built-in ones come first. */
    VELA_ARRAY(vela_variable_entry *) variables;
    VELA_ARRAY(vela_include_entry) includes;
    vela_trigger_graph_desc desc; /* Its path and kinds are copies, and it has no bytes. */
    uint32_t search;

    struct {
        vela_kept_lines whole, sections[VELA_SECTION_COUNT];
        size_t size;         /* Of `whole`, which may be UTF-16. */
        const char *trailer; /* Comments after the last entry. */
        int indents[VELA_SECTION_COUNT];
        bool has_returns;
        uint64_t hash; /* Of what was last read or saved. */
    } file;
    vela_text given; /* The text last handed out. */
};

/* NULL, with the error filled, for a stale node. */
vela_node_entry *vela_trigger_entry(const vela_trigger_graph *graph, vela_vertex node,
                                    vela_error *error);
bool vela_trigger_find_pin(const vela_trigger_graph *graph, vela_vertex node, const char *name,
                           uint32_t *pin, vela_error *error);
/* Puts "node 'a', pin 'b': " before the message. Returns false. */
bool vela_trigger_blame(const vela_trigger_graph *graph, vela_pin_place place, vela_error *error);
/* The other end of the one wire of a flow output or a value input. Its node is null if none. */
vela_pin_place vela_trigger_follow(const vela_trigger_graph *graph, vela_pin_place place);

/* Whether the pin's one wire is written with this node: a flow output, or a value input. */
static inline bool vela_pin_holds_wire(const vela_trigger_pin *pin)
{
    return pin->is_output == (pin->type == VELA_TRIGGER_FLOW);
}

#define VELA_EACH_TRIGGER_NODE(graph, node)                                                        \
    for (vela_vertex node = vela_vertex_first_child((graph)->structure, (vela_vertex){0});         \
         (node).id; (node) = vela_vertex_next_sibling((graph)->structure, node))

/* kinds.c */
extern const char vela_trigger_builtin_kinds[];
bool vela_trigger_add_builtins(vela_trigger_graph *graph, vela_error *error);
/* Adds all of a .kinds file, or none. */
bool vela_trigger_add_kinds(vela_trigger_graph *graph, const void *bytes, size_t size,
                            vela_error *error);
bool vela_trigger_add_variable_kinds(vela_trigger_graph *graph, const vela_variable_entry *variable,
                                     vela_error *error);
const vela_kind_entry *vela_trigger_find_kind(const vela_trigger_graph *graph, const char *name);

/* read.c */
bool vela_trigger_read(vela_trigger_graph *graph, const void *bytes, size_t size,
                       vela_error *error);

/* write.c: notes how the entries of a file that has just been read were laid out. */
bool vela_trigger_keep_file(vela_trigger_graph *graph, const vela_yaml *top, const char *bytes,
                            size_t size, vela_error *error);

#endif
