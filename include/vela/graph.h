/* The graph: vertices behind generational handles, with traits that combine freely.
 *
 * Threads: functions that take a const graph may run on many threads at once. Any other needs the
 * graph to itself, unless its comment says otherwise; workers queue such changes in a vela_edits.
 *
 * A stale handle, or one from another graph, is refused by every function: those with an error
 * argument report VELA_ERROR_HANDLE, and the others return false, NULL or a null handle. */
#ifndef VELA_GRAPH_H
#define VELA_GRAPH_H

#include <vela/allocator.h>
#include <vela/error.h>
#include <vela/uuid.h>

VELA_BEGIN_DECLARATIONS

#define VELA_MAX_VERTICES (1u << 30) /* In one graph. */

typedef struct vela_graph vela_graph; /* Vertices, with their components and edges. */

/* Zero is null. As a parent, null means the top level. */
typedef struct vela_vertex {
    uint64_t id;
} vela_vertex;

/* A type of value that vertices can hold (component.h). Zero is null. */
typedef struct vela_component {
    uint64_t id;
} vela_component;

typedef enum vela_trait {
    VELA_TRAIT_NAMED = 1 << 0,       /* Each vertex may have a name. */
    VELA_TRAIT_OWNERSHIP = 1 << 1,   /* An ordered tree beside the edges; removal cascades. */
    VELA_TRAIT_ADDRESSABLE = 1 << 2, /* Lookup by path. Needs the two above. */
    VELA_TRAIT_UUID = 1 << 3,        /* Lookup by 128-bit id. */
    VELA_TRAIT_COMPONENT = 1 << 4,   /* Dense and sparse components. */
    VELA_TRAIT_POLYMORPHIC = 1 << 5, /* Each vertex may be of one kind, with a pool per kind. */

    VELA_TRAITS_TREE = VELA_TRAIT_NAMED | VELA_TRAIT_OWNERSHIP | VELA_TRAIT_ADDRESSABLE,
} vela_trait;

typedef struct vela_graph_desc {
    uint32_t traits;       /* vela_trait flags. */
    bool in_edges;         /* Also index each edge from its target. */
    bool acyclic;          /* Refuse an edge that would close a cycle. Implies `in_edges`. */
    size_t edge_data_size; /* Bytes that each edge carries. */
    vela_allocator allocator;
} vela_graph_desc;

/* Each field needs the trait that it belongs to. */
typedef struct vela_vertex_desc {
    const char *name;   /* Any text; it is copied. */
    vela_vertex parent; /* The new vertex becomes its last child. */
    vela_uuid uuid;
    vela_component kind; /* A component with VELA_STORAGE_KIND. */
    const void *value;   /* Copied as the value of that kind; NULL for its initial value. */
} vela_vertex_desc;

/* The caller owns the graph. Fails on an invalid set of traits. */
vela_graph *vela_graph_create(const vela_graph_desc *desc, vela_error *error);
/* Also destroys every component value, query and watch of the graph. NULL is ignored. */
void vela_graph_destroy(vela_graph *graph);
/* Removes every vertex and thaws the graph. Components and memory are kept for reuse. */
void vela_graph_clear(vela_graph *graph);
/* Makes room for `count` vertices in all. */
bool vela_graph_reserve(vela_graph *graph, uint32_t count, vela_error *error);

/* The vela_trait bits that it has, and how many vertices. */
uint32_t vela_graph_traits(const vela_graph *graph);
uint32_t vela_graph_vertex_count(const vela_graph *graph);
/* All vela_graph_vertex_count() vertices, in no set order. Valid until the graph next changes. */
const vela_vertex *vela_graph_vertices(const vela_graph *graph);

/* A small number that stays with a vertex for its life, and is then reused: an index for your own
 * side tables. It is never zero for a vertex, and is below vela_graph_index_limit(). */
static inline uint32_t vela_vertex_index(vela_vertex vertex)
{
    return (uint32_t)vertex.id;
}

/* The size for a table that is indexed by vela_vertex_index. It may grow as vertices are added. */
uint32_t vela_graph_index_limit(const vela_graph *graph);
/* The vertex that has this index now, or null. */
vela_vertex vela_graph_vertex_at(const vela_graph *graph, uint32_t index);

