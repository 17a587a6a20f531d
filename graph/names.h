/* The named trait. Each distinct name is stored once, counted, and known by a 32-bit id. */
#ifndef VELA_GRAPH_NAMES_H
#define VELA_GRAPH_NAMES_H

#include <vela/graph.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/hash_index.h"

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

typedef struct vela_names {
    uint32_t *of_slot;
    VELA_ARRAY(char *) pages; /* They never move, so a name can be passed back in. */
    size_t page_used, page_size;
    uint32_t free_ids[VELA_NAME_SIZE_CLASSES];
    vela_hash_index index;
} vela_names;

/* A name that is being looked for, hashed once. */
typedef struct vela_name_key {
    const char *text;
    size_t length;
    uint32_t hash;
} vela_name_key;

static inline vela_name_key vela_name_key_of(const char *text, size_t length)
{
    return (vela_name_key){text, length, length ? (uint32_t)vela_hash_bytes(text, length) : 0};
}

static inline vela_name *vela_name_at(const vela_names *names, uint32_t id)
{
    size_t offset = (size_t)(id & ((1u << VELA_NAME_OFFSET_BITS) - 1)) * VELA_NAME_UNIT;
    return (vela_name *)(names->pages.items[id >> VELA_NAME_OFFSET_BITS] + offset);
}

static inline bool vela_name_equals(const vela_name *name, const vela_name_key *key)
{
    return name->length == key->length && memcmp(name->text, key->text, key->length) == 0;
}

/* The name of a slot as a key; its length is zero if there is none. */
static inline vela_name_key vela_name_key_at(const vela_names *names, uint32_t slot)
{
    if (!names->of_slot[slot])
        return vela_name_key_of("", 0);
    const vela_name *name = vela_name_at(names, names->of_slot[slot]);
    return vela_name_key_of(name->text, name->length);
}

bool vela_names_attach(vela_graph *graph);
void vela_names_clear(vela_graph *graph);
void vela_names_free(vela_graph *graph);

/* Returns the id, with one more reference; or zero if memory is short. The key is not empty. */
uint32_t vela_names_intern(vela_graph *graph, const vela_name_key *key);
/* Takes the slot's name away. `key` is that name. */
void vela_names_release(vela_graph *graph, uint32_t slot, const vela_name_key *key);

#endif
