/* The named trait. Names are counted, and known by a 32-bit id.
 *
 * They are interned through a small cache rather than a table of all of them. The names that repeat
 * in a scene are few, and stay in the cache; for the many that do not, a full table would cost a
 * cache miss at each creation, and as much memory as the name itself. So equal names usually share
 * an id, but need not. */
#ifndef VELA_GRAPH_IDENTITY_NAMES_H
#define VELA_GRAPH_IDENTITY_NAMES_H

#include <vela/graph.h>

#include "base/containers/array.h"
#include "base/containers/hash.h"
#include "base/containers/hash_index.h"

/* An id is a page number and an offset into the page, in units. Id 0 is "no name". */
enum {
    VELA_NAME_UNIT = 4,
    VELA_NAME_OFFSET_BITS = 14,
    VELA_NAME_SIZE_CLASSES = 64
};

typedef struct vela_name {
    uint32_t references; /* Or, once freed, the next free id of its size. */
    uint32_t length;
    char text[];
} vela_name;

/* With the hashes at hand, moving a vertex reads neither its name nor its old parent. */
typedef struct vela_name_ref {
    uint32_t id, hash;
    uint32_t address; /* The hash that the addressable trait files it under. */
} vela_name_ref;

typedef struct vela_names {
    vela_name_ref *of_slot;
    VELA_ARRAY(char *) pages; /* They never move, so a name can be passed back in. */
    size_t page_used, page_size;
    uint32_t free_ids[VELA_NAME_SIZE_CLASSES];
    vela_hash_entry
        *cache; /* Ids, by the low bits of the hash. It grows with the pages, up to a limit. */
    uint32_t cache_size;
} vela_names;

static inline uint32_t vela_name_hash(const char *text, size_t length)
{
    return (uint32_t)vela_hash_bytes(text, length);
}

static inline vela_name *vela_name_at(const vela_names *names, uint32_t id)
{
    size_t offset = (size_t)(id & ((1u << VELA_NAME_OFFSET_BITS) - 1)) * VELA_NAME_UNIT;
    return (vela_name *)(names->pages.items[id >> VELA_NAME_OFFSET_BITS] + offset);
}

/* `id` is not zero. */
static inline bool vela_name_is(const vela_names *names, uint32_t id, const char *text,
                                size_t length)
{
    const vela_name *name = vela_name_at(names, id);
    return name->length == length && memcmp(name->text, text, length) == 0;
}

static inline bool vela_names_equal(const vela_names *names, vela_name_ref a, vela_name_ref b)
{
    if (a.hash != b.hash || !a.id || !b.id || a.id == b.id)
        return a.id == b.id;
    return vela_name_is(names, a.id, vela_name_at(names, b.id)->text,
                        vela_name_at(names, b.id)->length);
}

bool vela_names_attach(vela_graph *graph);
void vela_names_clear(vela_graph *graph);
void vela_names_free(vela_graph *graph);

/* Takes a reference to a name that is not empty, and returns its id; or zero if memory is short. */
uint32_t vela_names_intern(vela_graph *graph, const char *text, size_t length, uint32_t hash);
/* Gives back a reference. The id may be zero. */
void vela_names_drop(vela_graph *graph, vela_name_ref held);
/* Takes the slot's name away. */
void vela_names_release(vela_graph *graph, uint32_t slot);

#endif
