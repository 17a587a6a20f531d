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

typedef struct vela_member {
    uint32_t own_batch; /* Of which it stays a user, to go back to. Zero unless it is merged. */
    vela_range indices;
    vela_vec3 origin; /* The chunk's vertices are relative to it, and so as precise far out. */
    bool wanted, listed;
} vela_member;

/* A zeroed one is empty. */
typedef struct vela_statics {
    vela_component tag;
    VELA_ARRAY(vela_member) members; /* By object, as far as any has been static. */
    vela_indices waiting;            /* The objects that are `listed`. */
    uint32_t chunks_made;
    bool any_emptied;
} vela_statics;

/* mark.c */

vela_component vela_static_component(vela_scene *scene, vela_error *error);
bool vela_is_tagged_above(const vela_graph *graph, vela_node node, vela_component tag);

/* statics.c */

/* Lists those of a node's new objects that can be merged, if it is static. */
bool vela_statics_add(vela_objects *objects, vela_node node, vela_error *error);
/* Gives an object, which is among `members`, back to its own batch for good. Threads may call it at
 * once for different ones. */
void vela_statics_leave(vela_objects *objects, uint32_t number);
/* Frees empty chunks, and makes new ones until `budget` bytes are passed. */
bool vela_statics_update(vela_objects *objects, vela_jobs *jobs, uint64_t budget,
                         vela_error *error);
void vela_statics_free(const vela_allocator *allocator, vela_statics *statics);

#endif
