/* Components: values of your own types, held by vertices in plain arrays.
 *
 * Values are moved with memcpy, so a pointer to one lasts only until the next structural change:
 * adding or removing a vertex, a component or a query, sorting, or a scene's update. Threads and
 * handles are as in graph.h. */
#ifndef VELA_COMPONENT_H
#define VELA_COMPONENT_H

#include <vela/graph.h>

VELA_BEGIN_DECLARATIONS

typedef enum vela_storage {
    VELA_STORAGE_SPARSE, /* Held by the vertices that it is set on. */
    VELA_STORAGE_DENSE,  /* Held by every vertex. */
    VELA_STORAGE_KIND,   /* Sparse, and a vertex holds one at most. For VELA_TRAIT_POLYMORPHIC. */
} vela_storage;

typedef enum vela_field_type {
    VELA_FIELD_BOOL,
    VELA_FIELD_INT32,
    VELA_FIELD_UINT32,
    VELA_FIELD_INT64,
    VELA_FIELD_UINT64,
    VELA_FIELD_FLOAT,
    VELA_FIELD_DOUBLE,
    VELA_FIELD_VEC2,
    VELA_FIELD_VEC3,
    VELA_FIELD_VEC4,
    VELA_FIELD_QUAT,
    VELA_FIELD_TEXT, /* char[count], ending with a zero. */
    VELA_FIELD_UUID,
    VELA_FIELD_VERTEX, /* A vertex of the same graph. */
    VELA_FIELD_ASSET,
} vela_field_type;

/* Bytes in one item. Zero for what is not a type. */
size_t vela_field_type_size(vela_field_type type);

/* Describes a member, for code that does not know the C type: cloning, saving, inspectors. */
typedef struct vela_field {
    const char *name;
    vela_field_type type;
    size_t offset;
    uint32_t count; /* Items, if it is an array. Zero means one. */
    /* Optional, for a 32-bit enumeration: what 0, 1, 2 and so on are called, with spaces between.
     */
    const char *names;
} vela_field;

/* Everything here is copied. The callbacks must not change the graph. */
typedef struct vela_component_desc {
    const char *name; /* Unique within the graph. */
    size_t size;      /* Zero makes a tag. Types may need an alignment of up to 16. */
    vela_storage storage;
    const void *initial; /* The value that a vertex starts with. NULL gives zeroes. */
    /* Frees what a value owns, when it is replaced or removed. It must accept `initial`. */
    void (*destroy)(void *user, void *value);
    /* Makes an independent copy in `to`, for cloning. Returns false if it cannot. */
    bool (*copy)(void *user, void *to, const void *from);
    void *user;
    const vela_field *fields;
    uint32_t field_count;
} vela_component_desc;

/* The component lasts as long as the graph. Fails if its name is taken, a field lies outside it, or
 * the graph lacks the trait for its storage. */
vela_component vela_component_register(vela_graph *graph, const vela_component_desc *desc,
                                       vela_error *error);
vela_component vela_component_find(const vela_graph *graph, const char *name);
/* In the order registered; null from the last on. */
vela_component vela_component_at(const vela_graph *graph, uint32_t position);
const vela_component_desc *vela_component_describe(const vela_graph *graph,
                                                   vela_component component);
/* How many vertices hold it. */
uint32_t vela_component_count(const vela_graph *graph, vela_component component);

/* Adds or replaces a value with a copy of `value` (NULL: the initial one), which the graph then
 * owns. Returns where it is. Fails on a second kind. */
void *vela_component_set(vela_graph *graph, vela_vertex vertex, vela_component component,
                         const void *value, vela_error *error);
/* The same for `count` vertices and an array of values, which may be NULL; all or none are set. */
bool vela_component_set_many(vela_graph *graph, const vela_vertex *vertices, uint32_t count,
                             vela_component component, const void *values, vela_error *error);
/* Succeeds also if the vertex does not hold it. Fails on a dense component. */
bool vela_component_remove(vela_graph *graph, vela_vertex vertex, vela_component component,
                           vela_error *error);

/* NULL if the vertex does not hold it. */
const void *vela_component_get(const vela_graph *graph, vela_vertex vertex,
                               vela_component component);
/* The same, to write to: it counts as a change. Threads may call it at once for different values.
 */
void *vela_component_edit(vela_graph *graph, vela_vertex vertex, vela_component component);

/* Hears of each value that is about to be removed, alone or with its vertex, so that tables kept
 * outside the graph can follow. That includes values which a failed call had added. It must not
 * change the graph. Not called by vela_graph_destroy. */
typedef void vela_removal_function(void *user, vela_vertex vertex, const void *value);
bool vela_component_observe(vela_graph *graph, vela_component component,
                            vela_removal_function *removed, void *user, vela_error *error);
void vela_component_unobserve(vela_graph *graph, vela_component component,
                              vela_removal_function *removed, void *user);

/* VELA_TRAIT_POLYMORPHIC */

/* The kind that the vertex holds, or null. */
vela_component vela_vertex_kind(const vela_graph *graph, vela_vertex vertex);

/* One arm of a switch over kinds. A null kind takes the vertices that no other arm does. */
typedef struct vela_kind_case {
    vela_component kind;
    void (*visit)(void *user, vela_vertex vertex, const void *value);
} vela_kind_case;

/* Calls the arm for the vertex's kind. False if there is none. */
bool vela_vertex_visit(const vela_graph *graph, vela_vertex vertex, const vela_kind_case *cases,
                       size_t case_count, void *user);
/* Visits every vertex that has a kind, a pool at a time. */
void vela_graph_visit(const vela_graph *graph, const vela_kind_case *cases, size_t case_count,
                      void *user);

VELA_END_DECLARATIONS

#endif
