/* Draws any graph. Threads are as in graph.h. */
#ifndef VELA_GRAPHVIZ_H
#define VELA_GRAPHVIZ_H

#include <stdio.h>
#include <vela/graph.h>

VELA_BEGIN_DECLARATIONS

typedef struct vela_graphviz_desc {
    const char *title;
    /* Optional: writes lines to go under a vertex's name, as snprintf would. */
    void (*describe)(void *user, vela_vertex vertex, char *text, size_t size);
    void *user;
    const char *const *edge_kinds; /* Optional labels, by kind. */
    uint32_t edge_kind_count;
} vela_graphviz_desc;

/* Writes Graphviz text: each vertex with its name, kind and sparse components, ownership as solid
 * lines, and edges as arrows. All text is escaped. `desc` may be NULL. Fails if a write does. */
bool vela_graph_write_graphviz(const vela_graph *graph, const vela_graphviz_desc *desc, FILE *file,
                               vela_error *error);

VELA_END_DECLARATIONS

#endif
