#include "render/static/statics.h"

#include "base/containers/bitset.h"
#include "base/containers/hash.h"
#include "base/math/morton.h"
#include "render/frame/objects.h"

enum {
    /* A larger primitive keeps the GPU busy for longer than its command takes, so that a copy of it
     * would only cost memory. */
    LARGEST_MEMBER = 4096,
    MOST_VERTICES = 65536,
    MEMBERS_PER_TASK = 32,
};

static const vela_allocator *allocator_of(const vela_objects *objects)
{
    return &objects->catalog->allocator;
}

/* An effect of the game's own may use a vertex's place within its mesh, which merging loses, and
 * the thickness of glass follows its node's scale. */
static bool can_merge(const vela_objects *objects, uint32_t number)
{
    const vela_catalog *catalog = objects->catalog;
    const vela_batch *batch = vela_objects_batch(objects, number);
    const vela_piece *piece =
        &vela_catalog_mesh(catalog, batch->key.mesh)->drawn.pieces[batch->key.primitive];
    return !piece->reach && !piece->authored && !batch->key.state.transmits &&
           piece->part.vertex_count <= LARGEST_MEMBER &&
           !vela_shading_effect(catalog->shading, batch->key.state.effect)->name.asset.id;
}

bool vela_statics_add(vela_objects *objects, vela_node node, vela_error *error)
{
    vela_statics *statics = &objects->statics;
    if (!vela_is_tagged_above(vela_scene_graph(objects->scene), node, statics->tag))
        return true;
    for (uint32_t number = objects->nodes.items[vela_vertex_index(node)].first; number;
         number = objects->items[number].next) {
        if (!can_merge(objects, number))
            continue;
        while (statics->members.count <= number)
            if (!vela_array_push(allocator_of(objects), &statics->members, (vela_member){0}))
                return vela_fail_memory(error);
        vela_member *member = &statics->members.items[number];
        if (!member->listed && !vela_array_push(allocator_of(objects), &statics->waiting, number))
            return vela_fail_memory(error);
        member->wanted = member->listed = true;
    }
    return true;
}

/* Making a chunk */

typedef struct chunking {
    vela_objects *objects;
    vela_sort_item
        *members; /* The key is the object; the payload, its first vertex in the chunk. */
    vela_part part;
    vela_merged_words merged;
} chunking;

static const vela_primitive *primitive_of(const vela_objects *objects, uint32_t number)
{
    const vela_batch *batch = vela_objects_batch(objects, number);
    return &vela_catalog_mesh_content(objects->catalog, batch->key.mesh)
                ->primitives[batch->key.primitive];
}

static void pack_members(void *user, uint32_t first, uint32_t end)
{
    const chunking *c = user;
    const vela_objects *objects = c->objects;
    uint32_t stride = vela_vertex_words(c->part.channels), start = c->merged.range.first;
    for (uint32_t i = first; i < end; i++) {
        uint32_t number = (uint32_t)c->members[i].key, base = (uint32_t)c->members[i].payload;
        const vela_member *member = &objects->statics.members.items[number];
        vela_affine world;
        vela_objects_read_worlds(objects, (vela_range){number, 1}, &world, sizeof world);
        world.m[0][3] -= member->origin.x;
        world.m[1][3] -= member->origin.y;
        world.m[2][3] -= member->origin.z;
        vela_primitive_pack_moved(
            primitive_of(objects, number), &world, objects->items[number].bucket & 1, base,
            c->merged.words + ((c->part.first_vertex + base) * stride - start),
            c->merged.words + (member->indices.first - start));
    }
}

static bool make_chunk(vela_objects *objects, vela_jobs *jobs, vela_sort_item *members,
                       uint32_t count, uint64_t *spent, vela_error *error)
{
    for (uint32_t i = 0; i < count; i++)
        members[i].key = members[i].payload;
    vela_draw_state state = vela_objects_batch(objects, (uint32_t)members->key)->key.state;
    vela_vec3 origin = vela_objects_center(objects, (uint32_t)members->key);
    chunking c = {objects, members, {.channels = state.channels}};
    for (uint32_t i = 0; i < count; i++) {
        const vela_part *part = &vela_objects_batch(objects, (uint32_t)members[i].key)->part;
        vela_member *member = &objects->statics.members.items[members[i].key];
        member->indices = (vela_range){c.part.index_count, part->index_count};
        member->origin = origin;
        member->rank = (uint16_t)i;
        members[i].payload = c.part.vertex_count;
        c.part.vertex_count += part->vertex_count;
        c.part.index_count += part->index_count;
    }
    uint32_t chunk = vela_catalog_add_chunk(objects->catalog, ++objects->statics.chunks_made,
                                            &state, &c.part, &c.merged, error);
    if (!chunk)
        return false;
    for (uint32_t i = 0; i < count; i++)
        objects->statics.members.items[members[i].key].indices.first += c.part.first_index;
    vela_parallel_for(jobs, count, MEMBERS_PER_TASK, pack_members, &c);

    for (uint32_t i = 0; i < count; i++) {
        vela_object *object = &objects->items[members[i].key];
        objects->statics.members.items[members[i].key].merged = true;
        vela_roster_leave(objects, (uint32_t)members[i].key);
        vela_catalog_leave_batch(objects->catalog, object->bucket / 2);
        vela_objects_set_bucket(objects, (uint32_t)members[i].key, 2 * chunk);
        vela_bits_set(objects->moved, (uint32_t)members[i].key);
    }
    vela_catalog_batch(objects->catalog, chunk)->users = count;
    *spent += c.merged.range.count * sizeof(uint32_t);
    return true;
}

