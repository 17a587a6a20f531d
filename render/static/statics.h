/* Merges static objects that are near each other, and have the same material and state, into
 * chunks: copies of their vertices, already transformed, with their indices end to end. A chunk is
 * a batch with no mesh. Its members stay objects, with their own bounds and their own range of its
 * indices, so culling and sorting see no difference. */
#ifndef VELA_RENDER_STATICS_H
#define VELA_RENDER_STATICS_H

#include <vela/scene.h>
#include <vela/sort.h>

#include "render/content/catalog.h"

typedef struct vela_objects vela_objects;

enum {
    VELA_MOST_MEMBERS = 512 /* Of a chunk. */
};

typedef struct vela_member {
    vela_range indices;
    vela_vec3 origin; /* The chunk's vertices are relative to it, and so as precise far out. */
    uint16_t rank;    /* Its place in the chunk. */
    bool wanted, listed, merged;
} vela_member;

/* A zeroed one is empty. */
typedef struct vela_statics {
    vela_component tag;
    VELA_ARRAY(vela_member) members; /* By object, as far as any has been static. */
    vela_indices waiting;            /* The objects that are `listed`. */
    uint32_t chunks_made;
    bool any_moved; /* Of those that are merged. */
} vela_statics;

/* mark.c */

vela_component vela_static_component(vela_scene *scene, vela_error *error);
bool vela_is_tagged_above(const vela_graph *graph, vela_node node, vela_component tag);

/* statics.c */

/* Lists those of a node's new objects that can be merged, if it is static. */
bool vela_statics_add(vela_objects *objects, vela_node node, vela_error *error);
/* For an object that has moved, and so is not to be merged. If it already is, its node's objects
 * must be made again. Threads may call it at once for different ones. */
static inline void vela_statics_note_move(vela_statics *statics, uint32_t number)
{
    if (VELA_LIKELY(number >= statics->members.count))
        return;
    statics->members.items[number].wanted = false;
    if (statics->members.items[number].merged)
        __atomic_store_n(&statics->any_moved, true, __ATOMIC_RELAXED);
}

/* For an object that is gone. */
static inline void vela_statics_forget(vela_statics *statics, uint32_t number)
{
    if (number < statics->members.count)
        statics->members.items[number].wanted = statics->members.items[number].merged = false;
}

/* NULL unless the object is in a chunk. */
static inline const vela_member *vela_statics_member(const vela_statics *statics, uint32_t number)
{
    bool merged = number < statics->members.count && statics->members.items[number].merged;
    return merged ? &statics->members.items[number] : NULL;
}

/* Makes chunks until `budget` bytes are passed. */
bool vela_statics_update(vela_objects *objects, vela_jobs *jobs, uint64_t budget,
                         vela_error *error);
void vela_statics_free(const vela_allocator *allocator, vela_statics *statics);

#endif
