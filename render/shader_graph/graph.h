/* The inside of a vela_shader_graph. */
#ifndef VELA_RENDER_SHADER_GRAPH_GRAPH_H
#define VELA_RENDER_SHADER_GRAPH_GRAPH_H

#include <vela/shader_graph.h>

#include "assets/importer.h"
#include "render/effect/effect.h"

#include <string.h>

typedef struct vela_entry_wire {
    const char *own, *value;
} vela_entry_wire;

/* A node as the file has it. */
typedef struct vela_shader_entry {
    const char *file;
    vela_vec2 position;
    bool is_placed;
    const vela_entry_wire *wires;
    uint32_t wire_count;
    const vela_program *program; /* That file alone; NULL if it has none, or is faulty. */
    const char *fault;
} vela_shader_entry;

/* A plain value, so that an edit can try out copies. */
typedef struct vela_shader_list {
    vela_shader_entry entries[VELA_MAX_SHADER_NODES];
    uint32_t count;
} vela_shader_list;

struct vela_shader_graph {
    vela_arena arena;
    vela_import import; /* Never run: it finds and reads files as loading would. */
    vela_import_budget budget;
    const char *name, *text;
    size_t size;
    const vela_yaml *top;
    vela_program whole; /* As far as it could be read. */
    vela_error fault;   /* Why that was not all. */
    VELA_ARRAY(vela_program *) programs;
    vela_shader_list list;
    vela_shader_node nodes[VELA_MAX_SHADER_NODES];
    vela_text edited;
};

/* read.c */

/* Gives an entry its program or its fault. Fails only if memory is short. */
bool vela_shader_entry_read(vela_shader_graph *graph, vela_shader_entry *entry, vela_error *error);
/* The start of a line, counted from one, or else the end of the text. */
const char *vela_shader_graph_line(const vela_shader_graph *graph, uint32_t line);

/* nodes.c */

/* Fills the nodes of a list, with memory from `arena`. Fails only if that is short. */
bool vela_shader_list_wire(const vela_shader_graph *graph, const vela_shader_list *list,
                           vela_arena *arena, vela_shader_node *nodes, vela_error *error);

/* write.c */

/* The file with this list. `changed`, if not NULL, goes in `values`, or with no count out of it. */
const char *vela_shader_graph_write(vela_shader_graph *graph, const vela_shader_list *list,
                                    const vela_shader_parameter *changed, vela_error *error);

#endif
