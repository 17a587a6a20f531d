/* Moving rows, with all that is kept by row. */
#ifndef VELA_GRAPH_ROWS_H
#define VELA_GRAPH_ROWS_H

#include <vela/graph.h>

typedef struct vela_row_move {
    uint32_t from, to;
} vela_row_move;

/* Moves a row to one that is not in use. */
void vela_rows_fill(vela_graph *graph, vela_row_move move);

/* Makes moves that together exchange rows among themselves. `scratch` has vela_rows_scratch_size()
 * bytes for each. */
void vela_rows_permute(vela_graph *graph, const vela_row_move *moves, uint32_t count,
                       void *scratch);
size_t vela_rows_scratch_size(const vela_graph *graph);

#endif
