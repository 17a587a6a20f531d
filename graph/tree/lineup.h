/* Lineups: the children of one parent, counted in two search trees, which tell where any of them
 * stands among its namesakes in logarithmic time.
 *
 * Walking along the siblings is enough for most graphs, and those never get one. A parent does when
 * a walk under it was long, and long walks have already cost about as much as making it will. It
 * holds the children up to some point, and takes in those that were appended when it is next used.
 *
 * Readers make and complete lineups, so only one at a time may use them. The others walk, as they
 * do when memory is short, and get the same answers. */
#ifndef VELA_GRAPH_TREE_LINEUP_H
#define VELA_GRAPH_TREE_LINEUP_H

#include <vela/graph.h>

typedef struct vela_lineups {
    struct vela_lineup_place *places; /* By slot. NULL until there is a lineup. */
    uint32_t capacity;
    bool earned, busy;
    uint64_t steps_walked;
} vela_lineups;

/* Tells of a walk among the children of a parent. */
void vela_lineup_charge(const vela_graph *graph, uint32_t parent_slot, uint32_t steps);

/* These return false if the parent has no lineup, or it cannot be used now. Vertices with no name
 * are namesakes too. */
/* How many namesakes come before a child. */
bool vela_lineup_ordinal(const vela_graph *graph, uint32_t parent_slot, uint32_t slot,
                         uint32_t *ordinal);
/* The namesake that comes `distance` after a child, or zero. Slot 0 stands for the first child that
 * has no name. */
bool vela_lineup_namesake(const vela_graph *graph, uint32_t parent_slot, uint32_t slot,
                          uint32_t distance, uint32_t *namesake);

/* For edits, once there are `places`: after a vertex was linked or named, and before it is
 * unlinked or loses its name. */
void vela_lineup_enter(vela_graph *graph, uint32_t slot);
void vela_lineup_leave(vela_graph *graph, uint32_t slot);
void vela_lineups_free(vela_graph *graph);

#endif
