/* A ".shader" file of modules as nodes and wires, for editors (docs/shaders.md).
 *
 * Each item of its `modules` is a node, between one for the mesh and one for the output. It is
 * wired as loading checks it, for a mesh with normals and UVs. A graph never changes: an edit gives
 * the text of the edited file, from which to make the next. Each is for one thread at a time. */
#ifndef VELA_SHADER_GRAPH_H
#define VELA_SHADER_GRAPH_H

#include <vela/assets.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_SHADER_NODES 64 /* In one graph. */

/* Modules of GLSL, and the wires between them. */
typedef struct vela_shader_graph vela_shader_graph;

/* Reads `text` as the file at the asset path `path`, and the files that it lists from `assets`,
 * which must outlast it. The caller owns it. A fault of wiring or of a listed file is a node's, and
 * does not fail this. It fails on a file that is no list of modules, or whose keys do not each
 * start a line, and past VELA_MAX_SHADER_NODES. */
vela_shader_graph *vela_shader_graph_create(const vela_assets *assets, const char *path,
                                            const char *text, size_t size, vela_error *error);
/* NULL is ignored. */
void vela_shader_graph_destroy(vela_shader_graph *graph);

/* A node's position in the graph, and a pin's in that node. */
typedef struct vela_shader_place {
    uint32_t node, pin;
} vela_shader_place;

typedef struct vela_shader_pin {
    const char *name, *type;
    const char *value; /* What the graph calls it: its name, unless it is wired to another. */
    bool is_output;
    bool is_wired, is_zero; /* Of an input. With neither, nothing produces its value. */
    vela_shader_place from;
} vela_shader_pin;

/* A uniform of a node's file, with the default that the graph gives it. */
typedef struct vela_shader_parameter {
    const char *name, *type;
    float numbers[16];
    uint32_t count;
    bool is_set; /* By this file's `values`. */
} vela_shader_parameter;

typedef struct vela_shader_node {
    const char *file;  /* As it is listed; NULL for the mesh and the output. */
    const char *fault; /* Or NULL. Those of the file as a whole are the output's. */
    vela_vec2 position;
    bool is_placed, is_used;
    const vela_shader_pin *pins; /* Inputs, then outputs. */
    const vela_shader_parameter *parameters;
    uint32_t pin_count, parameter_count;
} vela_shader_node;

/* In the order in which they run. The graph owns them. */
const vela_shader_node *vela_shader_graph_nodes(const vela_shader_graph *graph, uint32_t *count);
/* The node that a message from the renderer is about, by the file that it names; else the last. */
uint32_t vela_shader_graph_blame(const vela_shader_graph *graph, const char *message);
/* The built-in files that suit a graph of surfaces; NULL from the last on. Any thread. */
const char *vela_shader_library_at(uint32_t position);

/* Edits. The graph owns the text, until its next edit. Only the keys that change are written anew,
 * with their comments gathered above them. They give NULL for a node or a pin that is not there. */

/* Lists a file, by its path from this one, at the first point where it is of use and spoils
 * nothing. Fails on one that is listed already or cannot be read as modules. */
const char *vela_shader_graph_add(vela_shader_graph *graph, const char *file, vela_vec2 position,
                                  vela_error *error);
/* `nodes` has a bit for each. The mesh and the output stay. Fails if no other would. */
const char *vela_shader_graph_remove(vela_shader_graph *graph, uint64_t nodes, vela_error *error);
/* One position for every node. Fails on one that is not finite. */
const char *vela_shader_graph_place(vela_shader_graph *graph, const vela_vec2 *positions,
                                    vela_error *error);
/* Puts an input on an output's value, and moves either node in the list if that is what it takes.
 * Fails on types that differ, and if no such move will do without a new fault. */
const char *vela_shader_graph_connect(vela_shader_graph *graph, vela_shader_place from,
                                      vela_shader_place to, vela_error *error);
/* The input is then zero. Fails on those of the output. */
const char *vela_shader_graph_disconnect(vela_shader_graph *graph, vela_shader_place input,
                                         vela_error *error);
/* All the parameter's numbers, which must be finite; or NULL, for the default of its GLSL. */
const char *vela_shader_graph_set(vela_shader_graph *graph, const char *parameter,
                                  const float *numbers, vela_error *error);

VELA_END_DECLARATIONS

#endif
