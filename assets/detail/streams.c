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

uint32_t *vela_primitive_weld_shape(vela_arena *arena, const vela_primitive *primitive,
                                    uint32_t target_count)
{
    vela_morph_target *targets =
        vela_arena_allocate(arena, target_count + (size_t)1, sizeof *targets);
    if (!targets)
        return NULL;
    for (uint32_t i = 0; i < target_count; i++)
        targets[i] = (vela_morph_target){primitive->targets[i].positions};
    vela_primitive shape = *primitive;
    shape.normals = NULL;
    shape.tangents = shape.colors = NULL;
    shape.targets = targets;
    memset(shape.uvs, 0, sizeof shape.uvs);
    return vela_primitive_weld(arena, &shape, target_count);
}

/* With room for `count` vertices like those of another. */
static vela_primitive *make_like(vela_arena *arena, const vela_primitive *model, uint32_t count,
                                 vela_streams *list)
{
    vela_primitive *made = vela_arena_copy(arena, model, 1, sizeof *model);
    if (!made || !vela_streams_list(arena, made, 0, list))
        return NULL;
    made->vertex_count = count;
    made->index_count = 0;
    made->indices = NULL;
    for (const vela_stream *at = list->items; at < list->items + list->count; at++) {
        void *room = vela_arena_allocate(arena, count, at->size);
        if (!room)
            return NULL;
        memcpy(at->pointer, &room, sizeof room);
    }
    return made;
}

static void copy_vertices(const vela_streams *list, const vela_primitive *made, size_t first,
                          const vela_primitive *from, size_t source, size_t count)
{
    for (const vela_stream *at = list->items; at < list->items + list->count; at++) {
        const char *same = (const char *)from + ((const char *)at->pointer - (const char *)made);
        memcpy((char *)vela_pointer_at(at->pointer) + first * at->size,
               (const char *)vela_pointer_at(same) + source * at->size, count * at->size);
    }
}

vela_primitive *vela_vertices_pick(vela_arena *arena, const vela_primitive *from,
                                   const uint32_t *vertices, uint32_t count)
{
    vela_streams list = {0};
    vela_primitive *made = make_like(arena, from, count, &list);
    for (uint32_t i = 0; made && i < count; i++)
        copy_vertices(&list, made, i, from, vertices[i], 1);
    return made;
}

vela_primitive *vela_vertices_join(vela_arena *arena, const vela_primitive *const *parts,
                                   uint32_t count)
{
    uint32_t total = 0;
    for (uint32_t i = 0; i < count; i++)
        total += parts[i]->vertex_count;
    vela_streams list = {0};
    vela_primitive *made = make_like(arena, *parts, total, &list);
    for (uint32_t i = 0, first = 0; made && i < count; first += parts[i++]->vertex_count)
        copy_vertices(&list, made, first, parts[i], 0, parts[i]->vertex_count);
    return made;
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
