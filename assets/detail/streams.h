/* A primitive's vertex arrays taken all alike, to weld, reorder or copy them. */
#ifndef VELA_ASSETS_DETAIL_STREAMS_H
#define VELA_ASSETS_DETAIL_STREAMS_H

#include "base/containers/arena.h"

#include <vela/content.h>

/* An array with an item for each vertex, by the address of the pointer to it. */
typedef struct vela_stream {
    void *pointer;
    size_t size;
} vela_stream;

typedef struct vela_streams {
    vela_stream *items;
    size_t count;
} vela_streams;

/* Gives `primitive` its own list of morph targets, so that all these pointers may be written. The
 * list has room for one more. False if memory is short. */
bool vela_streams_list(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                       vela_streams *list);

/* One more than the highest joint that it names. */
static inline uint32_t vela_joint_limit(const vela_primitive *primitive)
{
    uint32_t limit = 0;
    for (size_t i = 0; i < (size_t)primitive->vertex_count * primitive->influence_count; i++)
        limit = VELA_MAX(limit, primitive->joints[i] + 1u);
    return limit;
}

/* Its indices, each naming the first of the vertices that equal its own. NULL if memory is short.
 */
uint32_t *vela_primitive_weld(vela_arena *arena, const vela_primitive *primitive,
                              uint32_t target_count);

/* The same, where vertices are equal if they are in one place in every pose. */
uint32_t *vela_primitive_weld_shape(vela_arena *arena, const vela_primitive *primitive,
                                    uint32_t target_count);

/* A primitive in `arena` with no indices, and copies of the listed vertices of one that has no
 * morph targets. NULL if memory is short. */
vela_primitive *vela_vertices_pick(vela_arena *arena, const vela_primitive *from,
                                   const uint32_t *vertices, uint32_t count);
/* The same with all the vertices of `count` primitives, end to end. They have the same arrays. */
vela_primitive *vela_vertices_join(vela_arena *arena, const vela_primitive *const *parts,
                                   uint32_t count);

/* Joins equal vertices, drops unused ones, and orders the rest as they are first used. Unless
 * `keep_order`, it orders triangles for the vertex cache first. The primitive must have passed its
 * checks; its new arrays are in `arena`. False if memory is short, and it is then unfit for use. */
bool vela_primitive_optimize(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                             bool keep_order);

#endif
