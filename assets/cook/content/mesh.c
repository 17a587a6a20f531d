#include "assets/cook/content/mesh.h"

#include <meshoptimizer.h>

enum {
    FIXED_STREAMS = 6 + VELA_UV_SETS,
    /* What meshoptimizer can compare, and copy. */
    MOST_STREAMS = 16,
    MOST_STREAM_BYTES = 256,
};

/* An array with an item for each vertex, by the address of the pointer to it. */
typedef struct stream {
    void *pointer;
    size_t size;
} stream;

typedef struct stream_list {
    stream *items;
    size_t count;
} stream_list;

static void add_stream(stream_list *list, const void *pointer, size_t size)
{
    if (vela_pointer_at(pointer))
        list->items[list->count++] = (stream){(void *)pointer, size};
}

static bool list_streams(vela_arena *arena, vela_primitive *primitive, uint32_t target_count,
                         stream_list *list)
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

/* Makes each index name the first of the vertices that equal its own. */
static void weld(const stream_list *list, uint32_t *indices, const vela_primitive *primitive)
{
    struct meshopt_Stream streams[MOST_STREAMS];
    if (list->count > MOST_STREAMS)
        return;
    for (size_t i = 0; i < list->count; i++)
        streams[i] = (struct meshopt_Stream){vela_pointer_at(list->items[i].pointer),
                                             list->items[i].size, list->items[i].size};
    meshopt_generateShadowIndexBufferMulti(indices, indices, primitive->index_count,
                                           primitive->vertex_count, streams, list->count);
}

static bool renumber(vela_arena *arena, const stream_list *list, uint32_t *indices,
                     vela_primitive *primitive)
{
    uint32_t *remap = vela_arena_allocate(arena, primitive->vertex_count, sizeof *remap);
    if (!remap)
        return false;
    size_t used = meshopt_optimizeVertexFetchRemap(remap, indices, primitive->index_count,
                                                   primitive->vertex_count);
    meshopt_remapIndexBuffer(indices, indices, primitive->index_count, remap);
    for (const stream *at = list->items; at < list->items + list->count; at++) {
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
    stream_list list = {0};
    uint32_t count = primitive->index_count;
    uint32_t *indices = vela_arena_allocate(arena, count, sizeof *indices);
    if (!indices || !list_streams(arena, primitive, target_count, &list))
        return false;
    for (uint32_t i = 0; i < count; i++)
        indices[i] = primitive->indices ? primitive->indices[i] : i;
    weld(&list, indices, primitive);
    if (!keep_order)
        meshopt_optimizeVertexCache(indices, indices, count, primitive->vertex_count);
    return renumber(arena, &list, indices, primitive);
}
