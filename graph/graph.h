/* Inside the graph.
 *
 * A vertex has two numbers. Its slot is the low half of its handle and never changes; names, ids,
 * edges and sparse components are kept by slot. Its row is its place in the dense columns, and
 * changes when rows are reordered; the ownership tree is kept by row. Slot 0 and row 0 stand for
 * "none" and for the top level, so the null handle needs no special case. */
#ifndef VELA_GRAPH_GRAPH_H
#define VELA_GRAPH_GRAPH_H

#include <vela/graph.h>

#include "base/containers/array.h"
#include "base/containers/hash_index.h"
#include "graph/component/component.h"
#include "graph/edge/edges.h"
#include "graph/identity/names.h"
#include "graph/identity/uuids.h"
#include "graph/tree/tree.h"

#define VELA_SLOT_IS_FREE 0x80000000u

typedef struct vela_graph_slot {
    uint32_t generation;
    uint32_t row; /* Or VELA_SLOT_IS_FREE with the next free slot. */
} vela_graph_slot;

typedef enum vela_table_flag {
    VELA_TABLE_ZEROED = 1 << 0, /* New room is zeroed; its owner zeroes what a vertex leaves. */
    VELA_TABLE_BY_ROW = 1 << 1, /* Items move with their rows. */
    VELA_TABLE_PER_64 = 1 << 2, /* One item for every 64 vertices. */
    VELA_TABLE_SPARSE = 1 << 3, /* Zeroed, and mostly left so: such pages are never touched. */
} vela_table_flag;

/* An array that the graph keeps as long as its capacity. */
typedef struct vela_graph_table {
    void *address; /* Of the owner's pointer to it. */
    size_t item_size;
    uint32_t flags;
} vela_graph_table;

struct vela_graph {
    vela_graph_slot *slots;
    vela_vertex *vertices;          /* By row. */
    uint32_t slot_count, row_count; /* Both include number 0. */
    uint32_t capacity;              /* Of every table; a multiple of 64. */
    uint32_t free_slot, retired_slots;
    /* The generation that slots start at. It differs between graphs, which is how a handle from
     * another graph is known. */
    uint32_t salt;
    bool has_removed; /* Until then, every generation is the salt. */
    uint32_t traits;
    vela_allocator allocator;
    VELA_ARRAY(vela_graph_table) tables;

    vela_edges_table edges;
    vela_names names;
    vela_tree tree;
    vela_hash_table addresses; /* Of vela_address. */
    vela_uuids uuids;
    vela_components components;
    vela_namesakes namesakes;
};

/* A number that is unlikely to be given to any other object, now or later. Never zero. */
uint32_t vela_graph_salt(const void *object);

bool vela_graph_attach(vela_graph *graph, vela_graph_table table);
/* Frees the table, if it is attached. */
void vela_graph_detach(vela_graph *graph, void *address);

/* Takes back the vertices that were added last. */
void vela_graph_truncate(vela_graph *graph, uint32_t row_count);

#define VELA_TABLE(pointer, table_flags)                                                           \
    ((vela_graph_table){&(pointer), sizeof *(pointer), table_flags})
#define VELA_BITS_TABLE(pointer) VELA_TABLE(pointer, VELA_TABLE_ZEROED | VELA_TABLE_PER_64)

/* Zero for a handle that is null, stale or foreign. */
static inline uint32_t vela_row_of(const vela_graph *graph, vela_vertex vertex)
{
    uint32_t slot = vela_vertex_index(vertex);
    if (VELA_UNLIKELY(slot >= graph->slot_count))
        return 0;
    vela_graph_slot entry = graph->slots[slot];
    if (VELA_UNLIKELY(entry.generation != vertex.id >> 32 || entry.row & VELA_SLOT_IS_FREE))
        return 0;
    return entry.row;
}

static inline uint32_t vela_slot_at(const vela_graph *graph, uint32_t row)
{
    return vela_vertex_index(graph->vertices[row]);
}

/* The handle of a slot that is in use, or of slot 0. */
static inline vela_vertex vela_vertex_in(const vela_graph *graph, uint32_t slot)
{
    return (vela_vertex){(uint64_t)graph->slots[slot].generation << 32 | slot};
}

void vela_report_handle(vela_vertex vertex, vela_error *error);
void vela_report_trait(vela_trait trait, vela_error *error);

/* vela_row_of, with an error. */
static inline uint32_t vela_require_row(const vela_graph *graph, vela_vertex vertex,
                                        vela_error *error)
{
    uint32_t row = vela_row_of(graph, vertex);
    if (VELA_UNLIKELY(!row))
        vela_report_handle(vertex, error);
    return row;
}

static inline bool vela_require_trait(const vela_graph *graph, vela_trait trait, vela_error *error)
{
    if (VELA_LIKELY(graph->traits & trait))
        return true;
    vela_report_trait(trait, error);
    return false;
}

/* The row of a parent, for which null is valid. */
static inline bool vela_require_parent(const vela_graph *graph, vela_vertex parent, uint32_t *row,
                                       vela_error *error)
{
    *row = 0;
    return !parent.id || (vela_require_trait(graph, VELA_TRAIT_OWNERSHIP, error) &&
                          (*row = vela_require_row(graph, parent, error)));
}

static inline bool vela_require_thawed(const vela_graph *graph, vela_error *error)
{
    return VELA_LIKELY(!graph->edges.frozen) ||
           vela_fail(error, VELA_ERROR_ARGUMENT, "the graph is frozen; thaw it first");
}

/* Makes room to index more names, if the graph is addressable. */
static inline bool vela_address_reserve(vela_graph *graph, uint32_t more)
{
    return !(graph->traits & VELA_TRAIT_ADDRESSABLE) ||
           vela_hash_table_has_room(&graph->addresses, more) || vela_address_grow(graph, more);
}

static inline uint32_t vela_parent_slot(const vela_graph *graph, uint32_t row)
{
    return graph->tree.parents ? vela_slot_at(graph, graph->tree.parents[row]) : 0;
}

bool vela_graph_make_room(vela_graph *graph, uint32_t more, vela_error *error);

/* Takes a slot and the next row, where there is room, and leaves the traits to the caller. */
VELA_ALWAYS_INLINE uint32_t vela_graph_append_row(vela_graph *graph)
{
    uint32_t slot = graph->free_slot, row = graph->row_count++;
    if (slot) {
        graph->free_slot = graph->slots[slot].row & ~VELA_SLOT_IS_FREE;
    } else {
        slot = graph->slot_count++;
        graph->slots[slot].generation = graph->salt;
    }
    graph->slots[slot].row = row;
    graph->vertices[row] = vela_vertex_in(graph, slot);
    return row;
}

/* Ends every handle to the slot, and offers it for reuse. */
static inline void vela_release_slot(vela_graph *graph, uint32_t slot)
{
    vela_graph_slot *entry = &graph->slots[slot];
    entry->generation++;
    graph->has_removed = true;
    if (VELA_UNLIKELY(entry->generation == graph->salt)) { /* All are spent: retire it. */
        entry->row = 0;
        graph->retired_slots++;
        return;
    }
    entry->row = VELA_SLOT_IS_FREE | graph->free_slot;
    graph->free_slot = slot;
}

#endif
