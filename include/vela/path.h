/* Paths, for graphs with VELA_TRAIT_ADDRESSABLE. Threads and handles are as in graph.h.
 *
 *     /World/Ship/Gun   from the top level        ../Turret   from a given vertex
 *     Wheel[2]          the third child named Wheel ("Wheel" is the first; "[0]" has no name)
 *     a\/b              a backslash makes the next character part of the name
 *
 * Names are compared byte for byte. */
#ifndef VELA_PATH_H
#define VELA_PATH_H

#include <vela/graph.h>

VELA_BEGIN_DECLARATIONS

/* The vertex at `path`, or null. A relative path starts at `from` (null: the top level). */
vela_vertex vela_graph_find(const vela_graph *graph, vela_vertex from, const char *path);

/* The first child whose name is exactly these `length` bytes, with no path syntax; or null. */
vela_vertex vela_vertex_find_child(const vela_graph *graph, vela_vertex parent, const char *name,
                                   size_t length);

/* Writes the absolute path that finds `vertex`, as snprintf does: it returns the full length, and
 * cuts what does not fit in `size`. Returns zero if there is no such vertex. */
size_t vela_vertex_path(const vela_graph *graph, vela_vertex vertex, char *path, size_t size);

/* Calls `visit` once for each vertex that matches, in depth-first order, until it returns false.
 * Within a name, `*` matches any text and `?` one character; a step of `**` matches any number of
 * levels, none included. `..` may only lead the pattern. `visit` must not change the graph. */
bool vela_graph_glob(const vela_graph *graph, vela_vertex from, const char *pattern,
                     bool (*visit)(void *user, vela_vertex vertex), void *user, vela_error *error);

VELA_END_DECLARATIONS

#endif