/* `desc` may be NULL. Fails if it uses a trait that the graph lacks, or a UUID that is taken. */
vela_vertex vela_vertex_add(vela_graph *graph, const vela_vertex_desc *desc, vela_error *error);

/* Many vertices at once. Each array has `count` items, or is NULL. */
typedef struct vela_vertices_desc {
    uint32_t count;
    vela_vertex parent;       /* Of those that have no parent within the batch. */
    const int32_t *parents;   /* The position of an earlier vertex of the batch, or -1. */
    const char *const *names; /* Items may be NULL. */
} vela_vertices_desc;

/* Adds all of them or none. Returns their handles, in order, valid until the graph next changes. */
const vela_vertex *vela_vertices_add(vela_graph *graph, const vela_vertices_desc *desc,
                                     vela_error *error);

/* Removes a vertex with its edges, its components and all that it owns. Allocates nothing. */
bool vela_vertex_remove(vela_graph *graph, vela_vertex vertex, vela_error *error);
bool vela_vertex_exists(const vela_graph *graph, vela_vertex vertex);

/* Copies a vertex and all that it owns to the end of `parent`'s children: names, components, and
 * the edges that leave them. Edges and VELA_FIELD_VERTEX fields that point inside the subtree point
 * at the copies. UUIDs are not copied. Fails on a component that has `destroy` but no `copy`. */
vela_vertex vela_vertex_clone(vela_graph *graph, vela_vertex vertex, vela_vertex parent,
                              vela_error *error);

/* Puts dense components in depth-first order, and the sparse ones that are queried beside them in
 * the same order, in time proportional to the graph. It changes only how fast queries and walks
 * are. A scene does this by itself, a little at a time. */
bool vela_graph_sort(vela_graph *graph, vela_error *error);

/* VELA_TRAIT_NAMED */

/* "" if it has none, and NULL if it does not exist. Valid until it is renamed or removed. */
const char *vela_vertex_name(const vela_graph *graph, vela_vertex vertex);
/* NULL or "" takes the name away. */
bool vela_vertex_rename(vela_graph *graph, vela_vertex vertex, const char *name, vela_error *error);

/* VELA_TRAIT_OWNERSHIP */

/* Each gives null if there is none. The children of a null `parent` are the top level. */
vela_vertex vela_vertex_parent(const vela_graph *graph, vela_vertex vertex);
vela_vertex vela_vertex_first_child(const vela_graph *graph, vela_vertex parent);
vela_vertex vela_vertex_last_child(const vela_graph *graph, vela_vertex parent);
vela_vertex vela_vertex_next_sibling(const vela_graph *graph, vela_vertex vertex);
vela_vertex vela_vertex_previous_sibling(const vela_graph *graph, vela_vertex vertex);
/* The vertex after `vertex` in a depth-first walk of what `top` owns; null at the end. Start with
 * `vertex` equal to `top`. A null `top` walks the whole graph. */
vela_vertex vela_vertex_next_within(const vela_graph *graph, vela_vertex top, vela_vertex vertex);
/* Whether `vertex` lies anywhere below `ancestor`. */
bool vela_vertex_owns(const vela_graph *graph, vela_vertex ancestor, vela_vertex vertex);

/* Makes `vertex` a child of `parent`, just before its child `before`, or last if that is null.
 * Fails with VELA_ERROR_CYCLE if `parent` is `vertex` or lies below it. */
bool vela_vertex_move(vela_graph *graph, vela_vertex vertex, vela_vertex parent, vela_vertex before,
                      vela_error *error);

/* VELA_TRAIT_UUID */

/* The null id if it has none. */
vela_uuid vela_vertex_uuid(const vela_graph *graph, vela_vertex vertex);
/* A null id takes it away. Fails with VELA_ERROR_EXISTS if another vertex has the id. */
bool vela_vertex_set_uuid(vela_graph *graph, vela_vertex vertex, vela_uuid id, vela_error *error);
vela_vertex vela_graph_find_uuid(const vela_graph *graph, vela_uuid id);
/* The same for many ids, and faster, as it overlaps their trips to memory. */
void vela_graph_find_uuids(const vela_graph *graph, const vela_uuid *ids, size_t count,
                           vela_vertex *found);

VELA_END_DECLARATIONS

#endif
