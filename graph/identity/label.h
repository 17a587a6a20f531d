/* How vertices appear in error messages. */
#ifndef VELA_GRAPH_IDENTITY_LABEL_H
#define VELA_GRAPH_IDENTITY_LABEL_H

#include <vela/graph.h>

typedef struct vela_label {
    char text[300];
} vela_label;

/* The vertex's path, or else its name, or else its index. */
vela_label vela_label_of(const vela_graph *graph, vela_vertex vertex);

/* Reports the cycle in which each slot links to the next, and the last to the first. */
void vela_report_cycle(const vela_graph *graph, const char *lead, const uint32_t *slots,
                       uint32_t count, vela_error *error);

#endif