/* Choosing chunks */

/* By what must be the same, and then along a Morton curve, so that a chunk is mostly in view
 * together. */
static void write_keys(const vela_objects *objects, vela_sort_item *items, uint32_t count)
{
    vela_box all = vela_box_empty();
    for (uint32_t i = 0; i < count; i++)
        all = vela_box_add_point(all, vela_objects_center(objects, (uint32_t)items[i].payload));
    for (uint32_t i = 0; i < count; i++) {
        uint32_t number = (uint32_t)items[i].payload;
        vela_vec3 center = vela_objects_center(objects, number);
        uint64_t kind = vela_hash_integer(vela_objects_batch(objects, number)->sort_key +
                                          objects->items[number].material);
        items[i].key = kind << 32 | vela_morton_code(&all, center);
    }
}

static uint32_t chunk_length(const vela_objects *objects, const vela_sort_item *items,
                             uint32_t count)
{
    uint32_t first = (uint32_t)items->payload, length = 0, vertices = 0;
    const vela_draw_state *state = &vela_objects_batch(objects, first)->key.state;
    for (; length < VELA_MIN(count, VELA_MOST_MEMBERS) && vertices < MOST_VERTICES; length++) {
        uint32_t number = (uint32_t)items[length].payload;
        const vela_batch *batch = vela_objects_batch(objects, number);
        if (objects->items[number].material != objects->items[first].material ||
            memcmp(&batch->key.state, state, sizeof *state) != 0)
            break;
        vertices += batch->part.vertex_count;
    }
    return length;
}

/* Its vertices are read from the asset, which must be the version that is drawn. */
static bool is_ready(const vela_objects *objects, uint32_t number)
{
    const vela_batch *batch = vela_objects_batch(objects, number);
    const vela_mesh_record *mesh = vela_catalog_mesh(objects->catalog, batch->key.mesh);
    return batch->part.index_count && !mesh->staged &&
           vela_catalog_is_current(objects->catalog, mesh->asset);
}

static bool merge_waiting(vela_objects *objects, vela_jobs *jobs, uint64_t budget,
                          vela_sort_item *items, vela_error *error)
{
    vela_statics *statics = &objects->statics;
    uint32_t count = 0;
    for (uint32_t i = 0; i < statics->waiting.count; i++) {
        uint32_t number = statics->waiting.items[i];
        if (statics->members.items[number].wanted && is_ready(objects, number))
            items[count++].payload = number;
    }
    write_keys(objects, items, count);
    vela_sort(items, items + statics->waiting.count, count);
    uint64_t spent = 0;
    for (uint32_t first = 0, length; first < count && spent <= budget; first += length) {
        length = chunk_length(objects, items + first, count - first);
        for (uint32_t i = first; i < first + length; i++)
            statics->members.items[items[i].payload].wanted = false;
        if (length > 1 && !make_chunk(objects, jobs, items + first, length, &spent, error))
            return false;
    }
    return true;
}

bool vela_statics_update(vela_objects *objects, vela_jobs *jobs, uint64_t budget, vela_error *error)
{
    vela_statics *statics = &objects->statics;
    if (!statics->waiting.count)
        return true;
    vela_sort_item *items =
        vela_allocate(allocator_of(objects), statics->waiting.count, 2 * sizeof *items);
    if (!items)
        return vela_fail_memory(error);
    bool ok = merge_waiting(objects, jobs, budget, items, error);
    vela_free(allocator_of(objects), items);
    uint32_t kept = 0;
    for (uint32_t i = 0; i < statics->waiting.count; i++) {
        vela_member *member = &statics->members.items[statics->waiting.items[i]];
        if ((member->listed = member->wanted))
            statics->waiting.items[kept++] = statics->waiting.items[i];
    }
    statics->waiting.count = kept;
    return ok;
}

void vela_statics_free(const vela_allocator *allocator, vela_statics *statics)
{
    vela_array_free(allocator, &statics->members);
    vela_array_free(allocator, &statics->waiting);
}
