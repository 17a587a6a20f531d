#include "assets/detail/streams.h"

#include <meshoptimizer.h>

enum {
    FIXED_STREAMS = 7 + VELA_UV_SETS,
    /* What meshoptimizer can compare, and copy. */
    MOST_STREAMS = 16,
    MOST_STREAM_BYTES = 256,
};

static void add_stream(vela_streams *list, const void *pointer, size_t size)
{
    if (vela_pointer_at(pointer))
        list->items[list->count++] = (vela_stream){(void *)pointer, size};
}

bool vela_streams_list(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                       vela_streams *list)
{
    list->items =
        vela_arena_allocate(arena, FIXED_STREAMS + 3 * (size_t)target_count, sizeof *list->items);
    if (target_count)
        primitive->targets =
            vela_arena_copy(arena, primitive->targets, target_count, sizeof *primitive->targets);
    if (!list->items || (target_count && !primitive->targets))
        return false;
    add_stream(list, &primitive->positions, sizeof(vela_vec3));
    add_stream(list, &primitive->normals, sizeof(vela_vec3));
    add_stream(list, &primitive->tangents, sizeof(vela_vec4));
    add_stream(list, &primitive->colors, sizeof(vela_vec4));
    add_stream(list, &primitive->joints, primitive->influence_count * sizeof(uint16_t));
    add_stream(list, &primitive->weights, primitive->influence_count * sizeof(float));
    for (int set = 0; set < VELA_UV_SETS; set++)
        add_stream(list, &primitive->uvs[set], sizeof(vela_vec2));
    for (uint32_t i = 0; i < target_count; i++) {
        add_stream(list, &primitive->targets[i].positions, sizeof(vela_vec3));
        add_stream(list, &primitive->targets[i].normals, sizeof(vela_vec3));
        add_stream(list, &primitive->targets[i].tangents, sizeof(vela_vec3));
    }
    return true;
}

uint32_t *vela_primitive_weld(vela_arena *arena, const vela_primitive *primitive,
                              uint32_t target_count)
{
    vela_primitive listed = *primitive;
    vela_streams list = {0};
    uint32_t *indices = vela_arena_allocate(arena, primitive->index_count, sizeof *indices);
    if (!indices || !vela_streams_list(arena, &listed, target_count, &list))
        return NULL;
    for (uint32_t i = 0; i < primitive->index_count; i++)
        indices[i] = primitive->indices ? primitive->indices[i] : i;
    if (list.count > MOST_STREAMS || primitive->influence_count * sizeof(float) > MOST_STREAM_BYTES)
        return indices;
    struct meshopt_Stream streams[MOST_STREAMS];
    for (size_t i = 0; i < list.count; i++)
        streams[i] = (struct meshopt_Stream){vela_pointer_at(list.items[i].pointer),
                                             list.items[i].size, list.items[i].size};
    meshopt_generateShadowIndexBufferMulti(indices, indices, primitive->index_count,
                                           primitive->vertex_count, streams, list.count);
    return indices;
}

static bool renumber(vela_arena *arena, const vela_streams *list, uint32_t *indices,
                     vela_primitive *primitive)
{
    uint32_t *remap = vela_arena_allocate(arena, primitive->vertex_count, sizeof *remap);
    if (!remap)
        return false;
    size_t used = meshopt_optimizeVertexFetchRemap(remap, indices, primitive->index_count,
                                                   primitive->vertex_count);
    meshopt_remapIndexBuffer(indices, indices, primitive->index_count, remap);
    for (const vela_stream *at = list->items; at < list->items + list->count; at++) {
        void *moved = vela_arena_allocate(arena, used, at->size);
        if (!moved)
            return false;
        meshopt_remapVertexBuffer(moved, vela_pointer_at(at->pointer), primitive->vertex_count,
                                  at->size, remap);
        memcpy(at->pointer, &moved, sizeof moved);
    }
    primitive->indices = indices;
    primitive->vertex_count = (uint32_t)used;
    return true;
}

bool vela_primitive_optimize(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                             bool keep_order)
{
    if (primitive->topology != VELA_TRIANGLES ||
        primitive->influence_count * sizeof(float) > MOST_STREAM_BYTES)
        return true;
    vela_streams list = {0};
    uint32_t count = primitive->index_count;
    uint32_t *indices = vela_primitive_weld(arena, primitive, target_count);
    if (!indices || !vela_streams_list(arena, primitive, target_count, &list))
        return false;
    if (!keep_order)
        meshopt_optimizeVertexCache(indices, indices, count, primitive->vertex_count);
    return renumber(arena, &list, indices, primitive);
}
