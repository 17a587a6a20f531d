/* Queued changes to a graph, for code that may not make them at once: workers, and query loops.
 *
 * A queue belongs to one thread at a time, and recording does not touch the graph. Give each task
 * its own queue or branch; edits then apply in the same order however the tasks were scheduled.
 * If recording runs out of memory, the next vela_edits_apply fails and applies nothing. */
#ifndef VELA_EDITS_H
#define VELA_EDITS_H

#include <vela/query.h>

VELA_BEGIN_DECLARATIONS

/* The caller owns the queue, and destroys it before the graph. Values still queued are destroyed.
 */
vela_edits *vela_edits_create(vela_graph *graph, vela_error *error);
void vela_edits_destroy(vela_edits *edits);

/* Returns a stand-in for the future vertex, which later edits of the same queue accept. */
vela_vertex vela_edits_add_vertex(vela_edits *edits, const vela_vertex_desc *desc);
vela_vertex vela_edits_clone(vela_edits *edits, vela_vertex vertex, vela_vertex parent);
void vela_edits_remove_vertex(vela_edits *edits, vela_vertex vertex);
void vela_edits_move(vela_edits *edits, vela_vertex vertex, vela_vertex parent, vela_vertex before);
void vela_edits_rename(vela_edits *edits, vela_vertex vertex, const char *name);
/* The queue owns the value from now on. Stand-ins in its VELA_FIELD_VERTEX fields are resolved. */
void vela_edits_set(vela_edits *edits, vela_vertex vertex, vela_component component,
                    const void *value);
void vela_edits_remove_component(vela_edits *edits, vela_vertex vertex, vela_component component);
void vela_edits_add_edge(vela_edits *edits, vela_vertex from, vela_vertex to, uint32_t kind,
                         const void *data);
void vela_edits_remove_edge(vela_edits *edits, vela_vertex from, vela_vertex to, uint32_t kind);

/* Queues any other change: `apply` gets a copy of the `size` bytes at `data`, and `vertex`, which
 * may be null or a stand-in. It must not use the queue. */
typedef bool vela_edit_function(vela_vertex vertex, const void *data, vela_error *error);
void vela_edits_call(vela_edits *edits, vela_vertex vertex, vela_edit_function *apply,
                     const void *data, size_t size);

/* Returns `count` more queues, one for each piece of parallel work, whose edits take this place in
 * the order. They belong to `edits`, and last until it is applied. NULL if memory is short. */
vela_edits *const *vela_edits_branch(vela_edits *edits, uint32_t count);

/* The sync point: applies the edits in order and empties the queue. An edit that names a vertex
 * or an edge which has since been removed is dropped, but a move before such a sibling goes last.
 * Any other edit that fails changes nothing; the rest are still applied, and the first failure is
 * reported. */
bool vela_edits_apply(vela_edits *edits, vela_error *error);

VELA_END_DECLARATIONS

#endif
