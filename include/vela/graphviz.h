/* Shows any graph: as Graphviz text, or to a viewer of your own. Threads are as in graph.h. */
#ifndef VELA_GRAPHVIZ_H
#define VELA_GRAPHVIZ_H

#include <stdio.h>
#include <vela/graph.h>

VELA_BEGIN_DECLARATIONS

#define VELA_GRAPH_CAPTION_SIZE 2048 /* Bytes, with the final zero. */

/* What a graph's vertices and edges mean. */
typedef struct vela_graph_legend {
    const char *title;
    /* Optional: writes lines to go under a vertex's name, as snprintf would. */
    void (*describe)(void *user, vela_vertex vertex, char *text, size_t size);
    void *user;
    const char *const *edge_kinds; /* Optional labels, by kind. */
    uint32_t edge_kind_count;
} vela_graph_legend;

/* Each of the engine's graphs has a function that shows it to one of these, and fails if `view`
 * does. The graph and its legend may last only for the call. */
typedef struct vela_graph_viewer {
    bool (*view)(void *user, const vela_graph *graph, const vela_graph_legend *legend,
                 vela_error *error);
    void *user;
} vela_graph_viewer;

/* `legend` may be NULL. */
bool vela_graph_show(const vela_graph *graph, const vela_graph_legend *legend,
                     vela_graph_viewer viewer, vela_error *error);

/* The lines under a vertex's name: its description, and then its kind and sparse components. */
void vela_vertex_caption(const vela_graph *graph, const vela_graph_legend *legend,
                         vela_vertex vertex, char text[VELA_GRAPH_CAPTION_SIZE]);

/* Writes Graphviz text: each vertex with its name and caption, ownership as solid lines, and edges
 * as arrows. All text is escaped. It fails if a write does. */
vela_graph_viewer vela_graphviz_viewer(FILE *file);

VELA_END_DECLARATIONS

#endif
