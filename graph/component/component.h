/* The component and polymorphic traits. */
#ifndef VELA_GRAPH_COMPONENT_H
#define VELA_GRAPH_COMPONENT_H

#include <vela/query.h>

#include "base/containers/arena.h"
#include "base/containers/array.h"
#include "graph/component/watch.h"

typedef struct vela_observer {
    vela_removal_function *removed;
    void *user;
} vela_observer;

/* A watch that is marked when a vertex gains a value, or else when it loses one. */
typedef struct vela_gate {
    vela_watch *watch;
    bool on_loss;
} vela_gate;

/* The values of one component. A dense store keeps them by row. A sparse one keeps them packed from
 * position 1 on, beside their owners, and finds them by slot. */
typedef struct vela_store {
    char *values;
    uint32_t *positions; /* By slot; zero where there is no value. NULL until it has room. */
    vela_vertex *owners;
    uint32_t end, capacity; /* Positions in use, and with room; both include position 0. */
    struct vela_group *group;
    VELA_ARRAY(vela_watch *) watches;
    VELA_ARRAY(vela_gate) gates;
    VELA_ARRAY(vela_observer) observers;
    uint32_t
        mixed_queries; /* Those that use it beside dense components, and so want it in row order. */
    uint32_t ordered_end; /* Positions below this were put in row order by the sweep under way. */
    /* For values that own arrays of vertices, which no field can describe. May be NULL. */
    void (*relink)(void *value, vela_vertex (*replace)(void *user, vela_vertex vertex), void *user);
    vela_component id;
    vela_component_desc desc; /* `initial` is never NULL. */
} vela_store;

/* Sparse stores whose first positions hold the same vertices: those that are in all of them. */
typedef struct vela_group {
    vela_store *stores[VELA_MAX_TERMS];
    uint32_t store_count;
    uint32_t end;
    uint32_t users;
} vela_group;

typedef struct vela_components {
    VELA_ARRAY(vela_store *) all, dense;
    VELA_ARRAY(vela_watch *) watches;
    VELA_ARRAY(vela_query *) queries;
    uint32_t *kinds;      /* By slot: one more than the kind's place in `all`, or zero. */
    uint32_t mixed_terms; /* The sum of the stores' `mixed_queries`. */
    uint32_t misplaced;   /* Values added to or taken from those stores since the last tidy. */
    vela_arena descriptions;
} vela_components;

static inline bool vela_store_is_dense(const vela_store *store)
{
    return store->desc.storage == VELA_STORAGE_DENSE;
}

/* Where a sparse store keeps the slot's value, or zero. */
static inline uint32_t vela_store_position(const vela_store *store, uint32_t slot)
{
    return store->end > 1 ? store->positions[slot] : 0;
}

/* Where any store keeps the value of the vertex in `row`, or zero. */
static inline uint32_t vela_store_place(const vela_store *store, vela_vertex vertex, uint32_t row)
{
    return vela_store_is_dense(store) ? row : vela_store_position(store, vela_vertex_index(vertex));
}

/* `at` is a row or a position, as suits the store. */
static inline void *vela_store_value(const vela_store *store, uint32_t at)
{
    return store->values + at * store->desc.size;
}

static inline void vela_store_changed(const vela_store *store, uint32_t row)
{
    for (uint32_t i = 0; i < store->watches.count; i++)
        vela_watch_mark(store->watches.items[i], row);
}

/* NULL for a component that is null or foreign. */
static inline vela_store *vela_store_of(const vela_components *components, vela_component component)
{
    uint32_t place = (uint32_t)component.id - 1;
    if (VELA_UNLIKELY(place >= components->all.count))
        return NULL;
    vela_store *store = components->all.items[place];
    return VELA_LIKELY(store->id.id == component.id) ? store : NULL;
}

static inline vela_store *vela_require_store(const vela_components *components,
                                             vela_component component, vela_error *error)
{
    vela_store *store = vela_store_of(components, component);
    if (VELA_UNLIKELY(!store))
        vela_error_set(error, VELA_ERROR_HANDLE, "the component is null, or of another graph");
    return store;
}

/* component.c */
void vela_components_free(vela_graph *graph);
/* Passes each vertex in the VELA_FIELD_VERTEX fields of a value through `replace`. */
void vela_store_replace_references(const vela_store *store, void *value,
                                   vela_vertex (*replace)(void *user, vela_vertex vertex),
                                   void *user);

/* values.c */
void vela_components_append(vela_graph *graph, uint32_t row);
/* The same for all rows from `first` on, but for the values of `unset`. */
void vela_components_append_range(vela_graph *graph, uint32_t first, const vela_store *unset);
/* Gives a sparse store's values to the new rows `first + positions[i]`. False if memory is short.
 */
bool vela_store_insert_rows(vela_graph *graph, vela_store *store, uint32_t first,
                            const uint32_t *positions, const void *values, uint32_t count);
void vela_components_remove_all(vela_graph *graph, uint32_t row);
void vela_components_clear(vela_graph *graph);
/* Makes room in a sparse store. `*source` is followed if it points into the store. */
bool vela_store_reserve(vela_graph *graph, vela_store *store, uint32_t more, const void **source);
/* Adds a value that the vertex does not have, where there is room. */
void *vela_store_insert(vela_graph *graph, vela_store *store, vela_vertex vertex, uint32_t row,
                        const void *value);
void vela_store_swap(vela_store *store, uint32_t a, uint32_t b);

/* kind.c: checks that the component is a kind, and makes room for one more of it. */
vela_store *vela_kind_prepare(vela_graph *graph, vela_component kind, const void **value,
                              vela_error *error);

/* group.c */
/* Sets `*group` to the group of exactly these stores, or to NULL if another has one of them. */
bool vela_group_acquire(vela_graph *graph, vela_store *const *stores, uint32_t count,
                        vela_group **group);
void vela_group_release(vela_graph *graph, vela_group *group);
/* Continues to put the stores that want it in the order of rows; `first` is 1 to start again. */
void vela_stores_follow_rows(vela_graph *graph, uint32_t first, uint32_t end);
void vela_store_follow_rows(const vela_graph *graph, vela_store *store, uint32_t first,
                            uint32_t end);
/* After a vertex gains one of the group's components, and before it loses one. */
void vela_group_admit(vela_group *group, uint32_t slot);
void vela_group_expel(vela_group *group, uint32_t slot);

#endif
