/* The shape and names of a batch of vertices, kept so that more like it take little but copying:
 * no name is hashed or compared, and no link or address is searched for. */
#ifndef VELA_GRAPH_STENCIL_H
#define VELA_GRAPH_STENCIL_H

#include "graph/graph.h"

/* Rows are counted from one within the batch, and zero is none. */
typedef struct vela_stencil_vertex {
    vela_tree_links links;
    uint32_t parent;
    uint32_t name, name_hash; /* It holds a reference. */
    bool is_alone;            /* Its parent is of the batch, and has no other child of its name. */
} vela_stencil_vertex;

/* A zeroed one is empty. For a graph with all of VELA_TRAITS_TREE. */
typedef struct vela_stencil {
    vela_stencil_vertex *vertices;
    uint32_t count;
} vela_stencil;

/* Of the rows from `first` on, which vela_vertices_add has just made. False if memory is short. */
bool vela_stencil_cut(vela_graph *graph, uint32_t first, vela_stencil *stencil);
void vela_stencil_free(vela_graph *graph, vela_stencil *stencil);

/* As vela_vertices_add. The caller writes the values of the dense store `unset`. */
const vela_vertex *vela_stencil_add(vela_graph *graph, const vela_stencil *stencil,
                                    vela_vertex parent, const vela_store *unset, vela_error *error);

#endif
